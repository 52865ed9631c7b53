"""Who may export a chat or a memo, and at what cost to everyone else.

The readable formats are written in a child process, so that no chat can stall or crash the server.
Their libraries are imported only there.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass

from roundtable.accounts.caller import Caller
from roundtable.capped import ChildFailed, call_capped
from roundtable.chats.service import Chats
from roundtable.errors import Conflict, Unavailable
from roundtable.exports.changes import short
from roundtable.exports.naming import MemoFormat
from roundtable.exports.patches import revision_to_export
from roundtable.exports.reviews import is_review
from roundtable.exports.sarif import sarif
from roundtable.provenance.revisions import final_revision, patch_of
from roundtable.quota.pools import Pool
from roundtable.quota.rates import EXPORTS, Rates
from roundtable.runs.service import Runs
from roundtable.shares.snapshot import public_run
from roundtable.storage.columns import now
from roundtable_schemas.chats import Chat
from roundtable_schemas.exports import ChatExport, ExportFormat
from roundtable_schemas.runs import ACTIVE_STATUSES, Run

MAX_AT_ONCE = 2
MAX_WAITING = 8
MAX_PER_CALLER = 4
"""Exports that one caller may have running or waiting: one for each readable format."""
MAX_SECONDS = 50
"""It includes the wait for a slot, because proxies commonly give up after 60."""
MAX_MEMORY_BYTES = 3 * 2**30
MAX_CHARACTERS: dict[ExportFormat, int] = {
    "md": 20_000_000,
    "txt": 20_000_000,
    "docx": 10_000_000,
    "pdf": 2_000_000,
}
"""The most text that a chat's runs may add up to, as `_texts` lists it."""

MEDIA_TYPES: dict[ExportFormat, str] = {
    "md": "text/markdown",
    "txt": "text/plain",
    "json": "application/json",
    "pdf": "application/pdf",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}
# Typst would start a thread for each core, and each reserves memory that counts toward the cap.
_ONE_THREAD = {"RAYON_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}


@dataclass(frozen=True)
class File:
    title: str
    content: bytes


class Exports:
    def __init__(self, chats: Chats, runs: Runs, rates: Rates) -> None:
        self._chats = chats
        self._runs = runs
        self._rates = rates
        self._slots = asyncio.Semaphore(MAX_AT_ONCE)
        size = MAX_AT_ONCE + MAX_WAITING
        self._pool = Pool("exports", size=size, share=MAX_PER_CALLER, code_when_full="SERVER_BUSY")

    async def export(self, caller: Caller, chat_id: str, file_format: ExportFormat) -> File:
        self._rates.count(EXPORTS, caller.spender)
        chat = await self._chats.get(caller, chat_id)
        if file_format == "json":
            return File(chat.title, await asyncio.to_thread(_as_json, chat))
        _require_size(chat, file_format)
        return File(chat.title, await self._in_turn(caller, _write, chat, file_format))

    async def memo(self, caller: Caller, run_id: str, file_format: MemoFormat) -> File:
        self._rates.count(EXPORTS, caller.spender)
        owned = await self._chats.find_by_run(caller, run_id)
        run = await self._runs.get(caller, run_id)
        if not (run.brief or run.change):
            raise Conflict(f"A memo is made from a brief. {_why_no_brief(run)}", code="NO_BRIEF")
        decisions = await owned.stores.decisions.of_chat(run.chat_id)
        parts = {"runs": [run], "decisions": [each for each in decisions if each.run_id == run.id]}
        chat = owned.chat.model_copy(update=parts)
        _require_size(chat, file_format)
        content = await self._in_turn(caller, _write_memo, chat, file_format)
        return File(f"memo {chat.title}", content)

    async def sarif(self, caller: Caller, run_id: str) -> File:
        self._rates.count(EXPORTS, caller.spender)
        run = await self._runs.get(caller, run_id)
        if run.change:
            message = "A change has no SARIF log. Its memo has the reviewers' findings."
            raise Conflict(message, code="NO_REVIEW")
        if not (run.project and is_review(run)):
            message = "Only an Auditable council about a project has findings, and this is none."
            raise Conflict(message, code="NO_REVIEW")
        return File(run.project.name, await asyncio.to_thread(sarif, run))

    async def patch(self, caller: Caller, run_id: str, revision_id: str | None = None) -> File:
        self._rates.count(EXPORTS, caller.spender)
        revision = revision_to_export(await self._runs.get(caller, run_id), revision_id)
        return File(f"{revision.id} {short(revision.sha256)}", patch_of(revision.files).encode())

    async def _in_turn(
        self,
        caller: Caller,
        write: Callable[[ExportFormat, bytes], Awaitable[bytes]],
        chat: Chat,
        file_format: ExportFormat,
    ) -> bytes:
        try:
            with self._pool.place(caller.spender):
                async with (
                    asyncio.timeout(MAX_SECONDS),
                    self._pool.turn(caller.spender),
                    self._slots,
                ):
                    sendable = await asyncio.to_thread(lambda: _as_json(_sendable(chat)))
                    return await write(file_format, sendable)
        except TimeoutError:
            how = f"took more than {MAX_SECONDS:g} seconds"
        except ChildFailed as failure:
            how = str(failure)
        message = f"Writing this chat as {file_format} {how}. Try again, or choose another format."
        raise Unavailable(message, code="EXPORT_FAILED")


def _why_no_brief(run: Run) -> str:
    if run.protocol == "direct":
        return "One seat's direct answer has none. Export the chat instead."
    if run.mode == "regular":
        return "Only an Auditable run has one. Export the chat instead."
    if run.status in ACTIVE_STATUSES:
        return "This run has none yet. Ask again when it has ended."
    return "This run ended without one. Export the chat instead."


def _as_json(chat: Chat) -> bytes:
    return ChatExport(exported_at=now(), chat=chat).model_dump_json(indent=2).encode() + b"\n"


def _sendable(chat: Chat) -> Chat:
    """The chat as a share with its files' cited text shows it, plus decisions and who steered."""

    def of(run: Run) -> Run:
        kept = {name: getattr(run, name) for name in ("id", "prior_art", "steering", "gate")}
        return public_run(run, include_files=True).model_copy(update=kept)

    hidden = {"id": "", "context_note": "", "compaction": None}
    return chat.model_copy(update=hidden | {"runs": [*map(of, chat.runs)]})


def _require_size(chat: Chat, file_format: ExportFormat) -> None:
    size = sum(len(text) for run in chat.runs for text in _texts(run))
    if size > (most := MAX_CHARACTERS[file_format]):
        raise Conflict(
            f"This chat has {size:,} characters, and the limit for {file_format} is {most:,}. "
            "Choose another format: json has no limit.",
            code="CHAT_TOO_LARGE",
        )


def _texts(run: Run) -> Iterator[str]:
    yield run.question
    if run.conclusion and not run.result_turn:
        yield run.conclusion
    yield from (turn.text for turn in run.turns)
    yield from (passage.text for source in run.sources for passage in source.passages)
    yield from (each.text for each in run.open_objections)
    for judgement in run.judgements:
        yield from (judgement.reason, *(each.text for each in judgement.quotes))
    for answer in (answer for each in run.steering for answer in each.answers):
        yield from (answer.question, answer.text or "")
    if run.change and run.change.revisions:
        yield patch_of((final_revision(run.change) or run.change.revisions[-1]).files)


async def _write(file_format: ExportFormat, chat: bytes) -> bytes:
    return await _in_a_child("write", file_format, chat)


async def _write_memo(file_format: ExportFormat, chat: bytes) -> bytes:
    return await _in_a_child("write_memo", file_format, chat)


async def _in_a_child(function: str, file_format: ExportFormat, chat: bytes) -> bytes:
    return await call_capped(
        f"roundtable.exports.child:{function}",
        file_format,
        chat,
        seconds=MAX_SECONDS,
        memory_bytes=MAX_MEMORY_BYTES,
        environment=_ONE_THREAD,
    )
