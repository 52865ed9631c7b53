"""Plays a case through the real engine. Only the checker, and perhaps the organizer, is a model."""

import asyncio
import json
import re
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

from benchmarks.harness.debates import Case, CaseError, CaseTurn, passage_at
from roundtable.calls import Backend, Backends, Call, CallFailed, File, Reply, ToolCall
from roundtable.council.agenda import Agenda
from roundtable.council.engine import advance
from roundtable.council.source import sha256
from roundtable.council.unsaved import UnsavedRecord
from roundtable.protocols.steps import Done
from roundtable.settings import Settings
from roundtable.storage.columns import now
from roundtable.tokens import estimate_tokens
from roundtable.tools.calculator import Calculator
from roundtable.tools.search import WebSearch
from roundtable.tools.tool import Tool
from roundtable_schemas.attachments import Attachment
from roundtable_schemas.events import RunStarted
from roundtable_schemas.models import Model
from roundtable_schemas.runs import Run, Seat
from roundtable_schemas.turns import Failure, ToolResult

WINDOW_TOKENS = 200_000
"""Of the replayed models. Nothing that a seat is to cite may be cut from its prompt."""

_REPLAYED = "replayed"
_CITATION = re.compile(r"\[@([^\]]+)\]")
_SOURCE_PASSAGE = re.compile(r"^\[(S\d+\.\d+)\] (.*(?:\n[ \t].*)*)", re.MULTILINE)


@dataclass(frozen=True)
class Readers:
    """The models that are really called."""

    backends: Backends
    checker: Model | None
    organizer: Model | None = None


class ReplayedSearch(Tool):
    spec, wording = WebSearch.spec, WebSearch.wording

    def __init__(self, case: Case) -> None:
        self._results = {
            search.query: [case.pages[key] for key in search.results]
            for turn in case.turns
            for search in turn.searches
        }

    def is_wanted_by(self, run: Run) -> bool:
        return run.web_search

    def query(self, arguments: dict[str, Any]) -> str:
        return str(arguments["query"])

    async def run(self, arguments: dict[str, Any]) -> Sequence[ToolResult]:
        return self._results[self.query(arguments)]


class Replay(UnsavedRecord):
    """The record of one run, its gateway, and the backend of its replayed models."""

    def __init__(self, case: Case, settings: Settings, readers: Readers | None = None) -> None:
        self._case, self._readers = case, readers
        self._fault: CaseError | None = None
        seats = {
            label: _replayed(f"seat-{label}") for label in sorted({t.seat for t in case.turns})
        }
        self._labels = {model.id: label for label, model in seats.items()}
        organizer = (readers and readers.organizer) or _replayed("organizer")
        checker = readers.checker if readers else None
        files = [File(name, name, text, sha256=sha256(text)) for name, text in case.files.items()]
        run = Run(
            id=case.name,
            chat_id="",
            mode="auditable",
            question=case.question,
            rounds=max(turn.round for turn in case.turns),
            web_search=bool(case.pages),
            attachments=[*map(_attachment, files)],
            seats=[Seat(label=label, model=model.id) for label, model in seats.items()],
            created_at=now(),
        )
        super().__init__(run)
        tools = ReplayedSearch(case), Calculator(settings)
        self._agenda = Agenda(
            models={model.id: model for model in (*seats.values(), organizer, checker) if model},
            organizers=[organizer],
            checkers={organizer.id: checker} if checker else {},
            max_output_tokens=settings.max_output_tokens,
            max_reasoning_tokens=settings.max_reasoning_tokens,
            tools=[tool for tool in tools if tool.is_wanted_by(run)],
            max_tool_uses=1 + max(len(turn.searches) for turn in case.turns),
            files=files,
        )

    async def play(self) -> Run:
        self.emit(RunStarted())
        ending = await advance(self, self._agenda, self)
        if self._fault:
            raise self._fault
        run = self.run
        run.error = ending.failure if isinstance(ending, Done) else None
        run.status, run.finished_at = "completed" if run.brief else "failed", now()
        return run

    def backend(self, model: str) -> Backend:
        if self._readers and self._agenda.models[model].provider != _REPLAYED:
            return self._readers.backends(model)
        return self

    def together(self, calls: Sequence[Call]) -> AbstractAsyncContextManager[Backends]:
        return nullcontext(self.backend)

    async def complete(self, call: Call, reply: Reply) -> None:
        await asyncio.sleep(0)
        try:
            # After a fault every call fails, so that no model is paid to read a broken debate.
            if self._fault:
                raise self._fault
            if seat := self._labels.get(call.model):
                self._speak(self._case.turn(seat, self.run.turns[-1].round), call, reply)
            else:
                reply.content = self._brief()
        except CaseError as error:
            self._fault = error
            raise _failed(error.message) from None
        reply.sent, reply.finish_reason = True, "tool_calls" if reply.tool_calls else "stop"
        reply.on_change()

    def _speak(self, turn: CaseTurn, call: Call, reply: Reply) -> None:
        if turn.fails:
            raise _failed("The provider answered with an error.")
        has_results = any(
            each.searches
            for each in self.run.turns
            if (each.seat, each.round) == (turn.seat, turn.round)
        )
        if not has_results and (uses := _tool_calls(turn)):
            reply.tool_calls = uses
            return
        prompt = "\n".join(message.content for message in call.messages)
        shown = _SOURCE_PASSAGE.findall(prompt)
        if turn.round == 0:
            reply.content = self._cited(turn.text, shown)
            return
        points = [
            {
                "stance": point.stance,
                "target": passage_at(self.run, point.target),
                "text": self._cited(point.text, shown),
            }
            for point in turn.points
        ]
        critique = {
            "refrain": not (points or turn.position),
            "points": points,
            "position": self._cited(turn.position, shown),
            "moved_by": [passage_at(self.run, each) for each in turn.moved_by],
        }
        reply.content = json.dumps(critique, ensure_ascii=False)

    def _cited(self, text: str, shown: Sequence[tuple[str, str]]) -> str:
        """Like a real seat, it takes each ID from what its prompt shows."""

        def id_of(words: str) -> str:
            found = {id_ for id_, passage in shown if words in passage}
            if len(found) != 1:
                fault = f"“@{words}” must name one passage of a source, and names {len(found)}."
                raise CaseError(f"{self._case.name}: {fault}")
            return found.pop()

        def citation(written: re.Match[str]) -> str:
            return f"[{', '.join(dict.fromkeys(map(id_of, written[1].split(' | '))))}]"

        return _CITATION.sub(citation, text)

    def _brief(self) -> str:
        items = [
            {
                "section": claim.section,
                "cites": [passage_at(self.run, each) for each in claim.cites],
                "text": claim.text,
            }
            for claim in self._case.claims
        ]
        return json.dumps({"items": items}, ensure_ascii=False)


def _tool_calls(turn: CaseTurn) -> list[ToolCall]:
    uses: list[tuple[str, object]] = [
        (WebSearch.spec.name, {"query": search.query}) for search in turn.searches
    ]
    if turn.calculations:
        uses.append((Calculator.spec.name, {"expressions": turn.calculations}))
    return [
        ToolCall(id=f"call-{index}", index=index, name=name, arguments=json.dumps(arguments))
        for index, (name, arguments) in enumerate(uses)
    ]


def _replayed(name: str) -> Model:
    id_ = f"{_REPLAYED}-{name}"
    return Model(id=id_, name=id_, vendor="", provider=_REPLAYED, context_length=WINDOW_TOKENS)


def _attachment(file: File) -> Attachment:
    return Attachment(
        id=file.id,
        name=file.name,
        kind="text",
        size_bytes=len(file.text.encode()),
        sha256=file.sha256,
        tokens=estimate_tokens(file.text),
    )


def _failed(message: str) -> CallFailed:
    return CallFailed(Failure(code="PROVIDER_ERROR", message=message, remedy="Try again."))
