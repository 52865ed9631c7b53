"""The one interface of the commands, MCP and Python. It raises `Refusal`, as services do."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from roundtable.errors import Unavailable
from roundtable.exports.naming import MemoFormat
from roundtable_schemas.attachments import Attachment
from roundtable_schemas.chats import Chat, ChatChanges, ChatPage, ChatQuery
from roundtable_schemas.decisions import Decision, NewDecision
from roundtable_schemas.estimates import Estimate, NewEstimate
from roundtable_schemas.exports import ExportFormat
from roundtable_schemas.models import ModelList
from roundtable_schemas.presets import Role, Template
from roundtable_schemas.projects import Snapshot, SnapshotReport
from roundtable_schemas.runs import GateAnswer, Mode, NewRun, Run
from roundtable_schemas.shares import Share


class ServerAway(Unavailable):
    """Nothing is known of what the server has done: a run may well be going on."""

    code = "SERVER_AWAY"


@dataclass(frozen=True)
class File:
    name: str
    content: bytes


@dataclass(frozen=True)
class Folder:
    """A project on the machine where this process runs."""

    path: Path
    diff: str | None = None
    """The branch, tag or commit to compare it with."""


@dataclass(frozen=True)
class Repository:
    """An offered project in which a change can be made."""

    id: str
    name: str
    path: Path | None = None
    """None if it is a server's."""


class Client(Protocol):
    async def models(self, *, download: bool = True) -> ModelList:
        """Without `download`, the small models that stand in for a provider are not fetched."""

    async def roles(self) -> list[Role]: ...

    async def templates(self) -> list[Template]: ...

    async def repositories(self) -> list[Repository]: ...

    async def create_chat(self, mode: Mode, project_id: str | None = None) -> Chat: ...

    async def chat(self, chat_id: str) -> Chat: ...

    async def chats(self, query: ChatQuery) -> ChatPage: ...

    async def change_chat(self, chat_id: str, changes: ChatChanges) -> Chat: ...

    async def delete_chat(self, chat_id: str) -> None: ...

    async def share(self, chat_id: str, *, include_files: bool = False) -> Share: ...

    async def revoke_share(self, chat_id: str) -> None: ...

    async def attach(self, chat_id: str, file: File) -> Attachment: ...

    async def remove_attachment(self, chat_id: str, attachment_id: str) -> None: ...

    async def set_project(self, chat_id: str, folder: Folder) -> Snapshot:
        """Take a snapshot of the folder, which the chat's next questions are about."""

    async def remove_project(self, chat_id: str) -> None: ...

    async def snapshot_report(self, chat_id: str, sha256: str) -> SnapshotReport: ...

    async def estimate(self, new: NewEstimate) -> Estimate: ...

    async def start(self, chat_id: str, new: NewRun) -> Run: ...

    async def run(self, run_id: str) -> Run: ...

    def follow(self, run_id: str) -> AsyncGenerator[Run]:
        """The run as it stands, and again after each change, until it has ended."""

    async def answer(self, run_id: str, answer: GateAnswer) -> Run:
        """Answer the gate at which the run waits."""

    async def recover(self, run_id: str) -> None:
        """Have a change go on, if the process that held it has died."""

    async def with_base_now(self, run: Run) -> Run:
        """The change with `base_moved_to` up to date, if that can be told. It may have waited."""

    def resume_command(self, run: Run) -> str:
        """The shell command with which the person goes on with a change."""

    def page_of(self, run: Run) -> str | None:
        """The address of its chat in the web app, if a server is in use."""

    def site_url(self) -> str:
        """The web app's address. In this process, that is where `roundtable serve` would be."""

    async def stop(self, run_id: str) -> Run: ...

    async def memo(self, run_id: str, file_format: MemoFormat) -> bytes: ...

    async def export(self, chat_id: str, file_format: ExportFormat) -> bytes: ...

    async def decide(self, run_id: str, new: NewDecision) -> Decision: ...

    async def decisions(self, words: str, most: int) -> list[Decision]: ...
