"""A shortcut for the usual number formats: xlfmt parses its code anew for each of 100,000 cells."""

import re
from decimal import ROUND_HALF_UP, Decimal, localcontext
from functools import cache
from typing import NamedTuple

from xlfmt import format_value

_MOST_DIGITS = 400
"""The largest number that a cell can hold, with all the decimals that it can display."""
_PROBE = 10**12
_ONE_FIGURE = re.compile(r"(\D*)(1[0,]*)(?:\.(0+))?(\D*)")
_DEPENDS_ON_VALUE = re.compile(r"\.0*[#?]|/")
"""Optional decimals or a fraction."""


class _Template(NamedTuple):
    before: str
    after: str
    power: int
    """Of ten: 2 for a percentage, and -3 for thousands."""
    step: Decimal
    spec: str

    def filled(self, size: Decimal) -> str:
        return f"{self.before}{size.quantize(self.step, ROUND_HALF_UP):{self.spec}}{self.after}"


def formatted(value: Decimal, code: str) -> str:
    """What xlfmt gives for one section and a value of 0 or more, with its padding taken out."""
    with localcontext(prec=_MOST_DIGITS):
        template = _template(code)
        if template and (size := value.scaleb(template.power)) >= 1:
            return template.filled(size)
        return by_xlfmt(value, code)


def by_xlfmt(value: Decimal, code: str) -> str:
    return " ".join(format_value(value, code).split())


@cache
def _template(code: str) -> _Template | None:
    """Learnt from how xlfmt displays a large number, and checked on a small one."""
    found = _ONE_FIGURE.fullmatch(by_xlfmt(Decimal(_PROBE), code))
    if not found or _DEPENDS_ON_VALUE.search(code):
        return None
    before, whole, decimals, after = found.groups("")
    power = whole.count("0") - str(_PROBE).count("0")
    step = Decimal(1).scaleb(-len(decimals))
    template = _Template(before, after, power, step, ",f" if "," in whole else "f")
    holds = all(
        template.filled(Decimal(size)) == by_xlfmt(Decimal(size).scaleb(-power), code)
        for size in (1, 1_234_567)
    )
    return template if holds else None
