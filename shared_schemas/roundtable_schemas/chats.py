"""A conversation: runs in one mode."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from roundtable_schemas import limits
from roundtable_schemas.base import CLEANED, NOT_BLANK, Body, Contract
from roundtable_schemas.context import Compaction
from roundtable_schemas.decisions import Decision
from roundtable_schemas.projects import GitRevision, ProjectId, Snapshot
from roundtable_schemas.runs import Id, Mode, Run

ContextNote = Annotated[str, Field(max_length=limits.MAX_QUESTION_CHARS), CLEANED]
Title = Annotated[str, Field(min_length=1, max_length=limits.MAX_TITLE_CHARS), CLEANED, NOT_BLANK]
Tag = Annotated[str, Field(min_length=1, max_length=limits.MAX_TAG_CHARS), CLEANED, NOT_BLANK]
Tags = Annotated[list[Tag], Field(max_length=limits.MAX_TAGS_PER_CHAT)]


class Match(Contract):
    """Where a search found its words, if that was in what the models wrote."""

    run_id: str
    turn_id: str | None
    """Null for the conclusion or the brief."""
    excerpt: str


class ChatSummary(Contract):
    id: str
    mode: Mode
    title: str
    """Taken from the first question unless it was set. Empty before either."""
    running: bool = False
    """Whether it has an active run, which may be one that waits."""
    waiting: bool = False
    """Whether that run waits for the person."""
    shared: bool = False
    tags: list[str] = []
    match: Match | None = None
    """Only in the results of a search."""
    created_at: datetime
    updated_at: datetime


class Chat(ChatSummary):
    context_note: str
    """Given to the seats and the organizer in every call of this chat."""
    saved: bool
    """False for a guest's chat, which lives in memory and expires."""
    runs: list[Run] = []
    """Oldest first."""
    earlier_runs: int = 0
    """How many runs before these were left out, because only the `latest` were asked for."""
    project: Snapshot | None = None
    """The latest snapshot of the project that its next question is about."""
    compaction: Compaction | None = None
    decisions: list[Decision] = []
    """On all its runs, oldest first. A run's last one stands."""


class RunPage(Contract):
    items: list[Run]
    """Oldest first."""
    earlier_runs: int
    """How many of the chat's runs come before these."""


class ChatPage(Contract):
    items: list[ChatSummary]
    """Most recently used first, unless those that wait were asked to be."""
    next_cursor: str | None


ChatState = Literal["waiting", "running", "completed", "stopped", "failed"]
DecisionFilter = Literal["any", "none", "accept", "reject", "modify"]


class ChatQuery(Body):
    """The query of `GET /chats`. A chat must meet all that is given."""

    q: Annotated[str, Field(max_length=200)] = ""
    """Words of its title, questions, turns, conclusions and briefs."""
    tag: Tags = []
    mode: Mode | None = None
    protocol: Id | None = None
    """Of any of its runs."""
    project: Id | None = None
    """The name of a project that it has, or that one of its runs read."""
    state: ChatState | None = None
    """Of its last run. A queued one counts as `running`."""
    decision: DecisionFilter | None = None
    """The outcome of a decision that stands."""
    waiting_first: bool = False
    cursor: Annotated[str, Field(max_length=200)] = ""
    limit: Annotated[int, Field(ge=1, le=limits.MAX_PAGE_SIZE)] = 50


class Count(Contract):
    name: str
    chats: int


class ChatFilters(Contract):
    """The values that the caller's chats have. Each list has its 200 commonest at most."""

    tags: list[Count]
    protocols: list[Count]
    projects: list[Count]
    waiting: int
    """How many chats wait for the person."""


class NewChat(Body):
    mode: Mode
    context_note: ContextNote | None = None
    project_id: ProjectId | None = None
    """One of `GET /projects`, for operators."""
    diff: GitRevision | None = None
    """With `project_id`: the branch, tag or commit to compare the folder with."""


class ChatChanges(Body):
    """A field that is left out or null stays as it is. An empty note removes the note."""

    title: Title | None = None
    context_note: ContextNote | None = None
    tags: Tags | None = None
    """In place of those that it has. They need a login, and are kept in lower case."""
