import asyncio

import pytest
from click.testing import CliRunner

from roundtable.cli import main


@pytest.fixture
def roundtable(monkeypatch):
    """The command, in a thread, so that the test's own server goes on answering."""
    monkeypatch.setattr("logging.basicConfig", lambda **options: None)

    async def invoke(*arguments):
        return await asyncio.to_thread(CliRunner().invoke, main, arguments, catch_exceptions=False)

    return invoke
