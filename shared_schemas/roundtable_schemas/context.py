"""How full a chat is, and the summary that makes room in it."""

from datetime import datetime

from roundtable_schemas.base import Contract
from roundtable_schemas.runs import Usage


class Context(Contract):
    """The largest prompt and reply of the next run. All in tokens."""

    used_tokens: int
    """The sum of the three parts below."""
    limit_tokens: int
    """The smallest window among the seats and the organizer."""
    compact_at: int
    reject_at: int
    history_tokens: int
    """The context note, the summary and the runs since, with their files."""
    attachment_tokens: int
    """The files that were named in the request."""
    oversized: list[str] = []
    """The IDs of those that are too large for the window, and so do not count."""
    reserved_tokens: int
    """The instructions, any question, and what the rounds, searches and result will add."""
    limited_by: str
    """The model with that window."""
    compactable_tokens: int
    """About how much the server can free by compacting before it would refuse a question."""
    can_compact: bool
    """Whether "compact now" has runs to fold. The latest run always stays."""
    compacting: bool


class Compaction(Contract):
    """Models read this in place of the chat's first runs. The runs themselves are kept."""

    runs: int
    """How many runs it stands for."""
    summary: str
    """Markdown."""
    files: list[str]
    """The names of those runs' attachments, which models no longer get."""
    model: str
    usage: Usage
    created_at: datetime
