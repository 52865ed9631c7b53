"""The real engine with a function as its models, and a list as its store."""

import asyncio
import json
import re
from contextlib import nullcontext
from datetime import UTC, datetime
from types import SimpleNamespace

from roundtable.calls import CallFailed
from roundtable.council.agenda import Agenda
from roundtable.council.attempt import Attempt
from roundtable.council.engine import advance
from roundtable.council.unsaved import UnsavedRecord
from roundtable.runs.gates import steering_at
from roundtable_schemas.events import CallFinished, RunContinued, RunStarted, RunWaiting
from roundtable_schemas.models import Model
from roundtable_schemas.runs import Gate, GateAnswer, Run, Seat
from roundtable_schemas.turns import Failure
from tests.scripted.gateway import TASKS

NOW = datetime(2026, 1, 1, tzinfo=UTC)
FAILS = CallFailed(Failure(code="PROVIDER_ERROR", message="It failed.", remedy="Try again."))


def a_run(seats=3, **fields):
    """Seat A has the model `a`, and so on."""
    seated = [Seat(label=label, model=label.lower()) for label in "ABCDE"[:seats]]
    asked = {"id": "run", "chat_id": "chat", "mode": "regular", "question": "Which?", "rounds": 1}
    if fields.get("protocol") in ("consult", "resolve", "direct"):
        asked["leads"] = [seat.label for seat in seated]
    return Run(**asked | fields, seats=seated, created_at=NOW)


def text_of(call):
    return "\n".join(message.content for message in call.messages)


def passages_in(call):
    return re.findall(r"^\[(T\d+\.\d+)\]", text_of(call), re.MULTILINE)


def billed(run):
    return [call.step for call in run.calls if call.hit]


def notices(run):
    return {notice.code: notice.message for notice in run.notices}


def task_of(call):
    """A key of `TASKS`, or else the name of the call's shape, if it has one."""
    text = text_of(call)
    shape = call.shape and call.shape.name
    return next((name for name, words in TASKS.items() if words in text), shape)


def objecting(call, text="It is too slow."):
    """A review that objects to the lead's last passage."""
    if call.shape is None:
        return f"OBJECT\n\n{text}"
    target = passages_in(call)[-1]
    point = {"stance": "challenge", "target": target, "text": text}
    return {"refrain": False, "points": [point], "position": "The second.", "moved_by": []}


def ruling(call, verdict):
    """A judge's reply, which cites every passage."""
    passages = passages_in(call)
    return {"passages": passages, "reason": "They say so.", "verdict": verdict}


def plainly(call):
    """A valid reply, chosen by the shape that the call asks for."""
    if call.shape is None:
        return "ACCEPT\n" * (task_of(call) == "review") + f"Model {call.model} picks the first."
    if call.shape.name == "judgement":
        return ruling(call, "differ")
    if call.shape.name in ("questions", "selection"):
        return {"questions": [], "keep": [1, 2, 3]}
    if call.shape.name == "critique":
        return {"refrain": False, "points": [], "position": "Still the first.", "moved_by": []}
    if call.shape.name == "support":
        return {"verdicts": [{"item": 1, "reason": "It says so.", "verdict": "supported"}]}
    if call.shape.name == "standing":
        return {"tally": [], "standing": [], "closed": []}
    cites = sorted(passages_in(call))[:1]
    return {"items": [{"section": "insight", "cites": cites, "text": "The first."}]}


class Council(UnsavedRecord):
    """`model` takes a call, and returns text, JSON, a `CallFailed`, or None for a plain reply."""

    def __init__(self, run, model=plainly, traits=None, **agenda):
        """`traits` gives further fields of a model, such as its prices, by its ID."""
        super().__init__(run)
        self.calls, self.events, self.exchanges = [], [], {}
        self._model = model
        ids = [*(seat.model for seat in run.seats), "organizer", "checker"]
        self._traits = traits = traits or (lambda _: {})
        models = {i: Model(id=i, name=i, vendor="", provider="", **traits(i)) for i in ids}
        self.agenda = Agenda(
            models=models,
            organizers=[models["organizer"]],
            checkers={"organizer": models["checker"]},
            max_output_tokens=1_000,
            **agenda,
        )
        self.emit(RunStarted())

    async def advance(self):
        halt = await advance(self, self.agenda, self)
        if isinstance(halt, Gate):
            self.emit(RunWaiting(after_round=halt.after_round, gate=halt))
        return halt

    def answer(self, note="", to_result=False, answers=()):
        gate, outcome = self.run.gate, "reject" if to_result else "accept"
        reply = GateAnswer(key=gate.key, outcome=outcome, note=note, answers=[*answers])
        steering = steering_at(gate, reply, SimpleNamespace(user=None))
        self.emit(RunContinued(steering=steering.model_copy(update={"created_at": NOW})))
        self.attempt = Attempt(len(self.run.calls))

    def after_crash(self, opening, saved):
        """What another process would have, if only the first `saved` events had been stored."""
        given = {"files": self.agenda.files, "readable": self.agenda.readable}
        successor = type(self)(opening, self._model, self._traits, **given)
        for event in self.events[1:saved]:
            successor.emit(event)
            if isinstance(event, RunContinued):
                successor.attempt = Attempt(len(successor.run.calls))
        finished = sum(isinstance(event, CallFinished) for event in self.events[:saved])
        successor.attempt.remember(successor.run, dict([*self.exchanges.items()][:finished]))
        return successor

    def emit(self, event):
        self.events.append(event)
        super().emit(event)

    def keep(self, exchange):
        self.exchanges[len(self.run.calls)] = exchange

    def backend(self, model):
        return self

    def together(self, calls):
        return nullcontext(self.backend)

    async def to_the_end(self):
        """Answers each gate in the same way."""
        while True:
            if self.run.gate:
                self.answer("A note.")
            if not isinstance(halt := await self.advance(), Gate):
                return halt

    async def complete(self, call, reply):
        self.calls.append(call)
        await asyncio.sleep(0)
        said = self._model(call) or plainly(call)
        if isinstance(said, CallFailed):
            raise said
        reply.content = said if isinstance(said, str) else json.dumps(said)
        reply.sent, reply.finish_reason = True, "stop"
        reply.on_change()
