"""`--server`, over a network that fails and against servers that are not like ours."""

import asyncio
import json
from contextlib import AsyncExitStack, aclosing

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from roundtable.client import remote
from roundtable.client.starting import Request, new_run, start
from tests.scripted.gateway import Say

NEWER_EVENT = 'event: turn.rated\r\ndata: {"type": "turn.rated", "stars": 5}'


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(remote, "RETRY_PAUSES", [0] * 2)
    monkeypatch.setattr(remote, "RECONNECT_PAUSES", [0] * 2)


@pytest.fixture
async def stand_in():
    """Serves a handler on loopback, and gives its address."""
    async with AsyncExitStack() as stack:

        async def serve(handler):
            server = await stack.enter_async_context(RawTestServer(handler))
            return f"http://127.0.0.1:{server.port}"

        yield serve


@pytest.fixture
def forward(site):
    async def to_the_site(request):
        names = "Authorization", "Content-Type", "Idempotency-Key", "Last-Event-ID"
        headers = {name: request.headers[name] for name in names if name in request.headers}
        reply = await site.http.request(
            request.method, site.url + request.path, content=await request.read(), headers=headers
        )
        kind = {"Content-Type": reply.headers.get("Content-Type", "text/plain")}
        return web.Response(body=reply.content, status=reply.status_code, headers=kind)

    return to_the_site


@pytest.mark.usefixtures("hosted")
async def test_a_run_is_started_once_and_followed_whole_over_a_bad_network(
    ask, owner, stand_in, forward
):
    starts, resumed_after, cut_after = [], [], []

    async def proxy(request):
        if request.path.endswith("/events"):
            return await three_events_at_a_time(request)
        reply = await forward(request)
        if request.path.endswith("/runs"):
            starts.append(json.loads(reply.body))
            if len(starts) == 1:
                return web.Response(status=504, text="<h1>Gateway Time-out</h1>")
        return reply

    async def three_events_at_a_time(request):
        resumed_after.append(request.headers.get("Last-Event-ID"))
        if cut_after:
            frames = (await forward(request)).body.decode().split("\r\n\r\n")[:3]
        else:
            # As the run was when it began, whatever it has done since.
            run = {**starts[0], "turns": [], "calls": [], "status": "queued", "mood": "new"}
            frames = [f"id: 0:0\r\nevent: snapshot\r\ndata: {json.dumps(run)}"]
        frames = [frame.replace("data: {", 'data: {"newer": 1, ') for frame in frames if frame]
        cut_after.append(frames[-1].split()[1])
        body = "\r\n\r\n".join([*frames, NEWER_EVENT, 'id: 9:9\r\ndata: {"half'])
        return web.Response(text=body, content_type="text/event-stream")

    result = await ask("Which?", "--json", "--server", await stand_in(proxy))

    run = json.loads(result.stdout)
    assert (result.exit_code, [each["id"] for each in starts]) == (0, [run["id"]] * 2)
    assert run == await owner.now(run)
    assert len(cut_after) >= 3
    assert resumed_after == [None, *cut_after[:-1]]


@pytest.mark.usefixtures("hosted")
async def test_a_server_that_is_away_exits_3_and_its_run_goes_on(
    ask, owner, stand_in, forward, closed_port
):
    async def proxy(request):
        lost = request.path.endswith("/events")
        return web.Response(status=502) if lost else await forward(request)

    lost = await ask("Which?", "--json", "--server", await stand_in(proxy))
    never_there = await ask("Which?", "--server", f"http://127.0.0.1:{closed_port}")

    assert (lost.exit_code, never_there.exit_code, never_there.stdout) == (3, 3, "")
    assert "was lost: it answered 502. The run may be going on there." in lost.stderr
    assert "cannot be reached" in never_there.stderr
    assert (await owner.finished(json.loads(lost.stdout)))["status"] == "completed"


@pytest.mark.usefixtures("hosted")
async def test_an_older_server_is_sent_nothing_new_and_needs_no_estimates(ask, stand_in, forward):
    bodies = []

    async def older(request):
        if request.path.endswith("/estimate"):
            problem = {"title": "Not Found", "status": 404, "code": "NOT_FOUND", "detail": "None."}
            return web.json_response(problem, status=404)
        if request.path.endswith("/runs"):
            bodies.append(await request.json())
        return await forward(request)

    server = "--server", await stand_in(older)
    asked = await ask("Which?", *server)
    estimated = await ask("Which?", "--estimate", *server)

    assert (asked.exit_code, bodies) == (0, [{"question": "Which?", "origin": "cli"}])
    assert (estimated.exit_code, "gives no estimates" in estimated.stderr) == (1, True)


async def test_a_guest_gets_regular_and_a_bad_token_is_named(ask, site):
    server = "--server", f"{site.url}/api/v1/"

    regular = await ask("Which?", "--mode", "regular", *server)
    auditable = await ask("Which?", *server)
    bad_token = await ask("Which?", "--mode", "regular", "--token", "hunter2", *server)

    assert [each.exit_code for each in (regular, auditable, bad_token)] == [0, 1, 1]
    assert "Sign in to use Auditable mode. ROUNDTABLE_TOKEN or --token" in auditable.stderr
    assert "The token is not valid" in bad_token.stderr
    assert "hunter2" not in bad_token.output


@pytest.mark.parametrize(
    ("name", "value"), [("ALL_PROXY", "ftp://127.0.0.1"), ("SSL_CERT_FILE", "absent.pem")]
)
def test_a_network_setting_that_cannot_be_used_is_named(roundtable, env, closed_port, name, value):
    env(NO_PROXY=None, no_proxy=None, **{name: value})

    result = roundtable("ask", "Which?", "--server", f"http://127.0.0.1:{closed_port}")

    assert (result.exit_code, name in result.stderr) == (1, True)


async def test_what_a_strange_server_says_stays_text_and_is_not_followed(ask, stand_in):
    reached = []

    async def elsewhere(request):
        reached.append(request)

    problem = {
        "title": "No",
        "status": 403,
        "code": "NEW",
        "detail": "[red]No\x1b]0;x\x07.",
        "a": 1,
    }
    replies = {
        "redirects to http://127": web.Response(
            status=307, headers={"Location": await stand_in(elsewhere)}
        ),
        "Error: [red]No]0;x.\n": web.json_response(problem, status=403),
        "answered 404 Not Found. Check that --server": web.Response(status=404, text="<html>"),
        "reply cannot be read": web.Response(text="<html>"),
    }
    unsent = [*replies.values()]

    async def strange(request):
        return unsent.pop(0)

    url = await stand_in(strange)
    for message in replies:
        result = await ask("Which?", "--server", url, "--token", "hunter2")
        assert (result.exit_code, result.stdout, message in result.stderr) == (1, "", True)
    assert reached == []


async def test_a_start_that_is_interrupted_leaves_its_run_stopped(
    gateway, owner, stand_in, forward
):
    gateway.on(Say("So far", hold=asyncio.Event()))
    started = {}

    async def proxy(request):
        reply = await forward(request)
        if request.path.endswith("/runs"):
            started.update(json.loads(reply.body))
            starting.cancel()
        return reply

    async with aclosing(remote.RemoteClient(await stand_in(proxy), owner.token)) as client:
        request = Request(new_run(question="Which?"), [], None, None)
        starting = asyncio.create_task(start(client, request))
        with pytest.raises(asyncio.CancelledError):
            await starting

    assert (await owner.now(started))["status"] == "stopped"


@pytest.mark.parametrize(
    ("url", "warned"),
    [
        ("http://council.example", True),
        ("http://localhost.example", True),
        ("https://council.example", False),
        ("http://localhost:8000", False),
        ("http://[::1]:8000", False),
    ],
)
async def test_plain_http_is_warned_of_before_anything_is_sent(caplog, url, warned):
    await remote.RemoteClient(url, "hunter2").aclose()

    assert ("plain HTTP" in caplog.text) == warned


@pytest.mark.usefixtures("hosted", "shop")
async def test_a_server_that_takes_no_projects_is_sent_none(ask, owner, stand_in, forward):
    methods = []

    async def older(request):
        methods.append(request.method)
        if "/project" not in request.path:
            return await forward(request)
        problem = {"title": "Not Found", "status": 404, "code": "NOT_FOUND", "detail": "No."}
        return web.json_response(problem, status=404)

    result = await ask("Safe?", "--project", ".", "--server", await stand_in(older))

    assert (result.exit_code, "earlier release" in result.stderr) == (1, True)
    assert ("PUT" in methods, (await owner.get("/chats"))["items"]) == (False, [])
