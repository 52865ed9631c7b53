"""The seats answer alone, then critique each other in rounds, and the organizer sums up."""

from collections.abc import Sequence

from roundtable.protocols.steps import (
    ORGANIZER,
    Bounds,
    Done,
    Output,
    Round,
    Step,
    answer_at,
    finished_steps,
    has_result,
    readable_turns,
)
from roundtable_schemas import limits
from roundtable_schemas.runs import Gate, Notice, Run
from roundtable_schemas.turns import Failure, Turn

_RESULT = "result"


class Debate:
    def next(self, run: Run) -> Sequence[Step] | Gate | Done:
        if has_result(run):
            return Done()
        if run.retries:
            return _no_quorum(run) or _result(run, _interruption(run))
        finished = finished_steps(run)
        for round_ in range(run.rounds + 1):
            if seats := [s for s in _seated(run, round_) if _turn_key(round_, s) not in finished]:
                return [_turn(run, round_, seat) for seat in seats]
            if round_ == 0 and (failed := _no_quorum(run)):
                return failed
            if run.pause and not answer_at(run, _gate(round_).key):
                return _gate(round_)
            if round_ < run.rounds and (why := _reason_to_end(run, round_)):
                return _result(run, [Notice(code="ENDED_EARLY", message=why)])
        return _result(run)

    def bounds(self, run: Run) -> Bounds:
        seats, of = [seat.label for seat in run.seats], f"of {run.rounds}"
        names = [("Answers", "Independent answers", "Round zero", "Alone")] + [
            (f"Critique {n}", f"Critique round {n}", f"Critique round {n} {of}", f"Round {n}")
            for n in range(1, run.rounds + 1)
        ]
        rounds = [Round(*each, seats, _output(run, n)) for n, each in enumerate(names)]
        result = _output(run, None)
        if run.retries:
            return Bounds(rounds, result, hits=1)
        held = max((each.after_round + 1 for each in run.steering), default=0)
        left = 0 if any(each.to_result for each in run.steering) else run.rounds + 1 - held
        hits = len(_seated(run, held)) * left + 1
        return Bounds(rounds, result, hits, check_hits=int(result == "brief"))


def add_missing_keys(run: Run) -> None:
    """Earlier releases stored no keys, and all their runs were debates."""
    for turn in (turn for turn in run.turns if not turn.step):
        turn.step = _turn_key(turn.round, turn.seat)
    for call in (call for call in run.calls if not call.step):
        of_turn = next((turn.step for turn in run.turns if turn.id == call.turn_id), None)
        call.step = of_turn or ("check" if call.purpose == "check" else _RESULT)
    for steering in (each for each in run.steering if not each.gate):
        steering.gate = _gate(steering.after_round).key
    if run.status == "waiting" and run.gate is None:
        run.gate = _gate(len(run.steering))


def lost_seat(turn: Turn) -> str:
    when = "round zero" if turn.round == 0 else f"critique round {turn.round}"
    return f"Seat {turn.seat} ({turn.model}) was lost in {when}."


def _turn_key(round_: int, seat: str) -> str:
    return f"round-{round_}-{seat}"


def _gate(round_: int) -> Gate:
    after = f"critique round {round_}" if round_ else "the independent answers"
    return Gate(key=f"after-round-{round_}", title=f"Paused after {after}", after_round=round_)


def _output(run: Run, round_: int | None) -> Output:
    """Of a round's turns, or with None of the result."""
    if run.mode == "auditable":
        return "brief" if round_ is None else "critique" if round_ else "passages"
    return "conclusion" if round_ is None else "text"


def _turn(run: Run, round_: int, seat: str) -> Step:
    sees, blind = readable_turns(run, seat, round_), run.mode == "auditable"
    peers = [turn.seat for turn in sees if turn.round == round_ - 1 and turn.seat != seat]
    return Step(
        key=_turn_key(round_, seat),
        actor=seat,
        task=None if round_ == 0 else "critique" if blind else "debate",
        sees=sees,
        output=_output(run, round_),
        tools=True,
        round=round_,
        may_refrain=round_ > 0,
        peer_order=peers if blind else (),
    )


def _result(run: Run, notices: Sequence[Notice] = ()) -> list[Step]:
    output = _output(run, None)
    step = Step(
        key=_RESULT,
        actor=ORGANIZER,
        task=output,
        sees=readable_turns(run, ORGANIZER, run.rounds + 1),
        output=output,
        # A retry is one hit, with its check.
        check_key=_RESULT if run.retries else "check",
        notices=notices,
    )
    return [step]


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
    if (steering and steering.note) or "completed" in statuses:
        return None
    why = "Every seat refrained" if statuses == {"refrained"} else "No seat added anything"
    return f"{why} in critique round {round_}, so the remaining rounds were skipped."


def _interruption(run: Run) -> list[Notice]:
    """What to say of a result that is written from the turns of a stopped or failed run."""
    stopped = [turn for turn in run.turns if turn.status == "stopped"]
    held = min((turn.round for turn in stopped), default=run.turns[-1].round + 1) - 1
    if held >= run.rounds or any(notice.code == "ENDED_EARLY" for notice in run.notices):
        return []
    said = f"The debate was interrupted after {max(held, 0)} of {run.rounds} critique rounds."
    return [Notice(code="DEBATE_UNFINISHED", message=" ".join([said, *map(lost_seat, stopped)]))]


def _no_quorum(run: Run) -> Done | None:
    """A result speaks for a council only if at least two seats answered alone."""
    turns = [turn for turn in run.turns if turn.round == 0]
    if (answers := sum(turn.status == "completed" for turn in turns)) >= limits.MIN_SEATS:
        return None
    remedies = dict.fromkeys(turn.error.remedy for turn in turns if turn.error)
    message = f"{answers} of {len(turns)} seats answered, and a council needs at least two."
    remedy = " ".join(remedies) or "Ask again, or choose other models."
    return Done(Failure(code="TOO_FEW_ANSWERS", message=message, remedy=remedy))
