"""A conclusion that is a seat's own text, where a protocol has no organizer."""

from textwrap import indent

from roundtable.council.agenda import Record
from roundtable.council.metering import announce
from roundtable.protocols.steps import Step
from roundtable.provenance.signing import result_hash
from roundtable_schemas.events import ResultFinished
from roundtable_schemas.turns import Turn


def adopt(record: Record, step: Step, turn: Turn) -> None:
    """Open objections are written into it, so that no client and no follow-up gets it without."""
    models = {seat.label: seat.model for seat in record.run.seats}
    objections = [
        f"**Seat {each.seat}** ({models[each.seat]}):\n\n{indent(each.text, '> ', bool)}"
        for each in step.open_objections
    ]
    conclusion = "\n\n".join([turn.text, *["## Still open"] * bool(objections), *objections])
    if turn.cut_off:
        message = "The answer ran into its length limit, so it may be incomplete."
        announce(record, "RESULT_CUT_OFF", message)
    record.emit(
        ResultFinished(
            conclusion=conclusion,
            result_sha256=result_hash(conclusion),
            result_turn=turn.id,
            open_objections=[*step.open_objections],
        )
    )
