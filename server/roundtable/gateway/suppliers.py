"""The suppliers of a process. Those that are set up in the page come and go while it runs."""

import asyncio
from collections.abc import Sequence
from typing import TYPE_CHECKING

from roundtable.config import Config
from roundtable.gateway.agents.supplier import AgentSupplier
from roundtable.gateway.endpoint import TimeLimits
from roundtable.gateway.hosted import HostedSupplier
from roundtable.gateway.offer import Offer, Supplier
from roundtable.gateway.providers import Provider, configured_providers
from roundtable.settings import Settings

if TYPE_CHECKING:
    from roundtable.gateway.local.supplier import LocalSupplier


class Suppliers:
    def __init__(self, settings: Settings, config: Config) -> None:
        self._settings, self._config = settings, config
        self._limits = TimeLimits(
            settings.first_byte_timeout, settings.idle_timeout, settings.total_timeout
        )
        self.fixed = configured_providers(settings, config)
        """The providers of the environment and the file."""
        self.agents = AgentSupplier(settings, config, self.fixed)
        self.others: list[Supplier] = []
        self.hosted: list[HostedSupplier] = []
        self.local: LocalSupplier | None = None
        self._leaving: dict[Supplier, asyncio.Task[None]] = {}
        self._merged: list[list[Offer]] = []
        self._offers: dict[str, Offer] = {}
        self.follow([])

    @property
    def all(self) -> list[Supplier]:
        """In order of preference."""
        local = [self.local] if self.local else []
        agents = [self.agents] if self.agents.is_wanted else []
        return [*self.hosted, *local, *agents, *self.others]

    @property
    def are_only_agents(self) -> bool:
        return not (self.hosted or self.local)

    def for_provider(self, provider: Provider) -> HostedSupplier:
        return HostedSupplier(provider, self._config.models, self._limits)

    def follow(self, saved: Sequence[Provider]) -> None:
        """Serve `saved` after the fixed providers."""
        taken = {provider.name for provider in self.fixed}
        wanted = [*self.fixed, *(provider for provider in saved if provider.name not in taken)]
        before = self.all
        self.hosted = [*map(self._kept_or_new, wanted)]
        if not self._settings.local_models and (wanted or self.agents.is_wanted):
            self.local = None
        elif self.local is None:
            from roundtable.gateway.local.supplier import LocalSupplier

            self.local = LocalSupplier(self._settings, self._limits)
        for supplier in {*before} - {*self.all}:
            self._leaving[supplier] = asyncio.create_task(self._close_when_idle(supplier))

    def offers(self) -> dict[str, Offer]:
        """By the ID that runs use. Every call asks, so they are merged only after a change."""
        lists = [supplier.offers for supplier in self.all]
        if [*map(id, lists)] != [*map(id, self._merged)]:
            self._merged, self._offers = lists, _merged([o for each in lists for o in each])
        return self._offers

    async def aclose(self) -> None:
        for leaving in self._leaving.values():
            leaving.cancel()
        await asyncio.gather(*(each.aclose() for each in [*self.all, *self._leaving]))

    def _kept_or_new(self, provider: Provider) -> HostedSupplier:
        earlier = next((each for each in self.hosted if each.provider.name == provider.name), None)
        if earlier and earlier.provider == provider:
            return earlier
        supplier = self.for_provider(provider)
        if earlier:
            supplier.succeed(earlier)
        return supplier

    async def _close_when_idle(self, supplier: Supplier) -> None:
        # Calls under way may finish. With nothing on offer there are none, and a download ends now.
        await asyncio.sleep(self._limits.total if supplier.offers else 0)
        await supplier.aclose()
        del self._leaving[supplier]


def _merged(offered: Sequence[Offer]) -> dict[str, Offer]:
    offers: dict[str, Offer] = {}
    known = {offer.entry.id for offer in offered if not offer.assumed}
    # The curated come first, so that a model which is merely listed takes the ID of none of them.
    for offer in sorted(offered, key=lambda offer: not offer.is_curated):
        id_ = offer.entry.id
        if offer.assumed and id_ in known:
            continue
        # A catalog ID is the same model wherever it is served; "llama3" on two servers is not.
        if id_ in offers and not offer.has_catalog_ids:
            id_ = f"{offer.provider}:{id_}"
        offers.setdefault(id_, offer)
    return offers
