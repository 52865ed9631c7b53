import asyncio
import base64
import hashlib
import secrets
from urllib.parse import parse_qsl, urlsplit

import pytest
from aiohttp import web

from tests.scripted.gateway import Fail, ScriptedGateway

CURATED = ["openai/gpt-5.5", "anthropic/claude-sonnet-5", "google/gemini-3.7-flash"]


class KeyedGateway(ScriptedGateway):
    """Like OpenRouter, it lists its models to anyone, and asks for a key only in a call."""

    def __init__(self, models):
        super().__init__(models)
        self.key = f"k{secrets.token_hex(20)}"
        """With no usual prefix, so that only its exact value can get it masked."""
        self._challenges = {}
        self.on(self._refuse_other_keys)

    @property
    def origin(self):
        return self.url.removesuffix("/v1")

    @property
    def keys_seen(self):
        sent = [*self.listing_headers, *(asked.headers for asked in self.asked)]
        return {headers["Authorization"].removeprefix("Bearer ") for headers in sent}

    def body(self, kind="compatible", **fields):
        return {"kind": kind, "base_url": self.url, "key": self.key, **fields}

    def authorize(self, url):
        """What the person's browser does at `url`. Gives the code."""
        query = dict(parse_qsl(urlsplit(url).query))
        assert url.startswith(f"{self.origin}/auth?") and query["code_challenge_method"] == "S256"
        self._challenges[code := secrets.token_hex(8)] = query["code_challenge"]
        return code

    def _refuse_other_keys(self, asked):
        if (given := asked.headers["Authorization"]) != f"Bearer {self.key}":
            return Fail(401, {"error": {"message": f"No such key: {given}"}})
        return None

    def _add_routes(self, router):
        super()._add_routes(router)
        router.add_get("/api/v1/models", self._models)
        router.add_post("/api/v1/chat/{endpoint}", self._chat)
        router.add_post("/api/v1/auth/keys", self._issue)

    async def _issue(self, request):
        body = await request.json()
        digest = hashlib.sha256(body["code_verifier"].encode()).digest()
        if self._challenges.pop(body["code"], 0) != base64.urlsafe_b64encode(digest)[:43].decode():
            return web.json_response({"error": {"message": "Invalid code"}}, status=403)
        return web.json_response({"key": self.key})


@pytest.fixture
def lab():
    with KeyedGateway(["alpha", "beta", "gamma"]) as scripted:
        yield scripted


@pytest.fixture(autouse=True)
def openrouter(env):
    """For every test, so that no server starts with the real address."""
    with KeyedGateway(["acme/rare", *CURATED, "acme/text-embedding"]) as scripted:
        scripted.listing["data"][0] |= {
            "pricing": {"prompt": "0.000001", "completion": "0.000002"},
            "architecture": {"input_modalities": ["text", "image"], "output_modalities": ["text"]},
        }
        scripted.curated = CURATED
        env(ROUNDTABLE_OPENROUTER_URL=scripted.origin)
        yield scripted


@pytest.fixture(autouse=True)
async def hub_visits(env):
    """The connections made to a model hub, which answers none of them."""
    visits = []
    async with await asyncio.start_server(lambda *ends: visits.append(ends), "127.0.0.1") as hub:
        env(HF_ENDPOINT=f"http://127.0.0.1:{hub.sockets[0].getsockname()[1]}")
        yield visits
        for _, writer in visits:
            writer.close()


@pytest.fixture
async def fresh(serve):
    """A server with no provider."""
    return await serve()


@pytest.fixture
async def operator(fresh):
    return await fresh.operator()
