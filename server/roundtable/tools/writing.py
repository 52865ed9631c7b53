"""The tools by which a change's implementer edits its draft. They touch no disk."""

import asyncio
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from roundtable.tools.files import FileTool, file_spec
from roundtable.tools.readable import ReadableFiles
from roundtable.tools.tool import BadArguments, Tool, Wording
from roundtable_schemas import limits
from roundtable_schemas.base import clean_text
from roundtable_schemas.turns import ToolResult

_TEXT = {"type": "string"}
_IF_CUT_OFF = "If your call ran into the length limit, write the text in several smaller edits."
_OUTSIDE = (
    "But it is outside your task's paths. Undo that before you finish, or your patch is sent back."
)


class Draft(ReadableFiles):
    """Files that read as they have been edited."""

    shows_blank_lines = True

    def __init__(self, files: ReadableFiles, is_locked: Callable[[str], bool]) -> None:
        assert files.project
        self._edited = dict(files.project.files)
        super().__init__(replace(files.project, files=self._edited), [*files.attachments.values()])
        self.is_locked = is_locked
        self.edits: dict[str, str | None] = {}
        """The new text by its path. None for a file that is deleted."""

    def put(self, path: str, text: str | None) -> None:
        self.edits[path] = text
        if text is None:
            del self._edited[path]
        else:
            self._edited[path] = text
        vars(self).pop("_by_name", None)


def writing_tools(draft: Draft, one_at_a_time: asyncio.Lock) -> list[Tool]:
    return [tool(draft, one_at_a_time) for tool in (WriteFile, EditFile, DeleteFile)]


class WritingTool(FileTool):
    wording = Wording(noun="edit", verb="edit files", doing="editing files", code="EDITING")
    fills_the_room = False

    def __init__(self, draft: Draft, one_at_a_time: asyncio.Lock) -> None:
        super().__init__(draft, one_at_a_time)
        self._draft = draft

    def query(self, arguments: dict[str, Any]) -> str:
        is_whole = all(isinstance(arguments.get(n), str) for n in self.spec.parameters["required"])
        return arguments["path"].strip().removeprefix("./") if is_whole else ""

    def read(self, arguments: dict[str, Any]) -> list[ToolResult]:
        path = clean_text(self.query(arguments))
        if path in self._draft.attachments or {"", ".", ".."} & {*path.split("/")}:
            raise BadArguments("Give the path of a file from the project's top, without “..”.")
        text = self.edited(path, arguments)
        if text and len(text) > limits.MAX_PATCH_BYTES + len(self._draft.get(path, "")):
            raise BadArguments(f"A patch holds at most {limits.MAX_PATCH_BYTES:,} bytes.")
        self._draft.put(path, text)
        said = f"{path} is deleted." if text is None else f"{path} is saved."
        if not self._draft.is_locked(path):
            said += f" {_OUTSIDE}"
        return [ToolResult(kind="code", title=f"Edit of {path}", url="", content=said)]

    @abstractmethod
    def edited(self, path: str, arguments: dict[str, Any]) -> str | None:
        """The file's new text, or None if it is to go."""

    def _existing(self, path: str) -> str:
        if path not in self._draft:
            raise BadArguments("There is no such file. Give its whole path, as list_files does.")
        return self._draft[path]


class WriteFile(WritingTool):
    spec = file_spec(
        "write_file",
        "Creates a file, or replaces all of one. To change part of a file, use edit_file.",
        ["path", "content"],
        path=_TEXT,
        content=_TEXT,
    )
    usage = f'Call write_file with {{"path": "src/a.py", "content": "…"}}. {_IF_CUT_OFF}'

    def edited(self, path: str, arguments: dict[str, Any]) -> str:
        return clean_text(arguments["content"])


class EditFile(WritingTool):
    spec = file_spec(
        "edit_file",
        "Replaces the one place where `old` stands in a file with `new`. Copy `old` exactly, with "
        "its indentation, and without the ID and the one space that begin each line that you read.",
        ["path", "old", "new"],
        path=_TEXT,
        old=_TEXT,
        new=_TEXT,
    )
    usage = f'Call edit_file with {{"path": "src/a.py", "old": "…", "new": "…"}}. {_IF_CUT_OFF}'

    def edited(self, path: str, arguments: dict[str, Any]) -> str:
        text, old = self._existing(path), arguments["old"]
        if not old or old not in text:
            raise BadArguments("The file does not have `old`. Read it again, and copy less of it.")
        if text.find(old) != text.rfind(old):
            raise BadArguments("`old` is in the file more than once. Add a line next to it.")
        return text.replace(old, clean_text(arguments["new"]))


class DeleteFile(WritingTool):
    spec = file_spec("delete_file", "Deletes a file.", ["path"], path=_TEXT)
    usage = 'Call delete_file with {"path": "src/a.py"}.'

    def edited(self, path: str, arguments: dict[str, Any]) -> None:
        self._existing(path)
