"""Tells the first line of a list of names and values from the header of a table of two columns.

"Client | Acme" over "Fee | 12000" has the same shape as "Item | Cost" over "Rent | 5", so only the
words can tell. A header that is taken for a pair is still read, as a row.
"""

import re
from collections.abc import Iterable

_SUBJECT = re.compile(
    r"(?:client|customer|supplier|vendor|contractor|company|tenant|landlord|buyer|seller|employee"
    r"|project|product|owner|author|contact|manager|location|status|currency|scenario)(?: name)?"
    r"|name|title|subject|prepared (?:by|for)|bill to",
    re.IGNORECASE,
)
_MEASURE = re.compile(
    r"\b(?:fee|price|cost|budget|revenue|sales|income|profit|salary|rent|deposit|rate|amount|value"
    r"|quantity|hour|day|week|month|year|term|duration|age|staff|headcount)s?\b",
    re.IGNORECASE,
)
_COMPANY = re.compile(r" (?:Ltd|Limited|Inc|LLC|LLP|PLC|plc|Corp|GmbH|AG|S\.?A|B\.?V)\.?$")
_LIKE_A_YEAR = re.compile(r"(?:19|20)\d\d")


def is_a_pair(name: str, value: str, names_below: Iterable[str]) -> bool:
    has_measures = any(map(_MEASURE.search, names_below))
    if _LIKE_A_YEAR.fullmatch(value):
        is_round = value.endswith(("00", "50"))
        return bool(name and is_round) or (has_measures and bool(_MEASURE.fullmatch(name)))
    # Under a header, "Client" would have clients below it and something measured beside it.
    is_an_instance = _COMPANY.search(value) or (has_measures and not _MEASURE.search(value))
    return bool(_SUBJECT.fullmatch(name) and is_an_instance)
