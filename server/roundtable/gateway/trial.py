"""Tries a provider out. Some list their models to anyone, so only a call tests the key."""

import asyncio
from contextlib import aclosing, suppress

from roundtable.calls import Call, CallFailed, Message, Reply
from roundtable.gateway.hosted import HostedSupplier
from roundtable_schemas.turns import Failure

TRIAL_TOKENS = 16
"""The lowest cap that OpenAI takes."""
TRIAL_SECONDS = 8
"""A refusal comes at once. A longer silence is a server that is loading its model."""


async def call_cheapest(supplier: HostedSupplier, answer: int, reasoning: int) -> str:
    """Gives the model that answered within these caps on tokens, or raises `CallFailed`."""
    offer = min(
        (offer for offer in supplier.offers if offer.is_curated),
        key=lambda offer: offer.entry.completion_usd_per_1m or float("inf"),
    )
    call = Call(offer.entry.id, (Message("user", "Say OK."),), answer, reasoning_tokens=reasoning)
    await offer.backend.complete(call, Reply())
    return offer.entry.id


async def tried(supplier: HostedSupplier) -> tuple[bool, Failure | None]:
    """Whether it has models to offer, and what is wrong with it. It is closed afterwards."""
    async with aclosing(supplier):
        await supplier.refresh()
        if supplier.problems:
            return False, supplier.problems[0]
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(call_cheapest(supplier, TRIAL_TOKENS, 0), TRIAL_SECONDS)
        except CallFailed as error:
            # A model that reasons has no room left to answer.
            if error.failure.code != "EMPTY_REPLY":
                return True, error.for_operator()
    return True, None
