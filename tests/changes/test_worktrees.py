import os
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from roundtable.changes import readings
from roundtable.changes.repository import Repository
from roundtable.changes.worktrees import Worktree
from roundtable.projects.folders import read_folder
from roundtable.sandbox.scratch import remove_abandoned
from tests.support.projects import GITHUB_TOKEN, OTHER_TOKEN, commit, git, repository, write
from tests.support.worktrees import (  # noqa: F401
    on_disk,
    refused,
    seen_in,
    temporary,
    tripwire,
    worktree,
)


def reading_after(top, files):
    """Of a patch that makes these changes, and its unseen paths."""
    git(write(top, files), "add", "--all", "--force")
    with worktree(top) as tree:
        tree.apply_patch(git(top, "diff", "--cached", "--binary"))
        reading = tree.reading(None)
        return reading, tree.unseen(reading)


def test_the_persons_repository_is_left_alone_and_its_settings_do_nothing(tmp_path):
    files = {"a.txt": b"$Id$\none\n", "b.txt": b"two\r\n"}
    top = repository(tmp_path / "shop", files)
    files[".gitattributes"] = (
        b"* text eol=crlf ident filter=x diff=x working-tree-encoding=UTF-16\n"
    )
    git(
        write(top, files),
        "update-index",
        "--add",
        "--cacheinfo",
        f"100644,{blob_of(top)},.gitattributes",
    )
    git(top, "commit", "--message", "Attributes", "--no-verify")
    program, trace = tripwire(tmp_path)
    for hook in ("post-index-change", "post-checkout", "pre-commit", "reference-transaction"):
        (top / ".git/hooks" / hook).symlink_to(program)
    programs = (
        "filter.x.clean",
        "filter.x.smudge",
        "diff.x.textconv",
        "core.fsmonitor",
        "gpg.program",
    )
    settings = dict.fromkeys(programs, program) | {
        "commit.gpgSign": "true",
        "diff.noprefix": "true",
    }
    for key, value in settings.items():
        for place in (top / ".git/config", tmp_path / "gitconfig"):
            git(top, "config", "--file", place, key, value)
    write(top, {"a.txt": "uncommitted", "untracked": "x"})
    before = on_disk(top)

    shop = Repository(top)
    with Worktree(shop, shop.head().commit) as tree:
        assert tree.write({"c.txt": "three\n"}, seen_in(tree)) == []
        tree.apply_patch("--- a/c.txt\n+++ b/c.txt\n@@ -1 +1 @@\n-three\n+four\n")
        assert on_disk(tree.checkout()) == files | {"c.txt": b"four\n"}
        assert tree.files()[0].diff.endswith("+++ b/c.txt\n@@ -0,0 +1 @@\n+four\n")
        tree.commit("Add c")

    assert on_disk(top) == before
    assert not trace.exists()


def blob_of(top):
    return git(top, "hash-object", "-w", "--no-filters", ".gitattributes").strip()


def test_each_checkout_is_fresh_and_has_modes_and_links(tmp_path):
    top = repository(tmp_path / "sh\nop", {"run.sh": "true\n"})
    (top / "run.sh").chmod(0o755)
    (top / "link").symlink_to("run.sh")

    with worktree(commit(top, {})) as tree:
        write(tree.checkout(), {"run.sh": "false\n", "litter": ""})
        folder = tree.checkout()

        assert on_disk(folder) == {"run.sh": b"true\n", "link": "run.sh"}
        assert os.access(folder / "run.sh", os.X_OK)


def test_closing_removes_whatever_a_check_left_and_follows_no_link(tmp_path, temporary):  # noqa: F811
    outside = write(tmp_path / "outside", {"kept": "x"})
    outside.chmod(0o555)
    tree = worktree(repository(tmp_path / "shop", {"a": "a"})).open()
    folder = write(tree.checkout(), {"locked/inner/file": "x"})
    (folder / "link").symlink_to(outside)
    os.mkfifo(folder / "pipe")
    for _ in range(sys.getrecursionlimit() + 100):
        (folder / "next").mkdir()
        (folder / "locked").rename(folder / "next/nested")
        (folder / "next").rename(folder / "locked")
    (folder / "locked/nested").chmod(0)
    folder.chmod(0)

    tree.close()
    tree.close()

    assert os.listdir(temporary) == []  # noqa: PTH208
    assert (on_disk(outside), outside.stat().st_mode & 0o777) == ({"kept": b"x"}, 0o555)


def test_a_worktree_that_fails_to_open_leaves_nothing(tmp_path, temporary):  # noqa: F811
    shop = Repository(repository(tmp_path / "shop", {"a": "a"}))

    with refused("OBJECTS_MISSING", "base commit"):
        Worktree(shop, "1" * 40).open()

    assert [*temporary.iterdir()] == []


def test_only_the_worktree_of_a_dead_process_is_removed(tmp_path, temporary):  # noqa: F811
    top = repository(tmp_path / "shop", {"a": "a"})
    program = (
        "from roundtable.sandbox.scratch import Scratch;"
        "held = Scratch('worktree'); print(held.folder, flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    for name in ("new", "old"):
        (temporary / f"roundtable-worktree-{name}").mkdir()
    os.utime(temporary / "roundtable-worktree-old", (1, 1))

    with subprocess.Popen([sys.executable, "-c", program], **pipes) as other, worktree(top) as ours:
        theirs = write(temporary / other.stdout.readline().strip(), {"file": "x"})
        remove_abandoned()
        assert on_disk(theirs) == {"file": b"x"}
        other.kill()
        other.wait()
        remove_abandoned()
        assert on_disk(ours.checkout()) == {"a": b"a"}

    assert [each.name for each in temporary.iterdir()] == ["roundtable-worktree-new"]


def test_a_tree_reads_as_its_folder_does(tmp_path, monkeypatch):
    monkeypatch.setattr(readings, "_BATCH_BYTES", 30)
    files = {
        "src/a.py": f"token = '{GITHUB_TOKEN}'\r\n",
        "src/cafe\u0301.txt": "\ufeffMenu\n",
        "src/.gitignore": "*.log\n",
        "src/run.log": "x",
        "mine.txt": "x",
        ".env": "A=1\n",
        "logo.png": b"\x89PNG\0\0",
        "large.txt": "x" * 2_000_001,
        "data/keys": "x",
    }
    top = write(repository(tmp_path / "shop", files), {".git/info/exclude": "mine.txt\n"})
    expected = read_folder(top, None, top / "data")
    del expected.left_out[".git/"]

    with worktree(top) as tree:
        reading = tree.reading(top / "data")
        assert (reading, tree.unseen(reading)) == (expected, [])
    assert len(reading.left_out) == 6


def test_changes_are_those_of_a_diff_of_the_folder(tmp_path):
    long = "".join(f"line {number}\n" for number in range(30))
    files = {"a.py": f"k = '{GITHUB_TOKEN}'\nx\n", "old": long, "gone": "g\n", ".env": "A=1\n"}
    top = repository(tmp_path / "shop", files)
    edits = {"a.py": f"k = '{GITHUB_TOKEN}'\ny\n", "old": None, "new": long, "gone": None}

    reading, unseen = reading_after(top, edits | {".env": "A=2\n"})

    expected = read_folder(top, "main", None).changes
    assert (reading.changes.files, reading.changes.left_out) == (expected.files, 1)
    assert reading.changes.base == git(top, "rev-parse", "--short=12", "HEAD").strip()
    assert unseen == [".env"]


def test_what_a_reviewer_cannot_see_is_named(tmp_path):
    key, other = (f"k = '{token}'\n" for token in (GITHUB_TOKEN, OTHER_TOKEN))
    files = {"key": key, "key_and_text": key + "a\n", "no_key": key, "ends": "a\n", "mode": "m"}
    top = repository(tmp_path / "shop", files | {"was_binary": b"\0\1", "id_rsa": "x"})
    (top / "link").symlink_to("mode")
    (top / "mode").chmod(0o755)
    edits = {"key": other, "key_and_text": other + "b\n", "no_key": "k = None\n", "ends": "a\r\n"}
    edits |= {"was_binary": "text\n", "id_rsa": None, "._x.py": "run()\n", "logo": b"\0\2"}
    edits |= {".gitignore": "sly.py\n", "sly.py": "run()\n"}

    reading, unseen = reading_after(top, edits)

    partly = ["key_and_text", "was_binary"]
    wholly = ["._x.py", "ends", "id_rsa", "key", "link", "logo", "sly.py"]
    assert (unseen, reading.changes.left_out) == (sorted(partly + wholly), len(wholly))
    assert [file.path for file in reading.changes.files] == sorted(
        [".gitignore", "no_key", *partly]
    )
    assert "ghp_" not in repr(reading.changes)


@pytest.mark.parametrize("edit", [{".gitignore": None}, {"etc/.gitignore": "!live.yml\n"}])
def test_a_patch_cannot_uncover_a_committed_file_that_was_ignored(tmp_path, edit):
    files = {".gitignore": "live.yml\n", "etc/live.yml": "private\n", "a": "a"}

    reading, _ = reading_after(repository(tmp_path / "shop", files), edit)

    assert reading.left_out == {"etc/live.yml": "ignored"}
    assert "private" not in repr(reading)


def test_a_commit_without_files_can_get_its_first(tmp_path):
    git(tmp_path, "init", "shop")
    git(tmp_path / "shop", "commit", "--allow-empty", "--message", "Begin")

    with worktree(tmp_path / "shop") as tree:
        assert tree.write({"a": "a\n"}, seen_in(tree)) == []
        assert seen_in(tree) == {"a": "a\n"}


def test_a_commit_with_a_time_is_repeatable(tmp_path):
    top, at = repository(tmp_path / "shop", {"a": "a"}), datetime(2030, 1, 1, tzinfo=UTC)

    with worktree(top) as one, worktree(top) as other:
        assert one.commit("Same", at) == other.commit("Same", at) != other.commit("Same")
