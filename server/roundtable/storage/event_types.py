"""Picks stored events by their type, in SQL."""

from sqlalchemy import ColumnElement, Text, cast

from roundtable.storage.tables import EventRow

EVENT_TEXT = cast(EventRow.data, Text)


def has_type(name: str) -> ColumnElement[bool]:
    """The type is an event's first key. Read as JSON, one damaged row would fail the query."""
    return EVENT_TEXT.startswith(f'{{"type":"{name}"')
