"""How a run stands against its window, and what would make it fit."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from roundtable.context.agendas import PreparedRun
from roundtable.council.budget import COMPACT_AT, REJECT_AT, window
from roundtable.council.prompting import Prompts
from roundtable.council.summarising import longest_summary
from roundtable.errors import InvalidRequest
from roundtable_schemas import limits
from roundtable_schemas.context import Context
from roundtable_schemas.problems import FieldError

RECENT_RUNS = 2
"""So many stay whole, unless the chat would then still be full."""
WORTH_FREEING = 0.05
SHARE_BESIDE_ALLOWANCES = 0.55
"""Allowances grow with the window, so a model that is only just large enough is not."""


class Gauge:
    """Counting a large file takes a while, so use it off the event loop."""

    def __init__(self, prepared: PreparedRun, *, may_compact: bool) -> None:
        self.prepared = prepared
        self._raw_runs = len(prepared.agenda.earlier) if may_compact else 0
        self.prompts = prompts = Prompts(prepared.run, prepared.agenda)
        self.budget = prompts.budget
        self._needs = prompts.needs()
        self._compact_at = int(self.budget.window * COMPACT_AT)
        self._reject_at = int(self.budget.window * REJECT_AT)
        self.fits = self._needs.total <= self._reject_at

    def context(self, *, compacting: bool) -> Context:
        needs = self._needs
        return Context(
            used_tokens=needs.total,
            limit_tokens=self.budget.window,
            compact_at=self._compact_at,
            reject_at=self._reject_at,
            history_tokens=needs.history,
            attachment_tokens=needs.attachments,
            oversized=self.prepared.run.oversized,
            reserved_tokens=needs.reserved + needs.question,
            limited_by=self.budget.narrowest.id,
            compactable_tokens=needs.total - self._least(self.prepared),
            can_compact=self._raw_runs > 1,
            compacting=compacting,
        )

    @cached_property
    def can_fit(self) -> bool:
        """If need be, after a compaction."""
        return self.fits or self._least(self.prepared) <= self._reject_at

    def require_room_to_go_on(self) -> None:
        """Refuse what the person has added during a pause, if shorter turns cannot make room."""
        if (excess := self._excess_in_mid_run(self.prepared)) <= 0:
            return
        run, agenda = self.prepared.run, self.prepared.agenda
        unsteered = replace(
            self.prepared, run=run.model_copy(update={"steering": run.steering[:-1]})
        )
        bare = replace(unsteered, agenda=replace(agenda, context_note=""))
        for field, without in (("note", unsteered), ("context_note", bare)):
            if self._excess_in_mid_run(without) <= 0:
                message = (
                    f"is about {excess:,} tokens too long for {self.budget.narrowest.id} to read "
                    "with this run. Shorten it, or go on without it."
                )
                error = FieldError(field=field, message=message)
                raise InvalidRequest(error, code="CONTEXT_LIMIT_EXCEEDED")

    def runs_to_fold_now(self) -> int:
        """For "compact now", which leaves the latest run whole."""
        for kept in range(min(RECENT_RUNS, self._raw_runs - 1), 1, -1):
            if self._after(self.prepared, kept) < self._compact_at:
                return self._raw_runs - kept
        return max(0, self._raw_runs - 1)

    def runs_to_fold_after_a_run(self) -> int:
        """Zero below the mark, and where it would free so little that every run would do it."""
        if self._needs.total < self._compact_at or not (runs := self.runs_to_fold_now()):
            return 0
        freed = self._needs.total - self._after(self.prepared, self._raw_runs - runs)
        return runs if freed >= self.budget.window * WORTH_FREEING else 0

    def runs_to_fold_to_fit(self) -> int:
        if self._raw_runs > 1 and self._after(self.prepared, 1) <= self._reject_at:
            return self.runs_to_fold_now()
        return self._raw_runs

    def refusal(self) -> InvalidRequest:
        needed, model = self._least(self.prepared), self.budget.narrowest
        if needed <= self._reject_at:
            needed = self._needs.total
        reads = "reads" if model.context_length else "is assumed to read"
        message = (
            f"This run needs about {needed:,} tokens, and may use {self._reject_at:,} of the "
            f"{self.budget.window:,} that {model.id} {reads}. "
            f"It would fit {', or '.join(self._remedies(needed))}."
        )
        error = FieldError(field="question", message=message, limit=self._reject_at)
        refusal = InvalidRequest(error, code="CONTEXT_LIMIT_EXCEEDED")
        refusal.detail = message
        return refusal

    def _excess_in_mid_run(self, prepared: PreparedRun) -> int:
        return _total(prepared) - self.budget.planned() + self.budget.least() - self._reject_at

    def _after(self, prepared: PreparedRun, kept: int) -> int:
        return _total(prepared.keeping(kept, "")) + longest_summary(self.budget)

    def _least(self, prepared: PreparedRun) -> int:
        total = self._needs.total if prepared is self.prepared else _total(prepared)
        return min(total, self._after(prepared, 0)) if self._raw_runs else total

    def _remedies(self, needed: int) -> Iterator[str]:
        prepared, needs = self.prepared, self._needs
        over = needed - self._reject_at
        for rounds in range(prepared.run.rounds - 1, limits.MIN_ROUNDS - 1, -1):
            fewer = replace(prepared, run=prepared.run.model_copy(update={"rounds": rounds}))
            if self._least(fewer) <= self._reject_at:
                noun = "review" if prepared.run.leads else "critique round"
                yield f"with {rounds} {noun}{'s' * (rounds > 1)}"
                break
        unaided = replace(prepared, run=prepared.run.model_copy(update={"prior_art": []}))
        if prepared.run.prior_art and self._least(unaided) <= self._reject_at:
            yield "without the earlier decisions"
        elif over < needs.question + needs.attachments:
            what = "the question and its files" if needs.attachments else "the question"
            yield f"with {over:,} tokens fewer in {what}"
        if needs.total - needs.history <= self._reject_at:
            yield (
                "in a new chat with no context note"
                if prepared.agenda.context_note
                else "in a new chat"
            )
        roomy = round((needed - needs.reserved) / SHARE_BESIDE_ALLOWANCES + needs.reserved, -3)
        who = "an organizer and seats" if window(prepared.agenda.organizers[0]) < roomy else "seats"
        yield f"with {who} that read about {roomy:,.0f} tokens"


def gauge_new_run(prepared: PreparedRun, *, may_compact: bool) -> Gauge:
    """Its largest files become oversized, one by one, if it could not fit otherwise.

    Not where no seat can search them: all would answer from the few parts that a program chose.
    """
    run, agenda = prepared.run, prepared.agenda
    seated = (agenda.models[seat.model] for seat in run.seats)
    can_search = any(model.reads_files or (model.tools and not model.small) for model in seated)
    own = [f for f in agenda.files if can_search and f.is_among(run.attachments) and not f.image]
    gauge = Gauge(prepared, may_compact=may_compact)
    for file in sorted(own, key=lambda file: -len(file.text)):
        if gauge.can_fit:
            break
        gauge = Gauge(gauge.prepared.with_oversized(file), may_compact=may_compact)
    return gauge


def _total(prepared: PreparedRun) -> int:
    return Prompts(prepared.run, prepared.agenda).needs().total
