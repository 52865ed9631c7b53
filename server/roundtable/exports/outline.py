"""A chat in the order of its reader's interest: result, evidence, decision, then the debate."""

from collections.abc import Iterator, Sequence
from itertools import chain, count

from roundtable.exports import citing, procedure, reviews, wording
from roundtable.exports.briefing import Briefing
from roundtable.exports.change_report import ChangeReport
from roundtable.exports.document import (
    Block,
    Document,
    Heading,
    Paragraph,
    Quote,
    Speech,
    Text,
    plain,
)
from roundtable.exports.links import CONCLUSION, Links
from roundtable.exports.prose import read_prose
from roundtable.exports.seat_quotes import still_open
from roundtable.exports.sources import source_blocks
from roundtable.exports.transcript import speaker, spoken, transcript
from roundtable.exports.unfinished import conclusion_broke_off
from roundtable.exports.wording import seated, when
from roundtable_schemas.decisions import Decision
from roundtable_schemas.exports import ChatExport
from roundtable_schemas.runs import Run, RunStatus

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
_ASKING = "The run was waiting for answers to the seats' questions when this file was made."


def outline(export: ChatExport) -> Document:
    chat, note_numbers = export.chat, count(1)
    blocks: list[Block] = [] if chat.runs else [*plain("Nothing has been asked in this chat yet.")]
    for number, run in enumerate(chat.runs, 1):
        name = (
            f"{number}. {wording.opening(run.question, HEADING_CHARS)}"
            if len(chat.runs) > 1
            else ("Goal" if run.change else "Question")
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
    seats = "; ".join(f"{seat.label}: {seated(seat)}" for seat in run.seats)
    facts = {
        "Asked": when(run.created_at),
        "Protocol": procedure.protocol(run),
        "About": run.about_turn and f"{run.about_turn}, this seat's turn in an earlier run",
        "Seats" if len(run.seats) > 1 else "Seat": seats,
        "Lead": procedure.leads(run),
        "Organizer": run.organizer,
        "Template": run.template and run.template.name,
        "Project": run.project and reviews.about_project(run.project),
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
        if wording.is_warning(notice):
            yield Paragraph(_named("Warning", notice.message), "warning")
        else:
            yield from plain(notice.message)
    if run.change:
        yield from ChangeReport(run, run.change, level=2).blocks(links.anchor(CONCLUSION))
    elif run.brief:
        yield from Briefing(run, run.brief, links).blocks()
    elif turn := next((each for each in run.turns if each.id == run.result_turn), None):
        yield Heading(2, "Answer", links.anchor(turn.id))
        yield from plain(speaker(run, turn), "aside")
        yield from spoken(turn, links)
        yield from still_open(run, links, level=2)
    elif run.conclusion:
        yield Heading(2, "Conclusion", links.anchor(CONCLUSION))
        unknown = citing.unknown_in(run.conclusion, citing.known_ids(run))
        refer = links.sources_in(citing.cited_by(run.conclusion, run), unknown)
        yield Speech(read_prose(run.conclusion, refer=refer, unfinished=conclusion_broke_off(run)))
    else:
        yield Heading(2, "No result")
        yield from plain(_ASKING if run.gate and run.gate.questions else _NO_RESULT[run.status])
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


def _transcript(run: Run, links: Links) -> list[Block]:
    blocks = list(transcript(run, links))
    if _shortened(run.question) != run.question:
        blocks[:0] = [Heading(3, "The whole question"), Quote(plain(run.question))]
    return [Heading(2, "Transcript"), *blocks] if blocks else []


def _named(name: str, value: str) -> list[Text]:
    return [Text(f"{name}:", ("strong",)), Text(f" {value}")]
