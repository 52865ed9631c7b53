"""The fields that a brief of these rules is hashed and signed with."""

from typing import Any

from roundtable.provenance.rules_2 import fields

_LOCATION = dict.fromkeys(("source_id", "path", "start", "end", "removed"), True)
_CLAIM = fields.BRIEF["items"]["__all__"] | {"severity": True, "locations": {"__all__": _LOCATION}}
_CLAIMS = {"__all__": _CLAIM}

BRIEF: dict[str, Any] = fields.BRIEF | {
    "items": _CLAIMS,
    "corrections": _CLAIMS,
    "rejected": {"__all__": fields.BRIEF["rejected"]["__all__"] | {"severity": True}},
}
