"""The fields that a brief of these rules is hashed and signed with.

A field that is added to the contracts later therefore changes no digest.
"""

from typing import Any


def _only(names: str, **nested: Any) -> dict[str, Any]:
    return dict.fromkeys(names.split(), True) | nested


def _list_of(names: str, **nested: Any) -> dict[str, Any]:
    return {"__all__": _only(names, **nested)}


_CITATIONS = _list_of("turn_id passage_id cited_as quote reanchored header sources")
_VOICES = ("alone", "after_debate", "challenged", "changed_mind")
_CLAIMS = _list_of(
    "section text support support_reason low_overlap evidence",
    citations=_CITATIONS,
    standing=_list_of("seat first last passage_ids"),
    voices=dict.fromkeys(_VOICES, _list_of("seat passage_ids")),
)

BRIEF = _only(
    "rules standing_by",
    items=_CLAIMS,
    corrections=_CLAIMS,
    rejected=_list_of("text cites reason detail section conflicts_with", citations=_CITATIONS),
    omitted=_list_of("seat passage_id target quote"),
    tally=_only("answers line", seats=_list_of("seat first last passage_ids moved_by")),
    misreports=_list_of("seat passage_id quote conflicts_with reason"),
)
