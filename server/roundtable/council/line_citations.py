"""Turns the paths and lines that a coding agent cites into the IDs that all other seats use."""

import re

from roundtable.council.citations import MAX_RANGE, MAX_READ
from roundtable.council.sources import Sources
from roundtable.provenance.citing import CODE
from roundtable.scanning import replaced
from roundtable.tools.readable import ReadableFiles

_LINES = r"L?(\d{1,7})(?:[-–]L?(\d{1,7})|:\d{1,5})?"
_PLACE = re.compile(rf"`?\[?(?:(.{{1,400}}?)[:#] ?)?{_LINES}\]?`?")
_BARE = re.compile(rf"(?<![\w./@+-])([\w./@+-]{{1,400}})[:#]{_LINES}")
_TOKENS = re.compile(
    rf"{CODE}"
    r"|\[[^\[\]\n]{1,400}\]\((?P<link>[^()\n]{1,400})\)"
    # A path may have brackets of its own, as app/[id]/page.tsx does.
    r"|\[(?P<brackets>(?:[^\[\]\n]|\[[^\[\]\s]{1,60}\]){1,600})\]"
    rf"|{_BARE.pattern}"
)
_LOOKS_LIKE_A_PATH = re.compile(r"[^\d\s][./]\w")


class LineCitations:
    """For one turn. `[src/a.py:12-14]` becomes `[S2.12-14]`; any other mention gets that added."""

    def __init__(self, files: ReadableFiles, sources: Sources) -> None:
        self.ids: set[str] = set()
        self.unknown: dict[str, None] = {}
        """The places in brackets that the files do not have."""
        self._files = files
        self._sources = sources
        self._left = MAX_READ

    def resolved(self, text: str) -> str:
        fence = None

        def replace(token: re.Match[str]) -> str:
            nonlocal fence
            if token["fence"]:
                fence = None if fence == token["fence"] else fence or token["fence"]
            if fence or token["fence"] or self._left <= 0:
                return token[0]
            if token["brackets"]:
                return self._in_brackets(token["brackets"])
            place = _PLACE.fullmatch(token["link"] or token[0])
            id_ = place and place[1] and self._id(place[1], place[2], place[3])
            # The link would lead nowhere, so only its words stay.
            shown = token[0][1:].partition("](")[0] if token["link"] else token[0]
            return f"{shown} [{id_}]" if id_ else token[0]

        return replaced(_TOKENS, replace, text)

    def _in_brackets(self, listed: str) -> str:
        ids, others, path = [], [], ""
        for written in map(str.strip, re.split("[,;]", listed)):
            place = _PLACE.fullmatch(written)
            # In "a.py:3, 9" the second is a line of the same file.
            path = (place[1] or path) if place else ""
            if place and path and (id_ := self._id(path, place[2], place[3])):
                ids.append(id_)
                continue
            others.append(written)
            # As in "[see a.py:3 and b.py:9]".
            if found := [*filter(None, (self._id(*each) for each in _BARE.findall(written)))]:
                ids += found
                continue
            if path in self._files or _LOOKS_LIKE_A_PATH.search(path):
                self.unknown[written] = None
        if not ids:
            return f"[{listed}]"
        return " ".join(f"[{', '.join(each)}]" for each in (ids, others) if each)

    def _id(self, written: str, first: str, last: str | None) -> str | None:
        self._left -= 1
        if (path := self._files.find(written)) is None:
            return None
        source = self._sources.of_path(path)
        asked = range(int(first), int(last or first) + 1)
        # A range may be too long, begin on a blank line of an attachment, or run past a file's end.
        if not (numbers := [number for number in asked[:MAX_RANGE] if number in source.texts]):
            return None
        self.ids.add(source.about.id)
        return f"{source.about.id}.{numbers[0]}" + f"-{numbers[-1]}" * (len(numbers) > 1)
