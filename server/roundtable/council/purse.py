"""Shares out what is left of `max_cost_usd` among the steps that are about to run.

What the result needs is set aside first. The steps get the rest, as longer replies and tools, and
what they do not use goes to the next ones.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace

from roundtable.council.agenda import Agenda, Record
from roundtable.council.allowance import CAP_REACHED, Allowance, within_cap
from roundtable.council.metering import announce
from roundtable.council.pricing import Planned, Pricing
from roundtable.council.prompting import Prompts
from roundtable.protocols.steps import ASIDES, TURNS, Step
from roundtable_schemas.events import StepsSkipped
from roundtable_schemas.runs import Run

_ASIDES = {
    "questions": "the seats were not asked for their questions",
    "selection": "the seats' questions were taken in turn, and not chosen",
    "judgement": "a round was not judged",
}


def spent(run: Run) -> float:
    return sum(call.cost_usd or call.assumed_usd or 0 for call in run.calls)


def share_out(
    record: Record, agenda: Agenda, prompts: Prompts, steps: Sequence[Step]
) -> list[tuple[Step, Allowance]]:
    """Empty if they are to be skipped. It can run in a thread."""
    run = record.run
    if run.max_cost_usd is None or steps[0].adopts:
        return [(step, Allowance()) for step in steps]
    pricing, left = Pricing(prompts, agenda), max(0, run.max_cost_usd - spent(run))
    purse = _Purse(pricing, left, _needed_after(pricing, steps[0]))
    calls = [*map(pricing.of_step, steps)]
    if calls[0].optional and not purse.pays_for(calls) and not _have_begun(record, steps):
        return []
    if purse.pays_for(with_tools := [*map(pricing.with_tools, calls)]):
        calls = with_tools
    return [
        *zip(steps, purse.allowances(purse.longest(calls, agenda.max_output_tokens)), strict=True)
    ]


@dataclass
class _Purse:
    _pricing: Pricing
    _left: float
    _later: list[Planned]
    """The calls for which money is set aside."""

    def pays_for(self, calls: Sequence[Planned]) -> bool:
        return sum(self._costs(calls)) <= self._left

    def longest(self, calls: Sequence[Planned], most_tokens: int) -> list[Planned]:
        """Each reply grows by the same number of tokens, for as long as that is paid for."""

        def longer(extra: int) -> list[Planned]:
            limit = self._pricing.longest_reply
            return [replace(c, reply=min(c.reply + extra, limit(c.model, c.kind))) for c in calls]

        extras = range(1, most_tokens)
        return longer(
            bisect_right(extras, False, key=lambda extra: not self.pays_for(longer(extra)))
        )

    def allowances(self, calls: Sequence[Planned]) -> list[Allowance]:
        costs = self._costs(calls)
        # Short of money, these calls come first, since nothing can follow without them.
        own = _within(costs[: len(calls)], self._left)
        later = _within(costs[len(calls) :], self._left - sum(own))
        spare = max(0, self._left - sum(costs)) / len(calls)
        # What follows a brief is its check, which is part of the same step.
        check = later if calls[0].kind == "brief" else []
        return [
            Allowance(
                usd=cost + spare + sum(check),
                kept_back=check,
                reply_tokens=call.reply,
                tool_uses=call.tool_uses,
                margin=self._pricing.margin,
            )
            for call, cost in zip(calls, own, strict=True)
        ]

    def _costs(self, calls: Sequence[Planned]) -> list[float]:
        return self._pricing.costs([*calls, *self._pricing.following(calls, self._later)])


def _within(costs: list[float], most: float) -> list[float]:
    """All shrink alike, if they must."""
    total = sum(costs)
    return costs if total <= max(most, 0) else [cost * max(most, 0) / total for cost in costs]


def skip(record: Record, prompts: Prompts, steps: Sequence[Step]) -> None:
    step = steps[0]
    if step.output in TURNS:
        title = prompts.budget.bounds.rounds[step.round].title
        what = f"the run skipped {title.lower()} and any later round"
    else:
        what = _ASIDES[step.output]
    announce(record, CAP_REACHED, f"{within_cap(record.run)}, {what}.")
    record.emit(StepsSkipped(keys=[step.key for step in steps]))


def _needed_after(pricing: Pricing, step: Step) -> list[Planned]:
    if step.output not in (*TURNS, *ASIDES):
        return pricing.check()
    later = pricing.from_round(step.round + (step.output in TURNS))
    # A judge is worth nothing unless the round that it could save is paid for.
    judged = step.round if step.output == "judgement" else None
    return [call for call in later if not call.optional or call.round == judged]


def _have_begun(record: Record, steps: Sequence[Step]) -> bool:
    """Before a crash. Half a round is not left lying."""
    run, round_ = record.run, steps[0].round
    if steps[0].output in TURNS:
        return any(turn.round == round_ and turn.status != "failed" for turn in run.turns)
    return any(record.attempt.has_called(step.key) for step in steps)
