"""Gives out the seats' labels."""

import random
from collections.abc import Sequence
from itertools import zip_longest
from string import ascii_uppercase

from roundtable_schemas.limits import MAX_SEATS
from roundtable_schemas.presets import Role
from roundtable_schemas.runs import Mode, Seat


def seat_models(
    models: Sequence[str],
    mode: Mode,
    roles: Sequence[Role | None] = (),
    earlier: Sequence[Sequence[Seat]] = (),
) -> list[Seat]:
    """`earlier` has the seats of the chat's runs, oldest first.

    A model that has sat before keeps its label. A new one gets the label that has been free for
    longest. In Auditable the new ones are shuffled, so that a label reveals no model.
    """
    waiting = list(zip_longest(models, roles))
    if mode == "auditable":
        random.SystemRandom().shuffle(waiting)
    holders: dict[str, Seat] = {}
    for seat in (seat for seats in reversed(earlier) for seat in seats):
        holders.setdefault(seat.label, seat)

    seats: dict[str, Seat] = {}
    # A model that sits twice is told apart by its roles.
    for by_role in (True, False):
        for label, holder in holders.items():
            same = (
                place
                for place in waiting
                if place[0] == holder.model and (not by_role or _id(place[1]) == _id(holder.role))
            )
            if label not in seats and (place := next(same, None)):
                waiting.remove(place)
                seats[label] = Seat(label=label, model=place[0], role=place[1])
    unused = [label for label in ascii_uppercase[:MAX_SEATS] if label not in holders]
    free = [label for label in (*unused, *reversed(holders)) if label not in seats]
    for label, (model, role) in zip(free, waiting, strict=False):
        seats[label] = Seat(label=label, model=model, role=role)
    return [seats[label] for label in sorted(seats)]


def _id(role: Role | None) -> str | None:
    return role.id if role else None
