"""Makes of the person's reply at a gate the record that the run goes on from."""

from collections.abc import Sequence
from itertools import zip_longest

from roundtable.accounts.caller import Caller
from roundtable.errors import Conflict, InvalidRequest, NotWaiting
from roundtable.storage.columns import now
from roundtable_schemas import limits
from roundtable_schemas.asides import Answer
from roundtable_schemas.decisions import Outcome
from roundtable_schemas.problems import FieldError
from roundtable_schemas.runs import Gate, GateAnswer, NewSteering, Steering


def steering_at(
    gate: Gate | None,
    reply: GateAnswer | NewSteering,
    caller: Caller,
    passed: Sequence[Steering] = (),
) -> Steering:
    """`passed` are the run's earlier gates."""
    if gate is None or not _is_for(gate, reply):
        raise NotWaiting
    outcome = _outcome(gate, reply, passed) if gate.sha256 else None
    if isinstance(reply, GateAnswer):
        declines, texts = reply.outcome == "reject", reply.answers
    else:
        declines, texts = reply.to_result, []
    if len(texts) > len(gate.questions):
        message = f"has {len(texts)} items, and the gate has {len(gate.questions)} questions."
        raise InvalidRequest(FieldError(field="answers", message=message))
    note, answers = reply.note.strip(), []
    if gate.kind == "question":
        answers = _answers(gate, [], "") if declines else _answers(gate, texts, note)
        note, declines = "", False
    return Steering(
        gate=gate.key,
        outcome=outcome,
        sha256=gate.sha256,
        after_round=gate.after_round,
        to_result=declines,
        note=note,
        answers=answers,
        author=(caller.user.email or "the owner") if caller.user else "a guest",
        created_at=now(),
    )


def _outcome(gate: Gate, reply: GateAnswer | NewSteering, passed: Sequence[Steering]) -> Outcome:
    if isinstance(reply, NewSteering):
        raise Conflict(
            f"This run waits for the approval of a {gate.kind}, which must name its hash. "
            "Answer its gate, in the web app or with `roundtable change --resume`.",
            code="APPROVAL_NEEDED",
        )
    if reply.outcome != "modify":
        return reply.outcome
    if not reply.note.strip():
        raise InvalidRequest(FieldError(field="note", message="must say what should change."))
    earlier = [e for e in passed if (e.after_round, e.outcome) == (gate.after_round, "modify")]
    if len(earlier) >= (most := limits.MAX_MODIFICATIONS):
        message = f"can be modify {most} times for the {gate.kind}. Accept or reject this one."
        raise InvalidRequest(FieldError(field="outcome", message=message, limit=most))
    return reply.outcome


def _is_for(gate: Gate, reply: GateAnswer | NewSteering) -> bool:
    if isinstance(reply, GateAnswer):
        return (reply.key, reply.sha256) == (gate.key, gate.sha256)
    return reply.after_round in (None, gate.after_round)


def _answers(gate: Gate, texts: Sequence[str], note: str) -> list[Answer]:
    answers = [
        Answer(question=question.text, text=(text or "").strip())
        for question, text in zip_longest(gate.questions, texts)
    ]
    if not note:
        return answers
    left_open = " ".join(each.question for each in answers if not each.text)
    rest = Answer(question=left_open or "Anything else?", text=note)
    return [*(each for each in answers if each.text), rest]
