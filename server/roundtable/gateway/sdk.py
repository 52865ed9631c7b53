"""The `openai` SDK client for one provider, used for transport only."""

import asyncio
import time
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from typing import Any

import aiohttp
import httpx2
import openai

from roundtable.config import Entry
from roundtable.gateway.failures import ProviderFailed, reported_failure
from roundtable.gateway.listing import read_listing
from roundtable.gateway.providers import Provider
from roundtable.gateway.sse import MAX_FRAME_BYTES, WHOLE_BODY, Frame, FrameParser, FrameTooLarge
from roundtable.loose_json import amount, parse_json
from roundtable.settings import is_loopback

CONNECT_SECONDS = 10
LISTING_SECONDS = 15

MANY_STREAMS = 30
SMALL_CHUNK_BYTES = 8_000
PAUSE_PER_STREAM = 0.001
LONGEST_PAUSE = 0.1

_BROKEN = (httpx2.HTTPError, aiohttp.ClientError, OSError)


class Client:
    def __init__(self, provider: Provider) -> None:
        self.provider = provider
        self._streams = 0
        self._client = openai.AsyncOpenAI(
            base_url=provider.base_url,
            # Never None: the SDK would then send OPENAI_API_KEY to whoever this provider is.
            api_key=provider.key.get_secret_value() if provider.key else "none",
            default_headers=provider.headers,
            # Retries and time limits are ours, because they have to cover the stream too.
            max_retries=0,
            timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
            http_client=openai.DefaultAioHttpClient(
                follow_redirects=False,
                # The provider's own limit is kept before the time limits start, and not here.
                limits=httpx2.Limits(max_connections=provider.concurrency + 1),
                # A company's proxy cannot reach this machine's own ports.
                trust_env=not is_loopback(httpx2.URL(provider.base_url).host),
            ),
        )
        if provider.dialect.id_prefix != "openai/":
            # The SDK fills these from OPENAI_* variables, and has no public way to refuse them.
            self._client.organization = self._client.project = None
            self._client._custom_headers = provider.headers

    @classmethod
    def of(cls, provider: Provider) -> "Client":
        try:
            return cls(provider)
        except httpx2.InvalidURL:
            raise ProviderFailed("PROVIDER_UNREACHABLE", provider, "its models") from None

    async def aclose(self) -> None:
        await self._client.close()

    async def list_models(self) -> list[Entry] | None:
        """None if the provider has no listing at its address."""
        path = self.provider.dialect.listing
        try:
            with self._translated("its model list"):
                # Not `models.list()`, which crashes on the bare array that Mesh sends.
                response = await self._client.get(
                    path, cast_to=httpx2.Response, options={"timeout": LISTING_SECONDS}
                )
        except ProviderFailed as error:
            if error.failure.code in ("MODEL_NOT_FOUND", "REQUEST_REJECTED") or error.status == 501:
                return None
            raise
        return await asyncio.to_thread(lambda: read_listing(parse_json(response.text)))

    async def frames(
        self, path: str, body: dict[str, Any], model: str
    ) -> AsyncGenerator[list[Frame]]:
        """POST `body` and yield the reply's events, as many at a time as have arrived."""
        with self._translated(model):
            response = await self._client.post(
                path, cast_to=httpx2.Response, body=body, stream=True
            )
        self._streams += 1
        try:
            if "json" in response.headers.get("content-type", ""):
                # The server ignored `stream`, or put an error inside a 200.
                yield [Frame(WHOLE_BODY, await _whole_body(response))]
                return
            parser = FrameParser()
            async for chunk in response.aiter_bytes():
                yield parser.feed(chunk)
                # Waking up costs more than parsing, so among many streams each gathers a few.
                if self._streams > MANY_STREAMS and len(chunk) < SMALL_CHUNK_BYTES:
                    await asyncio.sleep(min(self._streams * PAUSE_PER_STREAM, LONGEST_PAUSE))
            yield [frame for frame in parser.finish() if parse_json(frame.data) is not None]
        except FrameTooLarge:
            raise ProviderFailed("UNREADABLE_RESPONSE", self.provider, model) from None
        except _BROKEN:
            raise ProviderFailed("STREAM_INTERRUPTED", self.provider, model) from None
        finally:
            self._streams -= 1
            with suppress(*_BROKEN):
                await response.aclose()

    @contextmanager
    def _translated(self, model: str) -> Iterator[None]:
        # `from None`: the SDK's exceptions carry the request and the body, and so the key.
        try:
            yield
        except openai.APIStatusError as error:
            text = error.response.text
            raise reported_failure(
                parse_json(text) or text,
                self.provider,
                model,
                status=error.status_code,
                retry_after=_seconds_until(error.response.headers.get("retry-after")),
            ) from None
        except (openai.APIConnectionError, *_BROKEN):
            raise ProviderFailed("PROVIDER_UNREACHABLE", self.provider, model) from None


async def _whole_body(response: httpx2.Response) -> str:
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > MAX_FRAME_BYTES:
            raise FrameTooLarge
    return body.decode(errors="replace")


def _seconds_until(retry_after: str | None) -> float | None:
    if (seconds := amount(retry_after)) is not None or not retry_after:
        return seconds
    try:
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    except (ValueError, OverflowError):
        return None
