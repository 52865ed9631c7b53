"""What the child process does to write one file."""

from importlib import import_module

from roundtable.exports.change_memo import change_memo
from roundtable.exports.document import Document
from roundtable.exports.outline import outline
from roundtable_schemas.exports import ChatExport


def write(file_format: str, chat: bytes) -> bytes:
    return _written(file_format, outline(ChatExport.model_validate_json(chat)))


def write_memo(file_format: str, chat: bytes) -> bytes:
    """The chat has one run, and that has a brief or a change."""
    export = ChatExport.model_validate_json(chat)
    if export.chat.runs[0].change:
        return _written(file_format, change_memo(export))
    # It needs Typst in every format, which a chat's export does not.
    from roundtable.exports.memo import memo

    return _written(file_format, memo(export))


def _written(file_format: str, document: Document) -> bytes:
    # Each format pays for the import of its own libraries only.
    content: bytes = import_module(f"roundtable.exports.writers.{file_format}").write(document)
    return content
