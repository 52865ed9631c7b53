"""Elements of Word's XML, and formulas in it."""

from xml.etree.ElementTree import Element

from roundtable.exports.formulas import Math

_MISREAD = set("|⏞[]{}")
"""LibreOffice takes these for commands unless they are text: `|` would be drawn as "or"."""


def element(tag: str, *children: Element | None, text: str = "", **attributes: object) -> Element:
    """Attributes get the tag's prefix. A child that is None is left out."""
    prefix, colon, _ = tag.rpartition(":")
    made = Element(tag, {prefix + colon + name: str(each) for name, each in attributes.items()})
    made.extend(child for child in children if child is not None)
    if text:
        made.text = text
        if prefix in ("w", "m"):
            made.set("xml:space", "preserve")
    return made


def w(tag: str, *children: Element | None, text: str = "", **attributes: object) -> Element:
    return element(f"w:{tag}", *children, text=text, **attributes)


def m(tag: str, *children: Element | None, text: str = "", **attributes: object) -> Element:
    return element(f"m:{tag}", *children, text=text, **attributes)


def equation(math: Math) -> Element:
    return _holding("oMath", math)


def _holding(tag: str, math: Math) -> Element:
    # An empty place would be drawn as a box to type in.
    return m(tag, *(_set(math) or [m("r", m("t", text="\u200b"))]))


def _set(math: Math) -> list[Element]:
    match math.kind, math.parts:
        case "row", parts:
            return [each for part in parts for each in _set(part)]
        case "fraction" | "stack", [upper, lower]:
            bar = m("fPr", m("type", val="bar" if math.kind == "fraction" else "noBar"))
            return [m("f", bar, _holding("num", upper), _holding("den", lower))]
        case "root", [radicand, index]:
            degree = m("deg", *_set(index))
            hidden = m("radPr", m("degHide", val=int(not len(degree))))
            return [m("rad", hidden, degree, _holding("e", radicand))]
        case "scripts", [base, lower, upper]:
            given = [each for each in (m("sub", *_set(lower)), m("sup", *_set(upper))) if len(each)]
            name = "".join(each.tag.removeprefix("m:").title() for each in given)
            return [m(f"s{name}", _holding("e", base), *given)] if given else _set(base)
        case "limits", [base, Math(text="⏟"), _]:
            brace = m("groupChrPr", m("chr", val="⏟"), m("pos", val="bot"))
            return [m("groupChr", brace, _holding("e", base))]
        case "limits", [base, lower, upper]:
            inner = _set(base)
            for tag, limit in (("limLow", _set(lower)), ("limUpp", _set(upper))):
                inner = [m(tag, m("e", *inner), m("lim", *limit))] if limit else inner
            return inner
        case "accent", [base]:
            return [m("acc", m("accPr", m("chr", val=math.text)), _holding("e", base))]
        case "fenced", [opening, body, closing]:
            ends = m("dPr", m("begChr", val=opening.text), m("endChr", val=closing.text))
            return [m("d", ends, _holding("e", body))]
        case "table", rows:
            cells = ([_holding("e", cell) for cell in row.parts] for row in rows)
            return [m("m", *(m("mr", *each) for each in cells))]
        case "aligned", rows:
            return [m("eqArr", *(_holding("e", row) for row in rows))]
    is_text = math.kind != "symbol" or math.text in _MISREAD
    upright = m("rPr", m("nor")) if is_text else None
    spacing = "\u2009" * (math.kind == "operator")
    return [m("r", upright, m("t", text=f"{spacing}{math.text}{spacing}"))]
