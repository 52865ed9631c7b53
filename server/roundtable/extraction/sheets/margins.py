"""The author's own words in a sheet's printed header and footer, as "Amounts in thousands"."""

import re
from collections.abc import Iterable, Iterator

from roundtable.extraction.layout import Span, inline
from roundtable.extraction.sheets.cells import span_of
from roundtable.extraction.sheets.grid import Look

PAGE, FIELD = "\x01", "\x02"
"""Stand for a page's number or the count of pages, and for a name or date that is filled in."""

_NUMBERING = re.compile(
    rf"(?:\b(?:page|seite|p[aá]gina|sid[ae]|strona|страница) ?)?{PAGE}(?: ?\S{{1,3}} ?{PAGE})?"
    rf"|\({FIELD}\)|{FIELD}",
    re.IGNORECASE,
)
# A font, a colour, a size or one letter. Sensitivity labels begin with a "#" too small to see.
_CODE = re.compile(r'&("[^"]*"|K[0-9A-Fa-f+-]{6}|1#|\d{1,3}|P[+-]\d+|\[\w+\]|.)')
# Gnumeric spells its fields out, as in "&[PAGE]".
_INSERTED = {"&": "&"} | dict.fromkeys("PN[", PAGE) | dict.fromkeys("ADFGTZ", FIELD)


def own_words(role: str, spans: Iterable[Span]) -> list[str]:
    """As a line, if there are any. `role` is "header" or "footer"."""
    lines = _NUMBERING.sub(" ", inline(spans)).splitlines()
    said = [" ".join(line.split()) for line in lines if any(map(str.isalnum, line))]
    return [f"Printed {role}: {' · '.join(said)}"] if said else []


def decoded(stored: str) -> Iterator[Span]:
    """From Excel's codes, as in `&LDraft&RPage &P`. Each of the three sections is a line."""
    look = Look()
    text, *rest = _CODE.split(stored)
    yield Span(text)
    for code, text in zip(rest[::2], rest[1::2], strict=True):
        if code in ("L", "C", "R"):
            look, text = Look(), f"\n{text}"
        elif code == "S":
            look = look._replace(struck=not look.struck)
        elif code == "X":
            look = look._replace(shift="" if look.shift == "raised" else "raised")
        elif code == "Y":
            look = look._replace(shift="" if look.shift == "lowered" else "lowered")
        elif code.startswith('"'):
            look = look._replace(font=code.strip('"').partition(",")[0])
        yield span_of(_INSERTED.get(code[0], "") + text, look)
