"""The bundle, the patch, the report and the share of changes that were really carried out."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.audits.test_bundles import FIXTURES, checked
from tests.exports.samples import assert_in_order, text_of
from tests.scripted.gateway import Fail, Say
from tests.support.changes import GOAL, Person, finding, patch_for, script, shop
from tests.support.projects import git

MANUAL = Path(__file__).parents[2] / "docs" / "audit.md"


@pytest.fixture
def repo(tmp_path):
    return shop(tmp_path / "shop")


@pytest.fixture
async def person(serve, repo):
    return Person(await (await serve(projects=[repo])).operator())


def compared_with_git(bundle, repo):
    """What the manual's commands print, or None if they fail."""
    [commands] = re.findall(r"```sh\n(\(\n.*?)```", MANUAL.read_text(), re.DOTALL)
    (path := repo.parent / "audit.json").write_text(json.dumps(bundle))
    environment = {"PATH": os.environ["PATH"], "BUNDLE": str(path)}
    done = subprocess.run(["sh", "-c", commands], cwd=repo, env=environment, capture_output=True)
    return None if done.returncode else done.stdout.decode()


async def test_a_change_that_landed_can_be_verified_applied_read_and_shared(
    gateway, person, repo, tmp_path
):
    script(gateway)
    client, run = person.client, await person.start()
    path = f"/runs/{run['id']}"
    assert await client.refusal("GET", f"{path}/patch") == (409, "NO_PATCH")
    run = await person.accept(await person.accept(run))
    commit = run["change"]["commit"]

    bundle = await client.get(f"{path}/audit")
    patch = await client.send("GET", f"{path}/patch")
    memo = await client.send("GET", f"{path}/memo?format=txt")
    export = await client.send("GET", f"/chats/{run['chat_id']}/export?format=pdf")
    share = await client.call("PUT", f"/chats/{run['chat_id']}/share")
    shared = await client.get(f"/shares/{share['token']}")

    code, said = checked(bundle)
    assert (code, f"ok    Commit: {commit['id']}" in said) == (0, True), said
    assert commit["branch"] in compared_with_git(bundle, repo)
    assert git(repo, "status", "--porcelain") == ""
    bundle["change"]["revisions"][-1]["files"].pop()
    assert compared_with_git(bundle, repo) is None

    name = f"roundtable-{commit['revision_id']}-{commit['sha256'][:12]}.patch"
    assert patch.headers["content-disposition"].startswith(f'attachment; filename="{name}"')
    assert patch.headers["x-content-type-options"] == "nosniff"
    (tmp_path / name).write_bytes(patch.content)
    git(repo, "apply", "--index", str(tmp_path / name))
    assert git(repo, "write-tree").strip() == commit["tree"]
    failed = next(each for each in run["change"]["checks"] if not each["passed"])["revision_id"]
    assert "+price: four" in (await client.send("GET", f"{path}/patch?revision={failed}")).text
    assert await client.refusal("GET", f"{path}/patch?revision=R99") == (404, "NOT_FOUND")

    for text in (text_of("txt", memo.content), text_of("pdf", export.content)):
        assert_in_order(text, GOAL, commit["branch"], "The price is no number.", "+price: 4")
    private = ("price: ", "Hello, customer", "no number", str(tmp_path), run["id"])
    assert [each for each in private if each in json.dumps(shared)] == []
    assert shared["runs"][0]["stages"] == run["stages"]


async def test_a_vetoed_patch_has_a_bundle_and_a_report_that_say_so(gateway, person, repo):
    files = {"price.txt": "name: tea\r\nprice: 9\n", "a menü.txt": "Tea", "notes.txt": "\0"}

    def veto(asked):
        return Say({"verdict": "veto", "findings": [finding(asked, "price: 9", text="Too dear.")]})

    gateway.on(veto, kind="patch_review", model="alpha")
    gateway.on(Fail(402), kind="patch_review", model="beta")
    run = await person.start(patch=patch_for(repo, files), mode="auditable")
    client, path = person.client, f"/runs/{run['id']}"

    code, said = checked(await client.get(f"{path}/audit"))
    memo = await client.send("GET", f"{path}/memo?format=txt")

    assert (code, "did not land. A reviewer has vetoed" in said) == (0, True), said
    assert_in_order(
        text_of("txt", memo.content),
        *("Not applied.", "vetoed it", "written elsewhere", "Too dear.", "price.txt:2", "tea^M"),
    )
    assert await client.refusal("GET", f"{path}/sarif") == (409, "NO_REVIEW")


async def test_a_run_that_is_no_change_has_no_patch(user):
    run = await user.ask()

    assert await user.refusal("GET", f"/runs/{run['id']}/patch") == (409, "NO_PATCH")


def test_a_stored_bundle_of_a_change_still_verifies():
    code, said = checked((FIXTURES / "audit-change.json").read_bytes())

    assert (code, "met every condition" in said) == (0, True), said
