"""The result of an Auditable run."""

from typing import Literal

from roundtable_schemas.base import Contract

Section = Literal[
    "answer", "agreement", "disagreement", "insight", "risk", "open_question", "next_step"
]
RejectionReason = Literal[
    "MALFORMED",
    "NO_CITATION",
    "UNKNOWN_TURN",
    "UNKNOWN_PASSAGE",
    "TURN_NOT_CITABLE",
    "SINGLE_VOICE",
    "FIGURE_NOT_IN_SOURCE",
    "UNSUPPORTED",
]


class Citation(Contract):
    turn_id: str
    passage_id: str
    cited_as: str
    """What the organizer wrote."""
    quote: str
    """Cut from the stored turn by the server."""
    reanchored: bool = False
    """Whether the organizer named a passage that plainly did not match, and this one does."""


class BriefItem(Contract):
    section: Section
    text: str
    support: Literal["supported", "partial", "unchecked"] = "unchecked"
    citations: list[Citation]


class RejectedItem(Contract):
    text: str
    cites: list[str]
    reason: RejectionReason
    detail: str
    """The reason in plain words, naming the citation or figure at fault."""
    section: Section | None = None


class Omission(Contract):
    """Dissent that the brief left out."""

    seat: str
    passage_id: str | None = None


class Brief(Contract):
    items: list[BriefItem]
    rejected: list[RejectedItem]
    omitted: list[Omission] = []
