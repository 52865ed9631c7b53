"""The options that several commands share.

`--server` and `--token` are not settings, which `.env` may hold: a folder that someone else wrote
could then name the server that gets your token.
"""

import click
from click.core import ParameterSource
from pydantic import SecretStr, TypeAdapter, ValidationError

from roundtable.settings import WebAddress, header_safe


def _server(context: click.Context, option: click.Parameter, url: str | None) -> str | None:
    if url and not url.strip().isprintable():
        raise click.BadParameter("has a character that no address can hold")
    try:
        return TypeAdapter[str](WebAddress).validate_python(url) if url else None
    except ValidationError as error:
        raise click.BadParameter(error.errors()[0]["msg"].removeprefix("Value error, ")) from None


def _token(context: click.Context, option: click.Parameter, token: str | None) -> str | None:
    if not (token and context.params["server"]):
        if token and context.get_parameter_source("token") is ParameterSource.COMMANDLINE:
            raise click.BadParameter("needs --server")
        return None
    try:
        return header_safe(SecretStr(token)).get_secret_value()
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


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
    envvar="ROUNDTABLE_SERVER",
    show_envvar=True,
    callback=_server,
    is_eager=True,
    help="Use this hosted instance.",
)
token_option = click.option(
    "--token",
    envvar="ROUNDTABLE_TOKEN",
    show_envvar=True,
    callback=_token,
    help="An API token of it. Prefer the variable: other users can read a command line.",
)
