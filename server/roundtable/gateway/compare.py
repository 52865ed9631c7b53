"""Mesh's Compare: one request that streams several models' answers to the same messages.

It is only ever a short cut. A seat that it does not serve in full gets a chat completion.
"""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import Any

from roundtable.calls import Call, Reply
from roundtable.gateway import completion
from roundtable.gateway.failures import ProviderFailed
from roundtable.gateway.reading import Reading
from roundtable.gateway.request import Request
from roundtable.gateway.sse import Frame
from roundtable.gateway.usage import another_attempt, read_usage
from roundtable.loose_json import label, parse_json
from roundtable_schemas.runs import Notice

logger = logging.getLogger(__name__)


class _Unreadable(Exception):
    """The stream is not of the shape that we know, so the next one will not be either."""


@dataclass
class _Seat:
    request: Request
    reply: Reply | None = None
    reading: Reading | None = None
    served: bool = False
    over: asyncio.Event = field(default_factory=asyncio.Event)


def can_be_compared(request: Request) -> bool:
    """Compare takes messages and a cap for each model, and nothing else."""
    endpoint, call = request.endpoint, request.call
    return (
        endpoint.provider.dialect.compare
        and not (call.shape or call.tools or any(each.images for each in call.messages))
        and not (endpoint.entry.extra_body or request.without or request.allowed_tokens)
        and not request.marks
        and endpoint.entry.system_prompt
        and "reasoning_effort" not in request.features
    )


class Comparison:
    """The backend of all the calls that share the request."""

    def __init__(self, requests: Sequence[Request], switch_off: Callable[[], None]) -> None:
        self._seats = {request.endpoint.wire_id: _Seat(request) for request in requests}
        self._switch_off = switch_off
        self._strange_frames = False
        self._request: asyncio.Task[None] | None = None

    async def complete(self, call: Call, reply: Reply) -> None:
        seat = next(each for each in self._seats.values() if each.request.call.model == call.model)
        request = seat.request
        seat.reply, seat.reading, reply.sent = reply, Reading(request, reply), True
        if all(each.reply for each in self._seats.values()):
            self._request = asyncio.create_task(self._run())
            self._request.add_done_callback(self._release_seats)
        await seat.over.wait()
        completion.settle(request, reply)
        if not seat.served:
            with another_attempt(reply):
                await completion.ChatCompletions(request.endpoint).complete(call, reply)

    async def aclose(self) -> None:
        if self._request:
            self._request.cancel()
            await asyncio.wait([self._request])

    async def _run(self) -> None:
        first, unreadable = next(iter(self._seats.values())).request, False
        try:
            async with (
                first.endpoint.admit(first.cap),
                asyncio.timeout(first.endpoint.limits.total),
            ):
                await self._read(first)
        except (_Unreadable, ProviderFailed, TimeoutError) as error:
            logger.info("Compare failed (%s), so each model is asked alone.", type(error).__name__)
            unreadable = isinstance(error, _Unreadable) or (
                isinstance(error, ProviderFailed)
                and (error.failure.code == "UNREADABLE_RESPONSE" or error.status == 405)
            )
        # A new kind of frame is harmless as long as the known ones finish somebody's answer.
        none_over = not any(seat.over.is_set() for seat in self._seats.values())
        if unreadable or (self._strange_frames and none_over):
            self._give_up(first)

    def _release_seats(self, _: object) -> None:
        for seat in self._seats.values():
            seat.over.set()

    async def _read(self, first: Request) -> None:
        endpoint, now = first.endpoint, asyncio.get_running_loop().time
        body = {
            "models": list(self._seats),
            "messages": first.messages(),
            "stream": True,
            "skip_comparison": True,
            "cache": False,
            "max_tokens": min(seat.request.cap for seat in self._seats.values()),
            "model_overrides": [
                {"model": model, "max_tokens": seat.request.cap}
                for model, seat in self._seats.items()
            ],
        }
        begin_by = now() + endpoint.limits.first_byte
        async with (
            asyncio.timeout_at(begin_by) as deadline,
            aclosing(await endpoint.connection.frames("/chat/compare", body, "Compare")) as frames,
        ):
            async for frame in (frame async for batch in frames for frame in batch):
                if frame.data.strip() in ("", "[DONE]"):
                    continue
                data = parse_json(frame.data)
                if not isinstance(data, dict):
                    raise _Unreadable
                if frame.event in ("model_chunk", "model_stream_done"):
                    self._read_frame(frame, data)
                    open_ = [s.reply for s in self._seats.values() if not s.over.is_set()]
                    if not open_:
                        return
                    all_begun = all(reply and reply.has_output for reply in open_)
                    deadline.reschedule(
                        max(now() + endpoint.limits.idle, 0 if all_begun else begin_by)
                    )
                elif data.get("error"):
                    return
                elif frame.event not in ("meta", "done", "ping"):
                    self._strange_frames = True

    def _read_frame(self, frame: Frame, data: dict[str, Any]) -> None:
        seat = self._seats.get(label(data.get("model"), 1_000) or "")
        if seat is None or (reply := seat.reply) is None or (reading := seat.reading) is None:
            raise _Unreadable
        if seat.over.is_set():
            return
        reply.answered_by = seat.request.endpoint.wire_id
        reading.end_with(data.get("finish_reason"))
        if frame.event == "model_chunk":
            delta = data.get("delta")
            if not (isinstance(delta, str) or (delta is None and reply.finish_reason)):
                raise _Unreadable
            reading.append(delta or "")
            if not reading.is_full:
                return
        read_usage(data, reply)
        seat.served = not data.get("error") and reading.fault() is None
        seat.over.set()

    def _give_up(self, first: Request) -> None:
        message = (
            f"The Compare stream of {first.endpoint.provider.name} could not be read. Compare is "
            "off until the server restarts, and each model is asked on its own."
        )
        logger.warning(message)
        self._switch_off()
        for seat in self._seats.values():
            if seat.reply and not seat.over.is_set():
                seat.reply.notices.append(Notice(code="COMPARE_OFF", message=message))
