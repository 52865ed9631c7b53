"""Finds chats by what a person types, and through all the pages of a list."""

import re
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import contextmanager

from roundtable.client.protocol import Client
from roundtable.errors import NotFound, Refusal, bad_field
from roundtable_schemas import limits
from roundtable_schemas.chats import Chat, ChatQuery, ChatSummary

SHORT_ID_CHARS = 8
MIN_PREFIX_CHARS = 4
MAX_NAMED = 5
"""Of the chats that a prefix could mean."""

_ADDRESS = re.compile(r"https?://[^?#]*/chat/([0-9a-f]{32})/?(?:[?#].*)?")
_PREFIX = re.compile("[0-9a-f]{1,31}")


async def every_chat(client: Client, query: ChatQuery) -> AsyncIterator[ChatSummary]:
    """From the query's cursor on, whatever its limit."""
    query = query.model_copy(update={"limit": limits.MAX_PAGE_SIZE})
    while True:
        page = await client.chats(query)
        for chat in page.items:
            yield chat
        if not page.next_cursor:
            return
        query = query.model_copy(update={"cursor": page.next_cursor})


async def find_chat(client: Client, name: str) -> Chat:
    [chat_id] = await chat_ids(client, [name])
    with naming(name):
        return await client.chat(chat_id)


async def summaries(client: Client, names: Sequence[str]) -> list[ChatSummary]:
    found = []
    for chat_id in await chat_ids(client, names):
        with naming(chat_id):
            # Without their runs, which for hundreds of chats would fill the memory.
            found.append(ChatSummary(**dict(await client.chat(chat_id))))
    return found


async def chat_ids(client: Client, names: Sequence[str]) -> list[str]:
    """Each name is an ID, the start of one, or a chat's address. A chat named twice comes once.

    Only the ID is taken from an address, so no token goes to its server.
    """
    ids = [found[1] if (found := _ADDRESS.fullmatch(name)) else name for name in names]
    if any(map(_PREFIX.fullmatch, ids)):
        known = {chat.id async for chat in every_chat(client, ChatQuery())}
        ids = [_completed(each, known) if _PREFIX.fullmatch(each) else each for each in ids]
    return [*dict.fromkeys(ids)]


@contextmanager
def naming(name: str) -> Iterator[None]:
    """A chat that does not exist is bad input."""
    try:
        yield
    except Refusal as refusal:
        if refusal.code != NotFound.code:
            raise
        hint = " If it is on a server, name that server too." * bool(_ADDRESS.fullmatch(name))
        raise bad_field("chat", refusal.detail + hint) from None


def _completed(prefix: str, known: set[str]) -> str:
    if len(prefix) < MIN_PREFIX_CHARS:
        raise bad_field("chat", f"needs at least {MIN_PREFIX_CHARS} characters of an ID.")
    meant = sorted(each for each in known if each.startswith(prefix))
    if not meant:
        raise bad_field("chat", f"There is no such chat: no ID of yours begins with {prefix}.")
    if len(meant) > 1:
        some = ", ".join([*meant[:MAX_NAMED], *"…" * (len(meant) > MAX_NAMED)])
        raise bad_field("chat", f"{len(meant)} IDs begin with {prefix}: {some}. Give more of it.")
    return meant[0]
