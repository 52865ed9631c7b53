"""The result of an Auditable run."""

from typing import Literal

from roundtable_schemas.base import Contract

Section = Literal[
    "answer", "agreement", "disagreement", "insight", "risk", "open_question", "next_step"
]
RejectionReason = Literal[
    "MALFORMED",
    "NO_CITATION",
    "UNKNOWN_TURN",
    "UNKNOWN_PASSAGE",
    "TURN_NOT_CITABLE",
    "SINGLE_VOICE",
    "FIGURE_NOT_IN_SOURCE",
    "UNSUPPORTED",
]
Severity = Literal["blocking", "major", "minor"]
"""From the gravest."""
FirstStance = Literal["for", "against", "silent", "unknown"]
LastStance = Literal["for", "against", "withdrew", "silent", "unknown"]


class Citation(Contract):
    turn_id: str
    passage_id: str
    cited_as: str
    """What the organizer wrote."""
    quote: str
    """Cut from the stored turn by the server."""
    reanchored: bool = False
    """Whether the organizer named a passage that plainly did not match, and this one does."""
    header: str = ""
    """For a table's row: the table's header, to be quoted with it."""
    sources: list[str] = []
    """The passages of sources that the quoted passage cites."""


class Standing(Contract):
    """Where one seat stood on one claim. On a disagreement, `for` is the side named first."""

    seat: str
    first: FirstStance
    """In round zero, before it had seen the others."""
    last: LastStance
    """When the debate ended. `withdrew` means that it held the claim and gave it up."""
    passage_ids: list[str]
    """The seat's own passages that show it, in order."""


class TallySeat(Contract):
    seat: str
    first: str | None
    """One of the tally's `answers`. Null where the record does not show it."""
    last: str | None
    passage_ids: list[str]
    moved_by: list[str] = []
    """If its answer changed: the passages that, by its own word, changed it."""


class Tally(Contract):
    """Where each seat stood on the question itself."""

    answers: list[str]
    """The checker's short names for the answers that the seats gave."""
    seats: list[TallySeat]
    line: str
    """Such as "Alone: 2 buy, 1 build. At the end: 3 buy; C moved because of T5.3."."""


class Misreport(Contract):
    """A seat cited a source that, as the checker reads it, says otherwise."""

    seat: str | None
    passage_id: str | None
    """The seat's passage. Both are null if the checker did not say which of several it was."""
    quote: str | None
    conflicts_with: list[str]
    """The source's passages."""
    reason: str


class Voice(Contract):
    seat: str
    passage_ids: list[str]
    """The seat's own passages that show it."""


class Voices(Contract):
    """`standing` in the form that earlier clients read. A list has a seat once.

    Rules 1 derived these lists from the citations alone; see docs/audit.md.
    """

    alone: list[Voice]
    """For it in round zero, before they had seen each other."""
    after_debate: list[Voice]
    """For it at last, and known not to be at first."""
    challenged: list[Voice]
    """Against it at last."""
    changed_mind: list[Voice]
    """Held it, and gave it up."""


class Location(Contract):
    """Lines of the project that a claim leads to. Their text is in the run's `sources`."""

    source_id: str
    """Line 14 is that source's passage `S2.14`."""
    path: str
    start: int
    end: int
    """The last line, which belongs to it."""
    removed: bool = False
    """Whether the diff removes these lines. They are then numbered as in the file before it."""


class BriefItem(Contract):
    section: Section
    text: str
    support: Literal["supported", "partial", "unchecked"] = "unchecked"
    support_reason: str = ""
    """The checker's words. Empty when unchecked."""
    low_overlap: bool = False
    """A warning for an unchecked claim: few of its words are in its quotes."""
    citations: list[Citation]
    voices: Voices | None = None
    """Null in a brief whose `rules` is 0, and where these lists would mislead."""
    evidence: list[str] = []
    """The sources' passages that its quotes cite. With none, it rests on the seats' knowledge."""
    standing: list[Standing] = []
    """For each seat that spoke. It and `evidence` are empty before rules 2."""
    severity: Severity | None = None
    """A claim that has one is a finding, and has at least one location."""
    locations: list[Location] = []
    """The project's lines among its `evidence`, with the first that was cited first."""


class Verdict(Contract):
    """What the checker said of one claim."""

    item: int
    """The claim's place, from 1, among those that passed the validator."""
    verdict: Literal["supported", "partial", "unsupported"]
    reason: str
    conflicts_with: list[str] = []
    """The passages of sources that contradict it."""


class RejectedItem(Contract):
    text: str
    cites: list[str]
    reason: RejectionReason
    detail: str
    """The reason in plain words, naming the citation or figure at fault, or the checker's own."""
    section: Section | None = None
    citations: list[Citation] = []
    """Those of `cites` that name a real passage. Empty before rules 2."""
    conflicts_with: list[str] = []
    """The passages of sources that contradict it."""
    severity: Severity | None = None
    """Of a finding that the validator rejected. The defect that it names may still be real."""


class Omission(Contract):
    """Dissent that the brief left out: a challenge that is still open, or a seat never cited."""

    seat: str
    passage_id: str | None = None
    """The challenge. Null when it is the whole seat that is never cited."""
    target: str | None = None
    """The passage that was challenged."""
    quote: str | None = None


class Brief(Contract):
    items: list[BriefItem]
    rejected: list[RejectedItem]
    omitted: list[Omission] = []
    rules: int = 0
    """The version of the rules that made it. At 0 there are no `voices`, and `omitted` is empty."""
    tally: Tally | None = None
    """Null unless the checker read who stands where."""
    corrections: list[BriefItem] = []
    """Errors that the debate set right. Each states what is right, as an `agreement`."""
    misreports: list[Misreport] = []
    standing_by: Literal["checker", "record"] = "record"
    """With `record`, no model read who stands where, and much of it is `unknown`."""
