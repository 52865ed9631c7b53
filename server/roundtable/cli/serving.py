"""`roundtable serve`."""

import asyncio
import os
import sys
import threading
import webbrowser

from roundtable.accounts.service import OWNER_EMAIL
from roundtable.cli.downloads import wait_for_models
from roundtable.cli.terminal import SMALL_MODELS, err, say
from roundtable.gateway.router import Router
from roundtable.services import open_services
from roundtable.settings import Settings
from roundtable.web.server import Server, listen


async def serve(settings: Settings, host: str, port: int, *, browser: bool) -> bool:
    with listen(host, port) as listener:
        async with open_services(settings) as services:
            server = Server(services, listener)
            say(f"AI RoundTable is at {server.url}", "bold")
            if server.on_loopback:
                owner = await services.accounts.local_caller(OWNER_EMAIL)
                code = await services.accounts.logins.issue_link_code(owner)
                # In the fragment, which a browser never sends, so that no log can hold it.
                say(f"To sign in, open this link (it works once): {server.url}/signin#code={code}")
                if browser and err.is_terminal and _has_desktop():
                    # Not the sign-in link: other users of this machine can read a command line.
                    threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
            report = asyncio.create_task(_report_models(services.gateway))
            try:
                await server.serve([listener])
            finally:
                report.cancel()
                await asyncio.wait([report])
    return True


def _has_desktop() -> bool:
    """Without one, `webbrowser` would start a text browser in this very terminal."""
    return sys.platform in ("darwin", "win32") or bool(
        {"DISPLAY", "WAYLAND_DISPLAY"} & {*os.environ}
    )


async def _report_models(gateway: Router) -> None:
    offered = await wait_for_models(gateway)
    for problem in offered.problems:
        say(f"{problem.message} {problem.remedy}", "yellow")
    if offered.status == "ready":
        say(f"Ready. The default council is {', '.join(offered.default_seats)}.", "green")
    if any(model.small for model in offered.models):
        say(SMALL_MODELS, "dim")
