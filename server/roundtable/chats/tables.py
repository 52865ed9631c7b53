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


class ChatWordsRow(SQLModel, table=True):
    """The folded words of a title. It also shows how far the chat's index is up to date."""

    __tablename__ = "chat_words"

    chat_id: str = Field(foreign_key="chat.id", ondelete="CASCADE", primary_key=True)
    title: str
    updated_at: datetime
    """With `title`, as the chat had them when it was indexed."""
    words: str


class QuestionWordsRow(SQLModel, table=True):
    """The folded words of a run's question."""

    __tablename__ = "question_words"

    chat_id: str = Field(foreign_key="chat.id", ondelete="CASCADE", primary_key=True)
    number: int = Field(primary_key=True)
    """The run's."""
    words: str
