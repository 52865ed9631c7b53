"""A private git repository that borrows the person's objects, and none of their settings."""

import io
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from roundtable.changes.repository import FILE_MODES, ChangeGit, ObjectsMissing, Repository
from roundtable.projects.git import Git, fields

DIFF_DRIVER = "exact"
SUBMODULE = "160000"

# These outrank a tree's own .gitattributes, which could convert files or hide their changes.
_ATTRIBUTES = f"* -text -filter -ident -working-tree-encoding -whitespace diff={DIFF_DRIVER}\n"
_SETTINGS = {
    "core.attributesFile": os.devnull,
    "core.ignoreCase": "false",
    "core.precomposeUnicode": "false",
    # The spellings that macOS and Windows take for .git are refused on every system.
    "core.protectHFS": "true",
    "core.protectNTFS": "true",
    "core.fsync": "none",
}
_VARIABLES = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_ATTR_NOSYSTEM": "1",
    "GIT_LITERAL_PATHSPECS": "1",
    # Git before 2.32 does not know GIT_CONFIG_GLOBAL.
    "HOME": os.devnull,
    "XDG_CONFIG_HOME": os.devnull,
}


@dataclass(frozen=True, slots=True)
class Blob:
    """A file, link or submodule in a tree."""

    mode: str
    id: str
    size_bytes: int

    @property
    def is_file(self) -> bool:
        return self.mode in FILE_MODES


@dataclass(frozen=True)
class Tree:
    id: str
    blobs: Mapping[str, Blob]
    """By path, in git's order and git's spelling."""

    def changed_from(self, base: "Tree") -> list[str]:
        paths = self.blobs.keys() | base.blobs.keys()
        return sorted(path for path in paths if self.blobs.get(path) != base.blobs.get(path))

    def folders(self) -> set[str]:
        return {folder for path in self.blobs for folder in folders_above(path)}


def folders_above(path: str) -> list[str]:
    """From the outermost."""
    parts = path.split("/")
    return ["/".join(parts[:depth]) for depth in range(1, len(parts))]


def quoted(path: str | Path) -> bytes:
    """In git's quoting, in which a name may hold any byte, even a line break."""
    return b'"%s"' % b"".join(b"\\%03o" % byte for byte in os.fsencode(path))


class Objects:
    def __init__(self, folder: Path, repository: Repository, base: str) -> None:
        """`folder` is empty. The index starts as the tree of the commit `base`."""
        self.folder = folder
        self._git_folder = folder / "git"
        self.git = self.git_with()
        hashing = "sha1" if len(base) == 40 else "sha256"
        borrowed = repository.common_folder / "objects"
        self.git.run("init", "--bare", "--template=", f"--object-format={hashing}")
        (self._git_folder / "objects/info/alternates").write_bytes(quoted(borrowed) + b"\n")
        (self._git_folder / "info").mkdir()
        (self._git_folder / "info/attributes").write_bytes(_ATTRIBUTES.encode())
        found = self.git.attempt("rev-parse", "--verify", "--end-of-options", f"{base}^{{tree}}")
        if found.returncode:
            raise ObjectsMissing
        self.base = self._listed(found.stdout.decode().strip())
        self.load(self.base)

    def git_with(
        self, settings: Mapping[str, str] | None = None, variables: Mapping[str, str] | None = None
    ) -> Git:
        variables = {**_VARIABLES, "GIT_DIR": str(self._git_folder), **(variables or {})}
        return ChangeGit(self.folder, {**_SETTINGS, **(settings or {})}, variables)

    def load(self, tree: Tree) -> None:
        """Makes the index hold this tree."""
        self.git.run("read-tree", tree.id)

    def save(self) -> Tree:
        """The tree that the index holds."""
        return self._listed(self.git.run("write-tree").decode().strip())

    def read(self, blobs: Iterable[Blob]) -> dict[str, bytes]:
        """Their bytes, by ID."""
        sizes = {blob.id: blob.size_bytes for blob in blobs}
        if not sizes:
            return {}
        asked = "".join(f"{each}\n" for each in sizes).encode()
        output, contents = io.BytesIO(self.git.run("cat-file", "--batch", given=asked)), {}
        for each, size in sizes.items():
            if output.readline().endswith(b" missing\n"):
                raise ObjectsMissing
            contents[each] = output.read(size + 1)[:-1]
        return contents

    def stage(
        self, contents: Mapping[str, bytes | None], tree: Tree, modes: Mapping[str, str]
    ) -> None:
        """Writes files into the index, with their modes in `tree` or `modes`. None deletes."""
        written = {path: data for path, data in contents.items() if data is not None}
        for number, data in enumerate(written.values()):
            (self.folder / f"blob-{number}").write_bytes(data)
        names = "".join(f"blob-{number}\n" for number in range(len(written))).encode()
        ids = self.git.run("hash-object", "-w", "--no-filters", "--stdin-paths", given=names)
        lines = [f"0 {tree.id}\t{path}\0" for path in contents if path not in written]
        for path, blob in zip(written, ids.decode().split(), strict=True):
            mode = tree.blobs[path].mode if path in tree.blobs else modes.get(path, FILE_MODES[0])
            lines.append(f"{mode} {blob}\t{path}\0")
        self.git.run("update-index", "-z", "--index-info", given=os.fsencode("".join(lines)))

    def _listed(self, tree: str) -> Tree:
        listed = self.git.attempt("ls-tree", "-r", "-z", "--long", tree)
        if listed.returncode:
            raise ObjectsMissing
        blobs = {}
        for line in fields(listed.stdout):
            details, _, path = line.partition("\t")
            mode, _, blob, size = details.split()
            if mode != SUBMODULE and not size.isdigit():
                raise ObjectsMissing
            blobs[path] = Blob(mode, blob, 0 if mode == SUBMODULE else int(size))
        return Tree(tree, blobs)
