"""The text of a box or a cell, with its lists and the looks that change its meaning."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from lxml.etree import QName
from lxml.etree import _Element as Element
from pptx.opc.package import Part

from roundtable.extraction import layout
from roundtable.extraction.docx.outline import spell
from roundtable.extraction.docx.symbols import UNKNOWN, as_drawn
from roundtable.extraction.slides.gaps import Gap

RELATIONSHIP = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"

_DEEPEST_LEVEL = 8
_BULLETS = ("buNone", "buAutoNum", "buChar", "buBlip")


@dataclass
class Writer:
    """Writes the text of one slide, and collects what could not be written."""

    part: Part
    gaps: set[Gap] = field(default_factory=set)

    def text(self, body: Element | None, inherited: Sequence[Element] = ()) -> str:
        """`inherited` holds the list styles of the box's placeholder, the nearest first."""
        if body is None:
            return ""
        styles = [*body.findall("{*}lstStyle"), *inherited]
        lines = []
        counts: dict[int, tuple[tuple[str, int], int]] = {}
        for paragraph in body.iterfind("{*}p"):
            own = paragraph.findall("{*}pPr")
            level = min(int(own[0].get("lvl", 0)) if own else 0, _DEEPEST_LEVEL)
            defaults = [each for s in styles for each in s.iterfind(f"{{*}}lvl{level + 1}pPr")]
            if not (words := layout.inline(self._spans(paragraph, defaults)).strip()):
                continue
            bullet = _bullet([*own, *defaults])
            kind = "buNone" if bullet is None else name_of(bullet)
            before = counts.get(level)
            counts = {above: count for above, count in counts.items() if above < level}
            if bullet is not None and kind == "buAutoNum":
                scheme = bullet.get("type", ""), int(bullet.get("startAt", 1))
                number = before[1] + 1 if before and before[0] == scheme else scheme[1]
                counts[level] = scheme, number
                words = f"{_label(scheme[0], number)} {words}"
            elif kind != "buNone":
                words = f"- {words}"
            lines.append("  " * level + words)
        return "\n".join(lines)

    def line(self, body: Element | None) -> str:
        return " ".join(self.text(body).split())

    def _spans(self, paragraph: Element, levels: list[Element]) -> Iterator[layout.Span]:
        defaults = [each for level in levels for each in level.iterfind("{*}defRPr")]
        for address, runs in groupby(paragraph, self._address):
            words = ""
            for run in runs:
                span = self._span(run, [*run.findall("{*}rPr"), *defaults])
                words += span.text
                yield span
            if address and words.strip() not in address:
                yield layout.Span(f" ({address})")

    def _span(self, run: Element, looks: list[Element]) -> layout.Span:
        if name_of(run) == "br":
            return layout.Span("\n")
        if next(run.iter("{*}oMath"), None) is not None:
            self.gaps.add(Gap.EQUATION)
            return layout.Span("[Equation]")
        baseline = float(_first(looks, "baseline", "0").rstrip("%"))
        return layout.Span(
            self._with_signs(run.findtext("{*}t") or "", looks),
            "raised" if baseline > 0 else "lowered" if baseline < 0 else "",
            _first(looks, "strike", "noStrike") != "noStrike",
        )

    def _with_signs(self, text: str, looks: list[Element]) -> str:
        font, symbol_font = (
            _first([each for look in looks for each in look.iterfind(tag)], "typeface", "")
            for tag in ("{*}latin", "{*}sym")
        )
        shown = as_drawn(text, font, symbol_font)
        if UNKNOWN in shown:
            self.gaps.add(Gap.SYMBOL)
        return shown

    def _address(self, run: Element) -> str:
        link = self.part.rels.get(setting(run, "{*}rPr/{*}hlinkClick", f"{RELATIONSHIP}id"))
        return link.target_ref if link and link.is_external else ""


def name_of(element: Element) -> str:
    return QName(element).localname if isinstance(element.tag, str) else ""


def setting(element: Element, path: str, attribute: str = "val") -> str:
    found = element.find(path)
    return "" if found is None else found.get(attribute, "")


def is_true(value: str | None) -> bool:
    return value in ("1", "true")


def _first(elements: list[Element], attribute: str, default: str) -> str:
    return next((value for each in elements if (value := each.get(attribute))), default)


def _bullet(levels: list[Element]) -> Element | None:
    return next((each for level in levels for each in level if name_of(each) in _BULLETS), None)


def _label(scheme: str, number: int) -> str:
    """A scheme is named like `alphaLcParenR` or `romanUcPeriod`."""
    form = {"alpha": "Letter", "roman": "Roman"}.get(scheme[:5], "")
    label = spell(number, ("upper" if "Uc" in scheme else "lower") + form)
    if scheme.endswith("ParenBoth"):
        return f"({label})"
    return f"{label})" if scheme.endswith("ParenR") else f"{label}."
