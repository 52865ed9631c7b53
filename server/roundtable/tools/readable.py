"""The files that seats read in parts: a snapshot's, and the attachments that no prompt holds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, count
from pathlib import PurePosixPath

from roundtable.calls import File
from roundtable.provenance.pieces import MAX_LINE_CHARS, Piece
from roundtable.provenance.source_text import cut_file
from roundtable.snapshots import Contents
from roundtable_schemas.turns import ToolResult

LONGEST_LINE_CHARS = 2 * MAX_LINE_CHARS
"""Room for an attachment's longest passage, and the heading that shares its line."""
LINE_CUT = " … (the line goes on)"

_FOLDER = "attachments"


class ReadableFiles(Mapping[str, str]):
    """The text by its path. No path is ever looked up on a disk, so none can lead outside.

    An attachment has one passage to a line, so in every file a line's number is its passage's.
    Cutting one takes a while, so read it off the event loop.
    """

    shows_blank_lines = False
    """The numbers show where they were, which is enough for a seat that only reads."""

    def __init__(self, project: Contents | None = None, attachments: Sequence[File] = ()) -> None:
        self.project = project
        self._files = project.files if project else {}
        self._folder = next(each for each in _names(_FOLDER) if each not in self._files)
        self.attachments: dict[str, File] = {}
        """By path."""
        for file in (file for file in attachments if not file.image):
            paths = (f"{self._folder}/{name}" for name in _names(file.name))
            self.attachments[next(path for path in paths if path not in self)] = file
        self._pieces: dict[str, list[Piece]] = {}
        self._texts: dict[str, str] = {}

    def __getitem__(self, path: str) -> str:
        if path not in self.attachments:
            return self._files[path]
        if path not in self._texts:
            self._texts[path] = _one_to_a_line(self.pieces(path))
        return self._texts[path]

    def __iter__(self) -> Iterator[str]:
        return chain(self.attachments, self._files)

    def __len__(self) -> int:
        return len(self.attachments) + len(self._files)

    def __contains__(self, path: object) -> bool:
        return path in self.attachments or path in self._files

    def pieces(self, path: str) -> list[Piece]:
        """Of an attachment."""
        if path not in self._pieces:
            file = self.attachments[path]
            self._pieces[path] = cut_file(file.name, file.text, file.format)
        return self._pieces[path]

    def find(self, written: str) -> str | None:
        """The path that a model means: the whole of one, or the end of only one."""
        path = written.strip().removeprefix("./")
        if path in self:
            return path
        ending = [each for each in self.named_like(path) if each.endswith(f"/{path}")]
        return ending[0] if len(ending) == 1 else None

    def named_like(self, written: str) -> list[str]:
        return self._by_name.get(written.rpartition("/")[2], [])

    def result(self, path: str, lines: Iterable[tuple[int, str]]) -> ToolResult:
        """Of numbered lines."""
        shown = {
            number: within_limit(line)
            for number, line in lines
            if line.strip() or self.shows_blank_lines
        }
        file = self.attachments.get(path)
        return ToolResult(
            kind="file" if file else "code",
            title=file.name if file else path,
            url="",
            path=path,
            content="\n".join(shown.values()),
            lines=[*shown],
        )

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in self:
            paths[path.rpartition("/")[2]].append(path)
        return paths


def within_limit(line: str) -> str:
    return line if len(line) <= LONGEST_LINE_CHARS else line[:LONGEST_LINE_CHARS] + LINE_CUT


def _names(name: str) -> Iterator[str]:
    """The name as one part of a path, and then others for when it is taken."""
    plain = PurePosixPath(name.replace("/", "_") if name.strip(".") else "file")
    yield plain.name
    yield from (f"{plain.stem} ({number}){plain.suffix}" for number in count(2))


def _one_to_a_line(pieces: Iterable[Piece]) -> str:
    """What has no number, such as a heading or a page's mark, begins the next passage's line."""
    lines: list[str] = []
    before: list[str] = []
    for piece in pieces:
        before.append(piece.text.replace("\n", " "))
        if piece.number:
            lines += [""] * (piece.number - len(lines) - 1)
            lines.append(" ¶ ".join(before))
            before = []
    return "\n".join([*lines, " ¶ ".join(before)])
