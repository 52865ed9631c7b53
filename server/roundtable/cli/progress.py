"""A run's live progress, on stderr."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from rich.live import Live
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from roundtable.cli import asides
from roundtable.cli.terminal import err, printable, say
from roundtable.exports import procedure, wording
from roundtable.protocols.stages import stages_of
from roundtable_schemas.runs import Run, Stage
from roundtable_schemas.turns import Search, Turn

_OUTCOMES = {"completed": "answered", "refrained": "refrained", "stopped": "was stopped"}
_USING = {
    "internet_search": "searching the web",
    "read_page": "reading a page",
    "calculate": "calculating",
    "list_files": "listing files",
    "read_file": "reading a file",
    "search_files": "searching the files",
    "write_file": "writing a file",
    "edit_file": "editing a file",
}
_SHORTFALLS = {
    "failed": "failed",
    "incomplete": "is incomplete",
    "stopped": "was stopped",
    "skipped": "was skipped",
}


class RunProgress:
    """Prints a line for each step that is over. On a terminal, the others stream below them."""

    def __init__(self) -> None:
        self._live = _new_live()
        self._spinner = Spinner("dots", style="cyan")
        self._said: set[str] = set()

    def __enter__(self) -> Self:
        if err.is_terminal:
            self._live.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._live.stop()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Leaves the terminal to a prompt, which each refresh would draw over."""
        self._live.stop()
        yield
        # The old one would erase as many lines as it last had.
        self._live = _new_live()
        self.__enter__()

    def show(self, run: Run) -> None:
        if run.queue_position:
            self._say_once(f"Waiting for a free place: number {run.queue_position} in line", "")
        self._show_course(run)
        if err.is_terminal:
            self._live.update(self._under_way(run))

    def _show_course(self, run: Run) -> None:
        if len(run.leads) > 1:
            self._say_once(f"{wording.who(run, run.leads[0])} leads.", "")
        # A server of an earlier release sends no stages.
        for stage in run.stages or stages_of(run):
            self._show_stage(run, stage)

    def _show_stage(self, run: Run, stage: Stage) -> None:
        turns = [turn for turn in run.turns if turn.round == stage.round]
        if turns:
            alone = "" if stage.round or run.leads else ": each seat answers alone"
            self._say_once(stage.caption + alone, "bold")
        elif stage.key == "questions" and stage.state not in ("pending", "skipped"):
            self._say_once(stage.caption, "bold")
            if stage.state == "done" and not any(each.questions for each in run.inquiries):
                self._say_once("  No seat has a question.", "")
        elif stage.key == "result" and run.organizer:
            self._say_once(f"{run.organizer} writes {stage.caption.lower()}", "bold")
        elif stage.key == "check" and run.checker:
            self._say_once(f"{run.checker} checks its claims", "bold")
        for turn in turns:
            if procedure.is_led(run, turn) and turn.seat != run.leads[0]:
                self._say_once(f"  {wording.who(run, turn.seat)} takes over the lead.", "yellow")
            self._show_turn(turn)
        for judgement in run.judgements:
            if judgement.after_round == stage.round:
                style = "yellow" if judgement.verdict == "unknown" else ""
                self._say_once(f"  {asides.verdict(judgement)}", style)
        is_needless = stage.state == "skipped" and _has_agreed(run)
        if not is_needless and (shortfall := _SHORTFALLS.get(stage.state)):
            style = "red" if stage.state == "failed" else "yellow"
            self._say_once(f"{stage.caption} {shortfall}.", style)

    def _show_turn(self, turn: Turn, *, with_outcome: bool = True) -> None:
        for search in turn.searches:
            if search.status != "searching":
                self._say_once(_tool_use(turn, search), "yellow" if search.error else "dim")
        if with_outcome and turn.status != "streaming":
            self._say_once(_outcome(turn), "red" if turn.error else "")

    def _say_once(self, line: str, style: str) -> None:
        if line not in self._said:
            self._said.add(line)
            say(line, style)

    def _at_work(self, run: Run) -> list[tuple[str, str]]:
        """Who is, and at what."""
        rows = [
            (
                printable(f"{turn.seat} {turn.model}"),
                _doing(turn),
            )
            for turn in run.turns
            if turn.status == "streaming"
        ]
        if run.organizer and run.status == "running":
            writing = "organizer", run.conclusion_draft or "writing"
            rows.append(("checker", "reading") if run.checker else writing)
        return rows

    def _under_way(self, run: Run) -> Table:
        rows = self._at_work(run)
        if not rows and run.status == "running":
            rows.append(("council", "working"))
        table = Table.grid(padding=(0, 1))
        room = max(10, err.width - 5 - max((len(who) for who, _ in rows), default=0))
        for who, text in rows:
            latest = " ".join(printable(text[-4 * room :]).split())[-room:]
            table.add_row(self._spinner, Text(who, no_wrap=True), Text(latest, "dim", no_wrap=True))
        return table


def _new_live() -> Live:
    return Live(console=err, transient=True, refresh_per_second=10)


def _has_agreed(run: Run) -> bool:
    """Whether the rounds that are left were not needed, which is no shortfall."""
    is_resolved = any(notice.code == "RESOLVED" for notice in run.notices)
    return is_resolved or any(each.verdict in asides.ENDING for each in run.judgements)


def _doing(turn: Turn) -> str:
    for search in turn.searches:
        if search.status == "searching":
            return (
                search.query if search.tool == "agent" else _USING.get(search.tool, "using a tool")
            )
    return turn.text or ("thinking" if turn.reasoning else "waiting")


def _tool_use(turn: Turn, search: Search) -> str:
    did = wording.tool_use(search, wording.MAX_NAME_CHARS)
    return f"  {turn.id} {turn.seat} {turn.model} {did[0].lower()}{did[1:]}"


def _outcome(turn: Turn) -> str:
    outcome = f"failed: {turn.error.message}" if turn.error else _OUTCOMES[turn.status]
    if turn.objects is not None:
        outcome = "objects" if turn.objects else "accepts"
    cut = ", cut off at its length limit" if turn.cut_off and not turn.error else ""
    adjusted = "".join(f"\n    {each.message}" for each in turn.adjustments)
    return f"  {turn.id} {turn.seat} {turn.model} {outcome}{cut}{adjusted}"
