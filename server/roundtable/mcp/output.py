"""What all the tools' results share."""

from pydantic import BaseModel, ConfigDict, Field

TEXT_CHARS = 2_000

UNLESS_EMPTY = Field(exclude_if=lambda value: not value)
"""For a field that most entries lack, since an assistant pays for every character."""


class Output(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


def cut(text: str, chars: int = TEXT_CHARS) -> str:
    return text if len(text) <= chars else f"{text[:chars]}… [cut]"
