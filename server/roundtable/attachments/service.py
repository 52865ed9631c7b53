"""Uploading, previewing and removing a chat's files."""

import asyncio
import hashlib
import re
from collections.abc import Awaitable, Callable

from roundtable.accounts.caller import Caller
from roundtable.calls import Image
from roundtable.chats.service import Chats
from roundtable.council.evidence import DEFUSED, numbered
from roundtable.council.transcript import defuse
from roundtable.errors import Conflict, InvalidRequest, NotFound
from roundtable.extraction.reading import Extracted, Reader, Unreadable
from roundtable.provenance.source_text import cut_file
from roundtable.quota.pools import Pool
from roundtable.quota.rates import UPLOADS, Rates
from roundtable.storage.columns import new_id
from roundtable.storage.tables import AttachmentRow, PictureRow
from roundtable.tokens import Tokenizer, image_tokens
from roundtable_schemas import limits
from roundtable_schemas.attachments import Attachment, AttachmentText
from roundtable_schemas.base import clean_text
from roundtable_schemas.problems import FieldError

MAX_UPLOADS_AT_ONCE = 30
"""Each waits in memory for its turn to be read."""

Receive = Callable[[], Awaitable[tuple[str, bytes]]]
"""Gives the file's name and content. It is called only for someone who may upload."""

_STATUSES = {"FILE_TOO_LARGE": 413, "FILE_TYPE_UNSUPPORTED": 415}


class Attachments:
    def __init__(self, chats: Chats, rates: Rates, tokenizer: Tokenizer) -> None:
        self._chats = chats
        self._rates = rates
        self._tokenizer = tokenizer
        self._reader = Reader()
        self._pool = Pool(
            "uploads",
            size=MAX_UPLOADS_AT_ONCE,
            share=limits.MAX_UPLOADS_PER_ACCOUNT,
            code_when_full="RATE_LIMITED",
        )

    async def add(self, caller: Caller, chat_id: str, receive: Receive) -> AttachmentText:
        user = caller.require_user("attach files")
        async with self._chats.changing(caller, chat_id, save=True) as owned:
            self._rates.count(UPLOADS, caller.spender)
        with self._pool.place(caller.spender):
            name, content = await receive()
            name = _shown_name(name)
            try:
                async with self._pool.turn(caller.spender):
                    read = await self._reader.read(name, content)
            except Unreadable as error:
                raise refused_file(error.code, f"“{name}”: {error}") from None

        attachment = await asyncio.to_thread(self._describe, name, content, read)
        row = AttachmentRow(
            id=attachment.id,
            chat_id=chat_id,
            details=attachment.model_dump_json(),
            stored_bytes=len(read.text.encode()) + sum(len(each.data) for each in read.images),
            image_type=read.image.media_type if read.image else None,
            image=read.image.data if read.image else None,
            text=read.text,
        )
        pictures = [
            PictureRow(
                attachment_id=attachment.id,
                number=number,
                tokens=image_tokens(each.width, each.height),
                media_type=each.media_type,
                data=each.data,
            )
            for number, each in enumerate(read.pictures, 1)
        ]
        await owned.stores.attachments.add(user.id, row, pictures)
        return AttachmentText(**dict(attachment), text=read.text)

    def _describe(self, name: str, content: bytes, read: Extracted) -> Attachment:
        tokens = sum(image_tokens(each.width, each.height) for each in read.images)
        tokens += self._tokenizer.count(numbered("S1", cut_file(name, read.text, read.format)))
        return Attachment(
            id=new_id(),
            name=name,
            kind=read.kind,
            format=read.format,
            size_bytes=len(content),
            sha256=hashlib.sha256(content).hexdigest(),
            tokens=tokens,
            pages=read.pages,
            pictures=[each.locator for each in read.pictures],
            warnings=[*read.warnings, *[DEFUSED] * (defuse(read.text) != read.text)],
        )

    async def of_chat(self, caller: Caller, chat_id: str) -> list[AttachmentText]:
        return await (await self._chats.find(caller, chat_id)).stores.attachments.texts(chat_id)

    async def get(self, caller: Caller, chat_id: str, id_: str) -> AttachmentText:
        store = (await self._chats.find(caller, chat_id)).stores.attachments
        if not (found := await store.texts(chat_id, id_)):
            raise NotFound("attachment")
        return found[0]

    async def image(self, caller: Caller, chat_id: str, id_: str) -> Image:
        store = (await self._chats.find(caller, chat_id)).stores.attachments
        files = await store.files(chat_id, [*(await store.details(chat_id, [id_])).values()])
        if not (files and files[0].image):
            raise NotFound("image")
        return files[0].image

    async def picture(self, caller: Caller, chat_id: str, id_: str, number: int) -> Image:
        store = (await self._chats.find(caller, chat_id)).stores.attachments
        attachment = (await store.details(chat_id, [id_])).get(id_)
        is_listed = attachment is not None and 1 <= number <= len(attachment.pictures)
        if not (is_listed and (picture := await store.picture(id_, number))):
            raise NotFound("picture")
        return picture

    async def remove(self, caller: Caller, chat_id: str, id_: str) -> None:
        store = (await self._chats.find(caller, chat_id)).stores.attachments
        if not await store.details(chat_id, [id_]):
            raise NotFound("attachment")
        if not await store.remove_unused(chat_id, id_):
            message = "This file is part of a run's record. It is deleted with its chat."
            raise Conflict(message, code="ATTACHMENT_IN_USE")


def refused_file(code: str, why: str) -> InvalidRequest:
    refusal = InvalidRequest(FieldError(field="file", message=why), code=code)
    refusal.status = _STATUSES.get(code, refusal.status)
    return refusal


def _shown_name(name: str) -> str:
    """Without folders or invisible characters. A long one keeps its end, and so its extension."""
    name = re.split(r"[/\\]", clean_text(name))[-1]
    name = "".join(each for each in " ".join(name.split()) if each.isprintable()) or "file"
    most = limits.MAX_FILE_NAME_CHARS
    return name if len(name) <= most else f"{name[: most - 21]}…{name[-20:]}"
