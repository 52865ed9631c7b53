"""Reads an OpenDocument text, from a copy whose styles and lists are already worked out."""

import posixpath
from collections.abc import Iterator
from io import BytesIO
from itertools import product
from xml.etree.ElementTree import Element, SubElement, tostring
from zipfile import ZipFile

from roundtable.extraction.documents import model
from roundtable.extraction.documents.odt_mending import Mender, style_name
from roundtable.extraction.documents.odt_styles import OFFICE, STYLE, TABLE, TEXT, Styles
from roundtable.extraction.docx import omissions
from roundtable.extraction.docx.package import Package, local_name
from roundtable.extraction.results import Extracted, corrupt, unpacks_too_large

MAX_ELEMENTS = 500_000
"""In the text. A page has about a hundred."""
MAX_CELLS = 250_000
"""In all tables, with their repeats and spans."""

_FO = "{urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0}"
_XLINK = "{http://www.w3.org/1999/xlink}"


def read(data: bytes) -> Extracted:
    package = Package(data)
    content = package.parse("content.xml")
    shared = package.parse("styles.xml") if "styles.xml" in package else Element("styles")
    body = content.find(f"{OFFICE}body/{OFFICE}text")
    if body is None:
        raise corrupt("an OpenDocument text")
    if sum(1 for root in (body, shared) for _ in root.iter()) > MAX_ELEMENTS:
        raise unpacks_too_large(f"{MAX_ELEMENTS:,} pieces of text and formatting")

    warnings: set[str] = set()
    named = shared.findall(f"{OFFICE}styles")
    _embed_formulas(body, package, warnings)
    mender = Mender(Styles(*named, *content.findall(f"{OFFICE}automatic-styles")), warnings)
    mender.mend(body)
    margins = Mender(Styles(*named, *shared.findall(f"{OFFICE}automatic-styles")), warnings)
    # A table's own style can start a page too.
    started = {each.get(f"{STYLE}master-page-name", "") for each in content.iter(f"{STYLE}style")}
    for role, margin in _margins(shared, mender.page_styles | started):
        margins.mend(margin)
        SubElement(body, f"{TEXT}p").text = model.STORY + role
        body.extend(margin)
    if sum(map(_cells, body.iter(f"{TABLE}table-row"))) > MAX_CELLS:
        raise unpacks_too_large(f"{MAX_CELLS:,} table cells")
    return model.assemble("odt", model.stories(_packed(body), "odt", warnings), warnings)


def _embed_formulas(body: Element, package: Package, warnings: set[str]) -> None:
    """An object is a folder of its own, which the copy will not have."""
    for each in body.findall(".//{*}object"):
        path = posixpath.normpath(f"{each.get(f'{_XLINK}href')}/content.xml").lower()
        if path in package and local_name((root := package.parse(path)).tag) == "math":
            each.append(root)
        elif each.find("{*}math") is None:
            warnings.add(omissions.EMBEDDED)


def _margins(shared: Element, used: set[str]) -> Iterator[tuple[str, Element]]:
    """Templates bring page styles that no page has, with headers of their own."""
    pages = {each.get(f"{STYLE}name", ""): each for each in shared.iter(f"{STYLE}master-page")}
    used = used | {"Standard" if "Standard" in pages else next(iter(pages), "")}
    used |= {pages[name].get(f"{STYLE}next-style-name", "") for name in used & pages.keys()}
    for margin in (margin for name, page in pages.items() if name in used for margin in page):
        role = local_name(margin.tag).partition("-")[0]
        if role in ("header", "footer") and margin.get(f"{STYLE}display") != "false":
            yield role, margin


def _cells(row: Element) -> int:
    def extent(element: Element, name: str) -> int:
        return max(int(element.get(f"{TABLE}number-{name}", 1)), 1)

    return extent(row, "rows-repeated") * sum(
        extent(cell, "columns-repeated")
        * extent(cell, "columns-spanned")
        * extent(cell, "rows-spanned")
        for cell in row
    )


def _packed(body: Element) -> bytes:
    root = Element(f"{OFFICE}document-content")
    styles = SubElement(root, f"{OFFICE}automatic-styles")
    looks = product(("paragraph", "text"), ("", "raised", "lowered"), (False, True))
    for family, shift, struck in looks:
        names = {f"{STYLE}name": style_name(shift, struck), f"{STYLE}family": family}
        properties = {
            f"{_FO}font-weight": "bold" if shift == "raised" else "normal",
            f"{_FO}font-style": "italic" if shift == "lowered" else "normal",
            f"{STYLE}text-line-through-style": "solid" if struck else "none",
        }
        style = SubElement(styles, f"{STYLE}style", names)
        SubElement(style, f"{STYLE}text-properties", properties)
    SubElement(root, f"{OFFICE}body").append(body)
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        archive.writestr("content.xml", tostring(root, "utf-8"))
    return packed.getvalue()
