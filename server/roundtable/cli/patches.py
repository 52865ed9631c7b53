"""Reads the patch of `change --patch`. It arrives as it was written, or not at all."""

import webencodings

from roundtable.cli.inputs import read_file
from roundtable.errors import bad_field
from roundtable_schemas import limits


def read_patch(path: str) -> str:
    file = read_file(path, "patch")
    try:
        text: str = webencodings.decode(file.content, "utf-8", "strict")[0]
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(error.encoding).count("\n") + 1
        raise bad_field(
            "patch",
            f"line {line} of “{file.name}” is not {error.encoding.upper()} text, and would not "
            "arrive unchanged. To bring in a file of another encoding, mark it `binary` in "
            ".git/info/attributes, and use `git diff --binary`.",
        ) from None
    if "\0" in text:
        raise bad_field(
            "patch",
            f"“{file.name}” has NUL bytes, which would not arrive unchanged. Have git write it: "
            "`git diff --binary --output=FILE`.",
        )
    if not text.strip():
        raise bad_field(
            "patch", f"“{file.name}” is empty. `git diff HEAD` also has what is staged."
        )
    if len(text.encode()) > limits.MAX_PATCH_BYTES:
        raise bad_field(
            "patch", f"must have at most {limits.MAX_PATCH_BYTES:,} bytes. Bring it in in parts."
        )
    return text
