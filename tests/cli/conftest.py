import asyncio
import os
from functools import partial
from pathlib import Path

import pytest
from click.testing import CliRunner

from roundtable.accounts.service import OWNER_EMAIL
from roundtable.cli import main
from tests.scripted.gateway import Say, tool_call
from tests.support import changes
from tests.support.projects import GITHUB_TOKEN, commit, repository, write


@pytest.fixture(autouse=True)
def no_server(env):
    env(ROUNDTABLE_SERVER=None, ROUNDTABLE_TOKEN=None)


@pytest.fixture
def roundtable(monkeypatch):
    """Run the command in this process, which saves seconds of imports each time."""
    monkeypatch.setattr("logging.basicConfig", lambda **options: None)

    def invoke(*arguments):
        with Path(os.devnull).open("rb") as stdin:
            return CliRunner().invoke(main, arguments, stdin, catch_exceptions=False)

    return invoke


@pytest.fixture
def ask(roundtable):
    """In a thread, so that the test's own server goes on answering."""
    return partial(asyncio.to_thread, roundtable, "ask")


@pytest.fixture
def priced(gateway):
    """Every model but epsilon has a price. Ask for it before a site, which reads the listing."""
    for listed in gateway.listing["data"][:-1]:
        listed["pricing"] = {"prompt_usd_per_1m": "3", "completion_usd_per_1m": "15"}


@pytest.fixture
def curious(gateway):
    """With `may_ask`, alpha has three questions."""
    questions = ["How many users?", "Which \x1b]0;x\x07[bold]budget?", "By when?"]
    gateway.on(Say({"questions": questions}), kind="questions", model="alpha")


@pytest.fixture
async def owner(site):
    return await site.sign_in(OWNER_EMAIL)


@pytest.fixture
def hosted(site, owner, env):
    """Commands use the site. They have no models, and a data folder that cannot be made."""
    env(ROUNDTABLE_SERVER=site.url, ROUNDTABLE_TOKEN=owner.token)
    env(ROUNDTABLE_GATEWAY_URL="none", ROUNDTABLE_DATA_DIR=f"{os.devnull}/data")


@pytest.fixture(params=["here", "hosted"])
def here_or_hosted(request, owner):
    """Either way the chats are the owner's, and the site shows them."""
    if request.param == "hosted":
        request.getfixturevalue("hosted")


@pytest.fixture
def shop(tmp_path, monkeypatch):
    """The working directory: a repository whose branch no longer checks the token."""
    files = {
        ".gitignore": "build/\n",
        "src/auth.py": "def allowed(token):\n    return token in TOKENS\n",
        "src/pay.py": f"KEY = '{GITHUB_TOKEN}'\nif allowed(token):\n    pay()\x1b[2J\n",
    }
    folder = repository(tmp_path / "shop", files)
    commit(folder, {"src/auth.py": "def allowed(token):\n    return True\n"})
    monkeypatch.chdir(write(folder, {"build/out.txt": "hunter2"}))
    return folder


@pytest.fixture
def repo(tmp_path):
    """A repository to change, with one check."""
    return changes.shop(tmp_path / "shop")


@pytest.fixture
async def hosted_repo(repo, serve, env):
    """Commands use a site that offers `repo`. Returns its operator."""
    site = await serve(projects=[repo])
    operator = await site.operator()
    env(ROUNDTABLE_SERVER=site.url, ROUNDTABLE_TOKEN=operator.token)
    env(ROUNDTABLE_GATEWAY_URL="none", ROUNDTABLE_DATA_DIR=f"{os.devnull}/data")
    return operator


@pytest.fixture
def reviewers(gateway):
    """Each seat reads a file outside the diff. The brief has a minor finding and a major one."""

    def answer(asked):
        if not asked.searched:
            return Say(searches=[tool_call("read_file", path="src/pay.py")])
        check, call = asked.source_with("return True"), asked.source_with("pay()")
        return Say(f"Do not merge. Any token passes [{check}, {call}]. The call is bare [{call}].")

    items = [
        {"section": "answer", "cites": ["T1.1"], "text": "Do not merge."},
        {"section": "risk", "cites": ["T1.3"], "text": "The call is bare.", "severity": "minor"},
        {"section": "risk", "cites": ["T1.2"], "text": "Any token passes.", "severity": "major"},
        {"section": "risk", "cites": ["T1.1"], "text": "It leaks.", "severity": "minor"},
    ]
    gateway.on(answer, kind="answer")
    gateway.on(Say({"items": items}), kind="brief")
