"""The tools by which a seat lists, reads and searches the run's files."""

import asyncio
from abc import abstractmethod
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from roundtable.calls import ToolSpec
from roundtable.snapshots import lines_of
from roundtable.tools.patterns import OutOfTime, Pattern, compiled, matching_lines, matching_paths
from roundtable.tools.readable import ReadableFiles
from roundtable.tools.tool import BadArguments, Tool, Wording
from roundtable_schemas.base import clean_text
from roundtable_schemas.runs import Run
from roundtable_schemas.turns import ToolResult

MAX_LISTED = 300
MAX_READ_LINES = 600
MAX_READ_CHARS = 30_000
MAX_MATCHES = 100
MAX_MATCHES_IN_A_FILE = 20
"""Where the search covers several."""
MAX_MATCH_CHARS = 240
MAX_SEARCH_SECONDS = 3.0

# Slow searches must not take the threads that the rest of the server works with.
_THREADS = ThreadPoolExecutor(2, "files")
_GLOB = {
    "type": "string",
    "description": 'Such as "src/auth", "*.py" or "tests/**/*.{js,ts}". Leave it out for all.',
}


def file_tools(files: ReadableFiles, one_at_a_time: asyncio.Lock | None = None) -> list[Tool]:
    """Give the lock of any tools that write, so that uses are carried out in their order."""
    one_at_a_time = one_at_a_time or asyncio.Lock()
    return [tool(files, one_at_a_time) for tool in (ReadFile, SearchFiles, ListFiles)]


def file_spec(name: str, description: str, required: list[str], **arguments: object) -> ToolSpec:
    parameters = {"type": "object", "properties": arguments, "required": required}
    return ToolSpec(name, description, parameters | {"additionalProperties": False})


class FileTool(Tool):
    """Made for one run. The last result's `cut_off` says that there is more."""

    wording = Wording(noun="reading", verb="read files", doing="reading files", code="READING")
    is_chosen = False
    reads_files = True
    fills_the_room = True
    longest_tokens = MAX_READ_CHARS // 2

    def __init__(self, files: ReadableFiles, one_at_a_time: asyncio.Lock) -> None:
        self._files = files
        self._one_at_a_time = one_at_a_time

    def is_wanted_by(self, run: Run) -> bool:
        return bool(self._files)

    async def run(self, arguments: dict[str, Any]) -> list[ToolResult]:
        async with self._one_at_a_time:
            return await asyncio.get_running_loop().run_in_executor(_THREADS, self.read, arguments)

    @abstractmethod
    def read(self, arguments: dict[str, Any]) -> list[ToolResult]: ...

    def _paths(self, arguments: dict[str, Any]) -> list[str]:
        if not (paths := matching_paths(self._files, _text(arguments, "glob"))):
            raise BadArguments("No file's path matches that glob.")
        return paths


class ListFiles(FileTool):
    spec = file_spec(
        "list_files",
        f"Lists the files' paths. Beyond {MAX_LISTED}, it gives folders in place of their files.",
        [],
        glob=_GLOB,
    )
    usage = 'Call list_files with {} or {"glob": "src/**/*.py"}.'

    def query(self, arguments: dict[str, Any]) -> str:
        return _text(arguments, "glob") or "*"

    def read(self, arguments: dict[str, Any]) -> list[ToolResult]:
        lines = outline(paths := self._paths(arguments), MAX_LISTED)
        title = f"Files that match {self.query(arguments)}"
        content, is_cut = "\n".join(lines[:MAX_LISTED]), len(paths) > MAX_LISTED
        return [ToolResult(kind="code", title=title, url="", content=content, cut_off=is_cut)]


class ReadFile(FileTool):
    spec = file_spec(
        "read_file",
        f"Reads up to {MAX_READ_LINES} lines of a file. Each begins with an ID that you can cite, "
        "whose second number is the line's.",
        ["path"],
        path={"type": "string"},
        start={"type": "integer", "description": "The first line, from 1."},
        end={"type": "integer", "description": "The last line."},
    )
    usage = 'Call read_file with {"path": "src/a.py"}, and whole numbers for "start" and "end".'

    def query(self, arguments: dict[str, Any]) -> str:
        path, start, end = _text(arguments, "path"), *_range(arguments)
        return f"{path}:{start}-{end or ''}" if path and (start > 1 or end) else path

    def read(self, arguments: dict[str, Any]) -> list[ToolResult]:
        if (path := self._files.find(written := _text(arguments, "path"))) is None:
            alike = ", ".join(self._files.named_like(written)[:5])
            hint = f"These have that name: {alike}" if alike else "Use list_files to see them."
            raise BadArguments(f"That is not the path of a file that can be read. {hint}")
        lines, (start, end) = lines_of(self._files[path]), _range(arguments)
        if not (wanted := lines[start - 1 : end]):
            raise BadArguments(f"That range is empty. The file has {len(lines):,} lines.")
        result = self._files.result(path, enumerate(wanted[:MAX_READ_LINES], start))
        if len(result.content) > MAX_READ_CHARS:
            result.content = result.content[:MAX_READ_CHARS].rpartition("\n")[0]
            result.lines, result.cut_off = result.lines[: result.content.count("\n") + 1], True
        result.cut_off |= len(wanted) > MAX_READ_LINES
        return [result]


class SearchFiles(FileTool):
    spec = file_spec(
        "search_files",
        f"Finds up to {MAX_MATCHES} lines that match a regular expression, each with an ID that "
        "you can cite. Use it to find where something is defined or used.",
        ["pattern"],
        pattern={
            "type": "string",
            "description": "In RE2's syntax, for one line. Without a capital, it ignores case.",
        },
        glob=_GLOB,
    )
    usage = 'Call search_files with {"pattern": "def login|logout"}, and a "glob" if you like.'

    def query(self, arguments: dict[str, Any]) -> str:
        pattern, glob = _text(arguments, "pattern"), _text(arguments, "glob")
        return f"{pattern} in {glob}" if pattern and glob else pattern

    def read(self, arguments: dict[str, Any]) -> list[ToolResult]:
        pattern, paths = compiled(_text(arguments, "pattern")), self._paths(arguments)
        found: dict[str, list[tuple[int, str]]] = defaultdict(list)
        cut: set[str] = set()
        most = MAX_MATCHES_IN_A_FILE if len(paths) > 1 else MAX_MATCHES
        left = MAX_MATCHES
        try:
            for path, number, line in matching_lines(
                self._files, paths, pattern, MAX_SEARCH_SECONDS, most + 1
            ):
                if not left:
                    cut.add([*found][-1])
                    break
                if len(found[path]) == most:
                    cut.add(path)
                else:
                    found[path].append((number, _around_the_match(line, pattern)))
                    left -= 1
        except OutOfTime:
            if not found:
                message = "The search ran out of time. Give a glob, or a simpler pattern."
                raise BadArguments(message) from None
            cut.add([*found][-1])
        return [
            self._files.result(path, lines).model_copy(update={"cut_off": path in cut})
            for path, lines in found.items()
        ]


def outline(paths: list[str], most: int) -> list[str]:
    """The paths, down to the greatest depth at which there are `most` lines or fewer."""
    if len(paths) <= most:
        return paths
    parts = [path.split("/") for path in paths]
    best: Counter[str] = Counter()
    for depth in range(1, max(map(len, parts)) + 1):
        level = Counter("/".join(each[:depth]) + "/" * (len(each) > depth) for each in parts)
        if len(level) > most and len(best) > 1:
            break
        best = level
    return [
        f"{name} ({count:,} files)" if name[-1] == "/" else name for name, count in best.items()
    ]


def _around_the_match(line: str, pattern: Pattern) -> str:
    if len(line) <= MAX_MATCH_CHARS:
        return line
    match = pattern.search(line, 0, MAX_READ_CHARS)
    start = max(0, match.start() - MAX_MATCH_CHARS // 3) if match else 0
    end = start + MAX_MATCH_CHARS
    return "… " * bool(start) + line[start:end] + " …" * (end < len(line))


def _text(arguments: dict[str, Any], name: str) -> str:
    return clean_text(value) if isinstance(value := arguments.get(name), str) else ""


def _range(arguments: dict[str, Any]) -> tuple[int, int | None]:
    """Models also send numbers as strings, and 0 or -1 for "no limit"."""
    written = (str(arguments.get(name)).removesuffix(".0") for name in ("start", "end"))
    start, end = (int(each) if each.isdecimal() and len(each) < 10 else 0 for each in written)
    return start or 1, end or None
