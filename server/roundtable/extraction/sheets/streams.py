"""Goes through a large XML part piece by piece. As one tree, it could fill the memory."""

from collections.abc import Iterator
from io import BytesIO
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from roundtable.extraction.limits import MAX_XML_TAGS
from roundtable.extraction.results import unpacks_too_large


class Parts:
    def __init__(self, data: bytes) -> None:
        self._zip = ZipFile(BytesIO(data))
        listed = self._zip.infolist()
        self._entries = {each.filename.replace("\\", "/").lower(): each for each in listed}
        self._tags = 0

    def __contains__(self, path: str) -> bool:
        return path in self._entries

    def read(self, path: str) -> bytes:
        """`path` is in lower case. All that is read counts toward one limit on tags."""
        with self._zip.open(self._entries[path]) as part:
            content = part.read(self._entries[path].file_size)
        self._tags += content.count(b"<")
        if self._tags > MAX_XML_TAGS:
            raise unpacks_too_large(f"{MAX_XML_TAGS:,} pieces of text and formatting")
        if b"<!DOCTYPE" in content:
            raise ValueError("No spreadsheet has a DOCTYPE, whose entities can expand without end.")
        return content


def elements(content: bytes) -> Iterator[Element]:
    """Each as it ends. The caller clears those that it is done with."""
    return (element for _, element in iterparse(BytesIO(content)))
