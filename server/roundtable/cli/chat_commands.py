"""The options of `roundtable chats`. Each command imports its work when it runs."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import Any, TypeVar, get_args

import click

from roundtable.cli import exits
from roundtable.cli.options import complete_protocol, server_option, token_option
from roundtable.client.chats import MIN_PREFIX_CHARS
from roundtable.client.connecting import connect
from roundtable.client.protocol import Client
from roundtable.validation import validated
from roundtable_schemas import limits
from roundtable_schemas.chats import ChatQuery, ChatState, DecisionFilter
from roundtable_schemas.decisions import Outcome
from roundtable_schemas.exports import ExportFormat
from roundtable_schemas.runs import Mode

DEFAULT_LIMIT = 20

T = TypeVar("T")
Decorator = Callable[[Any], Any]


def _together(*options: Decorator) -> Decorator:
    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


_common = _together(
    click.option("--json", "as_json", is_flag=True, help="Print only JSON."),
    server_option,
    token_option,
)
_words = click.option("--search", "q", metavar="WORDS", help="With all these words.")
_filters = _together(
    click.option("--tag", multiple=True, metavar="TAG", help="With this tag. May repeat."),
    click.option("--mode", type=click.Choice(get_args(Mode))),
    click.option(
        "--protocol", metavar="NAME", shell_complete=complete_protocol, help="Of any of its runs."
    ),
    click.option("--project", metavar="NAME", help="About the project of this name."),
    click.option("--state", type=click.Choice(get_args(ChatState)), help="Of its last run."),
    click.option(
        "--decision", type=click.Choice(get_args(DecisionFilter)), help="Of one that stands."
    ),
)
_paging = _together(
    click.option(
        "--waiting-first/--no-waiting-first",
        default=True,
        help="Begin with those that wait for you.  [default: on]",
    ),
    click.option(
        "--limit",
        type=click.IntRange(1, limits.MAX_PAGE_SIZE),
        default=DEFAULT_LIMIT,
        show_default=True,
        help="Chats on a page.",
    ),
    click.option("--cursor", metavar="CURSOR", help="Go on where the last page ended."),
    click.option("--all", "every", is_flag=True, help="Every page."),
)


@click.group(
    epilog=f"A CHAT is an ID, its first {MIN_PREFIX_CHARS} characters or more, or its address."
)
def chats() -> None:
    """Find, export, share and delete chats, and record decisions."""


@chats.command("list")
@_words
@_filters
@_paging
@_common
def list_(every: bool, as_json: bool, server: str | None, token: str | None, **query: Any) -> None:
    """List your chats, from the last used."""
    from roundtable.cli.chat_views import list_chats

    asked = _query(query)
    _run(connect(server, token), lambda c: list_chats(c, asked, every=every, as_json=as_json))


@chats.command()
@click.argument("words", nargs=-1, required=True)
@_filters
@_paging
@_common
@click.pass_context
def search(context: click.Context, /, words: tuple[str, ...], **options: Any) -> None:
    """Find WORDS in titles, questions, turns and results."""
    if not (q := " ".join(words).strip()):
        raise click.UsageError("WORDS is empty.")
    context.invoke(list_, q=q, **options)


@chats.command()
@click.argument("chat")
@_common
def show(chat: str, as_json: bool, server: str | None, token: str | None) -> None:
    """Print each question of CHAT, with its result and decision."""
    from roundtable.cli.chat_views import show_chat

    _run(connect(server, token), lambda client: show_chat(client, chat, as_json=as_json))


@chats.command()
@click.argument("names", metavar="[CHAT]...", nargs=-1)
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="For one chat.  [default: stdout]",
)
@click.option(
    "--dir",
    "folder",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="For any number: a file each. It is made if need be.",
)
@click.option(
    "--format",
    "file_format",
    type=click.Choice(get_args(ExportFormat)),
    help="[default: by FILE's ending, or md]",
)
@click.option("--force", is_flag=True, help="Replace files that exist.")
@click.option("--all", "every", is_flag=True, help="Every chat.")
@_words
@_filters
@_common
def export(
    names: tuple[str, ...],
    output: Path | None,
    folder: Path | None,
    file_format: ExportFormat | None,
    force: bool,
    every: bool,
    as_json: bool,
    server: str | None,
    token: str | None,
    **filters: Any,
) -> None:
    """Export one chat, or many to a folder.

    \b
      roundtable chats export 3f2a9c1e -o offer.pdf
      roundtable chats export --tag billing --dir billing
    """
    from roundtable.cli import chat_exports

    query = _query(filters)
    if bool(names) == (every or query != ChatQuery()):
        raise click.UsageError("Choose the chats in one way: by CHAT, or by filters or --all.")
    if folder and output:
        raise click.UsageError("Give --output or --dir, and not both.")
    if not folder and len(names) != 1:
        raise click.UsageError("Many chats need a folder: --dir DIR.")
    file = None if output == Path("-") else output
    chosen = chat_exports.choose_format(file_format, file, folder, as_json=as_json)
    exporter = chat_exports.Exporter(chosen, force=force, as_json=as_json)
    if not folder:
        _run(connect(server, token), lambda client: exporter.one(client, names[0], file))
    elif not _run(connect(server, token), lambda c: exporter.many(c, names or query, folder)):
        sys.exit(exits.FAILED)


@chats.command()
@click.argument("chat")
@click.argument("tags", metavar="[TAG]...", nargs=-1)
@click.option("--remove", multiple=True, metavar="TAG", help="Take this tag off. May repeat.")
@_common
def tag(
    chat: str,
    tags: tuple[str, ...],
    remove: tuple[str, ...],
    as_json: bool,
    server: str | None,
    token: str | None,
) -> None:
    """Add tags to CHAT, and print those that it then has."""
    from roundtable.cli.chat_actions import tag_chat

    _run(connect(server, token), lambda c: tag_chat(c, chat, tags, remove, as_json=as_json))


@chats.command()
@click.argument("chat")
@click.option("--include-files", is_flag=True, help="Also publish the cited text of its files.")
@click.option("--revoke", is_flag=True, help="End the link for good.")
@_common
def share(
    chat: str,
    include_files: bool,
    revoke: bool,
    as_json: bool,
    server: str | None,
    token: str | None,
) -> None:
    """Print a public link to CHAT as it is now."""
    from roundtable.cli.chat_actions import revoke_share, share_chat

    if revoke and include_files:
        raise click.UsageError("--revoke takes no --include-files.")

    async def work(client: Client) -> None:
        if revoke:
            return await revoke_share(client, chat, as_json=as_json)
        return await share_chat(
            client, chat, include_files=include_files, is_hosted=bool(server), as_json=as_json
        )

    _run(connect(server, token), work)


@chats.command()
@click.argument("names", metavar="CHAT...", nargs=-1, required=True)
@click.option("-y", "--yes", is_flag=True, help="Do not ask. Needed where there is no terminal.")
@_common
def delete(
    names: tuple[str, ...], yes: bool, as_json: bool, server: str | None, token: str | None
) -> None:
    """Delete chats for good, with their decisions and links."""
    from roundtable.cli.chat_actions import delete_chats
    from roundtable.cli.keyboard import is_attended

    if not (yes or is_attended()):
        raise click.UsageError("There is no terminal to ask at. To delete unasked, add --yes.")
    if not _run(connect(server, token), lambda c: delete_chats(c, names, yes=yes, as_json=as_json)):
        sys.exit(exits.DECLINED)


@chats.command()
@click.argument("chat")
@click.argument("outcome", type=click.Choice(get_args(Outcome)))
@click.argument("text")
@click.option("--run", metavar="RUN", help="A run's ID, or its start.  [default: the last result]")
@_common
def decide(
    chat: str,
    outcome: Outcome,
    text: str,
    run: str | None,
    as_json: bool,
    server: str | None,
    token: str | None,
) -> None:
    """Record what you decided on a result, in your own words."""
    from roundtable.cli.chat_actions import decide

    _run(connect(server, token), lambda c: decide(c, chat, run, outcome, text, as_json=as_json))


def _query(options: dict[str, Any]) -> ChatQuery:
    given = {name: value for name, value in options.items() if value is not None}
    # As from a shell variable that is not set. It must not come to mean every chat.
    for name, called in {
        "q": "The search",
        "protocol": "--protocol",
        "project": "--project",
    }.items():
        if name in given and not given[name].strip():
            raise click.UsageError(f"{called} is empty.")
    return validated(ChatQuery, given | {"tag": [*given["tag"]]})


def _run(
    connection: AbstractAsyncContextManager[Client], work: Callable[[Client], Awaitable[T]]
) -> T:
    async def connected() -> T:
        async with connection as client:
            return await work(client)

    return asyncio.run(connected())
