import gc
import logging
import os
import socket
from contextlib import AsyncExitStack
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from roundtable.gateway import completion
from roundtable.settings import Settings
from tests.scripted.gateway import ScriptedGateway
from tests.support.postgres import Postgres, PostgresUnavailable
from tests.support.site import SECRET, running_site

hypothesis_settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=300
)
hypothesis_settings.load_profile("seeded")

# Each worker spends seconds on imports and may start a PostgreSQL, so more would gain little.
MAX_WORKERS = 8


def pytest_xdist_auto_num_workers(config):
    """Folders run in parallel. Named files run in this process, which starts sooner."""
    if not any(Path(config.invocation_params.dir, each).is_dir() for each in config.args):
        return 0
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # A test waits for much of its time, which the extra workers fill.
    return min((cores or 1) * 2, MAX_WORKERS)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.get_closest_marker("slow") is None)


def pytest_collection_finish():
    # Otherwise the collector walks all that was imported, again and again, for a tenth of the CPU.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI, a test that cannot run is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No test sees the developer's keys, data or .env, and none waits out a real back-off."""
    for name in map(Settings.variable, Settings.model_fields):
        if not name.startswith("HF_"):
            monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROUNDTABLE_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1,localhost")
    monkeypatch.setattr(completion, "FIRST_BACKOFF_SECONDS", 0.001)
    # A command that an earlier test ran in this process has lowered the level.
    logging.getLogger("roundtable").setLevel(logging.NOTSET)


@pytest.fixture
def env(monkeypatch):
    """Set variables for this test and the commands that it runs. None removes one."""

    def set_variables(**variables):
        for name, value in variables.items():
            if value is None:
                monkeypatch.delenv(name, raising=False)
            else:
                monkeypatch.setenv(name, str(value))

    return set_variables


@pytest.fixture
def gateway(env):
    with ScriptedGateway() as scripted:
        env(ROUNDTABLE_GATEWAY_URL=scripted.url)
        yield scripted


@pytest.fixture
def closed_port():
    """A loopback port that is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture(scope="session")
def postgres():
    try:
        with Postgres() as server:
            yield server
    except PostgresUnavailable as why:
        pytest.skip(str(why))


@pytest.fixture(params=["sqlite", "postgresql"])
def either_database(request, env):
    if request.param == "postgresql":
        url = request.getfixturevalue("postgres").new_database()
        env(DATABASE_URL=url, ROUNDTABLE_SECRET_KEY=SECRET)


@pytest.fixture
async def serve(env):
    """Start a real server, with these settings on top of the test's."""
    async with AsyncExitStack() as stack:

        async def start(projects=(), **variables):
            env(**variables)
            return await stack.enter_async_context(running_site(projects))

        yield start


@pytest.fixture
async def site(gateway, serve):
    return await serve()


@pytest.fixture
async def user(site):
    return await site.sign_in()
