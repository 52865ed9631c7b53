"""One seat's turn, from its call to the finished turn."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from roundtable.calls import Backends, Call, CallFailed, Reply, ToolCall
from roundtable.council.addresses import unsourced_links
from roundtable.council.agenda import Record
from roundtable.council.allowance import CAP_REACHED, Allowance, within_cap
from roundtable.council.announcing import announce_cited, announce_no_tools
from roundtable.council.critique import CritiqueReader, Rendered
from roundtable.council.feed import Feed
from roundtable.council.lane import Lane
from roundtable.council.metering import Meter, announce
from roundtable.council.prompting import Prompts
from roundtable.council.refrain import contribution, safe_to_show
from roundtable.council.remedies import addressed
from roundtable.council.tool_use import Toolbox
from roundtable.protocols.rounds import lost_seat
from roundtable.protocols.steps import Step
from roundtable.provenance.passages import split_passages
from roundtable.tools.tool import Wording
from roundtable_schemas.events import (
    TurnDelta,
    TurnFinished,
    TurnReasoning,
    TurnSearch,
    TurnStarted,
)
from roundtable_schemas.models import Model
from roundtable_schemas.turns import Adjustment, Failure, Search, Turn

PREAMBLE_CHARS = 200
"""Less text than this before a tool call is "Let me search", and no answer."""

_MAY_BE_THE_TOOL = ("REQUEST_REJECTED", "MODEL_NOT_FOUND", "EMPTY_REPLY")
"""How providers fail a call for its tools. A router says that it has no such model."""


def unreadable_reply(model: Model, wanted: str) -> CallFailed:
    return CallFailed(
        Failure(
            code="MALFORMED_REPLY",
            message=f"{model.id} gave no readable {wanted}, even when asked a second time.",
            remedy="Ask again, or choose another model.",
        )
    )


def _without_its_tool(reply: Reply) -> bool:
    return any(each.feature == "tools" for each in reply.adjustments)


def _may_be_the_tool(error: CallFailed, reply: Reply) -> bool:
    """The gateway drops a tool that is refused outright. This is for the failures it cannot.

    Those are a refusal of the tool's results, and a model that the tool leaves silent.
    """
    has_other_cause = reply.text or reply.cut_off or _without_its_tool(reply)
    return error.failure.code in _MAY_BE_THE_TOOL and not has_other_cause


@dataclass
class Speaker:
    _record: Record
    _prompts: Prompts
    _toolbox: Toolbox
    _lane: Lane
    _step: Step
    _model: Model
    _turn_id: str
    _allowance: Allowance

    def __post_init__(self) -> None:
        self.key = self._step.key
        self.call = self._prompts.turn(self._step, self._model, self._allowance.reply_tokens)
        self._lacks_money_for_tools = bool(self.call.tools) and self._allowance.tool_uses == 0
        if self._lacks_money_for_tools:
            self.call = replace(self.call, tools=())
        self._uses: list[Search] = []

    def start(self) -> None:
        turn = Turn(
            id=self._turn_id,
            step=self.key,
            round=self._step.round,
            seat=self._step.actor,
            model=self._model.id,
            provider=self._model.provider,
            peer_order=[*self._step.peer_order],
            searches=[*self._uses],
        )
        self._record.emit(TurnStarted(turn_id=turn.id, turn=turn))

    async def speak(self, backends: Backends) -> None:
        """Finish the turn. A failure stays inside it, so that the other seats go on."""
        step, reader = self._step, None
        meter = Meter(self._record, backends, self.key, self._turn_id, self._allowance)
        if step.output in ("critique", "revision"):
            whole, review = step.output == "revision", step.objects is not None
            reader = CritiqueReader(self._turn_id, step.sees, whole=whole, review=review)
        if self._lacks_money_for_tools and self._toolbox.agenda.chosen_tool:
            self._announce_cap("answered without its tools")
        visible = reader.preview if reader else partial(safe_to_show, may_refrain=step.may_refrain)
        try:
            with self._feed(visible) as feed:
                await self._answer(meter, feed)
                outcome = await self._critique(reader, meter, feed) if reader else None
            outcome = outcome or await self._prose(meter.reply)
        except CallFailed as error:
            failure = addressed(error, "seat", to_operator=self._record.for_operator)
            outcome = {"status": "failed", "error": failure}
        await self._finish(meter, outcome)

    async def _finish(self, meter: Meter, outcome: dict[str, Any]) -> None:
        record = self._record
        streamed = next(turn for turn in record.run.turns if turn.id == self._turn_id)
        turn = streamed.model_copy(update=outcome)
        turn.answered_by, turn.cut_off = meter.reply.answered_by, meter.reply.cut_off
        turn.adjustments = [*meter.adjustments.values()]
        if record.run.web_search:
            turn.unsourced_links = await self._lane.run(
                unsourced_links, turn.text, record.run, self._toolbox.agenda
            )
        if turn.status == "completed":
            await self._cite(turn)
        if self._step.objects and not turn.error:
            turn.objects = self._step.objects(turn)
        record.emit(TurnFinished(turn_id=turn.id, turn=turn))
        if turn.error:
            announce(record, "SEAT_FAILED", f"{lost_seat(turn, record.run)} {turn.error.message}")
        elif turn.status == "refrained" and not self._step.may_refrain:
            message = f"Seat {turn.seat} ({turn.model}) gave no answer of its own."
            announce(record, "SEAT_DID_NOT_ANSWER", message)
        if "tools" in meter.adjustments and not (turn.error or self._uses):
            announce_no_tools(record, self._model, self._toolbox.agenda)

    async def _cite(self, turn: Turn) -> None:
        sources, seen = self._prompts.sources, self._step.sees
        if not sources.may_be_cited_in(turn.text):
            return
        own = [use for each in seen if each.seat == turn.seat for use in each.searches]
        read = partial(sources.cited_in, read=seen, used=[*own, *self._uses])
        cited = await self._lane.run(read, turn.text, turn.passages)
        announce_cited(self._record, cited.sources)
        turn.passages, turn.sources, turn.unknown_sources = cited.passages, cited.ids, cited.unknown

    async def _prose(self, reply: Reply) -> dict[str, Any]:
        if not (text := contribution(reply.text, may_refrain=self._step.may_refrain)):
            return {"status": "refrained", "text": ""}
        citable = self._step.output == "passages"
        passages = await self._lane.run(split_passages, self._turn_id, text) if citable else []
        return {"status": "completed", "text": text, "passages": passages}

    async def _critique(self, reader: CritiqueReader, meter: Meter, feed: Feed) -> dict[str, Any]:
        def read() -> Rendered | None:
            return reader.read(meter.reply.text, cut_off=meter.reply.cut_off)

        def repair() -> Call:
            return self._prompts.format_repair(self._model, self._without_tools(), meter.reply.text)

        if (rendered := await self._lane.run(read)) is None:
            await meter.ask(self._model, await self._lane.run(repair), feed.new_reply(), "repair")
            rendered = await self._lane.run(read)
        if rendered is None:
            raise unreadable_reply(self._model, "critique")
        status = "refrained" if rendered.critique.refrain else "completed"
        return {"status": status, **vars(rendered)}

    async def _answer(self, meter: Meter, feed: Feed) -> None:
        """The tool loop. Once a seat has used up its share, it is asked without tools."""
        call, model, wording = self.call, self._model, self._wording
        while True:
            try:
                reply = await meter.ask(model, call, feed.new_reply(), "turn")
            except CallFailed as error:
                if not (call.tools and _may_be_the_tool(error, meter.reply)):
                    raise
                message = f"Asked again without {wording.feature}: with it, the call failed."
                meter.adjustments["tools"] = Adjustment(feature="tools", message=message)
                break
            if not (call.tools and reply.tool_calls) or _without_its_tool(reply):
                return
            feed.clear()
            left = self._toolbox.per_turn - len(self._uses)
            if len(found := await self._use_tools(reply.tool_calls[:left])) == left:
                break
            call = await self._lane.run(self._prompts.after_tools, model, call, reply, found)
            if self._allowance.fitted(model, call) is None:
                break
        await self._answer_without_tools(meter, feed)

    async def _answer_without_tools(self, meter: Meter, feed: Feed) -> None:
        model, call = self._model, self._without_tools()
        if self._uses and self._allowance.fitted(model, call) is None:
            call = self._prompts.without_tools(model, self.call, [])
            self._announce_cap("answered without its tools' results")
        try:
            await meter.ask(model, call, feed.new_reply(), "turn")
        except CallFailed:
            if not (self._uses and meter.reply.tool_calls):
                raise
        if self._uses and meter.reply.tool_calls and len(meter.reply.text) < PREAMBLE_CHARS:
            # Any mention of a tool makes it call one again, so it is asked as if there were none.
            plain = self._prompts.without_tools(model, self.call, [])
            await meter.ask(model, plain, feed.new_reply(), "turn")
            doing = self._wording.doing
            message = f"{model.id} would not stop {doing}, and answered without its results."
            announce(self._record, "MODEL_CANNOT_SEARCH", message)

    def _announce_cap(self, what: str) -> None:
        message = f"{within_cap(self._record.run)}, {self._model.id} {what}."
        announce(self._record, CAP_REACHED, message)

    @property
    def _wording(self) -> Wording:
        return self._toolbox.agenda.wording_of(self.call.tools[0].name if self.call.tools else "")

    def _without_tools(self) -> Call:
        return self._prompts.without_tools(self._model, self.call, self._uses)

    async def _use_tools(self, calls: list[ToolCall]) -> list[Search]:
        first, size = len(self._uses), self._prompts.budget.size(self.call.messages)

        def show(index: int, use: Search) -> None:
            self._uses[index : index + 1] = [use]
            self._record.emit(TurnSearch(turn_id=self._turn_id, index=index, search=use))

        async def carry_out(index: int, arguments: dict[str, Any]) -> None:
            show(index, await self._toolbox.carry_out(self._uses[index], arguments, size))

        async with asyncio.TaskGroup() as tasks:
            for index, (use, arguments) in enumerate(map(self._toolbox.requested, calls), first):
                show(index, use)
                if use.status == "searching":
                    tasks.create_task(carry_out(index, arguments))
        return self._uses[first:]

    def _feed(self, visible: Callable[[str], str]) -> Feed:
        def send(event: type[TurnDelta | TurnReasoning], text: str) -> None:
            self._record.emit(event(turn_id=self._turn_id, text=text))

        return Feed(
            [
                (lambda reply: reply.reasoning, partial(send, TurnReasoning)),
                (lambda reply: visible(reply.text), partial(send, TurnDelta)),
            ],
            restart=self.start,
            pause=lambda: self._record.delta_seconds,
        )
