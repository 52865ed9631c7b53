"""The one gateway: every supplier's models under one list, and the backend of each."""

import asyncio
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager
from itertools import cycle, islice

from roundtable.calls import Backend, Backends, Call, CallFailed
from roundtable.config import load_config
from roundtable.gateway.adjusting import first_request
from roundtable.gateway.agents.supplier import AgentSupplier
from roundtable.gateway.catalog import catalog
from roundtable.gateway.compare import Comparison, can_be_compared
from roundtable.gateway.completion import ChatCompletions
from roundtable.gateway.endpoint import TimeLimits
from roundtable.gateway.hosted import HostedSupplier
from roundtable.gateway.offer import Offer, Supplier
from roundtable.gateway.providers import configured_providers
from roundtable.gateway.request import Request
from roundtable.settings import Settings
from roundtable_schemas import limits
from roundtable_schemas.models import ModelList
from roundtable_schemas.turns import Failure

TINY_WINDOW_BELOW = 8_000
_NONE_FOR_USERS = Failure(
    code="NO_MODELS", message="No model is on offer.", remedy="Tell whoever runs this server."
)


class Router:
    def __init__(self, settings: Settings) -> None:
        config = load_config(settings)
        providers = configured_providers(settings, config)
        time_limits = TimeLimits(
            settings.first_byte_timeout, settings.idle_timeout, settings.total_timeout
        )
        self.suppliers: list[Supplier] = [
            HostedSupplier(provider, config.models, time_limits) for provider in providers
        ]
        self.agents = AgentSupplier(settings, config, providers)
        has_others = providers or self.agents.is_wanted
        self.has_local_models = bool(settings.local_models) or not has_others
        if self.has_local_models:
            from roundtable.gateway.local.supplier import LocalSupplier

            self.suppliers.append(LocalSupplier(settings, time_limits))
        self._has_only_agents = not self.suppliers
        if self.agents.is_wanted:
            self.suppliers.append(self.agents)
        self._named_seats = config.default_seats or []
        self._settings = settings
        self._compare = settings.mesh_compare
        self._listed = False
        self.has_hosted_provider = any(provider.is_hosted for provider in providers)

    async def aclose(self) -> None:
        await asyncio.gather(*(supplier.aclose() for supplier in self.suppliers))

    async def models(self) -> ModelList:
        """As an operator sees them."""
        return await self._models(with_agents=True)

    async def _models(self, *, with_agents: bool) -> ModelList:
        if self._listed:
            # Only a first refresh waits. `gather` would cost every request two turns of the loop.
            for supplier in self.suppliers:
                await supplier.refresh()
        else:
            await asyncio.gather(*(supplier.refresh() for supplier in self.suppliers))
            self._listed = True
        all_offers = self._offers()
        offers = all_offers if with_agents else _without_agents(all_offers)
        candidates = self._candidates(offers)
        suppliers = [each for each in self.suppliers if with_agents or each is not self.agents]
        problems = [problem for supplier in suppliers for problem in supplier.problems]
        preparing = any(supplier.preparing for supplier in self.suppliers)
        named_organizers, named_checker = self._settings.organizer, self._settings.checker
        # Whoever may not use the agents that are named gets the default.
        if set(named_organizers) - (all_offers.keys() - offers.keys()):
            organizers = [id_ for id_ in named_organizers if id_ in offers]
        else:
            organizers = _preferred(catalog().organizers, candidates)[:2]
        if self._has_only_agents and not with_agents:
            problems.append(_NONE_FOR_USERS)
        if offers and not preparing:
            problems += _not_on_offer("ROUNDTABLE_ORGANIZER", named_organizers, all_offers)
            if named_checker.lower() not in ("", "off"):
                problems += _not_on_offer("ROUNDTABLE_CHECKER", [named_checker], all_offers)
            problems += _not_on_offer("default_seats", self._named_seats, all_offers)

        seats = [id_ for id_ in self._named_seats if id_ in offers]
        if len(seats) < limits.MIN_SEATS:
            preferred = _preferred(catalog().default_seats, candidates)
            seats = list(islice(cycle(preferred), limits.DEFAULT_SEATS))
        checker = self.checker_for(organizers[0]) if organizers else None
        return ModelList(
            status="ready" if organizers else "preparing" if preparing else "unavailable",
            models=[offer.model(id_) for id_, offer in offers.items()],
            default_seats=seats,
            organizers=organizers,
            checker=checker if checker in offers else None,
            search=self._settings.tavily_api_key is not None,
            downloads=[
                each.model_copy() for supplier in self.suppliers for each in supplier.downloads
            ],
            problems=problems,
        )

    async def models_for(self, *, operator: bool) -> ModelList:
        """Only an operator is shown agents, and problems that name settings or addresses."""
        offered = await self._models(with_agents=operator)
        # With nothing set up there is nothing to hide, and the reader is probably the installer.
        is_private = any(problem.code != "NO_PROVIDER" for problem in offered.problems)
        if is_private and not operator:
            message = (
                "Some models are not on offer." if offered.organizers else "No model is on offer."
            )
            remedy = "Tell whoever runs this server: `roundtable doctor` names the cause."
            offered.problems = [
                Failure(code=offered.problems[0].code, message=message, remedy=remedy)
            ]
        return offered

    def checker_for(self, organizer: str) -> str | None:
        """Models favour their own family's text, so the default is least like the organizer."""
        if named := self._settings.checker:
            return None if named.lower() == "off" else named
        offers = self._offers()
        vendor = offers[organizer].vendor.casefold() if organizer in offers else None
        # A tiny model would reject good claims at random.
        preferred = _preferred(catalog().checkers, self._candidates(offers))
        able = [id_ for id_ in preferred if not offers[id_].entry.small]

        def kinship(id_: str) -> int:
            if offers[id_].vendor.casefold() != vendor:
                return 0
            return 1 + (_family(id_) == _family(organizer)) + (id_ == organizer)

        return min(able, key=kinship, default=None)

    def backend(self, model: str) -> Backend:
        if (offer := self._offers().get(model)) is None:
            message, remedy = f"{model} is no longer on offer.", "Choose another model."
            raise CallFailed(Failure(code="MODEL_NOT_FOUND", message=message, remedy=remedy))
        return offer.backend

    @asynccontextmanager
    async def together(self, calls: Sequence[Call]) -> AsyncIterator[Backends]:
        shared = self._comparable(calls)
        async with aclosing(Comparison([*shared.values()], self._switch_compare_off)) as comparison:
            # Only a model's first call is shared. A repair goes to its own backend.
            yield lambda model: comparison if shared.pop(model, None) else self.backend(model)

    def _comparable(self, calls: Sequence[Call]) -> dict[str, Request]:
        """The calls that can share a Compare request: the same messages, and no model twice."""
        alike = all(call.messages == calls[0].messages for call in calls)
        if not (self._compare and alike and len({call.model for call in calls}) == len(calls) > 1):
            return {}
        backends = {id_: offer.backend for id_, offer in self._offers().items()}
        requests = (
            first_request(backend.endpoint, call)
            for call in calls
            if isinstance(backend := backends.get(call.model), ChatCompletions)
        )
        able = list(filter(can_be_compared, requests))
        able = [each for each in able if each.endpoint.connection is able[0].endpoint.connection]
        return {each.call.model: each for each in able} if len(able) > 1 else {}

    def _switch_compare_off(self) -> None:
        self._compare = False

    def _candidates(self, offers: dict[str, Offer]) -> dict[str, Offer]:
        """For a default. An agent spends the person's plan, even while a provider is down."""
        return offers if self._has_only_agents else _without_agents(offers)

    def _offers(self) -> dict[str, Offer]:
        offers: dict[str, Offer] = {}
        offered = [offer for supplier in self.suppliers for offer in supplier.offers]
        known = {offer.entry.id for offer in offered if not offer.assumed}
        for offer in offered:
            id_ = offer.entry.id
            if offer.assumed and id_ in known:
                continue
            # A catalog ID is the same model wherever it is served; "llama3" on two servers is not.
            if id_ in offers and not offer.has_catalog_ids:
                id_ = f"{offer.provider}:{id_}"
            offers.setdefault(id_, offer)
        return offers


def _without_agents(offers: dict[str, Offer]) -> dict[str, Offer]:
    return {id_: offer for id_, offer in offers.items() if not offer.is_agent}


def _preferred(favourites: Sequence[str], offers: dict[str, Offer]) -> list[str]:
    """Candidates for a default, with `favourites` first if the first provider has catalog IDs."""
    catalogued = bool(offers) and next(iter(offers.values())).has_catalog_ids
    first = [id_ for id_ in favourites if id_ in offers] if catalogued else []
    ids = list(dict.fromkeys([*first, *offers]))
    # The narrowest window in a council limits every seat's answer.
    windows = {id_: offers[id_].entry.context_length or TINY_WINDOW_BELOW for id_ in ids}
    return [id_ for id_ in ids if windows[id_] >= TINY_WINDOW_BELOW] or ids


def _family(id_: str) -> str:
    """`gpt` for `gpt-4o-mini`. It tells models apart on a server that names no vendors."""
    return re.split(r"[^a-z]", id_.rpartition("/")[2].casefold())[0]


def _not_on_offer(setting: str, ids: Sequence[str], offers: dict[str, Offer]) -> list[Failure]:
    return [
        Failure(
            code="UNKNOWN_MODEL",
            message=f"{setting} names {id_}, which no provider offers.",
            remedy=f"Name one of the models on offer, such as {next(iter(offers))}.",
        )
        for id_ in dict.fromkeys(ids)
        if id_ not in offers
    ]
