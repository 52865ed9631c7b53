"""The seats answer alone, then critique each other in rounds, and the organizer sums up."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from roundtable.protocols.rounds import (
    bounds_of,
    lost_seat,
    organizers_step,
    pause_after,
    prose,
    rounds_left,
    too_few_answers,
    turn_key,
    turn_step,
)
from roundtable.protocols.steps import (
    ORGANIZER,
    RESULT,
    Bounds,
    Done,
    Output,
    Round,
    Step,
    answer_at,
    finished_steps,
    has_result,
)
from roundtable_schemas import limits
from roundtable_schemas.runs import Gate, Notice, Run

_JUDGED = {
    "settled": "The judge found that the positions no longer differed after {}",
    "nothing_new": "The judge found that {} brought nothing new",
}


class Debate:
    def next(self, run: Run) -> Sequence[Step] | Gate | Done:
        if has_result(run):
            return Done()
        if run.retries:
            return _no_quorum(run) or _result(run, _interruption(run))
        finished = finished_steps(run)
        for round_ in range(run.rounds + 1):
            if any(turn_key(round_, seat.label) in run.skipped for seat in run.seats):
                break
            if seats := [s for s in _seated(run, round_) if turn_key(round_, s) not in finished]:
                return [_turn(run, round_, seat) for seat in seats]
            if round_ == 0 and (failed := _no_quorum(run)):
                return failed
            if _is_to_be_judged(run, round_) and (judge := _judge(round_)).key not in finished:
                return [judge]
            if run.pause and not answer_at(run, _gate(round_).key):
                return _gate(round_)
            if round_ < run.rounds and (why := _reason_to_end(run, round_)):
                return _result(run, [Notice(code="ENDED_EARLY", message=why)])
        return _result(run)

    def bounds(self, run: Run) -> Bounds:
        seats = tuple(seat.label for seat in run.seats)
        rounds = _rounds(seats, run.rounds, _output(run, 0), _output(run, 1))
        left = rounds_left(run, run.rounds + 1)
        turns = sum(len(_seated(run, round_)) for round_ in left)
        bounds = bounds_of(run, rounds, _result_of(run), turns, "debate")
        if not run.until_settled:
            return bounds
        judges = [_judge(round_) for round_ in left[:-1]]
        return replace(bounds, hits=bounds.hits + len(judges), asides=judges)


@lru_cache
def _rounds(seats: tuple[str, ...], count: int, answer: Output, reply: Output) -> Sequence[Round]:
    """Cached, because the bounds are asked for at every event and in every prompt."""
    answers = Round("Answers", "Independent answers", "Round zero", "Alone", seats, answer)
    names = [
        (f"Critique {n}", f"Critique round {n}", f"Critique round {n} of {count}", f"Round {n}")
        for n in range(1, count + 1)
    ]
    return answers, *(Round(*each, seats, reply, optional=True) for each in names)


def add_missing_keys(run: Run) -> None:
    """Earlier releases stored no keys, and all their runs were debates."""
    for turn in (turn for turn in run.turns if not turn.step):
        turn.step = turn_key(turn.round, turn.seat)
    for call in (call for call in run.calls if not call.step):
        of_turn = next((turn.step for turn in run.turns if turn.id == call.turn_id), None)
        call.step = of_turn or ("check" if call.purpose == "check" else RESULT)
    for steering in (each for each in run.steering if not each.gate):
        steering.gate = _gate(steering.after_round).key
    if run.status == "waiting" and run.gate is None:
        run.gate = _gate(len(run.steering))


def _named(round_: int) -> str:
    return f"critique round {round_}" if round_ else "the independent answers"


def _gate(round_: int) -> Gate:
    return pause_after(round_, _named(round_))


def _output(run: Run, round_: int) -> Output:
    return "critique" if round_ and run.mode == "auditable" else prose(run)


def _result_of(run: Run) -> Output:
    return "brief" if run.mode == "auditable" else "conclusion"


def _turn(run: Run, round_: int, seat: str) -> Step:
    task = None if round_ == 0 else "critique" if run.mode == "auditable" else "debate"
    return turn_step(run, round_, seat, task, _output(run, round_))


def _judge(round_: int) -> Step:
    key = f"judge-{round_}"
    return Step(key=key, actor=ORGANIZER, task="judgement", output="judgement", round=round_ + 1)


def _is_to_be_judged(run: Run, round_: int) -> bool:
    """Not where the debate ends anyway."""
    spoke = any(turn.round == round_ and turn.status == "completed" for turn in run.turns)
    return run.until_settled and spoke and round_ < run.rounds


def _result(run: Run, notices: Sequence[Notice] = ()) -> list[Step]:
    return [organizers_step(run, _result_of(run), notices)]


def _seated(run: Run, round_: int) -> list[str]:
    """A seat that failed to answer alone stays out: all it could do now is echo the others."""
    lost = {turn.seat for turn in run.turns if turn.round == 0 and turn.status == "failed"}
    return [seat.label for seat in run.seats if round_ == 0 or seat.label not in lost]


def _reason_to_end(run: Run, round_: int) -> str | None:
    steering = answer_at(run, _gate(round_).key)
    if steering and steering.to_result:
        return f"The result was asked for after {round_} of {run.rounds} critique rounds."
    statuses = {turn.status for turn in run.turns if turn.round == round_}
    # A note gives seats that had no more to say something new to answer.
    if steering and steering.note:
        return None
    if "completed" in statuses:
        verdict = next((each.verdict for each in run.judgements if each.after_round == round_), "")
        if verdict not in _JUDGED:
            return None
        return f"{_JUDGED[verdict].format(_named(round_))}, so the remaining rounds were skipped."
    why = "Every seat refrained" if statuses == {"refrained"} else "No seat added anything"
    return f"{why} in critique round {round_}, so the remaining rounds were skipped."


def _interruption(run: Run) -> list[Notice]:
    """What to say of a result that is written from the turns of a stopped or failed run."""
    stopped = [turn for turn in run.turns if turn.status == "stopped"]
    held = min((turn.round for turn in stopped), default=run.turns[-1].round + 1) - 1
    ended = any(key.startswith("round-") for key in run.skipped) or any(
        notice.code == "ENDED_EARLY" for notice in run.notices
    )
    if held >= run.rounds or ended:
        return []
    said = f"The debate was interrupted after {max(held, 0)} of {run.rounds} critique rounds."
    lost = (lost_seat(turn, run) for turn in stopped)
    return [Notice(code="DEBATE_UNFINISHED", message=" ".join([said, *lost]))]


def _no_quorum(run: Run) -> Done | None:
    """A result speaks for a council only if at least two seats answered alone."""
    turns = [turn for turn in run.turns if turn.round == 0]
    if (answers := sum(turn.status == "completed" for turn in turns)) >= limits.MIN_SEATS:
        return None
    message = f"{answers} of {len(turns)} seats answered, and a council needs at least two."
    return too_few_answers(turns, message)
