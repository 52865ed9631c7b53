"""What the protocols that go round by round have in common."""

from collections.abc import Sequence

from roundtable.protocols.steps import (
    ORGANIZER,
    RESULT,
    Bounds,
    Done,
    Output,
    Round,
    Step,
    readable_turns,
)
from roundtable_schemas.runs import Gate, Notice, Run
from roundtable_schemas.turns import Failure, Turn


def turn_key(round_: int, seat: str) -> str:
    return f"round-{round_}-{seat}"


def is_the_leads(round_: int) -> bool:
    """In a run with a lead, it and the others take the rounds in turn, and it begins."""
    return round_ % 2 == 0


def took_part(turn: Turn) -> bool:
    return turn.status in ("completed", "refrained")


def pause_after(round_: int, what: str) -> Gate:
    return Gate(key=f"after-round-{round_}", title=f"Paused after {what}", after_round=round_)


def prose(run: Run) -> Output:
    return "passages" if run.mode == "auditable" else "text"


def turn_step(run: Run, round_: int, seat: str, task: str | None, output: Output) -> Step:
    """The seat reads all earlier rounds, and after the first it may have nothing to add."""
    sees = readable_turns(run, seat, round_)
    peers = [turn.seat for turn in sees if turn.round == round_ - 1 and turn.seat != seat]
    return Step(
        key=turn_key(round_, seat),
        actor=seat,
        task=task,
        sees=sees,
        output=output,
        tools=True,
        round=round_,
        may_refrain=round_ > 0,
        peer_order=peers if run.mode == "auditable" else (),
    )


def organizers_step(run: Run, output: Output, notices: Sequence[Notice]) -> Step:
    return Step(
        key=RESULT,
        actor=ORGANIZER,
        task=output,
        sees=readable_turns(run, ORGANIZER),
        output=output,
        # A retry is one hit, with its check.
        check_key=RESULT if run.retries else "check",
        notices=notices,
    )


def rounds_left(run: Run, rounds: int) -> range:
    """Those after the last gate that the run has passed."""
    if run.retries or any(each.to_result for each in run.steering):
        return range(0)
    return range(max((each.after_round + 1 for each in run.steering), default=0), rounds)


def bounds_of(
    run: Run, rounds: Sequence[Round], result: Output | None, turns: int, procedure: str
) -> Bounds:
    """`turns` is how many may remain."""
    check_hits = int(result == "brief" and not run.retries)
    return Bounds(rounds, result, turns + (result is not None), check_hits, procedure=procedure)


def too_few_answers(turns: Sequence[Turn], message: str) -> Done:
    remedies = dict.fromkeys(turn.error.remedy for turn in turns if turn.error)
    remedy = " ".join(remedies) or "Ask again, or choose other models."
    return Done(Failure(code="TOO_FEW_ANSWERS", message=message, remedy=remedy))


def lost_seat(turn: Turn, run: Run) -> str:
    who = f"Seat {turn.seat} ({turn.model})"
    if run.leads:
        return f"{who} was lost in turn {turn.id}."
    return f"{who} was lost in {f'critique round {turn.round}' if turn.round else 'round zero'}."
