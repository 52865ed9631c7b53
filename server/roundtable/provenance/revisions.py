"""How plans and revisions are named, and how revisions are put together."""

import hashlib
import unicodedata
from collections.abc import Iterable, Sequence

from roundtable.provenance.signing import digest
from roundtable_schemas.changes import Change, FilePatch, Revision, Task

ALL = "all"
"""The ID of the task that stands for all of a plan's tasks together."""


def patch_of(files: Iterable[FilePatch]) -> str:
    return "".join(file.diff for file in files)


def revision_hash(base: str, files: Iterable[FilePatch]) -> str:
    return hashlib.sha256(f"{base}\n{patch_of(files)}".encode()).hexdigest()


def plan_hash(summary: str, tasks: Sequence[Task]) -> str:
    # Without defaults, so that a field which is added later leaves old hashes as they are.
    return digest(
        {"summary": summary, "tasks": [t.model_dump(exclude_defaults=True) for t in tasks]}
    )


def covers(locked: Iterable[str], path: str) -> bool:
    """Whether one of the `locked` paths is `path`, or a folder above it. `.` is the top."""
    # Git may spell an accent as two characters where a plan has one.
    path, *locked = (unicodedata.normalize("NFC", each) for each in (path, *locked))
    return any(each in (".", path) or path.startswith(f"{each}/") for each in locked)


def overlap(these: Sequence[str], those: Sequence[str]) -> bool:
    """It ignores case, since on many machines two such paths are one file."""
    these, those = ([path.casefold() for path in paths] for paths in (these, those))
    return any(covers(these, path) for path in those) or any(covers(those, path) for path in these)


def tasks_of(change: Change) -> list[Task]:
    """Those of the latest plan, with `all` after several. The last stands for the whole change."""
    tasks = change.plans[-1].tasks if change.plans else []
    if len(tasks) < 2:
        return [*tasks]
    whole = Task(
        id=ALL,
        title="All tasks together",
        paths=sorted({path for task in tasks for path in task.paths}),
        waits_for=[task.id for task in tasks],
        implementer=tasks[0].implementer,
    )
    return [*tasks, whole]


def latest_revision(change: Change, task_id: str) -> Revision | None:
    return next((each for each in reversed(change.revisions) if each.task_id == task_id), None)


def final_revision(change: Change) -> Revision | None:
    """The latest of the whole change."""
    tasks = tasks_of(change)
    return latest_revision(change, tasks[-1].id) if tasks else None


def starting_files(change: Change, task: Task) -> list[FilePatch]:
    """The work of the tasks that it waits for, directly or not, as one patch.

    Of two tasks that overlap, the later has waited for the earlier and holds its work. So each
    path has the version of the last task that locked it, and nothing needs merging.
    """
    earlier = {*task.waits_for}
    for each in reversed(change.plans[-1].tasks):
        earlier.update(each.waits_for if each.id in earlier else ())
    files: dict[str, FilePatch] = {}
    for each in change.plans[-1].tasks:
        if each.id in earlier and (revision := latest_revision(change, each.id)):
            files = {path: file for path, file in files.items() if not covers(each.paths, path)}
            files |= {file.path: file for file in revision.files if covers(each.paths, file.path)}
    return [files[path] for path in sorted(files)]


def changed_paths(before: Iterable[FilePatch], after: Iterable[FilePatch]) -> list[str]:
    """Those in which two patches on one base differ."""
    old, new = ({file.path: file.diff for file in files} for files in (before, after))
    return sorted(path for path in old.keys() | new.keys() if old.get(path) != new.get(path))
