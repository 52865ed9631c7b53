"""What a run's calls cost at list prices. The estimate, admission and the cap all reckon here."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Literal

from roundtable.council.agenda import Agenda
from roundtable.council.budget import LAYOUT, SMALL_OUTPUT_TOKENS, must_read, window
from roundtable.council.inlining import most_inline_tokens
from roundtable.council.prompting import Prompts
from roundtable.council.shapes import MAX_ENUM_IDS
from roundtable.protocols.steps import ORGANIZER, TURNS, Step
from roundtable_schemas.estimates import CostRange
from roundtable_schemas.models import Model

USUAL_TOKENS = {
    "text": 600,
    "passages": 600,
    "critique": 700,
    "revision": 1_000,
    "plan": 800,
    "work": 1_000,
    "review": 500,
    "conclusion": 500,
    "brief": 1_200,
    "support": 1_000,
    "standing": 1_400,
    "questions": 200,
    "selection": 50,
    "judgement": 250,
}
"""Of a reply, by its kind. Under a cap, a round that cannot have this much is skipped."""
USUAL_READ_TOKENS = 2_500
"""Of what a seat reads of the files between two calls."""
USUAL_REASONING_TOKENS = 1_500
SHORTEST_REPLY_TOKENS = 10

FEWER_TOKENS, MORE_TOKENS = 0.6, 1.5
"""How far a provider's count of a prompt may be from ours."""
BEYOND_CALIBRATION = 1.05
"""The margin, once a provider has been seen to count still more."""
TASK_TOKENS = 700
"""A task's words, and the schema or tools that go with it."""
CHECKERS_TOKENS = 1_500
"""The instructions of a call that gets no files and no history."""
NUMBERED = 2
"""In Auditable a turn of short sentences grows so much, by the ID before each."""
LISTED_ID_TOKENS = 12
"""A schema lists each passage's ID, that of a critique twice."""
REWRITTEN = 1.5
"""A lead's new version is this much longer than the last, with what it took and refused."""
QUOTED = 3
"""A brief is this much longer with its quotes."""

_WITHOUT_FILES = ("support", "standing", "judgement", "selection")

CacheUse = Literal["read", "none", "written"]
"""What a provider's cache does with a whole prompt, from the cheapest to the dearest."""


@dataclass(frozen=True)
class Planned:
    """A call that is still to be made."""

    model: Model
    kind: str
    """A key of `USUAL_TOKENS`."""
    round: float
    """It reads the turns of the rounds before this one."""
    optional: bool = False
    reply: int = 0
    reasoning: int = 0
    tool_uses: int = 0
    result_tokens: int = 0
    """Of each use of a tool."""
    inline_tokens: int = 0
    """Of the files that a seat with no tools is shown."""


def usd(
    model: Model, prompt_tokens: float, completion_tokens: float, *, cache: CacheUse = "written"
) -> float:
    """Infinite for a model with no known price, so that it never passes for free."""
    per_prompt, per_completion = model.prompt_usd_per_1m, model.completion_usd_per_1m
    if per_prompt is None or per_completion is None:
        return inf
    if cache == "written":
        per_prompt = max(per_prompt, model.cache_write_usd_per_1m or 0)
    elif cache == "read" and model.cache_read_usd_per_1m is not None:
        per_prompt = min(per_prompt, model.cache_read_usd_per_1m)
    return (prompt_tokens * per_prompt + completion_tokens * per_completion) / 1e6


class Pricing:
    """Of what a run has still to do. It counts the prompts, so make it off the event loop."""

    def __init__(self, prompts: Prompts, agenda: Agenda) -> None:
        self._agenda, self._budget = agenda, prompts.budget
        self._run = run = prompts.budget.run
        self._bounds = prompts.budget.bounds
        self.margin = max(MORE_TOKENS, self._budget.calibration() * BEYOND_CALIBRATION)
        """The most tokens that a provider is expected to count for each of ours."""
        needs = prompts.needs()
        self._opening, self._question = needs.total - needs.planned, needs.question
        done = [turn for turn in run.turns if turn.status == "completed"]
        self._transcript = self._budget.count(map(prompts.transcript.tagged, done))
        ids = sum(len(turn.passages) for turn in done)
        self._transcript += min(ids, MAX_ENUM_IDS) * LISTED_ID_TOKENS
        versions = [turn for turn in done if self._is_version(turn.round)]
        self._version = self._budget.count(turn.text for turn in versions[-1:])
        self._cited = self._budget.count(p.text for each in run.sources for p in each.passages)

    def of_step(self, step: Step) -> Planned:
        model = self._agenda.model_of(step, self._run)
        if step.output in TURNS:
            optional = self._bounds.rounds[step.round].optional
            call = self._usual(model, step.output, step.round, optional=optional)
            return self._after_version(call, self._version or USUAL_TOKENS["text"])
        if step.output in ("conclusion", "brief"):
            return self._usual(model, step.output, inf)
        return self._usual(model, step.output, step.round, optional=True)

    def from_round(self, first: int) -> list[Planned]:
        """The turns of that round and the later ones, the result and its check."""
        steps = [
            Step(key="", actor=seat, task=None, output=each.output, round=number)
            for number, each in enumerate(self._bounds.rounds[first:], first)
            for seat in each.seats
        ]
        if result := self._bounds.result:
            steps.append(Step(key="", actor=ORGANIZER, task=None, output=result))
        return [*map(self.of_step, steps), *self.check()]

    def check(self) -> list[Planned]:
        checker = self._agenda.checkers.get(self._agenda.organizers[0].id)
        if checker is None or self._bounds.result != "brief":
            return []
        return [self._usual(checker, kind, inf) for kind in ("support", "standing")]

    def whole_run(self) -> list[Planned]:
        return [*map(self.of_step, self._bounds.asides), *self.from_round(0)]

    def unpriced(self) -> list[str]:
        models = (call.model for call in self.whole_run())
        return [*dict.fromkeys(model.id for model in models if usd(model, 0, 0) == inf)]

    def least_cap(self) -> float:
        """For the calls without which the run has no result."""
        return sum(self.costs([call for call in self.whole_run() if not call.optional]))

    def range(self) -> CostRange:
        calls = self.whole_run()
        # A consultation ends before its final answer if nobody has a critique.
        sure = [c for c in calls if not c.optional and not (c.kind in TURNS and c.round > 1)]
        shortest = [Planned(c.model, c.kind, c.round, reply=SHORTEST_REPLY_TOKENS) for c in sure]
        repair = [call for call in calls if call.kind == "brief"]
        again = [
            call
            for call in calls
            if call.kind in TURNS
            for _ in range(1, self._bounds.rounds[int(call.round)].times)
        ]
        usual = [*map(self.with_tools, calls)] if must_read(self._run) else calls
        fewer = FEWER_TOKENS / self._budget.calibration()
        return CostRange(
            low=sum(self.costs(shortest, fewer, cache="read", is_floor=True)),
            likely=sum(self.costs(usual, 1, cache="none")),
            high=sum(self.costs([*map(self._longest, [*calls, *again, *repair])])),
        )

    def costs(
        self,
        calls: Sequence[Planned],
        counted: float | None = None,
        *,
        cache: CacheUse = "written",
        is_floor: bool = False,
    ) -> list[float]:
        """Each call reads what the ones before it write. `counted` replaces the margin."""
        # The sizes here are calibrated already.
        counted = counted or self.margin / self._budget.calibration()
        written: Counter[float] = Counter()
        for call in (call for call in calls if call.kind in TURNS):
            written[call.round] += call.reply
        brief = max((call.reply for call in calls if call.kind == "brief"), default=0)
        costs = []
        for call in calls:
            earlier = sum(tokens for round_, tokens in written.items() if round_ < call.round)
            is_numbered = self._run.mode == "auditable" or call.kind == "judgement"
            prompt = (
                self._transcript + self._cited + earlier * (NUMBERED if is_numbered else LAYOUT)
            )
            if call.kind in _WITHOUT_FILES:
                prompt += self._question + (0 if is_floor else CHECKERS_TOKENS + brief * QUOTED)
            else:
                prompt += self._opening + call.inline_tokens + (0 if is_floor else TASK_TOKENS)
            # After each use of a tool, the whole prompt is read again with the results so far.
            sizes = [prompt + uses * call.result_tokens for uses in range(call.tool_uses + 1)]
            read = sum(min(size, window(call.model)) for size in sizes) * counted
            replies = (call.reply + call.reasoning) * len(sizes)
            costs.append(usd(call.model, read, replies, cache=cache))
        return costs

    def following(self, now: Sequence[Planned], later: Sequence[Planned]) -> list[Planned]:
        """`later`, with room to rewrite a version that is among the calls made `now`."""
        versions = (c.reply for c in now if c.kind in TURNS and self._is_version(int(c.round)))
        tokens = max(versions, default=0)
        return [self._after_version(call, tokens) for call in later]

    def _is_version(self, round_: int) -> bool:
        return round_ == 0 or self._bounds.rounds[round_].rewrites

    def _after_version(self, call: Planned, tokens: int) -> Planned:
        if call.kind not in TURNS or not self._bounds.rounds[int(call.round)].rewrites:
            return call
        needed = min(round(tokens * REWRITTEN), self.longest_reply(call.model, call.kind))
        return replace(call, reply=max(call.reply, needed))

    def with_tools(self, call: Planned) -> Planned:
        agenda = self._agenda
        if not (agenda.tools and call.model.tools and call.kind in TURNS):
            return self._with_inline_files(call)
        tokens = USUAL_READ_TOKENS if agenda.has_file_tools else self._budget.tool_tokens
        return replace(call, tool_uses=agenda.max_tool_uses, result_tokens=tokens)

    def _with_inline_files(self, call: Planned) -> Planned:
        is_inline = (
            self._agenda.has_file_tools and call.kind in TURNS and not call.model.reads_files
        )
        return replace(call, inline_tokens=most_inline_tokens(call.model, self._run) * is_inline)

    def _usual(self, model: Model, kind: str, round_: float, *, optional: bool = False) -> Planned:
        reply = min(USUAL_TOKENS[kind], self.longest_reply(model, kind))
        reasoning = min(USUAL_REASONING_TOKENS, self._reasoning(model))
        return Planned(model, kind, round_, optional, reply, reasoning)

    def _longest(self, call: Planned) -> Planned:
        results = [self._budget.tool_tokens, *(tool.longest_tokens for tool in self._agenda.tools)]
        call = self.with_tools(call)
        share = self._bounds.rounds[int(call.round)].tool_share if call.tool_uses else 0
        return replace(
            call,
            tool_uses=share * self._agenda.uses_per_turn,
            reply=self.longest_reply(call.model, call.kind),
            reasoning=self._reasoning(call.model),
            result_tokens=max(results),
        )

    def longest_reply(self, model: Model, kind: str) -> int:
        most = self._budget.longest_reply(model)
        return min(most, SMALL_OUTPUT_TOKENS[kind]) if model.small and kind in TURNS else most

    def _reasoning(self, model: Model) -> int:
        return self._agenda.reasoning_tokens(model) if model.reasoning else 0
