"""The apply: makes the approved revision a commit on a new branch."""

import asyncio
import textwrap
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from roundtable.changes.branching import branch_name, make_branch
from roundtable.changes.closing import close
from roundtable.changes.repository import ChangeRefused
from roundtable.changes.trees import Trees
from roundtable.changes.worktrees import Worktree
from roundtable.council.agenda import Record
from roundtable.council.metering import announce
from roundtable.protocols.tasks import change_of
from roundtable.provenance.conditions import is_blocking, reviews_of, unmet_conditions
from roundtable.provenance.revisions import final_revision
from roundtable.sandbox.threads import in_thread
from roundtable_schemas.changes import Commit, Revision
from roundtable_schemas.events import BaseMoved, CommitChanged
from roundtable_schemas.runs import Run

LINE_CHARS = 71
MAX_GOAL_CHARS = 2_000


async def apply(record: Record, trees: Trees) -> None:
    """The commit is on record before its branch exists, and the branch is made in one step.

    So whoever takes over after a crash either finds that very branch, or begins again.
    """
    run = record.run
    if (commit := change_of(run).commit) and await _exists(commit, trees):
        await _to_its_end(_finish(record, trees, commit))
        return
    revision = final_revision(change_of(run))
    assert revision, "Only a revision can be approved."
    async with trees.opened(revision.files) as (tree, _):
        if unmet := await in_thread(_unmet, run, revision, trees, tree):
            message = f"Nothing was applied. {' '.join(unmet)}"
            raise ChangeRefused(message, code="CONDITIONS_NOT_MET")
        id_, tree_id = await in_thread(tree.commit, _message(run, revision))
        commit = Commit(
            revision_id=revision.id,
            sha256=revision.sha256,
            id=id_,
            tree=tree_id,
            branch=branch_name(run.question, run.id),
            applied=False,
        )
        await _to_its_end(_land(record, trees, tree, commit))


async def note_moved_base(record: Record, trees: Trees) -> None:
    change = change_of(record.run)
    tip = await asyncio.to_thread(trees.repository.tip, change.base_branch)
    if (moved_to := None if tip == change.base else tip) != change.base_moved_to:
        record.emit(BaseMoved(base_moved_to=moved_to))
    if moved_to:
        message = (
            f"{change.base_branch or 'HEAD'} has moved on since this change began. The patch is "
            f"made, checked and reviewed on {change.base[:12]}, without the later commits."
        )
        announce(record, "BASE_MOVED", message)


async def _land(record: Record, trees: Trees, tree: Worktree, commit: Commit) -> None:
    record.emit(CommitChanged(commit=commit))
    # A job that has lost its run fails here, before it touches the repository.
    await record.save()
    try:
        await asyncio.to_thread(make_branch, trees.repository, tree, commit.id, commit.branch)
    except ChangeRefused:
        if not await _exists(commit, trees):
            record.emit(CommitChanged(commit=None))
            raise
    await _finish(record, trees, commit)


async def _finish(record: Record, trees: Trees, commit: Commit) -> None:
    record.emit(CommitChanged(commit=commit.model_copy(update={"applied": True})))
    await note_moved_base(record, trees)
    close(record)


async def _to_its_end(work: Coroutine[Any, Any, None]) -> None:
    """A Stop or a shutdown comes too late for it."""
    task = asyncio.create_task(work)
    while not task.done():
        with suppress(asyncio.CancelledError):
            await asyncio.wait([task])
    task.result()


async def _exists(commit: Commit, trees: Trees) -> bool:
    return await asyncio.to_thread(trees.repository.tip, commit.branch) == commit.id


def _unmet(run: Run, revision: Revision, trees: Trees, tree: Worktree) -> list[str]:
    """What the record takes on trust is worked out again from the repository."""
    change, patch = change_of(run), trees.patch_in(tree)
    unmet = unmet_conditions(change, run.steering)
    if patch.sha256 != revision.sha256:
        unmet.append(f"The tree to commit is not that of {revision.id}.")
    if patch.risk.level != revision.risk.level:
        unmet.append(f"The risk is now {patch.risk.level}, and was {revision.risk.level}.")
    if trees.policy().summary() != change.policy:
        unmet.append("The policy on record is not that of the base commit.")
    return unmet


def _message(run: Run, revision: Revision) -> str:
    change, models = change_of(run), {seat.label: seat.model for seat in run.seats}
    goal = " ".join(run.question.split())
    subject, *rest = textwrap.wrap(goal[:MAX_GOAL_CHARS], LINE_CHARS)
    tasks = [] if change.patch_sha256 else change.plans[-1].tasks
    writers = dict.fromkeys(models[task.implementer] for task in tasks if task.implementer)
    approving = (
        models[review.seat]
        for review in reviews_of(change, revision)
        if review.verdict == "approve" and not is_blocking(review)
    )
    trailers = [
        f"RoundTable-Run: {run.id}",
        f"RoundTable-Revision: {revision.sha256}",
        *(f"Implemented-by: {model}" for model in writers),
        *(f"Reviewed-by: {model}" for model in sorted(approving)),
        f"Approved-by: {run.steering[-1].author}",
    ]
    listed = "\n".join(f"- {task.title}" for task in tasks)
    return (
        "\n\n".join(
            filter(None, [subject + "…" * bool(rest), "\n".join(rest), listed, "\n".join(trailers)])
        )
        + "\n"
    )
