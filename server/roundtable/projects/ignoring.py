"""Applies .gitignore files as git does, with or without a repository.

pathspec reads the patterns, and RE2 matches them, so that an uploaded one cannot stall the server.
pathspec's own matching is not used: in it `!docs/` also takes back what is ignored inside `docs`.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import re2
from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from roundtable.projects.exclusions import composed
from roundtable.projects.limits import MAX_PATH_CHARS, ProjectRefused

_LAST_STARS = re.compile(r"(?:^!?|/)\*(\*?)(?=/?$)")


class IgnoreFile:
    def __init__(self, text: str, *, any_case: bool = False) -> None:
        options = re2.Options()
        options.log_errors, options.case_sensitive = False, not any_case
        self._patterns = re2.Set.FullMatchSet(options)
        self._ignores: list[bool] = []
        for line in composed(text).split("\n"):
            # Git passes over a pattern that is not valid, too.
            with suppress(ValueError, re2.error):
                regex, ignores = GitIgnoreSpecPattern.pattern_to_regex(_spelt_out(line))
                if regex is not None:
                    self._patterns.Add(regex)
                    self._ignores.append(bool(ignores))
        try:
            self._patterns.Compile()
        except re2.error:
            raise ProjectRefused("A .gitignore has too many patterns. Shorten it.") from None

    def __len__(self) -> int:
        return len(self._ignores)

    def ignores(self, path: str) -> bool | None:
        """What the last pattern that matches says, if any does. A folder's path ends with `/`."""
        matches = self._patterns.Match(path)
        return self._ignores[max(matches)] if matches else None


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


def _spelt_out(pattern: str) -> str:
    """For stars at the end, pathspec gives an expression that matches only a path's beginning."""
    pattern = pattern[:MAX_PATH_CHARS]
    pattern = pattern if pattern.endswith("\\ ") else pattern.rstrip()
    return _LAST_STARS.sub(lambda stars: stars[0] + ("/?*" if stars[1] else "?"), pattern)
