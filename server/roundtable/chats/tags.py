"""One spelling for each tag, so that two which look alike are the same."""

from collections.abc import Sequence

from roundtable.errors import InvalidRequest
from roundtable.invisible import spelt_out
from roundtable.normal_forms import normalised
from roundtable_schemas import limits
from roundtable_schemas.problems import FieldError


def normal_tags(field: str, written: Sequence[str]) -> list[str]:
    """Sorted, and each once. `field` is what an error calls them."""
    tags = [*map(normal_tag, written)]
    for index, tag in enumerate(tags):
        if not tag:
            message = "must have at least 1 character that shows."
            raise InvalidRequest(FieldError(field=f"{field}.{index}", message=message))
        if len(tag) > (limit := limits.MAX_TAG_CHARS):
            message = f"must have at most {limit} characters, and spelt out it has {len(tag)}."
            raise InvalidRequest(FieldError(field=f"{field}.{index}", message=message, limit=limit))
    return sorted({*tags})


def normal_tag(written: str) -> str:
    shown = "".join(text for text, _ in spelt_out(" ".join(written.split())))
    # Twice, because a small letter may have a composed form that its capital lacks.
    return " ".join(normalised("NFKC", normalised("NFKC", shown).lower()).split())
