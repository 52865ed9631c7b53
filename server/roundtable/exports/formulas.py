"""Reads a LaTeX formula into the few shapes that both a PDF and a DOCX can set."""

import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

MAX_FORMULA_CHARS = 2_000
MAX_FORMULA_DEPTH = 20

# A comment would hide the rest of its line, and a character's number could name a control.
_MISREAD = re.compile(r"(?<!\\)%|&#|\\unicode")
_OPENING, _CLOSING = set("([{⟨⌊⌈"), set(")]}⟩⌋⌉")
_ACCENTS = {
    "^": "\u0302",
    "~": "\u0303",
    "¯": "\u0304",
    "―": "\u0305",
    "˙": "\u0307",
    "¨": "\u0308",
    "→": "\u20d7",
}


@dataclass(frozen=True)
class Math:
    """
    | Kind | Parts |
    |---|---|
    | symbol, operator, text | none, only `text` |
    | row | any number |
    | fraction, stack | upper, lower |
    | root | radicand, index |
    | scripts, limits | base, lower, upper |
    | accent | base, with the combining mark as `text` |
    | fenced | opening, body, closing |
    | table, aligned | rows, whose parts are the cells |
    """

    kind: Literal[
        "symbol", "operator", "text", "row", "fraction", "stack", "root",
        "scripts", "limits", "accent", "fenced", "table", "aligned",
    ]  # fmt: skip
    parts: Sequence["Math"] = ()
    text: str = ""


_NOTHING = Math("row")


def read_formula(source: str) -> Math | None:
    """None unless all of it is understood: half a formula would say something else."""
    if len(source) > MAX_FORMULA_CHARS or _MISREAD.search(source):
        return None
    try:
        return _read(convert_to_element(source, display="block"), 0)
    except Exception:
        # The converter's errors have no common base.
        return None


def _read(element: Element, depth: int) -> Math:
    if depth > MAX_FORMULA_DEPTH:
        raise ValueError("Nested too deeply.")
    parts = [_read(child, depth + 1) for child in element]
    text = html.unescape(element.text or "")
    match element.tag, parts:
        case "mi" | "mo", [] if text == "&" != element.text:
            # `\&`, and not the mark of alignment.
            return Math("text", text=text)
        case "mi" | "mo" | "mn", [] if not (text.startswith("\\") and text[1:].isalpha()):
            is_name = len(text) > 1 and text.isalpha()
            return Math("operator" if is_name else "symbol", text=text)
        case "mtext", [] if not re.search(r"\\[a-zA-Z]", text):
            for special in "&%$#_{}":
                text = text.replace(f"\\{special}", special)
            return Math("text", text=text)
        case "mspace", []:
            return Math("text", text="\n" if element.get("linebreak") else "\u2009")
        case "math" | "mrow" | "mstyle" | "mpadded" | "mtd", _:
            return _lines(parts)
        case "menclose", _ if element.get("notation") == "box":
            return _lines(parts)
        case "mfrac", [_, _]:
            return Math("stack" if element.get("linethickness") == "0" else "fraction", parts)
        case "msqrt", _:
            return Math("root", [_lines(parts), _NOTHING])
        case "mroot", [_, _]:
            return Math("root", parts)
        case "mover", [base, mark] if mark.text in _ACCENTS:
            return Math("accent", [base], _ACCENTS[mark.text])
        case "msub" | "munder", [base, lower]:
            return _attached(element, [base, lower, _NOTHING])
        case "msup" | "mover", [base, upper]:
            return _attached(element, [base, _NOTHING, upper])
        case "msubsup" | "munderover", [_, _, _]:
            return _attached(element, parts)
        case "mtr", _:
            return Math("row", parts)
        case "mtable", [_, *_]:
            return Math("table", parts)
    raise ValueError(f"Cannot set {element.tag} {text}.")


def _attached(element: Element, parts: list[Math]) -> Math:
    return Math("scripts" if element.tag.startswith("ms") else "limits", parts)


def _lines(parts: list[Math]) -> Math:
    """The converter leaves the `&` and line breaks of an aligned formula in one row."""
    lines = _split(parts, Math("text", text="\n"))
    if len(lines) == 1:
        return _row(part for part in parts if part != Math("symbol", text="&"))
    cells = (map(_row, _split(line, Math("symbol", text="&"))) for line in lines)
    return Math("aligned", [Math("row", list(each)) for each in cells])


def _split(parts: list[Math], separator: Math) -> list[list[Math]]:
    groups: list[list[Math]] = [[]]
    for part in parts:
        if part == separator:
            groups.append([])
        else:
            groups[-1].append(part)
    return groups


def _row(parts: Iterable[Math]) -> Math:
    """Pairs the brackets around a fraction or a table, so that they can grow with it."""
    row: list[Math] = []
    opened: list[int] = []

    def close(closing: Math) -> None:
        start = opened.pop()
        opening, *body = row[start:]
        if any(part.kind in ("fraction", "stack", "table") for part in body):
            row[start:] = [Math("fenced", [opening, Math("row", body), closing])]
        else:
            row.append(closing)

    for part in parts:
        if part.kind == "symbol" and part.text in _CLOSING and opened:
            close(part)
            continue
        if part.kind == "symbol" and part.text in _OPENING:
            opened.append(len(row))
        row.append(part)
    if opened:
        close(_NOTHING)
    return row[0] if len(row) == 1 else Math("row", row)
