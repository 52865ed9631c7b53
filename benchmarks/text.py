"""Shows that ten times the text costs about ten times as much. Exits with 1 where it does not.

    uv run python -m benchmarks.text [--only masking]

Each function that reads a model's or a person's text gets prose and many repetitive texts, at a
tenth of the longest reply and at its full length. Times are CPU times. For each function it shows
the worst growth, the highest cost, and the longest that it kept another thread from running: a
regular expression holds the interpreter for all of a search.
"""

import gc
import io
import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import click
from rich.console import Console

from benchmarks.harness.prose import prose
from benchmarks.harness.report import Report
from roundtable.changes.check_logs import log_of
from roundtable.changes.risk import rate
from roundtable.changes.sections import sections_of
from roundtable.cli.markdown import markdown
from roundtable.cli.terminal import printable
from roundtable.completions.history import blinded
from roundtable.completions.messages import Message
from roundtable.council.addresses import unsourced_links
from roundtable.council.agenda import Agenda
from roundtable.council.check_prompts import inert
from roundtable.council.critique import CritiqueReader
from roundtable.council.feed import pause_for
from roundtable.council.history import unlabelled
from roundtable.council.line_citations import LineCitations
from roundtable.council.masking import mask_for
from roundtable.council.prompting import Prompts
from roundtable.council.refrain import MARKER, safe_to_show
from roundtable.council.sources import Sources
from roundtable.council.transcript import indented
from roundtable.exports.citing import cited_by
from roundtable.exports.document import Document, Label, plain
from roundtable.exports.prose import Place, read_prose
from roundtable.exports.quoting import read_claim
from roundtable.exports.writers import docx, md, txt
from roundtable.gateway.reading import MAX_REPLY_CHARS
from roundtable.invisible import spelt_out
from roundtable.projects.keys import mask_keys
from roundtable.protocols.steps import Step
from roundtable.provenance.citing import mentions_and_links
from roundtable.provenance.file_diffs import diff_fault
from roundtable.provenance.json_stream import StreamedObject
from roundtable.provenance.marks import part
from roundtable.provenance.passages import split_passages
from roundtable.provenance.rules_1.assembly import Output
from roundtable.provenance.rules_2.assembly import validated
from roundtable.provenance.rules_2.figures import Figures, stated_in
from roundtable.provenance.rules_2.proceedings import Proceedings
from roundtable.provenance.rules_2.replies import final_object
from roundtable.provenance.rules_2.validator import Validator
from roundtable.provenance.source_text import cut_file, cut_page
from roundtable.shares.paths import hide_folders
from roundtable.snapshots import Contents
from roundtable.storage.search_words import excerpt, stored_words
from roundtable.storage.titles import title_for
from roundtable.thinking import split_thinking
from roundtable.tokens import Tokenizer
from roundtable.tools import arithmetic
from roundtable.tools.readable import ReadableFiles
from roundtable.tools.relevance import ranked_parts
from roundtable.worker.job import DELTA_SECONDS
from roundtable_schemas.base import clean_text
from roundtable_schemas.changes import FilePatch, Policy
from roundtable_schemas.models import Model
from roundtable_schemas.runs import Run, Seat
from roundtable_schemas.turns import Turn

MOST_GROWTH = 20
"""Twice the linear growth, for noise and caches. Quadratic growth is 100."""
SHORTEST_JUDGED_SECONDS = 0.02
"""The growth of less work than this is mostly that of the processor's cache misses."""
TRIES = 3
STREAMED_CHARS_PER_SECOND = 2_000

UNITS = [
    *("*", "_a_", "- ", "<", "[", "$", "`", "\\", " ", "\n", "1", "a", "é", ">", "&", "|"),
    *("*a ", "**a", "[a](", "![", "[a]: ", "> ", "- a\n", "--\n", "# a\n", "a|b\n-|-\n", "a\n\n"),
    *("\\(", "\\[", "\\[\n", "$$\n", "1,", "1. ", "A. ", "。」**と**", "\u0315\u0300", "one "),
    *("I am a ", "and I am ", "Claude_", "*Claude", "<turn ", "</think> ", "[T1.1", '{"a":'),
    *(
        "1 ",
        "$1-",
        "1 May ",
        "1.1.",
        "1万",
        "一",
        "ein",
        "a ",
        "S1.",
        "C:\\t",
        "a\\t",
        '{"',
        '"a",',
    ),
    *("9^", "1.1^.7*", "x*", "[a.py:1-99]", "a.py:1 ", "[1,", "[a[b]"),
    *("key=", "pwd=a1b2c3d4;", "BEGIN PRIVATE KEY-----", "://a:b@", "sk-", f"_AKIA{'A' * 16}-eyJ"),
    *(
        "www.(",
        "://",
        "> # a\nb\n",
        "[a]: b\n",
        "|a" * 250 + "\n" + "|-" * 250 + "\n" + "a\n" * 250 + "\n",
    ),
]
_NOW = datetime(2026, 1, 1, tzinfo=UTC)
_MODEL = Model(id="acme/alpha-2", name="Alpha Large", vendor="Acme", provider="acme")

Work = Callable[[], object]


def _turn(text: str) -> Turn:
    passages = split_passages("T1", text)
    fields = {"seat": "A", "model": _MODEL.id, "provider": "", "status": "completed"}
    return Turn.model_validate(
        fields | {"id": "T1", "round": 0, "text": text, "passages": passages}
    )


def _run(*turns: Turn) -> Run:
    seats = [Seat(label=label, model=_MODEL.id) for label in "AB"]
    fields = {"id": "", "chat_id": "", "mode": "auditable", "question": "Which?", "rounds": 1}
    return Run.model_validate(fields | {"created_at": _NOW, "seats": seats, "turns": turns})


def _agenda() -> Agenda:
    models, count = {_MODEL.id: _MODEL}, Tokenizer().count
    return Agenda(models=models, organizers=[_MODEL], max_output_tokens=8_192, count=count)


def _prompt(text: str) -> Work:
    run = _run(_turn(text))

    def build() -> object:
        step = Step(key="B", actor="B", task="critique", sees=run.turns, output="critique", round=1)
        return Prompts(run, _agenda()).turn(step, _MODEL)

    return build


def _preview(text: str) -> Work:
    """A whole critique's previews, as often as they are made while it streams."""
    reply, turn = '{"points": [{"stance": "agree", "target": "T1", "text": "' + text, _turn("Yes.")

    def stream() -> None:
        reader, arrived = CritiqueReader("T2", [turn]), 0
        while arrived < len(reply):
            arrived += round(pause_for(arrived, DELTA_SECONDS[0]) * STREAMED_CHARS_PER_SECOND)
            reader.preview(reply[:arrived])

    return stream


def _brief(text: str) -> Work:
    turns, cites = [_turn(text)], ["T1", "T1.1"]
    items = [{"section": "risk", "cites": cites, "text": f"It costs {n}."} for n in range(15)]
    outputs = [Output(json.dumps({"items": items}), cut_off=False)]
    return lambda: validated(Validator(Proceedings("Which?", turns)), outputs)


def _export(text: str) -> Work:
    cited = _turn(text).passages[::10]
    places = [Place(each.start, Label("passage", each.id)) for each in cited]

    def write() -> object:
        document = Document("", "", _NOW, [*read_prose(text, places), *plain(text)])
        return [writer.write(document) for writer in (md, txt, docx)]

    return write


def _read_json(text: str) -> None:
    for opening in ("", '{"items": [', '{"items": ["'):
        final_object(opening + text, ["items"], cut_off=True)
    StreamedObject(["items"]).read('{"items": ["' + text)


def _calculate(text: str) -> None:
    """The whole text, which is refused, and then the largest call that can be made of it."""
    longest = text[3 : arithmetic.MAX_EXPRESSION_CHARS - 2] + "1"
    for formula in (text, longest):
        with suppress(arithmetic.BadExpression):
            arithmetic.work_out(["x = 1 + 1/7^99", *[formula] * (arithmetic.MAX_EXPRESSIONS - 1)])


def _cite_lines(text: str) -> Work:
    agenda = replace(_agenda(), readable=ReadableFiles(Contents({"a.py": "x\n" * 100})))
    return lambda: LineCitations(agenda.readable, Sources(_run(), agenda)).resolved(text)


def _of(function: Callable[[str], object]) -> Callable[[str], Work]:
    return lambda text: lambda: function(text)


def _read_patch(text: str) -> object:
    added = [f"+{line}\n" for line in text.split("\n")]
    diff = f"diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -0,0 +1,{len(added)} @@\n{''.join(added)}"
    counts = {"binary": False, "added_lines": len(added), "removed_lines": 0}
    file = FilePatch(path="a", status="changed", old_mode=None, new_mode=None, diff=diff, **counts)
    return sections_of(diff.encode()), diff_fault(file), rate([file], ())


FUNCTIONS: dict[str, Callable[[str], Work]] = {
    "thinking tags": _of(lambda text: [split_thinking(tag + text) for tag in ("", "<think>")]),
    "cleaning": _of(lambda text: printable(clean_text(text))),
    "refrain": _of(lambda text: safe_to_show(MARKER + text, may_refrain=True)),
    "masking": _of(lambda text: mask_for([_MODEL], "Which?")(text)),
    "messages": _of(lambda text: blinded([Message("assistant", text)], "", [_MODEL], [_MODEL.id])),
    "keys": _of(lambda text: mask_keys(text.encode())),
    "defusing": _of(lambda text: inert(indented(text))),
    "history": _of(lambda text: unlabelled(text, {"T1"})),
    "links": _of(lambda text: unsourced_links(text, _run(), _agenda())),
    "citations": _of(lambda text: [*mentions_and_links(text)]),
    "cited lines": _cite_lines,
    "relevance": _of(lambda text: ranked_parts(ReadableFiles(Contents({"a": text})), text)),
    "sources": _of(lambda text: [cut_page(text), cut_file("costs.csv", text)]),
    "documents": _of(lambda text: cut_file("a", part("Sheet", 1, text), "xlsx")),
    "titles": _of(title_for),
    "search words": _of(lambda text: [stored_words(text), excerpt(text + "z", "z")]),
    "token counts": _of(lambda text: Tokenizer().count(text)),
    "passages": _of(lambda text: split_passages("T1", text)),
    "figures": _of(Figures),
    "claimed figures": _of(stated_in),
    "JSON": _of(_read_json),
    "arithmetic": _of(_calculate),
    "critique previews": _preview,
    "prompts": _prompt,
    "validation": _brief,
    "exports": _export,
    "exported claims": _of(lambda text: [read_claim(text), cited_by(text, _run())]),
    "patches": _of(_read_patch),
    "logs": _of(lambda text: hide_folders(log_of(text.encode(), {}), Policy())),
    "invisible characters": _of(lambda text: [*spelt_out(text)]),
    "terminal": _of(lambda text: Console(file=io.StringIO(), width=100).print(markdown(text))),
}
"""Each prepares its work from a text. Only the work is timed."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    longest_hold: float


def cost_of(work: Work) -> Cost:
    def timed() -> float:
        began = time.thread_time()
        work()
        return time.thread_time() - began

    gc.collect()
    with ThreadPoolExecutor(1) as pool:
        hold, last = 0.0, time.process_time()
        seconds = pool.submit(timed)
        while not seconds.done():
            time.sleep(0.001)
            hold, last = max(hold, time.process_time() - last), time.process_time()
    return Cost(seconds.result(), hold)


def measure(prepare: Callable[[str], Work], unit: str, chars: int) -> tuple[float, Cost]:
    """The growth from a tenth of `chars` to all, and the cost of all. A miss is tried again."""
    for attempt in range(TRIES):
        # Each text is new, so that no cache has seen it.
        text = f"{attempt}. " + unit * (chars // len(unit) + 1)
        short, long = (cost_of(prepare(text[:length])) for length in (chars // 10, chars))
        growth = long.seconds / max(short.seconds, SHORTEST_JUDGED_SECONDS / 10)
        if growth <= MOST_GROWTH * 0.7:
            break
    return growth, long


@click.command(help=__doc__)
@click.option("--only", multiple=True, type=click.Choice([*FUNCTIONS]))
@click.option("--chars", default=MAX_REPLY_CHARS, show_default=True, type=click.IntRange(1_000))
def main(only: list[str], chars: int) -> None:
    report = Report(f"AI RoundTable: texts of {chars // 10:,} and {chars:,} characters")
    # As the server does. Otherwise a collection reads all that was imported.
    gc.freeze()
    gc.set_threshold(20_000)
    texts = {"prose": prose(0, chars)[:chars], **{json.dumps(each)[:24]: each for each in UNITS}}
    for name in only or FUNCTIONS:
        FUNCTIONS[name]("Compiles its patterns. I am Claude.")()
        measured = {kind: measure(FUNCTIONS[name], unit, chars) for kind, unit in texts.items()}
        growth, grown = max((growth, kind) for kind, (growth, _) in measured.items())
        seconds, dearest = max((cost.seconds, kind) for kind, (_, cost) in measured.items())
        hold, held = max((cost.longest_hold, kind) for kind, (_, cost) in measured.items())
        report.heading(name[0].upper() + name[1:])
        report.figure("Cost of prose", measured["prose"][1].seconds * 1000, "ms", digits=1)
        report.figure(f"Highest cost: {dearest}", seconds * 1000, "ms", digits=1)
        report.figure(f"Longest hold: {held}", hold * 1000, "ms")
        report.figure(f"Worst growth: {grown}", growth, "times", digits=1, most=MOST_GROWTH)
    report.finish()


if __name__ == "__main__":
    main()
