"""Asks a council through the official client."""

REGULAR, AUDITABLE = "roundtable/regular", "roundtable/auditable"


def said(text, role="user"):
    return {"role": role, "content": text}


async def ask(client, *messages, model=REGULAR, **options):
    messages = messages or [said("Which database?")]
    return await client.chat.completions.create(model=model, messages=[*messages], **options)


def text_of(reply):
    return reply.choices[0].message.content


def streamed_text(chunks):
    return "".join(choice.delta.content or "" for chunk in chunks for choice in chunk.choices)


def retry(number):
    """The header of the official client's attempt with that number."""
    return {"x-stainless-retry-count": str(number)}


async def chats_of(user):
    return (await user.get("/chats"))["items"]


async def only_run(user):
    [chat] = await chats_of(user)
    [run] = (await user.get(f"/chats/{chat['id']}"))["runs"]
    return run
