from datetime import datetime

from sqlmodel import Field, Index, SQLModel


class DecisionRow(SQLModel, table=True):
    """Never updated. It goes only with its chat."""

    __tablename__ = "decision"
    __table_args__ = (Index(None, "owner_id", "created_at"),)

    id: str = Field(primary_key=True)
    owner_id: str
    chat_id: str = Field(foreign_key="chat.id", ondelete="CASCADE", index=True)
    run_id: str
    question: str
    answer: str
    outcome: str
    text: str
    result_sha256: str
    supersedes: str | None = Field(index=True, unique=True)
    created_at: datetime


class TermRow(SQLModel, table=True):
    """The full-text index of the decisions that stand. A search first adds those that are new."""

    __tablename__ = "decision_term"

    owner_id: str = Field(primary_key=True)
    term: str = Field(primary_key=True)
    decision_id: str = Field(
        foreign_key="decision.id", ondelete="CASCADE", primary_key=True, index=True
    )
