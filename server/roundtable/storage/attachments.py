"""Attachments in one database."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta

from sqlmodel import col, delete, func, select

from roundtable.calls import File, Image
from roundtable.errors import Conflict, NotFound
from roundtable.storage.columns import is_id, now
from roundtable.storage.database import Database
from roundtable.storage.locking import lock_account
from roundtable.storage.tables import AttachmentRow, ChatRow, PictureRow
from roundtable_schemas import limits
from roundtable_schemas.attachments import Attachment, AttachmentText

MAX_BYTES_PER_ACCOUNT = 1_000_000_000
UNUSED_LIFETIME = timedelta(days=1)


class AttachmentStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, owner_id: str, row: AttachmentRow, pictures: Sequence[PictureRow]) -> None:
        in_chat = select(func.count()).select_from(AttachmentRow).filter_by(chat_id=row.chat_id)
        stored = select(func.sum(AttachmentRow.stored_bytes)).join(ChatRow)
        async with self._database.write(bulky=True) as session:
            await lock_account(session, owner_id)
            if await session.get(ChatRow, row.chat_id) is None:
                raise NotFound("chat")
            if (await session.exec(in_chat)).one() >= (most := limits.MAX_ATTACHMENTS_PER_CHAT):
                message = f"A chat holds at most {most} files. Start a new one."
                raise Conflict(message, code="TOO_MANY_ATTACHMENTS")
            owned = await session.scalar(stored.where(ChatRow.owner_id == owner_id)) or 0
            if owned + row.stored_bytes > MAX_BYTES_PER_ACCOUNT:
                most = MAX_BYTES_PER_ACCOUNT // 10**6
                message = f"An account's files may take {most:,} MB. Delete chats that have some."
                raise Conflict(message, code="TOO_MANY_ATTACHMENTS")
            session.add(row)
            await session.flush()
            session.add_all(pictures)

    async def details(self, chat_id: str, ids: Sequence[str]) -> dict[str, Attachment]:
        if not ids:
            return {}
        query = select(AttachmentRow.id, AttachmentRow.details).where(
            AttachmentRow.chat_id == chat_id, col(AttachmentRow.id).in_([*filter(is_id, ids)])
        )
        async with self._database.read() as session:
            rows = (await session.exec(query)).all()
        return {id_: Attachment.model_validate_json(details) for id_, details in rows}

    async def used(self, chat_id: str) -> list[Attachment]:
        """Those that some run has, oldest first."""
        query = select(AttachmentRow.details).filter_by(chat_id=chat_id, used=True)
        async with self._database.read() as session:
            rows = (await session.exec(query.order_by(col(AttachmentRow.created_at)))).all()
        return [*map(Attachment.model_validate_json, rows)]

    async def texts(self, chat_id: str, id_: str | None = None) -> list[AttachmentText]:
        query = select(AttachmentRow.details, AttachmentRow.text).filter_by(chat_id=chat_id)
        if id_ is not None:
            query = query.filter_by(id=id_ if is_id(id_) else "")
        async with self._database.read(bulky=True) as session:
            rows = (await session.exec(query.order_by(col(AttachmentRow.created_at)))).all()
        return [
            AttachmentText(**dict(Attachment.model_validate_json(details)), text=text)
            for details, text in rows
        ]

    async def files(self, chat_id: str, attachments: Sequence[Attachment]) -> list[File]:
        """What models get, in the order given. A file that was uploaded twice comes once."""
        copies: dict[tuple[str, str | None], list[Attachment]] = defaultdict(list)
        places = {each.sha256: place for place, each in enumerate(attachments)}
        for each in attachments:
            # What an earlier release read has no format, and must not hide a better reading.
            copies[each.sha256, each.format].append(each)
        wanted = {same[0].id: same for same in copies.values()}
        if not wanted:
            return []
        query = select(AttachmentRow).where(
            AttachmentRow.chat_id == chat_id, col(AttachmentRow.id).in_(wanted)
        )
        pictures: dict[str, dict[int, Image]] = defaultdict(dict)
        async with self._database.read(bulky=True) as session:
            rows = {row.id: row for row in await session.exec(query)}
            if pictured := [id_ for id_ in rows if wanted[id_][0].pictures]:
                of_rows = select(PictureRow).where(col(PictureRow.attachment_id).in_(pictured))
                for picture in await session.exec(of_rows):
                    pictures[picture.attachment_id][picture.number] = _image(picture)
        return [
            _file(same, rows[id_], pictures[id_], places[same[0].sha256])
            for id_, same in wanted.items()
            if id_ in rows
        ]

    async def picture(self, attachment_id: str, number: int) -> Image | None:
        async with self._database.read(bulky=True) as session:
            row = await session.get(PictureRow, (attachment_id, number))
        return _image(row) if row else None

    async def remove_unused(self, chat_id: str, id_: str) -> bool:
        unused = delete(AttachmentRow).filter_by(chat_id=chat_id, id=id_, used=False)
        async with self._database.write() as session:
            return bool((await session.exec(unused)).rowcount)

    async def forget_unused(self) -> None:
        expired = col(AttachmentRow.created_at) < now() - UNUSED_LIFETIME
        async with self._database.write() as session:
            await session.exec(delete(AttachmentRow).filter_by(used=False).where(expired))


def _file(
    copies: Sequence[Attachment], row: AttachmentRow, pictures: dict[int, Image], place: int
) -> File:
    first = copies[0]
    return File(
        first.id,
        first.name,
        row.text,
        Image(row.image_type or "", row.image, first.tokens) if row.image else None,
        first.sha256,
        format=first.format,
        warnings=first.warnings,
        pictures={first.pictures[number - 1]: pictures[number] for number in sorted(pictures)},
        copies={each.id: each.name for each in copies if each.id != first.id},
        last_attached=place,
    )


def _image(row: PictureRow) -> Image:
    return Image(row.media_type, row.data, row.tokens)
