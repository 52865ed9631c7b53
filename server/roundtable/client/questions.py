"""The gate at which a run waits for the person's answers."""

from collections.abc import Sequence

from roundtable.client.protocol import Client
from roundtable_schemas.runs import Gate, GateAnswer, Run


def question_gate(run: Run) -> Gate | None:
    return run.gate if run.gate and run.gate.kind == "question" else None


async def send_answers(client: Client, run_id: str, gate: Gate, answers: Sequence[str]) -> Run:
    """In the order of the questions. One that is blank or missing skips its question."""
    given = [answer.strip() for answer in answers]
    answer = GateAnswer(key=gate.key, outcome="accept" if any(given) else "reject", answers=given)
    return await client.answer(run_id, answer)
