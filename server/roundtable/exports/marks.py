"""One mark for where each seat stood on a claim.

`frontend/src/result/marks.ts` has the same rules. The PDF's own fonts have every glyph.
"""

from roundtable.exports.wording import all_claims
from roundtable_schemas.briefs import Brief, BriefItem, Section, Standing

GAP = " \u00a0 "
"""Between two seats' marks. Markdown would show plain spaces as one."""
MEANINGS = {
    "●": "for it, alone and at the end",
    "◑": "for it at the end",
    "◐": "for it at first",
    "◁": "on the side named first",
    "▷": "on the other side",
    "×": "against it",
    "↓": "gave it up",
    "−": "did not say",
    "?": "not known",
}

_AT_THE_END = {"for": "◑", "against": "×", "withdrew": "↓", "silent": "−", "unknown": "?"}
_SIDES = {"for": "◁", "against": "▷"}


def mark(standing: Standing, section: Section) -> str:
    first, last = standing.first, standing.last
    # On a disagreement, `for` names a side, and not the claim that the seats disagree.
    if section == "disagreement":
        return _SIDES.get(last, _AT_THE_END[last])
    if first == "for" and last not in ("against", "withdrew"):
        return "●" if last == "for" else "◐"
    return _AT_THE_END[last]


def marked(claim: BriefItem) -> list[str]:
    return [f"{each.seat}\u00a0{mark(each, claim.section)}" for each in claim.standing]


def legend(brief: Brief) -> str:
    """Of the marks that the brief has. Empty if it has none."""
    used = {mark(each, claim.section) for claim in all_claims(brief) for each in claim.standing}
    if not used:
        return ""
    meanings = (f"{sign}\u00a0{meaning}" for sign, meaning in MEANINGS.items() if sign in used)
    key = f"Where each seat stood: {'; '.join(meanings)}."
    if brief.standing_by == "record":
        return f"{key} No model read who stands where: the marks show only what is on record."
    return key
