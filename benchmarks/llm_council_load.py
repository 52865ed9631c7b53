"""Puts the standard load on llm-council-core, offline, to compare with `benchmarks.load`.

\b
    uv venv /tmp/llm-council
    uv pip install --python /tmp/llm-council 'llm-council-core[http]==0.53.0'
    uv run python -m benchmarks.llm_council_load --python /tmp/llm-council/bin/python

Its HTTP server streams a council of 3 models through its own three stages, which is 7 calls as
ours is. It saves no chat and signs nobody in. It sends each answer whole. It can stream the last
stage's tokens, but only through a layer that ignores the configured address, so that stays off.
Its time limits are raised, so that every council is whole.
"""

import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import aiohttp
import click
import uvloop

from benchmarks.harness import fenced_llm_council
from benchmarks.harness.client import Held, new_session, read_events
from benchmarks.harness.processes import (
    Broken,
    Server,
    clean_environment,
    free_port,
    running_gateway,
    scratch_folder,
    serving,
)
from benchmarks.harness.prose import is_whole
from benchmarks.harness.replies import MODELS
from benchmarks.harness.report import Report
from benchmarks.harness.standard_load import (
    SCRIPT,
    Figures,
    StandardLoad,
    councils_option,
    question,
    show,
    singles_option,
)

STAGES = 3
PYTHON = click.Path(exists=True, dir_okay=False, path_type=Path)
SETTINGS = {
    "OPENROUTER_API_KEY": "not-a-key",
    "LLM_COUNCIL_MODELS": ",".join(MODELS),
    "LLM_COUNCIL_CHAIRMAN": MODELS[0],
    "LLM_COUNCIL_OFFLINE": "true",
    "LLM_COUNCIL_TELEMETRY": "off",
    "LLM_COUNCIL_MODEL_INTELLIGENCE": "false",
    "LLM_COUNCIL_DISCOVERY_ENABLED": "false",
    "LLM_COUNCIL_METRICS_ENABLED": "false",
    "LLM_COUNCIL_CACHE": "false",
}


@dataclass(frozen=True)
class TheirCouncils:
    session: aiohttp.ClientSession
    server: Server

    async def hold(self, number: int) -> Held:
        began = time.perf_counter()
        events, first_seen = [], dict[bytes, float]()
        url = f"{self.server.url}/v1/council/stream"
        async with self.session.get(url, params={"prompt": question(number)}) as response:
            async for name, data in read_events(response):
                events.append((name, data))
                first_seen.setdefault(name, time.perf_counter() - began)
        if not first_seen.keys() >= {b"stage1.response", b"council.complete"}:
            raise Broken(f"Council {number} ended with {events[-1:]}.")
        return Held(first_seen[b"council.complete"], first_seen[b"stage1.response"], events)

    async def check(self, number: int, held: Held) -> None:
        events = [(name, json.loads(data)) for name, data in held.events]
        answers = [data["response"] for name, data in events if name == b"stage1.response"]
        reviews = [data["parse_ok"] for name, data in events if name == b"stage2.review"]
        result = dict(events)[b"council.complete"]["result"]
        if not (
            result["status"] == "complete"
            and sum(map(is_whole, answers)) == sum(reviews) == len(MODELS)
            and is_whole(result["synthesis"])
        ):
            raise Broken(f"Council {number} is {result['status']}, and lacks part of its text.")


@contextmanager
def their_server(python: Path, gateway: Server) -> Iterator[Server]:
    provider = {"enabled": True, "base_url": f"{gateway.url}/v1/chat/completions"}
    config = {"gateways": {"default": "openrouter", "providers": {"openrouter": provider}}}
    port = free_port()
    # Not `resolve`, which would follow the link out of the environment.
    program = str(python.absolute())
    command = [program, "-I", fenced_llm_council.__file__, str(port), str(gateway.port)]
    with scratch_folder() as folder:
        (folder / "llm_council.yaml").write_text(json.dumps({"council": config}))
        environment = clean_environment(folder) | SETTINGS
        with serving(command, port, "/health", folder, environment) as server:
            yield server


def installed_version(python: Path) -> str:
    program = "from importlib.metadata import version; print(version('llm-council-core'))"
    done = subprocess.run([python, "-I", "-c", program], capture_output=True, text=True)
    if done.returncode:
        raise Broken(f"{python} has no llm-council-core. --help says how to install it.")
    return done.stdout.strip()


def measure(python: Path, councils: int, singles: int = 1) -> Figures:
    async def load() -> Figures:
        async with new_session() as session:
            standard = StandardLoad(TheirCouncils(session, server), STAGES, server, gateway, {})
            return await standard.measure(singles, councils)

    with running_gateway(SCRIPT) as gateway, their_server(python, gateway) as server:
        return uvloop.run(load())


@click.command(help=__doc__)
@click.option("--python", required=True, type=PYTHON, help="The one that has llm-council-core.")
@councils_option
@singles_option
def main(python: Path, councils: int, singles: int) -> None:
    report = Report(f"llm-council-core {installed_version(python)}")
    show(report, measure(python, councils, singles), councils)


if __name__ == "__main__":
    main()
