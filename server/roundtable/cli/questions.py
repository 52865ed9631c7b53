"""Puts the seats' questions to the person at the terminal."""

from roundtable.cli import keyboard
from roundtable.cli.terminal import prompt, say
from roundtable.client.protocol import Client
from roundtable.client.questions import send_answers
from roundtable.errors import Refusal
from roundtable.exports import wording
from roundtable_schemas import limits
from roundtable_schemas.runs import Gate, Run


def can_ask() -> bool:
    """If not, it says so."""
    if not (attended := keyboard.is_attended()):
        say("There is no terminal to answer on, so the seats' questions are skipped.", "yellow")
    return attended


async def put_questions(client: Client, run: Run, gate: Gate) -> None:
    answers = await _answers(run, gate) if can_ask() else []
    try:
        await send_answers(client, run.id, gate, answers)
    except Refusal as refusal:
        if refusal.code != "NOT_WAITING":
            raise
        say("The run no longer waits for answers: it was answered or stopped elsewhere.", "yellow")


async def _answers(run: Run, gate: Gate) -> list[str]:
    keyboard.discard_typed_ahead()
    say("Enter skips a question, Ctrl-D skips the rest, and Ctrl-C stops the run.", "dim")
    answers = []
    for number, question in enumerate(gate.questions, 1):
        say(f"{number} of {len(gate.questions)}, from {wording.who(run, question.seat)}", "dim")
        say(wording.one_line(question.text), "bold")
        answers.append(line := await read_answer())
        if not line.endswith("\n"):
            break
    return answers


async def read_answer() -> str:
    """With its line break. Without one, the input has ended."""
    most = limits.MAX_STEERING_CHARS
    while True:
        prompt("> ")
        line = ""
        try:
            line = await keyboard.read_line()
        finally:
            if not line.endswith("\n"):
                say("")
        if len(line.strip()) <= most:
            return line
        say(f"An answer may have at most {most:,} characters. Please shorten it.", "yellow")
