"""A run's live progress, on stderr."""

from typing import Literal, Self

from rich.live import Live
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from roundtable.cli.terminal import err, printable, say
from roundtable.exports.wording import is_checked
from roundtable_schemas.runs import ACTIVE_STATUSES, Run
from roundtable_schemas.turns import Turn

_OUTCOMES = {"completed": "answered", "refrained": "refrained", "stopped": "was stopped"}

_Shortfall = Literal["failed", "is incomplete", "was stopped", "was skipped"] | None
"""How a stage that is over fell short, if it did. The web app has the same rules."""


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
        for round_ in range(run.rounds + 1):
            self._show_round(run, round_)
        result = "brief" if run.mode == "auditable" else "conclusion"
        if run.organizer:
            self._say_once(f"{run.organizer} writes the {result}", "bold")
        if run.checker:
            self._say_once(f"{run.checker} checks its claims", "bold")
        if run.status not in ACTIVE_STATUSES:
            self._say_shortfall(f"The {result}", _result_shortfall(run))
            self._say_shortfall("The check", _check_shortfall(run))
        if err.is_terminal:
            self._live.update(self._under_way(run))

    def _show_round(self, run: Run, round_: int) -> None:
        name = f"Critique round {round_} of {run.rounds}" if round_ else "Round zero"
        turns = [turn for turn in run.turns if turn.round == round_]
        if turns:
            self._say_once(name if round_ else f"{name}: each seat answers alone", "bold")
        for turn in turns:
            if turn.status != "streaming":
                self._say_once(_outcome(turn), "red" if turn.error else "")
        moved_on = run.organizer or any(turn.round > round_ for turn in run.turns)
        if moved_on or run.status not in ACTIVE_STATUSES:
            self._say_shortfall(name, _round_shortfall(turns))

    def _say_shortfall(self, stage: str, shortfall: _Shortfall) -> None:
        if shortfall:
            self._say_once(f"{stage} {shortfall}.", "red" if shortfall == "failed" else "yellow")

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


def _round_shortfall(turns: list[Turn]) -> _Shortfall:
    if not turns:
        return "was skipped"
    if any(turn.status == "stopped" for turn in turns):
        return "was stopped"
    if not any(map(_took_part, turns)):
        return "failed"
    return None if all(_took_part(turn) and not turn.cut_off for turn in turns) else "is incomplete"


def _took_part(turn: Turn) -> bool:
    """A seat may have nothing to add to a debate, but it owes an answer of its own."""
    return turn.status == "completed" or (turn.status == "refrained" and turn.round > 0)


def _result_shortfall(run: Run) -> _Shortfall:
    if not run.organizer:
        return "was skipped"
    if not (run.brief or run.conclusion):
        return "was stopped" if run.status == "stopped" else "failed"
    if _has_notice(run, "NO_CLAIM_ACCEPTED"):
        return "failed"
    return "is incomplete" if _has_notice(run, "RESULT_CUT_OFF") else None


def _check_shortfall(run: Run) -> _Shortfall:
    if _has_notice(run, "CHECK_FAILED"):
        return "failed"
    if not (run.brief and _has_notice(run, "CHECK_INCOMPLETE")):
        return None
    if run.status == "stopped":
        return "was stopped"
    return "is incomplete" if is_checked(run.brief) else "failed"


def _has_notice(run: Run, code: str) -> bool:
    return any(notice.code == code for notice in run.notices)


def _outcome(turn: Turn) -> str:
    outcome = f"failed: {turn.error.message}" if turn.error else _OUTCOMES[turn.status]
    cut = ", cut off at its length limit" if turn.cut_off and not turn.error else ""
    adjusted = "".join(f"\n    {each.message}" for each in turn.adjustments)
    return f"  {turn.id} {turn.seat} {turn.model} {outcome}{cut}{adjusted}"
