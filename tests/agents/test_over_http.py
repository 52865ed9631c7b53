"""Agents in runs, on a real server."""

import json

import pytest

from roundtable.accounts.service import OWNER_EMAIL
from roundtable.services import open_services
from roundtable.settings import load_settings
from tests.agents.seating import fake, processes_with
from tests.support.projects import zipped
from tests.support.replicas import replicas
from tests.support.site import eventually, turn_of

SEATS = ["alpha", "agent/fake"]


async def test_only_an_operator_can_list_seat_estimate_or_save_an_agent(gateway, configure, serve):
    configure(fake("say", "Hello."))
    site = await serve()
    operator, user = await site.operator(), await site.sign_in()

    async def attempts(client):
        chat, council = await client.chat(), {"question": "Why?", "models": SEATS}
        replies = [
            await client.send("POST", "/estimate", council | {"mode": "regular"}),
            await client.send("POST", f"/chats/{chat['id']}/runs", council),
            await client.send("POST", "/presets", {"name": "Mine", "models": SEATS}),
        ]
        listed = "agent/" in (await client.send("GET", "/models")).text
        return listed, [reply.is_success or reply.json()["code"] for reply in replies]

    assert await attempts(user) == (False, ["UNKNOWN_MODEL"] * 3)
    listed, outcomes = await attempts(site.guest)
    assert (listed, True in outcomes) == (False, False)
    assert await attempts(operator) == (True, [True] * 3)


async def test_an_agent_sits_beside_a_model_and_its_citation_becomes_a_source(
    gateway, configure, serve
):
    read = {"id": "1", "type": "command_execution", "command": "cat HERE/src/a.py"}
    items = [
        {"type": "error", "message": "ONLY-IN-THE-RAW-OUTPUT"},
        {"type": "agent_message", "text": "Let me look."},
        read | {"status": "completed"},
        {"type": "agent_message", "text": "The token is never checked [HERE/src/a.py:2]."},
    ]
    frames = [{"type": "item.completed", "item": item} for item in items]
    frames.append({"type": "turn.completed", "usage": {"input_tokens": 9, "output_tokens": 4}})
    configure(fake("say", "\n".join(map(json.dumps, frames)), kind="codex"))
    site = await serve()
    operator = await site.operator()
    chat = await operator.chat()
    project = {"file": ("p.zip", zipped({"src/a.py": "import os\nCHECKED = False\n", "b": "b"}))}
    uploaded = await site.http.put(
        f"/chats/{chat['id']}/project", files=project, headers=operator.headers
    )
    assert uploaded.is_success

    run = await operator.ask(chat=chat, models=SEATS)

    turn = turn_of(run, "agent/fake")
    [source] = run["sources"]
    assert run["status"] == "completed"
    assert turn["text"] == f"The token is never checked [{source['id']}.2]."
    assert (source["path"], source["passages"][0]["text"]) == ("src/a.py", "CHECKED = False")
    assert [(use["tool"], use["query"], use["status"]) for use in turn["searches"]] == [
        ("agent", "Run cat src/a.py", "completed")
    ]
    number = next(n for n, call in enumerate(run["calls"]) if call["turn_id"] == turn["id"])
    trace = await operator.get(f"/runs/{run['id']}/calls/{number}")
    assert (trace["call"]["prompt_tokens"], "ONLY-IN" in trace["raw_output"]) == (9, True)
    bundle = await operator.get(f"/runs/{run['id']}/audit?prompts=true&include_files=true")
    assert "ONLY-IN" not in json.dumps([run, bundle])


async def test_a_failed_agent_is_a_failed_turn_with_its_raw_output(gateway, configure, serve):
    configure(fake("fail", "Not logged in."))
    operator = await (await serve()).operator()

    run = await operator.ask(models=["alpha", "beta", "agent/fake"])

    turn = turn_of(run, "agent/fake")
    assert (run["status"], turn["status"]) == ("completed", "failed")
    assert "and log in" in turn["error"]["remedy"]
    number = next(n for n, call in enumerate(run["calls"]) if call["error"])
    trace = await operator.get(f"/runs/{run['id']}/calls/{number}")
    assert "Not logged in." in trace["raw_output"]


async def test_agents_alone_hold_a_council(configure, serve):
    configure(fake("say", "Use PostgreSQL."))
    operator = await (await serve()).operator()

    run = await operator.ask(models=None)

    assert run["status"] == "completed"
    assert {call["model"] for call in run["calls"]} == {"agent/fake"}


def has_spoken(run):
    return any(turn["text"].startswith("Started.") for turn in run["turns"])


@pytest.mark.parametrize("sandbox", [True, False])
async def test_stop_leaves_no_process_and_no_copy(
    gateway, configure, serve, copies, tmp_path, sandbox
):
    configure(fake("breed", tmp_path, "hang", sandbox=sandbox))
    operator = await (await serve()).operator()
    run = await operator.once(
        await operator.start(models=["agent/fake"], protocol="direct"), has_spoken
    )
    assert processes_with(tmp_path) and copies()

    await operator.call("POST", f"/runs/{run['id']}/stop")

    assert (await operator.finished(run))["status"] == "stopped"
    assert (processes_with(tmp_path), copies()) == ([], [])
    assert (await operator.get(f"/runs/{run['id']}/calls/0"))["raw_output"] == "Started.\n"


async def test_kill_9_leaves_no_process_and_the_next_start_removes_only_dead_copies(
    gateway, configure, copies, tmp_path, env
):
    configure(
        fake("breed", tmp_path, "hang"), fake("breed", tmp_path, "hang", name="bare", sandbox=False)
    )

    async def another_start():
        async with open_services(load_settings(), takes_jobs=False) as services:
            owner = await services.accounts.local_caller(OWNER_EMAIL)
            return (await services.accounts.logins.issue_api_token(owner, "test")).token

    async with replicas() as start:
        token = await another_start()
        server = await start()
        operator = server.client(token)
        run = await operator.start(models=["agent/fake", "agent/bare"])
        await operator.once(run, lambda now: [bool(t["text"]) for t in now["turns"]] == [True] * 2)
        env(ROUNDTABLE_CONFIG=None)
        (tmp_path / "roundtable.toml").unlink()
        await another_start()
        assert len(copies()) == 2
        assert processes_with(tmp_path)

        await server.end()

    await eventually(lambda: not processes_with(tmp_path))
    assert len(copies()) == 2
    await another_start()
    assert copies() == []


@pytest.mark.parametrize(
    ("protocol", "models"),
    [("consult", SEATS[::-1]), ("resolve", SEATS), ("direct", ["agent/fake"])],
)
async def test_an_agent_takes_its_part_in_each_protocol(
    gateway, configure, serve, protocol, models
):
    configure(fake("say", "ACCEPT\n\nIt is sound."))
    operator = await (await serve()).operator()

    run = await operator.ask(protocol=protocol, models=models)

    statuses = {turn["status"] for turn in run["turns"] if turn["model"] == "agent/fake"}
    assert (run["status"], statuses) == ("completed", {"completed"})


async def test_an_agent_is_not_launched_for_someone_who_is_no_longer_an_operator(
    gateway, configure, serve
):
    configure(fake("say", "Hello."))
    before = await (await serve(ROUNDTABLE_OPERATORS="ada@example.com")).sign_in("ada@example.com")
    run = await before.waiting(await before.start(models=SEATS, pause=True))
    after = await (await serve(ROUNDTABLE_OPERATORS="")).sign_in("ada@example.com")

    await after.steer(run)

    run = await after.finished(run)
    assert (run["error"]["code"], len(run["turns"])) == ("OPERATORS_ONLY", 2)
