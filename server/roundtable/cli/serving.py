"""`roundtable serve`."""

import asyncio
import gc
import logging
import os
import sys
import threading
import webbrowser
from collections.abc import Callable

from roundtable.accounts.service import OWNER_EMAIL
from roundtable.cli.downloads import wait_for_models
from roundtable.cli.terminal import err, say
from roundtable.client.starting import SMALL_MODELS
from roundtable.gateway.router import Router
from roundtable.logs import JsonFormatter
from roundtable.server import Server, listen
from roundtable.services import open_services
from roundtable.settings import Settings

FIRST_REPLY_SECONDS = 0.05


async def serve(settings: Settings, host: str, port: int, *, browser: bool) -> bool:
    _set_up_logs(settings)
    with listen(host, port) as listener:
        async with open_services(settings) as services:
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
            report = asyncio.create_task(_report_models(server, services.gateway, tell))
            try:
                await server.serve([listener])
            finally:
                report.cancel()
                await asyncio.wait([report])
    return True


def _set_up_logs(settings: Settings) -> None:
    if settings.log_format == "json" or (settings.log_format == "auto" and not err.is_terminal):
        handler = logging.StreamHandler()
        handler.setFormatter(JsonFormatter())
        logging.basicConfig(handlers=[handler], force=True)
    else:
        # Someone who is watching a terminal wants to see what is wrong, not every request.
        for name in ("roundtable.requests", "roundtable.runs"):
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


async def _report_models(server: Server, gateway: Router, tell: Callable[[str, str], None]) -> None:
    # Listing them imports the SDK, which would hold up the first reply.
    await server.listening.wait()
    await asyncio.sleep(FIRST_REPLY_SECONDS)
    offered = await wait_for_models(gateway, tell)
    _freeze_startup_objects()
    for problem in offered.problems:
        tell(f"{problem.message} {problem.remedy}", "yellow")
    if offered.status == "ready":
        tell(f"Ready. The default council is {', '.join(offered.default_seats)}.", "green")
    if any(model.small for model in offered.models):
        tell(SMALL_MODELS, "dim")
