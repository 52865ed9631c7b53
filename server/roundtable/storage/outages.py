"""Tells why a database fails: a full disk, another outage, or the statement itself."""

import errno
import logging
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy.exc import InterfaceError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from roundtable.errors import DatabaseAway, DiskFull
from roundtable.storage.sqlite import primary_code

logger = logging.getLogger(__name__)

ROOM_BYTES = 4 * 2**20
"""A disk with less counts as full. It is more than SQLite's cache, so a trial write reaches it."""
REPEAT_AFTER_SECONDS = 60

_PASSING_STATES = ("08", "25P03", "25006", "40", "53", "57")
"""A lost connection, a standby, a deadlock, a lack of resources, a shutdown."""
_DISK_FULL_STATE = "53100"
_FULL = "The database's disk is full. Nothing is saved until there is room on it."


class Outages:
    """One database's. Every job and request meets the same outage, and the log says it once."""

    def __init__(self, folder: Path | None) -> None:
        """`folder` is SQLite's. PostgreSQL's disk is known only by its errors."""
        self.disk_is_full = False
        self._folder = folder
        self._logged_at: dict[str, float] = {}

    @contextmanager
    def named(self) -> Iterator[None]:
        """Turns what trying again can mend into `DatabaseAway`, or its kind `DiskFull`."""
        try:
            yield
        except Exception as error:
            if self.is_from_a_full_disk(error):
                raise self.found_full() from error
            if _may_pass(error):
                self._log(f"The database is not answering ({_name(error)}).")
                raise DatabaseAway from error
            raise

    def is_from_a_full_disk(self, error: BaseException) -> bool:
        cause = _unwrapped(error)
        if isinstance(cause, sqlite3.OperationalError):
            # With no room for its index of the log, SQLite reports a mere I/O error.
            code = primary_code(cause)
            is_io = code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
            return code == sqlite3.SQLITE_FULL or (is_io and self.folder_is_full())
        return _state(cause) == _DISK_FULL_STATE or lacks_space(cause)

    def folder_is_full(self) -> bool:
        with suppress(OSError):
            # Some network file systems report no size at all.
            if self._folder and (usage := shutil.disk_usage(self._folder)).total:
                return usage.free < ROOM_BYTES
        return False

    def found_full(self) -> DiskFull:
        self.disk_is_full = True
        self._log(_FULL)
        return DiskFull()

    def found_room(self) -> None:
        self.disk_is_full = False
        if self._logged_at.pop(_FULL, None) is not None:
            logger.warning("The database's disk has room again.")

    def _log(self, message: str) -> None:
        last = self._logged_at.get(message)
        if last is None or time.monotonic() - last > REPEAT_AFTER_SECONDS:
            self._logged_at[message] = time.monotonic()
            logger.error(message)


def lacks_space(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def _may_pass(error: BaseException) -> bool:
    return (
        isinstance(error, OSError | OperationalError | InterfaceError | PoolTimeout)
        or getattr(error, "connection_invalidated", False)
        or _state(_unwrapped(error)).startswith(_PASSING_STATES)
    )


def _unwrapped(error: BaseException) -> BaseException:
    """asyncpg's errors come bare while it connects, and wrapped from then on."""
    return getattr(error, "orig", None) or error


def _state(cause: BaseException) -> str:
    return getattr(cause, "sqlstate", None) or ""


def _name(error: BaseException) -> str:
    """Not its message, which may quote what was being stored."""
    cause = _unwrapped(error)
    return getattr(cause, "sqlite_errorname", None) or _state(cause) or type(cause).__name__
