"""What can be taken away: one chat, or everything that the server holds about an account."""

from datetime import datetime
from typing import Any, Literal

from roundtable_schemas.accounts import ApiToken, User
from roundtable_schemas.attachments import AttachmentText
from roundtable_schemas.base import Contract
from roundtable_schemas.chats import Chat
from roundtable_schemas.presets import Preset
from roundtable_schemas.projects import SnapshotReport
from roundtable_schemas.shares import SharedChat

ExportFormat = Literal["md", "txt", "json", "pdf", "docx"]


class ChatExport(Contract):
    format: Literal["roundtable-chat"] = "roundtable-chat"
    version: int = 1
    """Fields may be added without a new version."""
    exported_at: datetime
    chat: Chat


class ExportedSnapshot(SnapshotReport):
    texts: dict[str, str]
    """By each file's path, its key in the account's `project_texts`."""
    changed_files: list[dict[str, Any]]
    """Those of the diff, each with its `path`, `status`, `hunks` and `old_path`."""


class ExportedChat(Chat):
    snapshot: SharedChat | None
    """What its share link shows. The link itself is left out, as tokens are."""
    attachments: list[AttachmentText] = []
    project_snapshots: list[ExportedSnapshot] = []


class AccountExport(Contract):
    version: int = 1
    user: User
    issuer: str
    subject: str
    api_tokens: list[ApiToken]
    presets: list[Preset] = []
    chats: list[ExportedChat]
    project_texts: dict[str, str] = {}
    """The text of the projects' files, once each, by its SHA-256."""
