"""The `roundtable` command. Each command imports what it needs, so that `--help` is quick."""

import asyncio
import gc
import logging
import sys
from collections.abc import Callable, Coroutine
from functools import partial
from pathlib import Path
from typing import Any, NoReturn, get_args

import click

from roundtable.cli import exits
from roundtable.cli.change_command import change
from roundtable.cli.chat_commands import chats
from roundtable.cli.completion import completion
from roundtable.cli.models_command import list_models
from roundtable.cli.options import (
    complete_protocol,
    estimate_option,
    file_option,
    json_option,
    max_cost_option,
    server_option,
    token_option,
)
from roundtable.cli.outputs import memo_option, sarif_option
from roundtable.cli.pruning import prune
from roundtable.cli.terminal import ConsoleHandler, complain
from roundtable.client.protocol import Folder, ServerAway
from roundtable.errors import Refusal, SetupError
from roundtable.settings import Settings, load_settings
from roundtable_schemas import limits
from roundtable_schemas.briefs import Severity
from roundtable_schemas.runs import Mode

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
projects_option = partial(
    click.option, "--project", "projects", multiple=True, metavar="DIR", type=_FOLDER
)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except (SetupError, Refusal) as error:
            complain(str(error))
            if isinstance(error, ServerAway):
                sys.exit(exits.SERVER_AWAY)
            bad_input = isinstance(error, Refusal) and error.status in (413, 415, 422)
            sys.exit(exits.BAD_INPUT if bad_input else exits.FAILED)
        except KeyboardInterrupt:
            sys.exit(exits.INTERRUPTED)
        except asyncio.CancelledError:
            sys.exit(exits.TERMINATED)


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
@projects_option(
    help="Offer this folder to operators, for a council to read or change. May repeat.",
)
def serve(host: str, port: int, browser: bool, worker: bool, projects: tuple[Path, ...]) -> None:
    """Migrate the database, then serve the API and the web app."""
    # Imports make no garbage, and looking for some would take a fifth of the start.
    gc.disable()
    try:
        from roundtable.cli.serving import serve
    finally:
        gc.freeze()
        gc.enable()

    serving = serve(
        load_settings(projects), host, port, browser=browser, worker=worker, projects=projects
    )
    _run(serving, _fastest_loop)


@main.command()
@projects_option(
    help="Carry out changes in this folder, which serve offers by the same path. May repeat.",
)
def worker(projects: tuple[Path, ...]) -> None:
    """Carry out saved runs from the queue in PostgreSQL, with no API."""
    from roundtable.cli.serving import work

    _run(work(load_settings(projects), projects), _fastest_loop)


@main.command()
@click.argument("question", required=False)
@file_option
@click.option("--project", metavar="DIR", type=_FOLDER, help="Let the seats read this folder.")
@click.option("--diff", metavar="REV", help="With --project: show what has changed since REV.")
@click.option(
    "--fail-on",
    type=click.Choice(get_args(Severity)),
    help="Exit 4 if a finding is this grave or worse.",
)
@click.option(
    "--list-left-out", is_flag=True, help="List what --project leaves out, and send nothing."
)
@click.option("--template", metavar="ID", help="Sets up the council, as code-review does.")
@click.option("--chat", "chat_id", metavar="ID", help="Continue a chat, with its mode and seats.")
@click.option("--mode", type=click.Choice(["auditable", "regular"]), help="[default: auditable]")
@click.option(
    "--protocol",
    metavar="NAME",
    shell_complete=complete_protocol,
    help="Who speaks when.  [default: the template's, or debate]",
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
@max_cost_option
@estimate_option
@json_option
@memo_option
@sarif_option
@server_option
@token_option
def ask(
    question: str | None,
    paths: tuple[str, ...],
    project: Path | None,
    diff: str | None,
    fail_on: Severity | None,
    list_left_out: bool,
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
    sarif: Path | None,
    server: str | None,
    token: str | None,
) -> None:
    """Hold one council on QUESTION. No server is needed.

    What is piped in is attached. With no QUESTION, or with -, it is the question.

    \b
      roundtable ask --file plan.pdf "Will this work?"
      roundtable ask --project . --diff main --fail-on major "Is this safe to merge?"

    \b
    Protocols:
      debate   All answer alone, then critique each other.
      consult  The lead proposes, hears one critique from each, and answers.
      resolve  The lead revises its proposal until nobody objects.
      direct   One seat answers, for one hit.

    Exits 0 with a result, 1 without, 2 for bad input, 3 if the server is away, 4 for a finding
    that --fail-on counts, and 130 on Ctrl-C.
    """
    from roundtable.cli.asking import Outputs, ask, print_estimate
    from roundtable.cli.inputs import gather
    from roundtable.cli.projects import print_left_out
    from roundtable.cli.questions import can_ask
    from roundtable.client.connecting import connect
    from roundtable.client.starting import DIRECT, Request, new_estimate, new_run

    for_findings = "--fail-on" if fail_on else "--sarif" if sarif else None
    if flag := "--memo" if memo else for_findings:
        if mode == "regular":
            raise click.UsageError(f"{flag} needs a brief, which only --mode auditable gives.")
        if protocol == DIRECT or about_turn:
            raise click.UsageError(f"{flag} needs a brief, which one seat's direct answer has not.")
    if not project and (diff is not None or list_left_out):
        raise click.UsageError(
            f"{'--list-left-out' if list_left_out else '--diff'} needs --project."
        )
    if for_findings and not (project or chat_id):
        raise click.UsageError(f"{for_findings} needs --project: a finding is about its lines.")
    if diff is not None and not diff.strip():
        raise click.UsageError("--diff is empty. It needs a branch, tag or commit, such as main.")
    folder = Folder(project, diff) if project else None
    if folder and list_left_out:
        print_left_out(folder, as_json=as_json)
        return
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
    request = Request(
        new, files, "auditable" if memo else mode, chat_id, folder, bool(for_findings)
    )
    client = connect(server, token, [project] if project else [])
    if estimate:
        _run(print_estimate(client, request, as_json=as_json))
    sys.exit(asyncio.run(ask(client, request, Outputs(as_json, memo, sarif), fail_on)))


for command in (change, chats, completion, list_models, prune):
    main.add_command(command)


@main.command()
@projects_option(
    help="A folder that the assistant may have a council read, or propose a patch to. May repeat.  "
    "[default: the working directory, if it is in a git repository]",
)
@server_option
@token_option
def mcp(projects: tuple[Path, ...], server: str | None, token: str | None) -> None:
    """Serve the council to a coding assistant, over MCP on stdin and stdout."""
    from roundtable.client.connecting import connect
    from roundtable.mcp.folders import Folders, default_folders
    from roundtable.mcp.server import serve

    offered = projects or default_folders()
    connection = partial(connect, server, token, projects, offered)
    _run(serve(connection, Folders(offered), is_hosted=bool(server)))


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

    sys.exit(0 if verify_file(file, key) else exits.FAILED)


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
) -> NoReturn:
    """Run a command that returns whether it succeeded, and exit accordingly."""
    with asyncio.Runner(loop_factory=new_loop) as runner:
        succeeded = runner.run(command)
    sys.exit(0 if succeeded else exits.FAILED)
