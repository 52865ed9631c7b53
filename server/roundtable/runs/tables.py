from datetime import datetime

from sqlmodel import Field, Index, SQLModel, UniqueConstraint, text

from roundtable.storage.columns import now

IS_ACTIVE = text("status IN ('queued', 'running', 'waiting')")
"""Spelt out, because SQLite uses the index below only for a query that repeats its very words."""
IS_AT_WORK = text(f"{IS_ACTIVE} AND status != 'waiting'")
"""Whether it has a job, or needs one."""


class RunRow(SQLModel, table=True):
    """What was asked, and who may write. All that happened since is in the run's events."""

    __tablename__ = "run"
    __table_args__ = (
        UniqueConstraint("chat_id", "number"),
        UniqueConstraint("chat_id", "idempotency_key"),
        # The database, not a check before the insert, keeps a chat to one active run.
        Index(
            "ix_run_active",
            "chat_id",
            unique=True,
            sqlite_where=IS_ACTIVE,
            postgresql_where=IS_ACTIVE,
        ),
    )

    id: str = Field(primary_key=True)
    chat_id: str = Field(foreign_key="chat.id", ondelete="CASCADE")
    number: int
    """Its place in the chat, from 1."""
    idempotency_key: str | None = None
    mode: str
    question: str
    rounds: int
    seats: str
    """JSON."""
    options: str = Field(default="{}", sa_column_kwargs={"server_default": "{}"})
    """The rest of what was asked, as JSON."""
    created_at: datetime

    status: str = "queued"
    stop: bool = False
    epoch: int = 0
    """Goes up each time a job takes the run. A job with an older one can no longer write."""
    seq: int = 0
    heartbeat_at: datetime = Field(default_factory=now)
    holder: str | None = None
    """The process whose job has it, or is about to. None once it is handed over."""
    claims: int = Field(default=0, sa_column_kwargs={"server_default": "0"})
    """How many jobs in a row have taken it without finishing a call."""
    reservation_id: str | None = None


class EventRow(SQLModel, table=True):
    __tablename__ = "event"

    run_id: str = Field(foreign_key="run.id", ondelete="CASCADE", primary_key=True)
    seq: int = Field(primary_key=True)
    epoch: int
    delta_of: str | None = None
    """For a delta, the turn or draft that it extends. It is deleted when that is replaced."""
    data: str
    """JSON, exactly as it is streamed."""


class TraceRow(SQLModel, table=True):
    """One call's messages and reply."""

    __tablename__ = "trace"

    run_id: str = Field(foreign_key="run.id", ondelete="CASCADE", primary_key=True)
    number: int = Field(primary_key=True)
    """Its place in the run's `calls`, from 0."""
    data: str
    """JSON, with the key of a part in place of each text."""


class PartRow(SQLModel, table=True):
    """A text that any number of a chat's traces hold."""

    __tablename__ = "part"

    chat_id: str = Field(foreign_key="chat.id", ondelete="CASCADE", primary_key=True)
    key: str = Field(primary_key=True)
    """A hash of the text."""
    text: str
