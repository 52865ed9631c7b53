"""Frozen, public copies of chats."""

from datetime import datetime

from roundtable_schemas.base import Contract
from roundtable_schemas.runs import Mode, Run


class SharedChat(Contract):
    title: str
    mode: Mode
    shared_at: datetime
    includes_files: bool = False
    """Whether the cited passages of attached files have their text.

    Without it, each `diff` and `log` of a change is empty too.
    """
    runs: list[Run]
    """The runs that had ended, without their real IDs, reasoning, calls, costs or error details."""


class Share(Contract):
    token: str
    url: str
    shared_at: datetime
    includes_files: bool = False
    outdated: bool
    """Whether the chat has moved on since its snapshot."""


class Sharing(Contract):
    share: Share | None
    preview: SharedChat
    """Exactly what sharing or updating would make public now."""
    preview_digest: str
    """Pass it when sharing, to be refused if the chat has changed since this preview."""
