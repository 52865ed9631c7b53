"""One mark for where each seat stood on a claim. The PDF's own fonts have every glyph."""

from roundtable.exports.wording import all_claims
from roundtable_schemas.briefs import Brief, Standing

GAP = " \u00a0 "
"""Between two seats' marks. Markdown would show plain spaces as one."""
MEANINGS = {
    "●": "for it, alone and at the end",
    "◐": "for it alone, with no later word known",
    "◑": "came to it in the debate",
    "○": "for it at the end, with no first view known",
    "×": "against it at the end",
    "↓": "withdrew it",
    "¬": "against it alone, with no later word known",
    "–": "silent",
    "?": "not known",
}


def mark(standing: Standing) -> str:
    match standing.first, standing.last:
        case "for", "for":
            return "●"
        case "unknown", "for":
            return "○"
        case _, "for":
            return "◑"
        case _, "against":
            return "×"
        case _, "withdrew":
            return "↓"
        case "for", _:
            return "◐"
        case "against", _:
            return "¬"
        case "silent", "silent":
            return "–"
    return "?"


def marked(standing: Standing) -> str:
    return f"{standing.seat}\u00a0{mark(standing)}"


def legend(brief: Brief) -> str:
    """Of the marks that the brief has. Empty if it has none."""
    used = {mark(each) for claim in all_claims(brief) for each in claim.standing}
    if not used:
        return ""
    meanings = (f"{sign}\u00a0{meaning}" for sign, meaning in MEANINGS.items() if sign in used)
    sentences = [f"Where each seat stood: {'; '.join(meanings)}."]
    if any(claim.section == "disagreement" for claim in brief.items):
        sentences.append("On a disagreement, “for” is the side named first.")
    if brief.standing_by == "record":
        sentences.append("No model read who stands where: the marks show only what is on record.")
    return " ".join(sentences)
