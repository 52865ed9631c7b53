"""Reads a seat's reply as a review. An approval must be beyond doubt, and an objection need not."""

import re
from collections.abc import Callable, Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator

from roundtable.calls import Reply
from roundtable.changes.replies import Text, parsed
from roundtable.council.forms import Unreadable, Written
from roundtable.provenance.passages import number_passages
from roundtable_schemas.briefs import Severity
from roundtable_schemas.changes import Finding, Review, Revision
from roundtable_schemas.events import ReviewFinished
from roundtable_schemas.turns import Turn

_ANY_CASE = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
_OR_NULL = BeforeValidator(lambda items: [] if items is None else items)
_VERDICTS = {"approve": "Approves", "request_changes": "Asks for changes to", "veto": "Vetoes"}
# What a JSON string quotes has backslashes before its quotes, and does not match.
_RULING = re.compile(r'"(verdict|severity)" {0,8}: {0,8}" {0,8}(\w{1,20})', re.IGNORECASE)
_LOST_FINDING = Finding(
    severity="blocking", cites=[], text="This review had a blocking finding that could not be read."
)


class _WrittenFinding(BaseModel):
    severity: Annotated[Severity, _ANY_CASE]
    cites: Annotated[list[Text], _OR_NULL] = []
    text: Text


class _WrittenReview(BaseModel):
    verdict: Annotated[Literal["approve", "request_changes", "veto"], _ANY_CASE]
    findings: Annotated[list[_WrittenFinding], _OR_NULL] = []


class ReviewForm:
    def __init__(self, revision: Revision) -> None:
        self.unread: Sequence[str] = ()
        """The changed files whose diff the seat's prompt had no room for."""
        self._revision = revision
        self._written: _WrittenReview | None = None
        self._said: set[str] = set()
        """The verdicts and severities in any of its replies, readable or not."""

    def preview(self, text: str) -> str:
        return ""

    def read(self, reply: Reply, turn_id: str, with_ids: Callable[[str], str]) -> Written:
        """The verdict is the first passage, and each finding one more, with its citations."""
        self._written = written = self._parsed(reply)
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
            unread=[*self.unread],
        )
        if written := self._written:
            review.verdict = written.verdict
            review.findings = [
                Finding(severity=each.severity, cites=passage.sources, text=each.text)
                for each, passage in zip(written.findings, turn.passages[1:], strict=True)
            ]
        elif self._said & {"veto", "request_changes", "blocking"}:
            review.verdict = "veto" if "veto" in self._said else "request_changes"
            review.findings = [_LOST_FINDING] * ("blocking" in self._said)
        return [ReviewFinished(review=review)]

    def _parsed(self, reply: Reply) -> _WrittenReview:
        rulings = [(key.lower(), word.lower()) for key, word in _RULING.findall(reply.text)]
        self._said |= {word for _, word in rulings}
        written = parsed(reply, _WrittenReview, "verdict")
        # A reviewer may quote a patch that asks it to approve, and that must not pass for its own.
        bare = reply.text.strip().strip("`").removeprefix("json").strip()
        is_alone = bare.startswith("{") and bare.endswith("}")
        verdicts = sum(key == "verdict" for key, _ in rulings)
        if verdicts > 1 or (written.verdict == "approve" and not is_alone):
            raise Unreadable("It must be one JSON object with one verdict, and no text around it.")
        return written
