"""Reads the patch of `change --patch`. It arrives as it was written, or not at all."""

import webencodings

from roundtable.cli.inputs import read_file
from roundtable.errors import InvalidRequest
from roundtable_schemas import limits
from roundtable_schemas.problems import FieldError


def read_patch(path: str) -> str:
    file = read_file(path, "patch")
    try:
        text: str = webencodings.decode(file.content, "utf-8", "strict")[0]
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(error.encoding).count("\n") + 1
        raise _bad(
            f"line {line} of “{file.name}” is not {error.encoding.upper()} text, and would not "
            "arrive unchanged. To bring in a file of another encoding, mark it `binary` in "
            ".git/info/attributes, and use `git diff --binary`."
        ) from None
    if "\0" in text:
        raise _bad(
            f"“{file.name}” has NUL bytes, which would not arrive unchanged. Have git write it: "
            "`git diff --binary --output=FILE`."
        )
    if not text.strip():
        raise _bad(f"“{file.name}” is empty. `git diff HEAD` also has what is staged.")
    if len(text.encode()) > limits.MAX_PATCH_BYTES:
        raise _bad(f"must have at most {limits.MAX_PATCH_BYTES:,} bytes. Bring it in in parts.")
    return text


def _bad(message: str) -> InvalidRequest:
    return InvalidRequest(FieldError(field="patch", message=message))
