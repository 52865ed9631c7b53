"""A brief's claims as one list, whichever section they are in."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from roundtable.provenance.rules_1.briefs import Section
from roundtable_schemas.briefs import Brief, BriefItem, RejectedItem

WrittenSection = Section | Literal["correction"]
"""`Section` is closed to new values, so a brief keeps its corrections in a list of their own."""
SECTIONS: tuple[WrittenSection, ...] = (*get_args(Section), "correction")


@dataclass(frozen=True)
class Claim:
    section: WrittenSection
    item: BriefItem

    def updated(self, **fields: Any) -> "Claim":
        return replace(self, item=self.item.model_copy(update=fields))


def claims_of(brief: Brief) -> list[Claim]:
    """In the order in which they are numbered for the checker."""
    corrections = [Claim("correction", item) for item in brief.corrections]
    return [Claim(item.section, item) for item in brief.items] + corrections


def brief_of(claims: Iterable[Claim], rejected: Iterable[RejectedItem], **fields: Any) -> Brief:
    in_order = sorted(claims, key=lambda claim: SECTIONS.index(claim.section))
    return Brief(
        items=[claim.item for claim in in_order if claim.section != "correction"],
        corrections=[claim.item for claim in in_order if claim.section == "correction"],
        rejected=[*rejected],
        rules=2,
        **fields,
    )
