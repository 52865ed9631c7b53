"""Builds the services that the API and the command line share, and takes them down in order."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from dataclasses import dataclass

from roundtable.accounts.service import Accounts
from roundtable.chats.service import Chats, Stores
from roundtable.gateway.router import Router
from roundtable.runs.runner import Runner
from roundtable.runs.service import Runs
from roundtable.settings import Settings
from roundtable.storage.database import memory_database
from roundtable.storage.migrations import open_database

logger = logging.getLogger(__name__)

TIDY_EVERY_SECONDS = 10


@dataclass(frozen=True)
class Services:
    settings: Settings
    gateway: Router
    accounts: Accounts
    chats: Chats
    runs: Runs
    runner: Runner


@asynccontextmanager
async def open_services(settings: Settings) -> AsyncIterator[Services]:
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        gateway = await enter(aclosing(Router(settings)))
        database = await enter(open_database(settings))
        accounts = await Accounts.open(database, settings)
        saved, guests = Stores(database), Stores(await enter(memory_database()))
        runner = await enter(aclosing(Runner()))
        chats = Chats(saved, guests, runner)

        closing = asyncio.Event()
        tidying = asyncio.create_task(_keep_tidy(runner, saved, chats, closing))
        try:
            runs = Runs(settings, chats, gateway, runner)
            yield Services(settings, gateway, accounts, chats, runs, runner)
        finally:
            closing.set()
            await tidying


async def _keep_tidy(runner: Runner, saved: Stores, chats: Chats, closing: asyncio.Event) -> None:
    while not closing.is_set():
        try:
            await chats.trim_guests()
            await runner.close_abandoned(saved.runs)
        except Exception:
            logger.exception("Tidying up failed, and will be tried again.")
        with suppress(TimeoutError):
            await asyncio.wait_for(closing.wait(), TIDY_EVERY_SECONDS)
