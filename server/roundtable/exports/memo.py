"""A brief on two pages, for someone who will not read the debate.

Each entry is shown whole or not at all, since half a claim may say the opposite of all of it.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, zip_longest

from roundtable.exports import citing, marks, procedure, reviews, wording
from roundtable.exports.code import CitedCode
from roundtable.exports.document import (
    Block,
    Document,
    Heading,
    Items,
    Paragraph,
    Quote,
    Text,
    plain,
)
from roundtable.exports.quoting import Quotes, in_one_line, read_claim
from roundtable.exports.sources import Sources, about, place_of
from roundtable.exports.writers import pdf
from roundtable_schemas import asides
from roundtable_schemas.briefs import Brief, BriefItem, Misreport
from roundtable_schemas.decisions import Decision
from roundtable_schemas.exports import ChatExport
from roundtable_schemas.runs import Run

MAX_PAGES = 2
QUESTION_CHARS = 700
"""Of a longer question, the start and the end are shown: what is asked is most often there."""
MAX_SOURCES = 8
MAX_LOCATORS = 4
"""Named for one source."""
MAX_LINES = 4
"""Of code, quoted from a finding's first place."""
MAX_MISFITS = 10
"""When so many entries were too long for the room that was left, no more are tried."""

_FRAME_POINTS = 130
"""Kept for the title, the closing lines, and what is lost where a page breaks."""
_HEADING_POINTS = 22
_GAP_POINTS = 9
_LAST = sys.maxsize

_PARTS: dict[wording.Part, str] = {
    "finding": "finding",
    "answer": "part of the answer",
    "risk": "condition",
    "disagreement": "open disagreement",
    "correction": "correction",
    "next_step": "next step",
}
_OTHER_PARTS: dict[wording.Part, str] = {
    "agreement": "agreement",
    "insight": "insight",
    "open_question": "open question",
}
_QUESTION, _DECISION, _SOURCES, _COUNCIL = "Question", "Decision", "Main sources", "Who sat"
_WARNINGS, _FINDINGS = "Before you read on", wording.HEADINGS["finding"]
_ORDER = [
    *(_QUESTION, _WARNINGS, _FINDINGS, wording.HEADINGS["answer"], wording.STILL_OPEN),
    *(wording.HEADINGS[part] for part in _PARTS if part not in ("finding", "answer")),
    *(_DECISION, _SOURCES, _COUNCIL),
]


@dataclass(eq=False)
class _Entry:
    heading: str
    name: str
    """What it is called if it is left out. A name with no "the" is counted."""
    content: Iterable[Block]
    """Read only if the entry is tried: most of a long brief never is."""
    is_listed: bool = False
    rank: int = 0
    """Its place under its heading."""

    @cached_property
    def blocks(self) -> list[Block]:
        return list(self.content)


def memo(export: ChatExport) -> Document:
    [run] = export.chat.runs
    assert run.brief
    brief, entries = run.brief, _by_importance(run, run.brief, export.chat.decisions)
    shown = _fitting(entries)
    subtitle = f"AI RoundTable · A council of models · Asked {wording.when(run.created_at)}"
    while True:
        blocks = [*_body(shown), *_closing(run, brief, entries, shown)]
        document = Document("Memo", subtitle, export.exported_at, blocks, compact=True)
        # What cannot break, as a tall formula, may leave more of a page empty than was allowed for.
        if not shown or pdf.count_pages(document) <= MAX_PAGES:
            return document
        shown.pop()


def _by_importance(run: Run, brief: Brief, decisions: Sequence[Decision]) -> list[_Entry]:
    """After the essentials, the lists take turns, so that a long one does not crowd out another."""
    findings, answers, *lists = (
        [
            _Entry(wording.HEADINGS[part], name, _claim(run, brief, each, part), True, rank)
            for rank, each in enumerate(wording.claims_in(brief, part))
        ]
        for part, name in _PARTS.items()
    )
    misreports, decided = list(_misreports(run, brief)), list(_decision(decisions))
    notices = [
        _Entry(_WARNINGS, "warning", plain(wording.one_line(each.message), "caution"), rank=_LAST)
        for each in run.notices
        if wording.is_warning(each)
    ]
    quotes = Quotes(run)
    objections = [
        _Entry(wording.STILL_OPEN, "open objection", _objection(each, quotes), True, rank)
        for rank, each in enumerate(run.open_objections)
    ]
    essentials = [
        *misreports[:1],
        *(answers[:1] or [_under_the_answer("the answer", plain(wording.NO_ANSWER, "caution"))]),
        *_tally(run, brief),
        _question(run),
        *_review(run),
        *decided[:1],
        _council(run),
        *findings[:1],
    ]
    in_turn = zip_longest(
        misreports[1:], notices, objections, *lists, answers[1:], _sources(run, brief)
    )
    first, *later = [[each for each in turn if each] for turn in in_turn] or [[]]
    return [*essentials, *first, *decided[1:], *findings[1:], *chain.from_iterable(later)]


def _fitting(entries: Sequence[_Entry]) -> list[_Entry]:
    shown: list[_Entry] = []
    used, misfits = float(_FRAME_POINTS), 0
    for entry in entries:
        height, page = pdf.measure(_set([entry]))
        is_first = all(each.heading != entry.heading for each in shown)
        needed = height + _GAP_POINTS + _HEADING_POINTS * is_first
        if used + needed <= MAX_PAGES * page:
            shown.append(entry)
            used += needed
        elif (misfits := misfits + 1) == MAX_MISFITS:
            break
    return shown


def _body(shown: Sequence[_Entry]) -> Iterator[Block]:
    ordered = sorted(shown, key=lambda entry: (_ORDER.index(entry.heading), entry.rank))
    for heading, entries in groupby(ordered, lambda entry: entry.heading):
        yield Heading(1, heading)
        for _, alike in groupby(entries, lambda entry: entry.is_listed):
            yield from _set(list(alike))


def _set(alike: Sequence[_Entry]) -> list[Block]:
    if alike[0].is_listed:
        return [Items([entry.blocks for entry in alike])]
    return [block for entry in alike for block in entry.blocks]


def _closing(
    run: Run, brief: Brief, entries: Sequence[_Entry], shown: Sequence[_Entry]
) -> Iterator[Block]:
    left_out = Counter(each.name for each in entries) - Counter(each.name for each in shown)
    left_out["source"] += len(run.sources[MAX_SOURCES:])
    if len(wording.one_line(run.question)) > QUESTION_CHARS and not left_out["the question"]:
        left_out["the middle of the question"] = 1
    elsewhere = Counter(
        {name: len(wording.claims_in(brief, part)) for part, name in _OTHER_PARTS.items()}
    )
    omitted = wording.omissions(run, brief)
    elsewhere["open challenge"] = sum(bool(each.passage_id) for each in omitted)
    elsewhere["rejected claim"] = len(brief.rejected)
    answers = (answer for each in run.steering for answer in each.answers)
    elsewhere["answered question"] = sum(bool(each.text) for each in answers)
    yield Heading(1, "Not in this memo")
    for_room = f"Left out for room: {_counted(left_out)}." if +left_out else ""
    others = f"{_counted(elsewhere)}, and " if +elsewhere else ""
    rest = f"The chat's full export {'has these, ' if for_room else 'has '}{others}the transcript."
    yield from plain(f"{for_room} {rest}".strip(), "aside")


def _counted(counts: Counter[str]) -> str:
    def named(name: str, number: int) -> str:
        if name.startswith("the "):
            return name
        noun, of, whole = name.partition(" of ")
        return f"{number} {noun}{'s' * (number > 1)}{of}{whole}"

    return ", ".join(named(name, number) for name, number in (+counts).items())


def _question(run: Run) -> _Entry:
    line = wording.one_line(run.question)
    if len(line) > QUESTION_CHARS:
        start, end = line[: QUESTION_CHARS // 2], line[-QUESTION_CHARS // 2 :]
        # At a space if one is near, so that no figure loses a digit.
        start, end = re.sub(r" \S{0,30}\Z", "", start), re.sub(r"\A\S{0,30} ", "", end)
        line = f"{start} […] {end}"
    return _Entry(_QUESTION, "the question", [Quote(plain(line))])


def _review(run: Run) -> Iterator[_Entry]:
    if run.project:
        project = plain(f"Project: {reviews.about_project(run.project)}", "aside")
        yield _Entry(_QUESTION, "the project", project, rank=1)
    if reviews.findings_of(run):
        count = plain(reviews.count_of_findings(run))
        yield _Entry(_FINDINGS, "the count of findings", count, rank=-1)


def _misreports(run: Run, brief: Brief) -> Iterator[_Entry]:
    """First a line that always fits, and then each with the seat's and the source's words."""
    if not brief.misreports:
        return
    number = len(brief.misreports)
    times = f" {number} times" if number > 1 else ""
    who = "A seat" if len({each.seat for each in brief.misreports}) == 1 else "Seats"
    headline = Text(f"{who} misreported a source{times}, says the checker.", ("strong",))
    yield _Entry(
        _WARNINGS, "the warning of misreports", [Paragraph([headline], "warning")], rank=-1
    )
    quotes, sources = Quotes(run), Sources(run)
    for rank, each in enumerate(brief.misreports):
        yield _Entry(_WARNINGS, "misreport", _misreport(each, quotes, sources), True, rank)


def _misreport(misreport: Misreport, quotes: Quotes, sources: Sources) -> Iterator[Block]:
    if misreport.seat and misreport.quote:
        quote = in_one_line(quotes.read(misreport.passage_id, misreport.quote))
        yield Paragraph([Text(f"Seat {misreport.seat} wrote: “"), *quote, Text("”")])
    else:
        yield from plain(wording.one_line(misreport.reason))
    for passage_id, place, words in sources.said(misreport.conflicts_with[:1]):
        source = f"{citing.source_of(passage_id)} ({place})"
        yield from plain(f"{source} says: “{wording.one_line(words)}”")


def _objection(objection: asides.Quote, quotes: Quotes) -> Iterator[Block]:
    words = in_one_line(quotes.read(objection.passage_id, objection.text))
    yield Paragraph([Text(f"Seat {objection.seat} objects: “"), *words, Text("”")])


def _under_the_answer(name: str, blocks: Sequence[Block]) -> _Entry:
    return _Entry(wording.HEADINGS["answer"], name, blocks, rank=_LAST)


def _tally(run: Run, brief: Brief) -> Iterator[_Entry]:
    """One entry, so that no count is shown without who had seen what."""
    line = Text(wording.one_line(brief.tally.line), ("strong",)) if brief.tally else None
    good_news = [each.message for each in run.notices if not wording.is_warning(each)]
    caveat = plain(wording.one_line(" ".join([*good_news, procedure.who_saw_what(run)])))
    if blocks := [Paragraph([line]), *caveat] if line else caveat:
        yield _under_the_answer("the tally", blocks)
    if legend := marks.legend(brief):
        yield _under_the_answer("the key to the marks", plain(legend, "aside"))


def _claim(run: Run, brief: Brief, item: BriefItem, part: wording.Part) -> Iterator[Block]:
    is_finding = part == "finding"
    grade = [Text(f"{reviews.grade(item)}:", ("strong",)), Text(" ")] if is_finding else []
    yield Paragraph([*grade, *read_claim(item.text)])
    yield from plain(wording.support_warning(item, brief), "caution")
    if is_finding:
        yield from CitedCode(run).blocks(item.locations, quoted=1, most=MAX_LINES)
    if brief.rules >= 2:
        sources = ", ".join(dict.fromkeys(map(citing.source_of, item.evidence)))
        evidence = f"Rests on {sources}" if sources else wording.OWN_KNOWLEDGE
        yield from plain(marks.GAP.join([*marks.marked(item), evidence]), "aside")
    elif item.voices:
        yield from plain(wording.counts(item.voices, run), "aside")


def _decision(decisions: Sequence[Decision]) -> Iterator[_Entry]:
    """Only the one that stands. Its outcome may fit where its words do not."""
    for latest in decisions[-1:]:
        outcome = Text(wording.outcome(latest), ("strong",))
        yield _Entry(_DECISION, "the decision", [Paragraph([outcome])])
        yield _Entry(_DECISION, "the decision's words", [Quote(plain(latest.text))], rank=1)


def _sources(run: Run, brief: Brief) -> Iterator[_Entry]:
    """First those that the most of the memo's claims and warnings rest on."""
    cited = [claim.evidence for part in _PARTS for claim in wording.claims_in(brief, part)]
    cited += [each.conflicts_with for each in brief.misreports]
    uses = Counter(source for ids in cited for source in set(map(citing.source_of, ids)))
    used = set(chain.from_iterable(cited))
    main = sorted(enumerate(run.sources), key=lambda each: -uses[each[1].id])[:MAX_SOURCES]
    for rank, source in main:
        # The claims name their own lines of code.
        passages = [] if source.path else source.passages
        locators = (place_of(each) for each in passages if each.id in used)
        places = [*filter(None, dict.fromkeys(locators))]
        where = f" ({'; '.join(places)})" if 0 < len(places) <= MAX_LOCATORS else ""
        name = [Text(source.id, ("strong",)), Text(f" {wording.opening(source.title)}{where} · ")]
        yield _Entry(_SOURCES, "source", [Paragraph([*name, *about(source)])], True, rank)


def _council(run: Run) -> _Entry:
    assert run.brief
    seats = "; ".join(f"{seat.label}: {wording.seated(seat)}" for seat in run.seats)
    organizer = f" {run.organizer} wrote the brief." if run.organizer else ""
    led = f" {leads} led." if (leads := procedure.leads(run)) else ""
    check = wording.about_the_check(run.brief, run.checker)
    line = f"{procedure.protocol(run)} {seats}.{led}{organizer} {check}"
    return _Entry(_COUNCIL, "the seats", plain(wording.one_line(line)))
