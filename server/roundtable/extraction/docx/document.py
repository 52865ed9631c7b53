"""Puts the parts of a DOCX in reading order: headers, body, notes, footers."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from roundtable.extraction.docx.markdown import PICTURES, Findings, Writer
from roundtable.extraction.docx.outline import Outline
from roundtable.extraction.docx.package import Package
from roundtable.extraction.results import Extracted, Unreadable, check_pages, corrupt


def read(data: bytes) -> Extracted:
    package = Package(data)
    main = package.main_part()
    pages = _pages(package)
    check_pages(pages or 0)
    body = package.xml(main).find("body")
    if body is None:
        raise corrupt("a Word document")

    outline = Outline(_linked(package, main, "styles"), _linked(package, main, "numbering"))
    findings = Findings(outline)
    text = Writer(findings, package.links(main)).write(body)
    if not text and PICTURES in findings.warnings:
        raise Unreadable(
            "FILE_SCANNED", "This document holds pictures and no text. Attach them as images."
        )
    sections = [
        *_margins(package, main, "header", findings),
        text,
        *_notes(package, main, findings),
        *_margins(package, main, "footer", findings),
    ]
    text = "\n\n".join(filter(None, sections))
    return Extracted("docx", text, pages, warnings=sorted(findings.warnings))


def _linked(package: Package, source: str, role: str) -> Element:
    paths = package.targets(source, role)
    return package.xml(paths[0]) if paths else Element(role)


def _pages(package: Package) -> int | None:
    """As Word counted them when it last saved. Other programs may give no count."""
    count = _linked(package, "", "extended-properties").findtext("Pages", "").strip()
    return int(count) or None if count.isdecimal() else None


def _margins(package: Package, main: str, role: str, findings: Findings) -> list[str]:
    """Each section has its own headers and footers, and they are mostly the same."""
    texts = (
        Writer(findings, package.links(path)).write(package.xml(path))
        for path in package.targets(main, role)
    )
    return [f"[{role.title()}]\n{text}\n[End of {role}]" for text in dict.fromkeys(texts) if text]


def _notes(package: Package, main: str, findings: Findings) -> Iterator[str]:
    notes: dict[tuple[str, str | None], tuple[Writer, Element]] = {}
    for kind in ("footnote", "endnote"):
        for path in package.targets(main, f"{kind}s"):
            writer = Writer(findings, package.links(path))
            notes |= {(kind, note.get("id")): (writer, note) for note in package.xml(path)}
    # Only cited notes: the rest are separator lines, or belong to deleted text.
    for key, number in list(findings.notes.items()):
        if key in notes:
            writer, note = notes[key]
            yield f"[^{number}]: {writer.write(note)}"
