"""Reads a web page as a document."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser

from roundtable.extraction import text
from roundtable.extraction.docx.omissions import HIDDEN
from roundtable.extraction.html.colours import ON_WHITE, Colours
from roundtable.extraction.html.flow import joined
from roundtable.extraction.html.limits import MAX_TAGS
from roundtable.extraction.html.looks import Look
from roundtable.extraction.html.markdown import Writer
from roundtable.extraction.html.styles import Styles, attribute, is_for_screens
from roundtable.extraction.results import Extracted, Unreadable, too_complex

SCRIPTS = "Scripts, and whatever they would show, were left out."

_AS_SOURCE = "To attach the page's source instead, rename the file to end in .txt."
_STYLES_APART = (
    "The page's styles are in other files, so text that they strike out, raise or hide "
    "was read as plain text. A PDF of the page would keep them."
)


@dataclass(frozen=True)
class Page:
    title: str
    text: str
    warnings: list[str]
    has_scripts: bool


def read(data: bytes) -> Extracted:
    source = text.read(data)
    page = convert(source.text)
    if not page.text:
        raise Unreadable(
            "FILE_EMPTY",
            "This page holds no text of its own: scripts or other files may supply it. "
            f"Print it to PDF in a browser and attach that. {_AS_SOURCE}",
        )
    warnings = source.warnings + [warning for warning in page.warnings if warning != HIDDEN]
    if left_out := [HIDDEN] * (HIDDEN in page.warnings) + [SCRIPTS] * page.has_scripts:
        warnings.append(" ".join([*left_out, _AS_SOURCE]))
    opens_with_title = page.text.partition("\n")[0].lstrip("# ") == page.title
    title = f"# {page.title}\n\n" if page.title and not opens_with_title else ""
    return Extracted("html", title + page.text, warnings=warnings)


def convert(source: str, linked_sheet: Callable[[str], str | None] = lambda _: None) -> Page:
    """`linked_sheet` gives the style sheet at an address, if it came in the same file."""
    check_tags(source.count("<") - source.count("</"))
    document = LexborHTMLParser(source)
    assert document.root is not None
    sheets = list(_sheets(document, linked_sheet))
    title = document.css_first("title:not(svg title)")
    has_scripts = document.css_first("script") is not None

    styles = Styles(document, [sheet for sheet in sheets if sheet])
    # Many pages hide all of themselves until a script has run, so of these only the colours count.
    colours = Colours() if None in sheets else ON_WHITE
    for node in document.css("html, body"):
        colours = colours.within(node, styles.of(node))
    writer = Writer(styles)
    body = joined(writer.blocks(document.body or document.root, Look(colours=colours), {}))
    warnings = sorted(writer.warnings) + [_STYLES_APART] * (None in sheets)
    return Page(" ".join(title.text().split()) if title else "", body, warnings, has_scripts)


def check_tags(tags: int) -> None:
    if tags > MAX_TAGS:
        raise too_complex(f"needs more than {MAX_TAGS:,} HTML tags")


def _sheets(
    document: LexborHTMLParser, linked_sheet: Callable[[str], str | None]
) -> Iterator[str | None]:
    # A service of fonts is linked like a style sheet, and does nothing to the text.
    for node in document.css("style, link[rel=stylesheet i]:not([href*='//fonts.'])"):
        if is_for_screens(attribute(node, "media")):
            yield node.text() if node.tag == "style" else linked_sheet(attribute(node, "href"))
