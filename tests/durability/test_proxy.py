"""docker-compose.yml's `replicas` profile as processes, behind real nginx and the shipped file."""

import asyncio
import json
import os
import re
import shutil
import socket
import subprocess
import threading
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import httpx
import pytest

from roundtable.extraction.limits import MAX_FILE_BYTES
from tests.scripted.gateway import Say
from tests.support import files
from tests.support.site import PATIENCE_SECONDS, Client, eventually, folded

CONFIGURATION = Path(__file__).parents[2] / "deploy/nginx.conf"
# Debian puts it where only root's PATH looks.
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
PROMETHEUS = {"Authorization": "Bearer for-prometheus"}

pytestmark = [
    pytest.mark.skipif(not NGINX, reason="nginx is not installed"),
    pytest.mark.usefixtures("on_postgres"),
]


class Proxy:
    def __init__(self, url, http, replicas, log):
        self.url = url
        self.http = http
        self.replicas = replicas
        self.log = log

    def visitor(self, address, token=None):
        """Someone behind the test, which stands for a TLS proxy."""
        client = Client(self.http, token)
        client.headers["X-Forwarded-For"] = address
        return client

    async def replica_of(self, client):
        reply = await client.send("GET", "/me")
        request_id = reply.headers["x-request-id"]

        def that_logged_it():
            return [each for each in self.replicas if request_id in each.log.read_text()]

        # Each logs a request after it has replied.
        await eventually(lambda: request_id in self.log.read_text() and that_logged_it())
        [replica] = that_logged_it()
        return replica

    async def visitor_of(self, replica, token=None):
        for number in range(1, 255):
            if (
                await self.replica_of(visitor := self.visitor(f"192.0.2.{number}", token))
                is replica
            ):
                return visitor
        raise AssertionError("nginx sends nobody to this replica")

    async def holder(self):
        """Either replica may have taken a run's job, whichever got the request."""
        for replica in self.replicas:
            metrics = await self.http.get(f"{replica.url}/metrics", headers=PROMETHEUS)
            if "roundtable_runs_running 1" in metrics.text:
                return replica
        raise AssertionError("no replica holds a run")


@asynccontextmanager
async def nginx_before(replicas):
    log_file = Path("nginx.log")
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        await asyncio.to_thread(log_file.open, "a") as log,
    ):
        # Otherwise a worker that loses the race for a client would hang.
        listener.setblocking(False)
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        upstreams = (each.url.removeprefix("http://") for each in replicas)
        text = CONFIGURATION.read_text().replace("/tmp/", f"{Path.cwd()}/")
        text = re.sub(r"(?<=server )[\d.]+:8000", lambda _: next(upstreams), text)
        Path("nginx.conf").write_text(text.replace("listen 8080", f"listen {address}"))
        # Root's workers would otherwise be `nobody`, who cannot enter the test's folder.
        directives = "daemon off;" + (" user root;" if os.geteuid() == 0 else "")
        process = await asyncio.create_subprocess_exec(
            *(NGINX, "-e", "stderr", "-c", Path("nginx.conf").resolve(), "-g", directives),
            # nginx adopts the sockets named here, so no other test can take the port first.
            env={"NGINX": f"{listener.fileno()};"},
            pass_fds=[listener.fileno()],
            stdout=log,
            stderr=subprocess.STDOUT,
        )
    try:
        url = f"http://{address}"
        async with httpx.AsyncClient(
            base_url=f"{url}/api/v1", timeout=PATIENCE_SECONDS, verify=False
        ) as http:
            yield Proxy(url, http, replicas, log_file)
    finally:
        assert process.returncode is None, log_file.read_text()
        process.terminate()
        await process.wait()


@pytest.fixture
async def proxy(start, env):
    env(ROUNDTABLE_TRUSTED_PROXIES="127.0.0.1", ROUNDTABLE_METRICS_TOKEN="for-prometheus")
    async with nginx_before(await asyncio.gather(start(), start())) as running:
        yield running


async def test_guests_files_and_links_pass_and_metrics_do_not(proxy, new_token):
    for replica in proxy.replicas:
        guest = await proxy.visitor_of(replica)
        # Each has an allowance of their own, and not the proxy's.
        assert (await guest.get("/me"))["quota"]["used"] == 0
        guest_run = await guest.ask()
        assert guest_run["status"] == "completed"
        assert {await proxy.replica_of(guest) for _ in range(5)} == {replica}
        assert (await guest.get("/me"))["quota"]["used"] > 0

    user = Client(proxy.http, await new_token())
    chat = await user.chat()
    await user.attach(chat, "large.png", files.image().ljust(MAX_FILE_BYTES, b"\0"))
    await user.ask(chat=chat)
    share = await user.call("PUT", f"/chats/{chat['id']}/share")
    assert share["url"] == f"{proxy.url}/share/{share['token']}"

    for url, status in [(proxy.replicas[0].url, 200), (proxy.url, 404)]:
        for path in ("/metrics", "/metrics/"):
            assert (await proxy.http.get(url + path, headers=PROMETHEUS)).status_code == status

    named = {"X-Request-ID": "named-by-the-client"}
    reply = await user.send("GET", f"/shares/{share['token']}", headers=named)
    assert (reply.status_code, reply.headers["x-request-id"]) == (200, "named-by-the-client")
    await eventually(lambda: "named-by-the-client" in proxy.log.read_text())
    log = proxy.log.read_text()
    assert json.loads(log.splitlines()[-1])["status"] == "200"
    assert [each for each in (share["token"], guest_run["id"], "192.0.2.") if each in log] == []


async def test_a_stream_is_live_and_outlasts_its_replica(proxy, gateway, new_token):
    gateway.on(Say("Agreed.", hold=(reading := threading.Event())), kind="debate")
    gateway.on(Say("So far", hold=threading.Event()), kind="conclusion", times=1)
    user = Client(proxy.http, await new_token())
    run = await user.once(await user.start(), lambda run: run["turns"])
    holder = await proxy.holder()
    [other] = (each for each in proxy.replicas if each is not holder)
    user = await proxy.visitor_of(holder, user.token)
    events = []

    async def follow():
        """As the web app does: again from the last event, whenever the stream breaks."""
        while not events or events[-1].name != "run.finished":
            with suppress(httpx.RemoteProtocolError):
                await user.events(run, after=events[-1].id if events else None, until=events.append)

    async with asyncio.timeout(PATIENCE_SECONDS), asyncio.TaskGroup() as tasks:
        tasks.create_task(follow())
        await eventually(lambda: events)
        reading.set()
        # The call is still open, so a proxy that buffered would be holding these words back.
        await eventually(lambda: any("So far" in str(event.data) for event in events))
        # The other replica knows only what is saved.
        await other.client(user.token).once(run, lambda run: run["conclusion_draft"])
        await holder.end()

    ended = await user.now(run)
    assert (ended["status"], folded(events)) == ("completed", ended)
    assert (len(gateway.calls(kind="conclusion")), len(gateway.asked)) == (2, 8)
    assert await proxy.replica_of(user) is other
    assert run["id"] not in proxy.log.read_text()
