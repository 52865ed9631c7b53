"""Whether a file's diff does just what the fields beside it say.

Readers of diffs skip what they do not know, and `git apply` finds further patches in such text. So
this accepts only the lines that git writes for the one path, and nothing between them.
"""

import re
from collections import deque
from dataclasses import dataclass

from roundtable_schemas.changes import FilePatch

_MODE = re.compile(r"(old|new|deleted file|new file) mode ([0-7]{6})")
_INDEX = re.compile(r"index [0-9a-f]+\.\.[0-9a-f]+(?: ([0-7]{6}))?")
_HUNK = re.compile(r"@@ -[0-9]+(?:,([0-9]{1,9}))? \+[0-9]+(?:,([0-9]{1,9}))? @@.*")
_BYTES = re.compile(r"(literal|delta) [0-9]+")
_BASE_85 = re.compile(r"[A-Za-z][0-9A-Za-z!#$%&()*+;<=>?@^_`{|}~-]+")
_ESCAPES = dict(zip('\a\b\t\n\v\f\r"\\', 'abtnvfr"\\', strict=True))
_ANOTHER_PATH = "touches another path, or holds lines that are no part of git's diff of this one"


class _Unexpected(Exception):
    """A line is not one that git writes at this place."""


@dataclass
class _Effect:
    created: bool = False
    deleted: bool = False
    old_mode: str | None = None
    new_mode: str | None = None
    binary: bool = False
    added_lines: int = 0
    removed_lines: int = 0


def diff_fault(file: FilePatch) -> str:
    """Empty, or the end of a sentence that begins with the diff."""
    if not file.diff.endswith("\n"):
        return "is empty, or breaks off"
    lines, effects = deque(file.diff[:-1].split("\n")), []
    try:
        while lines:
            effects.append(_section(lines, file.path))
    except _Unexpected:
        return _ANOTHER_PATH
    except IndexError:
        return "is empty, or breaks off"
    # Git writes a file that becomes a link, or the reverse, as a deletion and an addition.
    if len(effects) > 1 and [(e.deleted, e.created) for e in effects] != [(1, 0), (0, 1)]:
        return "changes it more than once"
    wrong = [name for name, value in _fields(effects).items() if getattr(file, name) != value]
    return f"does not fit its {wrong[0]}" if wrong else ""


def _fields(effects: list[_Effect]) -> dict[str, object]:
    first, last = effects[0], effects[-1]
    fields: dict[str, object] = {
        "status": "added" if first.created else "deleted" if last.deleted else "changed",
        "old_mode": first.old_mode,
        "new_mode": last.new_mode,
        "binary": any(each.binary for each in effects),
    }
    if not fields["binary"]:
        fields["added_lines"] = sum(each.added_lines for each in effects)
        fields["removed_lines"] = sum(each.removed_lines for each in effects)
    return fields


def _section(lines: deque[str], path: str) -> _Effect:
    olds, news = _spellings(f"a/{path}"), _spellings(f"b/{path}")
    _expect(lines.popleft() in [f"diff --git {a} {b}" for a, b in zip(olds, news, strict=True)])
    effect = _modes(lines)
    if lines and lines[0] == "GIT binary patch":
        lines.popleft()
        effect.binary = True
        _read_bytes(lines)
        if lines and _BYTES.fullmatch(lines[0]):
            _read_bytes(lines)  # The reverse patch.
    elif lines and lines[0].startswith("--- "):
        for sign, names, is_absent in (
            ("---", olds, effect.created),
            ("+++", news, effect.deleted),
        ):
            allowed = [f"{sign} {name}" for name in (["/dev/null"] if is_absent else names)]
            # Git ends a name that holds a space with a tab.
            _expect(lines.popleft().removesuffix("\t") in allowed)
        _read_hunk(lines, effect)
        while lines and lines[0].startswith("@@ "):
            _read_hunk(lines, effect)
    return effect


def _modes(lines: deque[str]) -> _Effect:
    modes: dict[str, str] = {}
    while lines and (found := _MODE.fullmatch(lines[0])):
        _expect(found[1] not in modes)
        modes[found[1]] = found[2]
        lines.popleft()
    _expect([*modes] in ([], ["old", "new"], ["new file"], ["deleted file"]))
    kept = None
    if lines and (found := _INDEX.fullmatch(lines[0])):
        kept = found[1]
        lines.popleft()
    _expect(bool(kept) != bool(modes))
    return _Effect(
        created="new file" in modes,
        deleted="deleted file" in modes,
        old_mode=kept or modes.get("old") or modes.get("deleted file"),
        new_mode=kept or modes.get("new") or modes.get("new file"),
    )


def _read_hunk(lines: deque[str], effect: _Effect) -> None:
    if not (header := _HUNK.fullmatch(lines.popleft())):
        raise _Unexpected
    old, new = (int(count or 1) for count in header.groups())
    while old or new:
        sign = lines.popleft()[:1]
        old, new = old - (sign != "+"), new - (sign != "-")
        _expect(sign in (" ", "+", "-") and old >= 0 and new >= 0)
        effect.added_lines += sign == "+"
        effect.removed_lines += sign == "-"
        if lines and lines[0] == "\\ No newline at end of file":
            lines.popleft()


def _read_bytes(lines: deque[str]) -> None:
    _expect(bool(_BYTES.fullmatch(lines.popleft())))
    while line := lines.popleft():
        _expect(bool(_BASE_85.fullmatch(line)))


def _spellings(name: str) -> list[str]:
    """As git writes it with `core.quotePath`, and without."""

    def escaped(character: str, *, only_ascii: bool) -> str:
        if character in _ESCAPES:
            return f"\\{_ESCAPES[character]}"
        if character.isprintable() if character.isascii() else not only_ascii:
            return character
        return "".join(f"\\{byte:03o}" for byte in character.encode())

    forms = ("".join(escaped(each, only_ascii=only) for each in name) for only in (True, False))
    return [form if form == name else f'"{form}"' for form in forms]


def _expect(is_so: bool) -> None:
    if not is_so:
        raise _Unexpected
