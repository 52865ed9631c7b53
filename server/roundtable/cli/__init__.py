"""The `roundtable` command. Each command imports what it needs, so that `--help` is quick."""

import asyncio
import gc
import logging
import sys
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

import click

from roundtable.cli.memo import memo_option
from roundtable.cli.options import server_option, token_option
from roundtable.cli.terminal import ConsoleHandler, complain
from roundtable.client.protocol import ServerAway
from roundtable.errors import Refusal, SetupError
from roundtable.settings import Settings, load_settings
from roundtable_schemas import limits
from roundtable_schemas.runs import Mode

EXIT_FAILED = 1
EXIT_BAD_INPUT = 2
EXIT_SERVER_AWAY = 3
EXIT_INTERRUPTED = 130
EXIT_TERMINATED = 143


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except (SetupError, Refusal) as error:
            complain(str(error))
            if isinstance(error, ServerAway):
                sys.exit(EXIT_SERVER_AWAY)
            bad_input = isinstance(error, Refusal) and error.status in (413, 415, 422)
            sys.exit(EXIT_BAD_INPUT if bad_input else EXIT_FAILED)
        except KeyboardInterrupt:
            sys.exit(EXIT_INTERRUPTED)
        except asyncio.CancelledError:
            sys.exit(EXIT_TERMINATED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="roundtable-council")
def main() -> None:
    """Put one question to a council of models."""
    logging.basicConfig(level=logging.WARNING, handlers=[ConsoleHandler()], format="%(message)s")
    logging.getLogger("roundtable").setLevel(logging.INFO)


@main.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65_535))
@click.option("--browser/--no-browser", default=True, help="Open the page, if there is a desktop.")
@click.option("--worker/--no-worker", default=True, help="Carry out saved runs in this process.")
def serve(host: str, port: int, browser: bool, worker: bool) -> None:
    """Migrate the database, then serve the API and the web app."""
    # Imports make no garbage, and looking for some would take a fifth of the start.
    gc.disable()
    try:
        from roundtable.cli.serving import serve
    finally:
        gc.freeze()
        gc.enable()

    _run(serve(load_settings(), host, port, browser=browser, worker=worker), _fastest_loop)


@main.command()
def worker() -> None:
    """Carry out saved runs from the queue in PostgreSQL, with no API."""
    from roundtable.cli.serving import work

    _run(work(load_settings()), _fastest_loop)


@main.command()
@click.argument("question", required=False)
@click.option(
    "--file", "paths", multiple=True, metavar="PATH", help="Attach a file; - is stdin. May repeat."
)
@click.option("--template", metavar="ID", help="Sets up the council, as code-review does.")
@click.option("--chat", "chat_id", metavar="ID", help="Continue a chat, with its mode and seats.")
@click.option("--mode", type=click.Choice(["auditable", "regular"]), help="[default: auditable]")
@click.option(
    "--protocol", metavar="NAME", help="Who speaks when.  [default: the template's, or debate]"
)
@click.option(
    "--model",
    "models",
    multiple=True,
    metavar="ID",
    help="One per seat: 2 to 5 times, or once for direct. The first leads.",
)
@click.option("--about-turn", metavar="TURN", help="With --chat: ask only the seat of, say, T3.")
@click.option(
    "--rounds",
    type=int,
    help="A debate's critique rounds, or the most reviews of resolve.  [default: the template's, "
    f"or {limits.DEFAULT_ROUNDS}; {limits.DEFAULT_REVIEWS} reviews]",
)
@click.option("--until-settled", is_flag=True, help="End a debate once the seats no longer differ.")
@click.option("--may-ask", is_flag=True, help="Let the seats ask you for facts, in the terminal.")
@click.option(
    "--max-cost-usd",
    "--max-cost",
    type=float,
    metavar="USD",
    help="A hard cap. The run skips what would pass it.",
)
@click.option("--estimate", is_flag=True, help="Print the hits and the cost, and call no model.")
@click.option("--json", "as_json", is_flag=True, help="Print the run or the estimate as JSON.")
@memo_option
@server_option
@token_option
def ask(
    question: str | None,
    paths: tuple[str, ...],
    template: str | None,
    chat_id: str | None,
    mode: Mode | None,
    protocol: str | None,
    models: tuple[str, ...],
    about_turn: str | None,
    rounds: int | None,
    until_settled: bool,
    may_ask: bool,
    max_cost_usd: float | None,
    estimate: bool,
    as_json: bool,
    memo: Path | None,
    server: str | None,
    token: str | None,
) -> None:
    """Hold one council on QUESTION. No server is needed.

    What is piped in is attached. With no QUESTION, or with -, it is the question.

    \b
      git diff | roundtable ask --template code-review "Is this safe to merge?"

    \b
    Protocols:
      debate   All answer alone, then critique each other.
      consult  The lead proposes, hears one critique from each, and answers.
      resolve  The lead revises its proposal until nobody objects.
      direct   One seat answers, for one hit.

    Exits 0 with a result, 1 without, 2 for bad input, 3 if the server is away, 130 on Ctrl-C.
    """
    from roundtable.cli.asking import ask, print_estimate
    from roundtable.cli.inputs import gather
    from roundtable.cli.questions import can_ask
    from roundtable.client.connecting import connect
    from roundtable.client.starting import DIRECT, Request, new_estimate, new_run

    if memo and mode == "regular":
        raise click.UsageError("--memo needs a brief, which only --mode auditable gives.")
    if memo and (protocol == DIRECT or about_turn):
        raise click.UsageError("--memo needs a brief, which one seat's direct answer has not.")
    question, files = gather(question, paths, needs_question=not estimate)
    new = (new_estimate if estimate else new_run)(
        question=question,
        models=[*models] or None,
        template=template,
        protocol=protocol,
        about_turn=about_turn,
        rounds=rounds,
        until_settled=until_settled or None,
        # Questions that nobody can answer are not paid for.
        may_ask=(may_ask and (estimate or can_ask())) or None,
        max_cost_usd=max_cost_usd,
        origin="cli",
    )
    request = Request(new, files, "auditable" if memo else mode, chat_id)
    if estimate:
        _run(print_estimate(connect(server, token), request, as_json=as_json))
    else:
        _run(ask(connect(server, token), request, as_json=as_json, memo=memo))


@main.command()
@server_option
@token_option
def mcp(server: str | None, token: str | None) -> None:
    """Serve the council to a coding assistant, over MCP on stdin and stdout."""
    from roundtable.client.connecting import connect
    from roundtable.mcp.server import serve

    _run(serve(lambda: connect(server, token)))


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

    _run(issue(load_settings()))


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
    help="Call each provider, and hold two short trial runs. This makes about 20 paid calls.",
)
def doctor(call: bool) -> None:
    """Check the set-up, and say how to mend what is wrong."""
    from roundtable.cli.checkup import check_up

    _run(check_up(load_settings(), call=call))


def _fastest_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        return asyncio.new_event_loop()
    import uvloop

    return uvloop.new_event_loop()


def _run(
    command: Coroutine[Any, Any, bool],
    new_loop: Callable[[], asyncio.AbstractEventLoop] | None = None,
) -> None:
    """Run a command that returns whether it succeeded, and exit accordingly."""
    with asyncio.Runner(loop_factory=new_loop) as runner:
        succeeded = runner.run(command)
    sys.exit(0 if succeeded else EXIT_FAILED)
