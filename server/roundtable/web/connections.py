"""Holds each connection to the limits on a request's size and pace, which uvicorn has none of.

They are kept here, below the application, because it sees a request only once the headers are
whole, and never sees the rest of a body that it has refused.
"""

import logging
import math
from collections.abc import Iterable
from contextlib import suppress
from http import HTTPStatus
from time import monotonic
from typing import Any, Literal, NoReturn

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from roundtable.errors import AddressTooLong, HeadersTooLarge, Refusal, TooMany, TooSlow
from roundtable.web.problems import as_sent, problem_of
from roundtable_schemas import limits

logger = logging.getLogger("roundtable.requests")

MAX_PIPELINED = 32
"""Requests that wait on one connection for an earlier one's reply. Each is held in memory."""
LINGER_SECONDS = 5
"""A socket that is closed with data unread is reset, and its client may never see the refusal."""


def cut_off_overdue(connections: Iterable[object]) -> None:
    now = monotonic()
    for each in [*connections]:
        if isinstance(each, LimitedConnection) and each.deadline_to_send < now:
            each.time_out()


class LimitedConnection(HttpToolsProtocol):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._refusal: Refusal | None = None
        self.deadline_to_send = math.inf
        self.url = b""
        self._framing_bytes = 0
        """Since the last byte of a body: the head, or a chunk's size line, or the trailers."""
        self._expect("request", self.timeout_keep_alive)

    def data_received(self, data: bytes) -> None:
        if self._awaiting == "request":
            self._expect("head", limits.MAX_HEAD_SECONDS)
        # In pieces, because the parser gathers a whole header before it reports any of it.
        while data and self._awaiting != "close":
            if room := limits.MAX_HEAD_BYTES - self._framing_bytes:
                piece, data = data[:room], data[room:]
                self._framing_bytes += len(piece)
                super().data_received(piece)
            else:
                self._refuse(HeadersTooLarge(f"{limits.MAX_HEAD_BYTES:,} bytes of headers"))

    def on_message_begin(self) -> None:
        super().on_message_begin()
        if self._awaiting == "request":
            self._expect("head", limits.MAX_HEAD_SECONDS)
        if len(self.pipeline) >= MAX_PIPELINED:
            self._stop_parsing(TooMany("Wait for the replies to the earlier requests."))

    def on_url(self, url: bytes) -> None:
        super().on_url(url)
        if len(self.url) > limits.MAX_ADDRESS_BYTES:
            self._stop_parsing(AddressTooLong(f"{limits.MAX_ADDRESS_BYTES:,} bytes"))

    def on_header(self, name: bytes, value: bytes) -> None:
        super().on_header(name, value)
        if len(self.headers) > limits.MAX_HEADERS:
            self._stop_parsing(HeadersTooLarge(f"{limits.MAX_HEADERS} headers"))

    def on_headers_complete(self) -> None:
        # Litestar caches parsed queries, so long ones would stay in memory.
        if self.url.count(b"&") >= limits.MAX_QUERY_PARAMETERS:
            self._stop_parsing(AddressTooLong(f"{limits.MAX_QUERY_PARAMETERS} query parameters"))
        super().on_headers_complete()
        self._framing_bytes = 0
        self._expect("body", limits.MAX_BODY_LAG_SECONDS)

    def on_body(self, body: bytes) -> None:
        super().on_body(body)
        self._framing_bytes = 0
        earned = self.deadline_to_send + len(body) / limits.MIN_BODY_BYTES_PER_SECOND
        self.deadline_to_send = min(earned, monotonic() + limits.MAX_BODY_LAG_SECONDS)

    def on_message_complete(self) -> None:
        super().on_message_complete()
        self._framing_bytes = 0
        # A request that was answered before its body ended has stopped uvicorn's idle timer.
        self._expect("request", self.timeout_keep_alive if self._is_answered else math.inf)

    def send_400_response(self, msg: str) -> None:
        """uvicorn calls this when the parser fails, as it does when a callback raises."""
        self._refuse(self._refusal or Refusal("The request is not valid HTTP."))

    def time_out(self) -> None:
        if self._awaiting in ("request", "close") or self.transport.is_closing():
            self.transport.close()
            self._expect("close", math.inf)
        elif self.flow.read_paused:
            # It is the server that is not reading, which is not the client's fault.
            self._expect(self._awaiting, limits.MAX_BODY_LAG_SECONDS)
        else:
            self._refuse(TooSlow())

    @property
    def _is_answered(self) -> bool:
        return self.cycle is None or self.cycle.response_complete

    def _expect(self, what: Literal["request", "head", "body", "close"], seconds: float) -> None:
        self._awaiting = what
        self.deadline_to_send = monotonic() + seconds

    def _stop_parsing(self, refusal: Refusal) -> NoReturn:
        """For the parser's callbacks, which can stop it only by raising."""
        self._refusal = refusal
        raise refusal

    def _refuse(self, refusal: Refusal) -> None:
        logger.info("A request was cut off.", extra={"status": refusal.status})
        if self._awaiting == "body":
            may_reply = not (self.pipeline or self.cycle.response_started)
        else:
            may_reply = self._is_answered
        self._expect("close", LINGER_SECONDS)
        if not may_reply:
            # Another reply has begun, or is due first.
            self.transport.close()
            return
        if not self._is_answered:
            # The route gives up its body, and with it any place that it holds.
            self.cycle.disconnected = True
            self.cycle.message_event.set()
        self.flow.resume_reading()
        self.transport.write(_reply(refusal, self.url.partition(b"?")[0].decode("latin-1")))
        # The client may have reset the connection. The second is uvloop's way to say so.
        with suppress(OSError, RuntimeError):
            self.transport.write_eof()


def _reply(refusal: Refusal, path: str) -> bytes:
    status, media_type, body = as_sent(problem_of(refusal), path)
    head = (
        f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\n"
        f"content-type: {media_type}\r\ncontent-length: {len(body)}\r\nconnection: close\r\n\r\n"
    )
    return head.encode() + body
