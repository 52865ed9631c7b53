"""What a check sees besides the system and the revision: the paths that the policy names."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from roundtable.changes.objects import SUBMODULE, Tree
from roundtable.projects.exclusions import shown
from roundtable.projects.git import Git
from roundtable.projects.limits import DiffRefused
from roundtable.provenance.revisions import overlap
from roundtable.sandbox.bubblewrap import SYSTEM, Sandbox, search_path
from roundtable.sandbox.installation import Installation

_USUAL_PATH = ("/usr/local/bin", "/usr/bin", "/bin", "/usr/local/sbin", "/usr/sbin", "/sbin")
_SETTINGS = ("java*", "fonts", "mime.types", "protocols", "services", "timezone")
"""In /etc, where the system's own Java, for one, keeps files that it cannot work without."""
_NODE_CACHES = (".cache", ".tmp", ".vite", ".vite-temp")
"""Tools write to these in node_modules. Each that exists is covered by an empty folder."""
_BESIDE_NODE = ("npm", "npx")
# A socket or a device still works when it is bound read-only.
_LIVE = ("/proc", "/sys", "/dev", "/run")
_LOGINS = (
    *(".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".netrc", ".git-credentials"),
    *(".npmrc", ".pypirc", ".config/gh", ".config/gcloud", ".local/share/keyrings"),
    *(".claude", ".claude.json", ".codex", ".gemini", ".local/share/opencode"),
    *(".cargo/credentials", ".cargo/credentials.toml", ".gem/credentials", ".m2/settings.xml"),
    *(".gradle/gradle.properties", ".cache/huggingface/token"),
)
"""In the home folder. They stay hidden even where a toolchain, such as `~/.cargo`, holds them."""


class ToolchainRefused(Exception):
    """Its message is a sentence that names the path."""


class Toolchain:
    def __init__(self, names: Sequence[str], project: Path, private: Sequence[Path]) -> None:
        """It reads the disk. Raises `ToolchainRefused`."""
        self._project = project.resolve()
        self._logins = [Path.home() / name for name in _LOGINS]
        self._private = private
        self._git = _git_folders(self._project)
        self._installation = Installation()
        self._programs: list[Path] = []
        """The folders that hold them."""
        paths = {name: self._project / Path(name).expanduser() for name in names}
        provided = [folder for path in paths.values() for folder in _program_folders(path)]
        for name, path in paths.items():
            try:
                self._add(name, path, provided)
            except OSError as error:
                message = f"The toolchain path “{name}” cannot be read: {error.strerror}."
                raise ToolchainRefused(message) from None
        self._programs = [*provided, *self._programs]

    def search_path(self) -> str:
        """Its own programs come first, then those of our PATH that the sandbox shows."""
        bound = [*SYSTEM, *self._installation.paths]
        ours = [Path(each) for each in search_path().split(os.pathsep) if each]
        visible = [each for each in ours if any(map(each.is_relative_to, bound))]
        folders = map(str, [*self._programs, *visible, *_USUAL_PATH])
        return os.pathsep.join(dict.fromkeys(folders))

    def require_untracked(self, base: Tree) -> None:
        """A submodule may be a toolchain, or hold one, since a check gets it empty."""
        for place in self._places():
            for path, blob in base.blobs.items():
                is_around = blob.mode != SUBMODULE and f"{place}/".startswith(f"{path}/")
                if is_around or path.startswith(f"{place}/"):
                    raise ToolchainRefused(
                        f"Git tracks “{shown(path)}”, where the toolchain “{shown(place)}” belongs."
                    )

    def require_unchanged(self, changed: Sequence[str]) -> None:
        for place in self._places():
            if path := next((each for each in changed if overlap([place], [each])), None):
                raise ToolchainRefused(
                    f"The revision changes “{shown(path)}”, but checks would get your own copy of "
                    f"the toolchain “{shown(place)}” there."
                )

    def sandbox(self, tree: Path) -> Sandbox:
        """With a toolchain, `tree` appears at the path of the person's folder.

        Virtual environments hold absolute paths. Their scripts then start, and a package that is
        installed as editable is imported from the revision.
        """
        paths, links = self._installation.paths, self._installation.links
        folder = self._project if paths else tree
        for place in self._places():
            _require_vacant(tree, Path(place))
        # A project may lie among the system's folders, as /usr/src/app does.
        exposed = [self._project] if any(map(self._project.is_relative_to, SYSTEM)) else []
        # The file by which git finds a worktree's repository. Git would follow a rewritten one.
        pointer = tree / ".git"
        is_worktree = pointer.is_file() and not pointer.is_symlink()
        secrets = [path.resolve() for path in (*self._private, *self._git, *self._logins)]
        return Sandbox(
            folder,
            folder_source=tree,
            readable=[*paths, *(each for name in _SETTINGS for each in Path("/etc").glob(name))],
            links=links,
            extensible=[path for path in self._outermost() if _is_node_modules(path)],
            stand_ins={folder / ".git": pointer} if is_worktree else {},
            scratch=[each for each in (Path.home(), *exposed, *_caches(paths)) if each != folder],
            # What is in the project is out of sight already, and no toolchain may hold it.
            hidden=[path for path in secrets if not path.is_relative_to(self._project)],
            sealed=True,
        )

    def _outermost(self) -> list[Path]:
        paths = self._installation.paths
        given = dict.fromkeys([*paths, *self._installation.links])
        return [path for path in given if not any(each in paths for each in path.parents)]

    def _places(self) -> list[str]:
        """Those that it takes up in the project."""
        inside = (path for path in self._outermost() if path.is_relative_to(self._project))
        return [path.relative_to(self._project).as_posix() for path in inside]

    def _add(self, name: str, path: Path, provided: Sequence[Path]) -> None:
        path.stat()
        self._require_harmless(name, path)
        installation = self._installation
        known = len(installation.paths)
        if path.is_dir():
            installation.paths += [path, path.resolve()]
        else:
            installation.add(path)
            # Bound, since a link would be left in the tree, in the way of the next check.
            installation.paths += [path] if path.is_relative_to(self._project) else []
            self._programs += [path.parent] if os.access(path, os.X_OK) else []
        for folder in _program_folders(path):
            interpreters = installation.add_interpreters(folder, provided)
            self._programs += [
                each.parent for each in interpreters if not any(map(each.is_relative_to, SYSTEM))
            ]
        for node in [each for each in (*installation.links, *installation.paths) if _is_node(each)]:
            for program in filter(Path.is_file, map(node.with_name, _BESIDE_NODE)):
                installation.add(program)
        for needed in installation.paths[known:]:
            self._require_harmless(name, needed)

    def _require_harmless(self, name: str, path: Path) -> None:
        if exposed := next(self._exposed_by(path.resolve()), None):
            raise ToolchainRefused(f"The toolchain path “{name}” would show checks {exposed}.")

    def _exposed_by(self, real: Path) -> Iterator[str]:
        def holds(*paths: Path) -> bool:
            return any(path.resolve().is_relative_to(real) for path in paths)

        def lies_in(*paths: Path) -> bool:
            return any(real.is_relative_to(path.resolve()) for path in paths)

        if holds(Path.home()):
            yield "the home folder"
        if holds(self._project):
            yield "the whole project"
        if holds(*self._git) or lies_in(*self._git):
            yield "the repository's .git"
        if holds(*self._private) or lies_in(*self._private):
            yield "RoundTable's keys or data"
        if lies_in(*self._logins):
            yield "a login"
        live = [*map(Path, _LIVE)]
        if holds(*live, Path("/tmp"), Path(tempfile.gettempdir())) or lies_in(*live):
            yield "other programs' files and sockets"


def _program_folders(path: Path) -> list[Path]:
    found = [path] if path.name in ("bin", ".bin") else [path / "bin", path / ".bin"]
    return [*filter(os.path.isdir, found)]


def _is_node(path: Path) -> bool:
    """One that the sandbox does not have already, such as nvm's."""
    return path.name == "node" and not any(map(path.is_relative_to, SYSTEM))


def _is_node_modules(path: Path) -> bool:
    return path.name == "node_modules" and path.is_dir()


def _caches(paths: Sequence[Path]) -> list[Path]:
    found = [path / name for path in paths if path.name == "node_modules" for name in _NODE_CACHES]
    return [path for path in dict.fromkeys(found) if path.is_dir() and not path.is_symlink()]


def _git_folders(project: Path) -> list[Path]:
    """In a linked worktree, `.git` is a file that names a folder elsewhere."""
    folders = [project / ".git"]
    if folders[0].is_file():
        with suppress(DiffRefused):
            common = Git(project).run("rev-parse", "--git-common-dir")
            folders.append(project / os.fsdecode(common.removesuffix(b"\n")))
    return folders


def _require_vacant(tree: Path, relative: Path) -> None:
    """Binding a path must not follow the revision's link, or cover files that are to be tested.

    An earlier check in the same tree leaves an empty file or folder there.
    """
    place = tree / relative
    above = [tree / each for each in relative.parents[:-1]]
    is_diverted = place.is_symlink() or any(each.is_symlink() or each.is_file() for each in above)
    if is_diverted or (
        any(place.iterdir()) if place.is_dir() else place.exists() and place.stat().st_size
    ):
        raise ToolchainRefused(
            f"The revision has files or a link at “{relative}”, where the toolchain belongs."
        )
