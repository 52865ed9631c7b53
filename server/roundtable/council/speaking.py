"""One seat's turn, from its call to the finished turn."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from roundtable.calls import Backends, Call, CallFailed, Reply
from roundtable.council.addresses import unsourced_links
from roundtable.council.announcing import announce_cited, announce_no_tools
from roundtable.council.assignment import Assignment
from roundtable.council.critique import CritiqueReader, Rendered
from roundtable.council.feed import Feed
from roundtable.council.forms import Form, Unreadable
from roundtable.council.line_citations import LineCitations
from roundtable.council.metering import Meter, announce
from roundtable.council.refrain import contribution, safe_to_show
from roundtable.council.remedies import addressed
from roundtable.council.tool_loop import ToolLoop
from roundtable.protocols.rounds import lost_seat
from roundtable.provenance.passages import split_passages
from roundtable_schemas.events import (
    TurnDelta,
    TurnFinished,
    TurnReasoning,
    TurnStarted,
)
from roundtable_schemas.models import Model
from roundtable_schemas.turns import Failure, Turn

SHORT_TEXT_CHARS = 3_000
"""Less is read on the event loop, because a thread would cost more than the reading."""

_Result = TypeVar("_Result")


def unreadable_reply(model: Model, wanted: str) -> CallFailed:
    return CallFailed(
        Failure(
            code="MALFORMED_REPLY",
            message=f"{model.id} gave no readable {wanted}, even when asked a second time.",
            remedy="Ask again, or choose another model.",
        )
    )


class Speaker:
    def __init__(self, given: Assignment) -> None:
        self._given = given
        self.key = given.step.key
        self._loop = ToolLoop(given)
        readable = given.toolbox.agenda.readable
        self._lines = LineCitations(readable, given.prompts.sources)
        self._with_ids = self._lines.resolved if given.model.agent and readable else str

    @property
    def first_call(self) -> Call | None:
        """None if the files that it gets inline have still to be chosen."""
        loop = self._loop
        return None if loop.needs_files_inline and not loop.call.tools else loop.call

    def start(self) -> None:
        turn = Turn(
            id=self._given.turn_id,
            step=self.key,
            round=self._given.step.round,
            seat=self._given.step.actor,
            model=self._given.model.id,
            provider=self._given.model.provider,
            peer_order=[*self._given.step.peer_order],
            searches=[*self._loop.uses],
        )
        self._given.record.emit(TurnStarted(turn_id=turn.id, turn=turn))

    async def speak(self, backends: Backends) -> None:
        """Finish the turn. A failure stays inside it, so that the other seats go on."""
        step, form, reader = self._given.step, self._given.form, None
        meter = Meter(
            self._given.record, backends, self.key, self._given.turn_id, self._given.allowance
        )
        if step.output in ("critique", "revision"):
            whole, review = step.output == "revision", step.objects is not None
            reader = CritiqueReader(
                self._given.turn_id, step.sees, whole=whole, review=review, with_ids=self._with_ids
            )
        visible = reader.preview if reader else partial(safe_to_show, may_refrain=step.may_refrain)
        try:
            with self._feed(form.preview if form else visible) as feed:
                await self._loop.answer(meter, feed)
                outcome = await self._critique(reader, meter, feed) if reader else None
                outcome = await self._in_form(form, meter, feed) if form else outcome
            outcome = outcome or await self._prose(meter.reply)
        except CallFailed as error:
            failure = addressed(error, "seat", to_operator=self._given.record.for_operator)
            outcome = {"status": "failed", "error": failure}
            # An implementer's work is its edits, and it need not say anything of them.
            if step.output == "work" and failure.code == "EMPTY_REPLY" and self._loop.uses:
                outcome = {"status": "completed", "text": ""}
        await self._finish(meter, outcome)

    async def _finish(self, meter: Meter, outcome: dict[str, Any]) -> None:
        record = self._given.record
        streamed = next(turn for turn in record.run.turns if turn.id == self._given.turn_id)
        turn = streamed.model_copy(update=outcome)
        turn.answered_by, turn.cut_off = meter.reply.answered_by, meter.reply.cut_off
        turn.cut_off |= self._given.step.output == "work" and self._loop.ran_out
        turn.adjustments = [*meter.adjustments.values()]
        if record.run.web_search:
            turn.unsourced_links = await self._given.lane.run(
                unsourced_links, turn.text, record.run, self._given.toolbox.agenda
            )
        if turn.status == "completed":
            await self._cite(turn)
        if self._given.step.objects and not turn.error:
            turn.objects = self._given.step.objects(turn)
        for event in await self._given.form.events(turn) if self._given.form else ():
            record.emit(event)
        record.emit(TurnFinished(turn_id=turn.id, turn=turn))
        if turn.error:
            announce(record, "SEAT_FAILED", f"{lost_seat(turn, record.run)} {turn.error.message}")
        elif turn.status == "refrained" and not self._given.step.may_refrain:
            message = f"Seat {turn.seat} ({turn.model}) gave no answer of its own."
            announce(record, "SEAT_DID_NOT_ANSWER", message)
        if "tools" in meter.adjustments and not (turn.error or self._loop.has_used_tools):
            announce_no_tools(record, self._given.model, self._given.toolbox.agenda)

    async def _cite(self, turn: Turn) -> None:
        sources, seen = self._given.prompts.sources, self._given.step.sees
        turn.unknown_sources = [*self._lines.unknown]
        if not sources.may_be_cited_in(turn.text):
            return
        own = [use for each in seen if each.seat == turn.seat for use in each.searches]
        read = partial(
            sources.cited_in, read=seen, used=[*own, *self._loop.uses], opened=self._lines.ids
        )
        cited = await self._given.lane.run(read, turn.text, turn.passages)
        announce_cited(self._given.record, cited.sources)
        turn.passages, turn.sources = cited.passages, cited.ids
        turn.unknown_sources += cited.unknown

    async def _prose(self, reply: Reply) -> dict[str, Any]:
        if not (text := contribution(reply.text, may_refrain=self._given.step.may_refrain)):
            return {"status": "refrained", "text": ""}
        if self._given.model.agent:
            text = await self._given.lane.run(self._with_ids, text)
        passages = []
        if self._given.step.output == "passages":
            split = partial(split_passages, self._given.turn_id, text)
            passages = await self._read(split, len(text))
        return {"status": "completed", "text": text, "passages": passages}

    async def _critique(self, reader: CritiqueReader, meter: Meter, feed: Feed) -> dict[str, Any]:
        async def read() -> Rendered | None:
            text = meter.reply.text
            # A point on a whole turn is matched against all of that turn.
            chars = len(text) + sum(len(turn.text) for turn in self._given.step.sees)
            return await self._read(partial(reader.read, text, cut_off=meter.reply.cut_off), chars)

        if (rendered := await read()) is None:
            await self._repair(meter, feed)
            rendered = await read()
        if rendered is None:
            raise unreadable_reply(self._given.model, "critique")
        status = "refrained" if rendered.critique.refrain else "completed"
        return {"status": status, **vars(rendered)}

    async def _read(self, work: Callable[[], _Result], chars: int) -> _Result:
        # An agent's citations are looked up in files of any size.
        is_short = chars < SHORT_TEXT_CHARS and not self._given.model.agent
        return work() if is_short else await self._given.lane.run(work)

    async def _in_form(self, form: Form, meter: Meter, feed: Feed) -> dict[str, Any]:
        read = partial(form.read, turn_id=self._given.turn_id, with_ids=self._with_ids)
        try:
            written = await self._given.lane.run(read, meter.reply)
        except Unreadable as fault:
            await self._repair(meter, feed, str(fault))
            try:
                written = await self._given.lane.run(read, meter.reply)
            except Unreadable:
                raise unreadable_reply(self._given.model, self._given.step.output) from None
        return {"status": "completed", **vars(written)}

    async def _repair(self, meter: Meter, feed: Feed, fault: str = "") -> None:
        model, prompts = self._given.model, self._given.prompts

        def repair() -> Call:
            return prompts.format_repair(model, self._loop.without_tools(), meter.reply.text, fault)

        await meter.ask(model, await self._given.lane.run(repair), feed.new_reply(), "repair")

    def _feed(self, visible: Callable[[str], str]) -> Feed:
        def send(event: type[TurnDelta | TurnReasoning], text: str) -> None:
            self._given.record.emit(event(turn_id=self._given.turn_id, text=text))

        return Feed(
            [
                (lambda reply: reply.reasoning, partial(send, TurnReasoning)),
                (lambda reply: visible(reply.text), partial(send, TurnDelta)),
            ],
            restart=self.start,
            pause=lambda: self._given.record.delta_seconds,
        )
