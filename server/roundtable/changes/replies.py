"""What the readers of a change's structured replies share."""

import re
from typing import Annotated, TypeVar

from pydantic import BaseModel, StringConstraints, ValidationError

from roundtable.calls import Reply
from roundtable.council.forms import Unreadable
from roundtable.provenance.rules_2.replies import final_object
from roundtable_schemas.base import CLEANED

Text = Annotated[str, StringConstraints(strip_whitespace=True), CLEANED]
Shape = TypeVar("Shape", bound=BaseModel)


def parsed(reply: Reply, shape: type[Shape], key: str) -> Shape:
    """Of a reply that was cut off nothing counts, since its lost end may have held an objection."""
    if reply.cut_off:
        raise Unreadable("It ran into the length limit. Make it shorter.")
    if (written := final_object(reply.text, [key], cut_off=False)) is None:
        raise Unreadable(f'It has no whole JSON object with the key "{key}".')
    try:
        return shape.model_validate(written)
    except ValidationError as error:
        first = error.errors()[0]
        raise Unreadable(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None


def code(text: str) -> str:
    """As a span of code in Markdown, whatever it holds."""
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    gap = " " * (len(ticks) > 1)
    return f"{ticks}{gap}{' '.join(text.splitlines())}{gap}{ticks}"
