"""The words in which a brief is set out, in a file and in a terminal."""

from roundtable_schemas.briefs import Brief, BriefItem, Section, Voices
from roundtable_schemas.runs import Seat

HEADINGS: dict[Section, str] = {
    "answer": "Answer",
    "agreement": "Agreements",
    "disagreement": "Disagreements",
    "insight": "Insights from one seat",
    "risk": "Risks",
    "open_question": "Open questions",
    "next_step": "Next steps",
}
REJECTED = "Rejected by the citation check"
OMITTED = "Left out of the brief"


def one_line(text: str) -> str:
    """With lines of its own, a claim could pass them off as the quotes or the counts under it."""
    return " ".join(text.split())


def seated(seat: Seat) -> str:
    return f"{seat.model} ({seat.role.name})" if seat.role else seat.model


def is_checked(brief: Brief) -> bool:
    return any(item.support != "unchecked" for item in brief.items)


def about_the_check(brief: Brief, checker: str | None) -> str:
    if not brief.items:
        return "No claim passed the citation check."
    if is_checked(brief):
        return f"The checker, {checker}, read each claim beside its quotes."
    return "Unchecked: no model read the claims beside their quotes."


def support_warning(item: BriefItem, brief: Brief) -> str:
    """Empty if there is nothing to add to `about_the_check`."""
    if item.support == "partial":
        return f"Only partly supported. {one_line(item.support_reason)}"
    if item.low_overlap:
        return "Unchecked, and few of its words are in its quotes."
    return "Unchecked." if item.support == "unchecked" and is_checked(brief) else ""


def counts(voices: Voices, seats: int) -> str:
    groups = {
        f"Cited from {len(voices.alone)} of {seats} seats alone": voices.alone,
        "after seeing others": voices.after_debate,
        "challenged by": voices.challenged,
        "later changed its mind": voices.changed_mind,
    }
    return "; ".join(
        f"{words} ({', '.join(voice.seat for voice in group)})" if group else words
        for words, group in groups.items()
        if group or group is voices.alone
    )
