"""Goes through a large XML part piece by piece. As one tree, it could fill the memory."""

from collections.abc import Iterator
from io import BytesIO
from xml.etree.ElementTree import Element, iterparse

from roundtable.extraction import zipped


class Parts(zipped.Parts):
    def read(self, path: str) -> bytes:
        content = super().read(path)
        if b"<!DOCTYPE" in content:
            raise ValueError("No spreadsheet has a DOCTYPE, whose entities can expand without end.")
        return content


def elements(content: bytes) -> Iterator[Element]:
    """Each as it ends. The caller clears those that it is done with."""
    return (element for _, element in iterparse(BytesIO(content)))
