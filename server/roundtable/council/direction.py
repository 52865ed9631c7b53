"""How the person directs a council, as models read it: roles, focus, prior art and steering.

The person knows who sits where, so in Auditable their words are masked as a seat's are.
"""

import re

from roundtable.council.agenda import Agenda
from roundtable.council.history import shortened, unlabelled
from roundtable.council.masking import Mask
from roundtable.council.templates import prompt
from roundtable.council.transcript import block, indented
from roundtable.protocols.registry import PROTOCOLS
from roundtable.protocols.steps import ORGANIZER
from roundtable_schemas.decisions import Decision
from roundtable_schemas.models import Model
from roundtable_schemas.runs import Run

ASKED_ABOUT_CHARS = 6_000

_OUTCOMES = {"accept": "accepted", "reject": "rejected", "modify": "modified"}


def role_or_focus(run: Run, reader: str, model: Model) -> list[str]:
    """A seat's role card, or the organizer's focus. With no organizer, the seats get that too."""
    roles = {seat.label: seat.role for seat in run.seats if seat.role}
    focus = run.template.focus if run.template else ""
    if reader == ORGANIZER:
        parts = [prompt("roles", model)] if roles else []
        return [*parts, prompt("focus", model, focus=focus)] if focus else parts
    parts = [prompt("role", model, name=r.name, card=r.card)] if (r := roles.get(reader)) else []
    if focus and not PROTOCOLS[run.protocol].bounds(run).result:
        parts.append(prompt("wanted", model, focus=focus))
    return parts


def prior_art(run: Run, model: Model, mask: Mask) -> list[str]:
    told = [_set_apart("earlier_decision", mask(_told(each)), model) for each in run.prior_art]
    return [prompt("prior_art", model), *told] if told else []


def asked_about(run: Run, agenda: Agenda, model: Model, mask: Mask) -> list[str]:
    """It goes with the question, since the debate around it is shown only if there is room."""
    turns = agenda.asked_about.turns if agenda.asked_about else []
    return [
        prompt("asked_about", model, turn=_set_apart("earlier_turn", text, model))
        for turn in turns
        if turn.id == run.about_turn and (text := mask(shortened(turn.text, ASKED_ABOUT_CHARS)))
    ]


def steering_notes(run: Run, model: Model, mask: Mask) -> list[str]:
    notes = {each.after_round: mask(each.note) for each in run.steering if each.note}
    return [
        prompt("steering", model, round=round_, note=_set_apart("steering_note", note, model))
        for round_, note in notes.items()
    ]


def _set_apart(tag: str, text: str, model: Model) -> str:
    # A small model would imitate the tags.
    return f"  {indented(text)}" if model.small else block(tag, text)


def _told(decision: Decision) -> str:
    said = (
        f"That council answered: {decision.answer}\n"
        f"They {_OUTCOMES[decision.outcome]} its answer, and wrote: {decision.text}"
    )
    cited_turns = set(re.findall(r"\bT\d+(?=\.\d)", said))
    asked = f"On {decision.created_at:%Y-%m-%d} they had asked: {decision.question}"
    return f"{asked}\n{unlabelled(said, cited_turns)}"
