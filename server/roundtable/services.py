"""Builds the services that the API and the command line share, and takes them down in order."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from roundtable.accounts.keys import Keyring
from roundtable.accounts.oidc import SingleSignOn
from roundtable.accounts.service import Accounts
from roundtable.attachments.service import Attachments
from roundtable.audits.service import Audits
from roundtable.changes.recovery import Recovery
from roundtable.changes.service import Changes
from roundtable.chats.service import Chats
from roundtable.context.agendas import Agendas
from roundtable.context.compactor import Compactor
from roundtable.context.service import Contexts
from roundtable.decisions.service import Decisions
from roundtable.errors import DatabaseAway
from roundtable.exports.service import Exports
from roundtable.gateway.router import Router
from roundtable.metrics import Metrics
from roundtable.presets.roster import Roster
from roundtable.presets.service import Presets
from roundtable.projects.git import is_repository
from roundtable.projects.service import Projects, offered_folders
from roundtable.provenance.signing import Signer
from roundtable.providers.exchange import KeyExchanges
from roundtable.providers.service import Providers
from roundtable.providers.vault import KEY_PURPOSE, Vault
from roundtable.quota.addresses import Addresses
from roundtable.quota.rates import EXPORTS, Rates
from roundtable.quota.service import Quotas
from roundtable.retention.policy import Policy
from roundtable.retention.service import Retention
from roundtable.runs.service import Runs
from roundtable.runs.work import Councils
from roundtable.settings import Settings
from roundtable.shares.service import Shares
from roundtable.storage.database import Database, memory_database
from roundtable.storage.ledger import Ledger
from roundtable.storage.migrations import open_database
from roundtable.storage.past_usage import add_past_usage
from roundtable.storage.stores import Stores
from roundtable.storage.usage import UsageStore
from roundtable.tokens import Tokenizer
from roundtable.tools.registry import Toolbox
from roundtable.worker.admission import Admission
from roundtable.worker.holders import this_process
from roundtable.worker.live import LiveRuns, wait_at_most
from roundtable.worker.worker import Worker

if TYPE_CHECKING:
    from roundtable.worker.queue import Queue

logger = logging.getLogger(__name__)

TIDY_EVERY_SECONDS = 10
SWEEP_EVERY_SECONDS = 1
CATCH_UP_EVERY_SECONDS = 1
PRUNE_EVERY_SECONDS = 3_600


@dataclass(frozen=True)
class Services:
    settings: Settings
    gateway: Router
    providers: Providers
    key_exchanges: KeyExchanges
    accounts: Accounts
    chats: Chats
    runs: Runs
    worker: Worker
    sign_on: SingleSignOn
    quotas: Quotas
    rates: Rates
    addresses: Addresses
    shares: Shares
    audits: Audits
    attachments: Attachments
    projects: Projects
    changes: Changes
    recovery: Recovery
    contexts: Contexts
    roster: Roster
    presets: Presets
    decisions: Decisions
    exports: Exports
    usage: UsageStore
    database: Database
    queue: "Queue | None"
    metrics: Metrics
    request_locks: WeakValueDictionary[str, asyncio.Lock] = field(
        default_factory=WeakValueDictionary
    )
    """One for each request to `/v1` that is being admitted, at which its retries wait."""


@asynccontextmanager
async def open_services(
    settings: Settings,
    projects: Sequence[Path] = (),
    *,
    takes_jobs: bool = True,
    api_only: bool = False,
) -> AsyncIterator[Services]:
    """`projects` are the folders that it offers to operators.

    Without `takes_jobs`, the process carries out the runs that it starts, and no others.

    With `api_only`, it carries out guests' runs, and leaves saved ones to the queue's workers.
    """
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        roster = Roster(settings, has_repository=any(map(is_repository, projects)))
        database = await enter(open_database(settings))
        keyring = Keyring(database, settings)
        vault = await enter(aclosing(Vault(database, await keyring.key(KEY_PURPOSE))))
        gateway = await enter(aclosing(Router(settings, vault.read)))
        await gateway.catch_up()
        holder = stack.enter_context(this_process(settings))
        is_queued = takes_jobs and not database.is_sqlite
        usage = await enter(aclosing(UsageStore(database)))
        saved = Stores(database, holder.id, is_saved=True, is_queued=is_queued, usage=usage)
        guests = Stores(await enter(memory_database()), holder.id, is_saved=False, usage=usage)
        quotas = Quotas(Ledger(database), settings)
        # A command's exports take nobody else's time.
        rates = Rates(waived=() if takes_jobs else [EXPORTS])
        tools = await enter(aclosing(Toolbox(settings)))
        tokenizer = Tokenizer()
        tokenizer.load(settings.data_dir, may_download=takes_jobs and gateway.has_hosted_provider)
        compactor = await enter(aclosing(Compactor(gateway)))
        admission = Admission(settings.max_runs, settings.max_queued_runs)
        metrics = Metrics(
            lambda: admission.running, lambda: len(admission.line) + (queue.length if queue else 0)
        )
        live = LiveRuns()
        agendas = Agendas(settings, gateway, tools.with_key, tokenizer)
        chats = Chats(saved, guests, live, quotas, rates, on_deleted=agendas.forget)
        contexts = Contexts(chats, agendas, compactor, rates)
        accounts = await Accounts.open(database, keyring, settings)
        folders = await offered_folders(projects, keyring)
        project_service = Projects(chats, saved.snapshots, rates, folders, settings.data_dir)
        changes = Changes(settings, project_service, saved.locks, gateway)
        work = Councils(gateway, agendas, contexts, accounts, changes).hold
        worker = Worker(work, holder, live, admission, quotas.ledger, metrics, takes_jobs)
        queue = None
        if is_queued:
            # Not at the top, so that a server on SQLite starts without PgQueuer.
            from roundtable.worker.queue import Queue

            queue = await enter(aclosing(Queue(saved, worker, takes_runs=not api_only)))
        await enter(aclosing(worker))
        runs = Runs(
            settings,
            chats,
            worker,
            quotas,
            rates,
            agendas,
            contexts,
            roster,
            saved.decisions,
            project_service,
            changes,
        )
        signer = Signer((await keyring.key("bundle signing")).material)
        providers = Providers(settings, gateway, vault, rates)
        services = Services(
            settings=settings,
            gateway=gateway,
            providers=providers,
            key_exchanges=KeyExchanges(settings, providers, await keyring.key("sign-in")),
            accounts=accounts,
            chats=chats,
            runs=runs,
            worker=worker,
            sign_on=SingleSignOn(settings, await keyring.key("sign-in")),
            quotas=quotas,
            rates=rates,
            addresses=Addresses(settings.trusted_proxies),
            shares=await Shares.open(database, keyring, chats),
            audits=Audits(chats, runs, live, rates, signer),
            attachments=Attachments(chats, rates, tokenizer),
            projects=project_service,
            changes=changes,
            recovery=Recovery(saved, worker, project_service),
            contexts=contexts,
            roster=roster,
            presets=Presets(database, roster, agendas),
            decisions=Decisions(saved.decisions, chats, runs, rates),
            exports=Exports(chats, runs, rates),
            usage=usage,
            database=database,
            queue=queue,
            metrics=metrics,
        )

        await enter(_repeating(partial(_tidy, services, saved), TIDY_EVERY_SECONDS))
        for stores in (guests, saved) if takes_jobs and not is_queued else (guests,):
            await enter(_repeating(partial(worker.sweep, stores), SWEEP_EVERY_SECONDS))
        # A process that only carries out a run gets no request that would make it look.
        await enter(_repeating(gateway.catch_up, CATCH_UP_EVERY_SECONDS))
        if takes_jobs:
            await enter(_repeating(partial(_keep_house, services), PRUNE_EVERY_SECONDS))
        yield services


async def _tidy(services: Services, saved: Stores) -> None:
    await services.chats.trim_guests()
    await services.recovery.tidy()
    await saved.database.require_room()
    await saved.attachments.forget_unused()
    await saved.snapshots.tidy()
    await services.quotas.ledger.forget_the_past()


async def _keep_house(services: Services) -> None:
    await add_past_usage(services.database)
    await Retention(services.database, Policy.of(services.settings)).enforce()


@asynccontextmanager
async def _repeating(chore: Callable[[], Awaitable[None]], seconds: float) -> AsyncIterator[None]:
    async def repeat() -> None:
        while not closing.is_set():
            try:
                await chore()
            except DatabaseAway:
                pass
            except Exception:
                logger.exception("Tidying up failed, and will be tried again.")
            await wait_at_most(seconds, closing)

    closing, repeating = asyncio.Event(), asyncio.create_task(repeat())
    try:
        yield
    finally:
        closing.set()
        # It may be waiting for a database that has fallen silent.
        with suppress(TimeoutError):
            await asyncio.wait_for(repeating, 1)
