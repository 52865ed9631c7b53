"""Shows the share of the realistic council's input tokens that providers' caches could serve.

    uv run python -m benchmarks.caching [--mode auditable] [--tokens 600] [--no-cache-prices]

It holds the council of `benchmarks.realistic`, unpaced, with the gateway set up as OpenRouter, and
replays the requests that arrived against a cache of each kind. Each model has its own cache, which
starts empty, holds only what earlier calls stored, and serves no prefix under 1,024 tokens. The
tools and the schema come before the messages. A token is four characters.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from os.path import commonprefix
from typing import Any

import click
import uvloop

from benchmarks.harness.client import STAGES
from benchmarks.harness.gateway import CHARS_PER_TOKEN
from benchmarks.harness.openrouter import MODELS
from benchmarks.harness.processes import running_gateway
from benchmarks.harness.report import Report
from benchmarks.harness.site import new_site
from benchmarks.realistic import SCRIPT, Council

FEWEST_TOKENS = 1_024
STEP_TOKENS = 128
"""An automatic cache serves a whole number of these."""
READ_PRICE, WRITE_PRICE = 0.1, 1.25
"""Where plain input costs 1."""

Request = dict[str, Any]


@dataclass
class Use:
    """In tokens."""

    sent: int = 0
    read: int = 0
    written: int = 0

    @property
    def bill(self) -> float:
        """As a share of the bill with no cache."""
        saved = self.read * (1 - READ_PRICE) - self.written * (WRITE_PRICE - 1)
        return 1 - saved / self.sent


def automatic_cache(requests: Sequence[Request]) -> Use:
    """It stores every prompt for free, and serves the longest beginning that it has seen."""
    use, stored = Use(), defaultdict[str, list[str]](list)
    for request in requests:
        prompt, earlier = "".join(text for text, _ in _blocks(request)), stored[request["model"]]
        beginnings = (commonprefix([prompt, each]) for each in earlier)  # noqa: RUF071
        shared = max(map(_tokens, beginnings), default=0)
        use.sent += _tokens(prompt)
        use.read += shared // STEP_TOKENS * STEP_TOKENS if shared >= FEWEST_TOKENS else 0
        earlier.append(prompt)
    return use


def marked_cache(requests: Sequence[Request]) -> Use:
    """It stores the blocks up to each mark, and serves them to a call with the same mark."""
    use, stored = Use(), set[tuple[str, ...]]()
    for request in requests:
        texts, marks = zip(*_blocks(request), strict=True)
        prefixes = {
            (request["model"], *texts[:end]): tokens
            for end, is_marked in enumerate(marks, 1)
            if is_marked and (tokens := _tokens("".join(texts[:end]))) >= FEWEST_TOKENS
        }
        read = max((prefixes[each] for each in stored & prefixes.keys()), default=0)
        use.sent += _tokens("".join(texts))
        use.read += read
        use.written += max(prefixes.values(), default=0) - read
        stored |= prefixes.keys()
    return use


def _blocks(request: Request) -> Iterator[tuple[str, bool]]:
    """Each text in the order in which a model reads it, and whether it has a mark."""
    for field in ("tools", "response_format"):
        if field in request:
            yield json.dumps(request[field]), False
    for message in request["messages"]:
        content = message["content"]
        for block in content if isinstance(content, list) else [{"text": content}]:
            yield block["text"], "cache_control" in block


def _tokens(text: str) -> int:
    return len(text) // CHARS_PER_TOKEN


def requests_of(
    modes: Sequence[str], tokens: int, *, cache_prices: bool
) -> dict[str, list[Request]]:
    """Of one council in each mode, on a server that runs the code that PYTHONPATH names, if any."""
    settings = {"ROUNDTABLE_GATEWAY_URL": "", "OPENROUTER_API_KEY": "none"}
    with (
        running_gateway(replace(SCRIPT, tokens=tokens, wait=0, interval=0)) as gateway,
        new_site(gateway, settings=settings) as site,
    ):
        (site.folder / "roundtable.toml").write_text(_config(gateway.url, cache_prices))
        token, requests = site.token(), {}
        with site.serve() as server:
            council = Council(server.url, token, gateway)
            for mode in modes:
                calls = uvloop.run(council.check(uvloop.run(council.hold(mode))))
                requests[mode] = [call.request for call in calls]
    return requests


def _config(url: str, cache_prices: bool) -> str:
    prices = "prompt_usd_per_1m = 1\ncompletion_usd_per_1m = 5\n"
    if cache_prices:
        prices += f"cache_read_usd_per_1m = {READ_PRICE}\ncache_write_usd_per_1m = {WRITE_PRICE}\n"
    provider = f'[[providers]]\nname = "router"\nkind = "openrouter"\nbase_url = "{url}/v1"\n'
    return provider + "".join(f'[[models]]\nid = "{id_}"\n{prices}' for id_ in MODELS)


@click.command(help=__doc__)
@click.option("--mode", "modes", multiple=True, default=[*STAGES], type=click.Choice([*STAGES]))
@click.option(
    "--tokens",
    default=SCRIPT.tokens,
    show_default=True,
    type=click.IntRange(300, 4_000),
    help="Of each turn.",
)
@click.option(
    "--cache-prices/--no-cache-prices",
    default=True,
    help="Whether the server knows what the models' caches cost. Older releases cannot be told.",
)
def main(modes: Sequence[str], tokens: int, cache_prices: bool) -> None:
    report = Report("AI RoundTable: what caches could serve of the realistic council's input")
    for mode, requests in requests_of(modes, tokens, cache_prices=cache_prices).items():
        automatic, marked = automatic_cache(requests), marked_cache(requests)
        report.heading(f"{mode.title()}: {len(requests)} calls, {automatic.sent:,} input tokens")
        for name, use in (("An automatic cache", automatic), ("A cache that needs marks", marked)):
            report.figure(f"{name} serves", 100 * use.read / use.sent, "%")
            report.figure("  and the bill for input falls to", 100 * use.bill, "%")
    report.finish()


if __name__ == "__main__":
    main()
