"""A goal becomes a branch, through the real server and a real repository."""

import hashlib
import threading

import pytest

from tests.scripted.gateway import Fail, Say, tool_call
from tests.support.changes import (
    CHECK,
    GOAL,
    GREETING,
    POLICY_PATH,
    PRICE,
    Person,
    branches,
    edit,
    finding,
    implements,
    one_task,
    patch_for,
    plans,
    script,
    shop,
    task,
    task_at_hand,
    write,
)
from tests.support.projects import commit, git
from tests.support.projects import write as write_files
from tests.support.site import codes, eventually, folded


def states(run):
    return {each["task_id"]: each["state"] for each in run["change"]["progress"]["tasks"]}


def stages(run):
    return {stage["key"]: stage["state"] for stage in run["stages"]}


def files_of(repo):
    return {path: path.read_bytes() for path in repo.rglob("*") if path.is_file()}


async def test_a_goal_becomes_a_branch(either_database, gateway, person, repo):
    script(gateway)
    greet = threading.Event()
    implements(gateway, GREETING["title"], [write("greeting.txt", "Hi, customer\n")], hold=greet)
    hook = repo / ".git/hooks/reference-transaction"
    write_files(repo, {"notes.txt": "Not committed.\n", hook: f"#!/bin/sh\ntouch {repo}/hooked\n"})
    hook.chmod(0o755)
    before, base = files_of(repo), git(repo, "rev-parse", "HEAD").strip()

    run = await person.start(implementers=1)
    [plan] = run["change"]["plans"]
    assert (run["gate"]["kind"], run["gate"]["sha256"]) == ("plan", plan["sha256"])
    assert states(run) == {"K1": "pending", "K2": "pending", "all": "pending"}
    assert "UNCOMMITTED_WORK" in codes(run) and not gateway.calls(kind="work")

    await person.send(run, "accept")
    # One task goes through two revisions while the other is still writing.
    run = await person.client.once(run, lambda now: states(now)["K1"] == "done")
    assert states(run) == {"K1": "done", "K2": "writing", "all": "waiting"}
    greet.set()
    run = await person.halted(run)

    change = run["change"]
    assert [(each["id"], each["task_id"]) for each in change["revisions"]] == [
        *[("R1", "K1"), ("R2", "K1"), ("R3", "K2"), ("R4", "all")]
    ]
    assert [(each["revision_id"], each["passed"]) for each in change["checks"]] == [
        *[("R1", False), ("R2", True), ("R3", True), ("R4", True)]
    ]
    assert {each["revision_id"] for each in change["reviews"]} == {"R2", "R3", "R4"}
    assert "The price is no number." in gateway.calls(kind="work")[-2].prompt
    patch = "".join(file["diff"] for file in change["revisions"][-1]["files"])
    assert run["gate"]["sha256"] == hashlib.sha256(f"{base}\n{patch}".encode()).hexdigest()
    assert stages(run)["approval"] == "waiting"
    assert files_of(repo) == before

    run = await person.accept(run)
    made = run["change"]["commit"]
    assert run["status"] == "completed" and made["applied"] and made["branch"] in run["conclusion"]
    assert {*stages(run).values()} == {"done"}
    after = files_of(repo)
    assert {path: after[path] for path in before} == before and not (repo / "hooked").exists()
    assert branches(repo) == [made["branch"]]
    assert git(repo, "log", "--format=%H", made["branch"]).split() == [made["id"], base]
    assert git(repo, "diff", "--full-index", base, made["branch"]) == patch
    assert git(repo, "show", f"{made['branch']}:price.txt") == "name: tea\nprice: 4\n"
    message = git(repo, "log", "-1", "--format=%B", made["branch"])
    assert message.startswith(GOAL) and f"RoundTable-Revision: {made['sha256']}" in message


async def test_the_events_fold_into_the_run(gateway, person):
    script(gateway)
    run = await person.send(await person.start(), "accept")
    events = await person.client.events(run, until=lambda event: event.name == "run.waiting")
    run = await person.halted(run)
    assert folded(events)["change"] == run["change"]
    assert {each["state"] for each in run["change"]["locks"]} == {"released"}


@pytest.mark.parametrize("mode", ["regular", "auditable"])
async def test_reviewers_are_blind_read_the_revision_and_cannot_write(gateway, person, mode):
    one_task(gateway)

    def review(asked):
        if not asked.searched:
            calls = (write("notes.txt", "Mine\n"), tool_call("read_file", path="price.txt"))
            return Say(searches=calls)
        cited = [finding(asked, "price: 4", "minor"), finding(asked, "is a number", "minor")]
        return Say({"findings": cited, "verdict": "approve"})

    gateway.on(review, kind="patch_review")
    run = await person.accept(await person.start(mode=mode))

    assert {asked.model for asked in gateway.calls(kind="work")} == {"alpha"}
    assert {asked.model for asked in gateway.calls(kind="patch_review")} == {"beta", "gamma"}
    for asked in gateway.asked:
        assert ("write_file" in asked.tools) == (asked.kind == "work")
    for asked in gateway.calls(kind="patch_review"):
        assert asked.body["response_format"]["json_schema"]["name"] == "review"
        assert not any(word in asked.prompt for word in ("alpha", "I made the edit", "Approves"))
    assert [file["path"] for file in run["change"]["revisions"][0]["files"]] == ["price.txt"]
    lines = {p["id"]: (s["title"], p["text"]) for s in run["sources"] for p in s["passages"]}
    for each in run["change"]["reviews"]:
        assert [lines[found["cites"][0]] for found in each["findings"]] == [
            ("price.txt", "price: 4"),
            (f"Log of “{CHECK}” on R1", "The price is a number."),
        ]


async def test_a_blocking_finding_goes_back_with_its_line(gateway, person):
    one_task(gateway, later=[edit("price.txt", "4", "5")])

    def objects(asked):
        found = finding(asked, "price: 4", text="Four is unlucky.")
        return Say({"findings": [found], "verdict": "approve"})

    gateway.on(objects, kind="patch_review", model="beta", times=1)
    run = await person.accept(await person.start())

    assert "blocking (price.txt: 2): Four is unlucky." in gateway.calls(kind="work")[-1].prompt
    assert [each["state"] for each in run["change"]["progress"]["revisions"]] == [
        *("sent_back", "passed")
    ]
    assert "+price: 5" in run["change"]["revisions"][-1]["files"][0]["diff"]


async def test_tasks_that_overlap_go_in_turn_and_keep_each_others_work(gateway, person, repo):
    rename = task("Rename the tea", "price.txt", "docs/")
    plans(gateway, PRICE, rename, GREETING)
    implements(gateway, PRICE["title"], [edit("price.txt", "3", "4")])
    implements(gateway, rename["title"], [edit("price.txt", "tea", "chai"), write("docs/a", "A\n")])
    implements(gateway, GREETING["title"], [tool_call("delete_file", path="greeting.txt")])
    run = await person.start(models=["alpha", "beta", "gamma", "delta"], implementers=2)
    tasks = run["change"]["plans"][0]["tasks"]
    assert [(each["implementer"], each["waits_for"]) for each in tasks] == [
        *[("A", []), ("B", ["K1"]), ("A", [])]
    ]

    run = await person.accept(await person.accept(run))
    branch = run["change"]["commit"]["branch"]
    assert git(repo, "show", f"{branch}:price.txt") == "name: chai\nprice: 4\n"
    assert git(repo, "diff", "--name-status", "HEAD", branch).split() == [
        *("A", "docs/a", "D", "greeting.txt", "M", "price.txt")
    ]
    assert {each["seat"] for each in run["change"]["reviews"]} == {"C", "D"}


async def test_tasks_that_pass_alone_are_checked_together(gateway, serve, tmp_path):
    policy = "checks = ['! grep -q 4 price.txt || ! grep -q 4 greeting.txt']"
    person = Person(await (await serve([shop(tmp_path / "s", **{POLICY_PATH: policy})])).operator())
    plans(gateway, PRICE, GREETING)
    implements(gateway, PRICE["title"], [edit("price.txt", "3", "4")])
    implements(gateway, GREETING["title"], [write("greeting.txt", "Hello 4 you\n")])
    implements(gateway, "all", [edit("greeting.txt", "4", "to")])
    change = (await person.accept(await person.start()))["change"]

    assert [each["task_id"] for each in change["revisions"][2:]] == ["all", "all"]
    assert [each["passed"] for each in change["checks"]] == [True, True, False, True]


async def test_another_change_waits_visibly_for_the_paths_that_it_shares(gateway, person):
    go_on = threading.Event()
    plans(gateway, PRICE)
    implements(gateway, PRICE["title"], [edit("price.txt", "3", "4")], hold=go_on)
    first = await person.send(await person.start(), "accept")
    await eventually(lambda: gateway.calls(kind="work"))
    everything = task("Tidy up", "price.txt", "notes.txt")
    plans(gateway, everything, GREETING)
    implements(gateway, everything["title"], [write("notes.txt", "Tidy.\n")])
    implements(gateway, GREETING["title"], [write("greeting.txt", "Hi\n")])
    second = await person.send(await person.start(), "accept")

    second = await person.client.once(second, lambda now: states(now)["K2"] == "done")
    assert states(second)["K1"] == "waiting"
    [blocking] = next(e for e in second["change"]["locks"] if e["task_id"] == "K1")["blocked_by"]
    assert (blocking["run_id"], blocking["path"]) == (first["id"], "price.txt")
    assert everything["title"] not in map(task_at_hand, gateway.calls(kind="work"))
    route = f"/projects/{first['project']['project_id']}/locks"
    held = (await person.client.get(route))["items"]
    assert (first["id"], "price.txt") in [(each["run_id"], each["path"]) for each in held]

    go_on.set()
    assert [(await person.halted(run))["gate"]["kind"] for run in (first, second)] == ["patch"] * 2
    assert await person.client.get(route) == {"items": []}


async def test_a_stop_frees_the_locks(gateway, person):
    plans(gateway, PRICE)
    implements(gateway, PRICE["title"], [edit("price.txt", "3", "4")], hold=threading.Event())
    run = await person.send(await person.start(), "accept")
    await eventually(lambda: gateway.calls(kind="work"))
    run = await person.client.call("POST", f"/runs/{run['id']}/stop")

    assert (run["status"], states(run), run["retryable"]) == ("stopped", {"K1": "stopped"}, False)
    assert [each["state"] for each in run["change"]["locks"]] == ["released"]
    route = f"/projects/{run['project']['project_id']}/locks"
    assert await person.client.get(route) == {"items": []}


async def test_the_person_can_ask_for_another_plan_and_another_revision(gateway, person, repo):
    plans(gateway, GREETING)
    run = await person.start()
    one_task(gateway, later=[edit("price.txt", "4", "9")])
    run = await person.answer(run, "modify", "Only the price.")
    asked = gateway.calls(kind="plan")[-1].prompt
    assert "Only the price." in asked and GREETING["title"] in asked
    assert len(gateway.calls(kind="study")) == 3

    first = await person.accept(run)
    run = await person.answer(first, "modify", "Make it nine.")
    assert "Make it nine." in gateway.calls(kind="work")[-1].prompt
    assert run["gate"]["sha256"] != first["gate"]["sha256"]
    assert [each["revision_id"] for each in run["change"]["checks"]] == ["R1", "R2"]
    assert [each["revision_id"] for each in run["change"]["reviews"]] == ["R1", "R1", "R2", "R2"]
    run = await person.accept(run)
    assert "price: 9" in git(repo, "show", f"{run['change']['commit']['branch']}:price.txt")


@pytest.mark.parametrize("gate", ["plan", "patch"])
async def test_a_rejection_changes_nothing(gateway, person, repo, gate):
    one_task(gateway)
    run = await person.start()
    run = await person.answer(run if gate == "plan" else await person.accept(run), "reject", "No.")
    assert run["conclusion"] == f"Nothing was changed: the person rejected the {gate}.\n\nNo."
    assert (run["change"]["commit"], branches(repo), stages(run)["apply"]) == (None, [], "skipped")


async def test_a_plan_with_no_task_ends_the_change(gateway, person):
    gateway.on(Say({"summary": "It costs that already.", "tasks": []}), kind="plan")
    assert (await person.start())["conclusion"].endswith("no task.\n\nIt costs that already.")


async def test_a_bad_plan_is_asked_again_and_then_the_next_seat_leads(gateway, person):
    plans(gateway, PRICE)
    gateway.on(Say({"tasks": [task("Escape", "../x")]}), kind="plan", model="alpha")
    gateway.on(Fail(400), kind="plan", model="beta")
    run = await person.start()

    assert "“../x” is no path" in gateway.calls(kind="plan", repair=True)[0].prompt
    turn = next(each for each in run["turns"] if each["id"] == run["change"]["plans"][0]["turn_id"])
    assert turn["model"] == "gamma"


async def test_a_patch_from_elsewhere_starts_at_the_checks(gateway, person, repo):
    patch = patch_for(repo, {"price.txt": "name: tea\nprice: 4\n"})
    goal = "Raise the price of tea by one, since the supplier has raised hers twice this year"
    run = await person.client.start(goal, chat=await person.chat(), patch=patch)
    run = await person.halted(run)

    assert (run["protocol"], run["gate"]["kind"]) == ("change", "patch")
    assert [asked.kind for asked in gateway.asked] == ["patch_review"] * 3
    assert [*stages(run)] == ["checks", "round-3", "approval", "apply"]
    run = await person.accept(run)
    assert git(repo, "diff", "HEAD", run["change"]["commit"]["branch"]) == patch
    message = git(repo, "log", "-1", "--format=%B", branches(repo)[0])
    assert message.startswith(f"{goal.removesuffix(' this year')}…\n\nthis year\n")


async def test_with_no_checks_it_says_that_nothing_was_tested(gateway, serve, tmp_path):
    repo = write_files(shop(tmp_path / "s", **{POLICY_PATH: None}), {POLICY_PATH: "checks = ['x']"})
    person = Person(await (await serve([repo])).operator())
    one_task(gateway)
    run = await person.accept(await person.accept(await person.start()))

    assert "Nothing was tested." in run["conclusion"] and stages(run)["checks"] == "skipped"
    assert "nothing has been tested" in gateway.calls(kind="patch_review")[0].prompt
    assert f"{POLICY_PATH} too" in run["notices"][0]["message"]


async def test_a_base_that_has_moved_is_told_of_and_kept(gateway, person, repo):
    one_task(gateway)
    run = await person.start()
    commit(repo, {"notes.txt": "Later.\n"})
    run = await person.accept(run)
    assert run["change"]["base_moved_to"] == git(repo, "rev-parse", "HEAD").strip()

    commit(repo, {"notes.txt": "Later still.\n"})
    run = await person.accept(run)
    assert run["change"]["base_moved_to"] == git(repo, "rev-parse", "HEAD").strip()
    assert codes(run).count("BASE_MOVED") == 1 and "has moved on" in run["conclusion"]
    assert git(repo, "rev-parse", f"{branches(repo)[0]}^").strip() == run["change"]["base"]


@pytest.mark.parametrize("mode", ["regular", "auditable"])
async def test_a_decision_is_carried_out_and_the_chat_goes_on(gateway, person, mode):
    one_task(gateway)
    chat, client = await person.chat(mode), person.client
    decision = await client.decide(await client.ask("What price?", chat=chat), "Charge four.")
    run = await person.start("Carry it out", chat=chat, prior_art_ids=[decision["id"]])
    run = await person.accept(await person.accept(run))

    for kind in ("plan", "work", "patch_review"):
        assert "Charge four." in gateway.calls(kind=kind)[0].prompt
    assert (await client.ask("And now?", chat=chat))["status"] == "completed"
    assert run["change"]["commit"]["branch"] in gateway.calls(question="And now?")[0].prompt


async def test_the_estimate_and_the_cap_hold(gateway, serve, repo):
    prices = {"pricing": {"prompt": "0.000001", "completion": "0.000001"}}
    gateway.listing = {"data": [each | prices for each in gateway.listing["data"]]}
    person = Person(await (await serve([repo])).operator())
    script(gateway)
    chat = await person.chat()
    body = {"protocol": "change", "chat_id": chat["id"], "models": ["alpha", "beta", "gamma"]}
    estimate = await person.client.call("POST", "/estimate", body | {"question": GOAL})
    run = await person.accept(await person.start(chat=chat))
    assert run["usage"]["hits"] <= estimate["hits"]
    assert estimate["cost_usd"]["low"] <= run["usage"]["cost_usd"] <= estimate["cost_usd"]["high"]

    cap = estimate["least_cap_usd"]
    gateway.on(
        Say("Costly.", usage={"prompt_tokens": int(cap * 3e5), "completion_tokens": 1}),
        kind="study",
    )
    run = await person.start(max_cost_usd=cap)
    run = await person.accept(run) if run["gate"] else run
    assert run["status"] == "failed" and "COST_CAP_REACHED" in codes(run)
    assert run["usage"]["cost_usd"] <= cap
