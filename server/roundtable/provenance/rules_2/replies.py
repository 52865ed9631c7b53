"""Finds the JSON object in a reply that may also hold prose, fences or an echo of the example.

The parser is our own because signed bundles are verified with it: what a library makes of broken
JSON changes with its version. It reads the reply once, and can stop and go on while it streams.
"""

import json
import re
from collections.abc import Collection
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from roundtable.provenance.rules_2.escapes import read_backslash

MAX_DEPTH = 20

_OBJECT_START = re.compile(r'\{(?=\s{0,200}")')
_SWALLOWED_START = re.compile(r'\{\s{0,200}"\Z')
_TOKEN = re.compile(
    r'(?P<space>\s+)|(?P<mark>[][{}:,"])'
    r"|(?P<scalar>true|false|null|NaN|-?Infinity"
    r"|-?(?:0|[1-9][0-9]{0,99})(?:\.[0-9]{1,100})?(?:[eE][-+]?[0-9]{1,9})?)"
)
_PLAIN = re.compile(r'[^"\\]+')
_LAST_WORD = re.compile(r"[\w.+-]{1,200}\Z")


def final_object(text: str, keys: Collection[str], *, cut_off: bool) -> dict[str, Any] | None:
    """The last object that has one of `keys`. Braces inside strings do not confuse it.

    If the reply was cut off inside a later object, what is whole of that one is returned. An entry
    of a list is whole only if it was closed.
    """
    reader = Reader(keys)
    reader.advance(text, len(text))
    return (cut_off and (reader.unfinished(whole_entries=True) or reader.broken)) or reader.found


@dataclass
class _Open:
    """An object or a list that is not closed yet. It holds only its finished values."""

    values: dict[str, Any] | list[Any]
    expects: Literal["key", "colon", "value", "comma"]
    key: str = ""


class Reader:
    def __init__(self, keys: Collection[str]) -> None:
        self._keys = keys
        self._open: list[_Open] = []
        self._string: list[str] | None = None
        self._string_start = 0
        self._reached = 0
        self.found: dict[str, Any] | None = None
        """The last object with one of the keys that was closed."""
        self.broken: dict[str, Any] | None = None
        """What was whole of a later one, when it stopped being JSON."""

    def advance(self, text: str, stop: int) -> None:
        """Reads on to `stop`, or just past it. `text` begins with all that was read before."""
        while self._reached < stop:
            if self._string is not None:
                self._read_in_string(self._string, text, stop)
            elif self._open:
                self._read_token(text)
            elif start := _OBJECT_START.search(text, self._reached):
                self._open.append(_Open({}, "key"))
                self._reached = self._string_start = start.end()
            else:
                self._reached = stop

    def fork(self) -> Self:
        """A reader at the same place, which can go on without moving this one."""
        fork = copy(self)
        fork._open = [replace(each, values=copy(each.values)) for each in self._open]
        if self._string is not None:
            self._string = ["".join(self._string)]
            fork._string = [*self._string]
        return fork

    def unfinished(self, *, whole_entries: bool) -> dict[str, Any] | None:
        """The outermost open object with one of the keys, as far as it has been read."""
        inner: Any = None
        if self._string is not None and self._open[-1].expects == "value" and not whole_entries:
            # The other half of a last surrogate may yet arrive.
            inner = _joined(self._string).removesuffix("\ufffd")
        outermost = None
        for each in reversed(self._open):
            values = copy(each.values)
            if isinstance(values, list):
                values += [] if inner is None or whole_entries else [inner]
            else:
                values |= {} if inner is None else {each.key: inner}
                outermost = values if self._is_wanted(values) else outermost
            inner = values
        return outermost

    def _is_wanted(self, values: dict[str, Any]) -> bool:
        return any(key in values for key in self._keys)

    def _read_in_string(self, pieces: list[str], text: str, stop: int) -> None:
        if plain := _PLAIN.match(text, self._reached, stop):
            pieces.append(plain[0])
            self._reached = plain.end()
        elif text[self._reached] == "\\":
            meant, self._reached = read_backslash(text, self._reached)
            pieces.append(meant)
        else:
            self._string, self._reached = None, self._reached + 1
            if (inside := self._open[-1]).expects == "key":
                inside.key, inside.expects = _joined(pieces), "colon"
            else:
                self._add(_joined(pieces))

    def _read_token(self, text: str) -> None:
        if _LAST_WORD.match(text, self._reached) and not text.endswith(("true", "false")):
            # A number at the very end may have lost digits.
            self._reached = len(text)
        elif (token := _TOKEN.match(text, self._reached)) and self._take(token):
            self._reached = token.end()
        else:
            self._give_up(text)

    def _take(self, token: re.Match[str]) -> bool:
        """False if the token cannot stand here."""
        inside, mark = self._open[-1], token["mark"]
        in_list = isinstance(inside.values, list)
        next_entry: Literal["key", "value"] = "value" if in_list else "key"
        if mark == '"' and inside.expects in ("key", "value"):
            self._string, self._string_start = [], token.end()
        elif mark == ":" and inside.expects == "colon":
            inside.expects = "value"
        elif mark == "," and inside.expects == "comma":
            inside.expects = next_entry
        elif mark == ("]" if in_list else "}") and inside.expects in ("comma", next_entry):
            self._close()
        elif mark in ("{", "[") and inside.expects == "value" and len(self._open) < MAX_DEPTH:
            self._open.append(_Open({}, "key") if mark == "{" else _Open([], "value"))
        elif token["scalar"] and inside.expects == "value":
            self._add(json.loads(token[0]))
        else:
            return bool(token["space"])
        return True

    def _add(self, value: object) -> None:
        inside = self._open[-1]
        if isinstance(inside.values, list):
            inside.values.append(value)
        else:
            inside.values[inside.key] = value
        inside.expects = "comma"

    def _close(self) -> None:
        values = self._open.pop().values
        # An object without the keys may be a wrapper around the one that is wanted.
        if isinstance(values, dict) and self._is_wanted(values):
            self.found, self.broken = values, None
        if self._open:
            self._add(values)

    def _give_up(self, text: str) -> None:
        whole = self.unfinished(whole_entries=True)
        if whole and any(whole.get(key) for key in self._keys):
            self.broken = whole
        self._open = []
        # A string that was never closed ends at the first quote of the next object.
        if start := _SWALLOWED_START.search(text, self._string_start, self._reached):
            self._reached = start.start()


def _joined(pieces: list[str]) -> str:
    """The round trip joins the halves of a surrogate pair, and turns a lone half into U+FFFD."""
    return "".join(pieces).encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
