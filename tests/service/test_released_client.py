"""What the server really sends for each kind of run is what the release a4d37ea can read.

`test_released_api.py` compares the two OpenAPI documents. This holds replies against the old one.
"""

import json
from functools import cache
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from tests.support import councils
from tests.support.site import SEATS, codes

RELEASED = json.loads((Path(__file__).parents[1] / "fixtures/a4d37ea/openapi.json").read_bytes())
EVENTS = RELEASED["components"]["schemas"]["Event"]["discriminator"]["mapping"]
SCHEMA_OF_EVENT = {name: path.rpartition("/")[2] for name, path in EVENTS.items()} | {
    "snapshot": "Run"
}

both_modes = pytest.mark.parametrize("mode", ["regular", "auditable"])


@cache
def validator(schema):
    return Draft202012Validator(RELEASED | {"$ref": f"#/components/schemas/{schema}"})


def faults(schema, value):
    return [f"{schema} {each.json_path}" for each in validator(schema).iter_errors(value)]


def faults_in_stream(events):
    """A released client skips an event whose name it does not know."""
    known = (each for each in events if each.name in SCHEMA_OF_EVENT)
    return [fault for each in known for fault in faults(SCHEMA_OF_EVENT[each.name], each.data)]


@pytest.fixture
async def user(gateway, serve):
    councils.script(gateway)
    for model in gateway.listing["data"]:
        model["pricing"] = {"prompt": "0.000001", "completion": "0.000002"}
    return await (await serve()).sign_in()


async def read_every_way(user, run):
    """The run, once it has ended or waits, and all that shows it has passed as released."""
    events = await user.events(run, after="0:0", until=is_at_an_open_gate(run))
    run, chat = await user.now(run), f"/chats/{run['chat_id']}"
    replies = [
        ("Run", run),
        ("Chat", await user.get(chat)),
        ("ChatExport", await user.get(f"{chat}/export?format=json")),
        ("Sharing", await user.get(f"{chat}/share")),
        ("Context", await user.get(f"{chat}/context")),
    ]
    if run["finished_at"]:
        share = await user.call("PUT", f"{chat}/share")
        replies += [
            ("SharedChat", await user.get(f"/shares/{share['token']}")),
            ("Bundle", await user.get(f"/runs/{run['id']}/audit")),
            ("Bundle", await user.get(f"/runs/{run['id']}/audit?prompts=true")),
        ]
    events += await user.events(run, until=lambda event: event.name == "snapshot")

    assert {"run.started", "call.finished", "snapshot"} <= {each.name for each in events}
    assert faults_in_stream(events) == []
    assert [fault for schema, reply in replies for fault in faults(schema, reply)] == []
    return run


def is_at_an_open_gate(run):
    return lambda event: event.name == "run.waiting" and not run["steering"]


@both_modes
@pytest.mark.parametrize(
    ("council", "notices"),
    [
        ("debate", set()),
        ("consult", set()),
        ("resolved", {"RESOLVED"}),
        ("unresolved", {"OBJECTIONS_OPEN"}),
        ("direct", set()),
        ("settled", {"ENDED_EARLY"}),
        ("replaced", {"LEAD_REPLACED"}),
        ("leaderless", {"LEAD_FAILED"}),
    ],
)
async def test_each_kind_of_run(user, mode, council, notices):
    started = await councils.start(user, council, mode=mode)

    run = await read_every_way(user, started)

    assert faults("Run", started) == []
    assert run["status"] == "completed"
    assert notices <= set(codes(run))
    # A released client knows only these two results.
    assert run["conclusion"] or run["brief"]


@both_modes
async def test_a_question_gate_is_read_and_answered_as_a_pause(user, mode):
    waiting = await read_every_way(user, await councils.start(user, "asking", mode=mode))
    body = {"note": "About 40 a second, and no DBA."}

    continued = await user.steer(waiting, **body)
    run = await read_every_way(user, continued)

    assert (waiting["status"], waiting["gate"]["kind"]) == ("waiting", "question")
    assert faults("NewSteering", body) + faults("Run", continued) == []
    assert run["status"] == "completed"
    assert body["note"] in [each["text"] for each in run["steering"][0]["answers"]]


@both_modes
async def test_a_run_that_its_cap_cut_short(user, mode):
    body = {"models": SEATS, "rounds": 5}
    estimate = await user.call("POST", "/estimate", body | {"question": "Which?", "mode": mode})
    started = await user.start("Which?", mode=mode, max_cost_usd=estimate["least_cap_usd"], **body)

    run = await read_every_way(user, started)

    assert (run["status"], "COST_CAP_REACHED" in codes(run)) == ("completed", True)


async def test_what_the_release_would_refuse_is_found(user):
    run = await councils.start(user, "settled")
    events, run = await user.events(run, after="0:0"), await user.now(run)
    call = next(each for each in events if each.name == "call.finished")

    run["calls"][0]["purpose"] = call.data["call"]["purpose"] = "judge"
    run["turns"][0]["round"] = None
    del run["rounds"]

    assert "round.judged" in {each.name for each in events} - SCHEMA_OF_EVENT.keys()
    assert faults_in_stream(events) == ["CallFinished $.call.purpose"]
    assert set(faults("Run", run)) == {"Run $", "Run $.calls[0].purpose", "Run $.turns[0].round"}
