"""HTTP to one provider.

It is plain aiohttp. OpenAI's SDK would add a second to start-up and three layers to every chunk,
and we could use neither its retries nor its parser.
"""

import asyncio
import os
import time
import urllib.request
from collections.abc import AsyncGenerator, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

import aiohttp
from pydantic_core import to_json

from roundtable.config import Entry
from roundtable.gateway.failures import ProviderFailed, reported_failure
from roundtable.gateway.gathering import Gathering
from roundtable.gateway.listing import read_listing
from roundtable.gateway.providers import Provider
from roundtable.gateway.sse import MAX_FRAME_BYTES, WHOLE_BODY, Frame, FrameParser, FrameTooLarge
from roundtable.loose_json import amount, parse_json
from roundtable.settings import is_loopback

CONNECT_SECONDS = 10
LISTING_SECONDS = 15
KEEP_ALIVE_SECONDS = 5
MAX_LISTING_BYTES = 50_000_000
MOST_GATHERED_BYTES = 32_000
"""A stream that brings more at a time is not kept waiting, since aiohttp's buffer could fill."""

_BROKEN = (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError)


class Transport:
    """Making one loads the certificates, so do that in a thread."""

    def __init__(self, provider: Provider) -> None:
        self.provider = provider
        # Not the session's default headers, which aiohttp also sends to a proxy, outside TLS.
        self._headers = _headers(provider)
        self._proxy = proxy_for(provider.base_url)
        self._tls: Any = True
        if "https://" in f"{provider.base_url} {self._proxy}":
            # httpx2 finds each system's certificates, and aiohttp does not.
            from httpx2 import create_ssl_context

            self._tls = create_ssl_context()

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            # No limit here: `Endpoint.admit` limits the calls, before their time limits start.
            connector=aiohttp.TCPConnector(
                ssl=self._tls, limit=0, keepalive_timeout=KEEP_ALIVE_SECONDS
            ),
            proxy=self._proxy,
            cookie_jar=aiohttp.DummyCookieJar(),
            # The other time limits are the caller's, because they depend on what the stream says.
            timeout=aiohttp.ClientTimeout(sock_connect=CONNECT_SECONDS),
        )

    async def aclose(self) -> None:
        await self._session.close()

    async def list_models(self) -> list[Entry] | None:
        """None if the provider has no listing at its address."""
        what = "its model list"
        try:
            with self._translated(what):
                async with (
                    asyncio.timeout(LISTING_SECONDS),
                    await self._ask("GET", self.provider.dialect.listing, what) as response,
                ):
                    text = await _whole_body(response, MAX_LISTING_BYTES)
        except ProviderFailed as error:
            if error.failure.code in ("MODEL_NOT_FOUND", "REQUEST_REJECTED") or error.status == 501:
                return None
            raise
        return await asyncio.to_thread(lambda: read_listing(parse_json(text)))

    async def frames(
        self,
        path: str,
        body: dict[str, Any],
        model: str,
        headers: Mapping[str, str],
        gathering: Gathering,
    ) -> AsyncGenerator[list[Frame]]:
        """POST `body` and yield the reply's events, as many at a time as have arrived."""
        with self._translated(model):
            response = await self._ask("POST", path, model, to_json(body), headers)
        with self._translated(model, "STREAM_INTERRUPTED"), closing(gathering):
            async with response:
                if "json" in response.headers.get("content-type", ""):
                    # The server ignored `stream`, or put an error inside a 200.
                    yield [Frame(WHOLE_BODY, await _whole_body(response))]
                    return
                parser, content = FrameParser(), response.content
                while chunk := await _arrived(content):
                    yield parser.feed(chunk)
                    gathering.received_bytes += len(chunk)
                    if len(chunk) < MOST_GATHERED_BYTES and (seconds := gathering.seconds()) > 0:
                        socket = response.connection.transport if response.connection else None
                        with gathering.resting(socket, seconds):
                            await _wait_for_end(content, seconds)
                yield [frame for frame in parser.finish() if parse_json(frame.data) is not None]

    async def _ask(
        self,
        method: str,
        path: str,
        model: str,
        data: bytes | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> aiohttp.ClientResponse:
        """Raises unless the status is a success. A redirect is none: the key would follow it."""
        url = f"{self.provider.base_url.rstrip('/')}/{path.lstrip('/')}"
        headers = {**self._headers, **(headers or {})}
        response = await self._session.request(
            method, url, data=data, headers=headers, allow_redirects=False
        )
        if 200 <= response.status < 300:
            return response
        async with response:
            text = await _whole_body(response)
        raise reported_failure(
            parse_json(text) or text,
            self.provider,
            model,
            status=response.status,
            retry_after=_seconds_until(response.headers.get("retry-after")),
        )

    @contextmanager
    def _translated(self, model: str, code: str = "PROVIDER_UNREACHABLE") -> Iterator[None]:
        # `from None`: aiohttp's exceptions carry the request's headers, and so the key.
        try:
            yield
        except FrameTooLarge:
            raise ProviderFailed("UNREADABLE_RESPONSE", self.provider, model) from None
        except _BROKEN:
            raise ProviderFailed(code, self.provider, model) from None


def proxy_for(url: str) -> str | None:
    """Not aiohttp's `trust_env`, which asks in a thread for each request and also sends .netrc."""
    parts, proxies = urlsplit(url), urllib.request.getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    # A company's proxy cannot reach this machine's own ports.
    if not proxy or is_loopback(parts.hostname or "") or urllib.request.proxy_bypass(parts.netloc):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _headers(provider: Provider) -> dict[str, str]:
    key = provider.key.get_secret_value() if provider.key else "none"
    ours = {
        "Accept": "application/json",
        "Content-Type": "application/json",
        "User-Agent": "AI-RoundTable",
        "Authorization": f"Bearer {key}",
    }
    for_openai = _openai_headers() if provider.dialect.id_prefix == "openai/" else {}
    # Of two that differ only in case, the later counts.
    given = (*ours.items(), *for_openai.items(), *provider.headers.items())
    return dict({name.lower(): (name, value) for name, value in given}.values())


def _openai_headers() -> dict[str, str]:
    """From the variables that OpenAI's own tools read."""
    lines = os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
    given = [
        ("OpenAI-Organization", ":", os.environ.get("OPENAI_ORG_ID", "")),
        ("OpenAI-Project", ":", os.environ.get("OPENAI_PROJECT_ID", "")),
        *(line.partition(":") for line in lines),
    ]
    return {name.strip(): value.strip() for name, _, value in given if value.strip()}


async def _arrived(content: aiohttp.StreamReader) -> bytes:
    # Once a connection has broken, aiohttp has no public way to what came just before.
    last_words = content.exception() and content._read_nowait(-1)
    return last_words or await content.readany()


async def _wait_for_end(content: aiohttp.StreamReader, seconds: float) -> None:
    if not content.exception():
        # A break is raised by the next read, after what came before it.
        with suppress(TimeoutError, *_BROKEN):
            async with asyncio.timeout(seconds):
                await content.wait_eof()


async def _whole_body(response: aiohttp.ClientResponse, most: int = MAX_FRAME_BYTES) -> str:
    body = bytearray()
    async for chunk in response.content.iter_any():
        body += chunk
        if len(body) > most:
            raise FrameTooLarge
    return body.decode(errors="replace")


def _seconds_until(retry_after: str | None) -> float | None:
    if (seconds := amount(retry_after)) is not None or not retry_after:
        return seconds
    try:
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    except (ValueError, OverflowError):
        return None
