"""Reads a seat's reply as a review."""

from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator

from roundtable.calls import Reply
from roundtable.changes.replies import Text, parsed
from roundtable.council.forms import Written
from roundtable.provenance.passages import number_passages
from roundtable_schemas.briefs import Severity
from roundtable_schemas.changes import Finding, Review, Revision
from roundtable_schemas.events import ReviewFinished
from roundtable_schemas.turns import Turn

_ANY_CASE = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
_VERDICTS = {"approve": "Approves", "request_changes": "Asks for changes to", "veto": "Vetoes"}


class _WrittenFinding(BaseModel):
    severity: Annotated[Severity, _ANY_CASE]
    cites: list[Text] = []
    text: Text


class _WrittenReview(BaseModel):
    verdict: Annotated[Literal["approve", "request_changes", "veto"], _ANY_CASE]
    findings: list[_WrittenFinding] = []


class ReviewForm:
    def __init__(self, revision: Revision) -> None:
        self._revision = revision
        self._written: _WrittenReview | None = None

    def preview(self, text: str) -> str:
        return ""

    def read(self, reply: Reply, turn_id: str, with_ids: Callable[[str], str]) -> Written:
        """The verdict is the first passage, and each finding one more, with its citations."""
        self._written = written = parsed(reply, _WrittenReview, "verdict")
        text = f"{_VERDICTS[written.verdict]} {self._revision.id}."
        spans = [(0, len(text))]
        text += "\n"
        for each in written.findings:
            cites = "".join(f" [{cite.strip('[]')}]" for cite in each.cites)
            body = with_ids("\n  ".join(f"{each.text}{cites}".splitlines()))
            text += f"\n- **{each.severity.title()}:** "
            spans.append((len(text), len(text) + len(body)))
            text += body
        return Written(text.rstrip("\n"), number_passages(turn_id, spans))

    async def events(self, turn: Turn) -> list[ReviewFinished]:
        review = Review(
            revision_id=self._revision.id,
            sha256=self._revision.sha256,
            seat=turn.seat,
            turn_id=turn.id,
            verdict=None,
        )
        if written := self._written:
            review.verdict = written.verdict
            review.findings = [
                Finding(severity=each.severity, cites=passage.sources, text=each.text)
                for each, passage in zip(written.findings, turn.passages[1:], strict=True)
            ]
        return [ReviewFinished(review=review)]
