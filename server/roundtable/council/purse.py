"""Shares out what is left of `max_cost_usd` among the steps that are about to run.

What the result needs is set aside first. The steps get the rest, as longer replies and tools, and
what they do not use goes to the next ones.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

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
    pricing, left = Pricing(prompts, agenda), run.max_cost_usd - spent(run)
    now, later = [*map(pricing.of_step, steps)], _needed_after(pricing, steps[0])

    def fit(calls: Sequence[Planned]) -> bool:
        return sum(pricing.costs([*calls, *later])) <= left

    def longer(extra: int) -> list[Planned]:
        return [
            replace(c, reply=min(c.reply + extra, pricing.longest_reply(c.model, c.kind)))
            for c in now
        ]

    if now[0].optional and not fit(now) and not _have_begun(record, steps):
        return []
    if fit(with_tools := [*map(pricing.with_tools, now)]):
        now = with_tools
    lengths = range(1, agenda.max_output_tokens)
    now = longer(bisect_right(lengths, False, key=lambda extra: not fit(longer(extra))))
    costs = pricing.costs([*now, *later])
    own = costs[: len(now)]
    # Short of money, they share all that there is, since nothing can follow without them.
    scale = min(1, left / sum(own)) if sum(own) else 1
    spare = max(0, left - sum(costs)) / len(now)
    # A brief and its check are one step.
    check = costs[1:] if steps[0].output == "brief" else []
    check = [cost * max(0, min(1, (left - own[0]) / sum(check))) for cost in check if cost]
    allowances = [
        Allowance(
            usd=max(0, cost * scale) + spare + sum(check),
            kept_back=check,
            reply_tokens=call.reply,
            tool_uses=call.tool_uses,
            margin=pricing.margin,
        )
        for call, cost in zip(now, own, strict=True)
    ]
    return [*zip(steps, allowances, strict=True)]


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
    return [call for call in later if not call.optional]


def _have_begun(record: Record, steps: Sequence[Step]) -> bool:
    """Before a crash. Half a round is not left lying."""
    run, round_ = record.run, steps[0].round
    if steps[0].output in TURNS:
        return any(turn.round == round_ for turn in run.turns)
    return any(record.attempt.has_called(step.key) for step in steps)
