"""What the brief leaves out: challenges that are still open, and seats that it never cites."""

from collections.abc import Sequence

from roundtable.provenance.rules_1.matching import overlap
from roundtable.provenance.rules_2.claims import Claim
from roundtable.provenance.rules_2.figures import Figures, stated_in
from roundtable.provenance.rules_2.proceedings import (
    Proceedings,
    Said,
    entries,
    item_number,
    moved_by,
)
from roundtable_schemas.briefs import Omission

SAME_CHALLENGE = 0.4
"""The word overlap at which two challenges of one passage count as one."""


def read_closed(written: object, record: Proceedings, claims: int) -> set[str]:
    """The challenges that the checker says were settled, or are in the brief in other words."""
    closed = set()
    for entry in entries(written):
        for challenge in record.passages_named(entry.get("challenge"))[:1]:
            if target := record.said.get(challenge.challenges or ""):
                endings = record.passages_named(entry.get("passages"))
                in_the_brief = 0 < (item_number(entry) or 0) <= claims
                if in_the_brief or any(_can_settle(each, challenge, target) for each in endings):
                    closed.add(challenge.id)
    return closed


def omissions(claims: Sequence[Claim], record: Proceedings, closed: set[str]) -> list[Omission]:
    cited = {each.passage_id for claim in claims for each in claim.item.citations}
    challenges = [said for said in record.said.values() if said.challenges in record.said]
    closed = closed | cited | {said.id for said in challenges if _was_settled(said, record)}
    unheard = [
        Omission(seat=said.seat, passage_id=said.id, target=said.challenges, quote=said.quote)
        for said in challenges
        if said.id not in closed and not _repeats(said, closed, record)
    ]
    heard = {record.said[id_].seat for id_ in cited}
    return unheard + [Omission(seat=seat) for seat in record.seats if seat not in heard]


def _can_settle(said: Said, challenge: Said, target: Said) -> bool:
    """The challenged seat gives way after its passage, or the challenger after its challenge."""
    return any(said.seat == each.seat and said.round > each.round for each in (target, challenge))


def _was_settled(challenge: Said, record: Proceedings) -> bool:
    target = record.said[challenge.challenges or ""]
    rebuttals = (each for each in record.replies.get(challenge.id, []) if each.challenges)
    if target.seat == challenge.seat or any(map(record.concessions, rebuttals)):
        return True
    later = [said for said in record.by_seat[target.seat] if said.round > target.round]
    disputed = any(said.challenges == challenge.id for said in later)
    if record.concessions(challenge) or (
        not disputed and any(challenge.id in moved_by(said.turn) for said in later)
    ):
        return True
    # A seat that finds its own error does so in the round of the challenge, before it can read it.
    admissions = [said for said in later if said.agrees_with in moved_by(said.turn)]
    own, stated = Figures(target.quote), stated_in(challenge.quote) if admissions else []
    new = [figure for figure in stated if figure not in own]
    return any(
        any(figure in admitted for figure in new)
        and any(figure in admitted for figure in stated_in(target.quote))
        for admitted in (Figures(said.quote) for said in admissions)
    )


def _repeats(challenge: Said, closed: set[str], record: Proceedings) -> bool:
    return any(
        other.challenges
        and other.id in closed
        and overlap(challenge.quote, other.quote) >= SAME_CHALLENGE
        for other in record.replies[challenge.challenges or ""]
    )
