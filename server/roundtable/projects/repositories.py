"""The ignore rules that reach a folder from the git repository around it."""

import os
from contextlib import suppress
from pathlib import Path

from roundtable.projects.exclusions import composed
from roundtable.projects.git import Git
from roundtable.projects.ignoring import IgnoreFile, Scope, is_ignored, rules_of
from roundtable.projects.limits import DiffRefused


def outer_rules(folder: Path, git: Git) -> tuple[list[Scope], bool]:
    """The rules from the weakest, and whether git is set to ignore case."""
    top = next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)
    if top is None:
        return [], False
    settings = Path(os.environ.get("XDG_CONFIG_HOME") or Path("~/.config").expanduser())
    personal, local, any_case = settings / "git/ignore", top / ".git/info/exclude", False
    # Where git is missing, or refuses, the usual places have to do.
    with suppress(DiffRefused):
        if named := git.ask("config", "--path", "core.excludesFile"):
            personal = top / _line(named)
        any_case = git.ask("config", "--bool", "core.ignoreCase") == b"true\n"
        local = folder / _line(git.run("rev-parse", "--git-path", "info/exclude"))

    above = [each for each in reversed(folder.parents) if each.is_relative_to(top)]
    places = [(personal, top), (local, top), *((each / ".gitignore", each) for each in above)]
    scopes = [
        Scope(IgnoreFile(text, any_case=any_case), above=_prefix(folder.relative_to(home)))
        for file, home in places
        if file.is_file() and (text := rules_of(file.read_bytes()))
    ]
    # Whoever names an ignored folder wants it read. A home folder's repository may ignore `*`.
    return [] if folder != top and is_ignored(scopes, "") else scopes, any_case


def _line(output: bytes) -> str:
    return os.fsdecode(output.removesuffix(b"\n"))


def _prefix(path: Path) -> str:
    return composed("".join(f"{part}/" for part in path.parts))
