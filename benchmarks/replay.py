"""Replays providers' recorded replies through the gateway, and lists what it misreads.

    uv run python -m benchmarks.replay FILE.jsonl

Each line of the file has `provider`, `path`, `status`, `content_type` and `body`.
"""

import asyncio
import math
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, asynccontextmanager
from pathlib import Path

import click
from aiohttp import web
from pydantic import ValidationError

from benchmarks.harness.recordings import Recording
from roundtable.calls import Call, CallFailed, Message, Reply
from roundtable.config import Entry
from roundtable.gateway.catalog import catalog
from roundtable.gateway.completion import ChatCompletions
from roundtable.gateway.connection import Connection
from roundtable.gateway.endpoint import Endpoint, TimeLimits
from roundtable.gateway.providers import Provider
from roundtable.tools.search import WebSearch

QUOTED_CHARS = 60
"""How much of an error's own words must reach the reader."""
FEE = 0.1
"""A gateway's fee may come on top of the vendor's bill."""

Difference = tuple[str, object, object]
"""What is compared, what the recording says, and what the gateway read."""


@asynccontextmanager
async def _served(recording: Recording, requests: list[web.Request]) -> AsyncIterator[Connection]:
    async def reply(request: web.Request) -> web.Response:
        requests.append(request)
        headers = {"Content-Type": recording.content_type, "Retry-After": "0"}
        return web.Response(body=recording.body.encode(), status=recording.status, headers=headers)

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", reply)
    await (runner := web.AppRunner(app)).setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        url = f"http://127.0.0.1:{runner.addresses[0][1]}"
        provider = Provider("replay", catalog().dialects["compatible"], url, None, "")
        async with aclosing(Connection(provider)) as connection:
            yield connection
    finally:
        await runner.cleanup()


async def misreadings(recording: Recording) -> list[Difference]:
    reply, listed, failure = Reply(), None, None
    requests: list[web.Request] = []
    async with _served(recording, requests) as connection:
        try:
            if recording.is_listing:
                listed = await connection.list_models()
            else:
                endpoint = Endpoint(Entry(id="model"), connection, TimeLimits(30, 30, 60))
                call = Call("model", (Message("user", "Hello"),), 100_000, tools=(WebSearch.spec,))
                await ChatCompletions(endpoint).complete(call, reply)
        except CallFailed as error:
            failure = error.failure
    pairs: list[Difference] = [("outcome", recording.failure, failure and failure.code)]
    if failure and failure.code != "EMPTY_REPLY":
        cause = " ".join(recording.cause.split())[:QUOTED_CHARS]
        # What a provider says of a bad key may hold the key.
        if failure.code != "BAD_KEY" and cause not in failure.message:
            pairs.append(("cause", cause, failure.message))
    elif recording.is_listing:
        windows = {entry.id: entry.context_length for entry in listed or []}
        wanted = recording.chat_models
        pairs += [
            (f"model {id_}", wanted.get(id_, "no"), windows.get(id_, "no"))
            for id_ in wanted | windows
        ]
    else:
        pairs += _of_an_answer(recording, reply, times=len(requests))
    return [(what, said, read) for what, said, read in pairs if said != read]


def _of_an_answer(recording: Recording, reply: Reply, *, times: int) -> Iterator[Difference]:
    """A reply that is all reasoning is asked for again, and billed each time."""
    yield "text", recording.text, reply.content
    if recording.reasoning:
        yield "reasoning", recording.reasoning, reply.reasoning_field
    yield "tools", recording.tools, [call.name for call in reply.tool_calls]
    yield "arguments", recording.arguments, "".join(call.arguments for call in reply.tool_calls)
    if recording.tokens:
        read = (reply.prompt_tokens or 0) + (reply.completion_tokens or 0)
        yield "tokens", recording.tokens * times, read
    cost = (recording.cost or 0) * times
    if cost and not math.isclose(cost, reply.cost_usd or 0, rel_tol=FEE):
        yield "cost", cost, reply.cost_usd


def _replay(file: Path) -> int:
    lines = file.read_text(encoding="utf-8-sig").split("\n")
    numbered = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    misread = 0
    for number, line in numbered:
        try:
            recording = Recording.model_validate_json(line)
        except ValidationError as error:
            raise click.ClickException(f"Line {number} is no recording: {error}") from None
        differences = asyncio.run(misreadings(recording))
        misread += bool(differences)
        for what, said, read in differences:
            where = f"Line {number} ({recording.provider}), {what}"
            print(f"{where}: {said!r:.200}, read as {read!r:.200}")
    print(f"{misread} of {len(numbered)} replies misread.")
    return misread


@click.command(help=__doc__)
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(file: Path) -> None:
    sys.exit(1 if _replay(file) else 0)


if __name__ == "__main__":
    main()
