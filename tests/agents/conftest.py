import asyncio
import tempfile

import pytest

from roundtable.sandbox.bubblewrap import sandbox_problem
from tests.agents.seating import as_toml


@pytest.fixture(scope="session", autouse=True)
def bubblewrap():
    if problem := asyncio.run(sandbox_problem()):
        pytest.skip(f"The tests of coding agents need the sandbox: {problem}.")


@pytest.fixture(autouse=True)
def copies(tmp_path, env, monkeypatch):
    """Lists the agents' folders. Each test has its own temporary and home folders."""
    for name in ("tmp", "home"):
        (tmp_path / name).mkdir()
    env(TMPDIR=tmp_path / "tmp", HOME=tmp_path / "home")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    return lambda: [*(tmp_path / "tmp").glob("roundtable-agent-*")]


@pytest.fixture
def configure(tmp_path, env):
    """Writes these agents into a roundtable.toml that the operator has chosen."""

    def write(*tables, before=""):
        (tmp_path / "roundtable.toml").write_text(before + as_toml(*tables))
        env(ROUNDTABLE_CONFIG=tmp_path / "roundtable.toml")

    return write
