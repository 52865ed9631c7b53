"""The folders that an assistant may ask about. Only the command line adds one."""

import os
from collections.abc import Sequence
from itertools import count, takewhile
from pathlib import Path

from roundtable.client.protocol import Folder
from roundtable.errors import InvalidRequest
from roundtable.projects.git import is_repository
from roundtable_schemas.base import clean_text
from roundtable_schemas.problems import FieldError


class Folders:
    def __init__(self, paths: Sequence[Path] = ()) -> None:
        self._paths: dict[str, Path] = {}
        for path in dict.fromkeys(each.resolve() for each in paths):
            name = clean_text(path.name)
            names = (name if number == 1 else f"{name}-{number}" for number in count(1))
            self._paths[next(each for each in names if each not in self._paths)] = path

    @property
    def names(self) -> list[str]:
        return [*self._paths]

    @property
    def has_repository(self) -> bool:
        return any(map(is_repository, self._paths.values()))

    def name_of(self, path: Path) -> str:
        return next(name for name, each in self._paths.items() if each == path)

    def choose(self, project: str | None, diff: str | None) -> Folder | None:
        """By its name, or by its own path. What the assistant wrote is compared, never opened."""
        if project is None:
            if diff is not None:
                raise self._refusal("is needed with diff.")
            return None
        by_path = {str(path): path for path in self._paths.values()}
        written = os.path.normpath(Path.cwd() / project)
        if path := self._paths.get(project) or by_path.get(written):
            return Folder(path, diff)
        raise self._refusal("is not on offer.")

    def _refusal(self, why: str) -> InvalidRequest:
        offered = f"Give one of: {', '.join(self._paths)}." if self._paths else "There is none."
        remedy = "Only the user can add one, with `roundtable mcp --project DIR`."
        return InvalidRequest(FieldError(field="project", message=f"{why} {offered} {remedy}"))


def default_folders() -> list[Path]:
    """The working directory, if it is in a repository: some clients start us at home, or at `/`."""
    here, home = Path.cwd(), Path.home().resolve()
    below_home = takewhile(lambda each: not home.is_relative_to(each), [here, *here.parents])
    return [here] if any((each / ".git").exists() for each in below_home) else []
