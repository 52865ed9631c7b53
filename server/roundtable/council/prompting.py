"""Builds each call from the files in `prompts/`.

Every call is one system message and one user message, which all chat templates accept. The user
message runs history, question, transcript, task, so that each round extends the last one's prefix
and providers' caches can serve it. It always ends on the current question.
"""

import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from string import Template

from roundtable.calls import Call, Message, Shape, estimate_tokens
from roundtable.council.agenda import Agenda
from roundtable.council.claims import cited_turns, claims
from roundtable.council.history import history, shortened
from roundtable.council.masking import Mask, mask_for, unmasked
from roundtable.council.shapes import brief_shape, critique_shape, support_shape
from roundtable.council.transcript import ORGANIZER, block, defuse, readable_turns, transcript
from roundtable_schemas.briefs import BriefItem, RejectedItem
from roundtable_schemas.models import Model
from roundtable_schemas.runs import Run

ASSUMED_WINDOW_TOKENS = 32_768
HISTORY_SHARE = 0.25
OUTPUT_SHARE = 0.25
RESTATED_QUESTION_CHARS = 2_000

# Small models run on the user's CPU, where every token written is read again by all the others.
SMALL_HISTORY_TOKENS = 600
SMALL_OUTPUT_TOKENS = {
    "answer": 200,
    "debate": 200,
    "critique": 360,
    "conclusion": 260,
    "brief": 360,
    "support": 100,
}


class Prompts:
    def __init__(self, run: Run, agenda: Agenda) -> None:
        self._run = run
        self._agenda = agenda
        seated = [agenda.models[seat.model] for seat in run.seats if seat.model in agenda.models]
        # One budget for all: the seats are to answer the same question with the same knowledge.
        budget = min(map(_history_budget, [*seated, *agenda.organizers]), default=0)
        self._mask = _mask(run, agenda)
        self._history, self.history_is_whole = history(agenda.earlier, budget, self._mask)

    def answer(self, model: Model) -> Call:
        """Round zero. It names no seat, so that every seat gets the very same messages."""
        return self._call("seat", "answer", model, [])

    def debate(self, model: Model, seat: str, round_: int) -> Call:
        return self._call("seat", "debate", model, self._seat_task("debate", model, seat, round_))

    def critique(self, model: Model, seat: str, round_: int) -> Call:
        peers = [turn for turn in readable_turns(self._run, seat, round_) if turn.seat != seat]
        task = self._seat_task("critique", model, seat, round_)
        return self._call("seat", "critique", model, task, critique_shape(peers, small=model.small))

    def conclusion(self, model: Model) -> Call:
        task = [*self._whole_transcript(model), _prompt("conclusion", model)]
        return self._call("organizer", "conclusion", model, task)

    def brief(self, model: Model) -> Call:
        turns = readable_turns(self._run, ORGANIZER, self._run.rounds + 1)
        task = [*self._whole_transcript(model), _prompt("brief", model)]
        return self._call("organizer", "brief", model, task, brief_shape(turns, small=model.small))

    def support(self, model: Model, items: Sequence[BriefItem]) -> Call:
        """The checker gets no history and no context note: a claim has to stand on its quotes."""
        turns, question = self._run.turns, self._question_again(model)
        laid_out = claims(items, turns, self._mask)
        task = [*laid_out, _prompt("support", model, count=len(items)), question]
        around = cited_turns(items, turns, self._mask)
        cap = self._cap("support", model, times=len(items))
        if sum(map(estimate_tokens, [*around, *task])) + cap > _window(model):
            around = []
        messages = Message("system", _prompt("checker", model)), Message("user", *around, *task)
        return Call(model.id, messages, cap, support_shape(len(items), small=model.small))

    def format_repair(self, model: Model, call: Call, reply: str) -> Call:
        return self._follow_up(model, call, reply, _prompt("format_repair", model))

    def brief_repair(
        self, model: Model, call: Call, reply: str, rejected: Sequence[RejectedItem]
    ) -> Call:
        listed = "\n".join(
            json.dumps(item.model_dump(exclude_none=True), ensure_ascii=False) for item in rejected
        )
        task = _prompt("brief_repair", model, rejected=block("rejected", self._mask(listed)))
        return self._follow_up(model, call, reply, task)

    def _seat_task(self, name: str, model: Model, seat: str, round_: int) -> list[str]:
        task = _prompt(name, model, seat=seat, round=round_, rounds=self._run.rounds)
        return [*transcript(self._run, seat, round_, self._mask, small=model.small), task]

    def _whole_transcript(self, model: Model) -> list[str]:
        return transcript(self._run, ORGANIZER, self._run.rounds + 1, self._mask, small=model.small)

    def _call(
        self, role: str, purpose: str, model: Model, task: list[str], shape: Shape | None = None
    ) -> Call:
        system = [_prompt(role, model)]
        if note := self._agenda.context_note.strip():
            system.append(_prompt("context_note", model, note=block("context_note", note)))
        user = [_question(model, self._run.question)]
        if self._history:
            user = [_prompt("history", model), *self._history, *user]
        if task:
            user += [*task, self._question_again(model)]
        messages = Message("system", *system), Message("user", *user)
        return Call(model.id, messages, self._cap(purpose, model), shape)

    def _cap(self, purpose: str, model: Model, *, times: int = 1) -> int:
        cap = int(_window(model) * OUTPUT_SHARE)
        if model.small:
            cap = SMALL_OUTPUT_TOKENS[purpose] * times
        return min(cap, self._agenda.max_output_tokens)

    def _follow_up(self, model: Model, call: Call, reply: str, task: str) -> Call:
        more = (
            Message("assistant", defuse(self._mask(reply))),
            Message("user", task, self._question_again(model)),
        )
        return Call(call.model, call.messages + more, call.max_tokens, call.shape)

    def _question_again(self, model: Model) -> str:
        return _question(model, shortened(self._run.question, RESTATED_QUESTION_CHARS))


def _mask(run: Run, agenda: Agenda) -> Mask:
    if run.mode != "auditable":
        return unmasked
    runs = [*agenda.earlier, run]
    ids = {seat.model for each in runs for seat in each.seats}
    ids |= {turn.answered_by for each in runs for turn in each.turns if turn.answered_by}
    models = [
        agenda.models.get(id_) or Model(id=id_, name=id_, vendor="", provider="") for id_ in ids
    ]
    subject = "\n".join([agenda.context_note, *(each.question for each in runs)])
    return mask_for(models, subject)


def _question(model: Model, question: str) -> str:
    # A small model answers a tagged question in tags of its own.
    return f"Question: {defuse(question)}" if model.small else block("question", question)


def _window(model: Model) -> int:
    return model.context_length or ASSUMED_WINDOW_TOKENS


def _history_budget(model: Model) -> int:
    return SMALL_HISTORY_TOKENS if model.small else int(_window(model) * HISTORY_SHARE)


def _prompt(name: str, model: Model, **values: object) -> str:
    return _template(name, model.small).substitute(values)


@cache
def _template(name: str, small: bool) -> Template:
    folder = files(__package__) / "prompts"
    short = folder / f"{name}.small.md"
    file = short if small and short.is_file() else folder / f"{name}.md"
    return Template(file.read_text("utf-8").strip())
