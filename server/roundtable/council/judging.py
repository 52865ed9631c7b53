"""`until_settled`: a blind reading of whether the seats still differ.

It can only end a debate with passages that show it. In every other case the debate goes on.
"""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from roundtable.calls import Call, CallFailed, Message, Reply
from roundtable.council.agenda import Agenda, Record
from roundtable.council.caching import shared_with_other_judgements, worth_marking
from roundtable.council.masking import chat_mask, labelling
from roundtable.council.metering import Meter, announce
from roundtable.council.prompting import Prompts
from roundtable.council.shapes import judgement_shape
from roundtable.council.templates import prompt, system_prompt
from roundtable.council.transcript import Transcript
from roundtable.protocols.steps import Step, readable_turns
from roundtable.provenance.passages import split_passages
from roundtable.provenance.rules_2.proceedings import Proceedings, Said, word
from roundtable.provenance.rules_2.replies import final_object
from roundtable_schemas import limits
from roundtable_schemas.asides import Judgement, Quote
from roundtable_schemas.base import clean_text
from roundtable_schemas.events import RoundJudged
from roundtable_schemas.models import Model
from roundtable_schemas.runs import Run

MAX_REASON_CHARS = 600
MAX_QUOTES = 2 * limits.MAX_SEATS


async def judge(record: Record, agenda: Agenda, prompts: Prompts, meter: Meter, step: Step) -> None:
    run, model, after_round = record.run, agenda.model_of(step, record.run), step.round - 1
    about: dict[str, Any] = {"step": step.key, "after_round": after_round, "model": model.id}
    found, why = None, "Its reply did not show what it takes."
    if model.small:
        why = f"{model.id} is too small to judge."
    else:
        blind = await asyncio.to_thread(_as_auditable, run)
        call = await asyncio.to_thread(_call, blind, agenda, prompts, model, step)
        try:
            reply = await meter.ask(model, call, Reply(), "check", "judge")
            found = await asyncio.to_thread(_read, reply, run, blind, after_round)
        except CallFailed as error:
            why = error.failure.message
    if found is None:
        announce(record, "JUDGE_FAILED", f"The judge gave no verdict, so the debate went on. {why}")
    unknown = {"verdict": "unknown", "reason": "", "quotes": []}
    record.emit(RoundJudged(judgement=Judgement(**about, **(found or unknown))))


def _as_auditable(run: Run) -> Run:
    """The judge is blind and cites passages in Regular too."""
    turns = [
        turn.model_copy(update={"passages": turn.passages or split_passages(turn.id, turn.text)})
        for turn in run.turns
        if turn.status == "completed"
    ]
    return run.model_copy(update={"mode": "auditable", "turns": turns})


def _call(blind: Run, agenda: Agenda, prompts: Prompts, model: Model, step: Step) -> Call:
    anonymous = chat_mask([blind], agenda.models, agenda.context_note)
    by_label = labelling(prompts.budget.run, agenda.models)
    transcript = Transcript(blind, lambda text: anonymous(by_label(text)))
    system = Message("system", *system_prompt("judge", model, blind))
    task = [prompt("judgement", model, round=step.round - 1), prompts.question_again(model)]
    room = prompts.budget.room_for_turns(model, prompts.budget.count([*system.parts, *task]))
    read = readable_turns(blind, "judge")
    turns = prompts.budget.fitted(whole := [*map(transcript.tagged, read)], room)
    messages = system, Message("user", *turns, *task)
    shared = shared_with_other_judgements(step, read, blind) if turns == whole else []
    call = prompts.result_call(model, "judgement", messages, judgement_shape())
    return replace(call, breakpoints=worth_marking(shared, messages, model, prompts.budget))


def _read(reply: Reply, run: Run, blind: Run, after_round: int) -> dict[str, Any] | None:
    written = final_object(reply.text, ["verdict"], cut_off=reply.cut_off) or {}
    cited = Proceedings(run.question, blind.turns).passages_named(written.get("passages"))
    verdict, reason = word(written.get("verdict")), written.get("reason")
    if not _is_shown(verdict, cited, after_round):
        return None
    has_passages = run.mode == "auditable"
    quotes = [
        Quote(
            seat=e.seat, turn_id=e.turn.id, passage_id=e.id if has_passages else None, text=e.quote
        )
        for e in cited[-MAX_QUOTES:]
    ]
    reason = clean_text(reason).strip()[:MAX_REASON_CHARS] if isinstance(reason, str) else ""
    return {"verdict": verdict, "reason": reason, "quotes": quotes}


def _is_shown(verdict: str, cited: Sequence[Said], after_round: int) -> bool:
    if verdict == "settled":
        return len({each.seat for each in cited}) >= limits.MIN_SEATS
    if verdict == "nothing_new":
        return after_round > 0 and any(each.round == after_round for each in cited)
    return verdict == "differ"
