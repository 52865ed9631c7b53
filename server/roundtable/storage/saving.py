"""Moves a guest's chat, with all that hangs on it, from memory to the database."""

from collections.abc import Callable, Sequence

from sqlmodel import SQLModel, col, delete, insert, select, update
from sqlmodel.ext.asyncio.session import AsyncSession

from roundtable.storage.columns import now
from roundtable.storage.database import Database
from roundtable.storage.locking import lock_account
from roundtable.storage.stored_calls import stored_calls
from roundtable.storage.tables import ChatRow, EventRow, PartRow, RunRow, TagRow, TraceRow, UsageRow
from roundtable.storage.usage import PaidCall, calls_of_run, insert_calls


async def move_chat(
    chat_id: str,
    owner_id: str,
    guests: Database,
    saved: Database,
    on_moved: Callable[[Sequence[str]], None],
) -> None:
    """`on_moved` gets the runs' IDs before any job can find its run gone from `guests`."""
    # The guests' store has one lock, and holding it keeps the chat still while it is copied.
    async with guests.write() as old:
        if (chat := await old.get(ChatRow, chat_id)) is None:
            return
        runs = (await old.exec(select(RunRow).filter_by(chat_id=chat_id))).all()
        copied: dict[type[SQLModel], Sequence[SQLModel]] = {RunRow: runs}
        for of_chat in (PartRow, TagRow):
            copied[of_chat] = (await old.exec(select(of_chat).filter_by(chat_id=chat_id))).all()
        for of_run in (EventRow, TraceRow):
            query = select(of_run).join(RunRow).filter_by(chat_id=chat_id)
            copied[of_run] = (await old.exec(query)).all()
        calls = await stored_calls(old, [run.id for run in runs])
        paid = [each for r in runs for each in calls_of_run(r.id, calls[r.id], owner_id, now())]
        async with saved.write() as new:
            await lock_account(new, owner_id)
            await new.exec(insert(ChatRow), params=[chat.model_dump() | {"owner_id": owner_id}])
            for table, rows in copied.items():
                if rows:
                    await new.exec(insert(table), params=[row.model_dump() for row in rows])
            await _take_over(new, paid, owner_id)
        on_moved([run.id for run in runs])
        await old.exec(delete(ChatRow).filter_by(id=chat_id))


async def _take_over(session: AsyncSession, calls: Sequence[PaidCall], owner_id: str) -> None:
    """The guest's calls become the account's. The newest may not have been written yet."""
    await session.run_sync(lambda sync: insert_calls(sync.connection(), calls))
    of_chat = col(UsageRow.id).in_([call.id for call in calls])
    await session.exec(update(UsageRow).where(of_chat).values(owner_id=owner_id))
