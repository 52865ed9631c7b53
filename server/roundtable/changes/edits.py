"""Decides which of an implementer's edits may enter a tree, and with which bytes."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from posixpath import basename

from roundtable.changes.merging import MASK_WRITTEN, Fault, Original
from roundtable.changes.objects import Objects, Tree, folders_above
from roundtable.changes.patches import require_small
from roundtable.changes.readings import ignore_rules, is_ignore_file, is_readable, scopes_of
from roundtable.projects.exclusions import MESSAGES, composed, reason_in_path, shown
from roundtable.projects.filtering import Filter, text_of
from roundtable.projects.hunks import compare
from roundtable.projects.keys import MASK
from roundtable.projects.limits import MAX_DEPTH, MAX_FILE_BYTES, MAX_PATH_CHARS, MB

_NOT_TEXT = re.compile(r"[\x00\ud800-\udfff]")
# Git refuses these, since macOS skips some characters, and Windows has short names and streams.
_SKIPPED = re.compile(r"[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]")
_GIT_FOLDER = re.compile(r"(\.git|git~1)[. ]*(:.*)?", re.IGNORECASE)
_HIDDEN = "is a link, a submodule or a file that the council is not shown. Leave it as it is."


class Edits:
    """`contents` has the new bytes by git's path, or None to delete. `faults` has the rest."""

    def __init__(
        self,
        objects: Objects,
        tree: Tree,
        project: Filter,
        edits: Mapping[str, str | None],
        seen: Mapping[str, str],
    ) -> None:
        self.contents: dict[str, bytes | None] = {}
        self.modes: dict[str, str] = {}
        """Of the new files that were moved."""
        self.faults: list[str] = []
        self._objects, self._tree, self._project, self._seen = objects, tree, project, seen
        self._paths = {composed(path): path for path in tree.blobs}
        """Git's spelling of each path that a snapshot may have."""
        existing, new = self._sorted_out(edits)
        require_small(
            files=len(existing) + len(new),
            touched_bytes=sum(len(text or "") for text in (existing | new).values()),
        )
        originals = self._originals([*existing])
        for path in self._with_copied_masks(existing | new, originals):
            self._report(path, MASK_WRITTEN)
            (existing if path in existing else new).pop(path)
        self._change(
            {path: text for path, text in existing.items() if path in originals}, originals
        )
        # A real key never goes to another file.
        gone = {
            path: original
            for path, original in originals.items()
            if existing.get(path, "") is None and not original.keys
        }
        self._create({path: text for path, text in new.items() if text is not None}, gone)

    def _sorted_out(
        self, edits: Mapping[str, str | None]
    ) -> tuple[dict[str, str | None], dict[str, str | None]]:
        """The edits of files that the seat saw, and the new files that git would not ignore."""
        rules = ignore_rules(self._objects, self._tree)
        for path, text in edits.items():
            if is_ignore_file(path) and (path in self._seen or path not in self._paths):
                rules[path] = "" if _NOT_TEXT.search(text or "") else text or ""
        scopes = scopes_of(self._project, rules)
        existing: dict[str, str | None] = {}
        new: dict[str, str | None] = {}
        for path, text in sorted(edits.items()):
            with self._noting(path):
                if path in self._paths:
                    if path not in self._seen or not is_readable(
                        self._tree.blobs[self._paths[path]]
                    ):
                        raise Fault(_HIDDEN)
                    if text != self._seen[path]:
                        existing[path] = text if text is None else _checked(text)
                elif text is not None:
                    # What is inside an ignored folder is dropped, whatever its name.
                    allowed, fault = _judged_name(path)
                    if fault and (not allowed or self._project.allows(f"{allowed}/-", scopes)):
                        raise Fault(fault)
                    if not fault and self._project.allows(composed(path), scopes):
                        new[path] = _checked(text)
        return existing, new

    def _originals(self, paths: list[str]) -> dict[str, Original]:
        blobs = {path: self._tree.blobs[self._paths[path]] for path in paths}
        contents, originals = self._objects.read(blobs.values()), {}
        for path, blob in blobs.items():
            with self._noting(path):
                originals[path] = Original(contents[blob.id])
        return originals

    def _with_copied_masks(
        self, edits: Mapping[str, str | None], originals: Mapping[str, Original]
    ) -> list[str]:
        """Those that take a masked line from another file. Any other mask is ordinary text."""
        masks = {
            path: _masked_lines(text or "") - _masked_lines(self._seen.get(path, ""))
            for path, text in edits.items()
        }
        if not (written := set().union(*masks.values())):
            return []
        # Where a key leaves one file as a mask enters another, the line may have been reworded.
        for path, original in originals.items():
            if {line.strip() for line in original.keys} - _masked_lines(edits[path] or ""):
                return [path for path in masks if masks[path]]
        sources = [
            path
            for path, text in self._seen.items()
            if path in self._paths and written & _masked_lines(text)
        ]
        keys = {line.strip() for each in self._originals(sources).values() for line in each.keys}
        return [path for path in masks if masks[path] & keys]

    def _change(self, edits: Mapping[str, str | None], originals: Mapping[str, Original]) -> None:
        texts = {p: originals[p].as_seen(text) for p, text in edits.items() if text is not None}
        self.contents |= {self._paths[path]: None for path in edits if path not in texts}
        if not texts:
            return
        old = {path: f"{originals[path].seen}\n" for path in texts}
        for file in compare(old, {path: f"{text}\n" for path, text in texts.items()}):
            with self._noting(file.path):
                data = originals[file.path].edited(texts[file.path], file.hunks)
                self.contents[self._paths[file.path]] = data

    def _create(self, texts: Mapping[str, str], gone: Mapping[str, Original]) -> None:
        if not texts:
            return
        files = {path for path in self._tree.blobs if self.contents.get(path, b"") is not None}
        folders = {composed(each): each for path in files for each in folders_above(path)}
        taken = {_folded(path): path for path in (*files, *folders.values())}
        for path, text in texts.items():
            with self._noting(path):
                # The seat knows a folder by its composed name, and git may have the other.
                above = next((each for each in folders_above(path)[::-1] if each in folders), "")
                spelt = folders.get(above, "") + path[len(above) :]
                for each in (*folders_above(spelt), spelt):
                    other = taken.get(_folded(each))
                    if other is not None and other != each:
                        raise Fault(
                            f"clashes with “{shown(other)}”, since some systems ignore case and "
                            "Unicode forms. Use that spelling, or another name."
                        )
                    if other is not None and each == spelt:
                        raise Fault("is a folder. Give the file another name.")
                    if each in files:
                        raise Fault(f"cannot be made, because “{shown(each)}” is not a folder.")
                files.add(spelt)
                taken |= {_folded(each): each for each in (*folders_above(spelt), spelt)}
                self._place(spelt, text, gone)

    def _place(self, path: str, text: str, gone: Mapping[str, Original]) -> None:
        """A file with the text of a deleted one was moved, and keeps its bytes and its mode."""
        if same := [each for each in gone if self._seen[each] == text]:
            old = max(same, key=lambda each: basename(each) == basename(path))
            self.contents[path] = gone[old].data
            self.modes[path] = self._tree.blobs[self._paths[old]].mode
        else:
            self.contents[path] = text.encode()

    @contextmanager
    def _noting(self, path: str) -> Iterator[None]:
        try:
            yield
        except Fault as fault:
            self._report(path, str(fault))

    def _report(self, path: str, fault: str) -> None:
        self.faults.append(f"“{shown(path)}” {fault}")


def _judged_name(path: str) -> tuple[str, str | None]:
    """The folder down to which a new path is sound, and what is wrong below that, if anything."""
    if {"", ".", ".."} & {*path.split("/")}:
        return "", "is not a path inside the project. Write it from the top folder, without “..”."
    if len(path) > MAX_PATH_CHARS or path.count("/") >= MAX_DEPTH:
        return "", f"cannot be made: {MESSAGES['too_deep']}"
    for each in (*folders_above(path), path):
        above, _, name = each.rpartition("/")
        reason = reason_in_path(each, is_folder=each != path)
        if _GIT_FOLDER.fullmatch(_SKIPPED.sub("", name)):
            reason = "version_control"
        if reason:
            return (
                above,
                f"cannot be made, as the council is shown no such file: {MESSAGES[reason]}",
            )
    return path, None


def _checked(text: str) -> str:
    if _NOT_TEXT.search(text) or text_of(text.encode()) is None:
        raise Fault("would not be text. Write control characters as escapes.")
    if len(text.encode()) > MAX_FILE_BYTES:
        raise Fault(f"would be larger than {MAX_FILE_BYTES // MB} MB. Make it smaller.")
    return text


def _masked_lines(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n") if MASK in line} if MASK in text else set()


def _folded(path: str) -> str:
    return composed(composed(path).casefold())
