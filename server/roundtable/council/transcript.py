"""Lays out other people's text for a prompt, so that it cannot pass for ours."""

import html
import re

from roundtable.council.agenda import reading_order
from roundtable.council.masking import Mask
from roundtable.provenance.passages import quote
from roundtable_schemas.runs import Run
from roundtable_schemas.turns import Turn

ORGANIZER = "organizer"
"""The reader who has no seat."""

_OUR_TAGS = (
    "turn|question|context_note|earlier_question|earlier_result|earlier_summary|rejected|claim"
    "|attachment|search_results|steering_note|earlier_decision"
)
# Both are narrow, because `i < question.length` and `x[t0]` must reach a model as written.
_FORGED_TAG = re.compile(
    rf"<(?=[\s/]{{0,20}}(?:{_OUR_TAGS}|start_of_turn|end_of_turn)(?:[\s/]{{0,20}}>|\s+\w+ ?=)"
    rf"|/(?:{_OUR_TAGS})\b"
    # The control tokens of open models' chat templates.
    r"|[|｜][^\s<>]{1,40}[|｜]>)",
    re.IGNORECASE,
)
_FORGED_ID = re.compile(r"\[(\s{0,8}T\d+\.\d+\s{0,8})\]", re.IGNORECASE)
_STANCES = {"agree": "agrees with", "challenge": "challenges", "extend": "extends"}


def defuse(text: str) -> str:
    """Disarm our delimiters and passage markers, and leave all else as written."""
    return _FORGED_ID.sub(r"(\1)", _FORGED_TAG.sub("&lt;", text))


def block(tag: str, text: str) -> str:
    return f"<{tag}>\n{defuse(text)}\n</{tag}>"


def readable_turns(run: Run, reader: str, before_round: int) -> list[Turn]:
    """The turns that `reader` may see, in the order in which it sees them."""
    completed = {(turn.round, turn.seat): turn for turn in run.turns if turn.status == "completed"}
    return [
        completed[round_, label]
        for round_ in range(before_round)
        for label in reading_order(run, reader, round_)
        if (round_, label) in completed
    ]


def transcript(run: Run, reader: str, before_round: int, mask: Mask, *, small: bool) -> list[str]:
    blind = run.mode == "auditable"
    lay_out = _untagged_turn if small else tagged_turn
    roles = {seat.label: seat.role.name for seat in run.seats if seat.role}
    return [
        lay_out(turn, mask, blind=blind, own=turn.seat == reader, role=roles.get(turn.seat))
        for turn in readable_turns(run, reader, before_round)
    ]


def tagged_turn(
    turn: Turn, mask: Mask, *, blind: bool = True, own: bool = False, role: str | None = None
) -> str:
    attributes = {
        "id": turn.id if blind else None,
        "seat": turn.seat,
        "model": None if blind else turn.model,
        "role": role,
        "round": str(turn.round),
        "yours": "true" if own else None,
        "cut_off": "true" if turn.cut_off else None,
    }
    head = " ".join(f'{name}="{_attribute(value)}"' for name, value in attributes.items() if value)
    body = _numbered(turn, mask) if blind else defuse(turn.text)
    return f"<turn {head}>\n{body}\n</turn>"


def _attribute(value: str) -> str:
    return html.escape(value, quote=False).replace('"', "&quot;")


def _untagged_turn(turn: Turn, mask: Mask, *, blind: bool, own: bool, role: str | None) -> str:
    """For small models, which imitate tags. Indentation keeps the text inside its turn."""
    about = ", ".join(filter(None, [None if blind else turn.model, role]))
    who = f"Seat {turn.seat}" + (f" ({about})" if about else "") + (", you," if own else "")
    body = _numbered(turn, mask) if blind else "  " + indented(turn.text)
    return f"{who} {'replied' if turn.round else 'answered'}:\n{body}"


def indented(text: str) -> str:
    """Only the server can start a line."""
    return "\n  ".join(defuse(text).splitlines())


def _numbered(turn: Turn, mask: Mask) -> str:
    leads = {}
    if critique := turn.critique:
        leads = {p.passage_id: f"({_STANCES[p.stance]} {p.target}) " for p in critique.points}
        if critique.position:
            moved = f", moved by {', '.join(critique.moved_by)}" if critique.moved_by else ""
            leads[turn.passages[-1].id] = f"(position{moved}) "
    return "\n".join(
        f"[{passage.id}] {leads.get(passage.id, '')}{indented(mask(quote(turn, passage)))}"
        for passage in turn.passages
    )
