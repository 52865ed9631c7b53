"""A chat in the order of its reader's interest: result, evidence, decision, then the debate."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, count, groupby

from roundtable.exports import citing, wording
from roundtable.exports.briefing import Briefing
from roundtable.exports.document import (
    Block,
    Code,
    Document,
    Heading,
    Items,
    Paragraph,
    Quote,
    Speech,
    Text,
    legible,
    plain,
)
from roundtable.exports.links import CONCLUSION, Links
from roundtable.exports.prose import linked, read_prose
from roundtable.exports.sources import source_blocks
from roundtable.exports.unfinished import broke_off, conclusion_broke_off
from roundtable.exports.wording import seated, when
from roundtable_schemas.decisions import Decision
from roundtable_schemas.exports import ChatExport
from roundtable_schemas.runs import Run, RunStatus, Steering
from roundtable_schemas.turns import Search, Source, Turn, TurnStatus

QUESTION_CHARS = 1_200
"""A longer question would push the result off the page. The transcript has all of it."""
QUESTION_LINES = 15
HEADING_CHARS = 60

_NO_RESULT: dict[RunStatus, str] = {
    "queued": "The run had not begun when this file was made.",
    "running": "The council was still at work when this file was made.",
    "waiting": "The run was waiting between rounds when this file was made.",
    "stopped": "The run was stopped.",
    "failed": "The run failed.",
    "completed": "The run ended without one.",
}
_STATES: dict[TurnStatus, str] = {
    "streaming": "Still writing when this file was made.",
    "refrained": "Refrained: it had nothing to add.",
    "failed": "Failed. No other seat of this run read it.",
    "stopped": "Stopped. No other seat of this run read it.",
}


def outline(export: ChatExport) -> Document:
    chat, note_numbers = export.chat, count(1)
    blocks: list[Block] = [] if chat.runs else [*plain("Nothing has been asked in this chat yet.")]
    for number, run in enumerate(chat.runs, 1):
        name = (
            f"{number}. {wording.opening(run.question, HEADING_CHARS)}"
            if len(chat.runs) > 1
            else "Question"
        )
        links = Links(run, number, note_numbers)
        blocks += [
            Heading(1, name),
            *_question(run),
            *_result(run, links),
            *source_blocks(run, links),
            *_decisions([each for each in chat.decisions if each.run_id == run.id]),
            *_transcript(run, links),
        ]
    title = Heading(0, chat.title).text or "Untitled chat"
    subtitle = f"AI RoundTable · {chat.mode.title()} chat · Exported {when(export.exported_at)}"
    return Document(title, subtitle, export.exported_at, blocks)


def _shortened(question: str) -> str:
    return "".join(question[:QUESTION_CHARS].splitlines(keepends=True)[:QUESTION_LINES])


def _question(run: Run) -> Iterator[Block]:
    shown = _shortened(run.question)
    yield Quote(plain(shown if shown == run.question else f"{shown.rstrip()}…"))
    if shown != run.question:
        yield from plain("The whole question opens the transcript.", "aside")
    facts = {
        "Asked": when(run.created_at),
        "Seats": "; ".join(f"{seat.label}: {seated(seat)}" for seat in run.seats),
        "Organizer": run.organizer,
        "Template": run.template and run.template.name,
        "Files": ", ".join(each.name for each in run.attachments),
    }
    lines = (_named(name, f"{value}\n") for name, value in facts.items() if value)
    *inlines, last = chain.from_iterable(lines)
    yield Paragraph([*inlines, Text(last.text.rstrip())], "aside")
    for earlier in run.prior_art:
        about = (
            f"{wording.outcome(earlier)}, for “{wording.opening(earlier.question, HEADING_CHARS)}”"
        )
        yield Paragraph(_named("Prior art", about), "aside")
        yield Quote(plain(earlier.text, "aside"))


def _result(run: Run, links: Links) -> Iterator[Block]:
    for notice in run.notices:
        yield Paragraph(_named("Warning", notice.message), "warning")
    if run.brief:
        yield from Briefing(run, run.brief, links).blocks()
    elif run.conclusion:
        yield Heading(2, "Conclusion", links.anchor(CONCLUSION))
        unknown = citing.unknown_in(run.conclusion, citing.known_ids(run))
        refer = links.sources_in(citing.cited_by(run.conclusion, run), unknown)
        yield Speech(read_prose(run.conclusion, refer=refer, unfinished=conclusion_broke_off(run)))
    else:
        yield Heading(2, "No result")
        yield from plain(_NO_RESULT[run.status])
        if run.conclusion_draft:
            yield from plain("The organizer had written this much of a conclusion:", "caution")
            yield Speech(read_prose(run.conclusion_draft, unfinished=True))


def _decisions(decisions: Sequence[Decision]) -> Iterator[Block]:
    if not decisions:
        return
    yield Heading(2, "Decision")
    for age, decision in enumerate(reversed(decisions)):
        if age == 1:
            yield Heading(3, "Superseded")
        yield Paragraph([Text(wording.outcome(decision), ("strong",))])
        yield Quote(plain(decision.text))
        bound = [Text("On the result with SHA-256 "), Text(decision.result_sha256, ("code",))]
        yield Paragraph(bound, "aside")


def _transcript(run: Run, links: Links) -> Iterator[Block]:
    shortened = _shortened(run.question) != run.question
    if run.turns or shortened:
        yield Heading(2, "Transcript")
    if shortened:
        yield Heading(3, "The whole question")
        yield Quote(plain(run.question))
    for round_, turns in groupby(run.turns, key=lambda turn: turn.round):
        yield Heading(3, f"Critique round {round_}" if round_ else "Round zero: each seat alone")
        for turn in turns:
            yield from _turn(run, turn, links)
        for steering in run.steering:
            if steering.after_round == round_:
                yield from _steering(run, steering)


def _turn(run: Run, turn: Turn, links: Links) -> Iterator[Block]:
    seat = next(each for each in run.seats if each.label == turn.seat)
    yield Heading(4, f"{turn.id} · Seat {turn.seat} · {seated(seat)}", links.anchor(turn.id))
    if turn.answered_by not in (None, turn.model):
        yield from plain(f"Answered by {turn.answered_by}.", "aside")
    if turn.text:
        refer = links.sources_in(turn.sources, turn.unknown_sources, passages=bool(turn.critique))
        yield Speech(
            read_prose(turn.text, links.places(turn), refer=refer, unfinished=broke_off(turn))
        )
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


def _search(search: Search, links: Links) -> Iterator[Block]:
    results = [*search.sources, *search.local_sources]
    yield from plain(wording.tool_use(search) + (":" if results else "."), "aside")
    if results:
        yield Items([list(_tool_result(each, links)) for each in results])


def _tool_result(result: Source, links: Links) -> Iterator[Block]:
    name = linked(wording.one_line(result.title) or result.url, result.url)
    lead = [*links.to([result.id]), Text(" ")] if result.id else []
    yield Paragraph([*lead, name], "aside")
    if result.kind == "calculation":
        yield Code(legible(result.content))


def _steering(run: Run, steering: Steering) -> Iterator[Block]:
    skipped = steering.to_result and steering.after_round < run.rounds
    if steering.note or skipped:
        yield Heading(4, f"Steering by {steering.author} · {when(steering.created_at)}")
    if steering.note:
        yield Quote(plain(steering.note))
    if skipped:
        yield from plain("They skipped the remaining rounds.", "aside")


def _named(name: str, value: str) -> list[Text]:
    return [Text(f"{name}:", ("strong",)), Text(f" {value}")]
