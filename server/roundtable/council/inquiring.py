"""Gathers the seats' questions for the person."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from roundtable.calls import Call, CallFailed, Message, Reply
from roundtable.council.agenda import Agenda, Record
from roundtable.council.metering import Meter, announce
from roundtable.council.prompting import Prompts
from roundtable.council.shapes import selection_shape
from roundtable.council.templates import prompt, system_prompt
from roundtable.council.transcript import indented
from roundtable.protocols.asking import candidates
from roundtable.protocols.steps import Step
from roundtable.provenance.rules_2.replies import final_object
from roundtable_schemas import limits
from roundtable_schemas.asides import Inquiry, Question
from roundtable_schemas.base import clean_text
from roundtable_schemas.events import InquiryFinished
from roundtable_schemas.models import Model
from roundtable_schemas.runs import Run

MAX_QUESTION_CHARS = 400
"""A longer text is no question that someone answers in a line, and is left out."""


async def gather_questions(
    record: Record, agenda: Agenda, prompts: Prompts, meter: Meter, step: Step
) -> None:
    """A seat that fails here asks nothing, and still answers."""
    model = agenda.model_of(step, record.run)
    call, listed, why = await asyncio.to_thread(prompts.turn, step, model), None, ""
    try:
        listed = await _listed(
            await meter.ask(model, call, Reply(), "check", "questions"), "questions"
        )
    except CallFailed as error:
        why = f" {error.failure.message}"
    if listed is None:
        message = f"Seat {step.actor} ({model.id}) could not say whether it has questions.{why}"
        announce(record, "QUESTIONS_FAILED", message)
    texts = (" ".join(clean_text(each).split()) for each in listed or [] if isinstance(each, str))
    usable = [text for text in texts if 0 < len(text) <= MAX_QUESTION_CHARS]
    # The other seats will read them beside the answers.
    questions = [
        Question(text=prompts.mask(text), seat=step.actor)
        for text in usable[: limits.MAX_QUESTIONS]
    ]
    record.emit(InquiryFinished(inquiry=Inquiry(step=step.key, questions=questions)))


async def choose_questions(
    record: Record, agenda: Agenda, prompts: Prompts, meter: Meter, step: Step
) -> None:
    """The organizer picks by number, so the words stay the seats'. It may fail, and pick none."""
    model, asked, numbers = agenda.model_of(step, record.run), candidates(record.run), None
    call = await asyncio.to_thread(_selection, record.run, prompts, model, asked)
    with suppress(CallFailed):
        numbers = await _listed(await meter.ask(model, call, Reply(), "check", "selection"), "keep")
    real = (each for each in numbers or [] if type(each) is int and 0 < each <= len(asked))
    kept = [asked[number - 1] for number in dict.fromkeys(real)]
    record.emit(InquiryFinished(inquiry=Inquiry(step=step.key, questions=kept)))


def _selection(run: Run, prompts: Prompts, model: Model, asked: Sequence[Question]) -> Call:
    listed = "\n".join(f"{n}. {indented(each.text)}" for n, each in enumerate(asked, 1))
    task = prompt("selection", model, questions=listed, most=limits.MAX_QUESTIONS)
    messages = (
        Message("system", *system_prompt("selector", model, run)),
        Message("user", prompts.question_again(model), task),
    )
    return prompts.result_call(model, "selection", messages, selection_shape(small=model.small))


async def _listed(reply: Reply, key: str) -> list[object] | None:
    written = await asyncio.to_thread(final_object, reply.text, [key], cut_off=reply.cut_off)
    listed = (written or {}).get(key)
    return listed if isinstance(listed, list) else None
