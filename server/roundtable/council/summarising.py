"""Folds a chat's older runs into its rolling summary."""

import asyncio
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from roundtable.calls import Call, CallFailed, Gateway, Message, Reply
from roundtable.council.agenda import Agenda
from roundtable.council.budget import OUTPUT_SHARE, REJECT_AT, Budget, window
from roundtable.council.history import exchange, unlabelled
from roundtable.council.masking import Mask, chat_mask
from roundtable.council.opening import WORDS_PER_TOKEN
from roundtable.council.templates import prompt, system_prompt
from roundtable.council.transcript import block
from roundtable.council.unconcluded import unconcluded_turns
from roundtable_schemas.models import Model
from roundtable_schemas.runs import Run, Usage
from roundtable_schemas.turns import Failure

SUMMARY_SHARE = 0.1
SUMMARY_TOKENS = (400, 3_000)
SMALL_SUMMARY_TOKENS = 300
SHORTEST_PIECE_TOKENS = 200


@dataclass(frozen=True)
class Summary:
    text: str
    model: str
    usage: Usage


def longest_summary(budget: Budget) -> int:
    """In tokens. A model is asked for half as much, since none keeps to a length."""
    return min(max(int(budget.window * SUMMARY_SHARE), SUMMARY_TOKENS[0]), SUMMARY_TOKENS[1])


async def summarise(
    agenda: Agenda, runs: Sequence[Run], budget: Budget, gateway: Gateway
) -> Summary:
    """`agenda.summary` with `runs` folded in. Raises `CallFailed` unless it is complete.

    `budget` is that of the run for which room is made, whose date the summariser is told.
    """
    mask = await asyncio.to_thread(chat_mask, runs, agenda.models, agenda.context_note)
    failures = []
    for model in agenda.organizers:
        try:
            return await _Summariser(agenda, runs, budget, gateway, model, mask).write()
        except CallFailed as error:
            failures.append(error)
    raise failures[0]


class _TooLong(CallFailed):
    pass


def _halves(exchange: str) -> list[str]:
    """An exchange that is too long for one call goes in several, so that none of it is skipped."""
    middle = len(exchange) // 2
    return [block("earlier_question", half) for half in (exchange[:middle], exchange[middle:])]


@dataclass
class _Summariser:
    _agenda: Agenda
    _runs: Sequence[Run]
    _budget: Budget
    _gateway: Gateway
    _model: Model
    _mask: Mask

    def __post_init__(self) -> None:
        self._longest = longest_summary(self._budget)
        # A model that reasons first needs far more room than its summary takes.
        cap = SMALL_SUMMARY_TOKENS if self._model.small else window(self._model) * OUTPUT_SHARE
        self._cap = min(int(cap), self._agenda.max_output_tokens)
        self._replies: list[Reply] = []

    async def write(self) -> Summary:
        summary = self._agenda.summary
        waiting = await asyncio.to_thread(deque, map(self._exchange, self._runs))
        while waiting:
            taken = await asyncio.to_thread(self._take, waiting, summary)
            try:
                summary = await self._ask(self._messages(summary, taken))
            except _TooLong:
                summary = await self._ask(self._messages(summary, taken, share=0.2))
        return Summary(summary, self._model.id, self._usage())

    def _exchange(self, run: Run) -> str:
        budget = self._budget
        turns, _ = unconcluded_turns([run], self._mask, budget, budget.room_for_earlier_turns())
        return exchange(run, self._mask, turns.get(run.id, []), read_in=budget.run)

    def _take(self, waiting: deque[str], summary: str) -> list[str]:
        """As many of the next exchanges as fit one call beside `summary`."""
        count = self._budget.count
        room = int(window(self._model) * REJECT_AT) - self._cap
        room -= self._budget.size(self._messages(summary, []))
        while count([waiting[0]]) > max(room, SHORTEST_PIECE_TOKENS):
            waiting.extendleft(reversed(_halves(waiting.popleft())))
        taken = [waiting.popleft()]
        while waiting and (room := room - count(taken[-1:])) >= count([waiting[0]]):
            taken.append(waiting.popleft())
        return taken

    def _messages(
        self, summary: str, exchanges: list[str], share: float = 0.5
    ) -> tuple[Message, ...]:
        words = f"{round(min(self._longest, self._cap * 2) * share * WORDS_PER_TOKEN, -1):.0f}"
        so_far = [block("earlier_summary", summary)] if summary else []
        task = prompt("summary", self._model, words=words)
        system = system_prompt("summariser", self._model, self._budget.run)
        return Message("system", *system), Message("user", *so_far, *exchanges, task)

    async def _ask(self, messages: tuple[Message, ...]) -> str:
        self._replies.append(reply := Reply())
        counted = self._budget.raw_size(messages)
        reasoning = self._agenda.reasoning_tokens(self._model)
        call = Call(
            self._model.id, messages, self._cap, counted_tokens=counted, reasoning_tokens=reasoning
        )
        await self._gateway.backend(call.model).complete(call, reply)
        return await asyncio.to_thread(self._read, reply)

    def _read(self, reply: Reply) -> str:
        text = reply.text.strip()
        if reply.cut_off or self._budget.count([text]) > self._longest:
            message = f"The summary of {self._model.id} ran past its length limit."
            raise _TooLong(Failure(code="SUMMARY_TOO_LONG", message=message, remedy="Try again."))
        if self._runs[0].mode != "auditable":
            return text
        return unlabelled(self._mask(text), {t.id for run in self._runs for t in run.turns})

    def _usage(self) -> Usage:
        costs = [reply.cost_usd for reply in self._replies if reply.cost_usd is not None]
        return Usage(
            prompt_tokens=sum(reply.prompt_tokens or 0 for reply in self._replies),
            completion_tokens=sum(reply.completion_tokens or 0 for reply in self._replies),
            cost_usd=round(sum(costs), 8) if len(costs) == len(self._replies) else None,
        )
