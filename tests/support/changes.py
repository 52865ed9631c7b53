"""A small repository, scripted seats that change it, and the person who answers the gates.

repo = shop(tmp_path / "shop")
script(gateway)                                  # two tasks; the first try of one fails its check
site = await serve(projects=[repo])
person = Person(await site.operator())
run = await person.accept(await person.start())  # the plan; it returns at the patch gate
run = await person.accept(run)                   # the patch; it returns at the end
"""

import json
import re

from tests.scripted.gateway import Say, tool_call
from tests.support.projects import git, repository
from tests.support.projects import write as write_files

GOAL = "Raise the price and greet customers"
POLICY_PATH = ".roundtable/policy.toml"
CHECK = "sh check.sh"
FILES = {
    "price.txt": "name: tea\nprice: 3\n",
    "greeting.txt": "Hello\n",
    "notes.txt": "Nothing yet.\n",
    "check.sh": (
        "grep -q '^price: [0-9][0-9]*$' price.txt || { echo 'The price is no number.'; exit 1; }\n"
        "echo 'The price is a number.'\n"
    ),
    POLICY_PATH: f'checks = ["{CHECK}"]\n',
}
APPROVE = {"findings": [], "verdict": "approve"}


def shop(folder, **changed):
    """On the branch `work`. `changed` has more files by their paths, or None to leave one out."""
    return repository(
        folder, {p: text for p, text in (FILES | changed).items() if text is not None}
    )


def task(title, *paths, waits_for=()):
    return {
        "title": title,
        "instructions": f"{title}, and nothing else.",
        "paths": [*paths],
        "waits_for": [*waits_for],
        "done_when": "The file says so.",
    }


PRICE, GREETING = task("Raise the price", "price.txt"), task("Greet customers", "greeting.txt")


def write(path, content):
    return tool_call("write_file", path=path, content=content)


def edit(path, old, new):
    return tool_call("edit_file", path=path, old=old, new=new)


def plans(gateway, *tasks):
    gateway.on(Say({"summary": "Small edits.", "tasks": [*tasks]}), kind="plan")


def task_at_hand(asked):
    """The task's title, or `all` for the tasks together."""
    plan = asked.prompt.rpartition("<change_plan>")[2].partition("</change_plan>")[0]
    titles = re.findall(r"^\*\*K\d: (.*)\*\*$", plan, re.MULTILINE)
    return titles[0] if len(titles) == 1 else "all"


def is_revising(asked):
    report = asked.prompt.rpartition("<change_report>")[2].partition("</change_report>")[0]
    return "was sent back" in report or "wrote about a patch" in report


def implements(gateway, title, first, later=None, hold=None):
    """`first` are the tool calls of the first try, and `later` those of each revision.

    The reply depends on the prompt alone, so it is the same after a crash.
    """

    def reply(asked):
        if task_at_hand(asked) != title:
            return None
        if asked.searched:
            return Say("I made the edit.")
        calls = later if later is not None and is_revising(asked) else first
        return Say(searches=tuple(calls), hold=hold) if calls else Say("I did nothing.")

    gateway.on(reply, kind="work")


def one_task(gateway, first=None, later=None):
    plans(gateway, PRICE)
    implements(gateway, PRICE["title"], first or [edit("price.txt", "3", "4")], later)


def script(gateway):
    plans(gateway, PRICE, GREETING)
    wrong, right = edit("price.txt", "3", "four"), edit("price.txt", "four", "4")
    implements(gateway, PRICE["title"], [wrong], [right])
    implements(gateway, GREETING["title"], [write("greeting.txt", "Hello, customer\n")])


def finding(asked, words, severity="blocking", text="This is wrong."):
    """It cites the line of the diff or of a log that has `words`."""
    return {"severity": severity, "cites": [asked.source_with(words)], "text": text}


def patch_for(repo, files):
    """The diff that would give the repository these files. It leaves the repository as it was."""
    git(write_files(repo, files), "add", "--all")
    patch = git(repo, "diff", "--cached", "--binary")
    git(repo, "reset", "--hard")
    return patch


def branches(repo):
    """Those that a change has made."""
    return git(repo, "branch", "--list", "--format=%(refname:short)", "roundtable/*").split()


class Person:
    """An operator, through `site.Client`. Each method returns when the run waits or has ended."""

    def __init__(self, client):
        self.client = client

    async def chat(self, mode="regular"):
        [project, *_] = (await self.client.get("/projects"))["items"]
        return await self.client.chat(mode, project_id=project["id"])

    async def begin(self, goal=GOAL, *, mode="regular", chat=None, **fields):
        """This one returns at once."""
        chat = chat or await self.chat(mode)
        return await self.client.start(goal, chat=chat, protocol="change", **fields)

    async def start(self, *arguments, **fields):
        return await self.halted(await self.begin(*arguments, **fields))

    async def halted(self, run):
        return await self.client.once(run, lambda now: now["status"] not in ("queued", "running"))

    async def send(self, run, outcome, note=""):
        """This one returns at once."""
        assert run["gate"], json.dumps(run["error"])
        body = {name: run["gate"][name] for name in ("key", "sha256")}
        body |= {"outcome": outcome, "note": note}
        return await self.client.call("POST", f"/runs/{run['id']}/gate", body)

    async def answer(self, run, outcome, note=""):
        return await self.halted(await self.send(run, outcome, note))

    async def accept(self, run):
        return await self.answer(run, "accept")
