"""Everything that the server holds about one account."""

from roundtable_schemas.accounts import ApiToken, User
from roundtable_schemas.attachments import AttachmentText
from roundtable_schemas.base import Contract
from roundtable_schemas.chats import Chat
from roundtable_schemas.presets import Preset
from roundtable_schemas.shares import SharedChat


class ExportedChat(Chat):
    snapshot: SharedChat | None
    """What its share link shows. The link itself is left out, as tokens are."""
    attachments: list[AttachmentText] = []


class AccountExport(Contract):
    version: int = 1
    user: User
    issuer: str
    subject: str
    api_tokens: list[ApiToken]
    presets: list[Preset] = []
    chats: list[ExportedChat]
