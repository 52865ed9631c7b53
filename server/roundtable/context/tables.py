from datetime import datetime

from sqlmodel import Field, Index, SQLModel, text

from roundtable.storage.columns import new_id, now

_UNDER_WAY = text("data IS NULL")


class CompactionRow(SQLModel, table=True):
    __tablename__ = "compaction"
    __table_args__ = (
        Index(None, "chat_id", "runs"),
        # The database keeps a chat to one compaction at a time, across all processes.
        Index(
            "ix_compaction_under_way",
            "chat_id",
            unique=True,
            sqlite_where=_UNDER_WAY,
            postgresql_where=_UNDER_WAY,
        ),
    )

    id: str = Field(default_factory=new_id, primary_key=True)
    chat_id: str = Field(foreign_key="chat.id", ondelete="CASCADE")
    runs: int
    """It stands for the chat's runs up to this number."""
    heartbeat_at: datetime = Field(default_factory=now)
    data: str | None = None
    """A `Compaction`, as JSON. None while it is under way; one that fails leaves no row."""
