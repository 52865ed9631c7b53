"""`doctor` holds the default council on a short question, so that it fails where a user would."""

from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing
from dataclasses import replace
from typing import Any

from roundtable.cli.findings import Finding
from roundtable.context.agendas import Agendas
from roundtable.council.engine import advance
from roundtable.council.seating import seat_models
from roundtable.council.unsaved import UnsavedRecord
from roundtable.gateway.router import Router
from roundtable.protocols.steps import Done
from roundtable.settings import Settings
from roundtable.storage.columns import new_id, now
from roundtable.tokens import Tokenizer
from roundtable.tools.registry import with_search_key
from roundtable.tools.search import WebSearch
from roundtable_schemas.models import ModelList
from roundtable_schemas.runs import Gate, Mode, Run
from roundtable_schemas.turns import Source

QUESTION = (
    "Is SQLite or PostgreSQL the better default for a small web service? Answer in two "
    "sentences. If you can search the web, search once first."
)
_SUBJECTS: dict[Mode, str] = {
    "regular": "Trial of Regular, as a guest",
    "auditable": "Trial of Auditable, with search",
}


async def trials(settings: Settings, gateway: Router, offered: ModelList) -> AsyncIterator[Finding]:
    # Without a key, the tool loop is still tried, so that a key can be added later.
    settings = with_search_key(settings, gateway.choices.values.search_key)
    async with aclosing((WebSearch if settings.tavily_api_key else _NoResults)(settings)) as search:
        agendas = Agendas(settings, gateway, lambda _: [search], Tokenizer())
        for mode, subject in _SUBJECTS.items():
            if (guest := mode == "regular") and not settings.guests:
                continue
            run = _trial_run(mode, offered)
            agenda = (await agendas.prepare(None, run, offered, number=1, guest=guest)).agenda
            agenda = replace(agenda, tools=[search] * run.web_search, max_tool_uses=2)
            halt = await advance(UnsavedRecord(run), replace(agenda, missing_tools=()), gateway)
            for finding in dict.fromkeys(_findings(subject, run, halt)):
                yield finding


def _trial_run(mode: Mode, offered: ModelList) -> Run:
    return Run(
        id=new_id(),
        chat_id="",
        mode=mode,
        question=QUESTION,
        rounds=1,
        web_search=mode == "auditable",
        created_at=now(),
        seats=seat_models(offered.default_seats, mode),
    )


class _NoResults(WebSearch):
    async def run(self, arguments: dict[str, Any]) -> list[Source]:
        return []


def _findings(subject: str, run: Run, halt: Gate | Done) -> Iterator[Finding]:
    # A seat's failed call may have been made good by another, so its turn is what counts.
    failures = [turn.error for turn in run.turns if turn.error]
    failures += [call.error for call in run.calls if call.error and not call.turn_id]
    if isinstance(halt, Done) and halt.failure and not failures:
        failures.append(halt.failure)
    wrong = [Finding.of(subject, failure) for failure in failures]
    for notice in run.notices:
        is_told = any(failure.message in notice.message for failure in failures)
        if notice.code in ("SEARCH_FAILED", "CHECK_FAILED", "ORGANIZER_FALLBACK") and not is_told:
            wrong.append(Finding(subject, notice.message, "wrong"))
        elif notice.code in ("MODEL_CANNOT_SEARCH", "PROMPT_TRIMMED", "RESULT_CUT_OFF"):
            yield Finding(subject, notice.message, "note")
    adjusted = [(call.model, call.adjustments) for call in run.calls if not call.turn_id]
    for model, adjustments in [(turn.model, turn.adjustments) for turn in run.turns] + adjusted:
        yield from (Finding(subject, f"{model}: {each.message}", "note") for each in adjustments)
    for turn in (turn for turn in run.turns if turn.cut_off and not turn.error):
        yield Finding(subject, f"{turn.model} ran into its length limit.", "note")
    cost = "" if run.usage.cost_usd is None else f", for ${run.usage.cost_usd:.4f}"
    yield from wrong or [Finding(subject, f"completed in {len(run.calls)} calls{cost}.")]
