from roundtable.storage.attachments import AttachmentStore
from roundtable.storage.chats import ChatStore
from roundtable.storage.compactions import CompactionStore
from roundtable.storage.database import Database
from roundtable.storage.decisions import DecisionStore
from roundtable.storage.history import HistoryStore
from roundtable.storage.leases import LeaseStore
from roundtable.storage.path_locks import LockStore
from roundtable.storage.runs import RunStore
from roundtable.storage.snapshots import SnapshotStore
from roundtable.storage.traces import TraceStore
from roundtable.storage.usage import UsageStore
from roundtable.storage.writer import Writer


class Stores:
    """The chats and runs of one database."""

    def __init__(
        self,
        database: Database,
        holder: str,
        *,
        is_saved: bool,
        is_queued: bool = False,
        usage: UsageStore | None = None,
    ) -> None:
        self.is_saved = is_saved
        self.is_queued = is_queued
        """Whether its runs go to the shared queue, and not straight to this process's worker."""
        self.database = database
        self.chats = ChatStore(database)
        self.runs = RunStore(database, None if is_queued else holder)
        self.history = HistoryStore(database, self.runs)
        self.leases = LeaseStore(database, self.runs, holder)
        self.locks = LockStore(database)
        self.writer = Writer(database)
        self.attachments = AttachmentStore(database)
        self.snapshots = SnapshotStore(database)
        self.compactions = CompactionStore(database)
        self.decisions = DecisionStore(database)
        self.traces = TraceStore(database)
        self.usage = usage or UsageStore(database)
        """The guests' stores are given that of the saved database."""
