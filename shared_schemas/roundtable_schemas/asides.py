"""What a run finds out beside its turns: questions for the person, and a judge's readings."""

from typing import Literal

from roundtable_schemas.base import Contract

ANSWERS_TITLE = "Answers from the person"
"""Of the source that the answers become."""


class Question(Contract):
    """A fact that a seat needs of the person."""

    text: str
    seat: str


class Inquiry(Contract):
    """What one seat wants to know, or those of all the seats' questions that were chosen."""

    step: str
    questions: list[Question]
    """Empty if the seat had none, or its call failed."""


class Answer(Contract):
    question: str
    text: str | None
    """Empty if the person skipped it. Null in a share or a bundle that leaves out files."""


class Quote(Contract):
    """A seat's words, cut from its turn by the server."""

    seat: str
    turn_id: str
    passage_id: str | None
    """Null in Regular, where a turn has no passages."""
    text: str


class Judgement(Contract):
    """Whether the positions still differed in substance after a round."""

    step: str
    after_round: int
    model: str
    verdict: Literal["differ", "settled", "nothing_new", "unknown"]
    """`unknown` if the judge failed, or did not cite what it takes to end a debate."""
    reason: str
    """The judge's words. Empty for `unknown`."""
    quotes: list[Quote]
