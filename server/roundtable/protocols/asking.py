"""`may_ask`: before any protocol begins, the seats may put questions to the person.

They ask before they answer, so that their first answers are still their own, and have the facts.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

from roundtable.protocols.steps import (
    ORGANIZER,
    Bounds,
    Done,
    Protocol,
    Step,
    answer_at,
    finished_steps,
)
from roundtable_schemas import limits
from roundtable_schemas.asides import Question
from roundtable_schemas.runs import Gate, Run

QUESTIONS = "questions"
"""The key of the gate, of its stage, and of the step that chooses among the seats' questions."""

_SELECTION = Step(key=QUESTIONS, actor=ORGANIZER, task="selection", output="selection")


@dataclass(frozen=True)
class Asking:
    protocol: Protocol

    def next(self, run: Run) -> Sequence[Step] | Gate | Done:
        return still_to_ask(run) or self.protocol.next(run)

    def bounds(self, run: Run) -> Bounds:
        bounds = self.protocol.bounds(run)
        if not _is_open(run):
            return bounds
        asides = [*_inquiries(run), *[_SELECTION] * (len(run.seats) > 1)]
        return replace(bounds, hits=bounds.hits + len(asides), asides=[*asides, *bounds.asides])


def still_to_ask(run: Run) -> Sequence[Step] | Gate | None:
    if not _is_open(run):
        return None
    finished = finished_steps(run)
    if steps := [step for step in _inquiries(run) if step.key not in finished]:
        return steps
    asked = candidates(run)
    # Only a model can tell that two seats ask for the same fact in other words.
    if len({each.seat for each in asked}) > 1 and QUESTIONS not in finished:
        return [_SELECTION]
    chosen = next((each.questions for each in run.inquiries if each.step == QUESTIONS), [])
    if not (questions := _distinct(chosen or asked)[: limits.MAX_QUESTIONS]):
        return None
    title = "A question for you" if len(questions) == 1 else "Questions for you"
    return Gate(key=QUESTIONS, kind="question", title=title, after_round=-1, questions=questions)


def candidates(run: Run) -> list[Question]:
    """Every seat's first question, then every seat's second."""
    of_seats = sorted((e for e in run.inquiries if e.step != QUESTIONS), key=lambda each: each.step)
    in_turn = chain.from_iterable(zip_longest(*(each.questions for each in of_seats)))
    return _distinct(filter(None, in_turn))


def _is_open(run: Run) -> bool:
    return run.may_ask and not (run.turns or run.retries or answer_at(run, QUESTIONS))


def _inquiries(run: Run) -> list[Step]:
    return [
        Step(
            key=f"{QUESTIONS}-{seat.label}", actor=seat.label, task="questions", output="questions"
        )
        for seat in run.seats
    ]


def _distinct(questions: Iterable[Question]) -> list[Question]:
    by_words: dict[str, Question] = {}
    for question in questions:
        by_words.setdefault(re.sub(r"\W+", " ", question.text.casefold()).strip(), question)
    return [*by_words.values()]
