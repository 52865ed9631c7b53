"""The operator's limits, and the report of what they remove. Neither holds a chat's text."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from roundtable.settings import Settings

MAX_DAYS = 36_500
BYTES_PER_MB = 10**6


class Policy(BaseModel):
    """Its fields have the names of their settings."""

    keep_traces_days: int | None = None
    keep_chats_days: int | None = None
    max_stored_mb: int | None = None

    @classmethod
    def of(cls, settings: Settings) -> "Policy":
        return cls.model_validate(settings, from_attributes=True)

    @property
    def is_set(self) -> bool:
        return bool(self.keep_traces_days or self.keep_chats_days or self.max_stored_mb)


class Removal(BaseModel):
    chat_id: str
    what: Literal["traces", "chat"]
    reason: Literal["age", "size"]
    last_used_at: datetime
    bytes: int


class Report(BaseModel):
    dry_run: bool
    policy: Policy
    stored_bytes: int | None = None
    """What all chats held beforehand. It and the next are measured only when a size is set."""
    protected_bytes: int | None = None
    removals: list[Removal] = []
    """Oldest first."""
    warning: str | None = None

    @property
    def summary(self) -> str:
        chats = sum(each.what == "chat" for each in self.removals)
        traces, freed = len(self.removals) - chats, sum(each.bytes for each in self.removals)
        verb = "would remove" if self.dry_run else "removed"
        what = f"the traces of {_chats(traces)}, and {_chats(chats)} whole: {megabytes(freed)}"
        summary = f"Retention {verb} {what if self.removals else 'nothing'}."
        if self.stored_bytes is None or self.protected_bytes is None:
            return summary
        stored, protected = megabytes(self.stored_bytes), megabytes(self.protected_bytes)
        return f"{summary} It found {stored}, of which {protected} is protected."


def megabytes(size: int) -> str:
    return f"{size / BYTES_PER_MB:,.2f} MB"


def _chats(count: int) -> str:
    return f"{count:,} chat{'s' * (count != 1)}"
