"""Symbol fonts draw other signs in the places of letters: in one, "mg" shows as "μg"."""

import re
from itertools import cycle

UNKNOWN = "\ufffd"

# Word stores a sign either at its place in the font, or that far into this private range.
_PRIVATE_START = 0xF000
_PRIVATE = re.compile("([\uf020-\uf0ff])")
_SYMBOL = {
    **dict(enumerate(" !∀#∃%&∋()∗+,−./0123456789:;<=>?≅", 0x20)),
    **dict(enumerate("ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼", 0x41)),
    **dict(enumerate("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…", 0xA0)),
    **dict(enumerate("⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑", 0xC4)),
}
_WINGDINGS = {0x20: " ", 0x6C: "•", 0x6F: "☐", 0x71: "☐", 0x78: "☒", 0xA7: "▪", 0xA8: "☐"}
_WINGDINGS |= {0x4A: "☺", 0xE0: "→", 0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑"}
FONTS: dict[str, dict[int, str]] = {
    "Symbol": _SYMBOL,
    "Wingdings": _WINGDINGS,
    "Wingdings 2": {0x20: " ", 0x4F: "✗", 0x50: "✓", 0x52: "☑", 0x54: "☒", 0xA3: "☐"},
    "Wingdings 3": {0x20: " "},
    "Webdings": {0x20: " ", 0x61: "✓", 0x72: "✗"},
    "Marlett": {0x20: " ", 0x61: "✓", 0x72: "✗"},
}


def as_drawn(text: str, font: str, symbol_font: str) -> str:
    """For slides and drawings, whose text has a second font for the signs in the private range."""
    fonts = cycle([font, symbol_font or font])
    return "".join(map(as_shown, _PRIVATE.split(text), fonts))


def as_shown(text: str, font: str) -> str:
    """In Unicode, with `UNKNOWN` for each sign that is not listed here."""
    if font not in FONTS:
        return _PRIVATE.sub(UNKNOWN, text)
    places = (ord(each) - _PRIVATE_START if _PRIVATE.match(each) else ord(each) for each in text)
    return "".join(
        FONTS[font].get(place, UNKNOWN) if 0x20 <= place <= 0xFF else chr(place) for place in places
    )
