import json
from dataclasses import replace

import pytest

from benchmarks import realistic
from benchmarks.harness.client import User, new_session
from benchmarks.harness.gateway import Script
from benchmarks.harness.processes import running_gateway, take_tally
from benchmarks.harness.prose import is_whole, prose
from benchmarks.harness.report import Report, percentile
from benchmarks.harness.said import fault_in


def test_the_95th_percentile_leaves_out_the_slowest_five_in_a_hundred():
    assert percentile(range(100, 0, -1), 95) == 95
    assert percentile([2, 1], 95) == 2


def test_text_that_lost_a_word_is_not_whole():
    words = prose(7, 100).split(" ")

    assert is_whole(" ".join(words))
    assert not is_whole(" ".join(words[:-1]))
    assert not is_whole(" ".join(words[:40] + words[41:]))


def test_one_missed_target_fails_the_benchmark():
    report = Report("Load")
    report.figure("CPU", 111, "ms", most=110)
    report.figure("Memory", 200, "MB", most=400)

    with pytest.raises(SystemExit, match="1"):
        report.finish()


async def test_the_benchmarks_gateway_still_understands_every_stage(serve):
    with running_gateway(Script(wait=0, interval=0.001)) as gateway:
        site = await serve(ROUNDTABLE_GATEWAY_URL=f"{gateway.url}/v1")
        async with new_session() as session:
            user = User(session, site.url, (await site.sign_in()).token)
            for mode, calls in (("regular", 7), ("auditable", 9)):
                await user.converse(1, mode=mode)
                assert take_tally(gateway).calls == calls


@pytest.mark.parametrize("mode", ["regular", "auditable"])
async def test_the_realistic_council_is_checked_against_what_was_said(serve, mode):
    with running_gateway(replace(realistic.SCRIPT, tokens=300, reasoning_tokens=50)) as gateway:
        site = await serve(ROUNDTABLE_GATEWAY_URL=f"{gateway.url}/v1")
        council = realistic.Council(site.url, (await site.sign_in()).token, gateway)
        held = await council.hold(mode, rounds=1, paced=False)
        calls = await council.check(held)
        async with new_session() as session:
            run = await User(session, site.url, council.token).call(f"/runs/{held.run_id}")

    stray = b"turn.delta", json.dumps({"turn_id": "T1", "text": "!"}).encode()
    assert "streamed T1" in fault_in(run, replace(held, events=[*held.events, stray]), calls)
    assert "saved T1" in fault_in(run, held, [replace(each, reasoning="") for each in calls])
