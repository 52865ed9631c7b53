"""The paced OpenAI-compatible gateway: `python -m benchmarks.harness.gateway PORT SCRIPT_JSON`.

It is a bare protocol with no web framework, because it shares its cores with what is measured.
"""

import asyncio
import json
import sys
from dataclasses import asdict, dataclass, field
from itertools import count
from typing import Any, cast

import httptools
import uvloop

from benchmarks.harness import openrouter
from benchmarks.harness.essays import Writer, tokens_of
from benchmarks.harness.long_replies import long_reply_to
from benchmarks.harness.replies import MODELS, reply_to

CHARS_PER_TOKEN = 4
AT_ONCE = "Answer at once."
"""A call with this in its prompt is not paced."""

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
    realistic: bool = False
    """Whether five models write long replies, which are streamed as OpenRouter streams them."""
    reasoning_tokens: int = 0
    """Before each realistic reply."""

    @property
    def call_seconds(self) -> float:
        return self.wait + self.tokens * self.interval

    @classmethod
    def instant(cls, *, tokens: int = tokens, window: int = window) -> "Script":
        return cls(wait=0, tokens=tokens, interval=0, window=window)


@dataclass(frozen=True)
class Said:
    """A realistic call and its reply."""

    request: dict[str, Any]
    reasoning: str
    content: str

    @property
    def model(self) -> str:
        return str(self.request["model"])


@dataclass
class Tally:
    """Served at `/tally`, which also starts a new one."""

    calls: int = 0
    largest_prompt_tokens: int = 0
    worst_lag: float = 0
    """The most seconds by which the end of a call missed its deadline."""
    said: list[dict[str, Any]] = field(default_factory=list)
    """The fields of each `Said`, in the order of the calls."""


class Gateway:
    def __init__(self, script: Script) -> None:
        self.script = script
        self._tally = Tally()
        self._seeds = count()

    def answer(self, path: str, body: bytes, transport: asyncio.Transport) -> None:
        if path.endswith("/chat/completions"):
            self._complete(json.loads(body), transport)
        elif path.endswith("/models"):
            ids = openrouter.MODELS if self.script.realistic else MODELS
            models = [{"id": each, "context_length": self.script.window} for each in ids]
            transport.write(_whole({"data": models}))
        elif path.endswith("/tally"):
            transport.write(_whole(asdict(self._tally)))
            self._tally = Tally()
        else:
            transport.write(_whole({"error": {"message": "No such path."}}, "404 Not Found"))

    def _complete(self, request: dict[str, Any], transport: asyncio.Transport) -> None:
        began = asyncio.get_running_loop().time()
        prompt = "\n\n".join(_text_of(message["content"]) for message in request["messages"])
        prompt_tokens = len(prompt) // CHARS_PER_TOKEN
        self._tally.calls += 1
        self._tally.largest_prompt_tokens = max(self._tally.largest_prompt_tokens, prompt_tokens)
        about = {"id": f"call-{self._tally.calls}", "created": 0, "model": request["model"]}
        first = began + self.script.wait + self.script.interval
        if self.script.realistic:
            transport.write(_STREAM_HEAD)
            writes = _chunked(self._realistic_events(request, about, prompt))
        elif request.get("stream"):
            transport.write(_STREAM_HEAD)
            writes = _chunked(_events(about, *self._reply(prompt)))
        else:
            pieces, usage = self._reply(prompt)
            message = {"role": "assistant", "content": "".join(pieces)}
            choice = {"index": 0, "message": message, "finish_reason": "stop"}
            whole = {**about, "object": "chat.completion", "choices": [choice], "usage": usage}
            writes, first = [_whole(whole)], began + self.script.call_seconds
        if self.script.call_seconds and AT_ONCE not in prompt:
            asyncio.get_running_loop().call_at(first, self._send, transport, writes, 0, first)
        else:
            transport.write(b"".join(writes))

    def _reply(self, prompt: str) -> tuple[list[str], dict[str, int]]:
        """Its pieces and its usage."""
        ending = self.script.ending * self.script.ending_repeats
        pieces = reply_to(prompt, self.script.tokens, self.script.critique_share, ending)
        prompt_tokens = len(prompt) // CHARS_PER_TOKEN
        usage = {
            "prompt_tokens": prompt_tokens,
            "completion_tokens": len(pieces),
            "total_tokens": prompt_tokens + len(pieces),
        }
        return pieces, usage

    def _realistic_events(
        self, request: dict[str, Any], about: dict[str, Any], prompt: str
    ) -> list[str]:
        reasoning = Writer(next(self._seeds)).sentences(self.script.reasoning_tokens)
        content = long_reply_to(prompt, self.script.tokens, next(self._seeds))
        self._tally.said.append(vars(Said(request, reasoning, content)))
        prompt_tokens = len(prompt) // CHARS_PER_TOKEN
        return openrouter.events(about, tokens_of(reasoning), tokens_of(content), prompt_tokens)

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


def _events(about: dict[str, Any], pieces: list[str], usage: dict[str, int]) -> list[str]:
    """A write for each piece. The last also holds the finish reason, the usage and the end."""

    def event(**fields: Any) -> str:
        return f"data: {json.dumps({**about, 'object': 'chat.completion.chunk', **fields})}\n\n"

    def delta(finish: str | None, **fields: str) -> str:
        return event(choices=[{"index": 0, "delta": fields, "finish_reason": finish}])

    before, after = delta(None, content="PIECE").split('"PIECE"')
    events = [before + json.dumps(piece) + after for piece in pieces]
    events[-1] += delta("stop") + event(choices=[], usage=usage) + "data: [DONE]\n\n"
    return events


def _chunked(events: list[str]) -> list[bytes]:
    chunks = [b"%x\r\n%b\r\n" % (len(each), each) for each in map(str.encode, events)]
    chunks[-1] += b"0\r\n\r\n"
    return chunks


async def serve(port: int, script: Script) -> None:
    gateway = Gateway(script)
    loop = asyncio.get_running_loop()
    server = await loop.create_server(lambda: Connection(gateway), "127.0.0.1", port, backlog=4096)
    await server.serve_forever()


if __name__ == "__main__":
    uvloop.run(serve(int(sys.argv[1]), Script(**json.loads(sys.argv[2]))))
