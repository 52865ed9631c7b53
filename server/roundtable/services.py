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
from roundtable.chats.service import Chats
from roundtable.context.agendas import Agendas
from roundtable.context.compactor import Compactor
from roundtable.context.service import Contexts
from roundtable.decisions.service import Decisions
from roundtable.errors import DatabaseAway
from roundtable.exports.service import Exports
from roundtable.gateway.router import Router
from roundtable.gateway.search import WebSearch
from roundtable.metrics import Metrics
from roundtable.presets.roster import Roster
from roundtable.presets.service import Presets
from roundtable.provenance.signing import Signer
from roundtable.quota.addresses import Addresses
from roundtable.quota.rates import Rates
from roundtable.quota.service import Quotas
from roundtable.runs.dispatch import Dispatcher
from roundtable.runs.service import Runs
from roundtable.runs.work import Councils
from roundtable.settings import Settings
from roundtable.shares.service import Shares
from roundtable.storage.database import Database, memory_database
from roundtable.storage.ledger import Ledger
from roundtable.storage.migrations import open_database
from roundtable.storage.stores import Stores
from roundtable.tokens import Tokenizer
from roundtable.worker.admission import Admission
from roundtable.worker.holders import this_process
from roundtable.worker.runner import Runner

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
    roster: Roster
    presets: Presets
    decisions: Decisions
    exports: Exports
    database: Database
    dispatcher: Dispatcher
    metrics: Metrics


@asynccontextmanager
async def open_services(settings: Settings, *, takes_jobs: bool = True) -> AsyncIterator[Services]:
    """Without `takes_jobs`, the process holds only the runs that it starts itself."""
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        roster = Roster(settings)
        gateway = await enter(aclosing(Router(settings)))
        database = await enter(open_database(settings))
        holder = stack.enter_context(this_process(settings))
        saved = Stores(database, holder.id, is_saved=True)
        guests = Stores(await enter(memory_database()), holder.id, is_saved=False)
        keyring = Keyring(database, settings)
        quotas, rates = Quotas(Ledger(database), settings), Rates()
        search = WebSearch.configured(settings)
        if search:
            await enter(aclosing(search))
        tokenizer = Tokenizer()
        tokenizer.load(settings.data_dir, may_download=gateway.has_hosted_provider)
        compactor = await enter(aclosing(Compactor(gateway)))
        admission = Admission(settings.max_runs, settings.max_queued_runs)
        metrics = Metrics(lambda: admission.running, lambda: admission.queued)
        runner = Runner(admission, metrics)
        chats = Chats(saved, guests, runner, quotas, rates)
        agendas = Agendas(settings, gateway, search, tokenizer)
        contexts = Contexts(chats, agendas, compactor, rates)
        accounts = await Accounts.open(database, keyring, settings)
        councils = Councils(gateway, agendas, contexts, accounts)
        dispatcher = Dispatcher(
            saved, guests, holder, runner, councils, quotas.ledger, takes_jobs=takes_jobs
        )
        await enter(aclosing(dispatcher))
        runs = Runs(settings, chats, dispatcher, runner, quotas, agendas, contexts, roster)
        signer = Signer((await keyring.key("bundle signing")).material)
        services = Services(
            settings=settings,
            gateway=gateway,
            accounts=accounts,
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
            roster=roster,
            presets=Presets(database, roster, agendas),
            decisions=Decisions(saved.decisions, chats, runs, rates),
            exports=Exports(chats, rates),
            database=database,
            dispatcher=dispatcher,
            metrics=metrics,
        )

        closing = asyncio.Event()
        tidying = asyncio.create_task(_keep_tidy(services, saved, closing))
        try:
            yield services
        finally:
            closing.set()
            # It may be waiting for a database that has fallen silent.
            with suppress(TimeoutError):
                await asyncio.wait_for(tidying, 1)


async def _keep_tidy(services: Services, saved: Stores, closing: asyncio.Event) -> None:
    while not closing.is_set():
        try:
            await services.chats.trim_guests()
            await services.dispatcher.take_up_stranded_guests()
            await saved.database.require_room()
            await saved.attachments.forget_unused()
            await services.quotas.ledger.forget_the_past()
        except DatabaseAway:
            pass
        except Exception:
            logger.exception("Tidying up failed, and will be tried again.")
        with suppress(TimeoutError):
            await asyncio.wait_for(closing.wait(), TIDY_EVERY_SECONDS)
