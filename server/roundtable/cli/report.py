"""A finished run, set for reading in a terminal, or as plain lines for a pipe."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from roundtable.cli import asides
from roundtable.cli.brief import BriefRows, Row, source_rows, speaker
from roundtable.cli.markdown import markdown
from roundtable.cli.terminal import is_piped, out, printable, write
from roundtable.client.questions import question_gate
from roundtable.exports import citing, procedure, reviews, wording
from roundtable.exports.unfinished import broke_off, conclusion_broke_off
from roundtable_schemas.runs import ACTIVE_STATUSES, Run

MEASURE = 100


def print_report(run: Run, folder: Path = Path()) -> None:
    """`folder` leads from the working directory to the run's project."""
    if run.notices:
        _heading("Before you read on")
        for notice in run.notices:
            mark, style = ("!", "yellow") if wording.is_warning(notice) else ("✓", "green")
            _hanging(mark, _text(notice.message, style))
    if run.brief:
        for heading, rows in BriefRows(run, run.brief, folder).parts():
            _print_part(heading, rows)
    elif run.conclusion:
        _print_conclusion(run, run.conclusion)
    else:
        _print_what_is_left(run)
    for heading, rows in asides.parts(run):
        _print_part(heading, rows)
    if sources := list(source_rows(run)):
        _print_part("Sources", sources)
    _print_council(run)


def _print_conclusion(run: Run, conclusion: str) -> None:
    turn = next((turn for turn in run.turns if turn.id == run.result_turn), None)
    _heading(f"Conclusion: {speaker(run, turn)} ({turn.id})" if turn else "Conclusion")
    _prose(conclusion, unfinished=conclusion_broke_off(run))
    _flag(citing.unknown_in(conclusion, citing.known_ids(run)))


def _print_council(run: Run) -> None:
    _heading(f"Council: {run.template.name}" if run.template else "Council")
    for seat in run.seats:
        _hanging(seat.label, _text(wording.seated(seat)))
    if protocol := procedure.protocol(run):
        _line(protocol)
    if leads := procedure.leads(run):
        _line(f"Led by {leads}.")
    if run.project:
        _line(f"Project: {reviews.about_project(run.project)}")
    if run.attachments:
        _line(f"Attached: {', '.join(file.name for file in run.attachments)}")
    _line(usage_line(run), "dim")


def _print_part(heading: str, rows: Iterable[Row]) -> None:
    _line("")
    if heading:
        _line(heading, "bold")
    for row in rows:
        if not (row.wraps or is_piped()):
            out.print(Text(f"{row.mark} ") + row.body, soft_wrap=True)
        elif row.mark:
            _hanging(row.mark, row.body)
        else:
            _line(row.body.plain, str(row.body.style))


def _print_what_is_left(run: Run) -> None:
    for turn in run.turns:
        if turn.text:
            _heading(f"{turn.id}: {speaker(run, turn)} ({turn.status})")
            _prose(turn.text, unfinished=broke_off(turn))
            _flag(turn.unknown_sources)
    if run.conclusion_draft:
        _heading("The conclusion, unfinished")
        _prose(run.conclusion_draft, unfinished=True)
    _heading("No result")
    if run.error:
        _line(f"{run.error.message} {run.error.remedy}", "red")
    elif question_gate(run):
        _line("The run waits for your answers. Give them, or stop it, in the web app.", "red")
    else:
        ended = run.status not in ACTIVE_STATUSES
        _line("The run was stopped." if ended else "The run had not ended when last seen.", "red")


def _flag(unknown_sources: Sequence[str]) -> None:
    if unknown_sources:
        _hanging("!", _text(wording.not_shown(unknown_sources), "yellow"))


def usage_line(run: Run) -> str:
    usage = run.usage
    counts = {"seat": len(run.seats), "hit": usage.hits}
    parts = [wording.counted(n, noun) for noun, n in counts.items()]
    if tokens := usage.prompt_tokens + usage.completion_tokens:
        parts.append(f"{tokens:,} tokens")
    if usage.cost_usd:
        cap = f" of at most ${run.max_cost_usd:.4f}" if run.max_cost_usd else ""
        parts.append(f"${usage.cost_usd:.4f}{cap}")
    if run.finished_at:
        parts.append(f"{(run.finished_at - run.created_at).total_seconds():.0f} s")
    return " · ".join(parts)


def _prose(text: str, *, unfinished: bool) -> None:
    return _line(text) if is_piped() else _render(markdown(text, unfinished=unfinished))


def _heading(title: str) -> None:
    _line("")
    _line(title, "bold")


def _line(text: str, style: str = "") -> None:
    return write(printable(text)) if is_piped() else _render(_text(text, style))


def _hanging(mark: str, body: Text) -> None:
    if is_piped():
        return _line(f"{mark} " + body.plain.replace("\n", "\n" + " " * (len(mark) + 1)))
    table = Table.grid(padding=(0, 1))
    table.add_column(style="cyan", no_wrap=True)
    table.add_column(overflow="fold")
    table.add_row(_text(mark), body)
    return _render(table)


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def _render(renderable: RenderableType) -> None:
    # Line by line, because Rich pads to the full width, and copied text should have no padding.
    for segments in out.render_lines(renderable, out.options.update_width(min(out.width, MEASURE))):
        line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
        line.rstrip()
        out.print(line, soft_wrap=True)
