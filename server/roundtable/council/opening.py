"""How a run's prompts begin: the instructions, the files, the history and the question.

A reader's opening is the same in every round, so that providers' caches can serve it.
"""

import json

from roundtable.calls import Message
from roundtable.council.agenda import Agenda
from roundtable.council.budget import COMPACT_AT, SMALL_HISTORY_TOKENS, Budget
from roundtable.council.direction import asked_about, prior_art, role_or_focus, steering_notes
from roundtable.council.history import history, shortened
from roundtable.council.last_debate import last_debate
from roundtable.council.masking import Mask
from roundtable.council.materials import Materials
from roundtable.council.needs import Needs
from roundtable.council.sources import Sources
from roundtable.council.templates import prompt, system_prompt
from roundtable.council.transcript import block, defuse
from roundtable.council.unconcluded import unconcluded_turns
from roundtable.protocols.steps import ORGANIZER
from roundtable.tools.writing import Draft
from roundtable_schemas.models import Model
from roundtable_schemas.runs import Run

RESTATED_QUESTION_CHARS = 2_000
REMINDER_CHARS = 200
SPARE_TOKENS = 100
"""Parts that are counted one by one may come to a little more together."""
WORDS_PER_TOKEN = 0.6
TOLERATED_DRIFT = 1.2
"""The calibration may grow so much in a run before its opening is cut anew."""


class Opening:
    def __init__(self, agenda: Agenda, sources: Sources, mask: Mask, budget: Budget) -> None:
        self._run, self._agenda, self._sources, self._mask = budget.run, agenda, sources, mask
        self._budget = budget
        steady = _as_at_the_start(budget, agenda)
        self.materials = Materials(agenda, sources, steady)
        earlier_sources = (source for each in agenda.earlier for source in each.sources)
        self._has_sources = any([sources.of_files, agenda.tools, *earlier_sources])
        turns, self.earlier_turns_are_whole = unconcluded_turns(
            agenda.earlier, mask, steady, steady.room_for_earlier_turns()
        )
        exchanges = agenda.exchanges.of(agenda.earlier, mask, turns, read_in=self._run)
        # One history for all: the seats are to answer the same question with the same knowledge.
        most = SMALL_HISTORY_TOKENS if budget.has_small_reader else None
        self._history, self.history_is_whole = history(mask(_summary(agenda)), exchanges, most)
        self._history += self._last_debate(steady)

    def messages(self, reader: str, model: Model) -> tuple[Message, Message]:
        is_seat = reader != ORGANIZER
        user = self.materials.parts(model, is_seat=is_seat)
        if self._history:
            user += [prompt("history", model), *self._history]
        images = tuple(self.materials.sight.images) if is_seat and model.images else ()
        system = Message("system", *self._instructions(reader, model))
        return system, Message("user", *user, *self._question(model), images=images)

    def needs(self, budget: Budget) -> Needs:
        count, model = budget.count, self._agenda.organizers[0]
        own, earlier = self.materials.tokens(budget)
        earlier += count([self._agenda.context_note, *self._history])
        instructions = count(system_prompt("organizer", model, self._run))
        result = budget.bounds.result or "conclusion"
        instructions += count(prompt(name, model) for name in ("history", result))
        if self._has_sources:
            instructions += count([prompt("citing", model)])
        if self._run.project and result == "brief":
            instructions += count([prompt("findings", model)])
        readers = [ORGANIZER, *(seat.label for seat in self._run.seats)]
        instructions += max(count(role_or_focus(self._run, reader, model)) for reader in readers)
        notes = steering_notes(self._run, model, self._mask)
        again = asked(model, self._run, RESTATED_QUESTION_CHARS)
        question = count([*self._question(model), *notes, again])
        return Needs(earlier, own, question, instructions, budget.planned())

    def _instructions(self, reader: str, model: Model) -> list[str]:
        is_seat = reader != ORGANIZER
        system = system_prompt("seat" if is_seat else "organizer", model, self._run)
        system += role_or_focus(self._run, reader, model)
        if self._has_sources:
            system.append(prompt("citing" if is_seat else "reporting_sources", model))
        if is_seat and model.agent and self._agenda.readable:
            may_write = isinstance(self._agenda.readable, Draft)
            system.append(prompt("agent_writing" if may_write else "agent", model))
        # Under a cap the limit changes from round to round, so there it goes with the task.
        if is_seat and self._run.max_cost_usd is None:
            system += be_brief(model, self._budget.tight_limit(None))
        if note := self._agenda.context_note.strip():
            system.append(prompt("context_note", model, note=block("context_note", note)))
        return system

    def _question(self, model: Model) -> list[str]:
        names = [json.dumps(each.name, ensure_ascii=False) for each in self._run.attachments]
        attached = [defuse(f"Attached to this question: {', '.join(names)}.")] if names else []
        return [
            *prior_art(self._run, model, self._mask),
            *attached,
            *asked_about(self._run, self._agenda, model, self._mask),
            asked(model, self._run, len(self._run.question)),
        ]

    def _last_debate(self, budget: Budget) -> list[str]:
        """It gets only room that is free, so it never makes a chat compact or a run too long."""
        # One seat's answer is in the history whole, and must not hide the debate before it.
        debates = (r for r in reversed(self._agenda.earlier) if r.turns and len(r.seats) > 1)
        last = self._agenda.asked_about or next(debates, None)
        if last is None or budget.has_small_reader:
            return []
        about = block("earlier_question", shortened(last.question, REMINDER_CHARS))
        lead = prompt("last_debate", self._agenda.organizers[0])
        if not (self._agenda.earlier and last is self._agenda.earlier[-1]):
            lead = f"{prompt('older_debate', self._agenda.organizers[0])}\n{about}"
        free = int(budget.window * COMPACT_AT) - self.needs(budget).total - SPARE_TOKENS
        room = min(free, budget.room_for_earlier_turns()) - budget.count([lead])
        transcript = self._agenda.exchanges.transcript(last, self._mask)
        blocks = last_debate(last, transcript, self._sources.in_files, self._mask, budget, room)
        return [lead, *blocks] if blocks else []


def asked(model: Model, run: Run, most_chars: int) -> str:
    question = shortened(run.question, most_chars)
    # A small model answers a tagged question in tags of its own.
    return f"Question: {defuse(question)}" if model.small else block("question", question)


def be_brief(model: Model, tokens: int | None) -> list[str]:
    if model.small or not tokens:
        return []
    return [prompt("terse", model, words=f"{round(tokens * WORDS_PER_TOKEN, -1):.0f}")]


def _summary(agenda: Agenda) -> str:
    at_hand = (*agenda.files, *agenda.readable.attachments.values())
    shown = {name for file in at_hand for name in (file.name, *file.copies.values())}
    if not (gone := sorted({*agenda.folded_files} - shown)):
        return agenda.summary
    names = prompt("folded_files", agenda.organizers[0], names=", ".join(gone))
    return f"{agenda.summary}\n\n{names}"


def _as_at_the_start(budget: Budget, agenda: Agenda) -> Budget:
    """Each call moves the calibration a little, and with it every place where a text is cut."""
    first = (
        Budget(budget.run.model_copy(update={"calls": []}), agenda) if budget.run.calls else budget
    )
    return first if budget.calibration() <= first.calibration() * TOLERATED_DRIFT else budget
