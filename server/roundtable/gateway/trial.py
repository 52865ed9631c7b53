"""Tries a provider out. Some list their models to anyone, so only a call tests the key."""

import asyncio
import math
from contextlib import aclosing
from typing import NamedTuple

from roundtable.calls import Call, CallFailed, Message, Reply
from roundtable.gateway.hosted import HostedSupplier
from roundtable.gateway.offer import Offer
from roundtable_schemas.turns import Failure

TRIAL_TOKENS = 16
"""The lowest cap that OpenAI takes."""
TRIAL_SECONDS = 8
"""A refusal comes at once. A longer silence is a server that is loading its model."""

_UNUSABLE = ("BAD_KEY", "PROVIDER_UNREACHABLE", "UNREADABLE_RESPONSE")


class Fault(NamedTuple):
    failure: Failure
    is_fatal: bool
    """False for one that says nothing against the key, the address or the models' names."""


def cheapest(supplier: HostedSupplier) -> Offer:
    def price(offer: Offer) -> float:
        known = offer.entry.completion_usd_per_1m
        return math.inf if known is None else known

    return min((offer for offer in supplier.offers if offer.is_curated), key=price)


async def greet(offer: Offer, answer: int, reasoning: int) -> None:
    """One call, with these caps on tokens. Raises `CallFailed`."""
    call = Call(offer.entry.id, (Message("user", "Say OK."),), answer, reasoning_tokens=reasoning)
    await offer.backend.complete(call, Reply())


async def first_fault(supplier: HostedSupplier) -> Fault | None:
    """Of its listing, and of a call to each model that was named or else the cheapest."""
    async with aclosing(supplier):
        await supplier.refresh()
        if supplier.problems:
            return Fault(supplier.problems[0], is_fatal=True)
        named = [each for each in supplier.offers if each.entry.id in supplier.provider.models]
        fatal = (*_UNUSABLE, "MODEL_NOT_FOUND") if named else _UNUSABLE
        failures = await asyncio.gather(*map(_failure, named or [cheapest(supplier)]))
    faults = [Fault(failure, failure.code in fatal) for failure in failures if failure]
    return max(faults, key=lambda fault: fault.is_fatal, default=None)


async def _failure(offer: Offer) -> Failure | None:
    try:
        await asyncio.wait_for(greet(offer, TRIAL_TOKENS, 0), TRIAL_SECONDS)
    except TimeoutError:
        return None
    except CallFailed as error:
        # A model that reasons has no room left to answer.
        return None if error.failure.code == "EMPTY_REPLY" else error.for_operator()
    return None
