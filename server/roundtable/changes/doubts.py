"""Refuses a patch that git would apply without complaint, but perhaps not as its maker meant."""

import re
from collections.abc import Sequence

from roundtable.changes.objects import Blob
from roundtable.changes.patches import PatchRefused
from roundtable.changes.prefixes import source_of, target_of
from roundtable.changes.sections import NEW, OLD, Section, has_end
from roundtable.projects.exclusions import shown

_BARE_INSERTION = re.compile(rb"@@ -\d+,0 ")


def require_one_step(sections: Sequence[Section], level: int) -> None:
    """Git deletes before it writes, so a file that is written and then deleted or moved stays.

    It does take a further edit of a file, and a new file or link in place of a deleted one.
    """
    exists: dict[str, bool] = {}
    for section in sections:
        source, target = source_of(section, level), target_of(section, level)
        is_made = section.value(b"rename to ", b"copy to ", b"new file ") or (
            section.name(NEW) and not section.name(OLD)
        )
        is_deleted = section.value(b"deleted file ") or (source and not section.name(NEW))
        if source not in (None, target) and not is_made:
            raise PatchRefused(
                f"The patch compares “{shown(source or '')}” with “{shown(target)}”, as "
                "`git diff --no-index` does. Make it with `diff -ruN`, or in the repository."
            )
        if source and section.value(b"rename from "):
            if source in exists:
                raise _repeated(source)
            exists[source] = False
        is_deleted = is_deleted and not is_made
        is_edit = not (is_made or is_deleted or section.value(b"new mode "))
        if target in exists and not (is_edit if exists[target] else is_made):
            raise _repeated(target)
        exists[target] = not is_deleted


def require_a_place(section: Section, blob: Blob, *, by_number: bool) -> None:
    """Lines that are added without context have only a number, which holds for one version."""
    if not (blob.size_bytes and any(map(_BARE_INSERTION.match, section.body))):
        return
    made_for = re.match(r"[0-9a-f]+", (section.value(b"index ") or b"").decode(errors="replace"))
    if not (by_number and made_for and blob.id.startswith(made_for[0])):
        raise PatchRefused(
            f"The patch adds lines to “{section.title()}” with no context, so their place is in "
            "doubt. Make it with `git diff HEAD`, without -U0."
        )


def require_an_effect(section: Section) -> None:
    body = section.body
    old, new = (
        [(line[1:], has_end(body, at)) for at, line in enumerate(body) if line[:1] not in other]
        for other in ((b"+", b"\\"), (b"-", b"\\"))
    )
    if body and old == new:
        raise PatchRefused(
            f"The patch of “{section.title()}” changes nothing. If it is to convert line ends, "
            "those were lost when it was saved or pasted. Write it with `git diff --output=FILE`."
        )


def _repeated(path: str) -> PatchRefused:
    return PatchRefused(
        f"The patch changes “{shown(path)}” more than once, as `git log -p` does, in an order that "
        "it does not tell. Make it with `git diff BASE TIP`, or with `git format-patch --stdout`."
    )
