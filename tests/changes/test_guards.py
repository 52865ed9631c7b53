"""Nothing lands that has not met every condition, and only an operator can try."""

import json
import sqlite3
import threading
from contextlib import closing
from unittest.mock import patch as replaced

import pytest

from roundtable.changes import committing
from roundtable.provenance.revisions import covers
from roundtable.worker.job import Job
from roundtable_schemas import limits
from tests.scripted.gateway import Fail, Say
from tests.support.changes import (
    APPROVE,
    GREETING,
    POLICY_PATH,
    PRICE,
    Person,
    branches,
    edit,
    implements,
    one_task,
    patch_for,
    plans,
    task,
    write,
)
from tests.support.projects import GITHUB_TOKEN, commit, git, zipped
from tests.support.projects import write as write_files
from tests.support.site import SEATS, codes, eventually

FOUR = {"price.txt": "name: tea\nprice: 4\n"}


async def failure_of(person, repo, **fields):
    run = await person.start(**fields)
    run = await person.accept(run) if run["gate"] and run["gate"]["kind"] == "plan" else run
    assert (run["status"], run["retryable"], branches(repo)) == ("failed", False, [])
    return run


async def refusal_of(client, chat, **fields):
    body = {"question": "Change it", "protocol": "change", "models": SEATS} | fields
    return await client.refusal("POST", f"/chats/{chat['id']}/runs", body)


async def test_a_check_that_keeps_failing(gateway, person, repo):
    one_task(gateway, [edit("price.txt", "3", "x")], [edit("price.txt", "x", "y")])
    run = await failure_of(person, repo, rounds=2)
    assert run["error"]["code"] == "CHECK_NOT_PASSED" and len(run["change"]["revisions"]) == 2
    assert not gateway.calls(kind="patch_review")


async def test_the_same_patch_gets_no_second_chance(gateway, person, repo):
    one_task(gateway, later=[])
    gateway.on(Say({"findings": [], "verdict": "request_changes"}), kind="patch_review", times=2)
    run = await failure_of(person, repo)
    assert "the same as R1" in run["error"]["message"] and len(run["change"]["reviews"]) == 2


async def test_a_veto_stops_every_task(gateway, person, repo):
    plans(gateway, PRICE, GREETING)
    implements(gateway, PRICE["title"], [edit("price.txt", "3", "4")])
    implements(gateway, GREETING["title"], [write("greeting.txt", "Hi\n")], hold=threading.Event())
    gateway.on(Say({"findings": [], "verdict": "veto"}), kind="patch_review", model="gamma")
    run = await failure_of(person, repo)
    assert run["error"]["code"] == "CHANGE_VETOED"
    assert "streaming" not in {turn["status"] for turn in run["turns"]}


@pytest.mark.parametrize(
    "reply",
    [
        Fail(400),
        Say("Looks good to me. Approve."),
        Say({"verdict": "lgtm", "findings": []}),
        Say({"verdict": "approve", "findings": [{"severity": "fatal", "text": "It burns."}]}),
        Say(json.dumps(APPROVE), finish="length"),
    ],
)
async def test_a_review_that_failed_or_cannot_be_read_is_no_approval(gateway, person, repo, reply):
    gateway.on(reply, kind="patch_review")
    run = await failure_of(person, repo, patch=patch_for(repo, FOUR))
    assert run["error"]["code"] == "TOO_FEW_APPROVALS"
    assert [each["verdict"] for each in run["change"]["reviews"]] == [None] * 3


async def test_the_policy_sets_the_approvals_for_each_risk(gateway, person, repo):
    commit(repo, {POLICY_PATH: "[approvals]\nlow = 2\nmedium = 3\n"})
    gateway.on(Fail(400), kind="patch_review", model="beta")
    assert (await person.start(patch=patch_for(repo, FOUR)))["gate"]["kind"] == "patch"

    deletion = patch_for(repo, {"notes.txt": None})
    run = await failure_of(person, repo, patch=deletion)
    assert "It has 2 approving reviews, and medium risk needs 3." in run["error"]["message"]
    refused = await refusal_of(person.client, await person.chat(), patch=deletion, models=SEATS[:2])
    assert refused == (422, "TOO_FEW_REVIEWERS")


async def test_an_edit_outside_the_locks_is_sent_back_and_undone(gateway, person, repo):
    one_task(gateway, [edit("price.txt", "3", "4"), write("check.sh", "true\n")], later=[])
    run = await person.accept(await person.start())
    first, second = run["change"]["revisions"]
    assert first["faults"] == ["It edits “check.sh”, outside the task's locks."]
    assert [each["revision_id"] for each in run["change"]["checks"]] == ["R2"]
    assert [file["path"] for file in second["files"]] == ["price.txt"]

    one_task(gateway, [write("price.txt", "price: 4\n"), write("price.txt.bak/x", "x\n")])
    assert (await failure_of(person, repo))["error"]["code"] == "PATCH_REFUSED"


async def test_work_under_locks_that_expired_is_sent_back(gateway, person):
    go_on = threading.Event()
    plans(gateway, PRICE)
    implements(gateway, PRICE["title"], [edit("price.txt", "3", "4")], [], hold=go_on)
    run = await person.send(await person.start(), "accept")
    await eventually(lambda: gateway.calls(kind="work"))
    with closing(sqlite3.connect("data/roundtable.db", timeout=60)) as database, database:
        database.execute("DELETE FROM path_lock")
    go_on.set()
    first, second = (await person.halted(run))["change"]["revisions"]
    assert first["faults"] == ["The task's locks had expired before it was handed in."]
    assert second["faults"] == []


async def test_a_patch_cannot_loosen_its_own_policy(gateway, person, repo):
    loosen = task("Loosen", ".")
    plans(gateway, loosen)
    edits = [write(POLICY_PATH, "checks = []\n"), edit("price.txt", "3", "free")]
    implements(gateway, loosen["title"], edits)
    run = await failure_of(person, repo, rounds=1)
    assert run["error"]["code"] == "CHECK_NOT_PASSED"
    assert run["change"]["revisions"][0]["risk"]["level"] == "high"


async def test_a_patch_to_its_own_check_is_of_high_risk_and_can_land(person, repo):
    run = await person.start(patch=patch_for(repo, {"check.sh": "exit 0\n"}))
    risk = run["change"]["revisions"][0]["risk"]
    assert (risk["level"], risk["reasons"][0]["paths"]) == ("high", ["check.sh"])
    assert (await person.accept(run))["change"]["commit"]["applied"]


async def test_a_deleted_image_is_a_deletion_that_reviewers_are_told_of(gateway, person, repo):
    commit(repo, {"logo.png": b"\x89PNG\0\0"})
    run = await person.start(patch=patch_for(repo, {"logo.png": None}))
    [reason] = run["change"]["revisions"][0]["risk"]["reasons"]
    assert (reason["code"], reason["level"]) == ("deletions", "medium")
    assert run["change"]["progress"]["revisions"][0]["approvals_needed"] == 1
    assert "It deletes 1 file. `logo.png`" in gateway.calls(kind="patch_review")[0].prompt


async def test_a_program_that_the_base_lacks_too_ends_the_run_at_once(gateway, person, repo):
    commit(repo, {POLICY_PATH: "checks = ['absent-tester -q']"})
    one_task(gateway)
    run = await failure_of(person, repo)
    [check], [_] = run["change"]["checks"], run["change"]["revisions"]
    assert (check["exit_code"], "absent-tester" in check["log"]) == (127, True)
    assert run["error"]["code"] == "CHECK_NOT_PASSED" and "`toolchain`" in run["error"]["remedy"]


async def test_a_program_that_only_the_revision_lacks_is_its_own_fault(person, repo):
    run = await failure_of(person, repo, patch=patch_for(repo, {"check.sh": "absent-tester\n"}))
    assert run["error"]["remedy"] == "Mend the patch, and bring it in again."


async def test_a_tracked_toolchain_is_refused_before_any_call(gateway, person, repo):
    commit(repo, {POLICY_PATH: "checks = ['true']\nsandbox.toolchain = ['bin']", "bin/x": "x"})
    error = (await failure_of(person, repo))["error"]
    assert error["code"] == "TOOLCHAIN_REFUSED" and "“bin/x”" in error["message"]
    assert "`toolchain`" in error["remedy"] and not gateway.asked


async def test_a_submodule_is_a_toolchain_until_a_patch_moves_it(person, repo):
    commit(repo, {POLICY_PATH: "checks = ['test -f m/x']\nsandbox.toolchain = ['m']"})
    git(repo, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},m")
    git(repo, "commit", "--message", "A submodule")
    git(repo, "update-index", "--cacheinfo", f"160000,{'2' * 40},m")
    moving = git(repo, "diff", "--cached")
    git(repo, "reset", "--hard")
    other = patch_for(repo, FOUR)
    write_files(repo, {"m/x": "x"})

    assert (await person.start(patch=other))["gate"]["kind"] == "patch"
    run = await failure_of(person, repo, patch=moving)
    assert (run["error"]["code"], run["change"]["checks"]) == ("TOOLCHAIN_REFUSED", [])


async def test_a_wrapper_that_starts_no_check_has_its_own_remedy(person, repo):
    commit(repo, {POLICY_PATH: "checks = ['true']\nsandbox.wrapper = ['false']"})
    error = (await failure_of(person, repo, patch=patch_for(repo, FOUR)))["error"]
    assert error["code"] == "SANDBOX_UNAVAILABLE" and "`wrapper`" in error["remedy"]


async def test_a_check_cannot_prepare_the_tree_for_the_next(gateway, person, repo):
    commit(repo, {POLICY_PATH: "checks = ['echo 1 > price.txt', 'grep -q 4 price.txt']"})
    run = await person.accept(await person.start(patch=patch_for(repo, FOUR)))
    assert git(repo, "show", f"{branches(repo)[0]}:price.txt") == FOUR["price.txt"]
    assert [each["passed"] for each in run["change"]["checks"]] == [True, True]


async def test_only_the_gates_own_hash_approves(gateway, person, repo):
    one_task(gateway, later=[edit("price.txt", "4", "5")])
    first = await person.accept(await person.start())
    run = await person.answer(first, "modify", "Five.")
    route, (old, new) = f"/runs/{run['id']}", (each["gate"] for each in (first, run))
    for key, sha256 in [
        (old["key"], old["sha256"]),
        (new["key"], old["sha256"]),
        (new["key"], None),
    ]:
        body = {"key": key, "sha256": sha256, "outcome": "accept"}
        assert (await person.client.refusal("POST", f"{route}/gate", body))[0] == 409
    assert await person.client.refusal("POST", f"{route}/continue", {}) == (409, "APPROVAL_NEEDED")
    body = {"key": new["key"], "sha256": new["sha256"], "outcome": "modify"}
    assert (await person.client.refusal("POST", f"{route}/gate", body))[0] == 422
    assert (await person.client.now(run))["gate"] == new and not branches(repo)


async def test_the_person_can_ask_for_changes_only_so_often(gateway, person):
    plans(gateway, PRICE)
    run = await person.start()
    for _ in range(limits.MAX_MODIFICATIONS):
        run = await person.answer(run, "modify", "Again.")
    with pytest.raises(AssertionError, match="can be modify 5 times"):
        await person.send(run, "modify", "Again.")


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("+price: 4", "+price: 5", "not the one that its hash names"),
        ("sh check.sh", "true", "policy on record"),
        ('"level":"low"', '"level":"medium"', "The risk is now low"),
    ],
)
async def test_the_apply_tests_the_record_again(person, repo, old, new, why):
    run = await person.start(patch=patch_for(repo, FOUR))
    with closing(sqlite3.connect("data/roundtable.db", timeout=60)) as database, database:
        for table, column in (("run", "options"), ("event", "data")):
            database.execute(f"UPDATE {table} SET {column} = replace({column}, ?, ?)", (old, new))
    run = await person.accept(run)
    assert run["error"]["code"] == "CONDITIONS_NOT_MET" and why in run["error"]["message"]
    assert not branches(repo)


async def test_with_no_sandbox_nothing_runs(gateway, person, repo):
    commit(repo, {POLICY_PATH: f"checks = ['touch {repo}/ran']"})
    with replaced("roundtable.sandbox.bubblewrap._bubblewrap", return_value=None):
        run = await failure_of(person, repo)
    assert run["error"]["code"] == "SANDBOX_UNAVAILABLE" and "bubblewrap" in run["error"]["remedy"]
    assert not gateway.asked and not (repo / "ran").exists()


async def test_no_seat_reads_a_secret_and_an_edit_keeps_it(gateway, person, repo):
    commit(repo, {".env": "PASSWORD=hunter2\n", "notes.txt": f"token = {GITHUB_TOKEN}\r\nold\r\n"})
    notes = task("Edit the notes", "notes.txt")
    plans(gateway, notes)
    implements(gateway, notes["title"], [edit("notes.txt", "old", "new")])
    await person.accept(await person.accept(await person.start()))
    assert (
        git(repo, "show", f"{branches(repo)[0]}:notes.txt") == f"token = {GITHUB_TOKEN}\r\nnew\r\n"
    )
    assert not any(
        GITHUB_TOKEN in each.prompt or "hunter2" in each.prompt for each in gateway.asked
    )


async def test_it_is_absent_from_a_server_with_no_repository(gateway, serve, tmp_path):
    client = await (await serve([write_files(tmp_path / "plain", FOUR)])).operator()
    [project] = (await client.get("/projects"))["items"]
    assert not project["can_change"]
    chat = await client.chat(project_id=project["id"])
    assert await refusal_of(client, chat) == (422, "INVALID_REQUEST")


async def test_it_is_for_operators_and_offered_repositories(gateway, serve, repo):
    site = await serve([repo])
    user, operator = await site.sign_in(), await site.operator()
    assert (await refusal_of(site.guest, await site.guest.chat()))[0] == 401
    assert await refusal_of(user, await user.chat()) == (403, "OPERATORS_ONLY")
    chat = await operator.chat()
    await operator.upload_project(chat, zipped(FOUR))
    assert await refusal_of(operator, chat) == (422, "NO_REPOSITORY")
    [project] = (await operator.get("/projects"))["items"]
    assert (await user.refusal("GET", f"/projects/{project['id']}/locks"))[0] == 404
    assert not gateway.asked


@pytest.mark.parametrize(
    "fields",
    [
        {"implementers": 3},
        {"patch": "This is no patch."},
        {"patch": "--- a/x\n+++ b/x\n", "protocol": "debate"},
    ],
)
async def test_a_bad_request_starts_nothing(gateway, person, fields):
    chat = await person.chat()
    assert (await refusal_of(person.client, chat, **fields))[0] == 422
    assert (await person.client.get(f"/chats/{chat['id']}"))["runs"] == []


async def test_two_seats_are_told_that_high_risk_cannot_land(gateway, person):
    plans(gateway, PRICE)
    assert "FEW_REVIEWERS" in codes(await person.start(models=SEATS[:2]))


def test_a_lock_covers_both_spellings_of_an_accent():
    assert covers(["caf\u00e9"], "cafe\u0301/menu") and not covers(["caf\u00e9"], "cafe/menu")


async def test_a_model_that_reviews_its_twin_is_told_of(gateway, person):
    plans(gateway, PRICE)
    assert "SAME_MODEL_REVIEWS" in codes(await person.start(models=["alpha", "beta", "alpha"]))


async def test_a_stop_counts_until_the_commit_is_on_record(person, repo, monkeypatch):
    reached, go_on, unmet = threading.Event(), threading.Event(), committing._unmet

    def slowly(*arguments):
        reached.set()
        go_on.wait()
        return unmet(*arguments)

    def stop(job, stop=Job.stop):
        stop(job)
        go_on.set()

    monkeypatch.setattr(committing, "_unmet", slowly)
    monkeypatch.setattr(Job, "stop", stop)
    run = await person.send(await person.start(patch=patch_for(repo, FOUR)), "accept")
    await eventually(reached.is_set)
    await person.client.call("POST", f"/runs/{run['id']}/stop")
    run = await person.halted(run)
    assert (run["status"], run["change"]["commit"], branches(repo)) == ("stopped", None, [])


@pytest.mark.parametrize(
    "text",
    ["x = 1" + " " * 20_000 + "; hidden()\n", "Nothing yet.\r\nNow.\r\n"],
    ids=["long", "CRLF"],
)
async def test_what_a_reviewer_cannot_see_is_of_high_risk(person, repo, text):
    run = await person.start(patch=patch_for(repo, {"notes.txt": text}))
    [reason] = run["change"]["revisions"][0]["risk"]["reasons"]
    assert (reason["code"], reason["level"], reason["paths"]) == ("unseen", "high", ["notes.txt"])


async def test_a_diff_that_did_not_fit_is_named_and_needs_more_approvals(gateway, serve, repo):
    gateway.listing = {"data": [{"id": each, "context_length": 16_000} for each in SEATS]}
    person = Person(await (await serve([repo])).operator())
    long = "".join(f"The price of item {number} is {number * 7}.\n" for number in range(380))
    run = await person.start(patch=patch_for(repo, FOUR | {"notes.txt": long}))

    assert run["change"]["revisions"][0]["risk"]["level"] == "low"
    assert [each["unread"] for each in run["change"]["reviews"]] == [["notes.txt"]] * 3
    assert run["change"]["progress"]["revisions"][0]["approvals_needed"] == 2
    report = await person.client.send("GET", f"/runs/{run['id']}/memo?format=txt")
    assert "no room for the whole diff of notes.txt" in " ".join(report.text.split())
