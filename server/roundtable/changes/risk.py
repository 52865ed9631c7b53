"""Rates a revision's risk by rules, and says why. No model has a say in it."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from importlib.resources import files as package_files
from typing import get_args

from roundtable.changes.policy import PolicyFile
from roundtable.changes.scripts import scripts_among
from roundtable.toml_files import Table, TomlFile
from roundtable_schemas.changes import FilePatch, Risk, RiskLevel, RiskReason

SIZES: dict[RiskLevel, tuple[int, int]] = {"high": (2_000, 100), "medium": (400, 20)}
"""A revision has that level if it changes more lines, or more files, than these."""
MANY_DELETIONS = 10

_LEVELS = get_args(RiskLevel)
_FILE, _EXECUTABLE, _LINK, _SUBMODULE = "100644", "100755", "120000", "160000"
# These reorder the text around them, or spell a message that only a model reads.
_DECEPTIVE = re.compile(
    "[\u202a-\u202e\u2066-\u2069\U000e0000-\U000e007f]|[\ufe00-\ufe0f\U000e0100-\U000e01ef]{2}"
)
_INVISIBLE = re.compile(
    "[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u115f\u1160\u200b\u2028\u2029\u2060-\u2064\u3164\uffa0]"
    # A byte order mark may begin a line, and a carriage return may end one.
    "|[^\n]\ufeff|\r[^\n]"
    # Emoji and several scripts need joiners and marks of direction. ASCII does not.
    "|[!-~][\u00ad\u200c-\u200f][ -~]"
)


class _PathRule(Table):
    code: str
    level: RiskLevel
    message: str
    patterns: list[str]


class _PathRules(Table):
    rules: list[_PathRule]


def rate(
    files: Sequence[FilePatch], unseen: Collection[str], policy: PolicyFile | None = None
) -> Risk:
    """`unseen` has the changed paths whose change no reviewer could read."""
    # A deletion brings in nothing that would have to be read.
    unseen = {*unseen} - {file.path for file in files if file.status == "deleted"}
    scripts = scripts_among([file.path for file in files], policy) if policy else []
    reasons = [reason for reason in _by_file(files, unseen, scripts) if reason.paths]
    reasons += _by_size(files)
    reasons.sort(key=lambda reason: -_LEVELS.index(reason.level))
    return Risk(level=reasons[0].level if reasons else "low", reasons=reasons)


def _by_file(
    files: Sequence[FilePatch], unseen: Collection[str], scripts: list[str]
) -> Iterator[RiskReason]:
    """Each rule, with the paths that it applies to."""

    def reason(
        code: str, level: RiskLevel, message: str, applies: Callable[[FilePatch], object]
    ) -> RiskReason:
        paths = [file.path for file in files if applies(file)]
        return RiskReason(code=code, level=level, message=message, paths=paths)

    message = "It has changes that no reviewer could read. Read them yourself."
    yield RiskReason(code="unseen", level="high", message=message, paths=sorted(unseen))
    message = "It changes a script that runs the checks, which can make them pass."
    yield RiskReason(code="check_scripts", level="high", message=message, paths=scripts)
    for rule, matches in _path_rules():
        paths = [file.path for file in files if matches(file.path.casefold())]
        yield RiskReason(code=rule.code, level=rule.level, message=rule.message, paths=paths)
    yield reason(
        "links",
        "high",
        "It adds or changes a symbolic link, which can point outside the repository.",
        lambda file: _LINK in (file.old_mode, file.new_mode) and file.status != "deleted",
    )
    yield reason(
        "submodules",
        "high",
        "It changes a submodule, whose code is not in the diff.",
        lambda file: _SUBMODULE in (file.old_mode, file.new_mode),
    )
    yield reason(
        "deceptive_text",
        "high",
        "It adds characters that can make text, or a file's name, look other than it is.",
        lambda file: _DECEPTIVE.search(_added(file)) or _has_odd_name(file),
    )
    yield reason(
        "invisible_text",
        "medium",
        "It adds invisible or control characters.",
        lambda file: _INVISIBLE.search(_added(file)),
    )
    deleted = sum(file.status == "deleted" for file in files)
    yield reason(
        "deletions",
        "high" if deleted > MANY_DELETIONS else "medium",
        f"It deletes {_counted(deleted, 'file')}.",
        lambda file: file.status == "deleted",
    )
    yield reason(
        "modes",
        "medium",
        "It adds an executable file, or changes whether a file is executable.",
        lambda file: {file.old_mode or _FILE, file.new_mode} == {_FILE, _EXECUTABLE},
    )
    yield reason(
        "binaries",
        "medium",
        "It adds or changes a file that is not UTF-8 text.",
        lambda file: file.binary and file.status != "deleted" and file.path not in unseen,
    )


def _by_size(files: Sequence[FilePatch]) -> list[RiskReason]:
    lines = sum(file.added_lines + file.removed_lines for file in files)
    message = f"It is large: {_counted(lines, 'line')} in {_counted(len(files), 'file')}."
    for level, (most_lines, most_files) in SIZES.items():
        if lines > most_lines or len(files) > most_files:
            return [RiskReason(code="size", level=level, message=message)]
    return []


@cache
def _path_rules() -> list[tuple[_PathRule, Callable[[str], bool]]]:
    from pathspec import PathSpec

    file = TomlFile.open(package_files("roundtable.changes") / "risky_paths.toml")
    return [
        (rule, PathSpec.from_lines("gitignore", rule.patterns).match_file)
        for rule in file.read(_PathRules).rules
    ]


def _added(file: FilePatch) -> str:
    # Only `\n` ends a line of a diff. `splitlines` would hide what follows a form feed.
    hunks = file.diff.partition("\n@@")[2]
    return "\n".join(line[1:] for line in hunks.split("\n") if line.startswith("+"))


def _has_odd_name(file: FilePatch) -> bool:
    found = _DECEPTIVE.search(file.path) or _INVISIBLE.search(file.path) or "\n" in file.path
    return bool(found) and file.status != "deleted"


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
