"""The two output streams: results go to stdout, and everything else to stderr."""

import json
import logging
import os
import re
import sys
from collections.abc import Iterable
from typing import Literal

import click
from pydantic_core import to_jsonable_python
from rich.console import Console
from rich.text import Text

from roundtable.errors import SetupError
from roundtable.invisible import spelt_out


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """The reader has left, as `head` does. The run still ends, and sets the exit code."""
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())


# Markup and emoji codes are off, because most of what is printed was written by someone else.
out = _Console(markup=False, emoji=False, highlight=False)
err = _Console(markup=False, emoji=False, highlight=False, stderr=True)

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Without the characters by which a model could move the cursor or retitle the window."""
    return _CONTROL.sub("", text)


def visible(line: str, style: str = "") -> Text:
    """For code that a person approves: what would not show, or would reorder it, is spelt out."""
    pieces = (each for text, name in spelt_out(line) for each in (text, (name, "reverse")))
    return Text.assemble(*pieces, style=style)


def is_piped() -> bool:
    return not (sys.stdout and sys.stdout.isatty())


def write(text: str) -> None:
    """A result for a program to read: UTF-8 whatever the locale, and as it is."""
    write_bytes(f"{text}\n".encode())


def write_json(result: object) -> None:
    # ASCII is safe in any console's encoding, and carries no control character.
    write(json.dumps(result, indent=2, default=to_jsonable_python))


def write_bytes(content: bytes) -> None:
    try:
        click.echo(content, nl=False)
    except BrokenPipeError:
        out.on_broken_pipe()
    except OSError as error:
        # Or what is left in the buffer would fail again at exit.
        out.on_broken_pipe()
        raise SetupError(f"stdout cannot be written: {error.strerror}.") from None


def say(message: str, style: str = "") -> None:
    # Not wrapped, so that a link or a path can be copied whole.
    err.print(Text(printable(message), style), soft_wrap=True)


def say_lines(lines: Iterable[Text]) -> None:
    """Their text must have been through `printable` or `visible`."""
    for line in lines:
        err.print(line, soft_wrap=True)


def write_lines(lines: Iterable[Text]) -> None:
    """Like `say_lines`, for a result."""
    if is_piped():
        return write("\n".join(line.plain for line in lines))
    for line in lines:
        out.print(line, soft_wrap=True)
    return None


def prompt(sign: str) -> None:
    err.print(Text(sign, "cyan"), end="", soft_wrap=True)


def print_finding(outcome: Literal["ok", "wrong", "note"], subject: str, text: str) -> None:
    mark = Text(f"{outcome:6}", {"ok": "green", "wrong": "red", "note": "yellow"}[outcome])
    out.print(mark + Text(printable(f"{subject}: {text}")), soft_wrap=True)


def complain(message: str) -> None:
    say(f"Error: {message}", "red")


class ConsoleHandler(logging.Handler):
    """Logs through the console, which keeps a message from tearing a progress bar."""

    def emit(self, record: logging.LogRecord) -> None:
        say(self.format(record), "yellow" if record.levelno >= logging.WARNING else "dim")
