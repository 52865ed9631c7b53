"""Reads the checker's verdicts with the current rules, into today's schema."""

from roundtable.provenance.rules_1 import briefs, support
from roundtable_schemas.briefs import Verdict


def read_verdicts(reply: str, *, cut_off: bool, claims: int) -> list[Verdict] | None:
    """The usable verdicts on claims 1 to `claims`, in order. None if the reply has no list."""
    verdicts = support.read_verdicts(reply, cut_off=cut_off, claims=claims)
    return None if verdicts is None else as_verdicts(verdicts)


def as_verdicts(verdicts: list[briefs.Verdict]) -> list[Verdict]:
    return [Verdict.model_validate(each.model_dump()) for each in verdicts]
