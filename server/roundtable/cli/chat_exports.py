"""Writes chats to stdout, to a file or into a folder."""

import asyncio
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast, get_args
from urllib.parse import unquote

import click

from roundtable.cli.outputs import make_folder, write_whole
from roundtable.cli.terminal import (
    complain,
    is_piped,
    printable,
    say,
    write,
    write_bytes,
    write_json,
)
from roundtable.client.chats import chat_ids, every_chat, naming, summaries
from roundtable.client.protocol import Client, ServerAway
from roundtable.errors import Conflict, Refusal
from roundtable.exports import wording
from roundtable.exports.naming import disposition
from roundtable_schemas.chats import ChatQuery, ChatSummary
from roundtable_schemas.exports import ExportFormat

MAX_WAITS = 5
"""For one chat, when the server says that there are too many exports."""
MAX_WAIT_SECONDS = 120
DEFAULT_WAIT_SECONDS = 5

_FORMATS = get_args(ExportFormat)
_BINARY = ("pdf", "docx")


def choose_format(
    given: ExportFormat | None, file: Path | None, folder: Path | None, *, as_json: bool
) -> ExportFormat:
    if folder:
        return given or "md"
    if file is None:
        if as_json and given not in (None, "json"):
            raise click.UsageError(f"With --json, stdout has no room for {given}. Add --output.")
        if given in _BINARY and not is_piped():
            raise click.UsageError(f"A terminal cannot show {given}. Add --output FILE.")
        return given or ("json" if as_json else "md")
    if (ending := file.suffix[1:].lower()) in _FORMATS:
        if given not in (None, ending):
            raise click.UsageError(f"--format is {given}, and --output ends in .{ending}.")
        return cast(ExportFormat, ending)
    if given is None:
        raise click.UsageError(f"--output must end in .{', .'.join(_FORMATS)}, or have a --format.")
    return given


@dataclass(frozen=True)
class Exporter:
    file_format: ExportFormat
    force: bool
    as_json: bool

    async def one(self, client: Client, name: str, file: Path | None) -> None:
        [chat_id] = await chat_ids(client, [name])
        with naming(name):
            if file:
                await self._save(client, chat_id, file)
                return self._finish([{"id": chat_id, "path": str(file)}], [])
            content = await self._fetch(client, chat_id)
        if is_piped():
            return write_bytes(content)
        return write(printable(content.decode(errors="replace")).removesuffix("\n"))

    async def many(self, client: Client, which: Sequence[str] | ChatQuery, folder: Path) -> bool:
        """Returns whether all were written. One that cannot be exported keeps no other from it."""
        if isinstance(which, ChatQuery):
            chats = [*{chat.id: chat async for chat in every_chat(client, which)}.values()]
        else:
            chats = await summaries(client, which)
        if chats:
            make_folder(folder)
        exported: list[dict[str, str]] = []
        failed: list[dict[str, str]] = []
        try:
            for chat in chats:
                path = folder / self._name(chat)
                try:
                    await self._save(client, chat.id, path)
                    exported.append({"id": chat.id, "path": str(path)})
                except Refusal as refusal:
                    # These would meet every other chat too.
                    if isinstance(refusal, ServerAway) or refusal.status in (401, 429):
                        raise
                    complain(f"{chat.id}: {refusal}")
                    failed.append({"id": chat.id, "code": refusal.code, "detail": str(refusal)})
        finally:
            self._finish(exported, failed)
            say(f"Exported {len(exported):,} of {wording.counted(len(chats), 'chat')}.")
        return not failed

    def _name(self, chat: ChatSummary) -> str:
        """The name that a browser would give it, with the ID, since titles repeat."""
        return unquote(disposition(chat.title, f"{chat.id}.{self.file_format}").rpartition("'")[2])

    async def _save(self, client: Client, chat_id: str, path: Path) -> None:
        # Before the export, so that going on after an interruption takes none of the limit.
        if not self.force:
            _require_free(path)
        content = await self._fetch(client, chat_id)
        if not self.force:
            _require_free(path)
        write_whole(path, content)
        if not self.as_json:
            write(printable(click.format_filename(path)))

    async def _fetch(self, client: Client, chat_id: str) -> bytes:
        for _ in range(MAX_WAITS):
            try:
                return await client.export(chat_id, self.file_format)
            except Refusal as refusal:
                seconds = refusal.retry_after or DEFAULT_WAIT_SECONDS
                if refusal.status != 429 or seconds > MAX_WAIT_SECONDS:
                    raise
            say(f"The limit on exports is reached. Going on in {seconds} s.", "yellow")
            await asyncio.sleep(seconds)
        return await client.export(chat_id, self.file_format)

    def _finish(self, exported: list[dict[str, str]], failed: list[dict[str, str]]) -> None:
        if self.as_json:
            write_json({"exported": exported, "failed": failed})


def _require_free(path: Path) -> None:
    if os.path.lexists(path):
        name = click.format_filename(path)
        raise Conflict(f"“{name}” exists. To replace it, add --force.", code="FILE_EXISTS")
