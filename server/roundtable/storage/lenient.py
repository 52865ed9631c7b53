"""Reads a column of text in a bulky query, even if a row of it is damaged."""

from typing import Any

from sqlalchemy import ColumnElement, Dialect, LargeBinary, Text, TypeDecorator, cast


class _Decoded(TypeDecorator[str]):
    impl = LargeBinary
    cache_ok = True

    def process_result_value(self, value: Any, dialect: Dialect) -> str:
        return str(value, errors="replace")


def leniently(column: str) -> ColumnElement[str]:
    """From SQLite it comes as bytes, since one that is not UTF-8 would fail the whole query."""
    return cast(column, Text().with_variant(_Decoded(), "sqlite"))
