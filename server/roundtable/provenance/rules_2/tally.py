"""Reads which answer each seat gave, alone and at the end, and says it in one line."""

from collections import Counter
from collections.abc import Iterable, Sequence

from roundtable.provenance.rules_1.text import clean_text
from roundtable.provenance.rules_2.proceedings import Proceedings, Said, entries, moved_by
from roundtable.provenance.rules_2.standing import own_passages, seat_named
from roundtable_schemas.briefs import Tally, TallySeat

MAX_ANSWER_CHARS = 60
MAX_REASONS = 3


def read_tally(written: object, record: Proceedings) -> Tally | None:
    """None if it shows no seat's answer."""
    listed = [(seat_named(entry, record), entry) for entry in entries(written)]
    names: dict[str, str] = {}
    seats = []
    for seat in record.seats:
        own = [entry for named, entry in listed if named == seat]
        seats.append(_seat(seat, own[0] if len(own) == 1 else {}, record, names))
    given = [*(each.first for each in seats), *(each.last for each in seats)]
    if not (answers := [*dict.fromkeys(filter(None, given))]):
        return None
    return Tally(answers=answers, seats=seats, line=_line(seats, record))


def _seat(
    seat: str, entry: dict[str, object], record: Proceedings, names: dict[str, str]
) -> TallySeat:
    passages = own_passages(seat, entry, record)
    rounds = {said.round for said in passages}
    spoken = record.by_seat[seat]
    # The last position that it stated is its answer, whatever it said before.
    stated_in = max((said.round for said in spoken if not said.point), default=0)
    first = _name(entry.get("first"), names) if 0 in rounds else None
    last = _name(entry.get("last"), names) if max(rounds, default=-1) >= stated_in else None
    if last != first and not any(rounds):
        last = None
    named = record.passages_named(entry.get("moved_by"))
    changed = first and last and first != last
    return TallySeat(
        seat=seat,
        first=first,
        last=last,
        passage_ids=[said.id for said in passages if first or last],
        moved_by=_acknowledged(named, spoken)[:MAX_REASONS] if changed else [],
    )


def _name(written: object, names: dict[str, str]) -> str | None:
    """The first spelling of an answer serves for all."""
    name = " ".join(clean_text(written).split()).rstrip(".") if isinstance(written, str) else ""
    if not 0 < len(name) <= MAX_ANSWER_CHARS or name.lower() in ("unknown", "silent"):
        return None
    return names.setdefault(name.casefold(), name)


def _acknowledged(named: Sequence[Said], spoken: Sequence[Said]) -> list[str]:
    """Those that the seat itself said it was moved by, in its order, or agreed with."""
    own = [id_ for said in spoken if not said.point for id_ in moved_by(said.turn)]
    own += filter(None, (said.agrees_with for said in spoken))
    ids = {said.id for said in named}
    return [id_ for id_ in dict.fromkeys(own) if id_ in ids]


def _line(seats: Sequence[TallySeat], record: Proceedings) -> str:
    alone = _counted(each.first for each in seats if record.answered_alone(each.seat))
    moves = [
        f"; {each.seat} moved" + f" because of {' and '.join(each.moved_by)}" * bool(each.moved_by)
        for each in seats
        if each.first and each.last and each.first != each.last
    ]
    return f"Alone: {alone}. At the end: {_counted(each.last for each in seats)}{''.join(moves)}."


def _counted(answers: Iterable[str | None]) -> str:
    counts = sorted(Counter(answers).items(), key=lambda each: (each[0] is None, -each[1]))
    return ", ".join(f"{count} {_after_a_count(answer or 'unknown')}" for answer, count in counts)


def _after_a_count(answer: str) -> str:
    """Without the quotation marks, "2 3 seats" could not be read."""
    return f"“{answer}”" if answer[0].isdigit() or "," in answer or ";" in answer else answer
