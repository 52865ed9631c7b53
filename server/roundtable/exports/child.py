"""The process that writes one file: the chat as JSON on stdin, the file on stdout."""

import sys
from importlib import import_module

from roundtable.exports.outline import outline
from roundtable.extraction.child import _limit
from roundtable_schemas.exports import ChatExport


def main(file_format: str, seconds: float, memory_bytes: int) -> None:
    _limit(seconds, memory_bytes)
    # Each format pays for the import of its own libraries only.
    writer = import_module(f"roundtable.exports.writers.{file_format}")
    document = outline(ChatExport.model_validate_json(sys.stdin.buffer.read()))
    sys.stdout.buffer.write(writer.write(document))


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]), int(sys.argv[3]))
