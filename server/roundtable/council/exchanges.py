"""Lays out each earlier run of a chat once, and not for every prompt and estimate after it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from roundtable.council.history import exchange
from roundtable.council.masking import Mask, unmasked, without_memo
from roundtable.council.templates import date_of
from roundtable.council.transcript import Transcript
from roundtable_schemas.runs import Run


@dataclass
class _LaidOut:
    """What holds for as long as the mask and the day stay the same."""

    mask: Mask = unmasked
    date: str = ""
    runs: dict[str, tuple[Run, Sequence[str], str]] = field(default_factory=dict)
    """By a run's ID: the run, the turns that stand for its result, and its exchange."""


class Exchanges:
    """Several threads may use it at once, with no lock.

    Each call takes `_laid_out` once and adds to that one. Another mask or day gets a new one, so
    a race can only cause a run to be laid out twice.
    """

    def __init__(self) -> None:
        self._laid_out = _LaidOut()
        self._debate: tuple[str, Mask, Transcript] | None = None

    def of(
        self, runs: Sequence[Run], mask: Mask, turns: Mapping[str, Sequence[str]], *, read_in: Run
    ) -> list[str]:
        """The `exchange` of each run. `turns` are by the run's ID."""
        known = self._laid_out
        if runs and (known.mask, known.date) != (mask, date := date_of(read_in)):
            known = self._laid_out = _LaidOut(without_memo(mask), date)
        exchanges = []
        for run in runs:
            own, found = turns.get(run.id, ()), known.runs.get(run.id)
            if not found or found[0] is not run or found[1] != own:
                found = known.runs[run.id] = run, own, exchange(run, mask, own, read_in=read_in)
            exchanges.append(found[2])
        return exchanges

    def transcript(self, debate: Run, mask: Mask) -> Transcript:
        """For the run's completed turns, which never change."""
        if not (last := self._debate) or last[:2] != (debate.id, mask):
            mask = without_memo(mask)
            last = self._debate = debate.id, mask, Transcript(debate, mask)
        return last[2]

    def keep_only(self, runs: Sequence[Run]) -> None:
        known = self._laid_out
        kept = {run.id: known.runs[run.id] for run in runs if run.id in known.runs}
        self._laid_out = _LaidOut(known.mask, known.date, kept)
