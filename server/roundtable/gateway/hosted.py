"""A provider as a supplier: what it lists, kept fresh."""

import asyncio
import logging
import time
from collections.abc import Sequence

from roundtable.calls import CallFailed
from roundtable.config import Entry
from roundtable.gateway.completion import ChatCompletions
from roundtable.gateway.connection import Connection
from roundtable.gateway.endpoint import Endpoint, TimeLimits
from roundtable.gateway.lessons import Lessons
from roundtable.gateway.listing import on_offer
from roundtable.gateway.offer import Offer, Supplier
from roundtable.gateway.providers import Provider
from roundtable.settings import CONFIG_FILE
from roundtable_schemas.turns import Failure

logger = logging.getLogger(__name__)

RELIST_SECONDS = 600
RELIST_AFTER_PROBLEM_SECONDS = 5


class HostedSupplier(Supplier):
    def __init__(self, provider: Provider, added: Sequence[Entry], limits: TimeLimits) -> None:
        super().__init__()
        self.provider = provider
        self._connection = Connection(provider)
        self._places = asyncio.Semaphore(provider.concurrency)
        self._added = [*added, *(Entry(id=id_, provider=provider.name) for id_ in provider.models)]
        self._lessons: dict[str, Lessons] = {}
        self._limits = limits
        self._listing: asyncio.Task[None] | None = None
        self.is_new = True
        """Until its first listing has come, or failed."""
        self._has_listing = False
        self._listed: list[Entry] | None = None
        self._due = 0.0

    def succeed(self, earlier: "HostedSupplier") -> None:
        """Offer what `earlier` last listed, so that runs under way need not wait for a listing."""
        if earlier.offers:
            self._listed, self.offers = earlier._listed, self._offers(earlier._listed)

    async def refresh(self) -> None:
        if self._listing is None or (self._listing.done() and time.monotonic() >= self._due):
            self._listing = asyncio.create_task(self._list())
        # Only the first listing is waited for: a provider that hangs must not slow every request.
        if self.is_new:
            await asyncio.wait([self._listing])

    async def aclose(self) -> None:
        if self._listing:
            self._listing.cancel()
            await asyncio.wait([self._listing])
        await self._connection.aclose()

    async def _list(self) -> None:
        provider, before = self.provider, self.problems
        try:
            listed = await self._connection.list_models()
        except CallFailed as error:
            # The last good listing stays: the models may well work while their list does not.
            self.problems = [error.for_operator()]
        else:
            # A proxy may answer 404 for a moment, while what is behind it restarts.
            is_lost = listed is None and self._has_listing
            if not is_lost:
                self._has_listing = listed is not None
                self._listed, self.offers = listed, await asyncio.to_thread(self._offers, listed)
            is_well = any(offer.is_curated for offer in self.offers) and not is_lost
            self.problems = [] if is_well else [_nothing_to_offer(provider, listed)]
        # Whoever waits for the first listing reports it; later ones have nobody waiting.
        if not self.is_new and self.problems and self.problems != before:
            logger.warning("%s %s", self.problems[0].message, self.problems[0].remedy)
        wait = RELIST_AFTER_PROBLEM_SECONDS if self.problems else RELIST_SECONDS
        self._due = time.monotonic() + wait
        self.is_new = False

    def _offers(self, listed: list[Entry] | None) -> list[Offer]:
        def offer(entry: Entry, is_curated: bool) -> Offer:
            lessons = self._lessons.setdefault(entry.id, Lessons())
            endpoint = Endpoint(
                entry, self._connection, self._limits, lambda _: self._places, lessons
            )
            assumed = listed is None and not entry.provider
            return ChatCompletions(endpoint).offer(assumed=assumed, is_curated=is_curated)

        curated, others = on_offer(self.provider, listed, self._added)
        return [offer(entry, True) for entry in curated] + [offer(entry, False) for entry in others]


def _nothing_to_offer(provider: Provider, listed: list[Entry] | None) -> Failure:
    declare = (
        f'name its models in {CONFIG_FILE}, under [[models]], with provider = "{provider.name}"'
        if provider.set_in
        else "name its models under Providers"
    )
    if not provider.dialect.listing:
        message, remedy = (
            f"{provider.name} does not list its deployments.",
            f"To use them, {declare}.",
        )
    elif listed is None:
        return Failure(
            code="UNREADABLE_RESPONSE",
            message=f"{provider.name} has no list of models at its address.",
            remedy="Check that the address is an OpenAI-compatible base URL, which usually ends "
            f"in /v1. If it is, {declare}.",
        )
    elif provider.dialect.curated:
        message = f"{provider.name} lists none of the catalog's models."
        in_file = f"Add one that it lists to {CONFIG_FILE}, under [[models]]."
        remedy = in_file if provider.set_in else f"To use others, {declare}."
    else:
        message = f"{provider.name} lists no chat model."
        remedy = "Load or pull a chat model on that server."
    return Failure(code="NO_MODELS", message=message, remedy=remedy)
