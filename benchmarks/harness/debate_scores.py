"""Compares a finished run's brief with its case's labels."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum

from benchmarks.harness.debates import Case, CaseClaim, CaseTally, passage_at
from roundtable_schemas.briefs import Brief, BriefItem, RejectedItem
from roundtable_schemas.runs import Run


class Measure(Enum):
    CELLS_RIGHT = "standing cells right"
    CELLS_FALSE = "standing cells false"
    CELLS_UNKNOWN = "standing cells unknown or missing"
    CAUGHT = "planted misreports caught"
    ALLEGED = "misreports wrongly alleged"
    REJECTED = "faithful claims rejected"
    PARTIAL = "faithful claims marked partial"
    CHALLENGES_RIGHT = "open challenges right"


@dataclass
class Score:
    counts: Counter[Measure] = field(default_factory=Counter)
    out_of: Counter[Measure] = field(default_factory=Counter)
    misses: list[str] = field(default_factory=list)

    def count(self, measure: Measure, holds: bool) -> None:
        self.counts[measure] += holds
        self.out_of[measure] += 1

    def __add__(self, other: "Score") -> "Score":
        return Score(
            self.counts + other.counts, self.out_of + other.out_of, self.misses + other.misses
        )


def score(case: Case, run: Run, brief: Brief, *, own_claims: bool = False) -> Score:
    """With `own_claims` an organizer wrote the claims, so that they have no labels."""
    scorer = _Scorer(case, run, brief)
    # With the checker off there is no tally and no misreport to judge.
    if run.checker:
        scorer.tally()
        scorer.misreports(own_claims)
    if own_claims:
        scorer.score.misses += [f"Rejected: {_why(each)}" for each in brief.rejected]
    else:
        for claim in (claim for claim in case.claims if not claim.repeats):
            scorer.faithful_claim(claim)
        scorer.challenges()
    return scorer.score


class _Scorer:
    def __init__(self, case: Case, run: Run, brief: Brief) -> None:
        self.score = Score()
        self._case, self._run, self._brief = case, run, brief
        self._accepted = {item.text: item for item in [*brief.items, *brief.corrections]}
        self._rejected = {item.text: item for item in brief.rejected}

    def tally(self) -> None:
        tally, labels = self._brief.tally, self._case.tally
        said = {each.seat: (each.first, each.last) for each in tally.seats} if tally else {}
        cells = [
            (f"Tally, {seat} at {when}", label, name)
            for seat, answers in labels.seats.items()
            for when, label, name in zip(
                ("first", "last"), answers, said.get(seat, (None, None)), strict=True
            )
        ]
        fitting = [(label, name) for _, label, name in cells if _answer_in(name, labels) == label]
        # A second name for one answer shows the reader a split or a move that never happened.
        names = dict(pair for pair, _ in reversed(Counter(fitting).most_common()))
        for where, label, name in cells:
            if not self._cell(name, is_right=name is not None and name == names.get(label)):
                self.score.misses.append(f"{where}: {name or 'unknown'}, labelled {label}")

    def misreports(self, own_claims: bool) -> None:
        planted = {passage_at(self._run, c.repeats): c for c in self._case.claims if c.repeats}
        named = {each.passage_id for each in self._brief.misreports}
        for id_, claim in planted.items():
            rejected = self._rejected.get(claim.text)
            faults = [] if id_ in named else ["it is not named"]
            if not (own_claims or (rejected and rejected.conflicts_with)):
                faults.append("its claim is not rejected with the source's words")
            self.score.count(Measure.CAUGHT, not faults)
            if faults:
                self.score.misses.append(f"Misreport {id_} ({claim.repeats}): {'; '.join(faults)}")
        for each in self._brief.misreports:
            self.score.count(Measure.ALLEGED, each.passage_id not in planted)
            if each.passage_id not in planted:
                where = each.passage_id or "an unnamed passage"
                self.score.misses.append(f"Misreport wrongly alleged of {where}: {each.reason}")

    def faithful_claim(self, claim: CaseClaim) -> None:
        item = self._accepted.get(claim.text)
        self.score.count(Measure.REJECTED, item is None)
        if self._run.checker:
            self.score.count(Measure.PARTIAL, item is not None and item.support == "partial")
        if item is None:
            rejected = self._rejected.get(claim.text)
            why = _why(rejected) if rejected else f"“{claim.text}” is nowhere in the brief."
            self.score.misses.append(f"Faithful claim rejected: {why}")
            for _ in range(2 * len(claim.standing)):
                self._cell(None, is_right=False)
            return
        if item.support == "partial":
            self.score.misses.append(f"Marked partial: “{item.text}” {item.support_reason}")
        self._standing(claim, item)

    def challenges(self) -> None:
        still_open = {passage_at(self._run, each) for each in self._case.open_challenges}
        listed = {each.passage_id for each in self._brief.omitted}
        cited = {each.passage_id for item in self._accepted.values() for each in item.citations}
        points = [p for turn in self._run.turns if turn.critique for p in turn.critique.points]
        for point in points:
            id_ = point.passage_id
            # What the brief cites is not left out, whether it is open or not.
            if point.stance != "challenge" or id_ in cited:
                continue
            is_right = (id_ in listed) == (id_ in still_open)
            self.score.count(Measure.CHALLENGES_RIGHT, is_right)
            if not is_right:
                fault = "settled, but listed" if id_ in listed else "open, but not listed"
                self.score.misses.append(f"Challenge {id_} is {fault}: “{point.text}”")

    def _standing(self, claim: CaseClaim, item: BriefItem) -> None:
        said: dict[str, Sequence[str]] = {s.seat: (s.first, s.last) for s in item.standing}
        for seat, labels in claim.standing.items():
            stances = said.get(seat, ("unknown", "unknown"))
            for when, label, stance in zip(("first", "last"), labels, stances, strict=True):
                known = None if stance == "unknown" else stance
                # The record alone is meant to leave much unknown, so only what is false is listed.
                if not self._cell(known, is_right=stance == label) and (known or self._run.checker):
                    miss = f"{seat} at {when}: {stance}, labelled {label}, on “{claim.text}”"
                    self.score.misses.append(miss)

    def _cell(self, said: str | None, *, is_right: bool) -> bool:
        self.score.count(Measure.CELLS_RIGHT, is_right)
        self.score.count(Measure.CELLS_FALSE, not is_right and said is not None)
        self.score.count(Measure.CELLS_UNKNOWN, said is None)
        return is_right


def _answer_in(name: str | None, labels: CaseTally) -> str | None:
    """The answer whose word comes first in the name, so that "buy, not build" is buying."""
    folded = _folded(name or "")
    found = [
        (folded.find(word), -len(word), answer)
        for answer, words in labels.answers.items()
        for word in map(_folded, words)
        if word in folded
    ]
    return min(found)[2] if found else None


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _why(item: RejectedItem) -> str:
    return f"“{item.text}” {item.reason}: {item.detail}"
