from datetime import datetime

from sqlmodel import Field, SQLModel


class AllowanceRow(SQLModel, table=True):
    __tablename__ = "allowance"

    key: str = Field(primary_key=True)
    """Whose it is, as an HMAC, and for which day."""
    spent: int = 0
    expires_at: datetime | None = Field(default=None, index=True)
    """None for a guest's, which is for life."""


class ReservationRow(SQLModel, table=True):
    """Hits held for a run. Its job keeps renewing it, so after a crash they come back."""

    __tablename__ = "reservation"

    id: str = Field(primary_key=True)
    key: str = Field(foreign_key="allowance.key", ondelete="CASCADE", primary_key=True, index=True)
    hits: int
    settled: int = 0
    """How many of them have been moved to the allowance's `spent`."""
    expires_at: datetime
