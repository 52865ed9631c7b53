"""Reads the turn and passage IDs that models write."""

import re
from dataclasses import dataclass

from roundtable.provenance.rules_1.text import nfkc

_SPELLING = re.compile(
    r"[\s\[(`*#]{0,8}T ?0*([0-9]{1,9})(?:\.0*([0-9]{1,9}))?[\s\])`*.,;]{0,8}", re.IGNORECASE
)


@dataclass(frozen=True)
class Reference:
    turn_id: str
    passage_id: str | None
    """None when the whole turn is meant."""


def read_reference(written: str) -> Reference | None:
    """Normalise harmless spellings such as `t3.2` and `[T3.2]`. None if it is no ID at all."""
    match = _SPELLING.fullmatch(nfkc(written))
    if match is None:
        return None
    turn_id = f"T{match[1]}"
    return Reference(turn_id, f"{turn_id}.{match[2]}" if match[2] else None)
