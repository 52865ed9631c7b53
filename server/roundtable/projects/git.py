"""Asks git about a folder, without changing it or running any program that its settings name."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from roundtable.errors import Refusal
from roundtable.projects.limits import DiffRefused

MAX_GIT_SECONDS = 60

# Not our keys, and not the GIT_DIR or GIT_INDEX_FILE of a hook that we may be running in.
_INHERITED = (
    *("PATH", "HOME", "XDG_CONFIG_HOME", "SYSTEMROOT", "USERPROFILE", "HOMEDRIVE", "HOMEPATH"),
    *("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_EXEC_PATH"),
)
_ENVIRONMENT = {
    "LC_ALL": "C",
    "GIT_OPTIONAL_LOCKS": "0",
    # A partial clone would fetch what it lacks, by whichever program its remote names.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
}
_SETTINGS = {"core.fsmonitor": "", "core.hooksPath": os.devnull}
_NO_FILTER = {"clean": "", "smudge": "", "process": "", "required": "false"}
_NO_HOOK = {"enabled": "false"}
"""Newer git also runs hooks that its settings declare, whatever `core.hooksPath` says."""
_REMEDIES = {
    b"not a git repository": "The project is not in a git repository, so it has no {purpose}.",
    b"dubious ownership": (
        "Git does not trust this repository, because another user owns it. "
        "Name it in git's safe.directory setting."
    ),
    b"No space left on device": "The disk is full. Make room, and try again.",
}


class Git:
    purpose = "diff"
    """What git is needed for, as refusals name it."""
    refusal: type[Refusal] = DiffRefused

    def __init__(
        self,
        folder: Path,
        settings: Mapping[str, str] | None = None,
        variables: Mapping[str, str] | None = None,
    ) -> None:
        """`settings` are added to git's configuration, and `variables` to its environment."""
        self._folder = folder
        self._settings = {**_SETTINGS, **(settings or {})}
        self._variables = {**_ENVIRONMENT, **(variables or {})}

    def disable_filters(self) -> None:
        """Call this before a command that may read files of the folder, or run a hook."""
        # Git before 2.31 ignores settings in the environment, and would run the filters.
        # Asking for one of ours shows whether this git has taken them.
        if self.ask("config", "core.hooksPath") != f"{os.devnull}\n".encode():
            raise self.refusal(f"A {self.purpose} needs git 2.31 or later. Update it.")
        names = self.ask("config", "-z", "--name-only", "--get-regexp", r"^(filter|hook)\..*\.")
        for name in fields(names or b""):
            driver = name.rpartition(".")[0]
            disabled = _NO_HOOK if name.startswith("hook.") else _NO_FILTER
            self._settings |= {f"{driver}.{key}": value for key, value in disabled.items()}

    def ask(self, *arguments: str) -> bytes | None:
        """None for git's "no", which is exit status 1."""
        done = self._run(arguments, b"", allowed=(0, 1))
        return None if done.returncode else done.stdout

    def run(self, *arguments: str, given: bytes = b"", allowed: tuple[int, ...] = (0,)) -> bytes:
        return self._run(arguments, given, allowed).stdout

    def attempt(self, *arguments: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        """For a caller that explains a failure itself. Git's words may hold a server's path."""
        if (program := shutil.which("git")) is None:
            raise self.refusal(f"A {self.purpose} needs git, which is not installed. Install it.")
        try:
            return subprocess.run(
                [program, "--no-pager", "-C", str(self._folder), *arguments],
                input=given,
                capture_output=True,
                env=self._environment(),
                timeout=MAX_GIT_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise self.refusal(f"Git took more than {MAX_GIT_SECONDS} seconds.") from None

    def _run(
        self, arguments: tuple[str, ...], given: bytes, allowed: tuple[int, ...]
    ) -> subprocess.CompletedProcess[bytes]:
        done = self.attempt(*arguments, given=given)
        if done.returncode not in allowed:
            # Git's own words may hold a path on the server.
            known = (remedy for words, remedy in _REMEDIES.items() if words in done.stderr)
            unknown = f"`git {arguments[0]}` failed in the project. Run `git status` to see why."
            raise self.refusal(next(known, unknown).format(purpose=self.purpose))
        return done

    def _environment(self) -> dict[str, str]:
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        # Unlike `-c`, these can name a filter that has `=` in its name.
        for number, (key, value) in enumerate(self._settings.items()):
            environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        return environment | self._variables | {"GIT_CONFIG_COUNT": str(len(self._settings))}


def is_repository(folder: Path) -> bool:
    """Whether the folder is the top of a git work tree. It starts no process."""
    marker = folder / ".git"
    try:
        if not marker.is_file():
            return (marker / "HEAD").is_file()
        with marker.open("rb") as file:
            return file.read(8) == b"gitdir: "
    except OSError:
        return False


def fields(output: bytes) -> list[str]:
    """Of a command that was given `-z`."""
    return [os.fsdecode(each) for each in output.split(b"\0")[:-1]]
