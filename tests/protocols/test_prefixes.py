"""A seat's prompt goes on from its last one, so that a cache can serve it. In memory."""

import random
from dataclasses import replace
from itertools import pairwise

import pytest

from roundtable.calls import File, ToolCall
from roundtable.council.prompting import Prompts
from tests.protocols.test_properties import Lookup, a_drawn_run, contentious, estimate_of
from tests.support.in_memory import Council, a_run, task_of, text_of

LIST_PRICES = {"prompt_usd_per_1m": 3, "completion_usd_per_1m": 15, "context_length": 200_000}
PRICES = LIST_PRICES | {"cache_read_usd_per_1m": 0.3, "cache_write_usd_per_1m": 3.75}
REPORT = File("f", "report.txt", "A line of the report.\n\n" * 300)


def a_council(run, model=contentious, prices=PRICES, kind=Council, **agenda):
    return kind(run, model, lambda _: prices, **{"files": [REPORT]} | agenda)


def turns_of(council, model):
    return [call for call in council.calls if call.model == model and task_of(call) != "questions"]


def up_to(call, parts):
    system, user = call.messages[:2]
    return call.tools, system.parts, user.parts[:parts]


def before_the_task(call):
    """Up to its last turn, or else to the question."""
    parts = [*enumerate(call.messages[1].parts, 1)]
    question = next(number for number, part in parts if part.startswith("<question>"))
    return max((number for number, part in parts if part.startswith("<turn ")), default=question)


class Drifting(Council):
    """Its providers answer under dated names, and count a little more with each call."""

    async def complete(self, call, reply):
        await super().complete(call, reply)
        reply.answered_by = f"{call.model}-2026-01-01"
        reply.prompt_tokens = int(call.counted_tokens * (1.05 + len(self.calls) / 300))


@pytest.mark.parametrize("seed", range(40))
async def test_each_prompt_goes_on_from_the_seats_last_and_marks_only_what_is_read(seed):
    draw = random.Random(seed)
    tools = {"tools": [Lookup()], "max_tool_uses": 2} if draw.random() < 0.3 else {}
    council = a_council(a_drawn_run(draw), kind=Drifting, **tools)

    await council.to_the_end()

    for seat in council.run.seats:
        calls = turns_of(council, seat.model)
        stored = {each: [] for each in map(id, calls)}
        for earlier, later in pairwise(calls):
            end = before_the_task(earlier)
            assert up_to(earlier, end) == up_to(later, end)
            assert earlier.shape in (None, later.shape)
            for call in (earlier, later) * (not council.run.pause):
                stored[id(call)].append((end, earlier.shape != later.shape))
        for call in calls:
            assert [(each.parts, each.across_shapes) for each in call.breakpoints] == stored[
                id(call)
            ]


@pytest.mark.parametrize("mode", ["regular", "auditable"])
async def test_the_length_that_a_cap_pays_for_is_told_after_the_turns(mode):
    least = estimate_of(a_council(a_run(mode=mode, rounds=3))).least_cap_usd
    council = a_council(a_run(mode=mode, rounds=3, max_cost_usd=least * 1.5))
    council.agenda = replace(council.agenda, max_output_tokens=8_000)

    await council.to_the_end()

    calls = turns_of(council, "a")
    told = {part for call in calls for part in call.messages[1].parts if "Room is short" in part}
    assert len(told) > 1
    for earlier, later in pairwise(calls):
        assert up_to(earlier, end := before_the_task(earlier)) == up_to(later, end)


async def a_long_debate(**fields):
    council = a_council(
        a_run(rounds=2, id="first", **fields), lambda _: "It is a long story. " * 400
    )
    await council.to_the_end()
    return council.run


async def test_an_earlier_debate_is_cut_at_the_same_place_in_every_round():
    prices, earlier = PRICES | {"context_length": 64_000}, [await a_long_debate()]
    council = a_council(a_run(rounds=2), prices=prices, kind=Drifting, earlier=earlier)

    await council.to_the_end()

    first, *later = turns_of(council, "a")
    assert "[…]" in text_of(first)
    assert {up_to(call, len(first.messages[1].parts)) for call in later} == {up_to(first, None)}


async def test_a_provider_that_counts_far_more_gets_less_of_the_earlier_debate():
    prices, earlier = PRICES | {"context_length": 64_000}, [await a_long_debate()]
    council = a_council(a_run(), prices=prices, earlier=earlier)
    await council.to_the_end()
    before = Prompts(council.run, council.agenda).opening.messages("A", council.agenda.models["a"])

    council.run.calls[0].prompt_tokens = council.run.calls[0].counted_tokens * 2

    after = Prompts(council.run, council.agenda).opening.messages("A", council.agenda.models["a"])
    assert len(after[1].content) < len(before[1].content) * 0.7


async def test_a_follow_up_keeps_the_files_and_the_history_of_the_run_before():
    councils = []
    for number in range(3):
        run, earlier = a_run(id=f"run{number}", question=f"Is {number} enough?"), [*councils]
        councils.append(a_council(run, earlier=[each.run for each in earlier]))
        await councils[-1].to_the_end()

    second, third = (turns_of(each, "a")[0] for each in councils[1:])

    parts = second.messages[1].parts
    end = 1 + next(n for n, part in enumerate(parts) if part.startswith("<earlier_question>"))
    assert up_to(second, end) == up_to(third, end)
    assert second.cache_key == third.cache_key


async def test_the_key_is_one_for_a_chat_and_shows_nothing_of_it():
    councils = [a_council(a_run(mode="auditable", chat_id=id_)) for id_ in ("0123abcd", "4567abcd")]
    for council in councils:
        await council.to_the_end()

    [one], [other] = ({call.cache_key for call in each.calls} for each in councils)

    assert one != other
    assert "0123abcd" not in one


async def test_each_judgement_goes_on_from_the_last():
    def wordy(call):
        return None if call.shape else f"Model {call.model} has a long story. " * 200

    council = a_council(a_run(rounds=3, until_settled=True), wordy)

    await council.to_the_end()

    calls = [call for call in council.calls if task_of(call) == "judge"]
    assert [[each.parts for each in call.breakpoints] for call in calls] == [[3], [3, 6], [6]]
    assert up_to(calls[0], 3) == up_to(calls[1], 3)
    assert up_to(calls[1], 6) == up_to(calls[2], 6)


class Searching(Council):
    """Its models use a tool whenever they have one."""

    async def complete(self, call, reply):
        await super().complete(call, reply)
        if call.tools:
            reply.tool_calls = [ToolCall("id", 0, "lookup", f'{{"n": {len(self.calls)}}}')]


async def test_a_tool_loop_only_adds_messages_and_the_answer_without_tools_stores_nothing():
    council = a_council(a_run(), kind=Searching, tools=[Lookup()], max_tool_uses=3)

    await council.to_the_end()

    *with_tools, answer = turns_of(council, "a")[:4]
    for earlier, later in pairwise(with_tools):
        assert later.messages[: len(earlier.messages)] == earlier.messages
        assert (later.tools, later.breakpoints) == (earlier.tools, earlier.breakpoints)
    assert with_tools[0].breakpoints
    assert (answer.tools, answer.breakpoints) == ((), ())


@pytest.mark.parametrize(
    ("prices", "small", "is_listed"),
    [(PRICES, False, False), (PRICES, True, True), (LIST_PRICES, False, True)],
)
async def test_a_critiques_schema_lists_the_passages_unless_that_would_cost_a_discount(
    prices, small, is_listed
):
    council = a_council(a_run(mode="auditable"), prices=prices | {"small": small})

    await council.to_the_end()

    moved_by = turns_of(council, "a")[1].shape.schema["properties"]["moved_by"]
    assert ("enum" in moved_by["items"]) == is_listed


async def test_nothing_is_marked_that_is_too_short_or_is_cut_anew_each_round():
    short = a_council(a_run(), files=[])
    cut = a_council(
        a_run(rounds=3), lambda _: "A long story. " * 900, PRICES | {"context_length": 16_000}
    )

    await short.to_the_end()
    await cut.to_the_end()

    assert not any(call.breakpoints for call in short.calls)
    shortened = [call for call in turns_of(cut, "a") if "[…]" in text_of(call)]
    assert shortened
    assert not any(call.breakpoints for call in shortened)


def test_the_estimate_runs_from_a_cache_that_serves_all_to_one_that_stores_all():
    plain, cached = (
        estimate_of(a_council(a_run(), prices=prices | {"completion_usd_per_1m": 0}))
        for prices in (LIST_PRICES, PRICES)
    )

    assert cached.cost_usd.low == pytest.approx(plain.cost_usd.low * 0.1)
    assert cached.cost_usd.likely == plain.cost_usd.likely
    assert cached.cost_usd.high == pytest.approx(plain.cost_usd.high * 1.25)
    assert cached.least_cap_usd == pytest.approx(plain.least_cap_usd * 1.25, rel=0.01)


async def test_a_seat_that_has_files_to_read_stores_its_whole_prompt_for_its_next_call():
    run = a_run(1, protocol="direct", oversized=["large"])
    council = a_council(run, tools=[Lookup()], max_tool_uses=2)

    await council.to_the_end()

    [call] = council.calls
    assert [each.parts for each in call.breakpoints] == [len(call.messages[1].parts)]
