"""Reads who objects to a lead's proposal. In doubt, a seat has not accepted it."""

import re
from collections.abc import Sequence

from roundtable.protocols.rounds import is_the_leads, took_part
from roundtable_schemas.asides import Quote
from roundtable_schemas.runs import Run
from roundtable_schemas.turns import Point, Turn

# "Accept, provided that…" and "Accept the risk?" are no verdicts.
_VERDICT = re.compile(
    r"[\s#>*_`\[]{0,8}(?:verdict[:*_ ]{1,6})?(?:I )?(?P<word>accept|object)(?:ed)?[*_`\]]{0,4}"
    r"(?:[.:!][*_]{0,2}|[ \t]{0,4}(?:[\r\n]|\Z)| [–—-] )",
    re.IGNORECASE,
)


def objects(review: Turn, read: Sequence[Turn]) -> bool:
    """`read` are the turns that the review could answer."""
    if review.status == "refrained":
        return bool(review.critique and review.critique.dropped)
    if review.critique is None:
        verdict = _VERDICT.match(review.text)
        return not (verdict and verdict["word"].lower() == "accept")
    # What was dropped or cut off may have been an objection.
    return bool(_challenges(review, read) or review.critique.dropped or review.cut_off)


def open_objections(run: Run) -> list[Quote]:
    """Those in each seat's last word, unless it has since led, or a final answer has met them."""
    spoken = [*filter(took_part, run.turns)]
    answered = max(
        (turn.round for turn in spoken if turn.text and is_the_leads(turn.round)), default=0
    )
    last_words = {turn.seat: turn for turn in spoken if turn.text or not is_the_leads(turn.round)}
    return [
        quote
        for _, turn in sorted(last_words.items())
        # Only its own seat can withdraw a review's objection. A critique has no verdict.
        if turn.objects or (turn.objects is None and turn.text and turn.round > answered)
        for quote in _quotes(turn, spoken)
    ]


def _challenges(review: Turn, read: Sequence[Turn]) -> list[Point]:
    """Those of the lead, and the points that second one. To dispute a reviewer is no objection."""
    of_a_lead = {each.id for turn in read if is_the_leads(turn.round) for each in turn.passages}

    def challenges_the_lead(point: Point) -> bool:
        return point.stance == "challenge" and point.target in of_a_lead

    reviews = (turn for turn in read if not is_the_leads(turn.round))
    raised = {p.passage_id for turn in reviews for p in _points(turn) if challenges_the_lead(p)}
    return [
        point
        for point in _points(review)
        if challenges_the_lead(point) or (point.stance == "agree" and point.target in raised)
    ]


def _points(turn: Turn) -> list[Point]:
    return turn.critique.points if turn.critique else []


def _quotes(turn: Turn, read: Sequence[Turn]) -> list[Quote]:
    said: list[tuple[str | None, str]]
    if turn.critique is None:
        verdict = _VERDICT.match(turn.text)
        said = [(None, turn.text[verdict.end() if verdict else 0 :].strip() or turn.text)]
    else:
        said = [(each.passage_id, each.text) for each in _challenges(turn, read)]
        if turn.objects and not said:
            said = [(None, each.text) for each in turn.critique.dropped] or [(None, turn.text)]
    return [Quote(seat=turn.seat, turn_id=turn.id, passage_id=id_, text=text) for id_, text in said]
