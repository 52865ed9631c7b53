"""What holds for every protocol, whatever the models do. On the real engine, in memory."""

import random
from itertools import pairwise

import pytest

from roundtable.calls import File, ToolCall, ToolSpec
from roundtable.context.agendas import PreparedRun
from roundtable.context.estimating import estimated, hits_of
from roundtable.context.gauge import Gauge
from roundtable.council.pricing import usd
from roundtable.protocols.registry import PROTOCOLS
from roundtable.protocols.steps import Done, finished_steps
from roundtable.tools.tool import Tool
from roundtable_schemas.events import TurnStarted
from roundtable_schemas.turns import ToolResult
from tests.support.in_memory import (
    FAILS,
    Council,
    a_run,
    billed,
    notices,
    objecting,
    plainly,
    ruling,
    task_of,
)

MODES = ["regular", "auditable"]


def a_drawn_run(draw, **fields):
    protocol = draw.choice([name for name in PROTOCOLS if name != "change"])
    is_direct = protocol == "direct"
    return a_run(
        1 if is_direct else draw.randint(2, 5),
        protocol=protocol,
        mode=draw.choice(MODES),
        rounds=draw.randint(1, 5),
        pause=not is_direct and draw.random() < 0.3,
        until_settled=protocol == "debate" and draw.random() < 0.5,
        may_ask=draw.random() < 0.3,
        **fields,
    )


def contentious(call, draw=None):
    """Keeps a run going for as long as it can, or with `draw` only sometimes."""
    match task_of(call):
        case "review":
            return objecting(call) if not draw or draw.random() < 0.7 else None
        case "questions":
            return {"questions": [f"What would {call.model} need?"]}
        case "judge" if draw:
            return ruling(call, draw.choice(["differ", "differ", "settled", "nothing_new"]))
    return None


def erratic(draw):
    faults = [None] * 8 + [FAILS, "[REFRAIN]", "No JSON."]
    return lambda call: draw.choice(faults) or contentious(call, draw)


def estimate_of(council):
    prepared = PreparedRun(council.run, council.agenda, None)
    return estimated(Gauge(prepared, may_compact=False))


class Lookup(Tool):
    spec = ToolSpec("lookup", "Looks it up.", {"type": "object"})

    def is_wanted_by(self, run):
        return True

    async def run(self, arguments):
        return [ToolResult(title="Page", url="https://example.com", content="A finding. " * 900)]


class Spendthrift(Council):
    """Its models use every tool and every token, and count a prompt far higher than we do."""

    async def complete(self, call, reply):
        model = self.agenda.models[call.model]
        await super().complete(call, reply)
        if call.tools:
            reply.tool_calls = [ToolCall("id", 0, "lookup", f'{{"n": {len(self.calls)}}}')]
        elif call.shape is None and reply.content != "[REFRAIN]":
            reply.content += " The rest is long and says little." * (call.max_tokens // 9)
        reply.prompt_tokens = int(call.counted_tokens * 1.4)
        reply.completion_tokens = call.max_tokens + call.reasoning_tokens * model.reasoning
        reply.cost_usd = usd(model, reply.prompt_tokens, reply.completion_tokens)


def a_costly_council(seed, model_of, cap=None):
    draw = random.Random(seed)

    def traits(_):
        price = draw.choice([0, 0.2, 3, 15])
        prices = {"prompt_usd_per_1m": price, "completion_usd_per_1m": price * 5}
        return prices | {"reasoning": draw.random() < 0.4, "context_length": 128_000}

    files = [File("f", "a.txt", "A line of the file.\n\n" * 400)] * (draw.random() < 0.4)
    tools = {"tools": [Lookup()], "max_tool_uses": 2} if draw.random() < 0.3 else {}
    run = a_drawn_run(draw, max_cost_usd=cap)
    more = {"files": files, "max_reasoning_tokens": 4_000, **tools}
    return Spendthrift(run, model_of(draw), traits, **more)


@pytest.mark.parametrize("seed", range(150))
async def test_every_run_ends_within_its_estimated_and_its_reserved_hits(seed):
    draw = random.Random(seed)
    council = Council(a_drawn_run(draw), erratic(draw))
    run, estimate = council.run, estimate_of(council)

    while True:
        reserved = hits_of(PreparedRun(run, council.agenda, None))
        halt = await council.advance()
        assert council.attempt.hits(run) <= reserved
        if isinstance(halt, Done):
            break
        council.answer(draw.choice(["", "A note."]), to_result=draw.random() < 0.2)

    assert run.usage.hits <= estimate.hits
    assert (halt.failure is None) == (run.result_sha256 is not None)
    assert len(set(billed(run))) == len(billed(run))
    assert "streaming" not in {turn.status for turn in run.turns}
    if any(turn.status == "failed" and turn.round % 2 == 0 for turn in run.turns) and run.leads:
        assert halt.failure or {"LEAD_REPLACED", "LEAD_FAILED"} & {*notices(run)}


@pytest.mark.parametrize("seed", range(40))
async def test_the_longest_run_takes_exactly_its_estimated_hits(seed):
    council = Council(a_drawn_run(random.Random(seed)), contentious)
    estimate = estimate_of(council)

    await council.to_the_end()

    assert council.run.usage.hits == estimate.hits


@pytest.mark.parametrize("seed", range(30))
async def test_the_costliest_run_is_within_its_estimated_range(seed):
    council = a_costly_council(seed, lambda _: contentious)
    cost = estimate_of(council).cost_usd

    await council.to_the_end()

    assert cost.low <= cost.likely <= cost.high
    assert cost.low <= council.run.usage.cost_usd <= cost.high


@pytest.mark.parametrize("seed", range(120))
async def test_every_run_stays_within_its_cap_and_has_its_result_if_no_model_fails(seed):
    fails = seed % 2
    model_of = erratic if fails else lambda _: contentious
    uncapped = estimate_of(a_costly_council(seed, model_of))
    cap = max(uncapped.least_cap_usd, 0.0001) * random.Random(seed).choice([1, 1, 1.2, 2, 4])
    council = a_costly_council(seed, model_of, cap)
    run = council.run

    halt = await council.to_the_end()

    assert sum(call.cost_usd or 0 for call in run.calls) <= cap
    assert run.usage.hits <= uncapped.hits
    assert ("COST_CAP_REACHED" in notices(run)) >= bool(run.skipped)
    if not fails:
        assert (halt, [call.error for call in run.calls if call.error]) == (Done(), [])


def a_lead_that_fails(call):
    return FAILS if (call.model, task_of(call)) == ("a", "revision") else contentious(call)


def prices(_):
    return {"prompt_usd_per_1m": 3, "completion_usd_per_1m": 15}


INTERRUPTED = {
    "debate": ({"rounds": 2}, plainly),
    "judged debate": ({"rounds": 2, "until_settled": True, "may_ask": True}, contentious),
    "capped debate": ({"rounds": 3, "max_cost_usd": 0.25}, plainly),
    "consult": ({"protocol": "consult", "pause": True}, plainly),
    "resolve": ({"protocol": "resolve", "rounds": 2}, contentious),
    "resolve with a new lead": (
        {"protocol": "resolve", "rounds": 2, "seats": 3},
        a_lead_that_fails,
    ),
    "direct": ({"protocol": "direct", "seats": 1, "may_ask": True}, contentious),
}


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("name", INTERRUPTED)
async def test_a_crash_after_any_event_repeats_no_finished_call_and_bills_none_twice(name, mode):
    fields, model = INTERRUPTED[name]
    kind = Spendthrift if "max_cost_usd" in fields else Council

    def opening():
        return a_run(**{"seats": 2, "mode": mode} | fields)

    def made(council):
        return sorted((call.step, call.purpose, call.task, call.hit) for call in council.run.calls)

    whole = kind(opening(), model, prices)
    assert await whole.to_the_end() == Done()
    assert bool(whole.run.skipped) == ("max_cost_usd" in fields)

    for saved, pair in enumerate(pairwise([*whole.events, None]), 1):
        # The turns of a round start at one moment, so they are saved together.
        if all(isinstance(each, TurnStarted) for each in pair):
            continue
        successor = whole.after_crash(opening(), saved)
        finished = len(successor.run.calls)

        assert await successor.to_the_end() == Done()
        assert len(successor.calls) == len(whole.calls) - finished, saved
        assert made(successor) == made(whole), saved
        assert finished_steps(successor.run) == finished_steps(whole.run), saved
        if kind is Council:
            assert all(call in whole.calls for call in successor.calls), saved
            assert successor.run.turns == whole.run.turns, saved
            assert successor.run.result_sha256 == whole.run.result_sha256, saved
        else:
            assert successor.run.usage.cost_usd <= fields["max_cost_usd"], saved
