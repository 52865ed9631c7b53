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


class Voice(Contract):
    seat: str
    passage_ids: list[str]
    """The seat's own passages that show it."""


class Voices(Contract):
    """Who stands where on a claim. The server derives it from the turns. A list has a seat once."""

    alone: list[Voice]
    """Cited from round zero, before they had seen each other."""
    after_debate: list[Voice]
    """Not in `alone`: cited from a later round, or agreed with or were moved by a cited passage."""
    challenged: list[Voice]
    """Challenged a cited passage."""
    changed_mind: list[Voice]
    """Cited, and have since been moved to a new position, which may or may not give it up."""


class BriefItem(Contract):
    section: Section
    text: str
    support: Literal["supported", "partial", "unchecked"] = "unchecked"
    support_reason: str = ""
    """The checker's words. Empty when unchecked."""
    low_overlap: bool = False
    """A warning for an unchecked claim: few of its words are in its quotes."""
    citations: list[Citation]
    voices: Voices | None = None
    """Null in a brief whose `rules` is 0."""


class Verdict(Contract):
    """What the checker said of one claim."""

    item: int
    """The claim's place, from 1, among those that passed the validator."""
    verdict: Literal["supported", "partial", "unsupported"]
    reason: str


class RejectedItem(Contract):
    text: str
    cites: list[str]
    reason: RejectionReason
    detail: str
    """The reason in plain words, naming the citation or figure at fault, or the checker's own."""
    section: Section | None = None


class Omission(Contract):
    """Dissent that the brief left out: a challenge or a seat that no claim cites."""

    seat: str
    passage_id: str | None = None
    """The challenge. Null when it is the whole seat that is never cited."""
    target: str | None = None
    """The passage that was challenged."""
    quote: str | None = None


class Brief(Contract):
    items: list[BriefItem]
    rejected: list[RejectedItem]
    omitted: list[Omission] = []
    rules: int = 0
    """The version of the rules that made it. At 0 there are no `voices`, and `omitted` is empty."""
