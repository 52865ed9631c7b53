"""A file that no prompt can hold, or holds any more, is still not lost to its chat."""

from tests.scripted.gateway import Say, tool_call
from tests.support.site import codes, turn_of

CLAUSE = "The penalty for leaving early is 41,000 euros."
FILLER = "".join(f"Clause {n} says nothing of note.\n\n" for n in range(3_000))


def looks_it_up(asked):
    if asked.tools and not asked.searched:
        return Say(searches=(tool_call("search_files", pattern="penalty"),))
    return Say(f"Leaving is dear [{asked.source_with('penalty')}].")


def cited(run):
    return [(s["kind"], s["title"], each["text"]) for s in run["sources"] for each in s["passages"]]


async def test_a_file_too_large_for_the_window_is_searched_and_cited(narrow, serve, gateway):
    gateway.listing["data"][1]["supported_parameters"] = ["max_tokens"]
    gateway.on(looks_it_up, kind="answer")
    user = await (await serve()).sign_in()
    chat = await user.chat()
    large = await user.attach(chat, "contract.txt", (FILLER + CLAUSE).encode())
    small = await user.attach(chat, "note.txt", b"We may leave.")
    ids = [small["id"], large["id"]]
    estimate = await user.call("POST", "/estimate", {"chat_id": chat["id"], "attachment_ids": ids})

    run = await user.ask("What is the penalty?", chat=chat, attachment_ids=ids)
    follow_up = await user.ask("And the penalty again?", chat=chat)

    assert run["oversized"] == estimate["context"]["oversized"] == [large["id"]]
    assert codes(run) == ["FILES_OVERSIZED", "FILES_INLINE"]
    assert cited(run) == cited(follow_up) == [("file", "contract.txt", CLAUSE)]
    assert turn_of(run, "beta")["sources"] == turn_of(follow_up, "alpha")["sources"] == ["S2.3001"]
    assert "We may leave." in gateway.calls(kind="answer")[-1].prompt


async def test_it_is_refused_where_no_seat_could_search_it(narrow, serve, gateway):
    for listed in gateway.listing["data"]:
        listed["supported_parameters"] = ["max_tokens"]
    user = await (await serve()).sign_in()
    chat = await user.chat()
    file = await user.attach(chat, "contract.txt", FILLER.encode())

    body = {"question": "So?", "attachment_ids": [file["id"]]}
    problem = (await user.send("POST", f"/chats/{chat['id']}/runs", body)).json()

    assert (problem["code"], gateway.asked) == ("CONTEXT_LIMIT_EXCEEDED", [])
    assert "tokens fewer in the question and its files" in problem["detail"]


async def test_a_compacted_file_is_searched_and_stays_private(user, gateway):
    chat = await user.chat()
    file = await user.attach(chat, "contract.txt", f"It runs for a year.\n\n{CLAUSE}".encode())
    await user.ask(chat=chat, attachment_ids=[file["id"]])
    for _ in range(2):
        await user.ask(chat=chat)
    await user.call("POST", f"/chats/{chat['id']}/compact")
    gateway.on(looks_it_up, kind="answer")

    run = await user.ask("What does leaving cost?", chat=chat)

    assert cited(run) == [("file", "contract.txt", CLAUSE)]
    assert "for a year" not in gateway.calls(kind="answer")[-1].prompt
    assert "41,000" not in str(await user.get(f"/chats/{chat['id']}/share"))
