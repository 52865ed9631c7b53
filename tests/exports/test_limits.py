"""Who may export, and how much."""

import asyncio
import subprocess
import sys
from types import SimpleNamespace

import pytest
from limits import RateLimitItemPerMinute

from roundtable.exports import service
from tests.exports.samples import export
from tests.support.site import eventually


async def test_each_limit_has_its_own_refusal(site, user, monkeypatch):
    chat_id = (await user.ask())["chat_id"]
    path = f"/chats/{chat_id}/export?format="
    stranger = await site.sign_in("other@example.com")

    assert await stranger.refusal("GET", path + "md") == (404, "NOT_FOUND")
    assert await site.guest.refusal("GET", path + "json") == (404, "NOT_FOUND")
    assert await user.refusal("GET", path + "html") == (422, "INVALID_REQUEST")

    monkeypatch.setitem(service.MAX_CHARACTERS, "pdf", 100)
    assert await user.refusal("GET", path + "pdf") == (409, "CHAT_TOO_LARGE")

    for limit, value, cause in [("MAX_SECONDS", 0, "seconds"), ("MAX_MEMORY_BYTES", 1, "memory")]:
        with monkeypatch.context() as patch:
            patch.setattr(service, limit, value)
            problem = (await user.send("GET", path + "docx")).json()
        assert (problem["status"], problem["code"]) == (503, "EXPORT_FAILED")
        assert cause in problem["detail"]

    monkeypatch.setattr(service, "EXPORTS", RateLimitItemPerMinute(1, namespace="few"))
    await export(user, chat_id, "json")
    assert await user.refusal("GET", path + "json") == (429, "RATE_LIMITED")


@pytest.fixture
def held(monkeypatch):
    """Exports are written, and counted, only once `gate` is set."""
    held = SimpleNamespace(gate=asyncio.Event(), writing=0, most=0)

    async def write(file_format, chat):
        held.writing += 1
        held.most = max(held.most, held.writing)
        try:
            await held.gate.wait()
        finally:
            held.writing -= 1
        return b""

    monkeypatch.setattr(service, "_write", write)
    return held


async def exports_of(user, count):
    path = f"/chats/{(await user.chat())['id']}/export"
    return [asyncio.create_task(user.send("GET", path)) for _ in range(count)]


async def test_a_crowd_waits_its_turn_or_is_told_to_come_back(site, held):
    room, requests = service.MAX_AT_ONCE + service.MAX_WAITING, []
    for number in range(room + 1):
        requests += await exports_of(await site.sign_in(f"{number}@example.com"), 1)

    refused = await next(asyncio.as_completed(requests))
    held.gate.set()

    assert refused.json()["code"] == "SERVER_BUSY"
    assert sum(each.is_success for each in await asyncio.gather(*requests)) == room
    assert held.most <= service.MAX_AT_ONCE


async def test_one_account_leaves_places_and_a_writer_to_the_others(site, user, held):
    requests = await exports_of(user, service.MAX_PER_CALLER + 1)
    refused = await next(asyncio.as_completed(requests))
    [others] = await exports_of(await site.sign_in("other@example.com"), 1)

    await eventually(lambda: held.writing == 2)
    others.cancel()
    # So the second writer was the other account's.
    await eventually(lambda: held.writing == 1)
    held.gate.set()

    assert (refused.status_code, refused.json()["code"]) == (429, "RATE_LIMITED")
    replies = await asyncio.gather(*requests)
    assert sum(each.is_success for each in replies) == service.MAX_PER_CALLER


async def test_a_file_is_given_up_when_its_client_leaves(user, monkeypatch):
    began, ended = asyncio.Event(), asyncio.Event()

    async def write(file_format, chat):
        began.set()
        try:
            await asyncio.Event().wait()
        finally:
            ended.set()

    monkeypatch.setattr(service, "_write", write)
    monkeypatch.setattr(service, "MAX_SECONDS", None)
    request = asyncio.create_task(user.send("GET", f"/chats/{(await user.chat())['id']}/export"))
    await began.wait()

    request.cancel()

    await eventually(ended.is_set)


def test_the_server_imports_no_writer():
    check = "import sys, roundtable.exports.routes; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", check], text=True).split()

    assert "roundtable.exports.service" in loaded
    assert not {"typst", "latex2mathml", "roundtable.exports.outline"} & set(loaded)
