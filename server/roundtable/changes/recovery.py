"""Clears up after a process that died in the middle of a change."""

import asyncio
from dataclasses import dataclass, field

from roundtable.projects.service import Projects
from roundtable.protocols.tasks import REVIEW
from roundtable.sandbox.scratch import remove_abandoned
from roundtable.storage.stores import Stores
from roundtable.worker.worker import Worker


@dataclass
class Recovery:
    """A server takes up such runs anyway. A command carries out only its own, and these."""

    _stores: Stores
    _worker: Worker
    _projects: Projects
    _wanted: set[str] = field(default_factory=set)

    async def recover(self, run_id: str) -> None:
        """Carry out the run here, as soon as it is known that its holder is dead."""
        self._wanted.add(run_id)
        await self.tidy()

    async def tidy(self) -> None:
        if not self._projects.repositories:
            return
        stores, worker = self._stores, self._worker
        for run in await stores.leases.at_work():
            if run.id in worker.tasks or worker.live.closing or not worker.holder.may_take(run):
                continue
            if run.holder not in (None, worker.holder.id):
                await stores.locks.release_run(run.id, run.epoch)
            if run.id in self._wanted or (
                not worker.hands_over and await self._is_approved(run.id)
            ):
                worker.take_up(stores, run.id)
        await stores.locks.tidy()
        await asyncio.to_thread(remove_abandoned)

    async def _is_approved(self, run_id: str) -> bool:
        """Then only its apply is left, which calls no model and must not stay half done."""
        log = await self._stores.runs.get(run_id)
        if not (log and log.run.project and log.run.change and log.run.steering):
            return False
        last = log.run.steering[-1]
        is_here = log.run.project.project_id in self._projects.repositories
        return is_here and (last.after_round, last.outcome) == (REVIEW, "accept")
