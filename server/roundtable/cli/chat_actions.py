"""Tags, shares and deletes chats, and records decisions."""

from collections.abc import Sequence

from roundtable.chats.tags import normal_tag
from roundtable.cli import keyboard
from roundtable.cli.chat_views import row
from roundtable.cli.terminal import printable, prompt, say, say_lines, write, write_json
from roundtable.client.chats import chat_ids, find_chat, naming, summaries
from roundtable.client.protocol import Client
from roundtable.errors import Conflict, bad_field
from roundtable.exports import wording
from roundtable.validation import validated
from roundtable_schemas.chats import Chat, ChatChanges
from roundtable_schemas.decisions import NewDecision, Outcome
from roundtable_schemas.runs import Run


async def tag_chat(
    client: Client, name: str, add: Sequence[str], remove: Sequence[str], *, as_json: bool
) -> None:
    chat = await find_chat(client, name)
    if add or remove:
        unwanted = {*map(normal_tag, remove)}
        tags = [
            tag for tag in dict.fromkeys([*chat.tags, *map(normal_tag, add)]) if tag not in unwanted
        ]
        chat = await client.change_chat(chat.id, validated(ChatChanges, {"tags": tags}))
    if as_json:
        write_json({"id": chat.id, "tags": chat.tags})
    elif chat.tags:
        write("\n".join(wording.one_line(printable(tag)) for tag in chat.tags))
    else:
        say("It has no tags.")


async def share_chat(
    client: Client, name: str, *, include_files: bool, is_hosted: bool, as_json: bool
) -> None:
    [chat_id] = await chat_ids(client, [name])
    with naming(name):
        share = await client.share(chat_id, include_files=include_files)
    if as_json:
        write_json(share)
    else:
        write(printable(share.url))
    say("Anyone with the link can read the chat as it is now. To end that: --revoke", "dim")
    if not is_hosted:
        say(
            f"It opens while `roundtable serve` runs at {client.site_url()}. "
            "For another address, set ROUNDTABLE_PUBLIC_URL.",
            "yellow",
        )


async def revoke_share(client: Client, name: str, *, as_json: bool) -> None:
    [chat_id] = await chat_ids(client, [name])
    with naming(name):
        await client.revoke_share(chat_id)
    if as_json:
        write_json({"id": chat_id, "shared": False})
    say("The chat has no public link now.")


async def delete_chats(client: Client, names: Sequence[str], *, yes: bool, as_json: bool) -> bool:
    """Returns whether the person agreed. If one name is wrong, nothing is deleted."""
    chats = await summaries(client, names)
    say_lines(map(row, chats))
    deleted: list[str] = []
    try:
        if not (yes or await _agrees(wording.counted(len(chats), "chat"))):
            return False
        for chat in chats:
            await client.delete_chat(chat.id)
            deleted.append(chat.id)
        return True
    finally:
        if as_json:
            write_json({"deleted": deleted})
        say(f"Deleted {wording.counted(len(deleted), 'chat')}.")


async def decide(
    client: Client, name: str, run_id: str | None, outcome: Outcome, text: str, *, as_json: bool
) -> None:
    chat = await find_chat(client, name)
    run = _last_with_result(chat) if run_id is None else _named_run(chat, run_id)
    if run.result_sha256 is None:
        raise Conflict("That run has no result to decide on.", code="NO_RESULT")
    fields = {"outcome": outcome, "text": text, "result_sha256": run.result_sha256}
    decision = await client.decide(run.id, validated(NewDecision, fields))
    if as_json:
        write_json(decision)
    else:
        write(printable(decision.id))
    replaces = " It supersedes your last decision there." * bool(decision.supersedes)
    say(f"{wording.outcome(decision)}, for “{wording.opening(run.question)}”.{replaces}")


async def _agrees(what: str) -> bool:
    keyboard.discard_typed_ahead()
    say(f"Delete {what} for good, with any decisions and links? Type yes or no.", "bold")
    prompt("> ")
    return (await keyboard.read_line()).strip().lower() in ("y", "yes")


def _last_with_result(chat: Chat) -> Run:
    for run in reversed(chat.runs):
        if run.result_sha256:
            return run
    raise Conflict("That chat has no result to decide on.", code="NO_RESULT")


def _named_run(chat: Chat, prefix: str) -> Run:
    meant = [run for run in chat.runs if prefix and run.id.startswith(prefix)]
    if len(meant) != 1:
        how_many = "more than one run" if meant else "no run"
        raise bad_field("run", f"names {how_many} of that chat. `roundtable chats show` has them.")
    return meant[0]
