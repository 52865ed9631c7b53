import os
import pty
import select
from contextlib import ExitStack
from pathlib import Path

import pytest

from roundtable.cli import inputs
from roundtable.client.protocol import File
from roundtable.errors import InvalidRequest
from roundtable.extraction.limits import MAX_FILE_BYTES


@pytest.fixture
def stdin(monkeypatch):
    with ExitStack() as stack:

        def use(path_or_descriptor):
            opened = stack.enter_context(open(path_or_descriptor))  # noqa: PTH123
            monkeypatch.setattr("sys.stdin", opened)
            return opened

        yield use


@pytest.fixture
def pipe(stdin):
    """Stdin is a pipe. The function writes to it and closes it."""
    reading, writing = os.pipe()
    stdin(reading)
    with open(writing, "wb") as writer:  # noqa: PTH123

        def produce(content):
            writer.write(content)
            writer.close()

        yield produce


def test_a_slow_producer_is_waited_for(pipe, monkeypatch):
    def once_the_wait_has_begun(*arguments, wait=select.select):
        assert arguments[-1] == 5
        pipe(b"+ a line\n")
        return wait(*arguments)

    monkeypatch.setattr("select.select", once_the_wait_has_begun)

    assert inputs.gather("Safe?", []) == ("Safe?", [File("stdin", b"+ a line\n")])


def test_a_pipe_that_stays_silent_is_left_unread_and_named(pipe, monkeypatch, capsys):
    monkeypatch.setattr(inputs, "FIRST_BYTE_SECONDS", 0)

    assert inputs.gather("Safe?", []) == ("Safe?", [])
    with pytest.raises(InvalidRequest, match="question: is required"):
        inputs.gather(None, [])

    first, second = capsys.readouterr().err.splitlines()
    assert first.startswith("stdin was not read") and first.endswith("add --file -")
    assert second.endswith("give - as the QUESTION")
    pipe(b"late")
    assert inputs.gather("Safe?", ["-"]) == ("Safe?", [File("stdin", b"late")])


@pytest.mark.parametrize("content", [b"", b"\r\n"])
def test_an_empty_pipe_is_named(pipe, capsys, content):
    pipe(content)

    assert inputs.gather("Safe?", []) == ("Safe?", [])
    assert "stdin was empty" in capsys.readouterr().err


@pytest.mark.parametrize("question", [None, "-"])
def test_with_no_question_stdin_is_the_question(pipe, question):
    pipe("\ufeff¿Cuál?\r\n".encode())

    assert inputs.gather(question, []) == ("¿Cuál?", [])


def test_a_question_that_is_not_utf8_is_refused(pipe):
    pipe("¿Cuál?".encode("cp1252"))

    with pytest.raises(InvalidRequest, match="not UTF-8"):
        inputs.gather(None, [])


def test_a_terminal_and_no_stdin_are_passed_over_in_silence(stdin, monkeypatch, capsys):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"typed ahead\n")
    for each in (terminal, os.devnull):
        stdin(each)
        assert inputs.gather("Safe?", []) == ("Safe?", [])
    monkeypatch.setattr("sys.stdin", None)
    os.close(keyboard)

    assert inputs.gather("Safe?", []) == ("Safe?", [])
    assert capsys.readouterr().err == ""


def test_a_redirected_file_is_attached_unless_a_loop_is_reading_it(stdin, capsys):
    Path("questions").write_text("One?\nTwo?\n")
    stdin("questions")
    assert inputs.gather("Safe?", [])[1] == [File("stdin", b"One?\nTwo?\n")]

    descriptor = stdin("questions").fileno()
    os.read(descriptor, len("One?\n"))

    assert inputs.gather("One?", []) == ("One?", [])
    assert os.read(descriptor, 100) == b"Two?\n"
    assert "stdin was not read" in capsys.readouterr().err


def test_an_endless_file_is_read_only_far_enough_to_be_refused(stdin):
    stdin(os.devnull)

    _, [file] = inputs.gather("Safe?", ["/dev/zero"])

    assert len(file.content) == MAX_FILE_BYTES + 1
