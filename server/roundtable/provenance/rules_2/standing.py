"""Reads where the checker says that each seat stood, and keeps what its passages can show."""

from collections import defaultdict
from collections.abc import Sequence

from roundtable.provenance.rules_2.proceedings import Proceedings, Said, entries, item_number, word
from roundtable_schemas.briefs import (
    BriefItem,
    FirstStance,
    LastStance,
    Standing,
    Voice,
    Voices,
)


def read_standing(
    written: object, record: Proceedings, claims: int
) -> dict[tuple[int, str], Standing]:
    """By the claim's number and the seat. Two entries that disagree make it unknown."""
    said: dict[tuple[int, str], list[Standing]] = defaultdict(list)
    for entry in entries(written):
        number = item_number(entry)
        # A checker that counts from 0 has put every stance beside the wrong claim.
        if number == 0:
            return {}
        for cell in entries(entry.get("seats")) if number and 0 < number <= claims else []:
            if number and (seat := seat_named(cell, record)):
                said[number, seat].append(_standing(seat, cell, record))
    return {
        (number, seat): each[0]
        if len({(one.first, one.last) for one in each}) == 1
        else Standing(seat=seat, first="unknown", last="unknown", passage_ids=[])
        for (number, seat), each in said.items()
    }


def seat_named(entry: dict[str, object], record: Proceedings) -> str | None:
    seat = word(entry.get("seat")).removeprefix("seat ").upper()
    return seat if seat in record.seats else None


def own_passages(seat: str, entry: dict[str, object], record: Proceedings) -> list[Said]:
    return [said for said in record.passages_named(entry.get("passages")) if said.seat == seat]


def voices(item: BriefItem, standing: Sequence[Standing], record: Proceedings) -> Voices | None:
    """None where an earlier client would say, wrongly, that no independent answer is cited."""

    def of(seats: Sequence[Standing], *, alone: bool) -> list[Voice]:
        return [
            Voice(
                seat=each.seat,
                passage_ids=[
                    id_ for id_ in each.passage_ids if (record.said[id_].round == 0) == alone
                ]
                or each.passage_ids,
            )
            for each in seats
        ]

    alone = [each for each in standing if each.first == "for"]
    if not alone and any(record.said[each.passage_id].round == 0 for each in item.citations):
        return None
    won_over = [s for s in standing if s.last == "for" and s.first in ("silent", "against")]
    return Voices(
        alone=of(alone, alone=True),
        after_debate=of(won_over, alone=False),
        challenged=of([each for each in standing if each.last == "against"], alone=False),
        changed_mind=of([each for each in standing if each.last == "withdrew"], alone=False),
    )


def _standing(seat: str, entry: dict[str, object], record: Proceedings) -> Standing:
    passages = own_passages(seat, entry, record)
    rounds = {said.round for said in passages}
    first = _first(word(entry.get("first")), rounds)
    last = _last(word(entry.get("last")), first, rounds - {0})
    shows_something = {first, last} - {"silent", "unknown"}
    ids = [said.id for said in passages if shows_something]
    return Standing(seat=seat, first=first, last=last, passage_ids=ids)


def _first(written: str, rounds: set[int]) -> FirstStance:
    if written == "silent":
        return "silent"
    if written in ("for", "against") and 0 in rounds:
        return "for" if written == "for" else "against"
    return "unknown"


def _last(written: str, first: FirstStance, later_rounds: set[int]) -> LastStance:
    # A stance stands until the seat says otherwise.
    if written in ("silent", first):
        return first
    if not later_rounds:
        return "unknown"
    if written == "withdrew":
        # It takes one passage that holds the claim, and one in a later round that gives it up.
        return "withdrew" if first == "for" or len(later_rounds) > 1 else "unknown"
    if written == "against":
        return "withdrew" if first == "for" else "against"
    return "for" if written == "for" else "unknown"
