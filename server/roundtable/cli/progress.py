"""A run's live progress, on stderr."""

from typing import Self

from rich.live import Live
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from roundtable.cli.terminal import err, printable, say
from roundtable_schemas.runs import Run
from roundtable_schemas.turns import Turn

_OUTCOMES = {"completed": "answered", "refrained": "refrained", "stopped": "was stopped"}


class RunProgress:
    """Prints a line for each step that is over. On a terminal, the others stream below them."""

    def __init__(self) -> None:
        self._live = Live(console=err, transient=True, refresh_per_second=10)
        self._spinner = Spinner("dots", style="cyan")
        self._said: set[str] = set()

    def __enter__(self) -> Self:
        if err.is_terminal:
            self._live.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._live.stop()

    def show(self, run: Run) -> None:
        if run.queue_position:
            self._say_once(f"Waiting for a free place: number {run.queue_position} in line", "")
        for turn in run.turns:
            stage = f"Critique round {turn.round} of {run.rounds}"
            self._say_once(stage if turn.round else "Round zero: each seat answers alone", "bold")
            if turn.status != "streaming":
                self._say_once(_outcome(turn), "red" if turn.error else "")
        if run.organizer:
            result = "brief" if run.mode == "auditable" else "conclusion"
            self._say_once(f"{run.organizer} writes the {result}", "bold")
        if run.checker:
            self._say_once(f"{run.checker} checks its claims", "bold")
        if err.is_terminal:
            self._live.update(self._under_way(run))

    def _say_once(self, line: str, style: str) -> None:
        if line not in self._said:
            self._said.add(line)
            say(line, style)

    def _under_way(self, run: Run) -> Table:
        rows = [
            (
                printable(f"{turn.seat} {turn.model}"),
                turn.text or ("thinking" if turn.reasoning else "waiting"),
            )
            for turn in run.turns
            if turn.status == "streaming"
        ]
        if run.organizer and run.status == "running":
            writing = "organizer", run.conclusion_draft or "writing"
            rows.append(("checker", "reading") if run.checker else writing)
        table = Table.grid(padding=(0, 1))
        room = max(10, err.width - 5 - max((len(who) for who, _ in rows), default=0))
        for who, text in rows:
            latest = " ".join(printable(text[-4 * room :]).split())[-room:]
            table.add_row(self._spinner, Text(who, no_wrap=True), Text(latest, "dim", no_wrap=True))
        return table


def _outcome(turn: Turn) -> str:
    outcome = f"failed: {turn.error.message}" if turn.error else _OUTCOMES[turn.status]
    cut = ", cut off at its length limit" if turn.cut_off and not turn.error else ""
    adjusted = "".join(f"\n    {each.message}" for each in turn.adjustments)
    return f"  {turn.id} {turn.seat} {turn.model} {outcome}{cut}{adjusted}"
