"""Builds the services that the API and the command line share, and takes them down in order."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from dataclasses import dataclass

from roundtable.accounts.keys import Keyring
from roundtable.accounts.oidc import SingleSignOn
from roundtable.accounts.service import Accounts
from roundtable.attachments.service import Attachments
from roundtable.audits.service import Audits
from roundtable.chats.service import Chats, Stores
from roundtable.context.agendas import Agendas
from roundtable.context.compactor import Compactor
from roundtable.context.service import Contexts
from roundtable.gateway.router import Router
from roundtable.gateway.search import WebSearch
from roundtable.provenance.signing import Signer
from roundtable.quota.addresses import Addresses
from roundtable.quota.ledger import Ledger
from roundtable.quota.rates import Rates
from roundtable.quota.service import Quotas
from roundtable.runs.runner import Runner
from roundtable.runs.service import Runs
from roundtable.settings import Settings
from roundtable.shares.service import Shares
from roundtable.storage.database import memory_database
from roundtable.storage.migrations import open_database
from roundtable.tokens import Tokenizer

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
    sign_on: SingleSignOn
    quotas: Quotas
    rates: Rates
    addresses: Addresses
    shares: Shares
    audits: Audits
    attachments: Attachments
    contexts: Contexts


@asynccontextmanager
async def open_services(settings: Settings) -> AsyncIterator[Services]:
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        gateway = await enter(aclosing(Router(settings)))
        database = await enter(open_database(settings))
        saved, guests = Stores(database), Stores(await enter(memory_database()))
        keyring = Keyring(database, settings)
        quotas, rates = Quotas(Ledger(database), settings), Rates()
        search = WebSearch.configured(settings)
        if search:
            await enter(aclosing(search))
        tokenizer = Tokenizer()
        tokenizer.load(settings.data_dir, may_download=gateway.has_hosted_provider)
        compactor = await enter(aclosing(Compactor(gateway)))
        runner = await enter(aclosing(Runner()))
        chats = Chats(saved, guests, runner, quotas, rates)
        agendas = Agendas(settings, gateway, search, tokenizer)
        contexts = Contexts(chats, agendas, compactor, rates)
        runs = Runs(settings, chats, gateway, runner, quotas, agendas, contexts)
        signer = Signer((await keyring.key("bundle signing")).material)
        services = Services(
            settings=settings,
            gateway=gateway,
            accounts=await Accounts.open(database, keyring, settings),
            chats=chats,
            runs=runs,
            runner=runner,
            sign_on=SingleSignOn(settings, await keyring.key("sign-in")),
            quotas=quotas,
            rates=rates,
            addresses=Addresses(settings.trusted_proxies),
            shares=await Shares.open(database, keyring, chats),
            audits=Audits(chats, runs, runner, rates, signer),
            attachments=Attachments(chats, rates, tokenizer),
            contexts=contexts,
        )

        closing = asyncio.Event()
        tidying = asyncio.create_task(_keep_tidy(services, [guests, saved], closing))
        try:
            yield services
        finally:
            closing.set()
            await tidying


async def _keep_tidy(services: Services, stores: list[Stores], closing: asyncio.Event) -> None:
    while not closing.is_set():
        try:
            await services.chats.trim_guests()
            for each in stores:
                await services.runner.close_abandoned(each.runs)
                await each.attachments.forget_unused()
            await services.quotas.ledger.forget_the_past()
        except Exception:
            logger.exception("Tidying up failed, and will be tried again.")
        with suppress(TimeoutError):
            await asyncio.wait_for(closing.wait(), TIDY_EVERY_SECONDS)
