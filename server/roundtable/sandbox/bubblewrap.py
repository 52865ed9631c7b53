"""Confines a command with bubblewrap, so that it sees the system and only the paths it is given."""

import asyncio
import os
import shutil
import subprocess
from asyncio.subprocess import DEVNULL, PIPE
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

_PROGRAMS = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
# Not all of /etc, which holds secrets that a server's user may read.
_SETTINGS = (
    *("alternatives", "ld.so.cache", "localtime", "os-release", "passwd", "group"),
    *("hosts", "resolv.conf", "nsswitch.conf", "gai.conf"),
    *("ssl/certs", "ssl/cert.pem", "ssl/openssl.cnf", "ca-certificates", "crypto-policies"),
    *("pki/ca-trust", "pki/tls/certs", "pki/tls/cert.pem"),
)
SYSTEM = (*map(Path, _PROGRAMS), *(Path("/etc", name) for name in _SETTINGS))
_ORDINARY_USER = "1000"
MAX_BOUND_ENTRIES = 2_000
"""Of the extensible folders, where there is no overlay. Binding 1,500 takes 5 s, and 2,000 9 s."""


@dataclass(frozen=True)
class Sandbox:
    """All paths are absolute, and are the same inside. Those that do not exist are passed over."""

    folder: Path
    """Where the command starts. It must be among the paths below."""
    readable: Sequence[Path] = ()
    writable: Sequence[Path] = ()
    scratch: Sequence[Path] = ()
    """Empty folders in memory, like /tmp."""
    extensible: Sequence[Path] = ()
    """Readable folders that take new entries, in memory. One with too many stays read-only."""
    hidden: Sequence[Path] = ()
    """These stay out of sight even if they lie in a path that is given, or hold one."""
    links: Mapping[Path, Path] = field(default_factory=dict)
    """Symbolic links to make, each with its target."""
    stand_ins: Mapping[Path, Path] = field(default_factory=dict)
    """Files to show, each with the file that it really is."""
    network: bool = False
    folder_source: Path | None = None
    """A folder to show at `folder`, writable, in place of what is really there."""
    sealed: bool = False
    """Whether the empty folders that only lead to the paths, or hide one, are read-only too."""

    def wrap(self, command: Sequence[str]) -> list[str]:
        """Start the result with `child.started`. Its new session keeps it from our terminal."""
        options = ["--unshare-all", "--unshare-user", "--die-with-parent", "--cap-drop", "ALL"]
        if os.getuid() == 0:
            # Root without capabilities could not start a sandbox of its own inside this one.
            options += ["--uid", _ORDINARY_USER, "--gid", _ORDINARY_USER]
        if self.network:
            options.append("--share-net")
        # A later mount covers an earlier one, so outer paths go first.
        mounts = sorted(self._mounts(), key=lambda mount: len(Path(mount[0]).parts))
        for place, *option in mounts:
            options += [*option, place]
        if self.sealed:
            empty = {Path(place) for place, option, *_ in mounts if option == "--tmpfs"}
            for path in sorted({Path("/"), *empty} - {*self.in_memory, self.folder}):
                options += ["--remount-ro", str(path)]
        return [_bubblewrap() or "bwrap", *options, "--chdir", str(self.folder), "--", *command]

    @property
    def in_memory(self) -> list[Path]:
        """The folders whose files take up memory. /dev has /dev/shm."""
        return [*dict.fromkeys([Path("/dev"), Path("/tmp"), *self.scratch, *self._extended])]

    @cached_property
    def _extended(self) -> dict[Path, list[tuple[str, ...]]]:
        """The mounts of each extensible folder."""
        mounts, room = dict[Path, list[tuple[str, ...]]](), MAX_BOUND_ENTRIES
        for folder in self.extensible:
            if _can_overlay(folder):
                mounts[folder] = [(str(folder), "--overlay-src", str(folder), "--tmp-overlay")]
            elif len(entries := {*folder.iterdir()} - {*self.scratch}) <= room:
                mounts[folder] = [(str(folder), "--tmpfs"), *map(_as_it_is, entries)]
                room -= len(entries)
        return mounts

    def _mounts(self) -> Iterator[tuple[str, ...]]:
        """Each is a place, then the option that fills it."""
        readable = dict.fromkeys([*SYSTEM, *self.readable])
        hidden = [path.resolve() for path in self.hidden if path.exists()]
        given = [
            path
            for path in (*readable, *self.writable)
            if path.exists() and (path == self.folder or not _is_in(path.resolve(), hidden))
        ]
        yield "/proc", "--proc"
        yield "/dev", "--dev"
        for path in (Path("/tmp"), *self.scratch):
            yield str(path), "--tmpfs"
        if self.folder_source:
            yield str(self.folder), "--bind", str(self.folder_source)
        for path in given:
            if path in self._extended:
                yield from self._extended[path]
            # What lies in a given folder is there already, and a link there cannot be mounted on.
            elif not (path.is_symlink() and _is_in(path, given)):
                yield str(path), "--ro-bind" if path in readable else "--bind", str(path)
        for link, target in self.links.items():
            if link not in given and not _is_in(link, given):
                yield str(link), "--symlink", str(target)
        for path, source in self.stand_ins.items():
            yield str(path), "--ro-bind", str(source)
        for secret in hidden:
            for path in given:
                if secret.is_relative_to(real := path.resolve()):
                    cover = ["--tmpfs"] if secret.is_dir() else ["--ro-bind", os.devnull]
                    yield str(path / secret.relative_to(real)), *cover


async def sandbox_problem() -> str | None:
    """Why no sandbox can start here. Only a trial tells: AppArmor or a container may forbid it."""
    if _bubblewrap() is None:
        return "bubblewrap is not installed"
    trial = await asyncio.create_subprocess_exec(
        *Sandbox(Path("/")).wrap(["/bin/sh", "-c", ":"]),
        stdin=DEVNULL,
        stdout=DEVNULL,
        stderr=PIPE,
        env={},
    )
    _, said = await trial.communicate()
    if trial.returncode == 0:
        return None
    return said.decode(errors="replace").strip() or f"bubblewrap exited with {trial.returncode}"


def search_path() -> str:
    """Our PATH without relative entries, which would find programs in whatever folder is open."""
    folders = os.environ.get("PATH", os.defpath).split(os.pathsep)
    return os.pathsep.join(folder for folder in folders if Path(folder).is_absolute())


def _bubblewrap() -> str | None:
    return shutil.which("bwrap", path=search_path())


def _can_overlay(folder: Path) -> bool:
    """It needs bubblewrap 0.11, and a kernel and a file system that allow it."""
    overlay = "--overlay-src", str(folder), "--tmp-overlay", str(folder)
    trial = [_bubblewrap() or "bwrap", "--unshare-all", "--unshare-user", "--ro-bind", "/", "/"]
    done = subprocess.run([*trial, *overlay, "/bin/sh", "-c", ":"], capture_output=True, env={})
    return done.returncode == 0


def _as_it_is(entry: Path) -> tuple[str, ...]:
    """A link is made anew, since binding it would show whatever it points to."""
    if entry.is_symlink():
        return str(entry), "--symlink", str(entry.readlink())
    return str(entry), "--ro-bind-try", str(entry)


def _is_in(path: Path, folders: Sequence[Path]) -> bool:
    return any(parent in folders for parent in path.parents)
