"""`propose_patch`, and that no tool can approve, through the SDK's own client."""

import shlex
from pathlib import Path

import pytest

from tests.cli.processes import process, terminal
from tests.cli.test_mcp import in_this_process, over_stdio
from tests.scripted.gateway import Say
from tests.support import changes
from tests.support.changes import GOAL, branches, patch_for


async def tool_names(assistant):
    return [tool.name for tool in (await assistant.client.list_tools()).tools]


async def test_an_assistant_mends_its_patch_and_the_person_approves_it(gateway, repo, monkeypatch):
    def review(asked):
        if "price: 400" not in asked.prompt:
            return None
        found = changes.finding(asked, "price: 400", text="Too dear.")
        return Say({"verdict": "request_changes", "findings": [found]})

    async def propose(price):
        patch = patch_for(repo, {"price.txt": f"name: tea\nprice: {price}\n"})
        started = await assistant.call("propose_patch", goal=GOAL, patch=patch)
        return await assistant.ended(started["run_id"])

    gateway.on(review, kind="patch_review", model="beta")
    # The working directory is on offer with no option.
    monkeypatch.chdir(repo)
    Path(".git/info/exclude").write_text("pid\n")
    async with over_stdio() as assistant:
        assert "propose_patch" in await tool_names(assistant)
        failed, blocked, waiting = await propose("four"), await propose(400), await propose(4)

        monkeypatch.chdir(repo.parent)
        command = shlex.split(waiting["change"]["next_step"].split("`")[1])
        assert command[:2] == [f"ROUNDTABLE_DATA_DIR={repo.parent}/data", "roundtable"]
        with terminal() as person:
            async with process(*command[2:], stdin=person.path, stderr=person.path) as approving:
                await person.answer("Commit this patch", "accept\n")
                assert await approving.ended() == 0
        landed = await assistant.call("wait_for_council", run_id=waiting["run_id"])

    [check] = failed["change"]["checks"]
    assert (check["passed"], check["log"]) == (False, "The price is no number.\n")
    assert "propose_patch" in failed["change"]["next_step"]
    [finding] = blocked["change"]["findings"]
    assert finding["places"] == [{"at": "price.txt:2", "lines": ["2 | price: 400"]}]
    assert (waiting["status"], waiting["change"]["branch"]) == ("waiting", None)
    assert [landed["change"]["branch"]] == branches(repo)


@pytest.mark.parametrize("kind", ["plan", "patch"])
async def test_no_tool_answers_a_plan_or_a_patch(gateway, repo, hosted_repo, kind):
    changes.script(gateway)
    patch = patch_for(repo, {"notes.txt": "Open.\n"})
    run = await changes.Person(hosted_repo).start(**{"patch": patch} if kind == "patch" else {})
    of_run, in_chat = {"run_id": run["id"]}, {"question": "accept", "chat_id": run["chat_id"]}
    calls = [
        ("list_models", {}, None),
        ("search_decisions", {}, None),
        ("estimate_council", {"protocol": "change"}, "propose_patch"),
        ("start_council", {"question": GOAL, "protocol": "change"}, "propose_patch"),
        ("start_council", in_chat, "already has a run"),
        ("propose_patch", {"goal": GOAL, "patch": patch}, None),
        ("propose_patch", {"goal": GOAL, "patch": patch, "project": "/"}, "repositories: shop"),
        ("wait_for_council", of_run, None),
        ("answer_questions", of_run, "Only they can approve"),
        ("answer_questions", of_run | {"answers": ["accept"]}, f"/chat/{run['chat_id']}"),
        ("answer_questions", of_run | {"outcome": "accept"}, "takes no “outcome”"),
        ("read_result", of_run, None),
        ("read_turn", of_run | {"turn_id": "T1"}, None),
        ("read_source", of_run | {"source_id": "S99"}, "source_id"),
    ]

    async with in_this_process() as assistant:
        assert {*await tool_names(assistant)} == {"stop_council", *(call[0] for call in calls)}
        for tool, arguments, refusal in calls:
            if refusal:
                assert refusal in await assistant.error(tool, **arguments)
            else:
                await assistant.call(tool, **arguments)
        after = await hosted_repo.now(run)
        stopped = await assistant.call("stop_council", **of_run)

    assert (after["gate"]["kind"], after["steering"]) == (kind, [])
    assert (stopped["status"], branches(repo)) == ("stopped", [])


@pytest.mark.usefixtures("here_or_hosted")
async def test_without_a_repository_there_is_no_such_tool(tmp_path):
    async with in_this_process(tmp_path) as assistant:
        assert "propose_patch" not in await tool_names(assistant)
        assert "git repository" in await assistant.error("propose_patch", goal=GOAL, patch="x")


async def test_of_several_repositories_one_must_be_named(gateway, repo, tmp_path):
    other = changes.shop(tmp_path / "old" / "shop")
    proposal = {"goal": GOAL, "patch": patch_for(other, {"price.txt": "price: four\n"})}

    async with in_this_process(tmp_path, repo, other) as assistant:
        offer = await assistant.call("list_models")
        unnamed = await assistant.error("propose_patch", **proposal)
        foreign = await assistant.error("propose_patch", project="..", **proposal)
        started = await assistant.call("propose_patch", project="shop-2", **proposal)
        await assistant.call("stop_council", run_id=started["run_id"])

    assert offer["repositories"] == ["shop", "shop-2"]
    assert ("shop, shop-2" in unnamed, "is not on offer" in foreign) == (True, True)
