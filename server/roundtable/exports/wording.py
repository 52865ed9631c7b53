"""The words in which a run is set out, in a file and in a terminal."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Literal, get_args

from roundtable_schemas.asides import ANSWERS_TITLE
from roundtable_schemas.briefs import (
    Brief,
    BriefItem,
    Misreport,
    Omission,
    RejectedItem,
    RejectionReason,
    Section,
    Severity,
    Voices,
)
from roundtable_schemas.decisions import Decision, Outcome
from roundtable_schemas.runs import Notice, Run, Seat
from roundtable_schemas.sources import CitedSource, SourceKind
from roundtable_schemas.turns import Search

Part = Section | Literal["correction", "finding"]

SEVERITIES: tuple[Severity, ...] = get_args(Severity)
"""From the gravest."""
HEADINGS: dict[Part, str] = {
    "finding": "Findings",
    "answer": "Answer",
    "risk": "Conditions and risks",
    "disagreement": "Open disagreements",
    "correction": "Corrections",
    "agreement": "Agreements",
    "insight": "Insights from one seat",
    "open_question": "Open questions",
    "next_step": "Next steps",
}
"""In reading order."""
REJECTED = "Rejected by the citation check"
OMITTED = "Left out of the brief"
STILL_OPEN = "Still open"
NO_ANSWER = "The organizer gave no direct answer that passed the checks."
OWN_KNOWLEDGE = "Rests on the seats' own knowledge"
WITHHELD = "Its text is private, and is withheld."
REMOVED = "removed by the diff, and numbered as before it"
FILE_TOOLS = (
    *("list_files", "read_file", "search_files", "inline_files", "agent"),
    *("write_file", "edit_file", "delete_file"),
)
MAX_NAME_CHARS = 200
"""Of a source's title, date or locator, and of what a tool was asked, in a line of progress."""

_HEADINGS_BEFORE_RULES_2: dict[Part, str] = {
    "answer": "Answer",
    "agreement": "Agreements",
    "disagreement": "Disagreements",
    "insight": "Insights from one seat",
    "risk": "Risks",
    "open_question": "Open questions",
    "next_step": "Next steps",
}
_REASONS: dict[RejectionReason, str] = {
    "MALFORMED": "Unreadable",
    "NO_CITATION": "No citation",
    "UNKNOWN_TURN": "Cites nothing that was said",
    "UNKNOWN_PASSAGE": "Cites nothing that was said",
    "TURN_NOT_CITABLE": "Unusable citation",
    "SINGLE_VOICE": "Only one voice",
    "FIGURE_NOT_IN_SOURCE": "Unsourced figure",
    "UNSUPPORTED": "Unsupported, says the checker",
}
_KINDS: dict[SourceKind, str] = {
    "file": "Attached file",
    "web": "Web page",
    "code": "Code",
    "calculation": "Calculation",
}
_OUTCOMES: dict[Outcome, str] = {"accept": "Accepted", "reject": "Rejected", "modify": "Modified"}


def one_line(text: str) -> str:
    """With lines of its own, a text could pass them off as the quotes or the marks under it."""
    return " ".join(text.split())


def opening(text: str, chars: int = MAX_NAME_CHARS) -> str:
    line = one_line(text)
    return line if len(line) <= chars else f"{line[:chars].rstrip()}…"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def when(moment: datetime) -> str:
    utc = moment.astimezone(UTC)
    return f"{utc.day} {utc:%B %Y, %H:%M} UTC"


def outcome(decision: Decision) -> str:
    return f"{_OUTCOMES[decision.outcome]} on {when(decision.created_at)}"


def seated(seat: Seat) -> str:
    return f"{seat.model} ({seat.role.name})" if seat.role else seat.model


def who(run: Run, label: str) -> str:
    models = (f" ({seat.model})" for seat in run.seats if seat.label == label)
    return f"Seat {label}{next(models, '')}"


def is_warning(notice: Notice) -> bool:
    return notice.code != "RESOLVED"


def claims_in(brief: Brief, part: Part) -> list[BriefItem]:
    """Findings come from the gravest, and leave their own section unless it is the answer."""
    if part == "finding":
        return [
            item for grade in SEVERITIES for item in all_claims(brief) if item.severity == grade
        ]
    if part == "correction":
        return [item for item in brief.corrections if not item.severity]
    in_section = (item for item in brief.items if item.section == part)
    return [item for item in in_section if part == "answer" or not item.severity]


def parts(brief: Brief) -> Iterator[tuple[Part, str, list[BriefItem]]]:
    """With their headings. From rules 2 on the answer is there even if empty, for its tally."""
    for part, heading in (HEADINGS if brief.rules >= 2 else _HEADINGS_BEFORE_RULES_2).items():
        if (claims := claims_in(brief, part)) or (part == "answer" and brief.rules >= 2):
            yield part, heading, claims


def all_claims(brief: Brief) -> list[BriefItem]:
    return [*brief.items, *brief.corrections]


def omissions(run: Run, brief: Brief) -> list[Omission]:
    """Without the run's open objections, which are shown with the answer."""
    shown = {(each.seat, one_line(each.text)) for each in run.open_objections}
    return [each for each in brief.omitted if (each.seat, one_line(each.quote or "")) not in shown]


def is_checked(brief: Brief) -> bool:
    return any(item.support != "unchecked" for item in all_claims(brief))


def about_the_check(brief: Brief, checker: str | None) -> str:
    if not all_claims(brief):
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


def why_rejected(item: RejectedItem) -> str:
    reason = "A source says otherwise" if item.conflicts_with else _REASONS[item.reason]
    return f"{reason}. {one_line(item.detail)}"


def misreported(run: Run, misreport: Misreport) -> str:
    seat = who(run, misreport.seat) if misreport.seat else "A seat"
    return f"{seat} misreported a source, says the checker."


def counts(voices: Voices, run: Run) -> str:
    """For a brief from before rules 2."""
    answered = {turn.seat for turn in run.turns if not turn.round and turn.status == "completed"}
    groups = {
        f"Cited from {len(voices.alone)} of {len(answered)} seats alone": voices.alone,
        "after seeing others": voices.after_debate,
        "challenged by": voices.challenged,
        "later changed its mind": voices.changed_mind,
    }
    return "; ".join(
        f"{words} ({', '.join(voice.seat for voice in group)})" if group else words
        for words, group in groups.items()
        if group or group is voices.alone
    )


def kind_and_date(source: CitedSource) -> str:
    if (source.kind, source.title) == ("file", ANSWERS_TITLE):
        return "Given when the seats asked"
    published = f", published {opening(source.published)}" if source.published else ""
    return _KINDS[source.kind] + published


def tool_use(search: Search, chars: int | None = None) -> str:
    """What a seat did, as a sentence with no subject and no end."""
    if search.withheld and not search.query and search.tool != "inline_files":
        return "Used a tool on something that may be private, which is left out here"
    asked = opening(search.query, chars) if chars else one_line(search.query)
    done = {
        "internet_search": f"Searched the web for “{asked}”",
        "read_page": f"Read the page {asked}",
        "calculate": f"Calculated {asked}",
        "list_files": f"Listed the files that match {asked}" if asked else "Listed the files",
        "read_file": f"Read {asked}",
        "search_files": f"Searched the files for “{asked}”",
        "inline_files": f"Had no tools, and was given {_paths(search) or 'files'}",
        "write_file": f"Wrote {asked}",
        "edit_file": f"Edited {asked}",
        "delete_file": f"Deleted {asked}",
        "agent": f"Used a tool of its own: {asked}",
    }.get(search.tool, f"Used the tool {opening(search.tool)} on “{asked}”")
    if search.status != "completed":
        return done + (", which failed" if search.status == "failed" else ", and had no answer yet")
    results = [*search.sources, *search.local_sources]
    if search.tool == "read_page" and any(each.cut_off for each in results):
        return f"{done}, as far as it had room"
    if search.tool in FILE_TOOLS:
        # An export has none of their results, so a lack of results shows nothing.
        return done + ", and got only a part" * any(each.cut_off for each in results)
    return done if results else f"{done}, and found nothing"


def _paths(search: Search) -> str:
    return opening(", ".join(each.path for each in search.local_sources if each.path))


def not_shown(ids: Sequence[str]) -> str:
    return f"Cites what it was never shown: {', '.join(ids)}"
