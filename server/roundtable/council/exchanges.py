"""Lays out each earlier run of a chat once, and not for every prompt and estimate after it."""

from collections.abc import Mapping, Sequence

from roundtable.council.history import exchange
from roundtable.council.masking import Mask, unmasked
from roundtable.council.templates import date_of
from roundtable_schemas.runs import Run

_LaidOut = dict[str, tuple[Run, Sequence[str], str]]
"""By a run's ID: the run, the turns that stand for its result, and its exchange."""


class Exchanges:
    """Several threads may use it at once."""

    def __init__(self) -> None:
        self._latest: tuple[Mask, str, _LaidOut] = unmasked, "", {}

    def of(
        self, runs: Sequence[Run], mask: Mask, turns: Mapping[str, Sequence[str]], *, read_in: Run
    ) -> list[str]:
        """The `exchange` of each run. `turns` are by the run's ID."""
        last_mask, last_date, known = self._latest
        if runs and (last_mask, last_date) != (mask, date := date_of(read_in)):
            known = {}
            self._latest = mask, date, known
        exchanges = []
        for run in runs:
            own = turns.get(run.id, ())
            if not (found := known.get(run.id)) or found[0] is not run or found[1] != own:
                found = known[run.id] = run, own, exchange(run, mask, own, read_in=read_in)
            exchanges.append(found[2])
        return exchanges

    def keep_only(self, runs: Sequence[Run]) -> None:
        mask, date, known = self._latest
        self._latest = mask, date, {run.id: known[run.id] for run in runs if run.id in known}
