"""What `ask` says of a project's snapshot: what the seats read of it, and what they do not."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from roundtable.cli.terminal import printable, say, write
from roundtable.client.protocol import Folder
from roundtable.exports import reviews, wording
from roundtable.settings import load_settings
from roundtable_schemas.projects import LeftOut, Snapshot, SnapshotReport

MAX_NAMED = 2
"""Paths for one reason, in the summary."""


def from_here(folder: Path) -> Path:
    """Relative if it is within the working directory, and otherwise absolute."""
    full, here = folder.resolve(), Path.cwd()
    return full.relative_to(here) if full.is_relative_to(here) else full


def say_snapshot(report: SnapshotReport) -> None:
    say(f"Project: {reviews.about_project(report)}")
    if summary := " ".join(_summary(report)):
        say(f"{summary} To list them: --list-left-out", "dim")


def say_earlier_snapshot(project: Snapshot) -> None:
    say(f"Project: {reviews.about_project(project)}")
    if project.project_id is None:
        when = wording.when(project.created_at)
        say(f"The seats see it as it was on {when}. To read it again: --project", "yellow")


def print_left_out(folder: Folder, *, as_json: bool) -> None:
    """The folder is read here, so that one can look before anything is stored or sent."""
    # It imports the storage's libraries, which a command with --server otherwise does without.
    from roundtable.projects.folders import read_folder

    report = (
        read_folder(folder.path, folder.diff, load_settings([folder.path]).data_dir)
        .snapshot()
        .report
    )
    if as_json:
        write(report.model_dump_json(indent=2, ensure_ascii=True))
    else:
        write(printable("\n".join(_listing(report))))


def _summary(report: SnapshotReport) -> Iterator[str]:
    if report.left_out:
        reasons = (
            f"{reason.replace('_', ' ')} ({_some([each.path for each in group])})"
            for reason, group in _by_reason(report).items()
        )
        yield f"Left out {report.left_out:,}: {', '.join(reasons)}."
    if report.masked:
        files = _some([each.path for each in report.masked_files])
        yield f"Masked {wording.counted(report.masked, 'key')} ({files})."


def _listing(report: SnapshotReport) -> Iterator[str]:
    yield f"Project: {reviews.about_project(report)}"
    for group in _by_reason(report).values():
        yield f"\n{wording.one_line(group[0].message)}"
        yield from (f"  {wording.one_line(each.path)}" for each in group)
    if unlisted := report.left_out - len(report.left_out_paths):
        yield f"\nLeft out too, and not listed: {unlisted:,} more."
    if report.masked:
        yield f"\nMasked {wording.counted(report.masked, 'key')}:"
    for file in report.masked_files:
        yield from (f"  {wording.one_line(file.path)}:{line}" for line in file.lines)
    if not (report.left_out or report.masked):
        yield "Nothing is left out, and no key is masked."


def _by_reason(report: SnapshotReport) -> dict[str, list[LeftOut]]:
    groups = defaultdict(list)
    for each in report.left_out_paths:
        groups[each.reason].append(each)
    return groups


def _some(paths: list[str]) -> str:
    return ", ".join([*map(wording.opening, paths[:MAX_NAMED]), *"…" * (len(paths) > MAX_NAMED)])
