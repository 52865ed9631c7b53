"""Reads a request's body, at a cost in proportion to what a real one holds."""

import json
from collections.abc import AsyncGenerator
from typing import Any

from litestar.exceptions import InternalServerException

from roundtable.errors import InvalidRequest, Refusal
from roundtable.web.problems import AnyRequest
from roundtable_schemas import limits
from roundtable_schemas.problems import FieldError

MAX_FORM_PARTS = 20
BODY_VALUES = "max_body_values"
"""The option in which a route states its own limit on the values in a body."""


class LimitedRequest(AnyRequest):
    async def stream(self) -> AsyncGenerator[bytes, None]:
        try:
            async for chunk in super().stream():
                yield chunk
        except InternalServerException:
            # Litestar's name for a client that has gone, which is no fault of the server's.
            raise Refusal("The client left before it had sent its request.") from None

    async def json(self) -> Any:
        """Litestar's decoder refuses a lone surrogate, which a browser sends for half an emoji."""
        body = await self.body()
        most = self.route_handler.opt.get(BODY_VALUES, limits.MAX_BODY_VALUES)
        try:
            text = body.decode(json.detect_encoding(body), "surrogatepass")
            # Before parsing: each value becomes an object, and may then become an error.
            if has_more_values(text, most):
                message = f"must have at most {most:,} values in all."
                raise InvalidRequest(FieldError(field="body", message=message, limit=most))
            return json.loads(text)
        except (ValueError, RecursionError) as error:
            where = f" ({error})" if isinstance(error, json.JSONDecodeError) else ""
            detail = f"The request's body must be JSON in UTF-8{where}."
            raise Refusal(detail, code="INVALID_JSON") from None


def has_more_values(text: str, most: int) -> bool:
    """Whether the JSON's objects and lists hold more than `most`. An empty one counts as one."""
    unescaped = text.replace("\\\\", "").replace('\\"', "")
    # A value has two quotes at most, and its key two more.
    most_quotes = 4 * most
    pieces = unescaped.split('"', most_quotes + 1)
    outside_strings = "".join(pieces[::2])
    return len(pieces) > most_quotes + 1 or sum(map(outside_strings.count, ",[{")) > most
