"""What one client can cost the others, over real sockets: each limit, just under and just past."""

import asyncio
import json
import threading
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roundtable.attachments.service import MAX_UPLOADS_AT_ONCE
from roundtable.extraction.limits import MAX_FILE_BYTES
from roundtable.extraction.reading import Reader
from roundtable.server import KEEP_ALIVE_SECONDS
from roundtable.web import connections
from roundtable.web.bodies import MAX_FORM_PARTS, has_more_values
from roundtable_schemas import limits
from tests.scripted.gateway import Say
from tests.support import files
from tests.support.site import PATIENCE_SECONDS, eventually

CHAT = b'{"mode": "regular"}'
FORM = "multipart/form-data; boundary=b"


def head(target="/healthz", *lines, method="GET"):
    return "\r\n".join([f"{method} {target} HTTP/1.1", "Host: localhost", *lines, "", ""]).encode()


def post(path, length, *lines):
    return head(f"/api/v1{path}", f"Content-Length: {length}", *lines, method="POST")


def form(content, name="a.txt", *, extra=b""):
    part = f'--b\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
    return extra + part.encode() + content + b"\r\n--b--\r\n"


def upload_head(user, chat, length, *lines):
    lines = f"Authorization: Bearer {user.token}", f"Content-Type: {FORM}", *lines
    return post(f"/chats/{chat['id']}/attachments", length, *lines)


class Wire:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer

    async def send(self, data):
        self.writer.write(data)
        await self.writer.drain()

    async def reply(self):
        """Its status, and the code of its problem if it is one."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            status, *lines = (await self.reader.readuntil(b"\r\n\r\n")).decode().split("\r\n")
            headers = dict(line.lower().split(": ", 1) for line in lines if line)
            body = await self.reader.readexactly(int(headers.get("content-length", 0)))
        is_problem = "problem" in headers.get("content-type", "")
        return int(status.split()[1]), json.loads(body)["code"] if is_problem else None

    async def rest(self):
        """All that comes until the server hangs up."""
        with suppress(ConnectionResetError):
            return await asyncio.wait_for(self.reader.read(), PATIENCE_SECONDS)
        return b""


@pytest.fixture
async def connect(site):
    with ExitStack() as stack:

        async def open_and_send(data=b""):
            wire = Wire(*await asyncio.open_connection("127.0.0.1", urlsplit(site.url).port))
            stack.callback(lambda: wire.writer.transport.abort())
            await wire.send(data)
            return wire

        yield open_and_send


@pytest.fixture
async def another_is_served(site):
    other = await site.sign_in("other@example.com")

    async def check(*, uploading=False):
        chat = await other.chat()
        if uploading:
            await other.attach(chat, "a.txt", b"Text.")

    return check


@pytest.fixture
def wait(monkeypatch, connect):
    """The deadlines' clock stands still, and moves only by what a test waits."""
    now, readings = [0.0], []
    monkeypatch.setattr(connections, "monotonic", lambda: readings.append(1) or now[0])

    async def advance(seconds):
        # Once a later request is answered, the server has read what was sent before it.
        await (await connect(head("/healthz", "Connection: close"))).rest()
        now[0] += seconds
        readings.clear()
        await eventually(lambda: readings)

    return advance


def head_of(size):
    return head("/healthz", "X-Pad: " + "x" * (size - len(head("/healthz", "X-Pad: "))))


@pytest.mark.parametrize(
    ("request_of", "limit", "refusal"),
    [
        (head_of, limits.MAX_HEAD_BYTES, (431, "HEADERS_TOO_LARGE")),
        (
            lambda count: head("/healthz", *["X-A: b"] * (count - 1)),
            limits.MAX_HEADERS,
            (431, "HEADERS_TOO_LARGE"),
        ),
        (
            lambda size: head("/healthz?".ljust(size, "x")),
            limits.MAX_ADDRESS_BYTES,
            (414, "ADDRESS_TOO_LONG"),
        ),
        (
            lambda count: head("/healthz?" + "&".join("a" * count)),
            limits.MAX_QUERY_PARAMETERS,
            (414, "ADDRESS_TOO_LONG"),
        ),
        (
            lambda size: post("/chats", size) + CHAT.ljust(size),
            limits.MAX_BODY_BYTES,
            (413, "BODY_TOO_LARGE"),
        ),
    ],
    ids=["head", "headers", "address", "parameters", "body"],
)
async def test_each_size_has_a_limit(connect, another_is_served, request_of, limit, refusal):
    wire = await connect()
    # Twice, because each request on a connection is counted for itself.
    for _ in range(2):
        await wire.send(request_of(limit))
        assert (await wire.reply())[0] in (200, 201)

    await wire.send(request_of(limit + 1))

    assert await wire.reply() == refusal
    await another_is_served()


@pytest.mark.parametrize(
    "start",
    [
        b"GET / HTTP/1.1\r\nX-Pad: ",
        head("/api/v1/chats", "Transfer-Encoding: chunked", method="POST") + b"0\r\nX-Trailer: ",
        head("/api/v1/chats", "Transfer-Encoding: chunked", method="POST") + b"1;extension=",
    ],
    ids=["header", "trailer", "chunk extension"],
)
async def test_a_line_without_end_is_refused_while_it_is_still_sent(connect, wait, start):
    wire = await connect(start + b"x" * 8_000_000)

    assert await wire.reply() == (431, "HEADERS_TOO_LARGE")


async def test_what_is_not_http_gets_a_problem_document(connect):
    assert await (await connect(b"\x16\x03\x01")).reply() == (400, "BAD_REQUEST")


async def test_requests_cannot_pile_up_on_one_connection(connect, another_is_served):
    wire = await connect(head() * (allowed := connections.MAX_PIPELINED + 1))
    assert [await wire.reply() for _ in range(allowed)] == [(200, None)] * allowed

    assert await (await connect(head() * (allowed + 1))).rest() == b""
    await another_is_served()


@pytest.mark.parametrize(
    "body_of",
    [
        lambda count: {f"key {n}": "," for n in range(count)},
        lambda count: {"mode": [0] * (count - 1)},
        lambda count: {"mode": json.loads("[" * (count - 1) + "0" + "]" * (count - 1))},
    ],
    ids=["keys", "list", "nesting"],
)
async def test_a_body_of_too_many_values_is_not_validated(site, another_is_served, body_of):
    under, past = [
        (await site.guest.send("POST", "/chats", body_of(count))).json()
        for count in (limits.MAX_BODY_VALUES, limits.MAX_BODY_VALUES + 1)
    ]

    assert (under["status"], under["errors"][0]["field"]) == (422, "mode")
    assert (past["status"], [(each["field"], each["limit"]) for each in past["errors"]]) == (
        422,
        [("body", limits.MAX_BODY_VALUES)],
    )
    await another_is_served()


TRICKY_TEXT = st.text(',[{"\\ a')


@settings(max_examples=100)
@given(
    st.dictionaries(
        TRICKY_TEXT,
        st.recursive(
            st.none() | TRICKY_TEXT,
            lambda inner: st.lists(inner) | st.dictionaries(TRICKY_TEXT, inner),
            max_leaves=8,
        ),
        max_size=3,
    )
)
def test_values_are_counted_whatever_the_strings_hold(body):
    def count(value):
        if not isinstance(value, list | dict):
            return 0
        inner = value.values() if isinstance(value, dict) else value
        return max(1, len(inner)) + sum(map(count, inner))

    assert not has_more_values(json.dumps(body), count(body))
    assert has_more_values(json.dumps(body), count(body) - 1)


async def test_an_upload_is_one_file_among_few_fields(user, monkeypatch):
    monkeypatch.setattr("litestar.connection.request.parse_url_encoded_form_data", None)
    path = f"/chats/{(await user.chat())['id']}/attachments"
    field = b'--b\r\nContent-Disposition: form-data; name="x"\r\n\r\n%s\r\n'

    async def status(content, content_type=FORM):
        headers = {"Content-Type": content_type}
        return (await user.send("POST", path, headers=headers, content=content)).status_code

    assert await status(form(b"Text.", extra=field % b"" * (MAX_FORM_PARTS - 1))) == 201
    assert await status(form(b"Text.", extra=field % b"" * MAX_FORM_PARTS)) == 422
    assert await status(form(b"Text.", extra=field % b"\xff")) == 422
    assert await status(b"file=a&b", "application/x-www-form-urlencoded") == 422


async def test_a_head_must_be_whole_in_time(connect, wait, another_is_served):
    slow, dripping = await connect(head()[:10]), await connect(head()[:10])

    await wait(limits.MAX_HEAD_SECONDS - 1)
    await slow.send(head()[10:])
    await dripping.send(head()[10:20])
    await wait(2)

    assert await slow.reply() == (200, None)
    assert await dripping.reply() == (408, "REQUEST_TIMEOUT")
    await another_is_served()


async def test_a_body_may_pause_but_not_stop_or_drip(connect, wait, another_is_served, caplog):
    # A quick start earns no longer pause.
    body = CHAT.rjust(500_000)
    start = post("/chats", len(body)) + body[:-10]
    slow, dripping, stalled = [await connect(start) for _ in range(3)]
    await another_is_served()

    await wait(limits.MAX_BODY_LAG_SECONDS - 1)
    await slow.send(body[-10:])
    await dripping.send(body[-10:-5])
    await wait(2)

    assert await slow.reply() == (201, None)
    assert await dripping.reply() == await stalled.reply() == (408, "REQUEST_TIMEOUT")
    await another_is_served()
    assert "ERROR" not in caplog.text


@pytest.mark.parametrize(("pace", "reply"), [(1, (201, None)), (0.76, (408, "REQUEST_TIMEOUT"))])
async def test_the_largest_file_may_begin_at_the_slowest_pace(user, connect, wait, pace, reply):
    body = form(files.image().ljust(MAX_FILE_BYTES, b"\0"), "large.png")
    wire = await connect(upload_head(user, await user.chat(), len(body), "Expect: 100-continue"))
    assert await wire.reply() == (100, None)
    seconds = limits.MAX_BODY_LAG_SECONDS // 3
    step = int(limits.MIN_BODY_BYTES_PER_SECOND * seconds * pace)

    # At the lower pace, the last of these waits is the one that leaves it too far behind.
    for sent in range(0, 10 * step, step):
        await wait(seconds)
        await wire.send(body[sent : sent + step])
    await wire.send(body[10 * step :])

    assert await wire.reply() == reply


async def test_no_connection_is_held_for_nothing(connect, wait):
    silent = await connect()
    unfinished, finished = [await connect(post("/nowhere", 2)) for _ in range(2)]
    for refused in (unfinished, finished):
        assert (await refused.reply())[0] == 404
    await finished.send(b"{}")
    await unfinished.send(b"{")

    await wait(KEEP_ALIVE_SECONDS + 1)

    assert [await wire.rest() for wire in (silent, unfinished, finished)] == [b""] * 3


async def test_a_long_reply_has_no_deadline(user, gateway, wait):
    gateway.on(Say("Hm.", hold=(release := threading.Event())), kind="answer")
    run, received = await user.start(), []
    reading = asyncio.create_task(user.events(run, until=received.append))
    await eventually(lambda: received)

    await wait(3600)
    release.set()

    assert (await reading)[-1].name == "run.finished"


async def stalled_uploads(connect, user, count):
    """Each has its place, since the server has asked for its body."""
    chat, body, wires = await user.chat(), form(b"Text."), []
    for _ in range(count):
        wires.append(await connect(upload_head(user, chat, len(body), "Expect: 100-continue")))
        assert await wires[-1].reply() == (100, None)
        await wires[-1].send(body[:10])
    return wires


async def test_an_account_has_a_share_of_the_uploads(user, connect, wait, another_is_served):
    wires = await stalled_uploads(connect, user, limits.MAX_UPLOADS_PER_ACCOUNT)

    refused = await user.upload(await user.chat(), "a.txt", b"Text.")
    await another_is_served(uploading=True)
    await wait(limits.MAX_BODY_LAG_SECONDS + 1)

    assert (refused.status_code, refused.headers["retry-after"]) == (429, "5")
    assert "You may have 10 uploads" in refused.json()["detail"]
    assert {await wire.reply() for wire in wires} == {(408, "REQUEST_TIMEOUT")}
    await stalled_uploads(connect, user, limits.MAX_UPLOADS_PER_ACCOUNT)


async def test_all_accounts_together_have_a_limit_too(site, user, connect, wait):
    for number in range(MAX_UPLOADS_AT_ONCE // limits.MAX_UPLOADS_PER_ACCOUNT):
        account = await site.sign_in(f"{number}@example.com")
        await stalled_uploads(connect, account, limits.MAX_UPLOADS_PER_ACCOUNT)

    refused = (await user.upload(await user.chat(), "a.txt", b"Text.")).json()

    assert (refused["code"], "server is busy" in refused["detail"]) == ("RATE_LIMITED", True)


async def test_an_accounts_slow_files_leave_a_reader_free(user, another_is_served, monkeypatch):
    run_child, gate = Reader._run_child, asyncio.Event()

    async def slow_for_markdown(reader, extension, data):
        if extension == "md":
            await gate.wait()
        return await run_child(reader, extension, data)

    monkeypatch.setattr(Reader, "_run_child", slow_for_markdown)
    chat = await user.chat()
    slow = [asyncio.create_task(user.upload(chat, "a.md", b"Text.")) for _ in range(2)]

    await another_is_served(uploading=True)
    gate.set()

    assert [reply.status_code for reply in await asyncio.gather(*slow)] == [201, 201]
