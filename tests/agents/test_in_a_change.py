"""Agents in the parts of a change, on a real server. The agents are shell scripts."""

import json

import pytest

from tests.agents.seating import shell
from tests.support.changes import PRICE, Person, branches, one_task, shop
from tests.support.projects import git
from tests.support.site import codes

PLAN = json.dumps({"summary": "A small edit.", "tasks": [PRICE]})
FINDING = {"severity": "minor", "cites": ["price.txt:2"], "text": "Name it [greeting.txt:1]."}
REVIEW = json.dumps({"findings": [FINDING], "verdict": "approve"})


def agent(work, **fields):
    """In each part but that of the implementer, it tries to write, and reports on stderr."""
    script = f"""
        asked=$(cat)
        case "$asked" in *'you implement'*) {work}; exit;; esac
        chmod u+w . price.txt; echo 'price: 0' > price.txt && echo WROTE >&2
        case "$asked" in
            *'you lead'*) echo '{PLAN}';;
            *'you review'*) echo '{REVIEW}';;
            *) echo 'Raise it [price.txt:2].';;
        esac
    """
    return shell(script, **fields)


@pytest.fixture
def repo(tmp_path):
    return shop(tmp_path / "shop")


@pytest.fixture
def seat(gateway, configure, serve, repo):
    async def serve_with(*tables):
        configure(*tables)
        return Person(await (await serve(projects=[repo])).operator())

    return serve_with


@pytest.mark.parametrize("sandbox", [True, False])
async def test_only_an_implementers_work_reaches_the_branch(seat, repo, sandbox):
    work = "sed -i s/3/4/ price.txt"
    person = await seat(agent(work, sandbox=sandbox), agent(work, name="other", sandbox=sandbox))

    run = await person.start(models=["agent/fake", "agent/other", "alpha"])
    run = await person.accept(await person.accept(run))

    [branch] = branches(repo)
    assert git(repo, "show", f"{branch}:price.txt") == "name: tea\nprice: 4\n"
    assert git(repo, "diff", "--name-only", "work", branch) == "price.txt\n"
    rounds = {turn["id"]: turn["round"] for turn in run["turns"]}
    wrote = [
        (rounds[call["turn_id"]], "WROTE" in trace["raw_output"])
        for number, call in enumerate(run["calls"])
        if call["model"] != "alpha" and rounds[call["turn_id"]] != 2
        for trace in [await person.client.get(f"/runs/{run['id']}/calls/{number}")]
    ]
    # Without the sandbox it can unlock its copy, which is then thrown away unread.
    assert wrote == [(number, not sandbox) for number in (0, 0, 1, 3)]


async def test_a_reviewers_paths_and_lines_become_sources_of_the_revision(gateway, seat):
    one_task(gateway)
    person = await seat(agent(":"))

    run = await person.accept(await person.start(models=["alpha", "agent/fake"]))

    [review] = run["change"]["reviews"]
    lines = {
        passage["id"]: (source["path"], passage["text"])
        for source in run["sources"]
        for passage in source["passages"]
    }
    [finding] = review["findings"]
    assert (review["verdict"], run["gate"]["kind"]) == ("approve", "patch")
    assert {lines[id_] for id_ in finding["cites"]} == {
        ("price.txt", "price: 4"),
        ("greeting.txt", "Hello"),
    }


async def test_an_edit_outside_the_locks_is_sent_back_and_a_link_is_named(seat, repo):
    person = await seat(agent("sed -i s/3/4/ price.txt; rm notes.txt; ln -s price.txt link"))

    run = await person.accept(await person.start(models=["agent/fake", "alpha"], rounds=1))

    [revision] = run["change"]["revisions"]
    assert revision["faults"] == ["It edits “notes.txt”, outside the task's locks."]
    assert (run["status"], branches(repo)) == ("failed", [])
    assert "AGENT_EDITS_LEFT_OUT" in codes(run)
