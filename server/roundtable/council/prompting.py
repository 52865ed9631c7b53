"""Builds each call of a run.

Every call is one system message and one user message, which all chat templates accept. The user
message runs opening, transcript, task, so that each round extends the last one's prefix and
providers' caches can serve it. It always ends on the current question.
"""

import json
from collections.abc import Sequence
from dataclasses import replace

from roundtable.calls import Breakpoint, Call, Message, Reply, Shape
from roundtable.council.agenda import Agenda
from roundtable.council.answers import with_answers
from roundtable.council.budget import REJECT_AT, Budget, must_read, window
from roundtable.council.caching import cache_key, shared_with_other_rounds, worth_marking
from roundtable.council.direction import steering_notes
from roundtable.council.evidence import cited_blocks, results_block
from roundtable.council.inlining import INLINE_TOOL
from roundtable.council.last_debate import SOURCES_SHARE
from roundtable.council.masking import chat_mask
from roundtable.council.needs import Needs
from roundtable.council.opening import (
    REMINDER_CHARS,
    RESTATED_QUESTION_CHARS,
    Opening,
    asked,
    be_brief,
)
from roundtable.council.shapes import brief_shape, turn_shape
from roundtable.council.sources import Sources
from roundtable.council.templates import prompt
from roundtable.council.transcript import Transcript, block, defuse
from roundtable.protocols.steps import ORGANIZER, Step
from roundtable_schemas.briefs import RejectedItem
from roundtable_schemas.models import Model
from roundtable_schemas.runs import Run
from roundtable_schemas.turns import Search, Turn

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
        self.opening = Opening(agenda, self.sources, self.mask, self.budget)
        self.shortened_turns = self.shortened_sources = False

    def renewed(self) -> "Prompts":
        """For the next steps. The laid-out text is reused, unless there is a new name to mask."""
        if _answerers(self._run) == self._masked_answerers:
            return self
        return Prompts(self._run, self._given, self.sources)

    def needs(self) -> Needs:
        return self.opening.needs(self.budget)

    def turn(self, step: Step, model: Model, most_tokens: int | None = None) -> Call:
        """`most_tokens` is what the run's cap pays for."""
        messages, shared = self._of_step(step, model, most_tokens)
        size = self.budget.size(messages)
        cap = self.budget.turn_cap(model, step, size)
        may_use = step.tools and model.tools and self.budget.has_room_for_tools(size + cap)
        offered = (tool for tool in self._agenda.tools if tool.is_chosen or not model.small)
        tools = tuple(tool.spec for tool in offered if may_use)
        if tools and must_read(self._run):
            # The seat is all but sure to use a tool, and its next call then goes on from this one.
            shared.append(Breakpoint(len(messages[1].parts)))
        call = Call(
            model.id,
            messages,
            cap,
            turn_shape(step, model),
            tools,
            reasoning_tokens=self._agenda.reasoning_tokens(model),
            files=self._agenda.readable if model.agent else {},
            may_write=step.output == "work",
            cache_key=cache_key(self._run),
            breakpoints=worth_marking(shared, messages, model, self.budget),
        )
        return self._resized(model, call, messages)

    def result(self, step: Step, model: Model, most_cited: int | None = None) -> Call:
        """`most_cited` limits the tokens of the passages that the turns cite."""
        shape = None
        if step.output == "brief":
            shape = brief_shape(step.sees, small=model.small, findings=bool(self._run.project))
        messages, _ = self._of_step(step, model, most_cited=most_cited)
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
        asking = Message("assistant", said, fields=reply.echo())
        results = (
            Message(
                "tool",
                results_block(search, self._agenda.wording_of(search.tool)),
                fields={"tool_call_id": each.id},
            )
            for each, search in zip(reply.tool_calls, found, strict=True)
        )
        return self._resized(model, call, (*call.messages, asking, *results))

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
        # Providers put the tools in front of the messages, so no other call begins like this one.
        plain = replace(call, tools=(), breakpoints=()) if call.tools else call
        return self._resized(model, plain, (system, user))

    def question_again(self, model: Model) -> str:
        return asked(model, self._run, RESTATED_QUESTION_CHARS)

    def _of_step(
        self,
        step: Step,
        model: Model,
        most_tokens: int | None = None,
        most_cited: int | None = None,
    ) -> tuple[tuple[Message, ...], list[Breakpoint]]:
        """The messages, and how far they are those of the actor's other rounds."""
        reader, task = step.actor, self._task(step, model, most_tokens)
        system, opening = self.opening.messages(reader, model)
        shared = shared_with_other_rounds(step, len(opening.parts), self.budget)

        def messages(*rest: str) -> tuple[Message, ...]:
            again = [self.question_again(model)] if rest else []
            return system, Message("user", *opening.parts, *rest, *again, images=opening.images)

        if not (whole := self.transcript.read_by(reader, step.sees, small=model.small)):
            return messages(*task), shared
        others = self.budget.size(messages(*task))
        room = self.budget.room_for_turns(model if reader == ORGANIZER else None, others)
        share = max(room - self.budget.count(whole), int(room * SOURCES_SHARE))
        cited = self._cited(
            step.sees, model, share if most_cited is None else min(share, most_cited)
        )
        turns = self.budget.fitted(whole, room - self.budget.count(cited))
        self.shortened_turns |= turns != whole
        # Shortened turns are cut elsewhere in each round.
        return messages(*turns, *cited, *task), shared if turns == whole else []

    def _task(self, step: Step, model: Model, most_tokens: int | None) -> list[str]:
        """The instructions that end a prompt: steering notes, a length limit and the step's task.

        Only the step's task names the seat. Without one, seats with no role get equal messages.
        """
        task = steering_notes(self._run, model, self.mask)
        if step.actor != ORGANIZER and self._run.max_cost_usd is not None:
            task += be_brief(model, self.budget.tight_limit(most_tokens))
        if step.output == "brief" and self._run.leads and not model.small:
            task.append(prompt("brief_led", model))
        if step.output == "brief" and self._run.project:
            task.append(prompt("findings", model))
        if step.task:
            values = {"seat": step.actor, "round": step.round, "rounds": self._run.rounds}
            task.append(prompt(step.task, model, **values, **step.values))
        return task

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
        return Call(
            model.id,
            messages,
            cap,
            shape,
            counted_tokens=self.budget.raw_size(messages),
            reasoning_tokens=self._agenda.reasoning_tokens(model),
            cache_key=cache_key(self._run),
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
        again = Message("user", prompt(task, model, rejected=listed), question)
        return self._resized(model, call, (*call.messages, Message("assistant", echo), again))

    def _resized(self, model: Model, call: Call, messages: tuple[Message, ...]) -> Call:
        free = window(model) - self.budget.size(messages)
        cap = min(call.max_tokens, max(free, self.budget.turn_tokens))
        counted = self.budget.raw_size(messages)
        return replace(call, messages=messages, max_tokens=cap, counted_tokens=counted)

    def _reminder(self, model: Model) -> str:
        """For a prompt that has the question twice already."""
        return asked(model, self._run, REMINDER_CHARS)


def _answerers(run: Run) -> set[str]:
    """The names that providers gave their models in replying, besides those that were asked for."""
    answered = {turn.answered_by for turn in run.turns if turn.answered_by}
    return answered - {seat.model for seat in run.seats}
