"""The debate before a follow-up, as models read it: its turns, and the passages that they cite."""

import re

from roundtable.council.budget import SHORTEST_PART_TOKENS, Budget
from roundtable.council.evidence import cited_blocks
from roundtable.council.history import has_result
from roundtable.council.masking import Mask
from roundtable.council.transcript import Transcript, tagged
from roundtable_schemas.runs import Run

SOURCES_SHARE = 1 / 3

_PASSAGE_ID = re.compile(r"^\[(T\d+\.\d+)\]", re.MULTILINE)


def last_debate(
    last: Run, transcript: Transcript, shown: set[str], mask: Mask, budget: Budget, room: int
) -> list[str]:
    """Its blocks, in `room` tokens. `shown` are the sources that the prompt has anyway."""
    ids = {each.id for source in last.sources if source.id not in shown for each in source.passages}
    sources, _ = cited_blocks(last.sources, ids, mask, budget, int(room * SOURCES_SHARE))
    # The turns of a run with no result are in the history already.
    turns = [turn for turn in last.turns if turn.status == "completed" and has_result(last)]
    seated = {(seat.label, seat.model) for seat in budget.run.seats}
    heads = [
        {
            "seat": turn.seat,
            "model": None if last.mode == "auditable" else turn.model,
            "round": str(turn.round),
            "has_left": None if (turn.seat, turn.model) in seated else "true",
        }
        for turn in turns
    ]
    room -= budget.count([*sources, *(tagged("earlier_turn", head, "") for head in heads)])
    if not turns or room < SHORTEST_PART_TOKENS * len(turns):
        return sources
    # The person may ask about T5.3, but a point or a claim of this run cannot cite it.
    texts = [_PASSAGE_ID.sub(r"(\1)", transcript.body(turn)) for turn in turns]
    fitted = zip(heads, budget.fitted(texts, room), strict=True)
    return [*(tagged("earlier_turn", *each) for each in fitted), *sources]
