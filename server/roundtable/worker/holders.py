"""Which process holds a run, and how the others know that it is gone."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from filelock import FileLock, Timeout

from roundtable.settings import Settings
from roundtable.storage.columns import is_id, new_id, now
from roundtable.storage.leases import AtWork


@dataclass
class Holder:
    """This process."""

    id: str
    locks: Path | None
    """Over SQLite, each process locks a file here for as long as it lives."""
    patience: timedelta
    watching_since: datetime | None = None
    """When it last connected to the queue. After an outage every heartbeat is old, so each holder
    gets its full time from then on."""

    def may_take(self, run: AtWork) -> bool:
        if run.holder is None or run.holder == self.id:
            return True
        if self.locks is None:
            last_sign = max(run.heartbeat_at, self.watching_since or run.heartbeat_at)
            return last_sign < now() - self.patience
        # The system frees a lock at once when its process dies, and never while it merely sleeps.
        return not is_id(run.holder) or _remove_if_free(self.locks / run.holder)


@contextmanager
def this_process(settings: Settings) -> Iterator[Holder]:
    id_, patience = new_id(), timedelta(seconds=settings.takeover_seconds)
    if settings.database_url:
        yield Holder(id_, None, patience)
        return
    locks = settings.data_dir / "holders"
    locks.mkdir(exist_ok=True)
    # One process at a time, or a new file could be removed before its maker has locked it.
    with FileLock(locks.with_suffix(".lock")):
        for left_behind in locks.iterdir():
            _remove_if_free(left_behind)
        (lock := FileLock(locks / id_)).acquire()
    try:
        yield Holder(id_, locks, patience)
    finally:
        lock.release()
        _remove_if_free(locks / id_)


def _remove_if_free(path: Path) -> bool:
    try:
        with FileLock(path, blocking=False):
            pass
    except Timeout:
        return False
    with suppress(OSError):
        path.unlink()
    return True
