"""A conversation: runs in one mode."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from roundtable_schemas import limits
from roundtable_schemas.base import CLEANED, NOT_BLANK, Body, Contract
from roundtable_schemas.context import Compaction
from roundtable_schemas.decisions import Decision
from roundtable_schemas.projects import GitRevision, ProjectId, Snapshot
from roundtable_schemas.runs import Mode, Run

ContextNote = Annotated[str, Field(max_length=limits.MAX_QUESTION_CHARS), CLEANED]
Title = Annotated[str, Field(min_length=1, max_length=limits.MAX_TITLE_CHARS), CLEANED, NOT_BLANK]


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
    created_at: datetime
    updated_at: datetime


class Chat(ChatSummary):
    context_note: str
    """Given to the seats and the organizer in every call of this chat."""
    saved: bool
    """False for a guest's chat, which lives in memory and expires."""
    runs: list[Run] = []
    """Oldest first."""
    project: Snapshot | None = None
    """The latest snapshot of the project that its next question is about."""
    compaction: Compaction | None = None
    decisions: list[Decision] = []
    """On all its runs, oldest first. A run's last one stands."""


class ChatPage(Contract):
    items: list[ChatSummary]
    """Most recently used first."""
    next_cursor: str | None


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
