"""What the tools for files give a seat."""

import random
import re

import pytest

from roundtable.calls import File
from roundtable.snapshots import ChangedFile, Contents, Hunk, lines_of
from roundtable.tools import files as limits
from roundtable.tools import patterns
from roundtable.tools.files import file_tools
from roundtable.tools.readable import LINE_CUT, ReadableFiles
from roundtable.tools.relevance import ranked_parts
from roundtable.tools.tool import BadArguments

SHOP = {
    "README.md": "# Shop\n",
    "app/[id]/page.tsx": "export {}\n",
    "src/auth/login.py": "import os\r\n\r\ndef Login(user):\r\n    return check(user)\r\n",
    "src/cart.py": "one\x0cstill one\ntwo",
    "tests/login.py": "check(None)\n",
}


async def use(name, files=SHOP, attachments=(), **arguments):
    tools = file_tools(ReadableFiles(Contents(files), attachments))
    return await next(tool for tool in tools if tool.spec.name == name).run(arguments)


def lines(results):
    return [
        (each.path, *line)
        for each in results
        for line in zip(each.lines, each.content.split("\n"), strict=True)
    ]


@pytest.mark.parametrize(
    ("glob", "paths"),
    [
        (None, [*SHOP]),
        (".", [*SHOP]),
        ("src", ["src/auth/login.py", "src/cart.py"]),
        ("./src/*.py", ["src/cart.py"]),
        ("src/**/*.py", ["src/auth/login.py", "src/cart.py"]),
        ("login.p?", ["src/auth/login.py", "tests/login.py"]),
        ("**/*.{md,tsx}", ["README.md", "app/[id]/page.tsx"]),
        ("app/[id]/", ["app/[id]/page.tsx"]),
    ],
)
async def test_globs_are_read_as_people_write_them(glob, paths):
    [listing] = await use("list_files", glob=glob)

    assert (listing.content.split("\n"), listing.cut_off) == (paths, False)


async def test_a_long_listing_gives_folders_and_says_that_it_was_cut():
    files = {f"src/{part}/{n}.py": "" for part in "ab" for n in range(200)} | {"setup.py": ""}

    [listing] = await use("list_files", files)

    assert listing.content == "src/a/ (200 files)\nsrc/b/ (200 files)\nsetup.py"
    assert listing.cut_off


async def test_lines_have_the_numbers_that_an_editor_shows():
    assert lines(await use("read_file", path="auth/login.py", start="2", end=99)) == [
        ("src/auth/login.py", 3, "def Login(user):"),
        ("src/auth/login.py", 4, "    return check(user)"),
    ]
    assert lines(await use("read_file", path="./src/cart.py", start=2, end=-1)) == [
        ("src/cart.py", 2, "two")
    ]


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("read_file", {"path": "login.py"}, "src/auth/login.py, tests/login.py"),
        ("read_file", {"path": "../README.md"}, "not the path of a file"),
        ("read_file", {"path": "/etc/passwd"}, "not the path of a file"),
        ("read_file", {"path": "README.md", "start": 5}, "has 1 lines"),
        ("search_files", {"pattern": "check("}, "backslash"),
        ("search_files", {"pattern": r"(a)\1"}, "backreferences"),
        ("search_files", {"pattern": ".{900}"}, "too complex"),
        ("search_files", {"pattern": "check", "glob": "*.go"}, "matches that glob"),
    ],
)
async def test_a_mistake_is_explained(tool, arguments, words):
    with pytest.raises(BadArguments, match=words):
        await use(tool, **arguments)


@pytest.mark.parametrize(
    ("text", "kept"), [("x\n" * 1_000, limits.MAX_READ_LINES), (("x" * 999 + "\n") * 50, 30)]
)
async def test_a_long_file_is_cut_between_lines(text, kept):
    [read] = await use("read_file", {"a": text}, path="a")

    assert (read.lines[-1], read.cut_off, {*read.content.split()}) == (kept, True, {*text.split()})


async def test_a_minified_line_is_cut_and_searched_around_its_match():
    files = {"a.js": "x" * 12_000 + "needle" + "y" * 200_000}

    [read] = await use("read_file", files, path="a.js")
    [found] = await use("search_files", files, pattern="needle")

    assert read.content == "x" * 10_000 + LINE_CUT
    assert re.fullmatch("… x{80}needley+ …", found.content)


async def test_a_search_ignores_case_unless_it_has_a_capital():
    assert [n for _, n, _ in lines(await use("search_files", pattern=r"login.*:$"))] == [3]
    assert await use("search_files", pattern="LOGIN") == []


@pytest.mark.parametrize("pattern", ["ab", "^b", "a$", "^é+$", r"a\sb", "b.*a"])
def test_a_search_in_steps_finds_what_one_line_by_line_does(pattern, monkeypatch):
    monkeypatch.setattr(patterns, "STEP_BYTES", 40)
    draw = random.Random(pattern)
    words = ["a", "b", "é", " ", "\n", "\r\n"]
    files = {str(n): "".join(draw.choices(words, k=draw.randrange(60))) for n in range(200)}
    files = {path: text for path, text in files.items() if not re.search(".{18}", text)}

    found = patterns.matching_lines(files, files, patterns.compiled(pattern), 3_600, 100)

    assert [*found] == [
        (path, number, line)
        for path, text in files.items()
        for number, line in enumerate(lines_of(text), 1)
        if re.search(pattern, line)
    ]


async def test_a_search_says_where_it_was_cut():
    files = {f"{n}.py": "hit\n" * (25 if n == 0 else 8) for n in range(20)}

    found = await use("search_files", files, pattern="hit")

    assert [(len(each.lines), each.cut_off) for each in found] == [
        (20, True),
        *[(8, False)] * 9,
        (8, True),
    ]


async def test_a_pattern_that_would_backtrack_for_ever_just_finds_nothing(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SEARCH_SECONDS", 3_600)

    assert await use("search_files", {"a": "a" * 50_000 + "!"}, pattern="^(a+)+$") == []


async def test_a_search_that_runs_out_of_time_never_says_that_there_is_nothing(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SEARCH_SECONDS", -1)

    with pytest.raises(BadArguments, match="ran out of time"):
        await use("search_files", pattern="check")


async def test_an_attachments_lines_are_its_passages_and_its_name_stays_in_its_folder():
    notes = File("1", "../notes.md", "# Terms\n\nIt renews\nin May.\n\nIt costs 40.", format="md")
    attached = [notes, File("2", "../notes.md", "Other.")]

    [listing] = await use("list_files", {}, attached)
    found = await use("search_files", {}, attached, pattern="may|40")

    assert listing.content == "attachments/.._notes.md\nattachments/.._notes (2).md"
    assert [line[1:] for line in lines(found)] == [
        (1, "# Terms ¶ It renews in May."),
        (2, "It costs 40."),
    ]


def test_the_caller_of_a_changed_function_is_among_the_most_relevant():
    files = {f"other/{n}.py": "def helper(value):\n    return value\n" for n in range(100)}
    files |= {"tax.py": "def gross_amount(value):\n", "z.py": "x = 1\n" * 900 + "gross_amount(2)"}
    changed = ChangedFile("tax.py", "changed", [Hunk(1, 1, ["+def gross_amount(value):"])])

    parts = ranked_parts(ReadableFiles(Contents(files, [changed])), "Is this safe?")

    assert [(part.path, part.lines[-1]) for part in parts[:2]] == [
        ("tax.py", "def gross_amount(value):"),
        ("z.py", "gross_amount(2)"),
    ]
