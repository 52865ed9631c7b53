from datetime import datetime

from sqlmodel import Field, Index, SQLModel

from roundtable.storage.columns import new_id, now


class ChatRow(SQLModel, table=True):
    __tablename__ = "chat"
    __table_args__ = (Index(None, "owner_id", "updated_at", "id"),)

    id: str = Field(default_factory=new_id, primary_key=True)
    owner_id: str | None = Field(foreign_key="account.id", ondelete="CASCADE")
    """None only in the guests' store."""
    mode: str
    title: str = ""
    context_note: str = ""
    created_at: datetime = Field(default_factory=now)
    updated_at: datetime = Field(default_factory=now)
