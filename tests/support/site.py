"""The real server on a loopback port, and a client that uses it as an outside program would."""

import asyncio
import json
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, nullcontext
from dataclasses import dataclass
from unittest.mock import patch

import httpx

from roundtable.accounts.service import OWNER_EMAIL
from roundtable.app import create_app
from roundtable.reducer import apply
from roundtable.server import Server, listen
from roundtable.services import open_services
from roundtable.settings import load_settings
from roundtable_schemas.events import EVENT
from roundtable_schemas.runs import Run

SECRET = "a-secret-for-tests-that-is-long-enough"
SEATS = ["alpha", "beta", "gamma"]
PATIENCE_SECONDS = 60

_ADDRESSES = {"data_dir", "database_url", "gateway_url", "oidc_issuer", "tavily_base_url"}
"""These settings differ in every test, and only the services read them."""
_idle_apps = defaultdict(list)


@contextmanager
def _app_for(services):
    """Building the routes is a quarter of a test, so sites with equal settings take turns."""
    idle = _idle_apps[services.settings.model_dump_json(exclude=_ADDRESSES)]
    app = idle.pop() if idle else create_app(services)
    app.state.services = services
    yield app
    del app.state.services
    idle.append(app)


@asynccontextmanager
async def running_site(projects=()):
    async with AsyncExitStack() as stack:
        listener = stack.enter_context(listen("127.0.0.1", 0))
        services = await stack.enter_async_context(open_services(load_settings(), projects))
        app = stack.enter_context(_app_for(services))
        with patch("roundtable.server.create_app", return_value=app):
            server = Server(services, listener)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        # Signals stay with pytest.
        server.capture_signals = nullcontext
        serving = asyncio.create_task(server.serve([listener]))
        try:
            async with httpx.AsyncClient(
                base_url=f"{url}/api/v1", timeout=PATIENCE_SECONDS, verify=False
            ) as http:
                yield Site(url, services, http)
        finally:
            server.should_exit = True
            await serving


class Site:
    def __init__(self, url, services, http):
        self.url = url
        self.services = services
        self.http = http
        self.guest = Client(http)

    def guest_at(self, address):
        """A guest behind the test itself, which must be a trusted proxy."""
        guest = Client(self.http)
        guest.headers = {"X-Forwarded-For": address}
        return guest

    async def sign_in(self, email="someone@example.com"):
        accounts = self.services.accounts
        issued = await accounts.logins.issue_api_token(await accounts.local_caller(email), "test")
        return Client(self.http, issued.token)

    async def operator(self):
        return await self.sign_in(OWNER_EMAIL)


@dataclass
class Received:
    id: str
    name: str
    data: dict


class Client:
    def __init__(self, http, token=None):
        self.http = http
        self.token = token
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    async def send(self, method, path, body=None, headers=None, **options):
        # Not httpx's `json=`, which cannot write a lone surrogate.
        if body is not None:
            options["content"] = json.dumps(body)
        headers = {"Content-Type": "application/json", **self.headers, **(headers or {})}
        return await self.http.request(method, path, headers=headers, **options)

    async def call(self, method, path, body=None, **options):
        response = await self.send(method, path, body, **options)
        assert response.is_success, response.text
        return response.json() if response.content else None

    async def refusal(self, method, path, body=None, **options):
        response = await self.send(method, path, body, **options)
        assert not response.is_success, response.text
        return response.status_code, response.json()["code"]

    async def get(self, path, **options):
        return await self.call("GET", path, **options)

    async def chat(self, mode="regular", **fields):
        return await self.call("POST", "/chats", {"mode": mode, **fields})

    async def upload(self, chat, name, content):
        files = {"file": (name, content)}
        return await self.http.post(
            f"/chats/{chat['id']}/attachments", files=files, headers=self.headers
        )

    async def attach(self, chat, name, content):
        response = await self.upload(chat, name, content)
        assert response.status_code == 201, response.text
        return response.json()

    async def upload_project(self, chat, content, name="project.zip"):
        files = {"file": (name, content)}
        return await self.http.put(
            f"/chats/{chat['id']}/project", files=files, headers=self.headers
        )

    async def start(self, question="Which database?", *, mode="regular", chat=None, **fields):
        chat = chat or await self.chat(mode)
        body = {"question": question, "models": SEATS, **fields}
        return await self.call("POST", f"/chats/{chat['id']}/runs", body)

    async def ask(self, *arguments, **fields):
        return await self.finished(await self.start(*arguments, **fields))

    async def decide(self, run, text, outcome="accept"):
        body = {"outcome": outcome, "text": text, "result_sha256": run["result_sha256"]}
        return await self.call("POST", f"/runs/{run['id']}/decisions", body)

    async def waiting(self, run):
        return await self.once(run, lambda now: now["status"] == "waiting")

    async def steer(self, run, **body):
        return await self.call("POST", f"/runs/{run['id']}/continue", body)

    async def unpaused(self, run):
        """The run, once it has been continued through every pause that is left."""
        at_work = ("queued", "running")
        while (run := await self.once(run, lambda now: now["status"] not in at_work))[
            "status"
        ] == "waiting":
            await self.steer(run)
        return run

    async def finished(self, run):
        await self.events(run)
        return await self.now(run)

    async def now(self, run):
        return await self.get(f"/runs/{run['id']}")

    async def once(self, run, condition):
        """The run, as soon as `condition` holds for it."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not condition(run := await self.now(run)):
                await asyncio.sleep(0.01)
        return run

    async def events(self, run, after=None, until=lambda event: False):
        """Read the run's stream to its end, or hang up after the first event that `until` picks."""
        headers = self.headers | ({"Last-Event-ID": after} if after else {})
        received, fields = [], {}
        async with self.http.stream("GET", f"/runs/{run['id']}/events", headers=headers) as stream:
            assert stream.status_code == 200
            async for line in stream.aiter_lines():
                name, _, value = line.partition(": ")
                if line:
                    fields[name] = value
                elif "data" in fields:
                    received.append(
                        Received(fields["id"], fields["event"], json.loads(fields["data"]))
                    )
                    fields = {}
                    if until(received[-1]):
                        break
        return received


async def eventually(condition):
    """`condition` is a plain function or a coroutine function."""
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not (await met if asyncio.iscoroutine(met := condition()) else met):
            await asyncio.sleep(0.01)


def folded(events):
    """The run as a client has it after `events`."""
    for event in events:
        if event.name == "snapshot":
            run = Run.model_validate(event.data)
        else:
            assert event.name == event.data["type"]
            apply(run, EVENT.validate_python(event.data))
    return run.model_dump(mode="json")


def turn_of(run, model, round_=0):
    return next(t for t in run["turns"] if (t["model"], t["round"]) == (model, round_))


def codes(run):
    return [notice["code"] for notice in run["notices"]]


def all_have_text(run):
    return len(run["turns"]) == len(run["seats"]) and all(turn["text"] for turn in run["turns"])
