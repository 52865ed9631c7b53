"""The calls of one turn: the seat uses its tools, and then answers."""

import asyncio
from dataclasses import replace
from typing import Any

from roundtable.calls import Call, CallFailed, Reply, ToolCall
from roundtable.council.allowance import CAP_REACHED, within_cap
from roundtable.council.assignment import Assignment
from roundtable.council.feed import Feed
from roundtable.council.inlining import INLINE_TOOL, most_inline_tokens
from roundtable.council.metering import Meter, announce
from roundtable.tools.tool import Wording
from roundtable_schemas.events import TurnSearch
from roundtable_schemas.turns import Adjustment, Search

PREAMBLE_CHARS = 200
"""Less text than this before a tool call is "Let me search", and no answer."""
LEAST_READ_TOKENS = 400
"""With less room than this, a seat reads no more."""

_MAY_BE_THE_TOOL = ("REQUEST_REJECTED", "MODEL_NOT_FOUND", "EMPTY_REPLY")
"""How providers fail a call for its tools. A router says that it has no such model."""


def _without_its_tool(reply: Reply) -> bool:
    return any(each.feature == "tools" for each in reply.adjustments)


def _may_be_the_tool(error: CallFailed, reply: Reply) -> bool:
    """The gateway drops a tool that is refused outright. This is for the failures it cannot.

    Those are a refusal of the tool's results, and a model that the tool leaves silent.
    """
    has_other_cause = reply.text or reply.cut_off or _without_its_tool(reply)
    return error.failure.code in _MAY_BE_THE_TOOL and not has_other_cause


class ToolLoop:
    def __init__(self, given: Assignment) -> None:
        self._given = given
        self.call = given.prompts.turn(given.step, given.model, given.allowance.reply_tokens)
        """The first."""
        self.uses: list[Search] = []
        self.ran_out = False
        """Whether it had to answer for want of uses, room or money."""
        self._agenda = given.toolbox.agenda
        if given.model.id in given.toolbox.refused_by:
            self.call = replace(self.call, tools=())
        self._lacks_money_for_tools = bool(self.call.tools) and given.allowance.tool_uses == 0
        if self._lacks_money_for_tools:
            self.call = replace(self.call, tools=())

    @property
    def has_used_tools(self) -> bool:
        return any(use.tool != INLINE_TOOL for use in self.uses)

    @property
    def needs_files_inline(self) -> bool:
        """Whether there are files to read, and the seat has had no way to read them so far."""
        has_files = self._given.step.tools and bool(self._agenda.readable)
        return has_files and not (self._given.model.reads_files or self.uses)

    async def answer(self, meter: Meter, feed: Feed) -> None:
        """The answer is then the meter's reply. Raises `CallFailed`."""
        if self._lacks_money_for_tools and (self._agenda.chosen_tool or self.needs_files_inline):
            self._announce_cap("answered without its tools")
        if not (self.call.tools or self.needs_files_inline):
            await meter.ask(
                self._given.model, self.call, self._with_own_uses(feed.new_reply()), "turn"
            )
        elif not (self.call.tools and await self._answers_with_tools(meter, feed)):
            await self._answer_without_tools(meter, feed)

    def without_tools(self) -> Call:
        if self._given.model.reads_files or not (self.call.tools or self.uses):
            return self.call
        return self._given.prompts.without_tools(self._given.model, self.call, self.uses)

    def _with_own_uses(self, reply: Reply) -> Reply:
        """A coding agent has a loop of its own, which is only shown."""
        show_text = reply.on_change

        def show() -> None:
            for index, use in enumerate(reply.agent_uses):
                if self.uses[index : index + 1] != [use]:
                    self._show(index, use.model_copy())
            show_text()

        reply.on_change = show
        return reply

    async def _answers_with_tools(self, meter: Meter, feed: Feed) -> bool:
        """False if it has used up its share, or cannot use them, and has still to answer."""
        call, model = self.call, self._given.model
        while left := await self._uses_left(call):
            try:
                reply = await meter.ask(model, call, feed.new_reply(), "turn")
            except CallFailed as error:
                if not _may_be_the_tool(error, meter.reply):
                    raise
                message = f"Asked again without {self._wording.feature}: with it, the call failed."
                meter.adjustments["tools"] = Adjustment(feature="tools", message=message)
                return False
            if _without_its_tool(reply) and self.needs_files_inline:
                self._given.toolbox.refused_by.add(model.id)
                return False
            if _without_its_tool(reply) or not reply.tool_calls:
                return True
            feed.clear()
            if len(found := await self._use_tools(call, reply.tool_calls[:left])) == left:
                break
            call = await self._given.lane.run(
                self._given.prompts.after_tools, model, call, reply, found
            )
            if self._given.allowance.fitted(model, call) is None:
                break
        self.ran_out = True
        return False

    async def _uses_left(self, call: Call) -> int:
        left = self._given.toolbox.per_turn - len(self.uses)
        if not self._agenda.has_file_tools:
            return left
        free = await self._given.lane.run(
            self._given.prompts.budget.free_in, self._given.model, call
        )
        return min(left, max(0, free // LEAST_READ_TOKENS))

    async def _answer_without_tools(self, meter: Meter, feed: Feed) -> None:
        if self.needs_files_inline:
            await self._choose_files()
        model = self._given.model
        call = await self._given.lane.run(self.without_tools) if self.uses else self.without_tools()
        if self.uses and self._given.allowance.fitted(model, call) is None:
            call = self._given.prompts.without_tools(model, self.call, [])
            self._announce_cap("answered without its tools' results")
        try:
            await meter.ask(model, call, feed.new_reply(), "turn")
        except CallFailed:
            if not (self.has_used_tools and meter.reply.tool_calls):
                raise
        reply = meter.reply
        if self.has_used_tools and reply.tool_calls and len(reply.text) < PREAMBLE_CHARS:
            # Any mention of a tool makes it call one again, so it is asked as if there were none.
            plain = self._given.prompts.without_tools(model, self.call, [])
            await meter.ask(model, plain, feed.new_reply(), "turn")
            doing = self._wording.doing
            message = f"{model.id} would not stop {doing}, and answered without its results."
            announce(self._given.record, "MODEL_CANNOT_SEARCH", message)

    async def _choose_files(self) -> None:
        def choose() -> Search:
            room = self._given.prompts.budget.free_in(self._given.model, self.call)
            room = min(room, most_inline_tokens(self._given.model, self._given.record.run))
            while True:
                use = self._given.toolbox.inliner.chosen(room)
                call = self._given.prompts.without_tools(self._given.model, self.call, [use])
                # A cap may pay for only some, and they must not cost the seat its answer.
                if room < LEAST_READ_TOKENS or self._given.allowance.pays_for(
                    self._given.model, call
                ):
                    return use
                room //= 2

        self._show(0, await self._given.lane.run(choose))
        message = (
            f"{self._given.model.id} could not use the tools that read files. "
            "It was shown the parts whose words best match the question."
        )
        announce(self._given.record, "FILES_INLINE", message)

    async def _use_tools(self, call: Call, calls: list[ToolCall]) -> list[Search]:
        first, room = len(self.uses), await self._given.lane.run(self._long_room, call, len(calls))

        async def carry_out(index: int, arguments: dict[str, Any]) -> None:
            self._show(
                index, await self._given.toolbox.carry_out(self.uses[index], arguments, room)
            )

        async with asyncio.TaskGroup() as tasks:
            for index, each in enumerate(calls, first):
                use, arguments = self._given.toolbox.requested(each, self.uses)
                self._show(index, use)
                if use.status == "searching":
                    tasks.create_task(carry_out(index, arguments))
        return self.uses[first:]

    def _long_room(self, call: Call, results: int) -> int:
        budget = self._given.prompts.budget
        if not self._agenda.has_file_tools:
            return budget.long_result_tokens(budget.size(self.call.messages))
        # Half of what is free stays so, for what the seat reads next.
        return budget.free_in(self._given.model, call) // (2 * results)

    def _show(self, index: int, use: Search) -> None:
        self.uses[index : index + 1] = [use]
        self._given.record.emit(TurnSearch(turn_id=self._given.turn_id, index=index, search=use))

    def _announce_cap(self, what: str) -> None:
        message = f"{within_cap(self._given.record.run)}, {self._given.model.id} {what}."
        announce(self._given.record, CAP_REACHED, message)

    @property
    def _wording(self) -> Wording:
        return self._agenda.wording_of(self.call.tools[0].name if self.call.tools else "")
