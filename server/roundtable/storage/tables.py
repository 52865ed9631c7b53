"""Every table. A chat is one aggregate: deleting it deletes all that refers to it."""

from datetime import datetime

from sqlmodel import BigInteger, Column, Field, Index, Integer, SQLModel, UniqueConstraint, text

from roundtable.storage.columns import new_id, now
from roundtable_schemas.accounts import User

IS_ACTIVE = text("status IN ('queued', 'running', 'waiting')")
"""Spelt out, because SQLite uses the index below only for a query that repeats its very words."""
IS_AT_WORK = text(f"{IS_ACTIVE} AND status != 'waiting'")
"""Whether it has a job, or needs one."""
_UNDER_WAY = text("data IS NULL")
_SERIAL = BigInteger().with_variant(Integer, "sqlite")
"""SQLite counts up by itself only in a column of exactly this type."""


class AccountRow(SQLModel, table=True):
    __tablename__ = "account"
    __table_args__ = (UniqueConstraint("issuer", "subject"),)

    id: str = Field(default_factory=new_id, primary_key=True)
    issuer: str
    subject: str
    email: str
    email_verified: bool = False
    created_at: datetime = Field(default_factory=now)
    signed_out_at: datetime | None = None
    """When it last signed out everywhere."""

    def user(self) -> User:
        return User(id=self.id, email=self.email)


class LoginRow(SQLModel, table=True):
    """A token counts only while its row exists, so deleting the row revokes it at once."""

    __tablename__ = "login"

    id: str = Field(default_factory=new_id, primary_key=True)
    account_id: str = Field(foreign_key="account.id", ondelete="CASCADE", index=True)
    created_at: datetime = Field(default_factory=now)
    expires_at: datetime | None = None
    """None for an API token, which lasts until it is revoked."""
    name: str = ""
    api_token_id: str | None = None
    """For a login that was exchanged for an API token, and ends with it."""


class SignInCodeRow(SQLModel, table=True):
    __tablename__ = "sign_in_code"

    sha256: str = Field(primary_key=True)
    account_id: str = Field(foreign_key="account.id", ondelete="CASCADE")
    expires_at: datetime


class KeyRow(SQLModel, table=True):
    __tablename__ = "server_key"

    id: str = Field(default_factory=new_id, primary_key=True)
    purpose: str = Field(unique=True)
    wrapped: bytes
    created_at: datetime = Field(default_factory=now)


class SavedSettingRow(SQLModel, table=True):
    """A provider, or the defaults, as an operator set them in the page."""

    __tablename__ = "saved_setting"

    name: str = Field(primary_key=True)
    sealed: bytes
    """JSON. An address is sealed together with its key, so that neither can be swapped."""
    created_at: datetime = Field(default_factory=now)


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


class TagRow(SQLModel, table=True):
    __tablename__ = "chat_tag"

    chat_id: str = Field(foreign_key="chat.id", ondelete="CASCADE", primary_key=True)
    tag: str = Field(primary_key=True)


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
    """The run's number in the chat."""
    words: str


class RunWordsRow(SQLModel, table=True):
    """The folded words of a run's turns and result."""

    __tablename__ = "run_words"

    chat_id: str = Field(foreign_key="chat.id", ondelete="CASCADE", primary_key=True)
    number: int = Field(primary_key=True)
    """The run's number in the chat."""
    seq: int
    """The run's, when it was indexed."""
    words: str


class RunRow(SQLModel, table=True):
    """What was asked, and who may write. All that happened since is in the run's events."""

    __tablename__ = "run"
    __table_args__ = (
        UniqueConstraint("chat_id", "number"),
        UniqueConstraint("chat_id", "idempotency_key"),
        # The database, not a check before the insert, keeps a chat to one active run.
        Index(
            "ix_run_active",
            "chat_id",
            unique=True,
            sqlite_where=IS_ACTIVE,
            postgresql_where=IS_ACTIVE,
        ),
    )

    id: str = Field(primary_key=True)
    chat_id: str = Field(foreign_key="chat.id", ondelete="CASCADE")
    number: int
    """Its place in the chat, from 1."""
    idempotency_key: str | None = None
    mode: str
    question: str
    rounds: int
    seats: str
    """JSON."""
    options: str = Field(default="{}", sa_column_kwargs={"server_default": "{}"})
    """The rest of what was asked, as JSON."""
    created_at: datetime

    status: str = "queued"
    stop: bool = False
    epoch: int = 0
    """Goes up each time a job takes the run. A job with an older one can no longer write."""
    seq: int = 0
    heartbeat_at: datetime = Field(default_factory=now)
    """When it was last saved, or else when it joined the queue."""
    holder: str | None = None
    """The process that has its lease, or is about to take it. None while it is free to take."""
    leases: int = Field(default=0, sa_column_kwargs={"name": "claims", "server_default": "0"})
    """How many jobs in a row have taken it without finishing a call."""
    reservation_id: str | None = None


class PathLockRow(SQLModel, table=True):
    """A task's hold on all its paths in one repository."""

    __tablename__ = "path_lock"
    # A fence must not come back: its last holder could then renew or release the new lock.
    __table_args__ = ({"sqlite_autoincrement": True},)

    fence: int = Field(default=None, sa_column=Column(_SERIAL, primary_key=True))
    repository: str
    run_id: str = Field(foreign_key="run.id", ondelete="CASCADE", index=True)
    epoch: int
    task_id: str
    paths: str
    """JSON."""
    expires_at: datetime


class EventRow(SQLModel, table=True):
    __tablename__ = "event"

    run_id: str = Field(foreign_key="run.id", ondelete="CASCADE", primary_key=True)
    seq: int = Field(primary_key=True)
    epoch: int
    delta_of: str | None = None
    """For a delta, the turn or draft that it extends. It is deleted when that is replaced."""
    data: str
    """JSON, exactly as it is streamed."""


class TraceRow(SQLModel, table=True):
    """One call's messages and reply."""

    __tablename__ = "trace"

    run_id: str = Field(foreign_key="run.id", ondelete="CASCADE", primary_key=True)
    number: int = Field(primary_key=True)
    """Its place in the run's `calls`, from 0."""
    data: str
    """JSON, with the key of a part in place of each text."""


class PartRow(SQLModel, table=True):
    """A text that any number of a chat's traces hold."""

    __tablename__ = "part"

    chat_id: str = Field(foreign_key="chat.id", ondelete="CASCADE", primary_key=True)
    key: str = Field(primary_key=True)
    """A hash of the text."""
    text: str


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


class PictureRow(SQLModel, table=True):
    """A page of a file that could not be read with confidence."""

    __tablename__ = "picture"

    attachment_id: str = Field(foreign_key="attachment.id", ondelete="CASCADE", primary_key=True)
    number: int = Field(primary_key=True)
    """Its place in the attachment's `pictures`, from 1."""
    tokens: int
    media_type: str
    data: bytes


class SnapshotRow(SQLModel, table=True):
    """Unlike the rest of a chat, it is too large to go in one transaction, and so is swept."""

    __tablename__ = "snapshot"
    # An ID must not come back: a second sweep of the old snapshot would delete the new one.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: int = Field(default=None, sa_column=Column(_SERIAL, primary_key=True))
    owner_id: str = Field(index=True)
    chat_id: str | None = Field(foreign_key="chat.id", ondelete="SET NULL", index=True)
    """None once it is no longer wanted."""
    sha256: str
    state: str = "writing"
    """Then `current`, while it is the chat's project, and then `earlier`."""
    used: bool = False
    """Whether a run has it. If not, it goes when it is replaced."""
    stored_bytes: int
    """Without its texts."""
    created_at: datetime = Field(default_factory=now)
    details: str
    """A `Snapshot`, as JSON. The next two are its `SnapshotReport` and its changed files."""
    report: str
    diff: str


class SnapshotTextRow(SQLModel, table=True):
    """The text of a file, once for all the snapshots of an account."""

    __tablename__ = "snapshot_text"
    __table_args__ = (UniqueConstraint("owner_id", "sha256"),)

    id: int = Field(default=None, sa_column=Column(_SERIAL, primary_key=True))
    owner_id: str
    sha256: str
    size_bytes: int
    text: str


class SnapshotFileRow(SQLModel, table=True):
    __tablename__ = "snapshot_file"

    snapshot_id: int = Field(foreign_key="snapshot.id", primary_key=True, sa_type=BigInteger)
    path: str = Field(primary_key=True)
    text_id: int = Field(foreign_key="snapshot_text.id", index=True, sa_type=BigInteger)


class CompactionRow(SQLModel, table=True):
    __tablename__ = "compaction"
    __table_args__ = (
        Index(None, "chat_id", "runs"),
        # The database keeps a chat to one compaction at a time, across all processes.
        Index(
            "ix_compaction_under_way",
            "chat_id",
            unique=True,
            sqlite_where=_UNDER_WAY,
            postgresql_where=_UNDER_WAY,
        ),
    )

    id: str = Field(default_factory=new_id, primary_key=True)
    chat_id: str = Field(foreign_key="chat.id", ondelete="CASCADE")
    runs: int
    """It stands for the chat's runs up to this number."""
    heartbeat_at: datetime = Field(default_factory=now)
    data: str | None = None
    """A `Compaction`, as JSON. None while it is under way; one that fails leaves no row."""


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


class PresetRow(SQLModel, table=True):
    __tablename__ = "preset"
    __table_args__ = (UniqueConstraint("owner_id", "name"),)

    id: str = Field(primary_key=True)
    owner_id: str = Field(foreign_key="account.id", ondelete="CASCADE")
    name: str
    data: str
    """The whole preset, as JSON."""


class ShareRow(SQLModel, table=True):
    """Revoking deletes it. A later share has a new ID, and so a new token."""

    __tablename__ = "share"

    id: str = Field(default_factory=new_id, primary_key=True)
    chat_id: str = Field(foreign_key="chat.id", ondelete="CASCADE", unique=True)
    token_sha256: str = Field(unique=True)
    key_id: str
    """The key that sealed the snapshot."""
    sealed_snapshot: bytes


class UsageRow(SQLModel, table=True):
    """What one call cost. It holds no text, and outlives its chat."""

    __tablename__ = "usage"
    __table_args__ = (Index(None, "owner_id", "called_at"),)

    id: str = Field(primary_key=True)
    """The same for the same call, so that none is counted twice."""
    owner_id: str | None = Field(foreign_key="account.id", ondelete="SET NULL")
    """None for a guest, or an account that is gone."""
    called_at: datetime = Field(index=True)
    model: str
    prompt_tokens: int = Field(sa_type=BigInteger)
    completion_tokens: int = Field(sa_type=BigInteger)
    cost_usd: float | None = None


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


# A statement on these skips the ORM, which costs several times as much as a query by key.
ACCOUNTS = SQLModel.metadata.tables["account"]
CHATS = SQLModel.metadata.tables["chat"]
RUNS = SQLModel.metadata.tables["run"]
EVENTS = SQLModel.metadata.tables["event"]
TAGS = SQLModel.metadata.tables["chat_tag"]
SHARES = SQLModel.metadata.tables["share"]
SNAPSHOTS = SQLModel.metadata.tables["snapshot"]
COMPACTIONS = SQLModel.metadata.tables["compaction"]
