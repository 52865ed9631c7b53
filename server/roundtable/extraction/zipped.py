"""The parts of a format that is a zip of XML files."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from roundtable.extraction.limits import MAX_XML_TAGS
from roundtable.extraction.results import unpacks_too_large


def entries_of(archive: ZipFile) -> dict[str, ZipInfo]:
    """By path in lower case. Part names ignore case, and some Windows zippers write backslashes."""
    return {each.filename.replace("\\", "/").lower(): each for each in archive.infolist()}


class Parts:
    def __init__(self, data: bytes) -> None:
        self._zip = ZipFile(BytesIO(data))
        self._entries = entries_of(self._zip)
        self._tags = 0

    def __contains__(self, path: str) -> bool:
        return path in self._entries

    def read(self, path: str) -> bytes:
        """`path` is in lower case. All that is read counts toward one limit on tags."""
        entry = self._entries[path]
        # With these two, zipfile stops at the declared size, so an understated one gains nothing.
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise ValueError("No office program compresses this way.")
        with self._zip.open(entry) as part:
            content = part.read(entry.file_size)
        self._tags += content.count(b"<")
        if self._tags > MAX_XML_TAGS:
            raise unpacks_too_large(f"{MAX_XML_TAGS:,} pieces of text and formatting")
        return content
