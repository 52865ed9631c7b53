"""One question and the council's work on it."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from roundtable_schemas import limits
from roundtable_schemas.attachments import Attachment
from roundtable_schemas.base import CLEANED, Body, Contract
from roundtable_schemas.briefs import Brief
from roundtable_schemas.turns import Failure, Turn

Mode = Literal["regular", "auditable"]
RunStatus = Literal["queued", "running", "waiting", "completed", "stopped", "failed"]
ACTIVE_STATUSES: tuple[RunStatus, ...] = ("queued", "running", "waiting")


class Seat(Contract):
    label: str
    model: str


class Notice(Contract):
    """Something the reader should know before trusting the result."""

    code: str
    message: str


Purpose = Literal["turn", "result", "repair", "check"]


class CallRecord(Contract):
    """One request to a model. Figures are null where the provider gave none."""

    purpose: Purpose
    turn_id: str | None = None
    """Null for the organizer's and the checker's calls."""
    model: str
    provider: str
    answered_by: str | None = None
    prompt_tokens: int | None = None
    counted_tokens: int | None = None
    """Our count of a prompt of plain text. The two together calibrate the context meter."""
    completion_tokens: int | None = None
    cost_usd: float | None = None
    first_token_ms: int | None = None
    duration_ms: int
    hit: bool
    """False for repairs, fallbacks, calls after a search, and calls that failed with no output."""
    error: Failure | None = None


class Usage(Contract):
    hits: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost_usd: float | None = None
    """Null when a call that used tokens has no known price."""


class Run(Contract):
    id: str
    chat_id: str
    mode: Mode
    question: str
    rounds: int
    """The critique rounds asked for. Round zero comes before them."""
    web_search: bool = False
    attachments: list[Attachment] = []
    status: RunStatus = "queued"
    queue_position: int | None = None
    """From 1, while the run waits for a free place on a busy server."""
    created_at: datetime
    finished_at: datetime | None = None
    seats: list[Seat]
    """In label order."""
    turns: list[Turn] = []
    """In ID order."""
    organizer: str | None = None
    """The model that wrote, or is writing, the result. Null until the rounds are over."""
    checker: str | None = None
    """The model that checked, or is checking, the brief's support. Null if none was asked."""
    conclusion_draft: str = ""
    """The conclusion while it streams, or what had arrived when it was interrupted."""
    conclusion: str | None = None
    """Markdown, in Regular mode."""
    brief: Brief | None = None
    error: Failure | None = None
    retryable: bool = False
    """Whether the run has ended with enough turns and no result."""
    notices: list[Notice] = []
    calls: list[CallRecord] = []
    usage: Usage = Usage()


def _not_blank(text: str) -> str:
    # `isprintable` is false for control and zero-width characters, and all spaces but " ".
    if not any(character.isprintable() and character != " " for character in text):
        raise ValueError("must have at least 1 character that is not white space")
    return text


NOT_BLANK = AfterValidator(_not_blank)
ModelId = Annotated[str, Field(max_length=limits.MAX_MODEL_ID_CHARS), CLEANED]


class NewRun(Body):
    question: Annotated[
        str, Field(min_length=1, max_length=limits.MAX_QUESTION_CHARS), CLEANED, NOT_BLANK
    ]
    models: (
        Annotated[list[ModelId], Field(min_length=limits.MIN_SEATS, max_length=limits.MAX_SEATS)]
        | None
    ) = None
    """One model per seat; a model may sit twice. Left out, the default seats are used."""
    rounds: int = Field(limits.DEFAULT_ROUNDS, ge=limits.MIN_ROUNDS, le=limits.MAX_ROUNDS)
    web_search: bool = False
    """Lets the seats search the web. Needs a login."""
    attachment_ids: Annotated[list[ModelId], Field(max_length=limits.MAX_ATTACHMENTS_PER_RUN)] = []
    """Files that were uploaded to this chat."""
