import pytest

from benchmarks.harness.client import User, new_session
from benchmarks.harness.gateway import Script
from benchmarks.harness.processes import running_gateway, take_tally
from benchmarks.harness.prose import is_whole, prose
from benchmarks.harness.report import Report, percentile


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
