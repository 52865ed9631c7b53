"""`ask --project`, in a real repository."""

import json
import re
import signal
import threading
from pathlib import Path

import httpx
import pytest

from tests.cli.processes import process
from tests.exports import samples
from tests.exports.reviews import sarif_run
from tests.scripted.gateway import Fail, Say
from tests.support.projects import GITHUB_TOKEN, write
from tests.support.site import PATIENCE_SECONDS, Client, eventually

pytestmark = pytest.mark.usefixtures("shop")

REVIEW = ("--project", ".", "--diff", "main", "--fail-on", "major", "Is this safe to merge?")
SARIF = ("--sarif", "out.sarif")


def logged():
    return sarif_run(Path("out.sarif").read_bytes())


def assert_in_order(output, *phrases):
    samples.assert_in_order(samples.squeezed(output), *phrases)


def chat_of(result):
    return re.search(r"--chat (\w+)", result.stderr)[1]


@pytest.mark.usefixtures("here_or_hosted", "reviewers")
async def test_a_review_leads_to_its_lines_and_fails_the_job(ask, gateway, owner, shop):
    write(shop, {".env": "PASSWORD=hunter2", "out.sarif": "hunter2"})

    result = await ask(*REVIEW, *SARIF)

    assert result.exit_code == 4
    assert_in_order(
        result.stderr,
        "Project: shop, 3 files. Changed since main: 1 file, +1 −1, and 1 more that no seat sees.",
        *("Left out 3", "secret (.env)", "ignored (build/)", "Masked 1 key (src/pay.py)"),
        *("At most", "Round zero", "read src/pay.py", "To continue this chat"),
        *("! No seat saw 1 changed file", "Rejected, and so not counted: “It leaks.”"),
        "2 findings: 1 major, 1 minor. That fails --fail-on major.",
    )
    assert_in_order(
        result.stdout,
        *("Findings", "• Major: Any token passes.", "src/auth.py:2", "2 |     return True"),
        *("src/pay.py:3", "3 |     pay()", "• Minor: The call is bare.", "Answer", "Do not merge."),
    )
    assert "\x1b" not in result.output
    prompts = "".join(asked.prompt for asked in gateway.asked)
    assert (GITHUB_TOKEN in prompts, "hunter2" in prompts) == (False, False)
    [run] = (await owner.get(f"/chats/{chat_of(result)}"))["runs"]
    served = await owner.send("GET", f"/runs/{run['id']}/sarif")
    assert served.headers["Content-Type"].startswith("application/sarif+json")
    assert sarif_run(served.content) == logged()
    assert [each["ruleId"] for each in logged()["results"]] == ["major", "minor"]


@pytest.mark.usefixtures("reviewers")
def test_a_lesser_finding_passes_and_paths_lead_from_the_working_directory(roundtable, monkeypatch):
    monkeypatch.chdir("..")
    monkeypatch.setattr("roundtable.cli.report.is_piped", lambda: False)
    review = "ask", "Safe?", "--project", "shop", "--diff", "main"

    result = roundtable(*review, "--fail-on", "blocking", *SARIF)

    assert result.exit_code == 0
    assert_in_order(result.stderr, "“It leaks.”", "That passes --fail-on blocking.")
    assert "\n    shop/src/auth.py:2\n      2 |     return True\n" in result.stdout
    [location] = logged()["results"][0]["locations"]
    assert location["physicalLocation"]["artifactLocation"]["uri"] == "shop/src/auth.py"


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        (Fail(402), "the run failed"),
        (Say({"items": [{"section": "answer", "cites": ["T99"], "text": "Fine."}]}), "no claim"),
    ],
)
def test_a_run_that_reviewed_nothing_never_passes(roundtable, gateway, reply, why):
    gateway.on(reply, kind="brief")

    result = roundtable("ask", *REVIEW, *SARIF)

    assert (result.exit_code, f"There is no review: {why}" in result.stderr) == (1, True)
    assert not logged()["invocations"][0]["executionSuccessful"]
    assert roundtable("ask", "Safe?", "--project", ".").exit_code == 1


async def test_a_job_that_is_ended_leaves_a_log_that_says_so(gateway, shop, monkeypatch):
    gateway.on(Say("So far", hold=threading.Event()))
    monkeypatch.chdir("..")

    async with process("ask", "Safe?", "--project", str(shop), *SARIF) as asking:
        await asking.says("Round zero")
        await eventually(lambda: gateway.asked)
        asking.send(signal.SIGTERM)
        code = await asking.ended()

    assert (code, "results" in logged()) == (143, False)


async def test_a_diff_with_nothing_to_read_costs_nothing(ask, gateway, owner, shop):
    unchanged = "Safe?", "--project", ".", "--diff", "HEAD"

    question = await ask(*unchanged, "--json")
    job = await ask(*unchanged, "--fail-on", "minor", "--json", *SARIF)
    results = logged()["results"]
    write(shop, {".claude/settings.json": "{}"})
    unseen = await ask(*unchanged, "--fail-on", "minor", *SARIF)

    assert (job.exit_code, json.loads(job.stdout), results) == (0, None, [])
    assert "nothing to review" in job.stderr
    assert (question.exit_code, question.stdout) == (2, "")
    assert (unseen.exit_code, "There is no review" in unseen.stderr) == (1, True)
    assert not Path("out.sarif").exists()
    assert (gateway.asked, (await owner.get("/chats"))["items"]) == ([], [])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--diff main", "--diff needs --project"),
        ("--list-left-out", "--list-left-out needs --project"),
        ("--fail-on major", "--fail-on needs --project"),
        ("--sarif out.sarif", "--sarif needs --project"),
        ("--project . --sarif src/pay.py", "must end in .sarif or .json"),
        ("--project . --fail-on major --mode regular", "--fail-on needs a brief"),
        ("--project . --fail-on major --protocol direct", "--fail-on needs a brief"),
        ("--project . --fail-on major --template alone", "answer has no findings"),
        ("--project absent", "does not exist"),
        ("--project . --diff=", "--diff is empty"),
        ("--project . --diff absent", "absent"),
    ],
)
def test_a_review_that_cannot_work_is_refused_before_any_call(
    roundtable, gateway, env, arguments, message
):
    env(ROUNDTABLE_CONFIG="roundtable.toml")
    alone = "id='alone'\nname='A'\ndescription='A'\nroles=['tester']\nrounds=1\nfocus='A'"
    Path("roundtable.toml").write_text(f"[[templates]]\n{alone}\nprotocol='direct'")

    result = roundtable("ask", "Safe?", *arguments.split())

    assert (result.exit_code, message in result.stderr, gateway.asked) == (2, True, [])


@pytest.mark.usefixtures("priced", "here_or_hosted")
async def test_a_chat_keeps_its_project_until_a_question_about_another_starts(
    ask, gateway, owner, shop
):
    chat, regular = (await owner.chat("auditable"))["id"], (await owner.chat())["id"]
    about = "Safe?", "--chat", chat, "--project", "."
    bad_seats = "--model", "alpha", "--model", "absent"

    async def project():
        return (await owner.get(f"/chats/{chat}"))["project"]

    refused = [
        await ask("Safe?", "--chat", chat, "--fail-on", "major"),
        await ask(*REVIEW, "--chat", regular),
        await ask(*about, *bad_seats),
    ]
    estimates = [await ask(*each, "--estimate", "--json") for each in (about[:3], about)]
    assert [each.exit_code for each in refused] == [2, 2, 2]
    assert (await project(), gateway.asked) == (None, [])
    plain, with_project = (json.loads(each.stdout)["cost_usd"]["high"] for each in estimates)
    assert with_project > plain

    await ask(*about)
    first = await project()
    write(shop, {"new.py": "new = 1\n"})
    await ask(*about, *bad_seats)
    await ask(*about, "--estimate")
    follow_up = await ask("And?", "--chat", chat, "--fail-on", "minor")
    assert (follow_up.exit_code, "as it was on" in follow_up.stderr) == (0, True)
    assert await project() == first

    again = await ask(*about, "--json")
    assert json.loads(again.stdout)["project"]["files"] == first["files"] + 1


def test_what_is_left_out_is_listed_with_no_server_and_no_model(roundtable, shop, closed_port):
    write(shop, {"logo.png": b"\x89PNG\0\0", "a\x1b[2J\n.txt": ""})
    listing = "ask", "--project", ".", "--list-left-out"

    result = roundtable(*listing, "--server", f"http://127.0.0.1:{closed_port}")

    assert (result.exit_code, "\x1b" in result.stdout) == (0, False)
    assert_in_order(result.stdout, "Ignored by", "build/", "Not text.", "logo.png", "src/pay.py:1")
    assert json.loads(roundtable(*listing, "--json").stdout)["masked"] == 1


async def test_serve_offers_each_folder_that_it_is_given(gateway, shop):
    folders = "--project", ".", "--project", "src"

    async with process("serve", "--port", "0", *folders) as serving:
        url, code = (await serving.says(r"(http://\S+)/signin#code=(\S+)\n")).groups()
        async with httpx.AsyncClient(base_url=f"{url}/api/v1", timeout=PATIENCE_SECONDS) as http:
            login = await Client(http).call("POST", "/auth/link", {"code": code})
            offered = await Client(http, login["token"]).get("/projects")

    assert [each["name"] for each in offered["items"]] == ["shop", "src"]


@pytest.mark.usefixtures("reviewers")
def test_the_projects_own_settings_choose_neither_our_database_nor_our_provider(
    roundtable, shop, env, caplog
):
    variables = "DATABASE_URL=sqlite:///app.db\nROUNDTABLE_MAX_SEARCHES=no\n"
    write(shop, {".env": variables, "roundtable.toml": "default_seats = 7"})

    result = roundtable("ask", *REVIEW)

    assert (result.exit_code, (shop / "app.db").exists()) == (4, False)
    assert f"--chat {chat_of(result)} --project . --diff main" in result.stderr
    for file, variable in (("roundtable.toml", "CONFIG"), (".env", "ENV_FILE")):
        assert f"To use it, set ROUNDTABLE_{variable}={file}." in caplog.text
    env(ROUNDTABLE_CONFIG="roundtable.toml")
    assert "default_seats" in roundtable("ask", *REVIEW).stderr
    env(ROUNDTABLE_ENV_FILE=".env")
    assert "ROUNDTABLE_MAX_SEARCHES: " in roundtable("ask", *REVIEW).stderr


@pytest.mark.usefixtures("reviewers")
@pytest.mark.parametrize(
    ("item", "finish", "why"),
    [
        ({"severity": "none"}, "length", "the brief was cut off"),
        ({}, "stop", "the organizer gave no severities"),
        ({"severity": "major", "text": "It returns 401."}, "stop", "a finding was rejected"),
    ],
)
def test_a_review_that_may_have_lost_a_finding_does_not_pass(
    roundtable, gateway, item, finish, why
):
    def organizer(asked):
        cites = [asked.passage_with("Any token passes")]
        risk = {"section": "risk", "cites": cites, "text": "Any token passes."}
        return Say(
            {"items": [risk | {"section": "answer", "text": "No."}, risk | item]}, finish=finish
        )

    gateway.on(organizer, kind="brief")

    result = roundtable("ask", *REVIEW, *SARIF)

    assert (result.exit_code, f"The review is incomplete: {why}" in result.stderr) == (1, True)
    assert (logged()["invocations"][0]["executionSuccessful"], "results" in logged()) == (
        False,
        False,
    )
