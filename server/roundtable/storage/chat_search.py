"""Finding chats by the words of their titles, questions, turns and results.

The two databases cannot fold text alike, so the folded words are stored. A search first adds those
that are missing. Nothing that writes a chat need know of the index, and no migration fills it.
"""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any
from weakref import WeakValueDictionary

from sqlalchemy import ColumnElement, exists, tuple_
from sqlmodel import SQLModel, col, delete, or_, select

from roundtable.storage.database import Database, insert_missing
from roundtable.storage.locking import lock_account
from roundtable.storage.run_texts import RunTexts, read_texts
from roundtable.storage.search_words import stored_words
from roundtable.storage.tables import ChatRow, ChatWordsRow, QuestionWordsRow, RunRow, RunWordsRow

_CHATS_AT_ONCE = 200
_QUESTIONS_AT_ONCE = 25
_RUNS_AT_ONCE = 50

WORDS_OF_RUN = (col(RunWordsRow.chat_id) == RunRow.chat_id) & (
    col(RunWordsRow.number) == RunRow.number
)
_OUTDATED = or_(
    col(ChatWordsRow.title).is_distinct_from(ChatRow.title),
    col(ChatWordsRow.updated_at) != ChatRow.updated_at,
)
_QUESTION_INDEXED = exists().where(
    col(QuestionWordsRow.chat_id) == RunRow.chat_id, col(QuestionWordsRow.number) == RunRow.number
)


def has_words(words: Sequence[str]) -> list[ColumnElement[bool]]:
    """For a query of chats joined to `ChatWordsRow`."""
    return [or_(holds(ChatWordsRow.words, w), _was_asked(w), _was_written(w)) for w in words]


def holds(stored: str, word: str) -> ColumnElement[bool]:
    """Whether a column of words has it, perhaps as part of a longer one."""
    return col(stored).contains(word, autoescape=True)


def _was_asked(word: str) -> ColumnElement[bool]:
    of_chat = col(QuestionWordsRow.chat_id) == ChatRow.id
    return exists().where(of_chat, holds(QuestionWordsRow.words, word))


def _was_written(word: str) -> ColumnElement[bool]:
    # Not EXISTS, which PostgreSQL may answer by reading the long rows of every account.
    of_chat = select(RunWordsRow.number).where(RunWordsRow.chat_id == ChatRow.id)
    return of_chat.where(holds(RunWordsRow.words, word)).limit(1).scalar_subquery().is_not(None)


class SearchIndex:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def catch_up(self, owner_id: str) -> None:
        """Index what has changed in the owner's chats since their last search."""
        # Each keystroke is a search, and they need not all do the same work.
        async with self._locks.setdefault(owner_id, asyncio.Lock()):
            await self._index_chats(owner_id)
            await self._index_runs(owner_id)

    async def _index_chats(self, owner_id: str) -> None:
        outdated = (
            select(ChatRow.id, ChatRow.title, ChatRow.updated_at)
            .outerjoin(ChatWordsRow)
            .where(ChatRow.owner_id == owner_id, _OUTDATED)
        )
        async with self._database.read(bulky=True) as session:
            chats = (await session.exec(outdated)).all()
        for start in range(0, len(chats), _CHATS_AT_ONCE):
            batch = chats[start : start + _CHATS_AT_ONCE]
            await self._index_questions(owner_id, [chat_id for chat_id, _, _ in batch])
            # Last, since these rows say that the chats are done.
            titles = [
                {"chat_id": id_, "title": title, "updated_at": at, "words": stored_words(title)}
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

    async def _index_runs(self, owner_id: str) -> None:
        # `seq` is read before the events, so a run that moves on meanwhile stays outdated.
        outdated = (
            select(RunRow.id, RunRow.chat_id, RunRow.number, RunRow.seq)
            .join(ChatRow)
            .outerjoin(RunWordsRow, WORDS_OF_RUN)
            .where(ChatRow.owner_id == owner_id, col(RunWordsRow.seq).is_distinct_from(RunRow.seq))
        )
        async with self._database.read(bulky=True) as session:
            runs = (await session.exec(outdated)).all()
        for start in range(0, len(runs), _RUNS_AT_ONCE):
            rows = {
                id_: {"chat_id": chat_id, "number": number, "seq": seq}
                for id_, chat_id, number, seq in runs[start : start + _RUNS_AT_ONCE]
            }
            async for texts in read_texts(self._database, rows):
                if words := await asyncio.to_thread(_words_of, texts):
                    done = [rows[id_] | {"words": each} for id_, each in words.items()]
                    await self._save(owner_id, RunWordsRow, done)

    async def _save(self, owner_id: str, table: type[SQLModel], rows: list[dict[str, Any]]) -> None:
        """Leaves out the rows of a chat that has been deleted meanwhile."""
        chats = select(ChatRow.id).where(col(ChatRow.id).in_({row["chat_id"] for row in rows}))
        async with self._database.write() as session:
            await lock_account(session, owner_id)
            left = {*await session.exec(chats.with_for_update(read=True, key_share=True))}
            if table is ChatWordsRow:
                await session.exec(delete(ChatWordsRow).where(col(ChatWordsRow.chat_id).in_(left)))
            elif table is RunWordsRow:
                # By chat too, because SQLite uses no index for a list of pairs.
                earlier = delete(RunWordsRow).where(col(RunWordsRow.chat_id).in_(left))
                key = tuple_(col(RunWordsRow.chat_id), col(RunWordsRow.number))
                keys = [(row["chat_id"], row["number"]) for row in rows]
                await session.exec(earlier.where(key.in_(keys)))
            kept = [row for row in rows if row["chat_id"] in left]
            await session.run_sync(lambda sync: insert_missing(sync.connection(), table, kept))


def _indexed(runs: Sequence[tuple[str, int, str]]) -> list[dict[str, Any]]:
    return [
        {"chat_id": chat_id, "number": number, "words": stored_words(question)}
        for chat_id, number, question in runs
    ]


def _words_of(texts: Mapping[str, RunTexts]) -> dict[str, str]:
    return {id_: stored_words("\n".join(each.by_turn().values())) for id_, each in texts.items()}
