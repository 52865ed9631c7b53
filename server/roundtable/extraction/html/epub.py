"""Reads an EPUB: its title and authors, then each chapter in the order of its spine."""

import posixpath
import re
from functools import partial
from io import BytesIO
from urllib.parse import unquote
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from roundtable.extraction import text
from roundtable.extraction.html.markdown import PICTURES
from roundtable.extraction.html.page import check_tags, convert
from roundtable.extraction.limits import MAX_XML_BYTES, MB
from roundtable.extraction.results import Extracted, Unreadable, check_length, unpacks_too_large

_FONT_OBFUSCATIONS = ("http://www.idpf.org/2008/embedding", "http://ns.adobe.com/pdf/enc#RC")
# In XHTML any element may close itself. An HTML parser would let `<title/>` swallow the chapter.
_SELF_CLOSED = re.compile(r"<(?!br\b)([\w:-]+)((?:\s[^<>]*)?)/>")
_CDATA_MARKS = re.compile(r"<!\[CDATA\[|\]\]>")
_PICTURE = re.compile(r"\[Picture\b.*\]")


class _Book:
    def __init__(self, data: bytes) -> None:
        self._archive = ZipFile(BytesIO(data))
        self._parts = {part.filename.lower(): part for part in self._archive.infolist()}
        self._bytes = self._tags = 0
        self._sheets: dict[str, str] = {}

    def has(self, path: str) -> bool:
        return path.lower() in self._parts

    def read(self, path: str) -> bytes:
        """Counts each reading, because a spine can name one chapter any number of times."""
        part = self._parts[path.lower()]
        self._bytes += part.file_size
        if self._bytes > MAX_XML_BYTES:
            raise unpacks_too_large(f"{MAX_XML_BYTES // MB} MB of text and markup")
        content = self._archive.read(part)
        self._tags += content.count(b"<") - content.count(b"</")
        check_tags(self._tags)
        return content

    def xml(self, path: str) -> Element:
        return fromstring(self.read(path))

    def sheet(self, chapter: str, address: str) -> str:
        path = _resolved(chapter, address)
        if path not in self._sheets and self.has(path):
            self._sheets[path] = text.read(self.read(path)).text
        return self._sheets.get(path, "")


def read(data: bytes) -> Extracted:
    book = _Book(data)
    _check_protection(book)
    path = book.xml("META-INF/container.xml").findall(".//{*}rootfile")[0].attrib["full-path"]
    package = book.xml(path)
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}

    chapters, warnings, length = [], set(), 0
    for reference in package.iterfind("{*}spine/{*}itemref"):
        item = items[reference.get("idref")]
        chapter = _resolved(path, item.attrib["href"])
        if item.get("media-type", "").startswith("image/"):
            chapters.append(f"[Picture: {posixpath.basename(chapter)}]")
            warnings.add(PICTURES)
            continue
        source = text.read(book.read(chapter))
        html = _SELF_CLOSED.sub(r"<\1\2></\1>", _CDATA_MARKS.sub("", source.text))
        page = convert(html, partial(book.sheet, chapter))
        chapters.append(page.text)
        warnings.update(source.warnings, page.warnings)
        check_length(length := length + len(page.text))
    if PICTURES in warnings and not any(_PICTURE.sub("", each).strip() for each in chapters):
        raise Unreadable(
            "FILE_SCANNED", "This book holds pictures and no text. Attach its pages as images."
        )
    whole = "\n\n".join(filter(None, [*_title_page(package), *chapters]))
    return Extracted("epub", whole, warnings=sorted(warnings))


def _check_protection(book: _Book) -> None:
    if not book.has(path := "META-INF/encryption.xml"):
        return
    methods = book.xml(path).iterfind(".//{*}EncryptedData/{*}EncryptionMethod")
    if any(method.get("Algorithm") not in _FONT_OBFUSCATIONS for method in methods):
        raise Unreadable(
            "FILE_ENCRYPTED", "This book is copy-protected (DRM). Attach a copy without protection."
        )


def _title_page(package: Element) -> list[str]:
    def values(name: str) -> list[str]:
        found = package.iterfind(f"{{*}}metadata//{{*}}{name}")
        return [" ".join(each.text.split()) for each in found if each.text]

    title, authors = ": ".join(values("title")), ", ".join(values("creator"))
    about = [convert(description).text for description in values("description")]
    return [title and f"# {title}", authors and f"By {authors}", *about]


def _resolved(base: str, address: str) -> str:
    relative = unquote(address.partition("#")[0])
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), relative)).lstrip("/")
