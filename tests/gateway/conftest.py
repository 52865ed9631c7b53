from contextlib import AsyncExitStack, aclosing

import pytest

from roundtable.calls import Call, CallFailed, Message, Reply
from roundtable.gateway.router import Router
from roundtable.settings import load_settings


@pytest.fixture
async def open_router(env):
    async with AsyncExitStack() as stack:

        async def open_(**variables):
            env(**variables)
            router = await stack.enter_async_context(aclosing(Router(load_settings())))
            await router.models()
            return router

        yield open_


@pytest.fixture
def ask(gateway, open_router):
    """Make one call that gets `scripted`. Returns the reply, and the failure or None."""

    async def ask_(scripted, shape=None, times=None, **variables):
        gateway.on(scripted, times=times)
        router, reply = await open_router(**variables), Reply()
        try:
            await router.backend("alpha").complete(
                Call("alpha", (Message("user", "Hi"),), 100, shape), reply
            )
        except CallFailed as error:
            return reply, error.for_operator()
        return reply, None

    return ask_
