"""`roundtable doctor`. It downloads nothing and migrates nothing."""

import secrets
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from functools import partial

from roundtable.accounts.keys import Key, Keyring
from roundtable.accounts.oidc import CALLBACK_PATH, SingleSignOn, WrongIssuer
from roundtable.calls import CallFailed
from roundtable.cli.agent_checks import agent_findings
from roundtable.cli.findings import Finding
from roundtable.cli.sandbox_checks import sandbox_findings
from roundtable.cli.terminal import print_finding
from roundtable.cli.trials import trials
from roundtable.config import load_config
from roundtable.errors import DatabaseAway, Refusal, SetupError
from roundtable.gateway.hosted import HostedSupplier
from roundtable.gateway.local import choice
from roundtable.gateway.router import Router
from roundtable.gateway.saved import Saved
from roundtable.gateway.trial import cheapest, greet
from roundtable.presets.roster import Roster
from roundtable.providers.vault import KEY_PURPOSE, Vault
from roundtable.settings import CONFIG_FILE, Settings
from roundtable.storage.database import Database, database_url
from roundtable.storage.migrations import is_current, require_writable
from roundtable.web.pages import NOT_BUILT, WEB_APP


async def check_up(settings: Settings, *, call: bool) -> bool:
    checks = {
        "Database": _database(settings),
        "Web app": _web_app(),
        "Sign-in": _sign_in(settings),
        "Roles": _roles(settings),
        "Sandbox": sandbox_findings(settings),
        "Providers": _models(settings, call=call),
    }
    healthy = True
    for subject, findings in checks.items():
        try:
            async for finding in findings:
                healthy &= _print(finding)
        except SetupError as error:
            healthy &= _print(Finding(subject, str(error), "wrong"))
    return healthy


def _print(finding: Finding) -> bool:
    print_finding(finding.outcome, finding.subject, finding.text)
    return finding.outcome != "wrong"


async def _roles(settings: Settings) -> AsyncIterator[Finding]:
    roster = Roster(settings)
    yield Finding("Roles", f"{len(roster.roles)} roles and {len(roster.templates)} templates.")


async def _database(settings: Settings) -> AsyncIterator[Finding]:
    url = database_url(settings)
    if settings.database_url is None:
        settings.make_data_dir()
    async with aclosing(Database.connect(url)) as database:
        keyring = Keyring(database, settings)
        current = await is_current(database)
        await require_writable(database)
        state = "up to date" if current else "to be migrated at the next start"
        yield Finding("Database", f"{url.get_backend_name()}, {url.database}, {state}.")
        if current:
            await keyring.key("jwt")
            yield Finding("Server secret", "it opens the stored keys.")


async def _web_app() -> AsyncIterator[Finding]:
    built = (WEB_APP / "index.html").is_file()
    yield Finding("Web app", "built.") if built else Finding("Web app", NOT_BUILT, "wrong")


async def _sign_in(settings: Settings) -> AsyncIterator[Finding]:
    sign_on = SingleSignOn(settings, Key("throw-away", secrets.token_bytes(32)))
    site_url = settings.public_url or "http://127.0.0.1:8000"
    for provider in sign_on.providers():
        try:
            await sign_on.begin(provider.id, site_url)
        except WrongIssuer:
            yield Finding("Sign-in", WrongIssuer.advice, "wrong")
        except Refusal:
            text = f"the discovery document of {provider.name} cannot be used. Check its issuer."
            yield Finding("Sign-in", text, "wrong")
        else:
            yield Finding("Sign-in", f"{provider.name}, returning to {site_url}{CALLBACK_PATH}.")


async def _models(settings: Settings, *, call: bool) -> AsyncIterator[Finding]:
    async with aclosing(Router(settings, partial(_saved, settings))) as gateway:
        await gateway.catch_up()
        hosted, agents = gateway.suppliers.hosted, gateway.suppliers.agents
        providers = [await _provider(supplier, settings, call=call) for supplier in hosted]
        for finding in providers:
            yield finding
        listed = {offer.entry.id for supplier in hosted for offer in supplier.offers}
        for entry in load_config(settings).models if listed else []:
            if entry.id not in listed:
                text = (
                    f"no provider lists {entry.id}. Correct its id, remove it, or name its "
                    'provider with provider = "…".'
                )
                yield Finding(CONFIG_FILE, text, "wrong")

        async for finding in agent_findings(agents, call=call):
            yield finding
        if gateway.suppliers.local:
            yield await _local_models(settings)
        elif listed or agents.offers:
            offered = await gateway.models()
            for problem in offered.problems:
                if problem.code == "UNKNOWN_MODEL":
                    yield Finding.of("Council", problem)
            if offered.organizers:
                seats = ", ".join(offered.default_seats)
                organizers = ", then ".join(offered.organizers)
                checked = f"checked by {offered.checker}" if offered.checker else "with no checker"
                yield Finding("Council", f"{seats}; organized by {organizers}; {checked}.")
            if call and offered.organizers and any(each.outcome == "ok" for each in providers):
                async for finding in trials(settings, gateway, offered):
                    yield finding


async def _saved(settings: Settings) -> Saved:
    """What was set up in the page. If the database is at fault, its own check has said so."""
    with suppress(SetupError, DatabaseAway):
        async with aclosing(Database.connect(database_url(settings))) as database:
            if await is_current(database):
                key = await Keyring(database, settings).key(KEY_PURPOSE)
                return await Vault(database, key).read()
    return Saved()


async def _provider(supplier: HostedSupplier, settings: Settings, *, call: bool) -> Finding:
    subject = f"Provider {supplier.provider.name} ({supplier.provider.base_url})"
    await supplier.refresh()
    if supplier.problems:
        return Finding.of(subject, supplier.problems[0])
    text = f"{len(supplier.offers)} models on offer"
    if not call:
        return Finding(subject, f"{text}.")
    answer, reasoning = settings.token_caps(guest=settings.guests)
    try:
        await greet(offer := cheapest(supplier), answer, reasoning)
    except CallFailed as error:
        return Finding.of(subject, error.for_operator())
    return Finding(subject, f"{text}, and {offer.entry.id} answers.")


async def _local_models(settings: Settings) -> Finding:
    if problem := await choice.runtime_problem():
        return Finding.of("Local models", problem)
    states = (
        f"{model.name} ({'on disk' if model.gguf() else 'to be downloaded at first use'})"
        for model in choice.candidates(settings)[0]
    )
    return Finding("Local models", f"{', '.join(states)}, in {choice.models_dir(settings)}.")
