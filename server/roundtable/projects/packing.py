"""A ZIP of a snapshot, for a server elsewhere. Only what seats may read leaves this machine.

Beside the folder it holds a manifest: the diff, and what was left out or masked.
"""

import io
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated
from zipfile import ZIP_DEFLATED, ZipFile

from pydantic import BaseModel, Field, PositiveInt, ValidationError

from roundtable.errors import SetupError
from roundtable.projects import limits
from roundtable.projects.exclusions import Reason, shown
from roundtable.projects.filtering import Filter, masked_file
from roundtable.projects.folders import read_folder
from roundtable.projects.hunks import require_small
from roundtable.projects.limits import ProjectRefused, ProjectTooLarge, ZipTooLarge
from roundtable.projects.reading import Changes
from roundtable.settings import load_settings
from roundtable.snapshots import ChangedFile, Hunk, lines_of
from roundtable_schemas.base import clean_text
from roundtable_schemas.projects import GitRevision

MANIFEST = ".roundtable-snapshot.json"
MAX_MANIFEST_BYTES = 2 * limits.MAX_DIFF_BYTES
MAX_MANIFEST_VALUES = 2_000_000

_TOP = "project"


class _Manifest(BaseModel):
    name: str
    left_out: dict[str, Reason]
    masked: dict[str, list[PositiveInt]]
    base: GitRevision | None
    changed: list[ChangedFile]
    changed_left_out: Annotated[int, Field(ge=0, le=limits.MAX_ENTRIES)]


def pack(folder: Path, diff: str | None) -> bytes:
    """It can take seconds, and raises a `Refusal` for a folder that cannot be read."""
    reading = read_folder(folder, diff, _own_data_dir())
    changes = reading.changes
    manifest = _Manifest(
        name=shown(reading.name),
        left_out={shown(path): reason for path, reason in reading.left_out.items()},
        masked=reading.masked,
        base=diff,
        changed=[*changes.files] if changes else [],
        changed_left_out=min(changes.left_out, limits.MAX_ENTRIES) if changes else 0,
    )
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        archive.writestr(MANIFEST, manifest.model_dump_json())
        for path, file in reading.files.items():
            archive.writestr(f"{_TOP}/{path}", file.text)
    if packed.tell() > limits.MAX_ZIP_BYTES:
        raise ZipTooLarge
    return packed.getvalue()


def _own_data_dir() -> Path | None:
    try:
        return load_settings().data_dir
    except SetupError:
        # To ask a server elsewhere, this machine's settings need not be in order.
        return None


def add_manifest(data: bytes | None, project: Filter) -> None:
    """Anyone can write a manifest, so its diff passes the filter too."""
    # Before parsing, because each value becomes an object.
    if data is None or sum(map(data.count, (b",", b"[", b"{"))) > MAX_MANIFEST_VALUES:
        raise ProjectTooLarge("its diff and the list of what was left out are too long to send")
    try:
        manifest = _Manifest.model_validate_json(data)
    except ValidationError:
        raise _mismatch() from None
    reading = project.reading
    reading.name = manifest.name
    reading.left_out = manifest.left_out | reading.left_out
    for path in manifest.masked.keys() & reading.files.keys():
        reading.masked[path] = manifest.masked[path] + reading.masked.get(path, [])
    if manifest.base is not None:
        changed = {file.path: file for file in manifest.changed}
        hunks = [hunk for file in changed.values() for hunk in file.hunks]
        size_bytes = sum(len(line) for hunk in hunks for line in hunk.lines)
        require_small(files=len(changed), size_bytes=size_bytes)
        kept = [*_filtered(changed, project)]
        left_out = manifest.changed_left_out + len(changed) - len(kept)
        reading.changes = Changes(manifest.base, kept, left_out)


def _filtered(changed: dict[str, ChangedFile], project: Filter) -> Iterator[ChangedFile]:
    for path, file in sorted(changed.items()):
        new = project.reading.files.get(path)
        is_in_place = (new is None) == (file.status == "deleted")
        if is_in_place and project.allows(path) and project.allows(file.old_path or path):
            yield replace(file, hunks=[*_masked(file, lines_of(new.text) if new else [])])


def _masked(file: ChangedFile, new_lines: list[str]) -> Iterator[Hunk]:
    """The new side is taken from the snapshot, and the old side is masked as one text."""
    given = [line for hunk in file.hunks for line in hunk.lines]
    if any(line[:1] not in (" ", "+", "-") or "\n" in line for line in given):
        raise _mismatch()
    old_side = clean_text("\n".join(line[1:] for line in given if line[0] != "+"))
    old_lines, last = iter(masked_file(old_side)[0].text.split("\n")), 0
    for hunk in file.hunks:
        lines = []
        for sign, number, _ in hunk.numbered():
            old = "" if sign == "+" else next(old_lines)
            if sign == "-" and 0 < number <= limits.MAX_FILE_BYTES:
                lines.append(sign + old)
            elif sign != "-" and last < number <= len(new_lines):
                lines.append(sign + new_lines[number - 1])
                last = number
            else:
                raise _mismatch()
        yield replace(hunk, lines=lines)


def _mismatch() -> ProjectRefused:
    return ProjectRefused(f"The ZIP's {MANIFEST} is damaged, or does not fit its files.")
