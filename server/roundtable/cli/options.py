"""The options that several commands share.

`--server` and `--token` are not settings, which `.env` may hold: a folder that someone else wrote
could then name the server that gets your token.
"""

import click
from click.core import ParameterSource
from click.shell_completion import CompletionItem

from roundtable.client import connecting


def _server(context: click.Context, option: click.Parameter, url: str | None) -> str | None:
    try:
        return connecting.checked_server(url) if url else None
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


def _token(context: click.Context, option: click.Parameter, token: str | None) -> str | None:
    if not (token and context.params["server"]):
        if token and context.get_parameter_source("token") is ParameterSource.COMMANDLINE:
            raise click.BadParameter("needs --server")
        return None
    try:
        return connecting.checked_token(token)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


def complete_protocol(context: click.Context, option: click.Parameter, typed: str) -> list[str]:
    """Not a `Choice`, because a server may have more protocols than this command."""
    from roundtable.protocols.registry import PROTOCOLS

    return [name for name in PROTOCOLS if name.startswith(typed)]


def complete_path(
    context: click.Context, option: click.Parameter, typed: str
) -> list[CompletionItem]:
    return [CompletionItem(typed, type="file")]


file_option = click.option(
    "--file",
    "paths",
    multiple=True,
    metavar="PATH",
    shell_complete=complete_path,
    help="Attach a file; - is stdin. May repeat.",
)
max_cost_option = click.option(
    "--max-cost-usd",
    "--max-cost",
    type=float,
    metavar="USD",
    help="A hard cap. The run skips what would pass it.",
)
estimate_option = click.option(
    "--estimate", is_flag=True, help="Print the hits and the cost, and call no model."
)
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print the run or the estimate as JSON."
)
server_option = click.option(
    "--server",
    metavar="URL",
    envvar=connecting.SERVER_VARIABLE,
    show_envvar=True,
    callback=_server,
    is_eager=True,
    help="Use this hosted instance.",
)
token_option = click.option(
    "--token",
    envvar=connecting.TOKEN_VARIABLE,
    show_envvar=True,
    callback=_token,
    help="An API token of it. Prefer the variable: other users can read a command line.",
)
