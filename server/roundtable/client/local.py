"""The client that holds councils in this process, for the owner's account."""

import asyncio
import logging
import os
import shlex
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Sequence
from contextlib import aclosing, asynccontextmanager
from pathlib import Path

from roundtable.accounts.caller import Caller
from roundtable.accounts.service import OWNER_EMAIL
from roundtable.client.protocol import Client, File, Folder, Repository
from roundtable.exports.naming import MemoFormat
from roundtable.reducer import apply
from roundtable.services import Services, open_services
from roundtable.settings import ENV_FILE_VARIABLE, Settings, load_settings
from roundtable.storage.past_usage import add_past_usage
from roundtable.worker import following
from roundtable_schemas.attachments import Attachment
from roundtable_schemas.chats import Chat, ChatChanges, ChatPage, ChatQuery, NewChat
from roundtable_schemas.decisions import Decision, NewDecision
from roundtable_schemas.estimates import Estimate, NewEstimate
from roundtable_schemas.exports import ExportFormat
from roundtable_schemas.models import ModelList
from roundtable_schemas.presets import Role, Template
from roundtable_schemas.projects import Snapshot, SnapshotReport
from roundtable_schemas.runs import ACTIVE_STATUSES, GateAnswer, Mode, NewRun, Run
from roundtable_schemas.shares import Share

DEFAULT_SITE_URL = "http://127.0.0.1:8000"
"""Where a plain `roundtable serve` listens."""


@asynccontextmanager
async def open_local(
    projects: Sequence[Path] = (), offered: Sequence[Path] = ()
) -> AsyncIterator[Client]:
    """At its close, the runs that it holds are stopped and kept.

    No settings are read from inside `projects`. A change can be made in those that are `offered`.
    """
    logging.getLogger("roundtable.worker").setLevel(logging.WARNING)
    async with open_services(load_settings(projects), offered, takes_jobs=False) as services:
        owner = await services.accounts.local_caller(OWNER_EMAIL)
        async with aclosing(LocalClient(services, owner)) as client:
            yield client


class LocalClient:
    def __init__(self, services: Services, caller: Caller) -> None:
        self._services = services
        self._caller = caller
        self._started: list[str] = []
        self._folders = services.projects.repositories

    async def aclose(self) -> None:
        held = self._services.worker.tasks.keys() & self._started
        await asyncio.gather(*map(self._leave, held), return_exceptions=True)

    async def _leave(self, run_id: str) -> None:
        # A run that has just begun to wait needs no process, though its job may still be ending.
        if (await self.run(run_id)).status != "waiting":
            await self.stop(run_id)

    async def models(self, *, download: bool = True) -> ModelList:
        return await self._services.gateway.models(download=download)

    async def roles(self) -> list[Role]:
        return [*self._services.roster.roles.values()]

    async def templates(self) -> list[Template]:
        return [*self._services.roster.templates.values()]

    async def repositories(self) -> list[Repository]:
        return [
            Repository(project.id, project.name, self._folders.get(project.id))
            for project in self._services.projects.offered(self._caller).items
            if project.can_change
        ]

    async def create_chat(self, mode: Mode, project_id: str | None = None) -> Chat:
        new = NewChat(mode=mode, project_id=project_id)
        return await self._services.projects.create_chat(self._caller, new)

    async def chat(self, chat_id: str) -> Chat:
        return await self._services.chats.get(self._caller, chat_id)

    async def chats(self, query: ChatQuery) -> ChatPage:
        return await self._services.chats.page(self._caller, query)

    async def change_chat(self, chat_id: str, changes: ChatChanges) -> Chat:
        await self._services.chats.change(self._caller, chat_id, changes)
        return await self.chat(chat_id)

    async def delete_chat(self, chat_id: str) -> None:
        # No server may have run since the upgrade, to count what this chat cost.
        await add_past_usage(self._services.database)
        await self._services.chats.delete(self._caller, chat_id)

    async def share(self, chat_id: str, *, include_files: bool = False) -> Share:
        return await self._services.shares.publish(
            self._caller, chat_id, self.site_url(), "", include_files=include_files
        )

    async def revoke_share(self, chat_id: str) -> None:
        await self._services.shares.revoke(self._caller, chat_id)

    async def attach(self, chat_id: str, file: File) -> Attachment:
        async def receive() -> tuple[str, bytes]:
            return file.name, file.content

        return await self._services.attachments.add(self._caller, chat_id, receive)

    async def remove_attachment(self, chat_id: str, attachment_id: str) -> None:
        await self._services.attachments.remove(self._caller, chat_id, attachment_id)

    async def set_project(self, chat_id: str, folder: Folder) -> Snapshot:
        projects = self._services.projects
        return await projects.take_folder(self._caller, chat_id, folder.path, folder.diff)

    async def remove_project(self, chat_id: str) -> None:
        await self._services.projects.remove(self._caller, chat_id)

    async def snapshot_report(self, chat_id: str, sha256: str) -> SnapshotReport:
        return await self._services.projects.report(self._caller, chat_id, sha256)

    async def estimate(self, new: NewEstimate) -> Estimate:
        return await self._services.runs.estimate(self._caller, new)

    async def start(self, chat_id: str, new: NewRun) -> Run:
        run = await self._services.runs.start(self._caller, chat_id, new)
        self._started.append(run.id)
        return run

    async def run(self, run_id: str) -> Run:
        return await self._services.runs.get(self._caller, run_id)

    async def follow(self, run_id: str) -> AsyncGenerator[Run]:
        while True:
            async with aclosing(await self._services.runs.follow(self._caller, run_id)) as batches:
                async for batch in batches:
                    for update in batch:
                        if isinstance(update, following.Snapshot):
                            run = Run.model_validate_json(update.data)
                        else:
                            apply(run, update.event)
                    yield run
            if run.status not in ACTIVE_STATUSES:
                return
            # Another process has taken the run over, or its chat has been deleted.
            await asyncio.sleep(following.POLL_SECONDS)

    async def answer(self, run_id: str, answer: GateAnswer) -> Run:
        # Whoever started the run, it goes on in this process.
        self._started.append(run_id)
        return await self._services.runs.answer(self._caller, run_id, answer)

    async def recover(self, run_id: str) -> None:
        self._started.append(run_id)
        await self._services.recovery.recover(run_id)

    async def with_base_now(self, run: Run) -> Run:
        # Imported here, since no other command needs the modules that work with git.
        from roundtable.changes import repository

        if (change := run.change) is None or (folder := self._folder_of(run)) is None:
            return run
        tip = await asyncio.to_thread(lambda: repository.Repository(folder).tip(change.base_branch))
        now = change.model_copy(update={"base_moved_to": None if tip == change.base else tip})
        return run.model_copy(update={"change": now})

    def _folder_of(self, run: Run) -> Path | None:
        return self._folders.get(run.project.project_id or "") if run.project else None

    def resume_command(self, run: Run) -> str:
        folder = self._folder_of(run) or "DIR"
        command = ["roundtable", "change", "--resume", run.id, "--project", str(folder)]
        if os.environ.get("ROUNDTABLE_SERVER"):
            command += ["--server", ""]
        return " ".join([*_variables(self._services.settings), shlex.join(command)])

    def page_of(self, run: Run) -> str | None:
        return None

    def site_url(self) -> str:
        return self._services.settings.public_url or DEFAULT_SITE_URL

    async def stop(self, run_id: str) -> Run:
        return await self._services.runs.stop(self._caller, run_id)

    async def memo(self, run_id: str, file_format: MemoFormat) -> bytes:
        return (await self._services.exports.memo(self._caller, run_id, file_format)).content

    async def export(self, chat_id: str, file_format: ExportFormat) -> bytes:
        return (await self._services.exports.export(self._caller, chat_id, file_format)).content

    async def decide(self, run_id: str, new: NewDecision) -> Decision:
        return await self._services.decisions.record(self._caller, run_id, new)

    async def decisions(self, words: str, most: int) -> list[Decision]:
        return await self._services.decisions.search(self._caller, words, most)


def _variables(settings: Settings) -> Iterator[str]:
    """What leads another shell, in another folder, to the same settings and chats."""
    paths = {
        ENV_FILE_VARIABLE: settings.env_path,
        Settings.variable("data_dir"): "data_dir" in settings.model_fields_set
        and settings.data_dir,
    }
    for name, path in paths.items():
        if path and path.exists():
            yield f"{name}={shlex.quote(str(path.absolute()))}"
