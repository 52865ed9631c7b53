"""Logs as JSON lines, with the request and the run that they are about, and no chat text."""

import json
import logging
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from pathlib import PurePath

_about: ContextVar[dict[str, str] | None] = ContextVar("about", default=None)

_EXTRAS = ("method", "route", "status", "duration_ms", "hits")
_GUEST_ID_CHARS = 8


def note_request(request_id: str) -> None:
    _about.set({"request_id": request_id})


def note_run(run_id: str, *, saved: bool) -> None:
    """A guest run's ID is the key to its chat, so only its start is logged."""
    if (about := _about.get()) is None:
        _about.set(about := {})
    about["run_id"] = run_id if saved else f"guest-{run_id[:_GUEST_ID_CHARS]}"


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            # Only the first line: on the next, asyncio quotes the error of a task that failed.
            "message": record.getMessage().strip().partition("\n")[0],
            **(_about.get() or {}),
            **{name: getattr(record, name) for name in _EXTRAS if hasattr(record, name)},
        }
        if record.exc_info and (error := record.exc_info[1]):
            # Not the error's own words: those of a parser or a database quote what they refused.
            line["error"] = type(error).__name__
            line["stack"] = [
                f"{'/'.join(PurePath(frame.filename).parts[-2:])}:{frame.lineno} {frame.name}"
                for frame in traceback.extract_tb(error.__traceback__)
            ]
        return json.dumps(line)
