"""Who may take and read snapshots, and which folders the server offers."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path

from roundtable.accounts.caller import Caller
from roundtable.accounts.keys import Keyring
from roundtable.chats.service import Chats, OwnedChat
from roundtable.errors import Conflict, InvalidRequest, NotFound, OperatorsOnly, Refusal, SetupError
from roundtable.projects.git import is_repository
from roundtable.projects.limits import MAX_EXCERPT_LINES
from roundtable.projects.reading import Reading, project_name
from roundtable.quota.pools import Pool
from roundtable.quota.rates import SNAPSHOTS, Rates
from roundtable.snapshots import lines_of
from roundtable.storage.snapshots import SnapshotStore, TakenSnapshot
from roundtable_schemas.chats import Chat, NewChat
from roundtable_schemas.exports import ExportedSnapshot
from roundtable_schemas.problems import FieldError
from roundtable_schemas.projects import (
    Excerpt,
    NewSnapshot,
    Project,
    ProjectList,
    Snapshot,
    SnapshotReport,
)

MAX_UPLOADS_AT_ONCE = 6
MAX_UPLOADS_PER_ACCOUNT = 2
MAX_READS_AT_ONCE = 2
"""Each holds a whole project in memory until it is stored."""

Receive = Callable[[], Awaitable[tuple[str, bytes]]]
"""Gives the ZIP's name and content. It is called only for someone who may upload."""


class Projects:
    def __init__(
        self,
        chats: Chats,
        saved: SnapshotStore,
        rates: Rates,
        folders: dict[str, Path],
        data_dir: Path,
    ) -> None:
        self._chats = chats
        self._saved = saved
        self._rates = rates
        self._folders = folders
        self.repositories = {id_: each for id_, each in folders.items() if is_repository(each)}
        """The folders that a change can be made to."""
        self._data_dir = data_dir
        self._reads = asyncio.Semaphore(MAX_READS_AT_ONCE)
        self._uploads = Pool(
            "uploads of projects",
            size=MAX_UPLOADS_AT_ONCE,
            share=MAX_UPLOADS_PER_ACCOUNT,
            code_when_full="RATE_LIMITED",
        )

    def offered(self, caller: Caller) -> ProjectList:
        folders = self._folders if caller.is_operator else {}
        items = [
            Project(id=id_, name=project_name(each.name), can_change=id_ in self.repositories)
            for id_, each in folders.items()
        ]
        return ProjectList(items=items)

    async def create_chat(self, caller: Caller, new: NewChat) -> Chat:
        """A chat whose project cannot be read is not kept."""
        if new.project_id is None:
            if new.diff is not None:
                raise InvalidRequest(FieldError(field="diff", message="needs a project_id."))
            return await self._chats.create(caller, new)
        self._folder(caller, new.project_id)
        chat = await self._chats.create(caller, new)
        try:
            first = NewSnapshot(project_id=new.project_id, diff=new.diff)
            chat.project = await self.take_offered(caller, chat.id, first)
        except Refusal:
            await self._chats.delete(caller, chat.id)
            raise
        return chat

    async def take_offered(self, caller: Caller, chat_id: str, new: NewSnapshot) -> Snapshot:
        caller.require_user("use a project")
        await self._chats.find(caller, chat_id)
        folder = self._folder(caller, new.project_id)
        async with self._chats.changing(caller, chat_id, save=True) as owned:
            return await self._take_folder(caller, owned, folder, new.diff, new.project_id)

    async def take_folder(
        self, caller: Caller, chat_id: str, folder: Path, diff: str | None
    ) -> Snapshot:
        """For a command in this process. No route may call this with a path."""
        _require_operator(caller)
        async with self._chats.changing(caller, chat_id, save=True) as owned:
            return await self._take_folder(caller, owned, folder, diff, None)

    async def upload(self, caller: Caller, chat_id: str, receive: Receive) -> Snapshot:
        caller.require_user("upload a project")
        async with self._chats.changing(caller, chat_id, save=True) as owned:
            self._rates.count(SNAPSHOTS, caller.spender)
        with self._uploads.place(caller.spender):
            read = partial(_read_zip, *await receive())
            async with self._uploads.turn(caller.spender):
                return await self._take(caller, owned, lambda: read().snapshot())

    async def for_run(self, caller: Caller, owned: OwnedChat) -> Snapshot | None:
        """What a run that starts now reads. Call this under the chat's lock.

        The snapshot is kept for good once the run has been stored.
        """
        latest = owned.chat.project
        if latest is None or latest.project_id is None:
            return latest
        _require_operator(caller)
        if (folder := self._folders.get(latest.project_id)) is None:
            raise Conflict(
                f"The server no longer offers the folder “{latest.name}”. Start it with that "
                "--project again, or choose another project for this chat, or none.",
                code="PROJECT_NOT_OFFERED",
            )
        diff = latest.diff.base if latest.diff else None
        return await self._take_folder(caller, owned, folder, diff, latest.project_id)

    async def remove(self, caller: Caller, chat_id: str) -> None:
        user = caller.require_user("use a project")
        async with self._chats.changing(caller, chat_id) as owned:
            if owned.chat.saved:
                await owned.stores.snapshots.set_aside(user.id, chat_id)

    async def report(self, caller: Caller, chat_id: str, sha256: str) -> SnapshotReport:
        caller.require_user("use a project")
        owned = await self._chats.find(caller, chat_id)
        return await owned.stores.snapshots.report(chat_id, sha256)

    async def excerpt(
        self, caller: Caller, chat_id: str, sha256: str, path: str, start: int, end: int | None
    ) -> Excerpt:
        caller.require_user("use a project")
        owned = await self._chats.find(caller, chat_id)
        text = await owned.stores.snapshots.text(chat_id, sha256, path)
        if end is not None and end < start:
            raise InvalidRequest(FieldError(field="end", message="must not be before start."))
        lines, last = lines_of(text), start + MAX_EXCERPT_LINES - 1
        wanted = lines[start - 1 : min(end or last, last)]
        return Excerpt(path=path, start=start, lines=wanted, total_lines=len(lines))

    async def exported(self, caller: Caller, chat_id: str) -> list[ExportedSnapshot]:
        return await (await self._chats.find(caller, chat_id)).stores.snapshots.exported(chat_id)

    async def texts_after(self, caller: Caller, sha256: str) -> Sequence[tuple[str, str]]:
        return await self._saved.texts_after(caller.require_user("use a project").id, sha256)

    async def keep(
        self, caller: Caller, owned: OwnedChat, take: Callable[[], TakenSnapshot]
    ) -> Snapshot:
        """Stores what `take` reads from a folder, in a thread, as the chat's snapshot."""
        self._rates.count(SNAPSHOTS, caller.spender)
        return await self._take(caller, owned, take)

    def _folder(self, caller: Caller, project_id: str) -> Path:
        _require_operator(caller)
        if project_id not in self._folders:
            raise NotFound("project")
        return self._folders[project_id]

    async def _take_folder(
        self, caller: Caller, owned: OwnedChat, folder: Path, diff: str | None, id_: str | None
    ) -> Snapshot:
        return await self.keep(
            caller, owned, lambda: _read_folder(folder, diff, self._data_dir).snapshot(id_)
        )

    async def _take(
        self, caller: Caller, owned: OwnedChat, take: Callable[[], TakenSnapshot]
    ) -> Snapshot:
        owner = caller.require_user("use a project")
        async with self._reads:
            taken = await asyncio.to_thread(take)
            return await owned.stores.snapshots.add(owner.id, owned.chat.id, taken)


async def offered_folders(folders: Sequence[Path], keyring: Keyring) -> dict[str, Path]:
    """By an ID that lasts through restarts, and from which no path can be guessed."""
    if not folders:
        return {}
    key = await keyring.key("project IDs")
    return {key.mac(str(each)).hex()[:16]: each for each in map(_existing, folders)}


# These two import their libraries at first use and in a thread, so that a server starts sooner.
def _read_zip(name: str, content: bytes) -> Reading:
    from roundtable.projects.archives import read_zip

    return read_zip(name, content)


def _read_folder(folder: Path, diff: str | None, data_dir: Path) -> Reading:
    from roundtable.projects.folders import read_folder

    return read_folder(folder, diff, data_dir)


def _existing(folder: Path) -> Path:
    if not folder.is_dir():
        raise SetupError(f"The project {folder} is not a folder. Check --project.")
    return folder.resolve()


def _require_operator(caller: Caller) -> None:
    caller.require_user("use a project")
    if not caller.is_operator:
        raise OperatorsOnly(
            "Only an operator may use the server's folders. Upload the project as a ZIP."
        )
