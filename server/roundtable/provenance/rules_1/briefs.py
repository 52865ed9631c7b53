"""What the rules write. `roundtable_schemas.briefs` documents the fields.

The JSON of this `Brief` is what is hashed and signed for a brief whose `rules` is 0 or 1.
"""

from typing import Literal

from pydantic import BaseModel, ConfigDict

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


class _Model(BaseModel):
    # `model_validate` then takes today's model of the same name, and drops its newer fields.
    model_config = ConfigDict(from_attributes=True, defer_build=True)


class Citation(_Model):
    turn_id: str
    passage_id: str
    cited_as: str
    quote: str
    reanchored: bool = False


class Voice(_Model):
    seat: str
    passage_ids: list[str]


class Voices(_Model):
    alone: list[Voice]
    after_debate: list[Voice]
    challenged: list[Voice]
    changed_mind: list[Voice]


class BriefItem(_Model):
    section: Section
    text: str
    support: Literal["supported", "partial", "unchecked"] = "unchecked"
    support_reason: str = ""
    low_overlap: bool = False
    citations: list[Citation]
    voices: Voices | None = None


class Verdict(_Model):
    item: int
    verdict: Literal["supported", "partial", "unsupported"]
    reason: str


class RejectedItem(_Model):
    text: str
    cites: list[str]
    reason: RejectionReason
    detail: str
    section: Section | None = None


class Omission(_Model):
    seat: str
    passage_id: str | None = None
    target: str | None = None
    quote: str | None = None


class Brief(_Model):
    items: list[BriefItem]
    rejected: list[RejectedItem]
    omitted: list[Omission] = []
    rules: int = 0
