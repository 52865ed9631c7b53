"""Snapshots in one database. An account's snapshots share the texts that they have in common.

A large one is written and deleted in many short transactions, so that running councils get their
turn at SQLite's one writer. Each locks the account, so a text is never deleted between being found
and being linked. What a crash leaves half done has no chat or is not ready, and is swept later.
"""

import asyncio
import json
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from datetime import timedelta
from weakref import WeakValueDictionary

from cachetools import TTLCache
from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, exists
from sqlalchemy.orm import Session
from sqlmodel import col, delete, func, insert, select, update
from sqlmodel.ext.asyncio.session import AsyncSession

from roundtable.errors import Conflict, NotFound
from roundtable.snapshots import ChangedFile, Contents
from roundtable.storage.bulk import account_transaction
from roundtable.storage.columns import now
from roundtable.storage.database import Database
from roundtable.storage.tables import ChatRow, SnapshotFileRow, SnapshotRow, SnapshotTextRow
from roundtable_schemas.base import clean_text
from roundtable_schemas.exports import ExportedSnapshot
from roundtable_schemas.projects import Snapshot, SnapshotReport

MAX_BYTES_PER_ACCOUNT = 2_000_000_000
MAX_CACHED_BYTES = 400_000_000
CACHED_SECONDS = 1_800
BATCH_FILES = 2_000
BATCH_BYTES = 8_000_000
UNFINISHED_LIFETIME = timedelta(hours=1)

_ROW_BYTES = 40
"""What a snapshot's row for a file takes beside its path."""
_EXPORTED_AT_ONCE = 50
_DIFF = TypeAdapter(list[ChangedFile])
_SHA256 = re.compile("[0-9a-f]{64}")


@dataclass(frozen=True, slots=True)
class TextFile:
    text: str
    sha256: str
    size_bytes: int


@dataclass(frozen=True)
class TakenSnapshot:
    report: SnapshotReport
    files: Mapping[str, TextFile]
    contents: Contents


class SnapshotStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._cache = TTLCache[str, Contents](
            MAX_CACHED_BYTES, CACHED_SECONDS, getsizeof=_memory_bytes
        )
        self._loading: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def add(self, owner_id: str, chat_id: str, taken: TakenSnapshot) -> Snapshot:
        """Make it the chat's project. The one before it goes, unless a run has it."""
        report = taken.report
        details = Snapshot(**dict(report))
        latest = {"details": details.model_dump_json(), "report": report.model_dump_json()}
        try:
            # If nothing has changed, the chat has it already.
            if not await self._make_current(owner_id, chat_id, _of(chat_id, report.sha256), latest):
                await self._write(owner_id, chat_id, taken, latest)
        finally:
            await self.sweep(owner_id)
        self._cache[report.sha256] = taken.contents
        return details

    async def set_aside(self, owner_id: str, chat_id: str) -> None:
        """Leave the chat with no project."""
        async with self._locked(owner_id) as session:
            await _release(session, chat_id)
        await self.sweep(owner_id)

    async def report(self, chat_id: str, sha256: str) -> SnapshotReport:
        query = select(SnapshotRow.report).where(_of(chat_id, sha256))
        async with self._database.read() as session:
            if (report := (await session.exec(query)).first()) is None:
                raise NotFound("snapshot")
        return SnapshotReport.model_validate_json(report)

    async def text(self, chat_id: str, sha256: str, path: str) -> str:
        query = select(SnapshotTextRow.text).join(SnapshotFileRow)
        query = query.filter_by(snapshot_id=await self._id(chat_id, sha256), path=path)
        async with self._database.read() as session:
            text = (await session.exec(query)).first() if clean_text(path) == path else None
        if text is None:
            raise NotFound("file")
        return text

    async def contents(self, chat_id: str, sha256: str) -> Contents:
        # The cache is shared, so first make sure that this chat has the snapshot.
        id_ = await self._id(chat_id, sha256)
        async with self._loading.setdefault(sha256, asyncio.Lock()):
            if (contents := self._cache.get(sha256)) is None:
                contents = self._cache[sha256] = await self._load(id_)
        return contents

    async def exported(self, chat_id: str) -> list[ExportedSnapshot]:
        """Oldest first."""
        ready = select(SnapshotRow).filter_by(chat_id=chat_id).where(SnapshotRow.state != "writing")
        hashes = select(SnapshotFileRow.path, SnapshotTextRow.sha256).join(SnapshotTextRow)
        snapshots = []
        async with self._database.read(bulky=True) as session:
            for row in (await session.exec(ready.order_by(col(SnapshotRow.id)))).all():
                files = await session.exec(hashes.where(SnapshotFileRow.snapshot_id == row.id))
                parts = {"texts": dict(sorted(files)), "changed_files": json.loads(row.diff)}
                snapshots.append(ExportedSnapshot(**json.loads(row.report), **parts))
        return snapshots

    async def texts_after(self, owner_id: str, sha256: str) -> Sequence[tuple[str, str]]:
        """The next few of an account's texts, each after its hash, in the order of those."""
        query = select(SnapshotTextRow.sha256, SnapshotTextRow.text).filter_by(owner_id=owner_id)
        query = query.where(SnapshotTextRow.sha256 > sha256).order_by(SnapshotTextRow.sha256)
        async with self._database.read(bulky=True) as session:
            return (await session.exec(query.limit(_EXPORTED_AT_ONCE))).all()

    async def sweep(self, owner_id: str | None = None) -> None:
        """Delete what no chat has, of one account or of all."""
        unwanted = select(SnapshotRow.id, SnapshotRow.owner_id)
        unwanted = unwanted.where(col(SnapshotRow.chat_id).is_(None))
        async with self._database.read() as session:
            query = unwanted.filter_by(owner_id=owner_id) if owner_id else unwanted
            rows = (await session.exec(query)).all()
        for id_, owner in rows:
            is_gone = False
            while not is_gone:
                async with self._locked(owner) as session:
                    is_gone = await _delete_some(session, id_)

    async def tidy(self) -> None:
        """Free memory, and clear up after processes that died at their work."""
        self._cache.expire()
        is_old = col(SnapshotRow.created_at) < now() - UNFINISHED_LIFETIME
        unfinished = update(SnapshotRow).filter_by(state="writing").where(is_old)
        async with self._database.write() as session:
            await session.exec(unfinished.values(chat_id=None))
        await self.sweep()

    def _locked(self, owner_id: str) -> AbstractAsyncContextManager[AsyncSession]:
        return account_transaction(self._database, owner_id)

    async def _write(
        self, owner_id: str, chat_id: str, taken: TakenSnapshot, latest: dict[str, str]
    ) -> None:
        diff = await asyncio.to_thread(_DIFF.dump_json, [*taken.contents.diff])
        listing = sum(map(len, taken.files)) + _ROW_BYTES * len(taken.files)
        row = SnapshotRow(
            owner_id=owner_id,
            chat_id=chat_id,
            sha256=taken.report.sha256,
            stored_bytes=listing + len(diff) + len(latest["report"]),
            diff=diff.decode(),
            details=latest["details"],
            report=latest["report"],
        )
        async with self._locked(owner_id) as session:
            await _hold_chat(session, chat_id)
            session.add(row)
        is_ours = (col(SnapshotRow.id) == row.id) & (col(SnapshotRow.chat_id) == chat_id)
        try:
            for batch in _batches(taken.files):
                async with self._locked(owner_id) as session:
                    if await session.scalar(select(SnapshotRow.id).where(is_ours)) is None:
                        raise NotFound("chat")
                    await session.run_sync(_link, row, batch)
            await self._require_room(owner_id)
            if not await self._make_current(owner_id, chat_id, is_ours, latest):
                raise NotFound("chat")
        except BaseException:
            async with self._database.write() as session:
                await session.exec(update(SnapshotRow).where(is_ours).values(chat_id=None))
            raise

    async def _require_room(self, owner_id: str) -> None:
        totals = [
            select(func.sum(SnapshotRow.stored_bytes)).filter_by(owner_id=owner_id),
            select(func.sum(SnapshotTextRow.size_bytes)).filter_by(owner_id=owner_id),
        ]
        async with self._database.read(bulky=True) as session:
            stored = sum([await session.scalar(each) or 0 for each in totals])
        if stored > MAX_BYTES_PER_ACCOUNT:
            most = MAX_BYTES_PER_ACCOUNT // 10**6
            message = f"An account's projects may take {most:,} MB. Delete chats that have one."
            raise Conflict(message, code="PROJECTS_FULL")

    async def _make_current(
        self, owner_id: str, chat_id: str, which: ColumnElement[bool], latest: dict[str, str]
    ) -> bool:
        async with self._locked(owner_id) as session:
            await _hold_chat(session, chat_id)
            if (id_ := await session.scalar(select(SnapshotRow.id).where(which))) is None:
                return False
            await _release(session, chat_id)
            current = {"chat_id": chat_id, "state": "current", **latest}
            await session.exec(update(SnapshotRow).filter_by(id=id_).values(current))
        return True

    async def _id(self, chat_id: str, sha256: str) -> int:
        async with self._database.read() as session:
            id_ = (await session.exec(select(SnapshotRow.id).where(_of(chat_id, sha256)))).first()
        if id_ is None:
            raise NotFound("snapshot")
        return id_

    async def _load(self, id_: int) -> Contents:
        texts = select(SnapshotFileRow.path, SnapshotTextRow.text).join(SnapshotTextRow)
        texts = texts.where(SnapshotFileRow.snapshot_id == id_)
        kept = (
            select(SnapshotRow.diff).filter_by(id=id_).where(col(SnapshotRow.chat_id).is_not(None))
        )
        async with self._database.read(bulky=True) as session:
            rows = await session.run_sync(lambda sync: sync.connection().execute(texts).all())
            # Last, because a snapshot loses its chat before it loses any file.
            if (diff := (await session.exec(kept)).first()) is None:
                raise NotFound("snapshot")
        return await asyncio.to_thread(
            lambda: Contents(
                dict(sorted((path, text) for path, text in rows)), _DIFF.validate_json(diff)
            )
        )


def _of(chat_id: str, sha256: str) -> ColumnElement[bool]:
    is_named = col(SnapshotRow.sha256) == (sha256 if _SHA256.fullmatch(sha256) else "")
    return is_named & (col(SnapshotRow.chat_id) == chat_id) & (col(SnapshotRow.state) != "writing")


async def keep_for_run(session: AsyncSession, chat_id: str, sha256: str) -> None:
    """In the transaction that adds the run."""
    use = update(SnapshotRow).where(_of(chat_id, sha256)).values(used=True)
    if not (await session.exec(use)).rowcount:
        raise NotFound("snapshot")


async def _hold_chat(session: AsyncSession, chat_id: str) -> None:
    held = select(ChatRow.id).filter_by(id=chat_id).with_for_update(read=True, key_share=True)
    if await session.scalar(held) is None:
        raise NotFound("chat")


async def _release(session: AsyncSession, chat_id: str) -> None:
    current = update(SnapshotRow).filter_by(chat_id=chat_id, state="current")
    await session.exec(current.filter_by(used=False).values(chat_id=None))
    await session.exec(current.values(state="earlier"))


def _batches(files: Mapping[str, TextFile]) -> Iterator[dict[str, TextFile]]:
    batch, size = {}, 0
    for path, file in files.items():
        batch[path] = file
        size += file.size_bytes
        if len(batch) >= BATCH_FILES or size >= BATCH_BYTES:
            yield batch
            batch, size = {}, 0
    if batch:
        yield batch


def _link(session: Session, snapshot: SnapshotRow, files: Mapping[str, TextFile]) -> None:
    connection = session.connection()
    by_hash = {file.sha256: file for file in files.values()}
    stored = select(SnapshotTextRow.sha256, SnapshotTextRow.id).where(
        SnapshotTextRow.owner_id == snapshot.owner_id, col(SnapshotTextRow.sha256).in_(by_hash)
    )
    ids = dict(connection.execute(stored).all())
    new = [
        {
            "owner_id": snapshot.owner_id,
            "sha256": key,
            "size_bytes": each.size_bytes,
            "text": each.text,
        }
        for key, each in by_hash.items()
        if key not in ids
    ]
    if new:
        connection.execute(insert(SnapshotTextRow), new)
        ids = dict(connection.execute(stored).all())
    links = [
        {"snapshot_id": snapshot.id, "path": path, "text_id": ids[file.sha256]}
        for path, file in files.items()
    ]
    connection.execute(insert(SnapshotFileRow), links)


async def _delete_some(session: AsyncSession, id_: int) -> bool:
    """Returns whether the snapshot is gone."""
    files = select(SnapshotFileRow.path, SnapshotFileRow.text_id, SnapshotTextRow.size_bytes)
    files = files.join(SnapshotTextRow).where(SnapshotFileRow.snapshot_id == id_)
    rows = (await session.exec(files.limit(BATCH_FILES))).all()
    if not rows:
        await session.exec(delete(SnapshotRow).filter_by(id=id_))
        return True
    batch, size = {}, 0
    for path, text_id, size_bytes in rows:
        batch[path] = text_id
        if (size := size + size_bytes) >= BATCH_BYTES:
            break
    in_batch = col(SnapshotTextRow.id).in_(batch.values())
    # A deleted account has no row to lock, and two sweeps would each leave a text to the other.
    held = select(SnapshotTextRow.id).where(in_batch).order_by(col(SnapshotTextRow.id))
    await session.exec(held.with_for_update())
    links = delete(SnapshotFileRow).filter_by(snapshot_id=id_)
    is_linked = exists().where(col(SnapshotFileRow.text_id) == SnapshotTextRow.id)
    texts = delete(SnapshotTextRow).where(in_batch, ~is_linked)
    for statement in (links.where(col(SnapshotFileRow.path).in_(batch)), texts):
        await session.exec(statement.execution_options(synchronize_session=False))
    return False


def _memory_bytes(contents: Contents) -> int:
    """It is capped, since the cache refuses an entry that is larger than itself."""
    lines: Sequence[Sequence[str]] = [hunk.lines for file in contents.diff for hunk in file.hunks]
    strings = (contents.files, contents.files.values(), *lines)
    return min(sum(sum(map(sys.getsizeof, each)) for each in strings), MAX_CACHED_BYTES)
