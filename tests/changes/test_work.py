"""What an implementer does becomes a revision, and none of it is lost in silence."""

from tests.scripted.gateway import Say, tool_call
from tests.support.changes import (
    GREETING,
    PRICE,
    Person,
    edit,
    implements,
    one_task,
    plans,
    task,
    write,
)
from tests.support.projects import commit, git


def faults(run):
    return [" ".join(each["faults"]) for each in run["change"]["revisions"]]


async def test_a_long_file_is_written_whole(gateway, person, repo):
    text = "".join(f"Line {number} of the price list.\n" for number in range(900)) + "price: 4\n"
    one_task(gateway, [write("price.txt", text)])
    run = await person.accept(await person.accept(await person.start()))
    assert git(repo, "show", f"{run['change']['commit']['branch']}:price.txt") == text


async def test_a_bad_edit_is_explained_and_a_good_one_is_read_back(gateway, person):
    calls = [
        edit("price.txt", "coffee", "tea"),
        edit("price.txt", "e", "a"),
        edit("menu.txt", "a", "b"),
        write("../price.txt", "x"),
        {"name": "write_file", "arguments": '{"path": "price.txt", "content": "cut'},
        edit("price.txt", "price: 3", "\nprice: 4"),
        tool_call("read_file", path="price.txt"),
    ]
    one_task(gateway, calls)
    run = await person.accept(await person.start())

    messages = gateway.calls(kind="work")[-1].body["messages"]
    results = [each["content"] for each in messages if each["role"] == "tool"]
    expected = ["not have `old`", "more than once", "no such file", "without “..”", "smaller edits"]
    for result, words in zip(results, [*expected, "is saved", ".3] price: 4"], strict=True):
        assert words in result
    assert ".2] \n" in results[-1] and faults(run) == [""]


async def test_an_implementer_that_runs_out_of_uses_goes_on_from_its_draft(gateway, serve, repo):
    person = Person(await (await serve([repo], ROUNDTABLE_MAX_FILE_READS=1)).operator())
    many = task("Write pages", "pages")
    plans(gateway, many)
    pages = [write(f"pages/{number}", "A page.\n") for number in range(6)]
    implements(gateway, many["title"], pages, pages[4:])
    run = await person.accept(await person.start())

    assert faults(run) == ["The implementer ran out of room before it had finished.", ""]
    assert [len(each["files"]) for each in run["change"]["revisions"]] == [4, 6]


async def test_edits_count_though_the_closing_reply_is_empty(gateway, person):
    one_task(gateway)
    gateway.on(Say(""), kind="work", searched=True)
    assert (await person.accept(await person.start()))["gate"]["kind"] == "patch"


async def test_a_file_that_git_ignores_is_sent_back(gateway, person, repo):
    commit(repo, {".gitignore": "lib/\n"})
    both = task("Add code", "src")
    plans(gateway, both)
    first = [write("src/a.py", "a\n"), write("src/lib/b.py", "b\n")]
    implements(gateway, both["title"], first, [write("src/b.py", "b\n")])
    run = await person.accept(await person.start())
    assert faults(run) == ["Git ignores “src/lib/b.py”, so no patch can hold that.", ""]


async def test_one_task_may_change_nothing_but_not_the_whole(gateway, person):
    plans(gateway, PRICE, GREETING)
    implements(gateway, PRICE["title"], [edit("price.txt", "3", "4")])
    implements(gateway, GREETING["title"], [])
    assert faults(await person.accept(await person.start())) == [""] * 3
    assert any("Nothing was edited" in each.prompt for each in gateway.calls(kind="patch_review"))

    plans(gateway, GREETING)
    assert faults(await person.accept(await person.start(rounds=1))) == ["It changes nothing."]


async def test_the_person_can_ask_for_an_earlier_revision_again(gateway, person):
    one_task(gateway, later=[edit("price.txt", "4", "5")])
    first = await person.accept(await person.start())
    run = await person.answer(first, "modify", "Five.")
    one_task(gateway, later=[edit("price.txt", "5", "4")])
    run = await person.answer(run, "modify", "Four after all.")

    assert (run["gate"]["key"], run["gate"]["sha256"]) == ("patch-R3", first["gate"]["sha256"])
    assert [each["revision_id"] for each in run["change"]["checks"]] == ["R1", "R2", "R3"]


async def test_a_plan_that_names_a_seated_model_is_not_masked(gateway, serve, repo):
    seats = ["openai/gpt-5", "google/gemini-3-pro"]
    gateway.listing = {"data": [{"id": each, "context_length": 128_000} for each in seats]}
    person = Person(await (await serve([repo])).operator())
    named = task("Default to gpt-5", "models/gpt-5.toml")
    plans(gateway, named)
    implements(gateway, named["title"], [write("models/gpt-5.toml", "on = true\n")])
    await person.accept(await person.start(models=seats, mode="auditable"))

    for asked in (gateway.calls(kind="work")[0], gateway.calls(kind="patch_review")[0]):
        assert "`models/gpt-5.toml`" in asked.prompt
