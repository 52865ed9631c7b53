"""`roundtable models`."""

import asyncio
from collections.abc import Iterator, Sequence

import click
from rich.text import Text

from roundtable.cli.options import server_option, token_option
from roundtable.cli.terminal import printable, say, write_json, write_lines
from roundtable.client.connecting import connect
from roundtable.client.models import matching, shortlist
from roundtable.errors import SetupError
from roundtable_schemas.models import Model, ModelList

_HEADINGS = ("ID", "$/1M in", "$/1M out", "Window", "Abilities")


@click.command("models")
@click.argument("words", nargs=-1)
@click.option("--all", "every", is_flag=True, help="Also those that a provider merely lists.")
@click.option("--json", "as_json", is_flag=True, help="Print only JSON.")
@server_option
@token_option
def list_models(
    words: tuple[str, ...], every: bool, as_json: bool, server: str | None, token: str | None
) -> None:
    """List the curated models, or search them all for WORDS."""

    async def fetch() -> ModelList:
        async with connect(server, token) as client:
            return await client.models(download=False)

    offered = asyncio.run(fetch())
    problems = [f"{each.message} {each.remedy}" for each in offered.problems]
    if offered.status == "unavailable" and not offered.models:
        raise SetupError(" ".join(problems) or "No model is on offer.")
    is_short = not (words or every)
    shown = shortlist(offered.models) if is_short else matching(offered.models, " ".join(words))
    if as_json:
        write_json(offered.model_copy(update={"models": shown}))
    elif shown:
        write_lines(_table(shown))
    for problem in problems:
        say(problem, "yellow")
    if offered.status == "preparing":
        say("The local models are not ready. The first question fetches and starts them.", "yellow")
    elif not shown:
        say(f"None of the {len(offered.models):,} models has all those words.")
    if is_short and (more := len(offered.models) - len(shown)):
        say(f"And {more:,} more. To search them: roundtable models WORDS", "dim")
    if is_short and offered.default_seats:
        say(f"The default council is {', '.join(offered.default_seats)}.", "dim")


def _table(shown: Sequence[Model]) -> Iterator[Text]:
    """Not one of Rich's, which would cut or fold an ID that is there to be copied."""
    rows = [_HEADINGS, *map(_cells, shown)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for number, (id_, *figures, abilities) in enumerate(rows):
        cells = [id_.ljust(widths[0]), *map(str.rjust, figures, widths[1:]), abilities]
        yield Text("  ".join(cells).rstrip(), "" if number else "bold")


def _cells(model: Model) -> tuple[str, ...]:
    prices = model.prompt_usd_per_1m, model.completion_usd_per_1m
    abilities = ("tools", "images", "reasoning", "agent", "small")
    return (
        " ".join(printable(model.id).split()),
        *("?" if usd is None else f"{usd:g}" for usd in prices),
        f"{model.context_length:,}" if model.context_length else "?",
        ", ".join(name for name in abilities if getattr(model, name)),
    )
