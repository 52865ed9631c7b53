"""The turns of earlier runs that have no result, as follow-ups and summaries read them.

A result stands for its run's turns. Without one, the turns are all that the person has seen.
"""

from collections.abc import Iterator, Sequence

from roundtable.council.budget import SHORTEST_PART_TOKENS, Budget
from roundtable.council.history import has_result, without_ids
from roundtable.council.masking import Mask
from roundtable.council.transcript import defuse, tagged
from roundtable_schemas.runs import Run
from roundtable_schemas.turns import Turn

_TAG = "earlier_turn"

_Said = tuple[dict[str, str | None], str]
"""The attributes of a block, and its text."""


def unconcluded_turns(
    runs: Sequence[Run], mask: Mask, budget: Budget, room: int
) -> tuple[dict[str, list[str]], bool]:
    """Their blocks by run ID, in `room` tokens for all, and whether that is all there is.

    The newest run is served first, and in it the earliest turns. The longest lose their middle.
    """
    blocks: dict[str, list[str]] = {}
    is_whole = True
    for run in reversed([run for run in runs if not has_result(run)]):
        heads: list[dict[str, str | None]] = []
        texts: list[str] = []
        for attributes, text in _said(run):
            head_tokens = budget.count([tagged(_TAG, attributes, "")])
            if room - head_tokens < SHORTEST_PART_TOKENS * (len(texts) + 1):
                is_whole = False
                break
            room -= head_tokens
            heads.append(attributes)
            texts.append(defuse(_as_read(text, run, mask)))
        fitted = budget.fitted(texts, room) if texts else []
        room -= budget.count(fitted)
        is_whole &= fitted == texts
        blocks[run.id] = [tagged(_TAG, *each) for each in zip(heads, fitted, strict=True)]
    return blocks, is_whole


def _said(run: Run) -> Iterator[_Said]:
    roles = {seat.label: seat.role.name for seat in run.seats if seat.role}
    for turn in run.turns:
        if turn.text and not _may_be_thinking(turn, run):
            attributes = {
                "seat": turn.seat,
                "model": None if run.mode == "auditable" else turn.model,
                "role": roles.get(turn.seat),
                "round": str(turn.round),
                "unfinished": "true" if turn.status != "completed" or turn.cut_off else None,
            }
            yield attributes, turn.text
    if run.conclusion_draft:
        yield {"role": "organizer", "unfinished": "true"}, run.conclusion_draft


def _may_be_thinking(turn: Turn, run: Run) -> bool:
    """Some models mark only the end of their thinking, which an unfinished turn may not reach."""
    thinks = any(each.reasoning for each in run.turns if each.model == turn.model)
    return (
        thinks and turn.status != "completed" and not turn.reasoning and not _is_critique(turn, run)
    )


def _is_critique(turn: Turn, run: Run) -> bool:
    """Its text is rendered from JSON, and not the reply itself."""
    return run.mode == "auditable" and turn.round > 0


def _as_read(text: str, run: Run, mask: Mask) -> str:
    if run.mode != "auditable":
        return text
    # The IDs could not be cited in this run, so each gives way to the seat that it belongs to.
    return without_ids(mask(text), {turn.id: f"seat {turn.seat}" for turn in run.turns})
