"""All that was said in a run, in order: questions and answers, turns, judgements and steering."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from roundtable.exports import citing, procedure, wording
from roundtable.exports.change_report import revision_title
from roundtable.exports.document import (
    Block,
    Code,
    Heading,
    Items,
    Paragraph,
    Quote,
    Speech,
    Text,
    legible,
    plain,
)
from roundtable.exports.links import Links
from roundtable.exports.prose import linked, read_prose
from roundtable.exports.quoting import read_claim
from roundtable.exports.seat_quotes import seat_quotes
from roundtable.exports.unfinished import broke_off
from roundtable.protocols.tasks import REVIEW, WORK
from roundtable_schemas.asides import Answer, Judgement
from roundtable_schemas.changes import Change
from roundtable_schemas.runs import Run, Steering
from roundtable_schemas.turns import Search, Source, Turn, TurnStatus

_QUESTIONS = "The seats' questions"
_UNFINISHED = "Turns that gave no revision or review"
_STATES: dict[TurnStatus, str] = {
    "streaming": "Still writing when this file was made.",
    "refrained": "Refrained: it had nothing to add.",
    "failed": "Failed. No other seat of this run read it.",
    "stopped": "Stopped. No other seat of this run read it.",
}
_VERDICTS = {
    "differ": "The positions still differ.",
    "settled": "The positions no longer differ.",
    "nothing_new": "This round brought nothing new.",
    "unknown": "The judge gave no verdict that counts, which never ends a debate.",
}


def transcript(run: Run, links: Links) -> Iterator[Block]:
    if run.change:
        yield from _of_a_change(run, run.change, links)
        return
    yield from _questions(run)
    if [turn.id for turn in run.turns] == [run.result_turn]:
        return
    for round_, turns in groupby(run.turns, key=lambda turn: turn.round):
        yield Heading(3, procedure.round_title(run, round_))
        for turn in turns:
            yield from _turn(run, turn, links)
        for judgement in run.judgements:
            if judgement.after_round == round_:
                yield from _judgement(run, judgement, links)
        for steering in run.steering:
            if steering.after_round == round_:
                yield from _steering(run, steering)


def _of_a_change(run: Run, change: Change, links: Links) -> Iterator[Block]:
    """Tasks run side by side, so each revision's turns are gathered. The report has the gates."""
    titles = {each.id: revision_title(change, each) for each in change.revisions}
    about = {each.turn_id: titles[each.id] for each in change.revisions}
    about |= {each.turn_id: titles[each.revision_id] for each in change.reviews}
    parts: dict[str, list[Turn]] = defaultdict(list)
    for turn in run.turns:
        title = procedure.round_title(run, turn.round) if turn.round < WORK else _UNFINISHED
        parts[about.get(turn.id, title)].append(turn)
    for title, turns in parts.items():
        yield Heading(3, title)
        for turn in turns:
            yield from _turn(run, turn, links)


def speaker(run: Run, turn: Turn) -> str:
    seat = next(each for each in run.seats if each.label == turn.seat)
    return f"{turn.id} · Seat {turn.seat} · {wording.seated(seat)}"


def spoken(turn: Turn, links: Links) -> Iterator[Block]:
    """A turn's text, and all that is to be said of it."""
    if turn.text:
        refer = links.sources_in(turn.sources, turn.unknown_sources, passages=bool(turn.critique))
        yield Speech(
            read_prose(turn.text, links.places(turn), refer=refer, unfinished=broke_off(turn))
        )
    yield from _remarks(turn, links)


def _remarks(turn: Turn, links: Links) -> Iterator[Block]:
    if turn.answered_by not in (None, turn.model):
        yield from plain(f"Answered by {turn.answered_by}.", "aside")
    # A link to a result's address cites it too, and leads to the web.
    named = set(re.findall("S[0-9]+", turn.text))
    if unnamed := [each for each in turn.sources if citing.source_of(each) not in named]:
        yield Paragraph([Text("Its links cite "), *links.to_sources(unnamed), Text(".")], "aside")
    if turn.unknown_sources:
        yield from plain(wording.not_shown(turn.unknown_sources), "caution")
    if turn.critique and turn.critique.moved_by:
        moved = [Text("Says it was moved by "), *links.to(turn.critique.moved_by)]
        yield Paragraph([*moved, Text(".")], "aside")
    if turn.status in _STATES:
        yield from plain(_STATES[turn.status], "aside" if turn.status == "refrained" else "caution")
    if turn.cut_off:
        yield from plain("Cut off: the reply reached its length limit.", "caution")
    for search in turn.searches:
        yield from _search(search, links)
    if turn.unsourced_links:
        yield from plain(f"Not from its searches: {', '.join(turn.unsourced_links)}", "caution")


def _turn(run: Run, turn: Turn, links: Links) -> Iterator[Block]:
    part = {True: " · objects", False: " · accepts", None: ""}[turn.objects]
    if run.change:
        part = {WORK: " · implements", REVIEW: " · reviews"}.get(turn.round, "")
    heading = speaker(run, turn) + " · leads" * procedure.is_led(run, turn) + part
    if turn.id == run.result_turn:
        yield Heading(4, heading)
        yield _above("Answer", links.anchor(turn.id))
        return
    yield Heading(4, heading, links.anchor(turn.id))
    # An objection that has no passages is quoted whole.
    is_open = any(each.turn_id == turn.id for each in run.open_objections)
    if is_open and turn.text and not turn.passages:
        yield _above(wording.STILL_OPEN, links.anchor(wording.STILL_OPEN))
        yield from _remarks(turn, links)
    else:
        yield from spoken(turn, links)


def _above(heading: str, anchor: str) -> Paragraph:
    link = Text(heading, target=anchor)
    return Paragraph([Text("Its text is above, under “"), link, Text("”.")], "aside")


def _search(search: Search, links: Links) -> Iterator[Block]:
    # A seat may read hundreds of lines. Those that it cites are among the sources.
    reads_files = search.tool in wording.FILE_TOOLS
    results = [] if reads_files else [*search.sources, *search.local_sources]
    yield from plain(wording.tool_use(search) + (":" if results else "."), "aside")
    if results:
        yield Items([list(_tool_result(each, links)) for each in results])


def _tool_result(result: Source, links: Links) -> Iterator[Block]:
    name = linked(wording.one_line(result.title) or result.url, result.url)
    lead = [*links.to([result.id]), Text(" ")] if result.id else []
    yield Paragraph([*lead, name], "aside")
    if result.kind == "calculation":
        yield Code(legible(result.content))


def _questions(run: Run) -> Iterator[Block]:
    if run.gate and run.gate.questions:
        yield Heading(3, _QUESTIONS)
        yield Items([[Paragraph(read_claim(each.text))] for each in run.gate.questions], 1)
    for steering in (each for each in run.steering if each.answers):
        yield Heading(3, _QUESTIONS)
        yield from plain(f"Put to {steering.author} · {wording.when(steering.created_at)}", "aside")
        yield Items([_answer(each) for each in steering.answers], 1)


def _answer(answer: Answer) -> Sequence[Block]:
    question = Paragraph(read_claim(answer.question))
    if answer.text:
        return [question, Quote(plain(answer.text))]
    return [question, *plain(wording.WITHHELD if answer.text is None else "Skipped.", "aside")]


def _judgement(run: Run, judgement: Judgement, links: Links) -> Iterator[Block]:
    yield Heading(4, f"Judge · {judgement.model}")
    yield Paragraph([Text(_VERDICTS[judgement.verdict], ("strong",))])
    if judgement.reason:
        yield Speech([Paragraph(read_claim(judgement.reason, links.passages_in))])
    yield from seat_quotes(run, judgement.quotes, links)


def _steering(run: Run, steering: Steering) -> Iterator[Block]:
    later = (stage.round > steering.after_round for stage in run.stages if stage.round is not None)
    skipped = steering.to_result and any(later)
    if steering.note or skipped:
        yield Heading(4, f"Steering by {steering.author} · {wording.when(steering.created_at)}")
    if steering.note:
        yield Quote(plain(steering.note))
    if skipped:
        yield from plain("They skipped the remaining rounds.", "aside")
