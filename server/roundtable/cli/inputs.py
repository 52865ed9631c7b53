"""Gathers the question and the files of a command, from its arguments and from stdin."""

import os
import select
import stat
import sys
from collections.abc import Sequence

from roundtable.cli.terminal import say
from roundtable.client.files import MOST_BYTES, read_path, unreadable
from roundtable.client.protocol import File
from roundtable.errors import InvalidRequest, bad_field
from roundtable.extraction.limits import MAX_FILE_BYTES
from roundtable_schemas import limits

STDIN = "-"
FIRST_BYTE_SECONDS = 5


def gather(
    question: str | None,
    paths: Sequence[str],
    *,
    needs_question: bool = True,
    attaches_stdin: bool = True,
) -> tuple[str, list[File]]:
    if question is None and STDIN in paths and not needs_question:
        question = ""
    stdin_is_question = question in (None, STDIN)
    if paths.count(STDIN) + stdin_is_question > 1:
        raise bad_field("file", "stdin can be read once: as the QUESTION, or as one --file.")
    if len(paths) > limits.MAX_ATTACHMENTS_PER_RUN:
        raise _too_many()
    files = [*map(read_file, paths)]
    if question is None or question == STDIN:
        return _question(insist=question == STDIN, needed=needs_question), files
    if attaches_stdin and STDIN not in paths and _is_piped("To attach it regardless, add --file -"):
        piped = read_file(STDIN)
        if not piped.content.strip():
            say("stdin was empty, so the council gets nothing from it.", "yellow")
        elif len(files) == limits.MAX_ATTACHMENTS_PER_RUN:
            raise _too_many()
        else:
            files.append(piped)
    return question, files


def has_redirected_stdin() -> bool:
    """Whether it is a file or a pipe, and not a terminal or /dev/null."""
    try:
        return not stat.S_ISCHR(os.fstat(sys.stdin.fileno()).st_mode)
    except (AttributeError, OSError):
        return False  # Closed.


def _question(*, insist: bool, needed: bool) -> str:
    if not (insist or _is_piped("To read it regardless, give - as the QUESTION")):
        if not needed:
            return ""
        raise bad_field("question", "is required. Give it as an argument, or on stdin.")
    content = read_file(STDIN).content
    if len(content) > MAX_FILE_BYTES:
        raise bad_field("question", f"must have at most {limits.MAX_QUESTION_CHARS:,} characters.")
    try:
        return content.decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        remedy = "To attach it, give the QUESTION as an argument."
        raise bad_field("question", f"stdin is not UTF-8 text. {remedy}") from None


def _is_piped(remedy: str) -> bool:
    """Whether stdin is meant for this command, which may merely have inherited it."""
    if not has_redirected_stdin():
        return False
    descriptor = sys.stdin.fileno()
    if stat.S_ISREG(os.fstat(descriptor).st_mode):
        # As in `while read question; do roundtable ask "$question"; done < questions`.
        why = "another program has begun to read it" if os.lseek(descriptor, 0, os.SEEK_CUR) else ""
    elif sys.platform == "win32":
        why = "Windows cannot tell whether anything will come"
    else:
        ready, _, _ = select.select([descriptor], [], [], FIRST_BYTE_SECONDS)
        why = "" if ready else f"nothing came within {FIRST_BYTE_SECONDS} seconds"
    if why:
        say(f"stdin was not read: {why}. {remedy}", "yellow")
    return not why


def read_file(path: str, field: str = "file") -> File:
    if path != STDIN:
        return read_path(path, field)
    try:
        return File("stdin", sys.stdin.buffer.read(MOST_BYTES) if sys.stdin else b"")
    except OSError as error:
        raise unreadable(field, "stdin", error) from None


def _too_many() -> InvalidRequest:
    most = limits.MAX_ATTACHMENTS_PER_RUN
    return bad_field("file", f"a question takes at most {most} files, and stdin counts as one.")
