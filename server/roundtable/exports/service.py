"""Who may export a chat: whoever may read it."""

import asyncio
from dataclasses import dataclass
from datetime import UTC, datetime

from roundtable.accounts.caller import Caller
from roundtable.chats.service import Chats
from roundtable.errors import Unavailable
from roundtable.quota.rates import EXPORTS, Rates
from roundtable_schemas.exports import ChatExport, ExportFormat

MEDIA_TYPES: dict[ExportFormat, str] = {
    "md": "text/markdown",
    "txt": "text/plain",
    "json": "application/json",
    "pdf": "application/pdf",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}


@dataclass(frozen=True)
class File:
    title: str
    content: bytes


class Exports:
    def __init__(self, chats: Chats, rates: Rates) -> None:
        self._chats = chats
        self._rates = rates

    async def export(self, caller: Caller, chat_id: str, file_format: ExportFormat) -> File:
        self._rates.count(EXPORTS, caller.spender)
        chat = await self._chats.get(caller, chat_id)
        if file_format != "json":
            raise Unavailable("This format cannot be written yet. Use json.", code="EXPORT_FAILED")
        record = ChatExport(exported_at=datetime.now(UTC), chat=chat)
        return File(chat.title, (await asyncio.to_thread(record.model_dump_json)).encode())
