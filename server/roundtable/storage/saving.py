"""Moves a guest's chat, with all that hangs on it, from memory to the database."""

from collections.abc import Callable, Sequence

from sqlmodel import SQLModel, delete, insert, select

from roundtable.storage.database import Database
from roundtable.storage.locking import lock_account
from roundtable.storage.tables import ChatRow, EventRow, PartRow, RunRow, TraceRow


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
        copied[PartRow] = (await old.exec(select(PartRow).filter_by(chat_id=chat_id))).all()
        for of_run in (EventRow, TraceRow):
            query = select(of_run).join(RunRow).filter_by(chat_id=chat_id)
            copied[of_run] = (await old.exec(query)).all()
        async with saved.write() as new:
            await lock_account(new, owner_id)
            await new.exec(insert(ChatRow), params=[chat.model_dump() | {"owner_id": owner_id}])
            for table, rows in copied.items():
                if rows:
                    await new.exec(insert(table), params=[row.model_dump() for row in rows])
        on_moved([run.id for run in runs])
        await old.exec(delete(ChatRow).filter_by(id=chat_id))
