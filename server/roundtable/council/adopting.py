"""A conclusion that is a seat's own text, where a protocol has no organizer."""

from textwrap import indent

from markdown_it import MarkdownIt

from roundtable.council.agenda import Record
from roundtable.council.metering import announce
from roundtable.protocols.steps import Step
from roundtable.provenance.signing import result_hash
from roundtable_schemas.events import ResultFinished
from roundtable_schemas.turns import Turn

_BLOCKS = MarkdownIt("commonmark", {"html": False}).disable("inline")


def adopt(record: Record, step: Step, turn: Turn) -> None:
    """Open objections are written into it, so that no client and no follow-up gets it without."""
    models = {seat.label: seat.model for seat in record.run.seats}
    objections = [
        f"**Seat {each.seat}** ({models[each.seat]}):\n\n{indent(each.text, '> ', bool)}"
        for each in step.open_objections
    ]
    conclusion = turn.text
    if objections:
        conclusion = "\n\n".join([turn.text + _closing(turn.text), "## Still open", *objections])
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


def _closing(text: str) -> str:
    """Of a code block that the text leaves open, and that would swallow what follows."""
    last = _BLOCKS.parse(f"{text}\n\n# After")[-1]
    return f"\n{last.markup}" if last.type == "fence" else ""
