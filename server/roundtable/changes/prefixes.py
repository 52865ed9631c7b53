"""Finds the files that a patch means, under whichever prefixes its maker gave their names."""

from collections.abc import Sequence
from itertools import takewhile

from roundtable.changes.objects import Tree, quoted
from roundtable.changes.patches import PatchRefused
from roundtable.changes.sections import NEW, OLD, Section, unquoted
from roundtable.projects.exclusions import shown


def resolve(sections: Sequence[Section], tree: Tree) -> tuple[int, list[str | None]]:
    """How many folders git is to strip from names, and the old file of each section with hunks.

    A section that git did not write gets a header with the path that it was found to mean.
    """
    levels = {int(_has_prefixes(each)) for each in sections if each.is_git}
    if len(levels) > 1:
        raise PatchRefused(
            "Some names in the patch begin with a/ and b/, and some do not. "
            "Make all of it with one `git diff`."
        )
    level = max(levels, default=1)
    plain = [each for each in sections if not each.is_git]
    for section, path in zip(plain, _paths(plain, tree), strict=True):
        if {"", ".."} & {*path.split("/")}:
            raise outside(path)
        section.header = [
            label + (quoted("a/" * level + path) if section.name(label) else b"/dev/null")
            for label in (OLD, NEW)
        ]
    return level, [source_of(each, level) for each in sections]


def outside(path: str) -> PatchRefused:
    return PatchRefused(
        f"The patch names “{shown(path)}”, which is outside the project or inside .git. "
        "Make it with `git diff` in the repository."
    )


def _has_prefixes(section: Section) -> bool:
    names = (section.value(b"diff --git ") or b"").replace(b'"', b"")
    old, new = (section.value(b"rename " + side, b"copy " + side) for side in (b"from ", b"to "))
    if old and new:
        return names != (old + b" " + new).replace(b'"', b"")
    middle = len(names) // 2
    return names[:middle] != names[middle + 1 :]


def source_of(section: Section, level: int) -> str | None:
    if moved := section.value(b"rename from ", b"copy from "):
        return unquoted(moved)
    name = section.name(OLD)
    return name and name.split("/", level)[-1]


def target_of(section: Section, level: int) -> str:
    """The file that a section writes or deletes."""
    if moved := section.value(b"rename to ", b"copy to "):
        return unquoted(moved)
    names = section.value(b"diff --git ") or b""
    name = section.name(NEW) or section.name(OLD) or unquoted(names[len(names) // 2 + 1 :])
    return name.split("/", level)[-1]


def _paths(sections: Sequence[Section], tree: Tree) -> Sequence[str]:
    """`diff` names a file by where it lay, as in `old/x new/x`, `x.orig x` and `/tmp/x src/x`."""
    if not sections:
        return []
    pairs = [(_written(each, OLD), _written(each, NEW)) for each in sections]
    olds, news = [old or new for old, new in pairs], [new or old for old, new in pairs]
    folders = tree.folders()
    if all((old or "a/")[:2] == "a/" and (new or "b/")[:2] == "b/" for old, new in pairs):
        inner = [name[2:] for name in news]
        if any(old and new for old, new in pairs) or not folders & {name[0] for name in news}:
            return inner
    else:
        # Beside /dev/null, a name has the prefix that its side has in the other sections.
        old_top, new_top = next((_tops(old, new) for old, new in pairs if old and new), ("", ""))
        inner = [
            _common_end(old, new)
            if old and new
            else old.removeprefix(old_top) + new.removeprefix(new_top)
            for old, new in pairs
        ]

    def fits(path: str, end: str, section: Section) -> bool:
        if section.name(OLD):
            return path in tree.blobs
        top = path.removesuffix(end).removesuffix("/") if end else ""
        return bool(path) and (not top or top in folders)

    fitting = {
        tuple(paths) for paths in (inner, olds, news) if all(map(fits, paths, inner, sections))
    }
    if len(fitting) > 1:
        one, other, *_ = max((sorted({*each}) for each in zip(*fitting, strict=True)), key=len)
        raise PatchRefused(
            f"The patch could mean “{shown(one)}” or “{shown(other)}”. "
            "Make it with `git diff`, whose names leave no doubt."
        )
    # Where nothing fits, git names the file that is missing.
    return fitting.pop() if fitting else [end or new for end, new in zip(inner, news, strict=True)]


def _written(section: Section, label: bytes) -> str:
    """Empty for /dev/null. `diff -N` also names a file that does not exist."""
    name = unquoted(section.value(label) or b"")
    return "" if name == "/dev/null" else "/".join(part for part in name.split("/") if part != ".")


def _tops(old: str, new: str) -> tuple[str, str]:
    end = _common_end(old, new)
    return (old.removesuffix(end), new.removesuffix(end)) if end else ("", "")


def _common_end(old: str, new: str) -> str:
    pairs = zip(old.split("/")[::-1], new.split("/")[::-1], strict=False)
    return "/".join([part for part, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)][::-1])
