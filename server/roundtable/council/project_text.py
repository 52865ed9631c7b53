"""Lays out a project for a prompt: what it has, and its diff with an ID on every line."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile

from roundtable.council.agenda import Agenda
from roundtable.council.budget import Budget, fair_share
from roundtable.council.evidence import as_evidence, one_line
from roundtable.council.source import Source
from roundtable.council.sources import Sources
from roundtable.council.templates import prompt
from roundtable.council.transcript import tagged
from roundtable.snapshots import ChangedFile
from roundtable.tools.files import outline
from roundtable.tools.readable import within_limit

DIFF_SHARE = 0.25
"""Of the window."""
MAX_DIFF_TOKENS = 100_000
SMALL_DIFF_TOKENS = 600
FILE_TOKENS = 150
"""The least room in which a changed file is worth showing."""
OUTLINE_LINES = 40
CHARS_PER_TOKEN = 5
"""For a first try, which is then counted."""
ID_CHARS = 20
"""What a line's ID counts as. Its figures and signs take far more tokens than letters do."""


@dataclass(frozen=True)
class ProjectBlocks:
    blocks: Sequence[str] = ()
    cut_files: Sequence[str] = ()
    """The changed files whose diff is not shown whole."""


def project_blocks(agenda: Agenda, sources: Sources, budget: Budget) -> ProjectBlocks:
    project, about, model = agenda.readable.project, budget.run.project, budget.narrowest
    if project is None or about is None:
        return ProjectBlocks()
    paths = outline([*project.files], OUTLINE_LINES)
    listed = [*paths[:OUTLINE_LINES], *["…"] * (len(paths) > OUTLINE_LINES)]
    head = {"title": one_line(f"The {about.files:,} files of {about.name}")}
    body = "\n".join(f"- {one_line(path)}" for path in listed)
    lead = prompt("change_project" if budget.run.change else "project", model)
    blocks = [lead, tagged("source_text", head, body)]
    if about.diff is None:
        return ProjectBlocks(blocks)
    room = min(int(budget.window * DIFF_SHARE), MAX_DIFF_TOKENS)
    shown, whole = _fitted(sources, budget, SMALL_DIFF_TOKENS if budget.has_small_reader else room)
    base = one_line(json.dumps(about.diff.base, ensure_ascii=False))
    blocks += [prompt("diff", model, base=base, files=len(project.diff)), *shown]
    if unseen := project.diff[len(shown) :]:
        names = one_line(", ".join(each.path for each in unseen[:OUTLINE_LINES]))
        blocks.append(prompt("diff_cut", model, files=len(unseen), names=names))
    return ProjectBlocks(blocks, [each.path for each in project.diff if each.path not in whole])


def _fitted(sources: Sources, budget: Budget, room: int) -> tuple[list[str], set[str]]:
    """A block for each file, the longest without their ends, and the paths of the whole ones."""
    changes = sources.of_diff[: room // FILE_TOKENS]
    sizes = [sum(map(_size, _rows(*each))) for each in changes]
    chars = room * CHARS_PER_TOKEN
    while True:
        share = fair_share(sizes, chars)
        blocks = [_block(*each, share) for each in changes]
        if (tokens := budget.count(blocks)) <= room or not share:
            sized = zip(changes, sizes, strict=True)
            return blocks, {each[0].path for each, size in sized if size <= share}
        chars = int(min(chars, sum(sizes)) * room / tokens * 0.9)


def _block(changed: ChangedFile, now: Source | None, removed: Source | None, chars: int) -> str:
    rows = [*_rows(changed, now, removed)]
    kept = sum(1 for _ in takewhile(lambda size: size <= chars, accumulate(map(_size, rows))))
    lines = [lead + as_evidence(text) for lead, text in rows[:kept]]
    if kept < len(rows):
        lines.append(f"(There was no room for {len(rows) - kept:,} more lines of this diff.)")
    head = {
        "kind": "code",
        "title": one_line(changed.path),
        "change": changed.status,
        "from": one_line(changed.old_path or ""),
    }
    return tagged("source_text", head, "\n".join(lines))


def _rows(
    changed: ChangedFile, now: Source | None, removed: Source | None
) -> Iterator[tuple[str, str]]:
    """Each line's ID and sign, and its text."""
    for place, hunk in enumerate(changed.hunks):
        if place:
            yield "…", ""
        for sign, number, text in hunk.numbered():
            if source := removed if sign == "-" else now:
                yield f"[{source.about.id}.{number}] {sign} ", within_limit(text)


def _size(row: tuple[str, str]) -> int:
    return ID_CHARS + len(row[1])
