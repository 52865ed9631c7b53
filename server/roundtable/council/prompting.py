"""Builds each call of a run.

Every call is one system message and one user message, which all chat templates accept. The user
message runs files, history, question, transcript, task, so that each round extends the last one's
prefix and providers' caches can serve it. It always ends on the current question.
"""

import json
from collections.abc import Sequence
from dataclasses import replace

from roundtable.calls import Call, Message, Reply, Shape
from roundtable.council.agenda import Agenda
from roundtable.council.answers import with_answers
from roundtable.council.budget import COMPACT_AT, REJECT_AT, SMALL_HISTORY_TOKENS, Budget, window
from roundtable.council.direction import asked_about, prior_art, role_or_focus, steering_notes
from roundtable.council.evidence import cited_blocks, results_block
from roundtable.council.history import exchange, history, shortened
from roundtable.council.inlining import INLINE_TOOL
from roundtable.council.last_debate import SOURCES_SHARE, last_debate
from roundtable.council.masking import chat_mask
from roundtable.council.materials import Materials
from roundtable.council.needs import Needs
from roundtable.council.shapes import brief_shape, turn_shape
from roundtable.council.sources import Sources
from roundtable.council.templates import prompt, system_prompt
from roundtable.council.transcript import Transcript, block, defuse
from roundtable.council.unconcluded import unconcluded_turns
from roundtable.protocols.steps import ORGANIZER, Step
from roundtable.tools.writing import Draft
from roundtable_schemas.briefs import RejectedItem
from roundtable_schemas.models import Model
from roundtable_schemas.runs import Run
from roundtable_schemas.turns import Search, Turn

RESTATED_QUESTION_CHARS = 2_000
REMINDER_CHARS = 200
SPARE_TOKENS = 100
"""Parts that are counted one by one may come to a little more together."""
WORDS_PER_TOKEN = 0.6

_TO_REPAIR = {"text", "cites", "reason", "detail", "section", "severity"}


class Prompts:
    """Its work grows with the chat, so use it off the event loop."""

    def __init__(self, run: Run, agenda: Agenda, sources: Sources | None = None) -> None:
        self._run = run
        self._given = agenda
        self._agenda = agenda = with_answers(agenda, run)
        self.mask = chat_mask([*agenda.earlier, run], agenda.models, agenda.context_note)
        self._masked_answerers = _answerers(run)
        self.transcript = Transcript(run, self.mask)
        self.budget = Budget(run, agenda)
        self.sources = sources or Sources(run, agenda)
        # One history for all: the seats are to answer the same question with the same knowledge.
        most = SMALL_HISTORY_TOKENS if self.budget.has_small_reader else None
        summary = agenda.summary
        at_hand = (*agenda.files, *agenda.readable.attachments.values())
        shown = {name for file in at_hand for name in (file.name, *file.copies.values())}
        if gone := sorted({*agenda.folded_files} - shown):
            summary += f"\n\n{prompt('folded_files', agenda.organizers[0], names=', '.join(gone))}"
        turns, self.earlier_turns_are_whole = unconcluded_turns(
            agenda.earlier, self.mask, self.budget, self.budget.room_for_earlier_turns()
        )
        exchanges = [
            exchange(each, self.mask, turns.get(each.id, []), read_in=run)
            for each in agenda.earlier
        ]
        self._history, self.history_is_whole = history(self.mask(summary), exchanges, most)
        self.shortened_turns = self.shortened_sources = False
        self.materials = Materials(agenda, self.sources, self.budget)
        earlier_sources = (source for each in agenda.earlier for source in each.sources)
        self._has_sources = any([self.sources.of_files, agenda.tools, *earlier_sources])
        self._history += self._last_debate()

    def renewed(self) -> "Prompts":
        """For the next steps. The laid-out text is reused, unless there is a new name to mask."""
        if _answerers(self._run) == self._masked_answerers:
            return self
        return Prompts(self._run, self._given, self.sources)

    def needs(self) -> Needs:
        count, model = self.budget.count, self._agenda.organizers[0]
        own, earlier = self.materials.tokens()
        earlier += count([self._agenda.context_note, *self._history])
        instructions = count(system_prompt("organizer", model, self._run))
        result = self.budget.bounds.result or "conclusion"
        instructions += count(prompt(name, model) for name in ("history", result))
        if self._has_sources:
            instructions += count([prompt("citing", model)])
        if self._run.project and result == "brief":
            instructions += count([prompt("findings", model)])
        readers = [ORGANIZER, *(seat.label for seat in self._run.seats)]
        instructions += max(count(role_or_focus(self._run, reader, model)) for reader in readers)
        notes = steering_notes(self._run, model, self.mask)
        question = count([*self._question(model), *notes, self.question_again(model)])
        return Needs(earlier, own, question, instructions, self.budget.planned())

    def turn(self, step: Step, model: Model, most_tokens: int | None = None) -> Call:
        """`most_tokens` is what the run's cap pays for."""
        messages = self._of_step(step, model, most_tokens)
        size = self.budget.size(messages)
        cap = self.budget.turn_cap(model, step, size)
        shape = turn_shape(step, small=model.small)
        may_use = step.tools and model.tools and self.budget.has_room_for_tools(size + cap)
        offered = (tool for tool in self._agenda.tools if tool.is_chosen or not model.small)
        tools = tuple(tool.spec for tool in offered if may_use)
        reasoning = self._agenda.reasoning_tokens(model)
        files = self._agenda.readable if model.agent else {}
        call = Call(model.id, messages, cap, shape, tools, reasoning_tokens=reasoning, files=files)
        return self._resized(model, replace(call, may_write=step.output == "work"), messages)

    def result(self, step: Step, model: Model, most_cited: int | None = None) -> Call:
        """`most_cited` limits the tokens of the passages that the turns cite."""
        shape = None
        if step.output == "brief":
            shape = brief_shape(step.sees, small=model.small, findings=bool(self._run.project))
        messages = self._of_step(step, model, most_cited=most_cited)
        return self.result_call(model, step.output, messages, shape)

    def format_repair(self, model: Model, call: Call, reply: str, fault: str = "") -> Call:
        return self._follow_up(
            model, call, reply, "form_repair" if fault else "format_repair", fault
        )

    def brief_repair(
        self, model: Model, call: Call, reply: str, rejected: Sequence[RejectedItem]
    ) -> Call:
        listed = "\n".join(
            json.dumps(item.model_dump(include=_TO_REPAIR, exclude_none=True), ensure_ascii=False)
            for item in rejected
        )
        return self._follow_up(model, call, reply, "brief_repair", listed)

    def after_tools(self, model: Model, call: Call, reply: Reply, found: list[Search]) -> Call:
        """`call` goes on with the reply's tool calls, and a result for each."""
        [said] = self.budget.fitted([defuse(self.mask(reply.text))], self.budget.tool_tokens // 3)
        asked = Message("assistant", said, fields=reply.echo())
        results = (
            Message(
                "tool",
                results_block(search, self._agenda.wording_of(search.tool)),
                fields={"tool_call_id": each.id},
            )
            for each, search in zip(reply.tool_calls, found, strict=True)
        )
        return self._resized(model, call, (*call.messages, asked, *results))

    def without_tools(self, model: Model, call: Call, found: Sequence[Search]) -> Call:
        """The first `call` again, with what was found as plain text.

        Some servers ignore `tool_choice`, and others refuse tool messages when no tool is offered.
        """
        system, user = call.messages
        evidence = [results_block(search, self._agenda.wording_of(search.tool)) for search in found]
        is_inline = any(use.tool == INLINE_TOOL for use in found)
        task = prompt("inline_files" if is_inline else "no_more_searches", model)
        more = [*evidence, task, self._reminder(model)]
        user = Message("user", *user.parts, *more, images=user.images) if found else user
        return self._resized(model, replace(call, tools=()), (system, user))

    def _of_step(
        self,
        step: Step,
        model: Model,
        most_tokens: int | None = None,
        most_cited: int | None = None,
    ) -> tuple[Message, ...]:
        """With no task it names no seat, so that seats with no role get the very same messages."""
        reader, task = step.actor, steering_notes(self._run, model, self.mask)
        if step.output == "brief" and self._run.leads and not model.small:
            task.append(prompt("brief_led", model))
        if step.output == "brief" and self._run.project:
            task.append(prompt("findings", model))
        if step.task:
            values = {"seat": reader, "round": step.round, "rounds": self._run.rounds}
            task.append(prompt(step.task, model, **values, **step.values))
        if whole := self.transcript.read_by(reader, step.sees, small=model.small):
            others = self.budget.size(self._messages(reader, model, task))
            room = self.budget.room_for_turns(model if reader == ORGANIZER else None, others)
            share = max(room - self.budget.count(whole), int(room * SOURCES_SHARE))
            cited = self._cited(
                step.sees, model, share if most_cited is None else min(share, most_cited)
            )
            turns = self.budget.fitted(whole, room - self.budget.count(cited))
            self.shortened_turns |= turns != whole
            task = [*turns, *cited, *task]
        return self._messages(reader, model, task, most_tokens)

    def _cited(self, turns: Sequence[Turn], model: Model, room: int) -> list[str]:
        """What `turns` cite travels with them. The files are in the prompt already."""
        in_files = self.sources.in_files
        ids = {
            id_ for turn in turns for id_ in turn.sources if id_.partition(".")[0] not in in_files
        }
        if not ids:
            return []
        lead = prompt("cited", model)
        room -= self.budget.count([lead])
        blocks, are_whole = cited_blocks(self._run.sources, ids, self.mask, self.budget, room)
        self.shortened_sources |= not are_whole
        return [lead, *blocks] if blocks else []

    def _last_debate(self) -> list[str]:
        """It gets only room that is free, so it never makes a chat compact or a run too long."""
        # One seat's answer is in the history whole, and must not hide the debate before it.
        debates = (r for r in reversed(self._agenda.earlier) if r.turns and len(r.seats) > 1)
        last = self._agenda.asked_about or next(debates, None)
        if last is None or self.budget.has_small_reader:
            return []
        about = block("earlier_question", shortened(last.question, REMINDER_CHARS))
        lead = prompt("last_debate", self._agenda.organizers[0])
        if not (self._agenda.earlier and last is self._agenda.earlier[-1]):
            lead = f"{prompt('older_debate', self._agenda.organizers[0])}\n{about}"
        free = int(self.budget.window * COMPACT_AT) - self.needs().total - SPARE_TOKENS
        room = min(free, self.budget.room_for_earlier_turns()) - self.budget.count([lead])
        blocks = last_debate(last, self.sources.in_files, self.mask, self.budget, room)
        return [lead, *blocks] if blocks else []

    def _messages(
        self, reader: str, model: Model, task: list[str], most_tokens: int | None = None
    ) -> tuple[Message, ...]:
        is_seat = reader != ORGANIZER
        system = system_prompt("seat" if is_seat else "organizer", model, self._run)
        system += role_or_focus(self._run, reader, model)
        if self._has_sources:
            system.append(prompt("citing" if is_seat else "reporting_sources", model))
        if is_seat and model.agent and self._agenda.readable:
            may_write = isinstance(self._agenda.readable, Draft)
            system.append(prompt("agent_writing" if may_write else "agent", model))
        if is_seat and not model.small and (tokens := self.budget.tight_limit(most_tokens)):
            words = round(tokens * WORDS_PER_TOKEN, -1)
            system.append(prompt("terse", model, words=f"{words:.0f}"))
        if note := self._agenda.context_note.strip():
            system.append(prompt("context_note", model, note=block("context_note", note)))
        user = self.materials.parts(model, is_seat=is_seat)
        if self._history:
            user += [prompt("history", model), *self._history]
        user += self._question(model)
        if task:
            user += [*task, self.question_again(model)]
        images = tuple(self.materials.sight.images) if is_seat and model.images else ()
        return Message("system", *system), Message("user", *user, images=images)

    def result_call(
        self,
        model: Model,
        kind: str,
        messages: tuple[Message, ...],
        shape: Shape | None = None,
        *,
        times: int = 1,
    ) -> Call:
        cap = self.budget.result_cap(model, kind, self.budget.size(messages), times=times)
        counted, reasoning = self.budget.raw_size(messages), self._agenda.reasoning_tokens(model)
        return Call(
            model.id, messages, cap, shape, counted_tokens=counted, reasoning_tokens=reasoning
        )

    def _follow_up(
        self, model: Model, call: Call, reply: str, task: str, rejected: str = ""
    ) -> Call:
        question = self._reminder(model)
        fixed = self.budget.size(call.messages)
        fixed += self.budget.count([prompt(task, model, rejected=""), question])
        free = round(window(model) * REJECT_AT) - fixed
        # What is sent back may take all but the reply's room, and at least the larger half.
        echoes = [defuse(self.mask(reply)), block("rejected", self.mask(rejected))]
        echo, listed = self.budget.fitted(echoes, max(free - call.max_tokens, free * 3 // 5))
        asked = Message("user", prompt(task, model, rejected=listed), question)
        return self._resized(model, call, (*call.messages, Message("assistant", echo), asked))

    def _resized(self, model: Model, call: Call, messages: tuple[Message, ...]) -> Call:
        free = window(model) - self.budget.size(messages)
        cap = min(call.max_tokens, max(free, self.budget.turn_tokens))
        counted = self.budget.raw_size(messages)
        return replace(call, messages=messages, max_tokens=cap, counted_tokens=counted)

    def _question(self, model: Model) -> list[str]:
        names = [json.dumps(each.name, ensure_ascii=False) for each in self._run.attachments]
        attached = [defuse(f"Attached to this question: {', '.join(names)}.")] if names else []
        earlier = prior_art(self._run, model, self.mask)
        return [
            *earlier,
            *attached,
            *asked_about(self._run, self._agenda, model, self.mask),
            _asked(model, self._run.question),
        ]

    def question_again(self, model: Model) -> str:
        return _asked(model, shortened(self._run.question, RESTATED_QUESTION_CHARS))

    def _reminder(self, model: Model) -> str:
        """For a prompt that has the question twice already."""
        return _asked(model, shortened(self._run.question, REMINDER_CHARS))


def _answerers(run: Run) -> set[str]:
    """The names that providers gave their models in replying, besides those that were asked for."""
    answered = {turn.answered_by for turn in run.turns if turn.answered_by}
    return answered - {seat.model for seat in run.seats}


def _asked(model: Model, question: str) -> str:
    # A small model answers a tagged question in tags of its own.
    return f"Question: {defuse(question)}" if model.small else block("question", question)
