"""Finds what a sandbox must show of a program that is installed outside the system's folders."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from roundtable.sandbox.bubblewrap import search_path

MAX_FIRST_LINE_BYTES = 256


def find_program(name: str) -> Path | None:
    found = shutil.which(os.path.expanduser(name), path=search_path())  # noqa: PTH111
    return Path(found).absolute() if found else None


@dataclass
class Installation:
    """Never the folder that a program merely lies in, which may be the home folder."""

    paths: list[Path] = field(default_factory=list)
    links: dict[Path, Path] = field(default_factory=dict)

    def add(self, program: Path) -> None:
        """With the packages around it, and its interpreter."""
        real = program.resolve()
        if real != program:
            self.links[program] = real
        if real in self.paths:
            return
        self.paths.append(real)
        for path in (program, *_link_targets(program)):
            self.paths += _packages(path)
            if path != real:
                self.links[path] = real
        if interpreter := _interpreter(real):
            self.add(interpreter)

    def add_interpreters(self, folder: Path, provided: Sequence[Path]) -> list[Path]:
        """Those of a folder of programs, unless the `provided` folders have one of that name."""
        found = {_interpreter(each) for each in folder.iterdir() if each.is_file()}
        needed = [
            each
            for each in sorted(filter(None, found))
            if not any((other / each.name).exists() for other in provided)
        ]
        if (folder.parent / "pyvenv.cfg").is_file():
            needed += [each for each in sorted(folder.glob("python*")) if each.is_file()]
        for each in needed:
            self.add(each)
        return needed


def _link_targets(path: Path) -> list[Path]:
    """Each step of a chain of links, such as a virtual environment's `python`."""
    if not path.is_symlink():
        return [path.resolve()]
    target = Path(os.path.normpath(path.parent.resolve() / path.readlink()))
    return [target, *_link_targets(target)]


def _packages(program: Path) -> list[Path]:
    if modules := [folder for folder in program.parents if folder.name == "node_modules"]:
        return modules[-1:]
    prefix = program.parent.parent
    if (prefix / "pyvenv.cfg").is_file():
        return [prefix / name for name in ("pyvenv.cfg", "bin", "lib", "lib64")]
    if program.name.startswith("python") and any(prefix.glob("lib/python*/os.py")):
        return [prefix / "lib"]
    return []


def _interpreter(script: Path) -> Path | None:
    if not os.access(script, os.R_OK):
        return None
    with script.open("rb") as file:
        line = file.readline(MAX_FIRST_LINE_BYTES)
    words = os.fsdecode(line[2:]).split() if line.startswith(b"#!") else []
    named = (word for word in words if Path(word).name != "env" and not word.startswith("-"))
    return find_program(next(named, ""))
