"""Chats in one database. Every read for a caller starts from the owner."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import bindparam, exists, text
from sqlalchemy.exc import IntegrityError
from sqlmodel import col, delete, func, insert, select, update
from sqlmodel.sql.expression import Select

from roundtable.errors import InvalidToken, NotFound
from roundtable.storage.chat_filters import conditions, values_of
from roundtable.storage.chat_matches import with_matches
from roundtable.storage.chat_order import NEWEST_FIRST, Order
from roundtable.storage.chat_search import SearchIndex, has_words
from roundtable.storage.columns import now
from roundtable.storage.database import Database
from roundtable.storage.search_words import searched_words
from roundtable.storage.tables import (
    ACCOUNTS,
    CHATS,
    IS_ACTIVE,
    IS_AT_WORK,
    RUNS,
    SHARES,
    SNAPSHOTS,
    TAGS,
    AccountRow,
    ChatRow,
    ChatWordsRow,
    ReservationRow,
    RunRow,
    TagRow,
)
from roundtable_schemas.chats import (
    Chat,
    ChatChanges,
    ChatFilters,
    ChatPage,
    ChatQuery,
    ChatSummary,
)
from roundtable_schemas.projects import Snapshot
from roundtable_schemas.runs import Mode

TIME_TO_ASK = timedelta(minutes=1)
"""A chat this new is empty only because its first question is on its way."""

_IDENTITY = "issuer", "subject", "email", "email_verified"
_OF_CHAT = col(RunRow.chat_id) == ChatRow.id
_AT_WORK = exists().where(_OF_CHAT, IS_AT_WORK).correlate(ChatRow)
_ACTIVE_STATUS = select(RUNS.c.status).where(RUNS.c.chat_id == CHATS.c.id, IS_ACTIVE)
_SHARED = exists().where(SHARES.c.chat_id == CHATS.c.id)
_PROJECT = select(SNAPSHOTS.c.details).filter_by(chat_id=CHATS.c.id, state="current")
_TAGS = select(func.aggregate_strings(TAGS.c.tag, "\n")).where(TAGS.c.chat_id == CHATS.c.id)
# Built once: building a statement costs more than running it, and these run on most requests.
_ADD = insert(CHATS).returning(CHATS)
_LISTED: Any = Select[Any](
    CHATS,
    _ACTIVE_STATUS.correlate(CHATS).label("status"),
    _SHARED.correlate(CHATS).label("shared"),
    _TAGS.correlate(CHATS).label("tags"),
)
_OWNED = _LISTED.add_columns(_PROJECT.correlate(CHATS).label("project")).where(
    CHATS.c.owner_id.is_not_distinct_from(bindparam("owner"))
)
_BY_ID = _OWNED.where(CHATS.c.id == bindparam("id"))
_BY_RUN = _OWNED.where(
    CHATS.c.id == select(RUNS.c.chat_id).filter_by(id=bindparam("id")).scalar_subquery()
)
_WITH_OWNER = (
    Select[Any](CHATS, *ACCOUNTS.c[_IDENTITY])
    .select_from(CHATS.outerjoin(ACCOUNTS))
    .where(CHATS.c.id == bindparam("id"))
)


class ChatStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._index = SearchIndex(database)

    async def add(self, owner_id: str | None, mode: Mode, context_note: str) -> Chat:
        new = {"owner_id": owner_id, "mode": mode, "context_note": context_note}
        # The foreign key is lock enough for a transaction that counts nothing and adds one row.
        try:
            [row] = await self._database.changed(_ADD, **new)
        except IntegrityError:
            raise InvalidToken("This account has been deleted.") from None
        return _chat(row._asdict())

    async def get(self, owner_id: str | None, chat_id: str) -> Chat | None:
        """The chat without its runs."""
        return await self._owned(_BY_ID, owner_id, chat_id)

    async def with_owner(self, chat_id: str) -> tuple[Chat, AccountRow | None] | None:
        """Skips the check of the owner. Only for jobs: the request for the run was checked."""
        if not (rows := await self._database.rows(_WITH_OWNER, id=chat_id)):
            return None
        [found] = rows
        identity = {name: getattr(found, name) for name in _IDENTITY}
        owner = AccountRow(id=found.owner_id, **identity) if found.owner_id else None
        return _chat(found._asdict() | {"status": "running"}), owner

    async def get_by_run(self, owner_id: str | None, run_id: str) -> Chat | None:
        return await self._owned(_BY_RUN, owner_id, run_id)

    async def page(self, owner_id: str, query: ChatQuery) -> ChatPage:
        order = Order.of(query.cursor, waiting_first=query.waiting_first)
        wanted = [*conditions(query)]
        chats = _LISTED.where(ChatRow.owner_id == owner_id, *wanted).order_by(*NEWEST_FIRST)
        if words := searched_words(query.q):
            await self._index.catch_up(owner_id)
            chats = chats.join(ChatWordsRow).where(*has_words(words))
        # By ID, since a chat may move from one section to the next between two statements.
        found: dict[str, tuple[str, ChatSummary]] = {}
        bulky = bool(wanted or words or query.waiting_first)
        async with self._database.read(bulky=bulky) as session:
            for section, left in order.sections().items():
                if len(found) <= query.limit:
                    for row in await session.exec(chats.where(*left).limit(query.limit + 1)):
                        found.setdefault(row.id, (section, ChatSummary(**_summary(row._asdict()))))
        shown = [*found.values()][: query.limit]
        cursor = order.cursor(*shown[-1]) if len(found) > query.limit else None
        items = await with_matches(self._database, [chat for _, chat in shown], words)
        return ChatPage(items=items, next_cursor=cursor)

    async def filters(self, owner_id: str) -> ChatFilters:
        async with self._database.read(bulky=True) as session:
            return await values_of(session, owner_id)

    async def ids(self, owner_id: str) -> Sequence[str]:
        query = select(ChatRow.id).filter_by(owner_id=owner_id).order_by(col(ChatRow.created_at))
        async with self._database.read() as session:
            return (await session.exec(query)).all()

    async def change(self, chat_id: str, changes: ChatChanges) -> None:
        async with self._database.write() as session:
            # Locked, so that two processes replace its tags one after the other.
            chat = select(ChatRow.id).filter_by(id=chat_id).with_for_update(key_share=True)
            if await session.scalar(chat) is None:
                raise NotFound("chat")
            if values := changes.model_dump(exclude_none=True, exclude={"tags"}):
                await session.exec(update(ChatRow).filter_by(id=chat_id).values(values))
            if changes.tags is not None:
                await session.exec(delete(TagRow).filter_by(chat_id=chat_id))
            if rows := [{"chat_id": chat_id, "tag": tag} for tag in changes.tags or ()]:
                await session.exec(insert(TagRow), params=rows)

    async def delete(self, chat_id: str) -> None:
        # A run that a worker holds has a job to release its hits. One in the queue has none.
        queued = delete(RunRow).filter_by(chat_id=chat_id, holder=None).where(IS_AT_WORK)
        async with self._database.write(bulky=True) as session:
            if held := await session.scalar(queued.returning(col(RunRow.reservation_id))):
                await session.exec(delete(ReservationRow).filter_by(id=held))
            await session.exec(delete(ChatRow).filter_by(id=chat_id))

    async def trim(self, *, max_age: timedelta, max_chats: int, max_bytes: int) -> bool:
        """Drop idle chats, empty and old ones first, and say if the rest fit. SQLite only."""
        used_bytes = text(
            "SELECT (page_count - freelist_count) * page_size"
            " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        )
        expired = col(ChatRow.updated_at) < now() - max_age
        # Empty chats cost no hits to make, so a flood of them must not push out real ones.
        asked = exists().where(_OF_CHAT).correlate(ChatRow)
        in_use = asked | (col(ChatRow.updated_at) > now() - TIME_TO_ASK)
        idle = select(ChatRow.id).where(~_AT_WORK)
        oldest = idle.order_by(in_use, col(ChatRow.updated_at)).limit(1)
        async with self._database.write() as session:
            await session.exec(delete(ChatRow).where(expired, ~_AT_WORK))
            chats = (await session.exec(select(func.count()).select_from(ChatRow))).one()
            while chats > max_chats or await session.scalar(used_bytes) > max_bytes:
                if (chat_id := await session.scalar(oldest)) is None:
                    return False
                await session.exec(delete(ChatRow).filter_by(id=chat_id))
                chats -= 1
        return True

    async def _owned(self, query: Any, owner_id: str | None, id_: str) -> Chat | None:
        rows = await self._database.rows(query, owner=owner_id, id=id_)
        return _chat(rows[0]._asdict()) if rows else None


def _summary(row: dict[str, Any]) -> dict[str, Any]:
    """A row's `status` is that of the chat's active run, and its `tags` has one on each line."""
    status, tags = row.get("status"), row.get("tags")
    state = {"running": status is not None, "waiting": status == "waiting"}
    return row | state | {"tags": sorted(tags.split("\n")) if tags else []}


def _chat(row: dict[str, Any]) -> Chat:
    project = row.get("project") and Snapshot.model_validate_json(row["project"])
    return Chat(**_summary(row) | {"project": project}, saved=row["owner_id"] is not None)
