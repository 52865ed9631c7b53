"""The `roundtable` command. Each command imports what it needs, so that `--help` is quick."""

import asyncio
import gc
import logging
import sys
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

import click

from roundtable.cli.terminal import ConsoleHandler, complain
from roundtable.errors import InvalidRequest, Refusal, SetupError
from roundtable.settings import Settings, load_settings
from roundtable_schemas import limits
from roundtable_schemas.runs import Mode

EXIT_FAILED = 1
EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="roundtable-council")
def main() -> None:
    """Put one question to a council of models."""
    logging.basicConfig(level=logging.WARNING, handlers=[ConsoleHandler()], format="%(message)s")
    logging.getLogger("roundtable").setLevel(logging.INFO)


@main.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65_535))
@click.option("--browser/--no-browser", default=True, help="Open the page, if there is a desktop.")
def serve(host: str, port: int, browser: bool) -> None:
    """Migrate the database, then serve the API and the web app."""
    # Imports make no garbage, and looking for some would take a fifth of the start.
    gc.disable()
    try:
        from roundtable.cli.serving import serve
    finally:
        gc.freeze()
        gc.enable()

    _run(lambda settings: serve(settings, host, port, browser=browser), _fastest_loop)


@main.command()
@click.argument("question")
@click.option(
    "--mode", type=click.Choice(["auditable", "regular"]), default="auditable", show_default=True
)
@click.option("--model", "models", multiple=True, metavar="ID", help="One per seat, 2 to 5 times.")
@click.option("--rounds", default=limits.DEFAULT_ROUNDS, show_default=True, help="Critique rounds.")
@click.option("--json", "as_json", is_flag=True, help="Print only the run, as JSON.")
def ask(question: str, mode: Mode, models: tuple[str, ...], rounds: int, as_json: bool) -> None:
    """Hold one council on QUESTION. No server is needed."""
    from roundtable.cli.asking import ask

    body = {"question": question, "models": list(models) or None, "rounds": rounds}
    _run(lambda settings: ask(settings, mode, body, as_json=as_json))


@main.command()
@click.argument("email")
def token(email: str) -> None:
    """Print a bearer token for EMAIL, creating the account if needed."""
    from roundtable.accounts.keys import Keyring
    from roundtable.accounts.service import Accounts
    from roundtable.storage.migrations import open_database

    async def issue(settings: Settings) -> bool:
        async with open_database(settings) as database:
            accounts = await Accounts.open(database, Keyring(database, settings), settings)
            caller = await accounts.local_caller(email)
            click.echo((await accounts.logins.issue_api_token(caller, "roundtable token")).token)
        return True

    _run(issue)


@main.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--key", metavar="PUBLIC_KEY", help="The server's public key, or a file with it.")
def verify(file: Path, key: str | None) -> None:
    """Check the audit bundle FILE. No server and no network is needed."""
    from roundtable.cli.verifying import verify_file

    sys.exit(0 if verify_file(file, key) else EXIT_FAILED)


@main.command()
@click.option(
    "--call/--no-call",
    default=True,
    help="Make one call of a few tokens to each provider, which finds a bad key or no credit.",
)
def doctor(call: bool) -> None:
    """Check the set-up, and say how to mend what is wrong."""
    from roundtable.cli.checkup import check_up

    _run(lambda settings: check_up(settings, call=call))


def _fastest_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        return asyncio.new_event_loop()
    import uvloop

    return uvloop.new_event_loop()


def _run(
    command: Callable[[Settings], Coroutine[Any, Any, bool]],
    new_loop: Callable[[], asyncio.AbstractEventLoop] | None = None,
) -> None:
    """Run a command that returns whether it succeeded, and exit accordingly."""
    try:
        with asyncio.Runner(loop_factory=new_loop) as runner:
            succeeded = runner.run(command(load_settings()))
    except (SetupError, Refusal) as error:
        complain(str(error))
        sys.exit(EXIT_BAD_INPUT if isinstance(error, InvalidRequest) else EXIT_FAILED)
    except KeyboardInterrupt:
        sys.exit(EXIT_INTERRUPTED)
    sys.exit(0 if succeeded else EXIT_FAILED)
