"""What one process sets up, the others use with no restart."""

import asyncio
import re
import threading
from pathlib import Path

from click.testing import CliRunner

from roundtable.cli import main
from tests.scripted.gateway import Say, ScriptedGateway
from tests.support.replicas import replicas
from tests.support.site import SECRET, all_have_text, eventually


async def test_another_replica_and_a_worker_have_it_at_once(lab, postgres, serve, env, hub_visits):
    env(DATABASE_URL=postgres.new_database(), ROUNDTABLE_SECRET_KEY=SECRET)
    async with replicas() as start:
        one, two, worker = await asyncio.gather(
            start(role="api"), start(role="api"), start(role="worker", wait=False)
        )
        await eventually(lambda: "No provider is set up" in worker.log.read_text())
        token = await asyncio.to_thread(CliRunner().invoke, main, ["token", "owner@localhost"])
        at_one, at_two = one.client(token.stdout.strip()), two.client(token.stdout.strip())

        await at_one.call("PUT", "/providers/lab", lab.body())
        assert (await at_two.ask())["status"] == "completed"

        lab.key = "the-new-key"
        await at_two.call("PUT", "/providers/lab", lab.body())
        await at_two.call("PATCH", "/defaults", {"organizers": ["gamma"]})
        run = await at_one.ask()
        assert run["organizer"] == "gamma" and not any(call["error"] for call in run["calls"])

        await at_one.call("DELETE", "/providers/lab")
        assert (await at_two.get("/models?download=false"))["models"] == []
    assert hub_visits == []


async def test_a_run_under_way_elsewhere_gets_a_new_key_before_any_listing(lab, operator, serve):
    await operator.call("PUT", "/providers/lab", lab.body())
    other = await serve()
    lab.on(Say("Held.", hold=(release := threading.Event())), kind="answer", times=3)
    run = await other.guest.once(await other.guest.start(), all_have_text)

    lab.key = "the-new-key"
    await operator.call("PUT", "/providers/lab", lab.body())
    suppliers = other.services.gateway.suppliers
    await eventually(lambda: suppliers.hosted[0].provider.key.get_secret_value() == lab.key)
    release.set()

    run = await other.guest.finished(run)
    assert run["status"] == "completed" and not any(call["error"] for call in run["calls"])


async def test_ask_and_doctor_use_it(lab, operator, monkeypatch):
    monkeypatch.setattr("logging.basicConfig", lambda **options: None)
    await operator.call("PUT", "/providers/lab", lab.body())

    asked = await asyncio.to_thread(CliRunner().invoke, main, ["ask", "Which database?"])
    checked = await asyncio.to_thread(CliRunner().invoke, main, ["doctor"])

    assert asked.exit_code == 0 and "PostgreSQL" in asked.stdout
    assert "Provider lab" in checked.output and "3 models on offer" in checked.output
    assert lab.key not in asked.output + checked.output


async def test_the_manuals_script_sets_one_up(fresh, operator, env):
    manual = (Path(__file__).parents[2] / "docs/providers.md").read_text()
    [script] = re.findall(r"```sh\n(.*?)```", manual, re.DOTALL)
    [address] = re.findall(r"http://[\w./:]+", script)
    env(ROUNDTABLE_SERVER=fresh.url, ROUNDTABLE_TOKEN=operator.token)

    with ScriptedGateway() as ollama:
        shell = await asyncio.create_subprocess_shell(script.replace(address, ollama.url))

        assert await shell.wait() == 0
        assert (await operator.ask())["status"] == "completed"
