"""What has changed since a revision, by real git."""

import os
import shutil
import subprocess

import pytest

from roundtable.projects import folders, hunks
from roundtable.projects.folders import read_folder
from roundtable.projects.limits import DiffRefused
from roundtable.snapshots import lines_of
from tests.support.projects import GITHUB_TOKEN, OTHER_TOKEN, commit, git, repository, write

LONG = "".join(f"line {number}\n" for number in range(1, 31))


def changes(folder, revision="main"):
    reading = read_folder(folder, revision, None)
    for file in reading.changes.files:
        new = lines_of(reading.files[file.path].text) if file.status != "deleted" else []
        for sign, number, text in (line for hunk in file.hunks for line in hunk.numbered()):
            assert sign == "-" or new[number - 1] == text
    return reading.changes


def edits(found):
    return {
        file.path: [line for hunk in file.hunks for line in hunk.lines if line[0] != " "]
        for file in found.files
    }


def test_a_diff_has_all_the_work_since_the_merge_base(folder):
    names = ("committed", "staged", "gone", "on_main", "same")
    repository(folder, {name: f"{name}\n" for name in names} | {"unstaged": LONG})
    commit(folder, {"old name": LONG.upper()})
    git(folder, "branch", "--force", "main")
    git(folder, "switch", "main")
    git(commit(folder, {"on_main": "later\n"}), "switch", "work")
    commit(folder, {"committed": "one\n"})
    git(write(folder, {"staged": "two\n"}), "add", "staged")
    write(folder, {"unstaged": LONG.replace("line 2\n", "").replace("line 25", "@@ -1 +1 @@")})
    write(folder, {"gone": None, "old name": None, 'néw "name"': LONG.upper() + "END"})
    write(folder, {"new/file": "a\x0cb\n", "empty": "", ".git/info/exclude": "*.log", "a.log": "x"})

    found = changes(folder)

    assert {file.path: (file.status, file.old_path) for file in found.files} == {
        **dict.fromkeys(["committed", "staged", "unstaged"], ("changed", None)),
        **dict.fromkeys(["new/file", "empty"], ("added", None)),
        **{"gone": ("deleted", None), 'néw "name"': ("renamed", "old name")},
    }
    assert edits(found)["unstaged"] == ["-line 2", "-line 25", "+@@ -1 +1 @@"]
    assert edits(found)['néw "name"'] == ["+END"]
    summary = found.summary()
    assert (summary.files, summary.added_lines, summary.removed_lines) == (7, 5, 5)
    assert summary.left_out == 0


def test_files_that_were_only_touched_give_an_empty_diff(folder, tmp_path):
    (folder / "link").symlink_to("/nowhere")
    repository(folder, {"a": "a\n", "logo.png": b"\0\1\2", ".env": "A=1", "ci": GITHUB_TOKEN})
    copy = shutil.copytree(folder, tmp_path / "copy", symlinks=True, copy_function=shutil.copy)

    found = changes(write(copy, {"a": "a\r\n", ".DS_Store": "x"})).summary()

    assert (found.files, found.left_out) == (0, 0)


def test_both_sides_are_filtered_and_masked(folder):
    hidden = [".env", ".claude/settings.json", "tracked.log"]
    keys = {"removed": f"a\n{GITHUB_TOKEN}\n", "rotated": GITHUB_TOKEN}
    repository(
        folder, dict.fromkeys([*hidden, "b.pem"], "PLANTED") | keys | {".gitignore": "*.log"}
    )
    write(folder, dict.fromkeys(hidden) | {"b.pem": "PLANTED 2", "new.png": b"\0\1\2"})
    write(folder, {"removed": "a\n", "rotated": OTHER_TOKEN})

    found = changes(folder)

    assert (edits(found), found.left_out) == ({"removed": ["-[masked]"]}, 6)


@pytest.mark.parametrize("command", [("mv", "svc", "api"), ("rm", "-r", "svc")])
def test_a_file_that_the_base_ignored_stays_out_when_its_rule_goes(folder, command):
    rules = {"svc/.gitignore": "local.cfg", "svc/sub/.gitignore": "!local.cfg"}
    files = {"a": "a", "svc/local.cfg": "PLANTED", "svc/sub/local.cfg": "shown"}
    git(repository(folder, rules | files), *command)

    old_paths = {file.old_path or file.path for file in changes(folder).files}

    assert old_paths == {*rules, "svc/sub/local.cfg"}


def test_a_file_in_a_links_place_and_a_new_repositorys_files_are_added(folder):
    for name in ("replaced", "same"):
        (folder / name).symlink_to("a")
    write(repository(folder, {"a": "a\n"}), {"replaced": None})
    write(folder, {"replaced": "real\n"})
    repository(folder / "new", {"b": "b\n", ".env": "A=1"})

    found = changes(folder)

    assert (edits(found), found.left_out) == ({"replaced": ["+real"], "new/b": ["+b"]}, 1)


def test_an_edit_after_the_files_were_read_is_in_neither_snapshot_nor_diff(folder, monkeypatch):
    write(repository(folder, {"a": "one\n", "b": "one\n"}), {"a": "two\n"})
    changes_since = folders.changes_since

    def edit_first(*arguments):
        write(folder, {"a": "three\nfour\n", "b": None})
        return changes_since(*arguments)

    monkeypatch.setattr(folders, "changes_since", edit_first)

    assert edits(changes(folder)) == {"a": ["-one", "+two"]}


def test_a_subfolders_diff_has_only_its_own_files(folder):
    repository(folder, {"app/a": "one\n", "app/gone": "x\n", "other": "one\n"})
    write(folder, {"app/a": "two\n", "app/gone": None, "app/new": "y\n", "other": "two", "b": ""})

    assert edits(changes(folder / "app")) == {"a": ["-one", "+two"], "gone": ["-x"], "new": ["+y"]}


def test_a_submodule_is_read_and_its_move_is_counted(folder):
    repository(folder / "lib", {"code": "one\n"})
    repository(folder, {"a": "a\n"})
    assert changes(folder).summary().left_out == 0

    commit(folder / "lib", {"code": "two\n"})

    assert read_folder(folder, None, None).files["lib/code"].text == "two\n"
    assert (changes(folder).files, changes(folder).left_out) == ([], 1)


def test_a_sparse_checkout_and_a_conflict_show_what_is_there(folder):
    repository(folder, {"in/a": "one\n", "out/b": "one\n"})
    git(commit(folder, {"in/a": "ours\n"}), "switch", "--create", "theirs", "main")
    git(commit(folder, {"in/a": "theirs\n"}), "switch", "work")
    git(folder, "sparse-checkout", "set", "in")
    with pytest.raises(subprocess.CalledProcessError):
        git(folder, "merge", "theirs")

    found = edits(changes(folder))

    assert ([*found], found["in/a"][:3]) == (["in/a"], ["-one", "+<<<<<<< HEAD", "+ours"])


def test_git_runs_no_configured_program_and_changes_nothing(folder, tmp_path, env):
    repository(folder / "lib", {"a": "one\n", ".gitattributes": "* filter=inner"})
    repository(folder, {"a": "one\n", "b": "one\n", ".gitattributes": "* filter=x=y diff=z"})
    program = write(tmp_path, {"program": f"#!/bin/sh\ntouch {tmp_path}/ran\ncat\n"}) / "program"
    program.chmod(0o755)
    shutil.copy(program, folder / ".git/hooks/post-index-change")
    named = ("core.fsmonitor", "core.pager", "diff.external", "diff.z.textconv", "filter.x=y.clean")
    for key in named:
        git(folder, "config", key, program)
        git(folder, "config", "--file", tmp_path / "gitconfig", key, program)
    git(folder / "lib", "config", "filter.inner.clean", program)
    env(GIT_CONFIG_GLOBAL=tmp_path / "gitconfig", GIT_EXTERNAL_DIFF=program, GIT_DIR="elsewhere")
    write(folder, {"a": "two\n", "lib/a": "two\n", ".git/index.lock": ""})
    # Git reads a file that is no older than the index, and would do so through the filter.
    os.utime(folder / ".git/index", (1, 1))

    def state():
        return {each: each.stat().st_mtime_ns for each in folder.rglob("*")}

    before = state()

    assert edits(changes(folder)) == {"a": ["-one", "+two"]}
    assert (state(), (tmp_path / "ran").exists()) == (before, False)


@pytest.mark.parametrize(
    "revision", ["nowhere", "--output=written", "-h", "main..work", "main:a", "^main", "@{u}", ""]
)
def test_an_unknown_revision_is_refused(folder, revision):
    repository(folder, {"a": "a"})

    with pytest.raises(DiffRefused, match="knows no branch, tag or commit"):
        changes(folder, revision)


def test_a_range_and_a_shallow_clone_get_their_own_advice(folder, tmp_path):
    commit(repository(folder, {"a": "one"}), {"a": "two"})
    git(tmp_path, "clone", "--depth=1", folder.as_uri(), "shallow")

    with pytest.raises(DiffRefused, match="Name only the base"):
        changes(folder, "main...HEAD")
    with pytest.raises(DiffRefused, match="deepen this shallow clone"):
        changes(tmp_path / "shallow", "HEAD~1")


def test_a_diff_that_cannot_be_made_is_refused_with_the_cause(folder, env, monkeypatch):
    with pytest.raises(DiffRefused, match="not in a git repository"):
        changes(write(folder, {"a": "a"}))
    git(repository(folder, {}), "switch", "--orphan", "apart")
    with pytest.raises(DiffRefused, match="no commit in common"):
        changes(commit(folder, {"b": "b"}))
    monkeypatch.setattr(hunks, "MAX_CHANGED_FILES", 1)
    with pytest.raises(DiffRefused, match="more than 1 files"):
        changes(write(folder, {"c": "c", "d": "d"}), "HEAD")
    env(PATH="")
    with pytest.raises(DiffRefused, match="needs git, which is not installed"):
        changes(folder)
