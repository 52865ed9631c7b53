from datetime import datetime

from sqlmodel import Field, SQLModel

from roundtable.storage.columns import now


class AttachmentRow(SQLModel, table=True):
    """What was read out of a file. The file itself is not kept."""

    __tablename__ = "attachment"

    id: str = Field(primary_key=True)
    chat_id: str = Field(foreign_key="chat.id", ondelete="CASCADE", index=True)
    details: str
    """An `Attachment`, as JSON."""
    stored_bytes: int
    used: bool = Field(default=False, index=True)
    """Whether a run has it. Until then it can be removed, and it expires."""
    created_at: datetime = Field(default_factory=now)
    image_type: str | None = None
    # Last, so that SQLite reads the columns above without paging through these.
    image: bytes | None = None
    text: str
