"""One question and the council's work on it."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from roundtable_schemas import limits
from roundtable_schemas.asides import Answer, Inquiry, Judgement, Question, Quote
from roundtable_schemas.attachments import Attachment
from roundtable_schemas.base import CLEANED, NOT_BLANK, Body, Contract
from roundtable_schemas.briefs import Brief
from roundtable_schemas.changes import Change
from roundtable_schemas.decisions import Decision, Outcome
from roundtable_schemas.presets import Role, Template
from roundtable_schemas.projects import Snapshot
from roundtable_schemas.sources import CitedSource, SourceNumbers
from roundtable_schemas.turns import Adjustment, Failure, Turn

Mode = Literal["regular", "auditable"]
RunStatus = Literal["queued", "running", "waiting", "completed", "stopped", "failed"]
ACTIVE_STATUSES: tuple[RunStatus, ...] = ("queued", "running", "waiting")
Origin = Literal["web", "cli", "mcp", "api"]


class Seat(Contract):
    label: str
    model: str
    role: Role | None = None
    """As it was when the run began."""


StageState = Literal[
    "pending", "active", "waiting", "done", "incomplete", "failed", "stopped", "skipped"
]


class Stage(Contract):
    """A part of the run's course: the seats' questions, a round, the result or its check."""

    key: str
    name: str
    """For a row of stages, such as "Critique 1"."""
    title: str
    """For a heading, such as "Critique round 1"."""
    caption: str
    """For a line of progress, such as "Critique round 1 of 2"."""
    label: str
    """For the margin of a map, such as "Round 1"."""
    round: int | None = None
    """The turns of this round belong to it. Null for the `questions`, `result` and `check`."""
    state: StageState


class Gate(Contract):
    """A wait for the person."""

    key: str
    kind: Literal["steer", "question", "plan", "patch"] = "steer"
    sha256: str | None = None
    """Of the plan or the patch that is to be approved."""
    title: str
    after_round: int
    """The last round that has been held, or -1 before the first."""
    questions: list[Question] = []
    """At a `question` gate: one to three."""


class Steering(Contract):
    """How the person had the run go on at a gate."""

    gate: str = ""
    """The gate's key."""
    outcome: Outcome | None = None
    """At a `plan` or a `patch` gate."""
    sha256: str | None = None
    """Of the plan or the revision that the outcome is about."""
    after_round: int
    to_result: bool
    """Whether they skipped the remaining rounds."""
    note: str
    """Read by every later turn and the organizer. Empty if they gave none."""
    answers: list[Answer] = []
    """At a `question` gate: each question, with what the person said. They become a source."""
    author: str
    """Their email, or "a guest". In what is made public, "the owner"."""
    created_at: datetime


class Notice(Contract):
    """Something the reader should know before trusting the result."""

    code: str
    message: str


Purpose = Literal["turn", "result", "repair", "check"]


class CallRecord(Contract):
    """One request to a model. Figures are null where the provider gave none."""

    step: str = ""
    """The key under which it is billed."""
    purpose: Purpose
    task: str = ""
    """With the purpose `check`: `support`, `standing`, `judge`, `questions` or `selection`.

    Empty in other calls, and in old runs.
    """
    turn_id: str | None = None
    """Null for a call that is no part of a turn."""
    model: str
    provider: str
    answered_by: str | None = None
    prompt_tokens: int | None = None
    cached_tokens: int | None = None
    """Those of `prompt_tokens` that the provider's cache served."""
    counted_tokens: int | None = None
    """Our count of a prompt of plain text. The two together calibrate the context meter."""
    completion_tokens: int | None = None
    cost_usd: float | None = None
    assumed_usd: float | None = None
    """What counts against the run's `max_cost_usd`, where the provider gave no figures."""
    first_token_ms: int | None = None
    duration_ms: int
    hit: bool
    """False for repairs, fallbacks, calls after a search, and calls that failed with no output."""
    adjustments: list[Adjustment] = []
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
    protocol: str = "debate"
    """Who speaks when: `debate`, `consult`, `resolve`, `direct` or `change`. More may be added."""
    leads: list[str] = []
    """Seats' labels. The first leads, and the next replaces it if it fails. Empty in a debate."""
    about_turn: str | None = None
    """In `direct`: the earlier turn on which the seat is asked."""
    question: str
    rounds: int
    """The critique rounds asked for, the reviews of `resolve`, or a task's most revisions."""
    web_search: bool = False
    attachments: list[Attachment] = []
    oversized: list[str] = []
    """The IDs of those that are too large for the window. Seats search and read them in parts."""
    project: Snapshot | None = None
    """The one snapshot that all its seats read. In a change, that of the base commit."""
    change: Change | None = None
    template: Template | None = None
    """As it was when the run began. `seats` and `rounds` say what was used in the end."""
    pause: bool = False
    """Whether it waits after each round, the last one too."""
    until_settled: bool = False
    may_ask: bool = False
    max_cost_usd: float | None = None
    prior_art: list[Decision] = []
    """Earlier decisions that the council was shown, as they stood."""
    origin: Origin | None = None
    """Where it was started from, as its client said. Null in a run from before that was kept."""
    status: RunStatus = "queued"
    queue_position: int | None = None
    """From 1, while the run waits for a free place on a busy server."""
    stages: list[Stage] = []
    """In order, with those still to come."""
    gate: Gate | None = None
    """While the run is `waiting`."""
    retries: int = 0
    """How often it has been retried."""
    created_at: datetime
    finished_at: datetime | None = None
    seats: list[Seat]
    """In label order."""
    turns: list[Turn] = []
    """In ID order."""
    sources: list[CitedSource] = []
    """Those that a turn or the result cites, in ID order."""
    source_numbers: SourceNumbers = SourceNumbers()
    steering: list[Steering] = []
    """One for each gate that has been passed."""
    inquiries: list[Inquiry] = []
    judgements: list[Judgement] = []
    skipped: list[str] = []
    """The keys of the steps that `max_cost_usd` left no room for."""
    organizer: str | None = None
    """The model that wrote, or is writing, the result. Null until the rounds are over."""
    checker: str | None = None
    """The model that checked, or is checking, the brief's support. Null if none was asked."""
    conclusion_draft: str = ""
    """The conclusion while it streams, or what had arrived when it was interrupted."""
    conclusion: str | None = None
    """Markdown, in Regular mode, and of `direct` in either mode."""
    result_turn: str | None = None
    """The turn whose text the conclusion begins with. Then no organizer wrote it."""
    open_objections: list[Quote] = []
    """Those that the lead has not met. A conclusion also lists them, after that turn's text."""
    brief: Brief | None = None
    result_sha256: str | None = None
    """Of the conclusion or the brief, as canonical JSON. A decision is bound to it."""
    error: Failure | None = None
    retryable: bool = False
    """Whether the run has ended with enough turns and no result."""
    notices: list[Notice] = []
    calls: list[CallRecord] = []
    usage: Usage = Usage()


ModelId = Annotated[str, Field(max_length=limits.MAX_MODEL_ID_CHARS), CLEANED]
Id = ModelId
_PER_SEAT = Field(min_length=1, max_length=limits.MAX_SEATS)


class NewCouncil(Body):
    models: Annotated[list[ModelId], _PER_SEAT] | None = None
    """One model per seat; a model may sit twice. Left out, the default seats are used.

    The first leads. `direct` seats only that one, and the other protocols need two or more.
    """
    roles: Annotated[list[Id | None], _PER_SEAT] | None = None
    """A role's ID or null for each of `models`, in their order."""
    template: Id | None = None
    """Sets the organizer's focus, and `roles`, `rounds` and `protocol` where they are left out."""
    protocol: Id = "debate"
    """Or `consult`, `resolve`, `direct` or `change`."""
    rounds: int = Field(limits.DEFAULT_ROUNDS, ge=limits.MIN_ROUNDS, le=limits.MAX_ROUNDS)
    """A debate's critique rounds, or the most reviews of `resolve` or revisions of a change's task.

    The last two have 3 if it is left out.
    """
    web_search: bool = False
    """Lets the seats search the web. Needs a login."""
    pause: bool = False
    """Has the run wait after each round. After the last, only the organizer can be steered."""
    until_settled: bool = False
    """Has a judge end a debate once the positions no longer differ. Other protocols ignore it."""
    may_ask: bool = False
    """Lets the seats put questions to the person first. The run then waits at a `question` gate."""
    max_cost_usd: Annotated[float, Field(gt=0, le=limits.MAX_COST_USD)] | None = None
    """The run skips what would take it past this. Every model in it must have a known price."""


class NewPreset(NewCouncil):
    name: Annotated[
        str, Field(min_length=1, max_length=limits.MAX_PRESET_NAME_CHARS), CLEANED, NOT_BLANK
    ]
    """A preset of the same name is replaced."""


class NewRun(NewCouncil):
    question: Annotated[
        str, Field(min_length=1, max_length=limits.MAX_QUESTION_CHARS), CLEANED, NOT_BLANK
    ]
    attachment_ids: Annotated[list[Id], Field(max_length=limits.MAX_ATTACHMENTS_PER_RUN)] = []
    """Files that were uploaded to this chat."""
    prior_art_ids: Annotated[list[Id], Field(max_length=limits.MAX_PRIOR_ART)] = []
    """Decisions of the caller's own, to show to the council."""
    origin: Origin = "api"
    about_turn: Id | None = None
    """For `direct`: a turn of this chat. Its seat answers, in place of `models` and `roles`."""
    patch: Annotated[str, Field(min_length=1, max_length=limits.MAX_PATCH_BYTES)] | None = None
    """For `change`: a diff that was written elsewhere. All seats review it, and none plans."""
    implementers: Annotated[int, Field(ge=1, lt=limits.MAX_SEATS)] = 1
    """For `change`: so many of `models`, from the first, implement. The others review."""


Note = Annotated[str, Field(max_length=limits.MAX_STEERING_CHARS), CLEANED]


class NewSteering(Body):
    note: Note = ""
    to_result: bool = False
    """Skips the remaining rounds."""
    after_round: Annotated[int, Field(ge=-1, le=2 * limits.MAX_ROUNDS)] | None = None
    """The pause that is meant. With it, a repeated request cannot also end the next one."""


class GateAnswer(Body):
    key: Id
    """Of the gate at which the run waits."""
    sha256: Id | None = None
    """The gate's, where it has one."""
    outcome: Literal["accept", "reject", "modify"]
    """`reject` skips the questions, or at a pause the remaining rounds. The others go on.

    At a `plan` or a `patch` gate, `reject` ends the change, and `modify` needs a `note`.
    """
    note: Note = ""
    """A steering note, or one answer to all the questions that `answers` leaves open."""
    answers: Annotated[list[Note], Field(max_length=limits.MAX_QUESTIONS)] = []
    """In the order of the gate's questions. An empty one skips its question."""
