from roundtable.storage.attachments import AttachmentStore
from roundtable.storage.chats import ChatStore
from roundtable.storage.compactions import CompactionStore
from roundtable.storage.database import Database
from roundtable.storage.decisions import DecisionStore
from roundtable.storage.runs import RunStore
from roundtable.storage.traces import TraceStore


class Stores:
    """The chats and runs of one database."""

    def __init__(self, database: Database, holder: str, *, is_saved: bool) -> None:
        self.database = database
        self.chats = ChatStore(database)
        self.runs = RunStore(database, holder, is_saved=is_saved)
        self.attachments = AttachmentStore(database)
        self.compactions = CompactionStore(database)
        self.decisions = DecisionStore(database)
        self.traces = TraceStore(database)
