"""The one gateway: every supplier's models under one list, and the backend of each."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import aclosing, asynccontextmanager
from dataclasses import replace

from roundtable.calls import Backend, Backends, Call, CallFailed
from roundtable.config import load_config
from roundtable.gateway.adjusting import first_request
from roundtable.gateway.compare import Comparison, can_be_compared
from roundtable.gateway.completion import ChatCompletions
from roundtable.gateway.defaults import Choices, Lineup
from roundtable.gateway.gathering import StreamGroup
from roundtable.gateway.offer import Audience, Offer
from roundtable.gateway.providers import from_page
from roundtable.gateway.request import Request
from roundtable.gateway.saved import Saved
from roundtable.gateway.suppliers import Suppliers
from roundtable.settings import Settings
from roundtable_schemas.models import ModelList
from roundtable_schemas.turns import Failure

_NONE_FOR_USERS = Failure(
    code="NO_MODELS", message="No model is on offer.", remedy="Tell whoever runs this server."
)


class Router:
    def __init__(
        self, settings: Settings, read_saved: Callable[[], Awaitable[Saved]] | None = None
    ) -> None:
        self._settings, self._config = settings, load_config(settings)
        self._read_saved, self._saved = read_saved, Saved()
        self._compare = settings.mesh_compare
        self.suppliers = Suppliers(settings, self._config)
        self.choices = Choices(settings, self._config, self._saved.defaults)
        self._curated_for: tuple[dict[str, Offer], Choices, dict[str, Offer]] | None = None

    @property
    def has_hosted_provider(self) -> bool:
        return any(supplier.provider.is_hosted for supplier in self.suppliers.hosted)

    async def aclose(self) -> None:
        await self.suppliers.aclose()

    async def catch_up(self) -> None:
        """Take up what has been set up in the page, through this process or another."""
        if self._read_saved and (saved := await self._read_saved()) is not self._saved:
            self._saved = saved
            self.suppliers.follow([from_page(each, self._settings) for each in saved.providers])
            self.choices = Choices(self._settings, self._config, saved.defaults)

    async def models(self, audience: Audience = "operator", *, download: bool = True) -> ModelList:
        """Without `download`, the small models that stand in for a provider are not fetched."""
        await self._refresh(download=download)
        suppliers, is_operator = self.suppliers, audience == "operator"
        curated = self._curated(with_agents=is_operator)
        models = [offer.model(id_, curated=True) for id_, offer in curated.items()]
        if is_operator or (audience == "user" and not self.choices.values.curated_only):
            rest = (each for each in suppliers.offers().items() if not each[1].is_curated)
            models += [offer.model(id_, curated=False) for id_, offer in rest if id_ not in curated]
        lineup = self._lineup(curated)
        organizers = lineup.organizers()
        checker = self.checker_for(organizers[0]) if organizers else None
        preparing = any(supplier.preparing for supplier in suppliers.all)
        problems = [
            problem
            for supplier in suppliers.all
            if is_operator or supplier is not suppliers.agents
            for problem in supplier.problems
        ]
        if suppliers.are_only_agents and not is_operator:
            problems.append(_NONE_FOR_USERS)
        if curated and not preparing:
            problems += self.choices.problems(suppliers.offers())
        return ModelList(
            status="ready" if organizers else "preparing" if preparing else "unavailable",
            models=models,
            default_seats=lineup.seats(),
            organizers=organizers,
            checker=checker if checker in curated else None,
            search=bool(self.choices.values.search_key),
            can_set_up=is_operator and suppliers.local is not None and not suppliers.hosted,
            awaits_download=suppliers.local is not None and suppliers.local.awaits_download,
            downloads=[d.model_copy() for supplier in suppliers.all for d in supplier.downloads],
            problems=problems if is_operator else _public(problems, is_ready=bool(organizers)),
        )

    def checker_for(self, organizer: str) -> str | None:
        return self._lineup(self._curated(with_agents=True)).checker_for(organizer)

    def backend(self, model: str) -> Backend:
        if (offer := self.suppliers.offers().get(model)) is None:
            message, remedy = f"{model} is no longer on offer.", "Choose another model."
            raise CallFailed(Failure(code="MODEL_NOT_FOUND", message=message, remedy=remedy))
        return offer.backend

    @asynccontextmanager
    async def together(self, calls: Sequence[Call]) -> AsyncIterator[Backends]:
        shared, group = self._comparable(calls), StreamGroup()

        def own(model: str) -> Backend:
            backend = self.backend(model)
            if isinstance(backend, ChatCompletions):
                return replace(backend, group=group)
            return backend

        async with aclosing(Comparison([*shared.values()], self._switch_compare_off)) as comparison:
            # Only a model's first call is shared. A repair goes to its own backend.
            yield lambda model: comparison if shared.pop(model, None) else own(model)

    def _comparable(self, calls: Sequence[Call]) -> dict[str, Request]:
        """The calls that can share a Compare request: the same messages, and no model twice."""
        alike = all(call.messages == calls[0].messages for call in calls)
        if not (self._compare and alike and len({call.model for call in calls}) == len(calls) > 1):
            return {}
        offers = self.suppliers.offers()
        requests = (
            first_request(backend.endpoint, call)
            for call in calls
            if call.model in offers
            and isinstance(backend := offers[call.model].backend, ChatCompletions)
        )
        able = list(filter(can_be_compared, requests))
        able = [each for each in able if each.endpoint.connection is able[0].endpoint.connection]
        return {each.call.model: each for each in able} if len(able) > 1 else {}

    def _switch_compare_off(self) -> None:
        self._compare = False

    async def _refresh(self, *, download: bool) -> None:
        await self.catch_up()
        if download and self.suppliers.local:
            self.suppliers.local.may_download = True
        # Only a first refresh waits. `gather` would cost every request two turns of the loop.
        if any(supplier.is_new for supplier in self.suppliers.hosted):
            await asyncio.gather(*(supplier.refresh() for supplier in self.suppliers.all))
        else:
            for supplier in self.suppliers.all:
                await supplier.refresh()

    def _curated(self, *, with_agents: bool) -> dict[str, Offer]:
        """A model that the operator has made a default counts as one."""
        offers, last = self.suppliers.offers(), self._curated_for
        # Every run asks several times, and a provider may list thousands of models.
        if last is None or last[0] is not offers or last[1] is not self.choices:
            chosen = {id_ for ids in self.choices.models.values() for id_ in ids}
            curated = {
                id_: each for id_, each in offers.items() if each.is_curated or id_ in chosen
            }
            last = self._curated_for = offers, self.choices, curated
        return {id_: each for id_, each in last[2].items() if with_agents or not each.is_agent}

    def _lineup(self, curated: dict[str, Offer]) -> Lineup:
        hidden = {offer.entry.id for offer in self.suppliers.agents.offers} - curated.keys()
        return Lineup(self.choices, curated, hidden, by_agents=self.suppliers.are_only_agents)


def _public(problems: list[Failure], *, is_ready: bool) -> list[Failure]:
    """Only an operator is shown problems that name settings or addresses."""
    # With nothing set up there is nothing to hide, and the reader is probably the installer.
    if all(problem.code == "NO_PROVIDER" for problem in problems):
        return problems
    message = "Some models are not on offer." if is_ready else "No model is on offer."
    remedy = "Tell whoever runs this server: `roundtable doctor` names the cause."
    return [Failure(code=problems[0].code, message=message, remedy=remedy)]
