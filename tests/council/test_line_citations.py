"""A coding agent cites paths and lines, and they become IDs like any other seat's."""

import re

import pytest

from roundtable.council.line_citations import LineCitations
from roundtable.council.sources import Sources
from roundtable.snapshots import Contents
from roundtable.tools.readable import ReadableFiles
from tests.support.in_memory import Council, a_run, passages_in, text_of

FILES = dict.fromkeys(("src/a.py", "app/[id]/my page.tsx", "Makefile"), "x\n\ny\nz\n")


def council(**options):
    readable = ReadableFiles(Contents(FILES))
    return Council(a_run(2, mode="auditable"), readable=readable, **options)


@pytest.mark.parametrize(
    ("written", "read", "unknown"),
    [
        ("Bad [src/a.py:3].", "Bad [S1.3].", []),
        ("[./src/a.py:1-99, 3; Makefile:L2]", "[S1.1-4, S1.3, S2.2]", []),
        ("[`app/[id]/my page.tsx:2–3`]", "[S1.2-3]", []),
        ("In `a.py:3` and src/a.py:4:7.", "In `a.py:3` [S1.3] and src/a.py:4:7 [S1.4].", []),
        ("See [a.py](src/a.py#L3-L4).", "See a.py [S1.3-4].", []),
        ("[src/a.py:9] [../b.py:1]", None, ["src/a.py:9", "../b.py:1"]),
        ("[Makefile:1, gone.py:2]", "[S1.1] [gone.py:2]", ["gone.py:2"]),
        ("[see a.py:1 and Makefile:3]", "[S1.1, S2.3] [see a.py:1 and Makefile:3]", []),
        ("[a.py: 4] `[a.py:3]`", "[S1.4] `[a.py:3]` [S1.3]", []),
        ("x[1:2], y[i:10], [10:30], [T1.2], [S4.2], [a](https://a.io:80)", None, []),
        ("```\n[src/a.py:3]\n```\n`cat src/a.py:3`", None, []),
    ],
)
def test_the_ways_in_which_agents_write_a_place(written, read, unknown):
    held = council()
    lines = LineCitations(held.agenda.readable, Sources(held.run, held.agenda))

    assert (lines.resolved(written), [*lines.unknown]) == (read or written, unknown)


async def test_an_agents_answer_and_critique_cite_the_snapshot_and_an_api_model_does_not():
    def model(call):
        if call.shape is None:
            return "It is wrong [src/a.py:3] [src/b.py:1]."
        if call.shape.name == "critique":
            point = {"stance": "extend", "target": passages_in(call)[0], "text": "A\nMakefile:4"}
            return {"points": [point], "position": "No [src/a.py:1]."}
        return None

    held = council(
        model=model,
        traits=lambda id_: {"agent": id_ == "a", "reads_files": id_ == "a", "tools": id_ != "a"},
    )

    await held.advance()

    places = {each.id: f"{s.path}, {each.locator}" for s in held.run.sources for each in s.passages}
    turns = [
        (t.seat, [places[id_] for id_ in t.sources], t.unknown_sources) for t in held.run.turns
    ]
    assert turns == [
        ("A", ["src/a.py, line 3"], ["src/b.py:1"]),
        ("B", [], []),
        ("A", ["Makefile, line 4", "src/a.py, line 1"], []),
        ("B", [], []),
    ]
    call = next(call for call in held.calls if call.model == "a")
    assert (dict(call.files), "[src/app.py:12]" in text_of(call)) == (FILES, True)


async def test_after_a_crash_at_any_event_every_id_still_leads_to_its_line():
    def model(call):
        if call.model == "a":
            return "It is wrong [Makefile:3]."
        inline = re.search(r'id="(S\d+)" kind="code" title="src/a.py"', text_of(call))
        return f"It is right [{inline[1]}.4]." if inline else None

    def begun():
        readable = ReadableFiles(Contents(FILES))
        agent = {"agent": True, "reads_files": True}
        return Council(a_run(2), model, lambda id_: agent if id_ == "a" else {}, readable=readable)

    whole = begun()
    await whole.advance()

    for saved in range(1, len(whole.events)):
        successor = whole.after_crash(a_run(2), saved)
        await successor.advance()

        run = successor.run
        places = {each.id: (s.path, each.text) for s in run.sources for each in s.passages}
        cited = [places[id_] for turn in run.turns for id_ in turn.sources]
        assert cited == [("Makefile", "y"), ("src/a.py", "z")] * 2, saved
