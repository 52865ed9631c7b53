"""The order of a list of chats, and the cursors that page through it."""

import base64
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, exists, tuple_
from sqlmodel import col, select

from roundtable.errors import InvalidRequest
from roundtable.storage.chat_filters import WAITING_CHATS
from roundtable.storage.columns import is_id, now
from roundtable.storage.event_types import has_type
from roundtable.storage.tables import ChatRow, EventRow, RunRow
from roundtable_schemas.chats import ChatSummary
from roundtable_schemas.problems import FieldError

_POSITION = col(ChatRow.updated_at), col(ChatRow.id)
NEWEST_FIRST = [column.desc() for column in _POSITION]

_WAITING, _REST = "waiting", "rest"

_WAITS, _GOES_ON = has_type("run.waiting"), has_type("run.continued")
_ENDED_AT_A_GATE = (
    select(_WAITS)
    .where(EventRow.run_id == RunRow.id, _WAITS | _GOES_ON)
    .order_by(col(EventRow.seq).desc())
    .limit(1)
    .scalar_subquery()
)


@dataclass(frozen=True)
class Order:
    """What is left of a list. With `waiting_first` it has two sections, each newest first."""

    began_at: datetime | None
    """With `waiting_first`: when the first page was read."""
    section: str
    after: tuple[datetime, str] | None = None

    @classmethod
    def of(cls, cursor: str, *, waiting_first: bool) -> "Order":
        if not cursor:
            return cls(now(), _WAITING) if waiting_first else cls(None, _REST)
        try:
            moment, chat_id, *more = base64.urlsafe_b64decode(cursor).decode().split(" ")
            if is_id(chat_id) and not (more or waiting_first):
                return cls(None, _REST, (_in_utc(moment), chat_id))
            section, began_at = more
            if is_id(chat_id) and waiting_first and section in (_WAITING, _REST):
                return cls(_in_utc(began_at), section, (_in_utc(moment), chat_id))
        except ValueError:
            pass
        message = "must be the next_cursor of an earlier page of the same list."
        raise InvalidRequest(FieldError(field="cursor", message=message))

    def sections(self) -> dict[str, list[ColumnElement[bool]]]:
        """The conditions for the chats that are left, section by section."""
        later = [tuple_(*_POSITION) < self.after] if self.after else []
        if self.began_at is None:
            return {_REST: later}
        # Sections go by what waited when the first page was read. Otherwise a chat that has begun
        # to wait since would be missed, and one that has been stopped would come twice.
        saved_since = col(RunRow.heartbeat_at) > self.began_at
        waited: ColumnElement[bool] = col(ChatRow.id).in_(WAITING_CHATS.where(~saved_since))
        if not self.after:
            return {_WAITING: [waited], _REST: [~waited]}
        stopped = col(RunRow.chat_id) == ChatRow.id, col(RunRow.stop), saved_since
        waited |= exists().where(*stopped, _ENDED_AT_A_GATE)
        if self.section == _REST:
            return {_REST: [~waited, *later]}
        # One that has been answered since would otherwise come again, at the head of the rest.
        unused = col(ChatRow.updated_at) <= self.began_at
        return {_WAITING: [waited, *later], _REST: [~waited, unused]}

    def cursor(self, section: str, last: ChatSummary) -> str:
        parts = [last.updated_at.isoformat(), last.id]
        if self.began_at:
            parts += [section, self.began_at.isoformat()]
        return base64.urlsafe_b64encode(" ".join(parts).encode()).decode()


def _in_utc(written: str) -> datetime:
    if (moment := datetime.fromisoformat(written)).utcoffset() != timedelta():
        raise ValueError("A cursor's times are in UTC.")
    return moment
