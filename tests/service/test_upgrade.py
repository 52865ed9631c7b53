"""What the release a4d37ea left in either database opens, and its unfinished runs go on."""

import json
import os
import shutil
from collections import Counter
from pathlib import Path

import asyncpg
import pytest

from roundtable.provenance.verification import verify
from tests.support.replicas import TAKEOVER_SECONDS
from tests.support.site import Client
from tests.support.stored import within

RELEASE = Path(__file__).parents[1] / "fixtures/a4d37ea"
NOTE = "Assume that there is no budget for a server."

LEFT_TO_DO = {
    "Paused after round zero": ({"debate": 2, "conclusion": 1}, 5),
    "Paused after a later round": ({"critique": 2, "brief": 1, "check": 1, "standing": 1}, 8),
    "Paused after the last round": ({"conclusion": 1}, 5),
    "Killed on the way to an early result": ({"conclusion": 1}, 3),
    "Killed in a retry": ({"brief": 1, "check": 1, "standing": 1}, 5),
    "Killed in mid-round": ({"critique": 4, "brief": 1, "check": 1, "standing": 1}, 11),
    "Killed in the support check": ({"check": 1, "standing": 1}, 6),
    "Queued": ({"answer": 2, "debate": 2, "conclusion": 1}, 5),
    "Handed over": ({"debate": 1, "conclusion": 1}, 5),
}
"""By its question: the calls that a run still needs, and the hits that it costs in all."""

# On a machine whose clock is behind the dump's, the dead server would seem to be alive.
_NO_LATER_THAN_NOW = """
    UPDATE public.run SET heartbeat_at = now() WHERE heartbeat_at > now();
    UPDATE public.pgqueuer SET heartbeat = now(), execute_after = now() WHERE heartbeat > now();
"""


@pytest.fixture(params=["sqlite", "postgresql"])
async def recorded(request, env):
    """Puts the release's database in place, and returns what the release had replied."""
    folder = RELEASE / request.param
    if request.param == "sqlite":
        shutil.copytree(folder, "data")
    else:
        url = request.getfixturevalue("postgres").new_database()
        connection = await asyncpg.connect(url)
        await connection.execute((folder / "dump.sql").read_text("utf-8") + _NO_LATER_THAN_NOW)
        await connection.close()
        env(DATABASE_URL=url, ROUNDTABLE_SECRET_KEY=(folder / "secret.key").read_text())
    return json.loads((folder / "replies.json").read_bytes())


@pytest.fixture
async def user(recorded, gateway, serve):
    site = await serve(
        ROUNDTABLE_TAKEOVER_SECONDS=TAKEOVER_SECONDS,
        ROUNDTABLE_MAX_ACTIVE_RUNS_PER_USER=len(LEFT_TO_DO),
    )
    return Client(site.http, recorded["token"])


def faults(bundle):
    return [fault for check in verify(bundle) for fault in check.faults]


async def test_chats_shares_and_decisions_read_as_they_did(recorded, user):
    paused = [run for run in recorded["unfinished"] if run["status"] == "waiting"]
    replies = recorded["replies"] | {f"/runs/{run['id']}": run for run in paused}

    for path, then in replies.items():
        reader = Client(user.http) if path.startswith("/shares/") else user
        assert within(await reader.get(path), then) == then, path


async def test_an_old_share_gets_a_stage_for_every_round(recorded, user):
    """The page shows a turn only under its stage."""
    paths = [path for path in recorded["replies"] if path.startswith("/shares/")]
    runs = [run for path in paths for run in (await Client(user.http).get(path))["runs"]]

    assert runs
    for run in runs:
        rounds = {stage["round"] for stage in run["stages"]}
        assert rounds == {*range(run["rounds"] + 1), None}


async def test_a_brief_keeps_the_digest_of_its_decision_and_its_bundle(recorded, user):
    then = recorded["bundle"]

    run = await user.get(f"/runs/{then['run_id']}")
    (decision,) = (await user.get(f"/runs/{run['id']}/decisions"))["items"]
    bundle = await user.get(f"/runs/{run['id']}/audit")

    digests = {run["result_sha256"], decision["result_sha256"], bundle["digests"]["brief"]}
    assert digests == {then["digests"]["brief"]}
    assert (faults(bundle), bundle["signer"]) == ([], then["signer"])
    assert (await user.decide(run, "We still do."))["supersedes"] == decision["id"]


async def test_every_unfinished_run_goes_on_and_repeats_nothing(recorded, user, gateway):
    assert [run["question"] for run in recorded["unfinished"]] == list(LEFT_TO_DO)

    for then in recorded["unfinished"]:
        run, question = await user.unpaused(then), then["question"]

        asked = gateway.calls(question=question)
        done = Counter(each.kind for each in asked), run["usage"]["hits"]
        assert (run["status"], done) == ("completed", LEFT_TO_DO[question]), question
        assert run["result_sha256"] and "Cut short" not in str(run), question
        assert {turn["status"] for turn in run["turns"]} == {"completed"}, question
        assert [turn["id"] for turn in run["turns"]] == [
            f"T{number + 1}" for number in range(len(run["turns"]))
        ], question
        for now, before in zip(run["turns"], then["turns"], strict=False):
            assert before["status"] != "completed" or within(now, before) == before, question
        for part in ("calls", "steering"):
            assert within(run[part][: len(then[part])], then[part]) == then[part], question
        # At SIGTERM, just after `then` was read, the release also saved the call that it cut off.
        cut_off = question == "Handed over"
        assert len(run["calls"]) == len(then["calls"]) + cut_off + len(asked), question
        assert within(run["notices"], then["notices"]) == then["notices"], question
        if then["steering"]:
            assert all(
                NOTE in each.prompt for each in asked if each.kind not in ("check", "standing")
            ), question
        assert faults(await user.get(f"/runs/{run['id']}/audit")) == [], question


@pytest.mark.parametrize("recorded", ["postgresql"], indirect=True)
async def test_the_jobs_of_its_own_entrypoints_are_cleared(user):
    connection = await asyncpg.connect(os.environ["DATABASE_URL"])
    entrypoints = await connection.fetch("SELECT DISTINCT entrypoint FROM pgqueuer")
    await connection.close()

    assert {row[0] for row in entrypoints} <= {"run"}
