"""A signed-in user of the HTTP API, who holds councils and checks that they came out whole."""

import json
import time
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from typing import Any

import aiohttp

from benchmarks.harness.processes import Broken
from benchmarks.harness.prose import is_whole, prose
from benchmarks.harness.replies import CLAIMS, MODELS

ROUNDS = 1
QUESTION_WORDS = 40
SILENCE_SECONDS = 300
STAGES = {"regular": 3, "auditable": 5}
"""Calls that follow one another: answers, critiques, the result and, if Auditable, its check."""

Json = dict[str, Any]


@dataclass(frozen=True)
class Held:
    """A council as its reader saw it. Times are from its first request."""

    seconds: float
    first_text_seconds: float
    events: list[tuple[bytes, bytes]]
    """Names and data. They are parsed after the clock has stopped."""
    run_id: str = ""


def new_session() -> aiohttp.ClientSession:
    timeout = aiohttp.ClientTimeout(total=None, sock_read=SILENCE_SECONDS)
    # Shorter than uvicorn's, or a request could meet a connection just as that closes it.
    connector = aiohttp.TCPConnector(limit=0, keepalive_timeout=2)
    return aiohttp.ClientSession(connector=connector, timeout=timeout)


async def read_events(response: aiohttp.ClientResponse) -> AsyncIterator[tuple[bytes, bytes]]:
    """The name and data of each server-sent event that has one line of data."""
    await require_success(response)
    name = rest = b""
    async for received in response.content.iter_any():
        *lines, rest = (rest + received).split(b"\n")
        for line in lines:
            if line.startswith(b"event:"):
                name = line[6:].strip()
            elif line.startswith(b"data:"):
                yield name, line[5:]


async def require_success(response: aiohttp.ClientResponse) -> None:
    if not response.ok:
        asked = f"{response.method} {response.url.path}"
        raise Broken(f"{asked} gave {response.status}: {await response.text()}")


class User:
    def __init__(self, session: aiohttp.ClientSession, url: str, token: str) -> None:
        self._session = session
        self._api = f"{url}/api/v1"
        self._headers = {"Authorization": f"Bearer {token}"}

    async def fetch(self, path: str, body: Json | None = None) -> bytes:
        """A GET, or a POST if there is a body."""
        method = "GET" if body is None else "POST"
        request = self._session.request(method, self._api + path, json=body, headers=self._headers)
        async with request as response:
            await require_success(response)
            return await response.read()

    async def call(self, path: str, body: Json | None = None) -> Json:
        reply: Json = json.loads(await self.fetch(path, body))
        return reply

    async def new_chat(self, mode: str = "regular") -> str:
        return str((await self.call("/chats", {"mode": mode}))["id"])

    async def events(self, run_id: str) -> AsyncIterator[tuple[bytes, bytes]]:
        url = f"{self._api}/runs/{run_id}/events"
        async with self._session.get(url, headers=self._headers) as response:
            async for event in read_events(response):
                yield event

    async def hold(
        self,
        question: str,
        *,
        mode: str = "regular",
        chat_id: str = "",
        models: Sequence[str] = MODELS,
        rounds: int = ROUNDS,
    ) -> Held:
        """One council, in a new chat unless one is named."""
        began = time.perf_counter()
        chat_id = chat_id or await self.new_chat(mode)
        asked = {"question": question, "models": models, "rounds": rounds}
        run_id = (await self.call(f"/chats/{chat_id}/runs", asked))["id"]
        events = []
        first_text = ended = None
        async for name, data in self.events(run_id):
            events.append((name, data))
            if first_text is None and _shows_text(name, data):
                first_text = time.perf_counter()
            if name == b"run.finished":
                ended = time.perf_counter()
        # A run that had ended before its reader came is a snapshot and no more.
        ended = ended or time.perf_counter()
        return Held(ended - began, (first_text or ended) - began, events, run_id)

    async def check(self, held: Held) -> None:
        """Raises unless the saved run is complete, and its reader was sent just that."""
        run = await self.call(f"/runs/{held.run_id}")
        fault = _fault(run) or (_seen(held.events) != _outcome(run) and "was streamed otherwise")
        if fault:
            raise Broken(f"The run {held.run_id} {fault}.")

    async def converse(self, runs: int, *, mode: str = "regular") -> tuple[str, list[float]]:
        """A new chat of checked runs: its ID, and the seconds that each run took."""
        chat_id, seconds = await self.new_chat(mode), []
        for number in range(runs):
            held = await self.hold(prose(number, QUESTION_WORDS), chat_id=chat_id)
            await self.check(held)
            seconds.append(held.seconds)
        return chat_id, seconds


def _shows_text(name: bytes, data: bytes) -> bool:
    if name == b"snapshot":
        return any(turn["text"] for turn in json.loads(data)["turns"])
    return name in (b"turn.delta", b"turn.finished")


def _fault(run: Json) -> str | None:
    if run["status"] != "completed":
        return f"is {run['status']}: {run['error']}"
    turns = len(MODELS) * (1 + ROUNDS)
    texts = [text for turn in run["turns"] for text in _written(turn)]
    if len(run["turns"]) != turns or not all(map(is_whole, texts)) or len({*texts}) < len(texts):
        return "lacks a turn, or part of one"
    if len(run["calls"]) != turns + STAGES[run["mode"]] - (1 + ROUNDS):
        return f"made {len(run['calls'])} calls"
    if run["mode"] == "regular":
        return None if is_whole(run["conclusion"]) else "lacks part of its conclusion"
    supported = [item for item in run["brief"]["items"] if item["support"] == "supported"]
    return None if len(supported) == CLAIMS else "lacks a checked claim"


def _written(turn: Json) -> list[str]:
    if critique := turn["critique"]:
        return [critique["position"], *(point["text"] for point in critique["points"])]
    return [turn["text"]]


def _outcome(run: Json) -> Json:
    texts = {turn["id"]: turn["text"] for turn in run["turns"]}
    return texts | {name: run[name] for name in ("status", "conclusion", "brief")}


def _seen(events: list[tuple[bytes, bytes]]) -> Json:
    seen: Json = {}
    for name, data in events:
        event = json.loads(data)
        match name:
            case b"snapshot":
                seen = _outcome(event)
            case b"turn.finished":
                seen[event["turn_id"]] = event["turn"]["text"]
            case b"result.finished":
                seen |= {"conclusion": event["conclusion"], "brief": event["brief"]}
            case b"run.finished":
                seen["status"] = event["status"]
    return seen
