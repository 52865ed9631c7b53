"""Applies .gitignore files as git does, with or without a repository.

pathspec reads the patterns, and RE2 matches them, so that an uploaded one cannot stall the server.
pathspec's own matching is not used: in it `!docs/` also takes back what is ignored inside `docs`.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import re2
import webencodings
from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from roundtable.projects.exclusions import composed
from roundtable.projects.limits import MAX_PATH_CHARS, ProjectRefused

_PATTERNS_IN_A_SET = 500
_MEMORY_BYTES, _MEMORY_BYTES_PER_CHAR = 50_000, 1_000
_LAST_STARS = re.compile(r"(?:^!?|/)\*(\*?)(?=/?$)")


def rules_of(data: bytes) -> str:
    """Git matches bytes, so no encoding is guessed: a stray byte must not spoil the other rules."""
    text: str = webencodings.decode(data, "utf-8")[0]
    return text


class IgnoreFile:
    def __init__(self, text: str, *, any_case: bool = False) -> None:
        lines = [line.rstrip("\r") for line in composed(text).split("\n")]
        starts = range(0, len(lines), _PATTERNS_IN_A_SET)
        sets = (_compiled(lines[start : start + _PATTERNS_IN_A_SET], any_case) for start in starts)
        self._sets = [(patterns, ignores) for patterns, ignores in sets if ignores]

    def ignores(self, path: str) -> bool | None:
        """What the last pattern that matches says, if any does. A folder's path ends with `/`."""
        for patterns, ignores in self._sets[::-1]:
            if matches := patterns.Match(path.encode()):
                return ignores[int(max(matches))]
        return None


@dataclass(frozen=True)
class Scope:
    """An ignore file, and where it stands."""

    file: IgnoreFile
    inside: str = ""
    """Its folder's path in the project."""
    above: str = ""
    """For one outside the project: the project's path from there."""


def is_ignored(scopes: Sequence[Scope], path: str) -> bool:
    """The scopes go from the outermost to the innermost, which has the last word."""
    for scope in reversed(scopes):
        if (ignores := scope.file.ignores(scope.above + path[len(scope.inside) :])) is not None:
            return ignores
    return False


def _compiled(lines: Sequence[str], any_case: bool) -> tuple[re2.Set, list[bool]]:
    """The patterns, and for each whether it ignores or takes back."""
    options = re2.Options()
    options.log_errors, options.case_sensitive = False, not any_case
    # For git, too, a `?` is one byte.
    options.encoding = re2.Options.Encoding.LATIN1
    # RE2 may fill all that it is given, and a project can have thousands of these.
    options.max_mem = _MEMORY_BYTES + _MEMORY_BYTES_PER_CHAR * sum(map(len, lines))
    patterns, signs = re2.Set.FullMatchSet(options), []
    for line in lines:
        # Git passes over a pattern that is not valid, too.
        with suppress(ValueError, re2.error):
            regex, ignores = GitIgnoreSpecPattern.pattern_to_regex(_spelt_out(line))
            if regex is not None:
                patterns.Add(regex.encode())
                signs.append(bool(ignores))
    try:
        patterns.Compile()
    except re2.error:
        raise ProjectRefused("A .gitignore's patterns are too intricate. Simplify them.") from None
    return patterns, signs


def _spelt_out(pattern: str) -> str:
    """For stars at the end, pathspec gives an expression that matches only a path's beginning."""
    trimmed = pattern[:MAX_PATH_CHARS].rstrip(" ")
    # A backslash keeps one space.
    pattern = pattern[: len(trimmed) + trimmed.endswith("\\")]
    return _LAST_STARS.sub(lambda stars: stars[0] + ("/?*" if stars[1] else "?"), pattern)
