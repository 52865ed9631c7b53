"""Puts a plan or a patch to the person at the terminal. Nothing else can answer for them."""

from roundtable.cli import keyboard
from roundtable.cli.change_views import gate_lines
from roundtable.cli.questions import read_answer
from roundtable.cli.terminal import say, say_lines
from roundtable.client.protocol import Client, ServerAway
from roundtable.errors import Refusal
from roundtable_schemas.decisions import Outcome
from roundtable_schemas.runs import Gate, GateAnswer, Run

_OUTCOMES: tuple[Outcome, ...] = ("accept", "modify", "reject")
_LATER = "later"


async def put_gate(client: Client, run: Run, gate: Gate) -> bool:
    """False if the person leaves it waiting."""
    say_lines(gate_lines(run, gate))
    while answer := await _answer(run, gate):
        try:
            await client.answer(run.id, answer)
        except ServerAway:
            raise
        except Refusal as refusal:
            if refusal.code != "NOT_WAITING":
                # As when no more changes can be asked for. Another answer may still be taken.
                say(str(refusal), "red")
                continue
            say(f"Your answer was not taken: the {gate.kind} no longer waits.", "yellow")
        return True
    return False


async def _answer(run: Run, gate: Gate) -> GateAnswer | None:
    while True:
        say("")
        line = await _typed(_question(run, gate))
        word = line.strip().lower()
        if not line.endswith("\n") or word in (_LATER, _LATER[0]):
            return None
        outcome = next((each for each in _OUTCOMES if word in (each, each[0])), None)
        note = ""
        if outcome == "modify":
            note = await _typed("What should change? Write one line. Enter alone goes back.")
            if not note.endswith("\n"):
                return None
            if not note.strip():
                continue
        if outcome:
            return GateAnswer(key=gate.key, sha256=gate.sha256, outcome=outcome, note=note.strip())


async def _typed(question: str) -> str:
    # After the plan or the diff has been printed, which can take a while.
    keyboard.discard_typed_ahead()
    say(question, "bold")
    return await read_answer()


def _question(run: Run, gate: Gate) -> str:
    asked = "Carry out this plan?" if gate.kind == "plan" else "Commit this patch to a new branch?"
    is_brought_in = run.change and run.change.patch_sha256
    modify = "modify (ends it with a note to its author)" if is_brought_in else "modify"
    return f"{asked} Type accept, {modify}, reject or {_LATER}."
