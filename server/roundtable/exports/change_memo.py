"""The memo of a change: its report, without the transcript."""

from roundtable.exports import reviews, wording
from roundtable.exports.change_report import ChangeReport
from roundtable.exports.document import Block, Document, Heading, Quote, plain
from roundtable_schemas.exports import ChatExport


def change_memo(export: ChatExport) -> Document:
    [run] = export.chat.runs
    assert run.change
    blocks: list[Block] = [Heading(1, "Goal"), Quote(plain(run.question))]
    for earlier in run.prior_art:
        about = f"It carries out this decision ({wording.outcome(earlier)}):"
        blocks += [*plain(about, "aside"), Quote(plain(earlier.text, "aside"))]
    if run.project:
        blocks += plain(f"Project: {reviews.about_project(run.project)}", "aside")
    seats = "; ".join(f"{seat.label}: {wording.seated(seat)}" for seat in run.seats)
    blocks += plain(wording.one_line(f"Seats: {seats}"), "aside")
    for notice in run.notices:
        blocks += plain(notice.message, "caution")
    blocks += ChangeReport(run, run.change, level=1).blocks()
    subtitle = f"AI RoundTable · A council of models · Asked {wording.when(run.created_at)}"
    return Document("Report of a change", subtitle, export.exported_at, blocks, compact=True)
