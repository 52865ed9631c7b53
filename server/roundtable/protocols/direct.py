"""One seat answers, and its answer is the result."""

from collections.abc import Sequence

from roundtable.protocols.rounds import bounds_of, prose, rounds_left, turn_step
from roundtable.protocols.steps import ORGANIZER, RESULT, Bounds, Done, Round, Step, has_result
from roundtable_schemas.runs import Gate, Run
from roundtable_schemas.turns import Failure

_NO_ANSWER = Failure(
    code="EMPTY_REPLY",
    message="The seat gave no answer.",
    remedy="Ask again, or choose another model.",
)


class Direct:
    def next(self, run: Run) -> Sequence[Step] | Gate | Done:
        if has_result(run):
            return Done()
        turn = next((turn for turn in run.turns if turn.status != "streaming"), None)
        if turn is None and not run.retries:
            return [turn_step(run, 0, run.seats[0].label, "direct", prose(run))]
        if turn is None or turn.status != "completed":
            return Done((turn and turn.error) or _NO_ANSWER)
        return [Step(key=RESULT, actor=ORGANIZER, task=None, output="conclusion", adopts=turn)]

    def bounds(self, run: Run) -> Bounds:
        seats = [seat.label for seat in run.seats]
        answer = Round("Answer", "Answer", "The answer", "Answer", seats, prose(run))
        return bounds_of(run, [answer], None, len(rounds_left(run, 1)), "direct")
