"""Reads a tree from git's objects through the project's filter, with its changes from the base."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from roundtable.changes.objects import Blob, Objects, Tree
from roundtable.changes.patches import changed_paths
from roundtable.projects.exclusions import MESSAGES, composed, reason_in_path
from roundtable.projects.filtering import Filter, Kind, masked_file, text_of
from roundtable.projects.git import Git
from roundtable.projects.hunks import compare
from roundtable.projects.ignoring import Scope, rules_of
from roundtable.projects.limits import MAX_FILE_BYTES, ProjectRefused
from roundtable.projects.reading import Changes, Reading, project_name
from roundtable.projects.repositories import outer_rules
from roundtable.snapshots import ChangedFile
from roundtable.tools.readable import LONGEST_LINE_CHARS

SHORT_ID_CHARS = 12
_BATCH_BYTES = 10 * MAX_FILE_BYTES


def filter_for(folder: Path) -> Filter:
    """With the person's own ignore rules, as for a reading of their folder."""
    scopes, any_case = outer_rules(folder, Git(folder))
    return Filter(folder.name, scopes, any_case=any_case)


def is_readable(blob: Blob) -> bool:
    return blob.is_file and blob.size_bytes <= MAX_FILE_BYTES


def ignore_rules(objects: Objects, tree: Tree) -> dict[str, str]:
    """The text of each .gitignore, by its path."""
    files = {p: blob for p, blob in tree.blobs.items() if is_ignore_file(p) and is_readable(blob)}
    contents = objects.read(files.values())
    return {composed(path): rules_of(contents[blob.id]) for path, blob in files.items()}


def is_ignore_file(path: str) -> bool:
    return path.rpartition("/")[2] == ".gitignore"


def scopes_of(project: Filter, rules: Mapping[str, str]) -> dict[str, Scope]:
    """As `Filter.allows` takes them."""
    by_folder = {path.removesuffix(".gitignore"): text for path, text in rules.items()}
    return {prefix: project.scope(prefix, text) for prefix, text in by_folder.items()}


def lines_with_keys(text: str, masked: str) -> list[tuple[str, str]]:
    """Each line that masking has altered, as it is and as it is shown."""
    pairs = zip(text.split("\n"), masked.split("\n"), strict=True)
    return [(real, seen) for real, seen in pairs if real != seen]


def read_tree(
    objects: Objects, tree: Tree, base: str, folder: Path, data_dir: Path | None
) -> tuple[Reading, list[str]]:
    """The reading, and the changed paths whose change of content it does not show in full."""
    ours = Path(os.path.realpath(data_dir)) if data_dir else None
    name = project_name(folder.name)
    if reason := "data_folder" if ours == folder else reason_in_path(name, is_folder=True):
        raise ProjectRefused(f"The folder “{name}” cannot be a project. {MESSAGES[reason]}")
    inside = ours.relative_to(folder).parts if ours and ours.is_relative_to(folder) else ()
    project = filter_for(folder)
    try:
        project.walk(_root(tree, _Batches(objects, tree), inside))
    except ProjectRefused as refusal:
        # A change may write a project's first file, or delete its last.
        if refusal.code != "PROJECT_EMPTY":
            raise
    if not (paths := changed_paths(objects.base, tree)):
        return project.reading, []
    earlier: dict[str, Scope] = {}
    if changed_rules := [composed(path) for path in paths if is_ignore_file(path)]:
        rules = dict.fromkeys(changed_rules, "") | ignore_rules(objects, objects.base)
        earlier = scopes_of(project, rules)
        _keep_hidden(project, objects.base, earlier)
    old, new, unseen = _sides(objects, tree, paths, project, earlier)
    left_out = sum(composed(path) not in old and composed(path) not in new for path in unseen)
    project.reading.changes = changes = Changes(base[:SHORT_ID_CHARS], compare(old, new), left_out)
    cut = {file.path for file in changes.files if _has_a_line_that_is_cut(file)}
    return project.reading, [path for path in paths if path in unseen or composed(path) in cut]


def _has_a_line_that_is_cut(file: ChangedFile) -> bool:
    rows = (row for hunk in file.hunks for row in hunk.numbered())
    return any(sign != " " and len(text) > LONGEST_LINE_CHARS for sign, _, text in rows)


def _keep_hidden(project: Filter, base: Tree, earlier: Mapping[str, Scope]) -> None:
    """An edit of .gitignore must not show the seats a committed file that it hid."""
    reading = project.reading
    for path in map(composed, base.blobs):
        if path in reading.files and not project.allows(path, earlier):
            del reading.files[path]
            reading.masked.pop(path, None)
            reading.left_out[path] = "ignored"


def _sides(
    objects: Objects, tree: Tree, paths: list[str], project: Filter, earlier: Mapping[str, Scope]
) -> tuple[dict[str, str], dict[str, str], list[str]]:
    """The old and the new texts that seats may compare, and the paths where those fall short."""
    base, files = objects.base, project.reading.files
    blobs = [side.blobs[path] for side in (base, tree) for path in paths if path in side.blobs]
    contents = objects.read(filter(is_readable, blobs))

    def text(blob: Blob | None) -> str | None:
        return text_of(contents[blob.id]) if blob and is_readable(blob) else None

    def is_crlf(blob: Blob) -> bool:
        return b"\r\n" in contents[blob.id]

    old: dict[str, str] = {}
    new: dict[str, str] = {}
    unseen = []
    for path in paths:
        before, after, name = base.blobs.get(path), tree.blobs.get(path), composed(path)
        if before and after and before.id == after.id and before.is_file == after.is_file:
            continue
        if not (name in files if after else project.allows(name)):
            unseen.append(path)
            continue
        old_text = text(before) if project.allows(name, earlier) else None
        old_seen = None if old_text is None else masked_file(old_text)[0].text
        new_seen = files[name].text if after else None
        if old_seen != new_seen:
            old |= {} if old_seen is None else {name: old_seen}
            new |= {} if new_seen is None else {name: new_seen}
        # Each masked line must be one that the base has, and in the same order.
        known = iter(lines_with_keys(old_text or "", old_seen or ""))
        masked = lines_with_keys(text(after) or "", new_seen or "")
        has_new_keys = not all(line in known for line in masked)
        if old_seen == new_seen or (before and old_seen is None) or has_new_keys:
            unseen.append(path)
        elif before and after and is_crlf(before) != is_crlf(after):
            # Seats read every line end as LF.
            unseen.append(path)
    return old, new, unseen


class _Batches:
    """Fetches many files with each call of git. The filter asks for them in about git's order."""

    def __init__(self, objects: Objects, tree: Tree) -> None:
        batches: list[list[Blob]] = [[]]
        self._numbers: dict[str, int] = {}
        size = 0
        for path, blob in tree.blobs.items():
            if is_readable(blob):
                if (size := size + blob.size_bytes) > _BATCH_BYTES:
                    batches.append([])
                    size = blob.size_bytes
                batches[-1].append(blob)
                self._numbers[path] = len(batches) - 1
        self._blobs = tree.blobs
        self._batch = lru_cache(2)(lambda number: objects.read(batches[number]))

    def read(self, path: str) -> bytes | None:
        number = self._numbers.get(path)
        return None if number is None else self._batch(number)[self._blobs[path].id]


@dataclass(slots=True)
class _InTree:
    name: str
    kind: Kind
    batches: _Batches
    path: str = ""
    entries: dict[str, "_InTree"] = field(default_factory=dict)

    def children(self) -> Iterable["_InTree"]:
        return self.entries.values()

    def read(self) -> bytes | None:
        return self.batches.read(self.path)


def _root(tree: Tree, batches: _Batches, data_folder: tuple[str, ...]) -> _InTree:
    root = _InTree("", "folder", batches)
    for path, blob in tree.blobs.items():
        *folders, name = path.split("/")
        parent = root
        for depth, folder in enumerate(folders, 1):
            if folder not in parent.entries:
                is_ours = depth == len(data_folder) and tuple(folders[:depth]) == data_folder
                kind: Kind = "data_folder" if is_ours else "folder"
                parent.entries[folder] = _InTree(folder, kind, batches)
            parent = parent.entries[folder]
        # A submodule is a link too: to a commit of another repository.
        parent.entries[name] = _InTree(name, "file" if blob.is_file else "link", batches, path)
    return root
