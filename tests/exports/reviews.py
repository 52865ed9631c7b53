"""A review written out field by field, and a reader of SARIF that holds it against its schema."""

import json
from contextlib import closing
from functools import cache
from importlib.metadata import distribution

from jsonschema import Draft7Validator
from requests_cache import SQLiteCache

from roundtable_schemas.briefs import Brief, Location
from roundtable_schemas.projects import Diff, Snapshot
from roundtable_schemas.sources import CitedSource, SourcePassage
from roundtable_schemas.turns import Search, Source
from tests.exports.records import NOW, claim, sourced_run

SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
ODD_PATH = "c:d/a b#é%[1].py"
CODE = {12: "def allowed(token):", 13: "\treturn True  # ``` <b>*all*</b>\x1b[2J"}


@cache
def _validator():
    # The package's own loader would refresh its copies over the network.
    copies = SQLiteCache(distribution("schemastore").locate_file("schemastore/cache.sqlite"))
    with closing(copies):
        schema = next(each.json() for each in copies.filter() if each.url == SCHEMA)
    return Draft7Validator(schema, format_checker=Draft7Validator.FORMAT_CHECKER)


def sarif_run(log):
    document = json.loads(log)
    _validator().validate(document)
    [run] = document["runs"]
    return run


def code(source_id, path, lines, removed=False):
    """The source, and the place of all its lines."""
    passages = [
        SourcePassage(id=f"{source_id}.{number}", locator=f"line {number}", text=text)
        for number, text in lines.items()
    ]
    about = {"path": path, "removed": removed}
    return (
        CitedSource(id=source_id, kind="code", title=path, sha256="", passages=passages, **about),
        Location(source_id=source_id, start=min(lines), end=max(lines), **about),
    )


def finding(severity, text, *places, section="risk"):
    evidence = [f"{at.source_id}.{n}" for at in places for n in range(at.start, at.end + 1)]
    return claim(section, text, "T1.1", severity=severity, locations=places, evidence=evidence)


def review(**changes):
    sources, (auth, gone, long) = zip(
        code("S4", "src/auth.py", CODE),
        code("S5", "src/auth.py", {7: "check(token)"}, removed=True),
        code("S6", ODD_PATH, {n: f"step({n})" + " # x" * 200 * (n == 1) for n in range(1, 31)}),
        strict=True,
    )
    brief = Brief(
        rules=3,
        items=[
            claim("answer", "Do not merge it.", "T1.1"),
            finding("minor", "The steps repeat.", long, section="disagreement"),
            finding("blocking", "Any `{0}` passes, as in hooks[2](0).", gone, auth),
            finding(None, "Test it.", auth, section="next_step"),
        ],
        corrections=[finding("major", "The check is gone.", gone, section="agreement")],
        rejected=[{"text": "It leaks.", "cites": [], "reason": "NO_CITATION", "detail": "None."}],
    )
    diff = Diff(base="main", files=2, added_lines=31, removed_lines=1, left_out=1)
    project = Snapshot(sha256="0", name="shop", files=9, size_bytes=1, diff=diff, created_at=NOW)
    run = sourced_run(**{"brief": brief, "project": project} | changes)
    run.sources += sources
    read = Source(id="S4", kind="code", title="src/auth.py", url="", content="never cited")
    run.turns[0].searches = [
        Search(
            tool="read_file", query="src/auth.py:1-80", status="completed", local_sources=[read]
        ),
        Search(tool="search_files", query="token in *.py", status="completed"),
        Search(tool="inline_files", query="", status="completed", local_sources=[read]),
        Search(tool="agent", query="Grep token", status="failed"),
    ]
    return run
