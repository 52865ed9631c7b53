"""Applies a patch that was written elsewhere: a diff, or the mails of `git format-patch`."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence

from roundtable.changes.doubts import require_a_place, require_an_effect, require_one_step
from roundtable.changes.objects import Objects, Tree, folders_above
from roundtable.changes.patches import PatchRefused, PatchTooLarge, require_small
from roundtable.changes.prefixes import outside, resolve
from roundtable.changes.sections import Section, has_end, sections_of
from roundtable.projects.exclusions import MESSAGES, reason_in_path, shown

MAX_COMMITS = 50

_MAX_HEADER_BYTES, _MAX_HEADER_SLASHES = 20_000, 200
"""Far more than two of the longest paths take. Git goes one call deeper for each folder."""
_MAIL = re.compile(rb"^(?=From [0-9a-f]{40,64} Mon Sep 17 00:00:00 2001$)", re.MULTILINE)
_MAIL_HEADER = re.compile(rb"From \S+ |(From|Date|Subject|Received|Return-Path|Delivered-To): ")
# Git and diff end their own lines with LF, also in the patch of a file that has CRLF.
_CONVERTED = re.compile(rb"^(diff --git |@@ -).*\r$", re.MULTILINE)
_BASE = (
    "A patch is applied to the last commit, not to the working tree. "
    "Commit what it builds on, or make it again with `git diff HEAD`."
)
_CAUSES = {
    r"patch failed: (.*):(\d+)": "“{}” does not have the lines that it expects at line {}",
    r"(.*): does not exist in index": "“{}” does not exist",
    r"(.*): already exists in index": "“{}” exists already",
    r"affected file '(.*)' is beyond a symbolic link": "“{}” is beneath a link",
    r"'(.*)' appears as both a file and as a directory": "“{}” would be a file and a folder",
    r"(.*): wrong type": "“{}” is another kind of file",
    r"(.*): patch does not apply": "“{}” is not the file that it was made for",
}


def apply_foreign(objects: Objects, tree: Tree, text: str) -> Tree:
    """The index holds `tree`, and afterwards the result. After a refusal it may hold a part."""
    try:
        patch = text.removeprefix("\ufeff").encode()
    except UnicodeEncodeError:
        raise PatchRefused("The patch is not valid text. Save it as UTF-8.") from None
    require_small(patch_bytes=len(patch))
    if b"\r@@ -" in patch and b"\n@@ -" not in patch:
        raise PatchRefused("The patch's lines end with CR alone. Save it with LF line ends.")
    if is_converted := bool(_CONVERTED.search(patch)):
        patch = patch.replace(b"\r\n", b"\n").removesuffix(b"\r")
    commits = [sections for each in _diffs(objects, patch) if (sections := sections_of(each))]
    if not commits:
        raise PatchRefused(
            "The patch holds no unified diff. Make it with `git diff --no-color HEAD`, "
            "`git format-patch` or `diff -ruN`."
        )
    require_small(touched_bytes=sum(each.binary_bytes for commit in commits for each in commit))
    result = tree
    for sections in commits:
        _apply(objects, result, sections, is_converted)
        result = objects.save()
    if result.id in (tree.id, objects.base.id):
        raise PatchRefused(f"The patch changes nothing. {_BASE}")
    for path in result.blobs.keys() - tree.blobs.keys():
        for each in (*folders_above(path), path):
            if reason_in_path(each, is_folder=True) == "too_deep":
                raise _too_deep(path)
    return result


def _diffs(objects: Objects, patch: bytes) -> Iterator[bytes]:
    """That of each commit. Git takes it out of a mail, which may be encoded."""
    parts = [each for each in _MAIL.split(patch) if each.strip()]
    if len(parts) > MAX_COMMITS:
        raise PatchTooLarge(f"it has more than {MAX_COMMITS} commits")
    for part in parts:
        if not _MAIL_HEADER.match(part):
            yield part
        elif objects.git.attempt("mailinfo", "-n", "message", "diff", given=part).returncode:
            raise PatchRefused("A mail in the patch cannot be read. Make it with `git diff`.")
        else:
            yield (objects.folder / "diff").read_bytes()


def _apply(objects: Objects, tree: Tree, sections: list[Section], is_converted: bool) -> None:
    require_small(files=len(sections) // 2)  # A file that becomes a link has two sections.
    for line in (line for each in sections for line in each.header):
        if len(line) > _MAX_HEADER_BYTES or line.count(b"/") > _MAX_HEADER_SLASHES:
            raise _too_deep(os.fsdecode(line))
    level, sources = resolve(sections, tree)
    require_one_step(sections, level)
    blobs = [tree.blobs.get(path or "") for path in sources]
    require_small(touched_bytes=sum(blob.size_bytes for blob in blobs if blob))
    options = ["--cached", "--whitespace=nowarn", f"-p{level}"]
    # Without this, git adds the lines of `diff -U0` at the end of the file.
    if by_number := not any(line[:1] == b" " for each in sections for line in each.body):
        options.append("--unidiff-zero")
    contents = objects.read(blob for blob in blobs if blob and blob.is_file)
    for section, blob in zip(sections, blobs, strict=True):
        if section.is_binary:
            continue
        if blob and blob.is_file:
            _match_line_ends(section, contents[blob.id], is_converted)
            require_a_place(section, blob, by_number=by_number)
            require_an_effect(section)
        elif is_converted and _was_crlf(section, tree):
            section.body = _with_ends(section.body, b"\r")
    lines = [
        line for each in sections for line in (*each.header, *each.body, *[b""] * each.is_binary)
    ]
    done = objects.git.attempt("apply", *options, given=b"\n".join([*lines, b""]))
    if done.returncode:
        raise _explained(os.fsdecode(done.stderr))


def _match_line_ends(section: Section, file: bytes, is_converted: bool) -> None:
    """Gives hunks the file's line ends, where they expect the other kind.

    Editors, mail and a browser's text field all convert them. A patch that itself converts a file
    expects the ends that the file has, and is left alone.
    """
    body = section.body
    expected = [line for at, line in enumerate(body) if line[:1] in b" -" and has_end(body, at)]
    expected_crlf = sum(line.endswith(b"\r") for line in expected)
    crlf, ends = file.count(b"\r\n"), file.count(b"\n")
    if 0 < crlf == ends and (expected_crlf < len(expected) if expected else is_converted):
        section.body = _with_ends(body, b"\r")
    elif not crlf and 0 < expected_crlf == len(expected):
        section.body = _with_ends(body, b"")


def _was_crlf(section: Section, tree: Tree) -> bool:
    """Whether a new file had CRLF before the patch was converted. Only its hash can tell."""
    ids = re.match(rb"0+\.\.([0-9a-f]+)", section.value(b"index ") or b"")
    body = _with_ends(section.body, b"\r")
    added = (
        line[1:] + b"\n" * has_end(body, at) for at, line in enumerate(body) if line[:1] == b"+"
    )
    data = b"".join(added)
    digest = hashlib.new(
        "sha1" if len(tree.id) == 40 else "sha256", b"blob %d\0%s" % (len(data), data)
    )
    return bool(ids and digest.hexdigest().startswith(ids[1].decode()))


def _with_ends(body: Sequence[bytes], end: bytes) -> list[bytes]:
    return [
        (line.removesuffix(b"\r") or b" ") + end if has_end(body, at) else line
        for at, line in enumerate(body)
    ]


def _too_deep(path: str) -> PatchRefused:
    return PatchRefused(f"The patch names “{shown(path)}”. {MESSAGES['too_deep']} Shorten it.")


def _explained(errors: str) -> PatchRefused:
    """Git's own words are not passed on, since they may hold a path on the server."""
    if invalid := re.search(r"^error: invalid path '(.*)'$", errors, re.MULTILINE):
        return outside(invalid[1])
    for pattern, cause in _CAUSES.items():
        if found := re.search(f"^error: {pattern}$", errors, re.MULTILINE):
            why = cause.format(*map(shown, found.groups()))
            return PatchRefused(f"The patch does not apply: {why}. {_BASE}")
    return PatchRefused(
        "Git cannot read the patch. Save it again straight from `git diff --binary HEAD`. "
        "`git apply --check` shows what is wrong with it."
    )
