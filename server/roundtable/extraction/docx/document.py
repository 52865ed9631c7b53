"""Puts the parts of a DOCX in reading order: headers, body, notes, footers."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from roundtable.extraction.docx.looks import Looks
from roundtable.extraction.docx.markdown import Findings, Writer
from roundtable.extraction.docx.omissions import PICTURES, only_pictures
from roundtable.extraction.docx.outline import Outline
from roundtable.extraction.docx.package import Package, is_on
from roundtable.extraction.results import Extracted, check_pages, corrupt, unsupported


def read(data: bytes) -> Extracted:
    package = Package(data)
    main = package.main_part()
    root = package.xml(main) if main in package else None
    # Visio drawings, XPS files and others are packed in the same way.
    if not package.has_folder("word") and (root is None or root.tag != "document"):
        raise unsupported("in an Office format that cannot be read", "Save it as PDF")
    pages = _pages(package)
    check_pages(pages or 0)
    if root is None or root.find("body") is None:
        raise corrupt("a Word document")

    styles = _linked(package, main, "styles")
    outline = Outline(styles, _linked(package, main, "numbering"))
    findings = Findings(outline, Looks(styles), root.find("background") is not None)
    # Some programs write several bodies, and Word shows them all.
    writer = Writer(findings, package.links(main))
    text = "\n\n".join(filter(None, map(writer.write, root.findall("body"))))
    if not text and PICTURES in findings.warnings:
        raise only_pictures()
    unshown = _unshown_margins(package, main, root)
    sections = [
        *_margins(package, main, "header", findings, unshown),
        text,
        *_notes(package, main, findings),
        *_margins(package, main, "footer", findings, unshown),
    ]
    text = "\n\n".join(filter(None, sections))
    return Extracted("docx", text, pages, warnings=sorted(findings.warnings))


def margins(role: str, texts: Iterable[str]) -> list[str]:
    """Each section has its own headers and footers, and they are mostly the same."""
    return [f"[{role.title()}]\n{text}\n[End of {role}]" for text in dict.fromkeys(texts) if text]


def _linked(package: Package, source: str, role: str) -> Element:
    paths = package.targets(source, role)
    return package.xml(paths[0]) if paths else Element(role)


def _pages(package: Package) -> int | None:
    """As Word counted them when it last saved. Other programs may give no count."""
    count = _linked(package, "", "extended-properties").findtext("Pages", "").strip()
    return int(count) or None if count.isdecimal() else None


def _unshown_margins(package: Package, main: str, root: Element) -> set[str]:
    """Word keeps the headers and footers of first and even pages after they are switched off."""
    sections, links = list(root.iter("sectPr")), package.links(main)
    is_shown = {
        "first": any(is_on(section, "titlePg") for section in sections),
        "even": is_on(_linked(package, main, "settings"), "evenAndOddHeaders"),
    }
    paths: dict[bool, set[str]] = {True: set(), False: set()}
    for reference in (each for section in sections for each in section):
        if link := links.get(reference.get("id", "")):
            paths[is_shown.get(reference.get("type", ""), True)].add(link.target)
    return paths[False] - paths[True]


def _margins(
    package: Package, main: str, role: str, findings: Findings, unshown: set[str]
) -> list[str]:
    texts = (
        Writer(findings, package.links(path)).write(package.xml(path))
        for path in package.targets(main, role)
        if path not in unshown
    )
    return margins(role, texts)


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
