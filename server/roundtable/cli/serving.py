"""`roundtable serve` and `roundtable worker`."""

import asyncio
import gc
import logging
import os
import signal
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from roundtable.accounts.service import OWNER_EMAIL
from roundtable.cli.downloads import wait_for_models
from roundtable.cli.terminal import err, say
from roundtable.errors import SetupError
from roundtable.gateway.offer import SMALL_MODELS
from roundtable.gateway.router import Router
from roundtable.logs import JsonFormatter
from roundtable.server import Server, listen
from roundtable.services import open_services
from roundtable.settings import Settings
from roundtable_schemas.models import ModelList

FIRST_REPLY_SECONDS = 0.05
NO_PROVIDER = (
    "No provider is set up. Sign in to connect one in the page, or download small models there."
)


async def serve(
    settings: Settings,
    host: str,
    port: int,
    *,
    browser: bool,
    worker: bool,
    projects: Sequence[Path] = (),
) -> bool:
    if not worker:
        _require_postgres(settings, "--no-worker")
    _set_up_logs(settings)
    with listen(host, port) as listener:
        async with open_services(settings, projects, api_only=not worker) as services:
            server = Server(services, listener)
            tell = _log if settings.log_format == "json" else say
            tell(f"AI RoundTable is at {server.url}", "bold")
            if server.on_loopback:
                owner = await services.accounts.local_caller(OWNER_EMAIL)
                code = await services.accounts.logins.issue_link_code(owner)
                # In the fragment, which a browser never sends, so that no log can hold it.
                say(f"To sign in, open this link (it works once): {server.url}/signin#code={code}")
                if browser and err.is_terminal and _has_desktop():
                    # Not the sign-in link: other users of this machine can read a command line.
                    threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
            async with _reporting_models(services.gateway, tell, after=server.listening):
                await server.serve([listener])
    return True


async def work(settings: Settings, projects: Sequence[Path] = ()) -> bool:
    _require_postgres(settings, "A worker")
    _set_up_logs(settings)
    stopping, loop = asyncio.Event(), asyncio.get_running_loop()
    async with open_services(settings, projects) as services:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopping.set))
        tell = _log if settings.log_format == "json" else say
        tell(f"This worker carries out up to {settings.max_runs} saved runs at once.", "bold")
        async with _reporting_models(services.gateway, tell):
            await stopping.wait()
    return True


def _require_postgres(settings: Settings, what: str) -> None:
    if settings.database_url is None:
        raise SetupError(
            f"{what} needs PostgreSQL, because SQLite has no queue that processes can share. "
            "Set DATABASE_URL, or use plain `roundtable serve`, which carries out its own runs."
        )


def _set_up_logs(settings: Settings) -> None:
    if settings.log_format == "json" or (settings.log_format == "auto" and not err.is_terminal):
        handler = logging.StreamHandler()
        handler.setFormatter(JsonFormatter())
        logging.basicConfig(handlers=[handler], force=True)
    else:
        # Someone who is watching a terminal wants to see what is wrong, not every request.
        for name in ("roundtable.requests", "roundtable.worker"):
            logging.getLogger(name).setLevel(logging.WARNING)


def _freeze_startup_objects() -> None:
    """All that start-up made lives for good, and each full collection would read it again."""
    gc.freeze()
    gc.set_threshold(20_000)


def _has_desktop() -> bool:
    """Without one, `webbrowser` would start a text browser in this very terminal."""
    return sys.platform in ("darwin", "win32") or bool(
        {"DISPLAY", "WAYLAND_DISPLAY"} & {*os.environ}
    )


def _log(message: str, style: str) -> None:
    logging.getLogger(__name__).log(logging.WARNING if style == "yellow" else logging.INFO, message)


@asynccontextmanager
async def _reporting_models(
    gateway: Router, tell: Callable[[str, str], None], after: asyncio.Event | None = None
) -> AsyncIterator[None]:
    report = asyncio.create_task(_report_models(gateway, tell, after))
    try:
        yield
    finally:
        report.cancel()
        await asyncio.wait([report])


@dataclass
class _Onlooker:
    """Lists the models without asking for a download."""

    gateway: Router

    async def models(self) -> ModelList:
        return await self.gateway.models(download=False)


async def _report_models(
    gateway: Router, tell: Callable[[str, str], None], after: asyncio.Event | None
) -> None:
    if after:
        # Listing them imports aiohttp, which would hold up the server's first reply.
        await after.wait()
        await asyncio.sleep(FIRST_REPLY_SECONDS)
    onlooker = _Onlooker(gateway)
    if (await onlooker.models()).awaits_download:
        tell(NO_PROVIDER, "yellow")
    offered = await wait_for_models(onlooker, tell)
    _freeze_startup_objects()
    for problem in offered.problems:
        tell(f"{problem.message} {problem.remedy}", "yellow")
    if offered.status == "ready":
        tell(f"Ready. The default council is {', '.join(offered.default_seats)}.", "green")
    if any(model.small for model in offered.models):
        tell(SMALL_MODELS, "dim")
