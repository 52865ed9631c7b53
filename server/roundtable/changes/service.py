"""Who may make a change, and on which repository.

The modules that work with git are imported at first use, so that a server starts sooner.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from roundtable.accounts.caller import Caller
from roundtable.calls import Gateway
from roundtable.chats.service import OwnedChat
from roundtable.config import private_paths
from roundtable.council.agenda import Agenda
from roundtable.errors import Conflict, InvalidRequest, NotFound, OperatorsOnly
from roundtable.projects.service import Projects
from roundtable.protocols.steps import Done
from roundtable.protocols.tasks import change_of
from roundtable.settings import Settings
from roundtable.storage.path_locks import LockStore
from roundtable.worker.job import Job
from roundtable_schemas.changes import LockList
from roundtable_schemas.problems import FieldError
from roundtable_schemas.projects import Snapshot
from roundtable_schemas.runs import Gate, Run

_OPERATORS_ONLY = "Only an operator can make a change to one of the server's repositories."


@dataclass
class Changes:
    _settings: Settings
    _projects: Projects
    _locks: LockStore
    _gateway: Gateway

    async def begin(self, caller: Caller, owned: OwnedChat, run: Run, patch: str | None) -> None:
        """Fills in the run's `change` and `project`. Call this under the chat's lock."""
        from roundtable.changes.beginning import begin

        project_id, folder = self.repository_for(caller, owned.chat.project)
        take = partial(begin, run, patch, folder, project_id, self._settings.data_dir)
        run.project = await self._projects.keep(caller, owned, take)

    def repository_for(self, caller: Caller, project: Snapshot | None) -> tuple[str, Path]:
        """The project's ID and folder."""
        caller.require_user("make a change")
        return self._repository(project, is_operator=caller.is_operator)

    async def locks(self, caller: Caller, project_id: str) -> LockList:
        from roundtable.changes.repository import Repository

        folder = self._projects.repositories.get(project_id)
        if folder is None or not caller.is_operator:
            raise NotFound("repository")
        key = await asyncio.to_thread(lambda: Repository(folder).key)
        return LockList(items=await self._locks.of_repository(key))

    async def advance(self, job: Job, prepare: Callable[[], Awaitable[Agenda]]) -> Gate | Done:
        """The owner may have been an operator only when the run was asked for."""
        from roundtable.changes.conductor import advance
        from roundtable.changes.trees import Trees

        _, folder = self._repository(job.run.project, is_operator=job.for_operator)
        trees = Trees(folder, change_of(job.run).base, self._settings.data_dir)
        return await advance(job, trees, private_paths(self._settings), self._gateway, prepare)

    def _repository(self, project: Snapshot | None, *, is_operator: bool) -> tuple[str, Path]:
        if not is_operator:
            raise OperatorsOnly(_OPERATORS_ONLY)
        if project is None or project.project_id is None:
            message = "change needs a chat about a git repository that the server offers."
            raise InvalidRequest(
                FieldError(field="protocol", message=message), code="NO_REPOSITORY"
            )
        if (folder := self._projects.repositories.get(project.project_id)) is None:
            raise Conflict(
                f"“{project.name}” is not on offer here as a git repository. Start the server, "
                "and each worker, with --project and the repository's top folder.",
                code="PROJECT_NOT_OFFERED",
            )
        return project.project_id, folder
