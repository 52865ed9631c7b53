"""What the person decided, once the council had spoken."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from roundtable_schemas import limits
from roundtable_schemas.base import CLEANED, NOT_BLANK, Body, Contract

Outcome = Literal["accept", "reject", "modify"]


class Decision(Contract):
    id: str
    chat_id: str
    run_id: str
    question: str
    """The run's, with its middle left out if it is long."""
    answer: str
    """The opening of the conclusion, or of the brief's answer: what the outcome is about."""
    outcome: Outcome
    text: str
    """The person's own words."""
    result_sha256: str
    """Of the result that they had read."""
    supersedes: str | None
    """The run's decision before this one, which stays as it was."""
    created_at: datetime


class DecisionList(Contract):
    items: list[Decision]


class NewDecision(Body):
    outcome: Outcome
    text: Annotated[
        str, Field(min_length=1, max_length=limits.MAX_DECISION_CHARS), CLEANED, NOT_BLANK
    ]
    result_sha256: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
    """The run's, as it was shown."""
    seen_ids: Annotated[list[str], Field(max_length=limits.MAX_DECISIONS_PER_RUN)] | None = None
    """The run's decisions that were shown, if any. Given this, it supersedes no other."""


class PriorArtQuery(Body):
    question: Annotated[str, Field(max_length=limits.MAX_QUESTION_CHARS), CLEANED]
