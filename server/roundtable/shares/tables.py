from sqlmodel import Field, SQLModel

from roundtable.storage.columns import new_id


class ShareRow(SQLModel, table=True):
    """Revoking deletes it. A later share has a new ID, and so a new token."""

    __tablename__ = "share"

    id: str = Field(default_factory=new_id, primary_key=True)
    chat_id: str = Field(foreign_key="chat.id", ondelete="CASCADE", unique=True)
    token_sha256: str = Field(unique=True)
    key_id: str
    """The key that sealed the snapshot."""
    sealed_snapshot: bytes
