"""Reads a project from a ZIP. Nothing is unpacked to disk."""

import io
import re
import stat
import struct
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from roundtable.projects import limits
from roundtable.projects.exclusions import Reason, is_clutter, reason_in_path
from roundtable.projects.filtering import Filter, Kind
from roundtable.projects.limits import ProjectRefused, ZipTooLarge
from roundtable.projects.packing import MANIFEST, MAX_MANIFEST_BYTES, add_manifest
from roundtable.projects.reading import Reading

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_UNICODE_PATH = 0x7075
_DAMAGE = BadZipFile, zlib.error, struct.error, EOFError, ValueError, OverflowError
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")


def read_zip(file_name: str, data: bytes) -> Reading:
    if len(data) > limits.MAX_ZIP_BYTES:
        raise ZipTooLarge
    # `ZipFile` would make an object of each entry before they could be counted.
    if data.count(b"PK\x01\x02") > limits.MAX_ENTRIES:
        raise _too_many()
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            return _read(re.split(r"[/\\]", file_name)[-1], archive)
    except (*_DAMAGE, NotImplementedError):
        raise ProjectRefused("This is not a ZIP file, or it is damaged. Make it again.") from None


def _read(file_name: str, archive: ZipFile) -> Reading:
    root, strays = _tree(archive)
    manifest = root.inside.pop(MANIFEST, None)
    name = re.sub(r"(?i)\.zip$", "", file_name)
    # Most ZIPs hold the folder itself. One that holds only `.claude` must not lose that name.
    match [*root.inside.values()]:
        case [top] if top.kind == "folder" and not reason_in_path(top.name, is_folder=True):
            root, name = top, top.name
    project = Filter(name)
    project.reading.left_out |= strays
    project.walk(root)
    if manifest and manifest.kind == "file":
        add_manifest(manifest.read(MAX_MANIFEST_BYTES), project)
    return project.reading


@dataclass(slots=True)
class _InZip:
    archive: ZipFile
    name: str
    kind: Kind = "folder"
    info: ZipInfo = field(init=False)
    inside: dict[str, "_InZip"] = field(default_factory=dict)

    def children(self) -> Iterable["_InZip"]:
        return self.inside.values()

    def read(self, most_bytes: int = limits.MAX_FILE_BYTES) -> bytes | None:
        if self.info.file_size > most_bytes:
            return None
        if self.info.flag_bits & _ENCRYPTED:
            raise ProjectRefused("This ZIP is encrypted. Make it again without a password.")
        # `ZipFile` unpacks the other methods without a bound.
        if self.info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise ProjectRefused("This ZIP has an unusual compression. Make it with Deflate.")
        with self.archive.open(self.info) as file:
            # With a size, no more than that is unpacked, whatever the entry really holds.
            return file.read(self.info.file_size + 1)


def _tree(archive: ZipFile) -> tuple[_InZip, dict[str, Reason]]:
    """The entries as folders, and those that have no place among them."""
    root, nodes = _InZip(archive, ""), 0
    strays: dict[str, Reason] = {}
    for info in archive.infolist():
        path = _name_of(info).replace("\\", "/")
        parts = [part for part in path.split("/") if part not in ("", ".")]
        if _ABSOLUTE.match(path) or ".." in parts:
            if parts:
                strays[path] = "outside"
            continue
        if any(map(is_clutter, parts)):
            continue
        # The filter leaves out what is this deep, so the rest of the path needs no nodes.
        kept, node = parts[: limits.MAX_DEPTH + 2], root
        for depth, part in enumerate(kept, 1):
            kind = _kind_of(info, path) if depth == len(parts) else "folder"
            if part not in node.inside:
                node.inside[part] = _InZip(archive, part, kind)
                node.inside[part].info = info
                nodes += 1
            elif not kind == node.inside[part].kind == "folder":
                node.inside[part].kind = "duplicate"
            node = node.inside[part]
        if nodes > limits.MAX_ENTRIES:
            raise _too_many()
    return root, strays


def _kind_of(info: ZipInfo, path: str) -> Kind:
    mode = stat.S_IFMT(info.external_attr >> 16)
    if path.endswith("/") or mode == stat.S_IFDIR:
        return "folder"
    return "file" if mode in (0, stat.S_IFREG) else "link" if mode == stat.S_IFLNK else "special"


def _name_of(info: ZipInfo) -> str:
    """Finder and `zip` write UTF-8 without saying so. Old Windows wrote code page 437."""
    if info.flag_bits & _UTF8_NAME:
        return info.orig_filename
    with suppress(UnicodeError):
        return (_unicode_path(info.extra) or info.orig_filename.encode("cp437")).decode()
    return info.orig_filename


def _unicode_path(extra: bytes) -> bytes | None:
    """7-Zip and WinRAR put the name here too, after a version and a checksum."""
    position = 0
    while position + 4 <= len(extra):
        tag, size = struct.unpack_from("<HH", extra, position)
        position += 4 + size
        if tag == _UNICODE_PATH:
            return extra[position - size + 5 : position]
    return None


def _too_many() -> ProjectRefused:
    return ZipTooLarge(f"{limits.MAX_ENTRIES:,} files and folders")
