"""Start-up is mostly imports, so a server loads no library that its set-up does not need."""

import subprocess
import sys

PROGRAM = """
import asyncio, sys
import roundtable.cli, roundtable.cli.serving
from roundtable.app import create_app
from roundtable.services import open_services
from roundtable.settings import load_settings

async def main():
    async with open_services(load_settings()) as services:
        create_app(services)
        print(*sys.modules)

asyncio.run(main())
"""


def test_a_first_start_on_sqlite_loads_nothing_for_postgresql_migrations_or_the_network():
    modules = {*subprocess.check_output([sys.executable, "-c", PROGRAM], text=True).split()}

    assert {"litestar", "roundtable.gateway.local.supplier"} <= modules
    assert modules & {"aiohttp", "alembic", "asyncpg", "httpx", "httpx2", "pgqueuer"} == set()
