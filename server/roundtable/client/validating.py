"""Builds a request's body from what a person gave, and refuses it in the server's words."""

from collections.abc import Mapping
from typing import TypeVar

from pydantic import ValidationError

from roundtable.validation import invalid_request
from roundtable_schemas.base import Body

Shape = TypeVar("Shape", bound=Body)


def validated(shape: type[Shape], fields: Mapping[str, object]) -> Shape:
    try:
        return shape.model_validate(fields)
    except ValidationError as error:
        raise invalid_request(error.errors()) from None
