"""What `consult` and `resolve` share: the lead speaks in even rounds, and the others in odd ones.

Each has a round's number of its own, so here too a turn has read exactly the earlier rounds.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from roundtable.protocols.objections import open_objections
from roundtable.protocols.rounds import (
    bounds_of,
    is_the_leads,
    lost_seat,
    organizers_step,
    pause_after,
    prose,
    rounds_left,
    too_few_answers,
    took_part,
    turn_key,
    turn_step,
)
from roundtable.protocols.steps import Bounds, Done, Output, Round, Step, answer_at, has_result
from roundtable_schemas import limits
from roundtable_schemas.runs import Gate, Notice, Run
from roundtable_schemas.turns import Failure, Turn


class Led(ABC):
    procedure: str
    others_task: str
    leads_task: str
    """After its proposal. In Auditable, both tasks have a twin whose name ends in `_blind`."""

    @abstractmethod
    def later_rounds(self, run: Run, lead: list[str], others: list[str]) -> list[Round]:
        """Those after the proposal."""

    @abstractmethod
    def is_over(self, turns: Sequence[Turn]) -> bool:
        """Whether these turns, of one round after the proposal, leave nothing to answer."""

    @abstractmethod
    def outcome(self, run: Run) -> list[Notice]:
        """What the reader is told of how it ended."""

    def bounds(self, run: Run) -> Bounds:
        lead, *others = _in_office(run) or run.leads
        proposal = Round("Proposal", "Proposal", "The proposal", "Proposal", [lead], prose(run))
        rounds = [proposal, *self.later_rounds(run, [lead], sorted(others))]
        turns = sum(len(rounds[round_].seats) for round_ in rounds_left(run, len(rounds)))
        result: Output | None = "brief" if run.mode == "auditable" else None
        return bounds_of(run, rounds, result, turns, self.procedure)

    def next(self, run: Run) -> Sequence[Step] | Gate | Done:
        if has_result(run):
            return Done()
        if run.retries:
            return _no_second_opinion(run) or self._result(run, *_interruption(run))
        bounds, seated = self.bounds(run), [*run.leads]
        for round_, held in enumerate(bounds.rounds):
            is_last = round_ == len(bounds.rounds) - 1
            turns = {t.seat: t for t in run.turns if t.round == round_ and t.status != "streaming"}
            replaced = []
            while is_the_leads(round_) and (lost := turns.get(seated[0])) and _is_lost(lost):
                # A successor needs someone left to review it, whose hit then pays for its turn.
                has_successor = not is_last and len(seated) > limits.MIN_SEATS
                if not has_successor or turn_key(round_, seated[1]) in run.skipped:
                    return self._without_a_lead(run, lost)
                del seated[0]
                replaced.append(_replacement(run, lost, seated[0]))
            speakers = seated[:1] if is_the_leads(round_) else sorted(seated[1:])
            if turn_key(round_, speakers[0]) in run.skipped:
                break
            if waiting := [seat for seat in speakers if seat not in turns]:
                return [replace(self.turn(run, round_, s), notices=replaced) for s in waiting]
            if round_ == 1 and (failed := _no_second_opinion(run)):
                return failed

            gate = pause_after(round_, held.caption[0].lower() + held.caption[1:])
            steering = answer_at(run, gate.key)
            # After the last round, only an organizer would read a note.
            if run.pause and not steering and (bounds.result or not is_last):
                return gate
            if steering and steering.to_result and not is_last:
                message = "The result was asked for, so the remaining rounds were skipped."
                return self._result(run, Notice(code="ENDED_EARLY", message=message))
            has_note = steering is not None and steering.note != ""
            if round_ and not has_note and self.is_over([turns[seat] for seat in speakers]):
                break
        return self._result(run)

    def turn(self, run: Run, round_: int, seat: str) -> Step:
        if round_ == 0:
            return turn_step(run, 0, seat, "proposal", prose(run))
        task = self.leads_task if is_the_leads(round_) else self.others_task
        task += "_blind" * (run.mode == "auditable")
        return turn_step(run, round_, seat, task, later_output(run, round_))

    def _without_a_lead(self, run: Run, lost: Turn) -> Sequence[Step] | Done:
        who = f"The lead, seat {lost.seat} ({lost.model}),"
        if lost.round > 0:
            message = f"{who} failed, so its last version stands, with the critiques unanswered."
            return self._result(run, Notice(code="LEAD_FAILED", message=message))
        message = f"{who} made no proposal, and too few seats are left to replace it."
        remedy = lost.error.remedy if lost.error else "Ask again, or choose another lead."
        return Done(Failure(code="LEAD_FAILED", message=message, remedy=remedy))

    def _result(self, run: Run, *notices: Notice) -> list[Step]:
        step = organizers_step(run, "brief", [*notices, *self.outcome(run)])
        step = replace(step, open_objections=open_objections(run))
        if run.mode == "auditable":
            return [step]
        return [replace(step, task=None, output="conclusion", adopts=last_version(run))]


def later_output(run: Run, round_: int) -> Output:
    if run.mode != "auditable":
        return "text"
    return "revision" if is_the_leads(round_) else "critique"


def last_version(run: Run) -> Turn:
    return [turn for turn in run.turns if is_the_leads(turn.round) and turn.status == "completed"][
        -1
    ]


def _is_lost(turn: Turn) -> bool:
    """Of a lead's turn. It may stand by its proposal, but it owes one."""
    return turn.status == "failed" or (turn.status == "refrained" and turn.round == 0)


def _in_office(run: Run) -> list[str]:
    lost = {turn.seat for turn in run.turns if is_the_leads(turn.round) and _is_lost(turn)}
    return [seat for seat in run.leads if seat not in lost]


def _replacement(run: Run, lost: Turn, successor: str) -> Notice:
    model = next(seat.model for seat in run.seats if seat.label == successor)
    message = f"Seat {successor} ({model}) took over the lead from seat {lost.seat} ({lost.model})."
    return Notice(code="LEAD_REPLACED", message=message)


def _interruption(run: Run) -> list[Notice]:
    """What to say of a result that is made from the turns of a stopped or failed run."""
    lost = [lost_seat(turn, run) for turn in run.turns if turn.status == "stopped"]
    message = " ".join(["The debate was interrupted.", *lost])
    return [Notice(code="DEBATE_UNFINISHED", message=message)] if lost else []


def _no_second_opinion(run: Run) -> Done | None:
    turns = [turn for turn in run.turns if turn.round == 1]
    if any(map(took_part, turns)):
        return None
    message = "No other seat answered the proposal, so there is no second opinion."
    return too_few_answers(turns, message)
