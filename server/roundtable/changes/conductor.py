"""Takes a change from step to step. Unlike the turns of a round, its tasks go at their own pace."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing
from functools import partial
from pathlib import Path

from roundtable.calls import Gateway
from roundtable.changes.checks import NOT_FOUND, Checker, Outcome
from roundtable.changes.closing import close
from roundtable.changes.committing import apply, note_moved_base
from roundtable.changes.holding import Locks
from roundtable.changes.trees import Trees
from roundtable.changes.turns import Turns
from roundtable.council.agenda import Agenda
from roundtable.protocols.registry import PROTOCOLS
from roundtable.protocols.steps import SERVER, Done, Step
from roundtable.protocols.tasks import change_of, revisions_of, task_of
from roundtable.provenance.conditions import checks_of
from roundtable.provenance.revisions import starting_files
from roundtable.worker.job import Job
from roundtable_schemas.changes import Check, FilePatch, Task
from roundtable_schemas.events import CheckFinished, RevisionMade
from roundtable_schemas.runs import Gate
from roundtable_schemas.turns import Failure


class _CannotCheck(Exception):
    """It says nothing of the patch, so it ends the run and goes back to no implementer."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure


async def advance(
    job: Job,
    trees: Trees,
    private: Sequence[Path],
    gateway: Gateway,
    prepare: Callable[[], Awaitable[Agenda]],
) -> Gate | Done:
    """`prepare` is not called for the apply, which must not depend on any provider."""
    protocol = PROTOCOLS[job.run.protocol]
    if _is_work(steps := protocol.next(job.run)):
        checker = Checker(await asyncio.to_thread(trees.policy), trees.folder, private)
        # Asked first, so that no model is paid for a patch that could not be checked.
        if problem := await checker.problem(trees.base_tree):
            return Done(problem)
        turns = Turns(job, await prepare(), gateway, trees)
        key = await asyncio.to_thread(lambda: trees.repository.key)
        async with aclosing(Locks(job, key)) as locks:
            steps = await _Conductor(job, trees, turns, locks, checker).work()
    if isinstance(steps, Gate):
        await note_moved_base(job, trees)
    if isinstance(steps, Gate | Done):
        return steps
    if steps[0].output == "commit":
        await apply(job, trees)
    else:
        close(job)
    return Done()


def _is_work(steps: Sequence[Step] | Gate | Done) -> bool:
    return not isinstance(steps, Gate | Done) and steps[0].output not in ("commit", "closing")


class _Conductor:
    def __init__(
        self, job: Job, trees: Trees, turns: Turns, locks: Locks, checker: Checker
    ) -> None:
        self._job = job
        self._trees = trees
        self._turns = turns
        self._locks = locks
        self._checker = checker
        self._on_base: dict[str, Outcome] = {}

    async def work(self) -> Sequence[Step] | Gate | Done:
        """Until the change waits, ends, or has only its apply left."""
        job, protocol = self._job, PROTOCOLS[self._job.run.protocol]
        running = {"": asyncio.create_task(self._locks.keep_renewing())}
        try:
            while _is_work(steps := protocol.next(job.run)):
                assert isinstance(steps, Sequence)
                for step in (step for step in steps if step.key not in running):
                    running[step.key] = asyncio.create_task(self._take(step))
                await self._locks.release_all_but({step.subject for step in steps})
                done, _ = await asyncio.wait(running.values(), return_when=asyncio.FIRST_COMPLETED)
                for key in [key for key, task in running.items() if task in done]:
                    running.pop(key).result()
            return steps
        except _CannotCheck as error:
            return Done(error.failure)
        finally:
            for task in running.values():
                task.cancel()
            await asyncio.gather(*running.values(), return_exceptions=True)

    async def _take(self, step: Step) -> None:
        # What has been paid for is stored before more is spent.
        await self._job.save()
        task = task_of(change_of(self._job.run), step.subject) if step.subject else None
        if task:
            await self._locks.hold(task)
        if task and step.actor == SERVER:
            await (self._check if step.output == "check" else self._combine)(task)
        else:
            await self._turns.take(step, partial(self._locks.holds, step.subject))

    async def _check(self, task: Task) -> None:
        change = change_of(self._job.run)
        revision = revisions_of(change, task)[-1]
        command = change.policy.checks[len(checks_of(change, revision))]
        outcome = await self._outcome(command, revision.files)
        is_hopeless = outcome.exit_code == NOT_FOUND and await self._is_not_found_on_base(command)
        names = {"revision_id": revision.id, "sha256": revision.sha256, "command": command}
        results = {name: value for name, value in vars(outcome).items() if name != "failure"}
        # Nothing is awaited from here on, or the revision could be sent back meanwhile.
        self._job.emit(CheckFinished(check=Check(**names, **results)))
        if is_hopeless:
            raise _CannotCheck(self._checker.not_found(command))

    async def _is_not_found_on_base(self, command: str) -> bool:
        if command not in self._on_base:
            self._on_base[command] = await self._outcome(command, [])
        return self._on_base[command].exit_code == NOT_FOUND

    async def _outcome(self, command: str, files: Sequence[FilePatch]) -> Outcome:
        # Each gets a tree of its own, since an earlier check could have changed the files.
        async with self._trees.opened(files, on_disk=True) as (_, folder):
            assert folder
            outcome = await self._checker.run(command, folder, [file.path for file in files])
        if outcome.failure:
            raise _CannotCheck(outcome.failure)
        return outcome

    async def _combine(self, task: Task) -> None:
        change = change_of(self._job.run)
        patch = await asyncio.to_thread(self._trees.rebuilt, starting_files(change, task))
        if not patch.files:
            patch.faults.append("Together, the tasks change nothing.")
        self._job.emit(RevisionMade(revision=patch.as_revision(len(change.revisions) + 1, task.id)))
