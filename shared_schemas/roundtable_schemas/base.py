"""What every contract shares."""

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict


def clean_text(text: str) -> str:
    """Make text storable: PostgreSQL refuses NUL, and UTF-8 has no lone surrogates."""
    text = text.replace("\0", "")
    if text.isascii():
        return text
    # The round trip joins the halves of a pair, and turns a lone half into U+FFFD.
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


CLEANED = BeforeValidator(lambda value: clean_text(value) if isinstance(value, str) else value)
"""Put it after a field's constraints, so that it runs before them."""


def _not_blank(text: str) -> str:
    # `isprintable` is false for control and zero-width characters, and all spaces but " ".
    if not any(character.isprintable() and character != " " for character in text):
        raise ValueError("must have at least 1 character that is not white space")
    return text


NOT_BLANK = AfterValidator(_not_blank)


class Contract(BaseModel):
    """Something the server sends. Every field is always present."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True, defer_build=True)


class Body(BaseModel):
    """Something a client sends. A misspelt field is an error, not a silent default."""

    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)
