"""One seat's turn, from its call to the finished turn."""

import asyncio
from collections.abc import Callable
from typing import Any, Literal

from roundtable.calls import Call, CallFailed, Complete, Reply, ToolCall
from roundtable.council.agenda import Record
from roundtable.council.critique import CritiqueReader, Rendered
from roundtable.council.feed import Feed
from roundtable.council.lane import Lane
from roundtable.council.metering import announce, metered_call
from roundtable.council.prompting import Prompts
from roundtable.council.refrain import contribution, safe_to_show
from roundtable.council.remedies import addressed
from roundtable.council.research import Research, requested_search, unsourced_links
from roundtable.council.transcript import readable_turns
from roundtable.provenance.passages import split_passages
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
_TOOL_TAKEN = Adjustment(
    feature="tools", message="Asked again without web search: with it, the call failed."
)


def unreadable_reply(model: Model, wanted: str) -> CallFailed:
    return CallFailed(
        Failure(
            code="MALFORMED_REPLY",
            message=f"{model.id} gave no readable {wanted}, even when asked a second time.",
            remedy="Ask again, or choose another model.",
        )
    )


def lost_seat(turn: Turn) -> str:
    when = "round zero" if turn.round == 0 else f"critique round {turn.round}"
    return f"Seat {turn.seat} ({turn.model}) was lost in {when}."


def announce_shortening(record: Record, prompts: Prompts) -> None:
    if prompts.shortened_turns:
        message = "The turns outgrew the window. Models read the longest with their middle cut."
        announce(record, "TURNS_SHORTENED", message)


def announce_no_tools(record: Record, model: Model) -> None:
    announce(record, "MODEL_CANNOT_SEARCH", f"{model.id} cannot search, and answered without.")


def _without_its_tool(reply: Reply) -> bool:
    return any(each.feature == "tools" for each in reply.adjustments)


class Speaker:
    def __init__(
        self,
        record: Record,
        prompts: Prompts,
        research: Research,
        lane: Lane,
        model: Model,
        turn: Turn,
    ) -> None:
        self._record = record
        self._prompts = prompts
        self._research = research
        self._lane = lane
        self._model = model
        self._turn = turn
        self.turn_id = turn.id
        self._structured = record.run.mode == "auditable" and turn.round > 0
        self._reply = Reply()
        self._searches: list[Search] = []
        self._adjustments: dict[str, Adjustment] = {}
        if turn.round == 0:
            self.call = prompts.answer(model, turn.seat)
        elif self._structured:
            self.call = prompts.critique(model, turn.seat, turn.round)
        else:
            self.call = prompts.debate(model, turn.seat, turn.round)

    def start(self) -> None:
        turn = self._turn.model_copy(update={"searches": list(self._searches)})
        self._record.emit(TurnStarted(turn_id=turn.id, turn=turn))

    async def speak(self, complete: Complete) -> None:
        """Finish the turn. A failure stays inside it, so that the other seats go on."""
        try:
            outcome = await (self._critique if self._structured else self._prose)(complete)
        except CallFailed as error:
            failure = addressed(error, "seat", to_operator=self._record.for_operator)
            outcome = {"status": "failed", "error": failure}
        streamed = next(turn for turn in self._record.run.turns if turn.id == self._turn.id)
        reported = {
            "answered_by": self._reply.answered_by,
            "cut_off": self._reply.cut_off,
            "adjustments": list(self._adjustments.values()),
        }
        turn = streamed.model_copy(update=reported | outcome)
        if self._record.run.web_search:
            turn.unsourced_links = await self._lane.run(
                unsourced_links, turn.text, self._record.run
            )
        self._record.emit(TurnFinished(turn_id=turn.id, turn=turn))
        if turn.error:
            announce(self._record, "SEAT_FAILED", f"{lost_seat(turn)} {turn.error.message}")
        elif turn.round == 0 and turn.status == "refrained":
            message = f"Seat {turn.seat} ({turn.model}) gave no answer of its own."
            announce(self._record, "SEAT_DID_NOT_ANSWER", message)
        if "tools" in self._adjustments and not (turn.error or self._searches):
            announce_no_tools(self._record, self._model)

    async def _prose(self, complete: Complete) -> dict[str, Any]:
        may_refrain = self._turn.round > 0
        with self._feed(lambda text: safe_to_show(text, may_refrain=may_refrain)) as feed:
            await self._answer(complete, feed)
        if not (text := contribution(self._reply.text, may_refrain=may_refrain)):
            return {"status": "refrained", "text": ""}
        blind = self._record.run.mode == "auditable"
        passages = await self._lane.run(split_passages, self._turn.id, text) if blind else []
        return {"status": "completed", "text": text, "passages": passages}

    async def _critique(self, complete: Complete) -> dict[str, Any]:
        readable = readable_turns(self._record.run, self._turn.seat, self._turn.round)
        reader = CritiqueReader(self._turn.id, readable)

        def read() -> Rendered | None:
            return reader.read(self._reply.text, cut_off=self._reply.cut_off)

        def repair() -> Call:
            return self._prompts.format_repair(self._model, self._without_tools(), self._reply.text)

        with self._feed(reader.preview) as feed:
            await self._answer(complete, feed)
            if (rendered := await self._lane.run(read)) is None:
                await self._ask(complete, await self._lane.run(repair), feed, "repair")
                rendered = await self._lane.run(read)
        if rendered is None:
            raise unreadable_reply(self._model, "critique")
        return {
            "status": "refrained" if rendered.critique.refrain else "completed",
            "text": rendered.text,
            "critique": rendered.critique,
            "passages": rendered.passages,
        }

    async def _answer(self, complete: Complete, feed: Feed) -> None:
        """Ask until the reply is an answer. Once its searches are used up, a seat has no tool."""
        call = self.call
        if not call.tools:
            return await self._ask(complete, call, feed, "turn")
        while True:
            try:
                await self._ask(complete, call, feed, "turn")
            except CallFailed as error:
                if not self._may_be_the_tool(error):
                    raise
                self._adjustments["tools"] = _TOOL_TAKEN
                break
            if not (reply := self._reply).tool_calls or _without_its_tool(reply):
                return None
            feed.clear()
            left = self._research.per_turn - len(self._searches)
            if len(found := await self._search(reply.tool_calls[:left])) == left:
                break
            call = await self._lane.run(
                self._prompts.after_searches, self._model, call, reply, found
            )
        return await self._answer_without_tools(complete, feed)

    def _may_be_the_tool(self, error: CallFailed) -> bool:
        """The gateway drops a tool that is refused outright. This is for the failures it cannot.

        Those are a refusal of the searches' results, and a model that the tool leaves silent.
        """
        reply = self._reply
        has_other_cause = reply.text or reply.cut_off or _without_its_tool(reply)
        return error.failure.code in _MAY_BE_THE_TOOL and not has_other_cause

    async def _answer_without_tools(self, complete: Complete, feed: Feed) -> None:
        try:
            await self._ask(complete, self._without_tools(), feed, "turn")
        except CallFailed:
            if not (self._searches and self._reply.tool_calls):
                raise
        if self._searches and self._reply.tool_calls and len(self._reply.text) < PREAMBLE_CHARS:
            # Any mention of search sets it off again, so it is asked as if there were none.
            plain = self._prompts.without_tools(self._model, self.call, [])
            await self._ask(complete, plain, feed, "turn")
            message = (
                f"{self._model.id} would not stop searching, and answered without its results."
            )
            announce(self._record, "MODEL_CANNOT_SEARCH", message)

    def _without_tools(self) -> Call:
        return self._prompts.without_tools(self._model, self.call, self._searches)

    async def _search(self, calls: list[ToolCall]) -> list[Search]:
        first = len(self._searches)

        def show(index: int, search: Search) -> None:
            self._searches[index : index + 1] = [search]
            self._record.emit(TurnSearch(turn_id=self._turn.id, index=index, search=search))

        async def carry_out(index: int) -> None:
            show(index, await self._research.carry_out(self._searches[index]))

        async with asyncio.TaskGroup() as tasks:
            for index, search in enumerate(map(requested_search, calls), first):
                show(index, search)
                if search.status == "searching":
                    tasks.create_task(carry_out(index))
        return self._searches[first:]

    async def _ask(
        self, complete: Complete, call: Call, feed: Feed, purpose: Literal["turn", "repair"]
    ) -> None:
        self._reply = feed.new_reply()
        paid = any(each.hit and each.turn_id == self._turn.id for each in self._record.run.calls)
        await metered_call(
            self._record,
            complete,
            self._model,
            call,
            self._reply,
            purpose=purpose,
            turn_id=self._turn.id,
            hit=purpose == "turn" and not paid,
        )
        self._adjustments |= {each.feature: each for each in self._reply.adjustments}

    def _feed(self, visible: Callable[[str], str]) -> Feed:
        emit, turn_id = self._record.emit, self._turn.id

        def send_reasoning(text: str) -> None:
            emit(TurnReasoning(turn_id=turn_id, text=text))

        def send_text(text: str) -> None:
            emit(TurnDelta(turn_id=turn_id, text=text))

        return Feed(
            [
                (lambda reply: reply.reasoning, send_reasoning),
                (lambda reply: visible(reply.text), send_text),
            ],
            restart=self.start,
            pause=lambda: self._record.delta_seconds,
        )
