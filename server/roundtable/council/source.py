"""One source, cut into passages."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from roundtable.calls import File
from roundtable.provenance.pieces import Piece
from roundtable.provenance.source_text import cut_lines, cut_page
from roundtable.snapshots import ChangedFile, lines_of
from roundtable.tools.readable import within_limit
from roundtable_schemas.sources import CitedSource, SourcePassage
from roundtable_schemas.turns import ToolResult


@dataclass
class Source:
    about: CitedSource
    """With the passages that earlier runs cited, where the text itself is no longer at hand."""
    cut: Callable[[], Sequence[Piece]] = tuple

    @cached_property
    def pieces(self) -> Sequence[Piece]:
        """Cut when first read, since a result gets its ID in the event loop."""
        return self.cut()

    @cached_property
    def texts(self) -> dict[int, str]:
        """By the passage's number."""
        cited = {int(each.id.partition(".")[2]): each.text for each in self.about.passages}
        return cited | {number: piece.text for number, piece in self._numbered.items()}

    def cited(self, numbers: Iterable[int]) -> CitedSource:
        return self.about.model_copy(update={"passages": [*map(self._passage, sorted(numbers))]})

    @cached_property
    def _numbered(self) -> dict[int, Piece]:
        return {piece.number: piece for piece in self.pieces if piece.number}

    def _passage(self, number: int) -> SourcePassage:
        id_ = f"{self.about.id}.{number}"
        if (piece := self._numbered.get(number)) is None:
            return next(each for each in self.about.passages if each.id == id_)
        text = f"{piece.header}\n{piece.text}" if piece.header else piece.text
        return SourcePassage(
            id=id_, locator=piece.locator, text=text, cells=piece.cells(), warning=piece.warning
        )


def source_of(result: ToolResult) -> Source:
    """Of a file, it has only the lines that the result shows."""
    about = CitedSource(
        **result.model_dump(include={"id", "kind", "title", "published"}),
        url=result.url or None,
        sha256=sha256(result.content),
        passages=[],
    )
    if result.path:
        return Source(
            about, partial(_of_lines, zip(result.lines, result.content.split("\n"), strict=False))
        )
    return Source(about, partial(cut_page if result.kind == "web" else cut_lines, result.content))


def file_source(file: File, cut: Callable[[], Sequence[Piece]]) -> Source:
    digest = file.sha256 or sha256(file.text)
    return Source(CitedSource(id="", kind="file", title=file.name, sha256=digest, passages=[]), cut)


def code_source(path: str, text: str) -> Source:
    about = CitedSource(id="", kind="code", title=path, path=path, sha256=sha256(text), passages=[])
    return Source(about, lambda: _of_lines(enumerate(lines_of(text), 1)))


def log_source(title: str, text: str) -> Source:
    digest = sha256(f"{title}\n{text}")
    about = CitedSource(id="", kind="file", title=title, sha256=digest, passages=[])
    return Source(about, lambda: _of_lines(enumerate(lines_of(text), 1)))


def removed_source(changed: ChangedFile) -> Source | None:
    """The lines that a diff removes from one file, if there are any."""
    rows = (row for hunk in changed.hunks for row in hunk.numbered())
    if not (lines := [(number, text) for sign, number, text in rows if sign == "-"]):
        return None
    path, digest = changed.old_path or changed.path, sha256(json.dumps(lines))
    about = CitedSource(
        id="",
        kind="code",
        title=f"{path} (removed lines)",
        path=path,
        removed=True,
        sha256=digest,
        passages=[],
    )
    return Source(about, partial(_of_lines, lines))


def _of_lines(lines: Iterable[tuple[int, str]]) -> list[Piece]:
    return [Piece(within_limit(text), number, f"line {number}") for number, text in lines]


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
