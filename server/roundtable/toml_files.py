"""Reads TOML that a person wrote, with errors that name the file and the line."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from importlib.resources.abc import Traversable
from operator import getitem
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from roundtable.errors import SetupError

MAX_FAULTS_NAMED = 5

Place = Sequence[str | int]
"""The keys and indexes that lead to a value."""


class Table(BaseModel):
    """Part of a TOML file, in which a misspelt key is an error."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, hide_input_in_errors=True, defer_build=True
    )


Shape = TypeVar("Shape", bound=Table)


@dataclass(frozen=True)
class TomlFile:
    name: str
    text: str

    @classmethod
    def open(cls, path: Traversable) -> "TomlFile":
        try:
            return cls(str(path), path.read_text("utf-8-sig"))
        except OSError as error:
            raise SetupError(f"{path} cannot be read: {error.strerror}.") from None
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise SetupError(f"{path}, line {line}: not UTF-8 text. Save it as UTF-8.") from None

    def read(self, shape: type[Shape]) -> Shape:
        try:
            return shape.model_validate(tomllib.loads(self.text))
        except tomllib.TOMLDecodeError as error:
            raise SetupError(f"{self.name} is not valid TOML: {error}") from None
        except ValidationError as error:
            faults = error.errors()[:MAX_FAULTS_NAMED]
            raise SetupError("\n".join(self.fault(f["loc"], f["msg"]) for f in faults)) from None

    def fault(self, place: Place, message: str) -> str:
        return f"{self.name}, line {self._line(place)}: {'.'.join(map(str, place))}: {message}"

    def _line(self, place: Place) -> int:
        """Where the value begins or, if it is missing, its table.

        tomllib keeps no positions, so this finds the first line without which the value is absent.
        """
        lines, whole = self.text.split("\n"), tomllib.loads(self.text)
        while not _has(whole, place):
            place = place[:-1]
        begins = 1
        for count in range(1, len(lines)):
            try:
                if _has(tomllib.loads("\n".join(lines[:count])), place):
                    break
            except tomllib.TOMLDecodeError:
                continue  # Inside a value that has several lines.
            begins = count + 1
        return begins


def _has(document: Any, place: Place) -> bool:
    try:
        reduce(getitem, place, document)
    except (LookupError, TypeError):
        return False
    return True
