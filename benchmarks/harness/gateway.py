"""The paced OpenAI-compatible gateway: `python -m benchmarks.harness.gateway PORT SCRIPT_JSON`.

It is a bare protocol with no web framework, because it shares its cores with what is measured.
"""

import asyncio
import json
import sys
from dataclasses import asdict, dataclass
from typing import Any, cast

import httptools
import uvloop

from benchmarks.harness.replies import MODELS, reply_to

CHARS_PER_TOKEN = 4

_STREAM_HEAD = (
    b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n"
)


@dataclass(frozen=True)
class Script:
    """How every call goes. The defaults are the standard load's."""

    wait: float = 0.3
    tokens: int = 100
    interval: float = 0.02
    window: int = 128_000
    critique_share: float = 0.6
    """How much of a critique's tokens is its words. The rest stands for its JSON."""
    ending: str = ""
    """What follows each reply in prose, `ending_repeats` times."""
    ending_repeats: int = 0

    @property
    def call_seconds(self) -> float:
        return self.wait + self.tokens * self.interval

    @classmethod
    def instant(cls, *, tokens: int = tokens, window: int = window) -> "Script":
        return cls(wait=0, tokens=tokens, interval=0, window=window)


@dataclass
class Tally:
    """Served at `/tally`, which also starts a new one."""

    calls: int = 0
    largest_prompt_tokens: int = 0
    worst_lag: float = 0
    """The most seconds by which the end of a call missed its deadline."""


class Gateway:
    def __init__(self, script: Script) -> None:
        self.script = script
        self._tally = Tally()

    def answer(self, path: str, body: bytes, transport: asyncio.Transport) -> None:
        if path.endswith("/chat/completions"):
            self._complete(json.loads(body), transport)
        elif path.endswith("/models"):
            models = [{"id": each, "context_length": self.script.window} for each in MODELS]
            transport.write(_whole({"data": models}))
        elif path.endswith("/tally"):
            transport.write(_whole(asdict(self._tally)))
            self._tally = Tally()
        else:
            transport.write(_whole({"error": {"message": "No such path."}}, "404 Not Found"))

    def _complete(self, request: dict[str, Any], transport: asyncio.Transport) -> None:
        began = asyncio.get_running_loop().time()
        prompt = "\n\n".join(_text_of(message["content"]) for message in request["messages"])
        ending = self.script.ending * self.script.ending_repeats
        pieces = reply_to(prompt, self.script.tokens, self.script.critique_share, ending)
        prompt_tokens = len(prompt) // CHARS_PER_TOKEN
        self._tally.calls += 1
        self._tally.largest_prompt_tokens = max(self._tally.largest_prompt_tokens, prompt_tokens)
        usage = {
            "prompt_tokens": prompt_tokens,
            "completion_tokens": len(pieces),
            "total_tokens": prompt_tokens + len(pieces),
        }
        about = {"id": f"call-{self._tally.calls}", "created": 0, "model": request["model"]}
        if request.get("stream"):
            transport.write(_STREAM_HEAD)
            writes = _chunks(about, pieces, usage)
            first = began + self.script.wait + self.script.interval
        else:
            message = {"role": "assistant", "content": "".join(pieces)}
            choice = {"index": 0, "message": message, "finish_reason": "stop"}
            whole = {**about, "object": "chat.completion", "choices": [choice], "usage": usage}
            writes, first = [_whole(whole)], began + self.script.call_seconds
        if self.script.call_seconds:
            asyncio.get_running_loop().call_at(first, self._send, transport, writes, 0, first)
        else:
            transport.write(b"".join(writes))

    def _send(
        self, transport: asyncio.Transport, writes: list[bytes], place: int, due: float
    ) -> None:
        if transport.is_closing():
            return
        transport.write(writes[place])
        loop = asyncio.get_running_loop()
        if place + 1 < len(writes):
            # From the last deadline and not from now, so that lateness does not add up.
            due += self.script.interval
            loop.call_at(due, self._send, transport, writes, place + 1, due)
        else:
            self._tally.worst_lag = max(self._tally.worst_lag, loop.time() - due)


class Connection(asyncio.Protocol):
    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self._parser = httptools.HttpRequestParser(cast(Any, self))
        self._path = self._body = b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self._parser.feed_data(data)

    def on_url(self, url: bytes) -> None:
        self._path += url

    def on_body(self, body: bytes) -> None:
        self._body += body

    def on_message_complete(self) -> None:
        self._gateway.answer(self._path.decode(), self._body, self._transport)
        self._path = self._body = b""


def _text_of(content: str | list[dict[str, Any]]) -> str:
    return content if isinstance(content, str) else "".join(p.get("text", "") for p in content)


def _whole(body: dict[str, Any], status: str = "200 OK") -> bytes:
    data = json.dumps(body)
    head = f"HTTP/1.1 {status}\r\nContent-Type: application/json\r\nContent-Length: {len(data)}"
    return f"{head}\r\n\r\n{data}".encode()


def _chunks(about: dict[str, Any], pieces: list[str], usage: dict[str, int]) -> list[bytes]:
    """A write for each piece. The last also holds the finish reason, the usage and the end."""

    def event(**fields: Any) -> str:
        return f"data: {json.dumps({**about, 'object': 'chat.completion.chunk', **fields})}\n\n"

    def delta(finish: str | None, **fields: str) -> str:
        return event(choices=[{"index": 0, "delta": fields, "finish_reason": finish}])

    before, after = delta(None, content="PIECE").split('"PIECE"')
    events = [before + json.dumps(piece) + after for piece in pieces]
    events[-1] += delta("stop") + event(choices=[], usage=usage) + "data: [DONE]\n\n"
    chunks = [f"{len(each):x}\r\n{each}\r\n".encode() for each in events]
    chunks[-1] += b"0\r\n\r\n"
    return chunks


async def serve(port: int, script: Script) -> None:
    gateway = Gateway(script)
    loop = asyncio.get_running_loop()
    server = await loop.create_server(lambda: Connection(gateway), "127.0.0.1", port, backlog=4096)
    await server.serve_forever()


if __name__ == "__main__":
    uvloop.run(serve(int(sys.argv[1]), Script(**json.loads(sys.argv[2]))))
