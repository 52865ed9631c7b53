"""What the child process does to write one file."""

from importlib import import_module

from roundtable.exports.outline import outline
from roundtable_schemas.exports import ChatExport


def write(file_format: str, chat: bytes) -> bytes:
    # Each format pays for the import of its own libraries only.
    writer = import_module(f"roundtable.exports.writers.{file_format}")
    content: bytes = writer.write(outline(ChatExport.model_validate_json(chat)))
    return content
