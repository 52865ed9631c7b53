"""Lays out other people's text for a prompt, so that it cannot pass for ours."""

import html
import re
from collections.abc import Mapping, Sequence

from roundtable.council.masking import Mask
from roundtable.provenance.passages import quote
from roundtable.scanning import replaced
from roundtable_schemas.runs import Run
from roundtable_schemas.turns import Slice, Turn

_OUR_TAGS = (
    "turn|question|context_note|earlier_question|earlier_result|earlier_summary|rejected|claim"
    "|attachment|search_results|tool_results|steering_note|earlier_decision|earlier_turn|source_text"
    "|change_plan|change_report"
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
# Seats cite sources in their sentences, so a source's ID is forged only where it begins a line.
_FORGED_SOURCE = re.compile(
    r"(?:^|(?<=[\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]))( {0,8})\[( {0,8}S\d+\.\d+ {0,8})\]",
    re.IGNORECASE | re.MULTILINE,
)
_STANCES = {"agree": "agrees with", "challenge": "challenges", "extend": "extends"}


def defuse(text: str) -> str:
    """Disarm our delimiters and passage markers, and leave all else as written."""
    if "<" in text:
        text = replaced(_FORGED_TAG, lambda _: "&lt;", text)
    if "[" not in text:
        return text
    text = replaced(_FORGED_SOURCE, lambda id_: f"{id_[1]}({id_[2]})", text)
    return replaced(_FORGED_ID, lambda id_: f"({id_[1]})", text)


def block(tag: str, text: str) -> str:
    return f"<{tag}>\n{defuse(text)}\n</{tag}>"


class Transcript:
    """A run's turns as models read them. Each turn is masked and numbered once for all readers."""

    def __init__(self, run: Run, mask: Mask) -> None:
        self._mask = mask
        self._blind = run.mode == "auditable"
        self._roles = {seat.label: seat.role.name for seat in run.seats if seat.role}
        self._bodies: dict[str, str] = {}

    def read_by(self, reader: str, turns: Sequence[Turn], *, small: bool) -> list[str]:
        lay_out = self._untagged if small else self.tagged
        return [
            lay_out(turn, own=turn.seat == reader, role=self._roles.get(turn.seat))
            for turn in turns
        ]

    def tagged(self, turn: Turn, *, own: bool = False, role: str | None = None) -> str:
        attributes = {
            "id": turn.id if self._blind else None,
            "seat": turn.seat,
            "model": None if self._blind else turn.model,
            "role": role,
            "round": str(turn.round),
            "yours": "true" if own else None,
            "cut_off": "true" if turn.cut_off else None,
        }
        return tagged("turn", attributes, self.body(turn))

    def _untagged(self, turn: Turn, *, own: bool, role: str | None) -> str:
        """For small models, which imitate tags. Indentation keeps the text inside its turn."""
        about = ", ".join(filter(None, [None if self._blind else turn.model, role]))
        who = f"Seat {turn.seat}" + (f" ({about})" if about else "") + (", you," if own else "")
        body = self.body(turn) if self._blind else "  " + indented(turn.text)
        return f"{who} {'replied' if turn.round else 'answered'}:\n{body}"

    def body(self, turn: Turn) -> str:
        if turn.id not in self._bodies:
            self._bodies[turn.id] = (
                _numbered(turn, self._mask) if self._blind else defuse(turn.text)
            )
        return self._bodies[turn.id]


def tagged(tag: str, attributes: Mapping[str, str | None], defused: str) -> str:
    head = " ".join(f'{name}="{_attribute(value)}"' for name, value in attributes.items() if value)
    return f"<{tag} {head}>\n{defused}\n</{tag}>"


def _attribute(value: str) -> str:
    return html.escape(value, quote=False).replace('"', "&quot;")


def indented(text: str) -> str:
    """Indents every later line, so that the text cannot start a line that looks like ours."""
    return "\n  ".join(defuse(text).splitlines())


def _numbered(turn: Turn, mask: Mask) -> str:
    leads = {}
    if critique := turn.critique:
        leads = {p.passage_id: f"({_STANCES[p.stance]} {p.target}) " for p in critique.points}
        if critique.position:
            moved = f", moved by {', '.join(critique.moved_by)}" if critique.moved_by else ""
            leads[turn.passages[len(critique.points)].id] = f"(position{moved}) "
    lines = []
    heading: Slice | None = None
    header: Slice | None = None
    for passage in turn.passages:
        for name, before, own in (
            ("heading", heading, passage.heading),
            ("table's header", header, passage.header),
        ):
            if own and own != before:
                lines.append(f"({name}) {indented(mask(turn.text[own.start : own.end]))}")
        heading, header, said = passage.heading, passage.header, quote(turn, passage)
        # A link, a range or a whole source does not show which passages it came to.
        is_plain = all(id_ in said for id_ in passage.sources)
        cites = "" if is_plain else f" (cites {', '.join(passage.sources)})"
        lines.append(f"[{passage.id}] {leads.get(passage.id, '')}{indented(mask(said))}{cites}")
    return "\n".join(lines)
