"""Finding chats by the words of their titles and questions.

The two databases cannot fold text alike, so the folded words are stored. A search first adds those
that are missing. Nothing that writes a chat need know of the index, and no migration fills it.
"""

import asyncio
import re
from collections.abc import Sequence
from typing import Any
from weakref import WeakValueDictionary

from sqlalchemy import ColumnElement, exists
from sqlmodel import SQLModel, col, delete, or_, select

from roundtable.folding import fold
from roundtable.storage.database import Database, insert_missing
from roundtable.storage.locking import lock_account
from roundtable.storage.tables import ChatRow, ChatWordsRow, QuestionWordsRow, RunRow

MAX_SEARCHED_WORDS = 12
"""Each word may cost a pass over the owner's questions, so only the longest are looked for."""

_CHATS_AT_ONCE = 200
_QUESTIONS_AT_ONCE = 25
_SEPARATORS = re.compile(r"[\s、。]+")
_PUNCTUATION = ".,;:!?¿¡\"'“”„«»()…"

_OUTDATED = or_(
    col(ChatWordsRow.title).is_distinct_from(ChatRow.title),
    col(ChatWordsRow.updated_at) != ChatRow.updated_at,
)
_QUESTION_INDEXED = exists().where(
    col(QuestionWordsRow.chat_id) == RunRow.chat_id, col(QuestionWordsRow.number) == RunRow.number
)


def has_words(search: str) -> list[ColumnElement[bool]]:
    """For a query of chats joined to `ChatWordsRow`. A word may be part of a longer one."""
    words = {word.strip(_PUNCTUATION) or word for word in _words(search)}
    return [
        or_(
            col(ChatWordsRow.words).contains(word, autoescape=True),
            exists().where(
                col(QuestionWordsRow.chat_id) == ChatRow.id,
                col(QuestionWordsRow.words).contains(word, autoescape=True),
            ),
        )
        for word in sorted(words, key=lambda word: (-len(word), word))[:MAX_SEARCHED_WORDS]
    ]


class SearchIndex:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def catch_up(self, owner_id: str) -> None:
        """Index the owner's chats that have been renamed or asked in since their last search."""
        outdated = (
            select(ChatRow.id, ChatRow.title, ChatRow.updated_at)
            .outerjoin(ChatWordsRow)
            .where(ChatRow.owner_id == owner_id, _OUTDATED)
        )
        # Each keystroke is a search, and they need not all do the same work.
        async with self._locks.setdefault(owner_id, asyncio.Lock()):
            async with self._database.read(bulky=True) as session:
                chats = (await session.exec(outdated)).all()
            for start in range(0, len(chats), _CHATS_AT_ONCE):
                batch = chats[start : start + _CHATS_AT_ONCE]
                await self._index_questions(owner_id, [chat_id for chat_id, _, _ in batch])
                # Last, since these rows say that the chats are done.
                titles = [
                    {"chat_id": id_, "title": title, "updated_at": at, "words": _stored(title)}
                    for id_, title, at in batch
                ]
                await self._save(owner_id, ChatWordsRow, titles)

    async def _index_questions(self, owner_id: str, chat_ids: Sequence[str]) -> None:
        missing = (
            select(RunRow.chat_id, RunRow.number, RunRow.question)
            .where(col(RunRow.chat_id).in_(chat_ids), ~_QUESTION_INDEXED)
            .limit(_QUESTIONS_AT_ONCE)
        )
        while True:
            async with self._database.read(bulky=True) as session:
                runs = (await session.exec(missing)).all()
            if not runs:
                return
            await self._save(owner_id, QuestionWordsRow, await asyncio.to_thread(_indexed, runs))

    async def _save(self, owner_id: str, table: type[SQLModel], rows: list[dict[str, Any]]) -> None:
        """Leaves out the rows of a chat that has been deleted meanwhile."""
        chats = select(ChatRow.id).where(col(ChatRow.id).in_({row["chat_id"] for row in rows}))
        async with self._database.write() as session:
            await lock_account(session, owner_id)
            left = {*await session.exec(chats.with_for_update(read=True, key_share=True))}
            if table is ChatWordsRow:
                await session.exec(delete(ChatWordsRow).where(col(ChatWordsRow.chat_id).in_(left)))
            kept = [row for row in rows if row["chat_id"] in left]
            await session.run_sync(lambda sync: insert_missing(sync.connection(), table, kept))


def _indexed(runs: Sequence[tuple[str, int, str]]) -> list[dict[str, Any]]:
    return [
        {"chat_id": chat_id, "number": number, "words": _stored(question)}
        for chat_id, number, question in runs
    ]


def _stored(text: str) -> str:
    return " ".join(_words(text))


def _words(text: str) -> list[str]:
    """Each once, and with its punctuation, so that `c++` and `100%` can be searched for."""
    return [word for word in dict.fromkeys(_SEPARATORS.split(fold(text))) if word]
