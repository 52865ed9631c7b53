"""Where in a chat's turns and results a search found its words."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Select
from sqlmodel import col

from roundtable.storage.chat_search import WORDS_OF_RUN, holds
from roundtable.storage.database import Database
from roundtable.storage.run_texts import RunTexts, read_texts
from roundtable.storage.search_words import excerpt, folded
from roundtable.storage.tables import RunRow, RunWordsRow
from roundtable_schemas.chats import ChatSummary, Match


async def with_matches(
    database: Database, chats: Sequence[ChatSummary], words: Sequence[str]
) -> list[ChatSummary]:
    """Each chat with the place that has the most of the words which its title lacks."""
    best = await _best_runs(database, chats, words)
    sought = dict(best.values())
    matches: dict[str, Match | None] = {}
    async for texts in read_texts(database, sought):
        matches |= await asyncio.to_thread(_matches, texts, sought)
    by_chat = {chat_id: matches[run_id] for chat_id, (run_id, _) in best.items()}
    return [chat.model_copy(update={"match": by_chat.get(chat.id)}) for chat in chats]


async def _best_runs(
    database: Database, chats: Sequence[ChatSummary], words: Sequence[str]
) -> dict[str, tuple[str, list[str]]]:
    """By chat: the latest of the runs that have the most such words, and those words."""
    titles = {chat.id: folded(chat.title) for chat in chats}
    unexplained = [id_ for id_, title in titles.items() if any(w not in title for w in words)]
    if not unexplained:
        return {}
    has_each = (holds(RunWordsRow.words, word) for word in words)
    query: Any = (
        Select(col(RunRow.chat_id), col(RunRow.id), *has_each)
        .join_from(RunRow, RunWordsRow, WORDS_OF_RUN)
        .where(col(RunRow.chat_id).in_(unexplained))
        .order_by(col(RunRow.number))
    )
    async with database.read(bulky=True) as session:
        rows = (await session.exec(query)).all()
    best: dict[str, tuple[str, list[str]]] = {}
    for chat_id, run_id, *has in rows:
        held = [w for w, it in zip(words, has, strict=True) if it and w not in titles[chat_id]]
        # If the longest word is only in a question, an excerpt round "of" would explain nothing.
        longest = max((word for word in words if word not in titles[chat_id]), key=len)
        if longest in held and (chat_id not in best or len(held) >= len(best[chat_id][1])):
            best[chat_id] = run_id, held
    return best


def _matches(
    texts: Mapping[str, RunTexts], sought: Mapping[str, Sequence[str]]
) -> dict[str, Match | None]:
    return {run_id: _match(run_id, each, sought[run_id]) for run_id, each in texts.items()}


def _match(run_id: str, texts: RunTexts, words: Sequence[str]) -> Match | None:
    """None if the run has changed since it was indexed, and no longer has the words."""
    by_turn = texts.by_turn()
    best: str | None = None
    most: list[str] = []
    for turn_id, text in by_turn.items():
        plain = folded(text)
        if len(held := [word for word in words if word in plain]) > len(most):
            best, most = turn_id, held
        if len(most) == len(words):
            break
    if not most:
        return None
    return Match(run_id=run_id, turn_id=best, excerpt=excerpt(by_turn[best], most[0]))
