"""The real engine with a function as its models, and a list as its store."""

import asyncio
import json
from contextlib import nullcontext
from datetime import UTC, datetime

from roundtable.calls import CallFailed
from roundtable.council.agenda import Agenda
from roundtable.council.attempt import Attempt
from roundtable.council.engine import advance
from roundtable.council.unsaved import UnsavedRecord
from roundtable_schemas.events import CallFinished, RunContinued, RunStarted, RunWaiting
from roundtable_schemas.models import Model
from roundtable_schemas.runs import Gate, Run, Seat, Steering
from roundtable_schemas.turns import Failure

NOW = datetime(2026, 1, 1, tzinfo=UTC)
FAILS = CallFailed(Failure(code="PROVIDER_ERROR", message="It failed.", remedy="Try again."))


def a_run(seats=3, **fields):
    """Seat A has the model `a`, and so on."""
    seated = [Seat(label=label, model=label.lower()) for label in "ABCDE"[:seats]]
    asked = {"id": "run", "chat_id": "chat", "mode": "regular", "question": "Which?", "rounds": 1}
    return Run(**asked | fields, seats=seated, created_at=NOW)


def plainly(call):
    """A valid reply, chosen by the shape that the call asks for."""
    if call.shape is None:
        return f"Model {call.model} picks the first."
    if call.shape.name == "critique":
        return {"refrain": False, "points": [], "position": "Still the first.", "moved_by": []}
    if call.shape.name == "support":
        return {"verdicts": [{"item": 1, "reason": "It says so.", "verdict": "supported"}]}
    if call.shape.name == "standing":
        return {"tally": [], "standing": [], "closed": []}
    cited = call.shape.schema["properties"]["items"]["items"]["properties"]["cites"]["items"]
    return {"items": [{"section": "insight", "cites": cited["enum"][:1], "text": "The first."}]}


class Council(UnsavedRecord):
    """`model` takes a call, and returns text, JSON, a `CallFailed`, or None for a plain reply."""

    def __init__(self, run, model=plainly, **agenda):
        super().__init__(run)
        self.calls, self.events, self.exchanges = [], [], {}
        self._model = model
        ids = [*(seat.model for seat in run.seats), "organizer", "checker"]
        models = {id_: Model(id=id_, name=id_, vendor="", provider="") for id_ in ids}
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

    def answer(self, note="", to_result=False):
        gate = self.run.gate
        said = {"note": note, "to_result": to_result, "author": "the owner", "created_at": NOW}
        self.emit(
            RunContinued(steering=Steering(gate=gate.key, after_round=gate.after_round, **said))
        )
        self.attempt = Attempt(len(self.run.calls))

    def after_crash(self, opening, saved):
        """What another process would have, if only the first `saved` events had been stored."""
        successor = Council(opening, self._model, files=self.agenda.files)
        for event in self.events[1:saved]:
            successor.emit(event)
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

    async def complete(self, call, reply):
        self.calls.append(call)
        await asyncio.sleep(0)
        said = self._model(call) or plainly(call)
        if isinstance(said, CallFailed):
            raise said
        reply.content = said if isinstance(said, str) else json.dumps(said)
        reply.sent, reply.finish_reason = True, "stop"
        reply.on_change()
