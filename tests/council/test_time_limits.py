"""No stage of a run can hang."""

import threading

import pytest

from tests.scripted.gateway import MODELS, Say
from tests.support.site import codes


@pytest.mark.slow
async def test_silent_seats_organizer_and_checker_each_run_out_of_time(gateway, serve):
    silence = Say("So far", hold=threading.Event())
    gateway.on(silence, model="gamma", kind="answer")
    gateway.on(silence, model="delta", kind="answer")
    gateway.on(silence, kind="brief", times=1)
    gateway.on(silence, kind="check")
    user = await (await serve(ROUNDTABLE_IDLE_TIMEOUT=4)).sign_in()

    run = await user.ask(mode="auditable", models=MODELS[:4])

    assert codes(run) == ["SEAT_FAILED", "SEAT_FAILED", "ORGANIZER_FALLBACK", "CHECK_FAILED"]
    timed_out = [call for call in run["calls"] if call["error"]]
    assert [call["purpose"] for call in timed_out] == ["turn", "turn", "result", "check"]
    assert {call["error"]["code"] for call in timed_out} == {"IDLE_TIMEOUT"}
    assert (run["status"], run["brief"]["items"][0]["support"]) == ("completed", "unchecked")
