"""Real repositories and worktrees for the tests of a change's git work."""

import os
import tempfile
from contextlib import contextmanager

import pytest

from roundtable.changes.repository import ChangeRefused, Repository
from roundtable.changes.worktrees import Worktree


@pytest.fixture(autouse=True)
def temporary(env, tmp_path, monkeypatch):
    """The test's own temporary folder. Git's personal settings are the test's too."""
    env(XDG_CONFIG_HOME=tmp_path / "settings", GIT_CONFIG_NOSYSTEM=1)
    env(GIT_CONFIG_GLOBAL=tmp_path / "gitconfig", TMPDIR=tmp_path / "temporary")
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    return tmp_path / "temporary"


def worktree(folder, files=()):
    repository = Repository(folder)
    return Worktree(repository, repository.tip(None), files)


def seen_in(tree):
    return {path: file.text for path, file in tree.reading(None).files.items()}


def on_disk(folder, skip=None):
    """Each file's bytes, and each link's target as text."""
    paths = (path for path in folder.rglob("*") if skip not in path.relative_to(folder).parts)
    return {
        str(path.relative_to(folder)): str(path.readlink())
        if path.is_symlink()
        else path.read_bytes()
        for path in paths
        if path.is_symlink() or path.is_file()
    }


def tripwire(folder):
    """A program that git must not run, and the file that it would leave."""
    program, trace = folder / "tripwire", folder / "tripped"
    program.write_text(f"#!/bin/sh\ntouch '{trace}'\ncat\n")
    program.chmod(0o755)
    return program, trace


@contextmanager
def refused(code, words=""):
    with pytest.raises(ChangeRefused, match=words or None) as caught:
        yield
    assert (caught.value.status, caught.value.code) == (422, code)
    assert os.path.dirname(tempfile.gettempdir()) not in caught.value.detail  # noqa: PTH120
