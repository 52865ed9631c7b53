"""The zip around a DOCX: its size, its parts and the links between them."""

import posixpath
from dataclasses import dataclass
from functools import cache
from urllib.parse import unquote
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser, fromstring

from roundtable.extraction.limits import MAX_XML_BYTES, MB
from roundtable.extraction.results import unpacks_too_large
from roundtable.extraction.zipped import Parts

OFF = (None, "0", "false", "off")
"""The values of a switch that is not on. One that is there without a value is on."""


@dataclass(frozen=True)
class Link:
    role: str
    """The last word of the relationship's type, such as "header" or "hyperlink"."""
    target: str
    """A part's path, or an address outside the file."""


class Package(Parts):
    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._xml_bytes = 0

    def has_folder(self, name: str) -> bool:
        return any(path.startswith(f"{name}/") for path in self._entries)

    def main_part(self) -> str:
        """The path of the document's body."""
        return next(iter(self.targets("", "officeDocument")), "word/document.xml")

    def xml(self, path: str) -> Element:
        """A part, with namespaces dropped: Word's "strict" format differs only in those."""
        root = self.parse(path)
        for element in root.iter():
            element.tag = local_name(element.tag)
            if attributes := element.items():
                element.attrib = {local_name(name): value for name, value in attributes}
        return root

    def parse(self, path: str) -> Element:
        """A part as it is written. All parts together are held to the limits on XML."""
        self._xml_bytes += self._entries[path].file_size
        if self._xml_bytes > MAX_XML_BYTES:
            raise unpacks_too_large(f"{MAX_XML_BYTES // MB} MB of text and formatting")
        return fromstring(self.read(path), XMLParser(target=_NoDoctype()))

    def links(self, path: str) -> dict[str, Link]:
        folder, name = posixpath.split(path)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        links = {}
        for each in self.xml(listing) if listing in self._entries else ():
            target = each.get("Target", "")
            if each.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join("/", folder, unquote(target)))
                target = target.lstrip("/").lower()
            links[each.get("Id", "")] = Link(each.get("Type", "").rpartition("/")[2], target)
        return links

    def targets(self, path: str, role: str) -> list[str]:
        """The parts in this role that `path` links to, and that exist."""
        links = self.links(path).values()
        return [link.target for link in links if link.role == role and link.target in self._entries]


def setting(element: Element | None, path: str) -> str | None:
    """The value of a property such as `<w:ilvl w:val="1"/>`."""
    found = None if element is None else element.find(path)
    return None if found is None else found.get("val", "")


def is_on(element: Element | None, path: str) -> bool:
    return setting(element, path) not in OFF


class _NoDoctype(TreeBuilder):
    def doctype(self, *_: object) -> None:
        raise ValueError("Word writes no DOCTYPE, and its entities can expand without end.")


@cache
def local_name(name: str) -> str:
    return name.rpartition("}")[2]
