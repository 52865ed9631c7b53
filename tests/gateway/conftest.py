from contextlib import AsyncExitStack, aclosing

import pytest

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
