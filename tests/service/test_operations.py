import json
import logging

import pytest
from prometheus_client.parser import text_string_to_metric_families

from roundtable.logs import JsonFormatter
from tests.scripted.gateway import Fail

TOKEN = "a-token-for-the-monitor"


async def test_metrics_are_not_public(gateway, serve):
    closed, guarded = await serve(), await serve(ROUNDTABLE_METRICS_TOKEN=TOKEN)
    gateway.on(Fail(402), model="gamma")
    run = await guarded.guest.ask()

    async def scrape(site, token):
        return await site.http.get(
            f"{site.url}/metrics", headers={"Authorization": f"Bearer {token}"}
        )

    assert [(await scrape(site, "guess")).status_code for site in (closed, guarded)] == [404, 401]
    await guarded.services.worker.done_with(run["id"])
    text = (await scrape(guarded, TOKEN)).text
    samples = {
        (each.name, *each.labels.values()): each.value
        for family in text_string_to_metric_families(text)
        for each in family.samples
    }
    assert samples["roundtable_runs_total", "regular", "completed"] == 1
    assert samples["roundtable_calls_total", "NO_CREDIT", "gateway"] == 1
    assert samples["roundtable_requests_total", "POST", "/api/v1/chats/{chat_id}/runs", "202"] == 1
    assert (samples["roundtable_runs_running",], run["chat_id"] in text) == (0, False)


@pytest.fixture
def log(caplog):
    caplog.set_level(logging.INFO, "roundtable")
    caplog.handler.setFormatter(JsonFormatter())
    return caplog


async def test_logs_are_json_with_ids_and_without_chat_text(site, user, log, monkeypatch):
    def crash(question, *_):
        raise ValueError(f"Cannot read {question}")

    monkeypatch.setattr("roundtable.council.organizer.validated", crash)
    chat = await user.chat("auditable")
    headers = {"X-Request-ID": "from-the-proxy"}

    reply = await user.send("POST", f"/chats/{chat['id']}/runs", {"question": "A secret?"}, headers)
    run, guests = await user.finished(reply.json()), await site.guest.ask("A secret?")

    lines = [json.loads(line) for line in log.text.splitlines()]
    [asked] = [line for line in lines if line.get("request_id") == reply.headers["x-request-id"]]
    assert [asked[key] for key in ("request_id", "run_id", "route", "status")] == [
        "from-the-proxy",
        run["id"],
        "/api/v1/chats/{chat_id}/runs",
        202,
    ]
    [crashed] = [line for line in lines if line["level"] == "error"]
    assert (crashed["run_id"], crashed["error"], "request_id" in crashed) == (
        run["id"],
        "ValueError",
        False,
    )
    assert crashed["stack"][-1].endswith(" crash")
    assert not [each for each in ("secret", guests["id"], guests["chat_id"]) if each in log.text]
