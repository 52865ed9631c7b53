"""The lead proposes and revises, and the others object or accept, until no objection is left.

`rounds` counts the reviews. It ends on one, so that what is left open is about the last version.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from roundtable.protocols.led import Led, last_version, later_output
from roundtable.protocols.objections import objects, open_objections
from roundtable.protocols.rounds import is_the_leads, took_part
from roundtable.protocols.steps import Round, Step
from roundtable_schemas.runs import Notice, Run
from roundtable_schemas.turns import Turn


class Resolve(Led):
    procedure = "resolve"
    others_task, leads_task = "review", "revision"

    def later_rounds(self, run: Run, lead: list[str], others: list[str]) -> list[Round]:
        rounds = []
        for round_ in range(1, 2 * run.rounds):
            output, optional = later_output(run, round_), round_ > 1
            if is_the_leads(round_):
                name = f"Revision {_number(round_)}"
                rounds.append(Round(name, name, name, name, lead, output, optional, rewrites=True))
            else:
                name = f"Review {_number(round_)}"
                caption = f"{name} of {run.rounds}"
                rounds.append(Round(name, name, caption, name, others, output, optional))
        return rounds

    def turn(self, run: Run, round_: int, seat: str) -> Step:
        step = super().turn(run, round_, seat)
        verdict = None if is_the_leads(round_) else partial(objects, read=step.sees)
        return replace(step, values={"number": _number(round_)}, objects=verdict)

    def is_over(self, turns: Sequence[Turn]) -> bool:
        if is_the_leads(turns[0].round):
            # A lead that changes nothing would get the same objections again.
            return turns[0].status == "refrained"
        return not any(turn.objects for turn in turns)

    def outcome(self, run: Run) -> list[Notice]:
        version, left = last_version(run), open_objections(run)
        reviews = [t for t in run.turns if t.round > version.round and not is_the_leads(t.round)]
        if not any(map(took_part, reviews)):
            message = "Nobody reviewed the last version."
            message += " The objections to the one before it count as open." * bool(left)
            return [Notice(code="OBJECTIONS_OPEN", message=message)]
        when = f"after review {_number(reviews[-1].round)} of {run.rounds}"
        heard = {version.seat, *(turn.seat for turn in reviews if took_part(turn))}
        absent = "".join(
            f" Seat {seat.label} did not review the last version."
            for seat in run.seats
            if seat.label not in heard
        )
        if not (left or absent):
            return [Notice(code="RESOLVED", message=f"No objection was left {when}.")]
        if not left:
            message = f"The seats that finished their review had no objection {when}.{absent}"
            return [Notice(code="REVIEW_INCOMPLETE", message=message)]
        seats = sorted({each.seat for each in left})
        who = f"seat{'s' * (len(seats) > 1)} {', '.join(seats)}"
        message = f"Objections of {who} are still open {when}.{absent}"
        return [Notice(code="OBJECTIONS_OPEN", message=message)]


def _number(round_: int) -> int:
    """Revision 1 answers review 1."""
    return (round_ + 1) // 2
