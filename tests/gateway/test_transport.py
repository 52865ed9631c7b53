"""HTTP to a provider, against servers that the tests steer byte by byte."""

import asyncio
import ssl
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import replace

import pytest
import trustme
from pydantic import SecretStr

from roundtable.gateway.catalog import catalog
from roundtable.gateway.failures import ProviderFailed
from roundtable.gateway.gathering import Gathering, StreamGroup
from roundtable.gateway.providers import Provider
from roundtable.gateway.transport import Transport, proxy_for
from tests.scripted.gateway import Fail
from tests.support.site import eventually

AN_HOUR = 3_600
HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n"
END = b"0\r\n\r\n"


def event(data):
    text = f"data: {data}\n\n"
    return f"{len(text):x}\r\n{text}\r\n".encode()


def provider_at(url, kind="compatible"):
    return Provider("test", catalog().dialects[kind], url, SecretStr("the-key"), "A_KEY")


class Server:
    """Answers each request with one event, and hands its socket to the test."""

    def __init__(self):
        self.sockets, self.heads = asyncio.Queue(), []

    async def answer(self, reader, writer):
        self.heads.append((await reader.readuntil(b"\r\n\r\n{}")).decode())
        writer.write(HEAD + event("first"))
        self.sockets.put_nowait(writer)


@asynccontextmanager
async def listening(tls=None):
    server = Server()
    listener = await asyncio.start_server(server.answer, "127.0.0.1", ssl=tls)
    server.port = listener.sockets[0].getsockname()[1]
    try:
        yield server
    finally:
        listener.close()


@pytest.fixture(params=["http", "https"])
async def open_stream(request, env, tmp_path):
    """Gives the server's socket, and a task that reads all that follows the first event."""
    tls = None
    if request.param == "https":
        authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert("127.0.0.1").configure_cert(tls)
        authority.cert_pem.write_to_path(tmp_path / "authority.pem")
        env(SSL_CERT_FILE=tmp_path / "authority.pem")
    async with listening(tls) as server, AsyncExitStack() as stack:
        transport = Transport(provider_at(f"{request.param}://127.0.0.1:{server.port}"))
        await stack.enter_async_context(aclosing(transport))

        async def open_(group=None):
            gathers, seen = asyncio.Event(), []
            gathering = Gathering(lambda: gathers.set() or AN_HOUR, group or StreamGroup())

            async def read():
                try:
                    async for frames in transport.frames("/chat", {}, "alpha", {}, gathering):
                        seen.extend(frame.data for frame in frames)
                except ProviderFailed as error:
                    seen.append(error.failure.code)
                return seen

            reading = asyncio.create_task(read())
            await gathers.wait()
            socket = await server.sockets.get()
            stack.callback(socket.close)
            return socket, reading

        yield open_


async def test_the_end_of_a_reply_does_not_wait_for_the_next_delta(open_stream):
    socket, reading = await open_stream()

    socket.write(event("second") + END)

    assert await reading == ["first", "second"]


async def test_what_was_gathered_before_a_break_is_kept(open_stream):
    socket, reading = await open_stream()

    socket.write(event("second") + event("third"))
    socket.close()

    assert await reading == ["first", "second", "third", "STREAM_INTERRUPTED"]


@pytest.mark.parametrize("ending", [END, b""], ids=["ends", "breaks"])
async def test_resting_streams_wake_when_the_watched_one_is_over(open_stream, ending):
    group = StreamGroup()
    (watched, first), (early, second), (late, third) = [await open_stream(group) for _ in range(3)]
    assert [socket.is_reading() for socket in group.resting] == [False, False]

    early.write(event("early") + END)
    watched.write(ending)
    watched.close()
    await first
    assert await second == ["first", "early"]
    late.write(event("late") + END)

    assert await third == ["first", "late"]
    assert (group.watched, group.resting) == (None, set())


async def test_a_stop_leaves_no_socket_at_rest(open_stream):
    group = StreamGroup()
    _, (_, reading) = [await open_stream(group) for _ in range(2)]

    reading.cancel()

    await eventually(lambda: not group.resting)
    assert reading.cancelled()


async def test_a_certificate_that_nobody_vouches_for_gets_no_key():
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(tls)
    async with (
        listening(tls) as server,
        aclosing(Transport(provider_at(f"https://127.0.0.1:{server.port}"))) as transport,
    ):
        with pytest.raises(ProviderFailed) as failed:
            await transport.list_models()

    assert (failed.value.failure.code, server.heads) == ("PROVIDER_UNREACHABLE", [])


async def test_a_redirect_is_not_followed(gateway):
    gateway.listing = Fail(307, headers={"Location": f"{gateway.url}/models"})

    async with aclosing(Transport(provider_at(gateway.url))) as transport:
        assert await transport.list_models() is None

    assert len(gateway.listing_headers) == 1


async def test_openai_gets_the_headers_that_its_own_tools_would_send(gateway, env):
    env(OPENAI_ORG_ID="org", OPENAI_PROJECT_ID="", OPENAI_CUSTOM_HEADERS="X-Team: a:b\nx-own: no")
    provider = replace(provider_at(gateway.url, "openai"), extra_headers={"X-Own": "yes"})

    async with aclosing(Transport(provider)) as transport:
        await transport.list_models()

    [sent] = gateway.listing_headers
    names = ["Authorization", "OpenAI-Organization", "OpenAI-Project", "X-Team", "X-Own", "x-own"]
    assert [*map(sent.get, names)] == ["Bearer the-key", "org", None, "a:b", "yes", None]


@pytest.fixture
def no_proxies(env):
    names = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")
    env(**dict.fromkeys([*names, *map(str.lower, names)]))


async def test_a_call_goes_through_the_proxy_with_its_password(no_proxies, env):
    async with listening() as proxy:
        env(HTTP_PROXY=f"http://me:secret@127.0.0.1:{proxy.port}")
        async with (
            aclosing(Transport(provider_at("http://models.invalid/v1"))) as transport,
            aclosing(transport.frames("/chat", {}, "alpha", {}, Gathering())) as frames,
        ):
            await anext(frames)
        (await proxy.sockets.get()).close()

    assert proxy.heads[0].startswith("POST http://models.invalid/v1/chat HTTP/1.1")
    assert "Proxy-Authorization: Basic bWU6c2VjcmV0" in proxy.heads[0]


async def test_a_proxy_that_tunnels_sees_no_key(no_proxies, env):
    heads = []

    async def refuse(reader, writer):
        heads.append((await reader.readuntil(b"\r\n\r\n")).decode())
        writer.write(b"HTTP/1.1 403 No\r\nContent-Length: 0\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(refuse, "127.0.0.1") as proxy:
        env(HTTPS_PROXY=f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}")
        provider = replace(provider_at("https://models.invalid/v1"), key_header="X-Key")
        async with aclosing(Transport(provider)) as transport:
            with pytest.raises(ProviderFailed):
                await transport.list_models()

    assert heads[0].startswith("CONNECT models.invalid:443")
    assert "the-key" not in heads[0]


@pytest.mark.parametrize(
    ("variables", "proxy"),
    [
        ({"HTTPS_PROXY": "http://proxy.invalid:3128"}, "http://proxy.invalid:3128"),
        ({"all_proxy": "proxy.invalid:3128"}, "http://proxy.invalid:3128"),
        ({"HTTP_PROXY": "http://proxy.invalid"}, None),
        ({"HTTPS_PROXY": "http://proxy.invalid", "NO_PROXY": "other, .models.invalid"}, None),
    ],
)
def test_the_proxy_is_chosen_as_other_programs_choose_it(no_proxies, env, variables, proxy):
    env(**variables)

    assert proxy_for("https://api.models.invalid/v1") == proxy
