import os
import re

from roundtable.changes.repository import Head, Repository
from roundtable.projects.git import is_repository
from tests.support.projects import commit, git, repository, write
from tests.support.worktrees import refused, temporary, worktree  # noqa: F401


def test_only_the_top_of_a_work_tree_is_a_repository(tmp_path):
    top = repository(tmp_path / "shop", {"src/a.py": "a\n"})
    git(top, "worktree", "add", tmp_path / "linked")
    git(tmp_path, "clone", "--bare", top, "bare")
    (top / "hollow/.git").mkdir(parents=True)

    assert is_repository(top)
    assert is_repository(tmp_path / "linked")
    for other in (top / "src", top / "hollow", tmp_path / "bare", tmp_path / "absent"):
        assert not is_repository(other)
        with refused("NOT_A_REPOSITORY", "top folder"):
            Repository(other).head()


def test_a_broken_git_folder_is_not_taken_for_the_repository_above(tmp_path):
    top = repository(tmp_path / "shop", {"a": "a\n"})
    write(top, {"inner/.git/HEAD": "nonsense"})

    with refused("NOT_A_REPOSITORY"):
        Repository(top / "inner").head()


def test_every_way_to_one_repository_has_one_key(tmp_path):
    top = repository(tmp_path / "shop", {"a": "a\n"})
    git(top, "worktree", "add", tmp_path / "linked")
    git(tmp_path, "clone", top, "clone")
    (tmp_path / "alias").symlink_to(top)

    [key] = {
        Repository(tmp_path / name).key for name in ("shop", "linked", "alias", "clone/../shop")
    }

    assert re.fullmatch("[0-9a-f]{64}", key)
    assert Repository(tmp_path / "clone").key != key


def test_head_names_the_commit_the_branch_and_uncommitted_work(tmp_path):
    top = repository(tmp_path / "shop", {"a": "a\n", ".gitignore": "*.log\n"})
    shop, first = Repository(top), git(top, "rev-parse", "HEAD").strip()
    git(top, "config", "status.showUntrackedFiles", "no")
    git(top, "tag", "work")
    os.utime(write(top, {"run.log": "x"}) / "a", (1, 1))
    assert shop.head() == Head(first, "work", is_dirty=False)

    write(top, {"new": "x"})
    assert shop.head().is_dirty
    git(write(top, {"new": None, "a": "b\n"}), "switch", "--detach")
    assert shop.head() == Head(first, None, is_dirty=True)


def test_a_change_needs_a_commit_and_room_for_its_branch(tmp_path):
    git(tmp_path, "init", "shop")
    with refused("NO_COMMIT", "Commit first"):
        Repository(tmp_path / "shop").head()

    git(commit(tmp_path / "shop", {"a": "a"}), "branch", "roundtable")
    with refused("BRANCH_BLOCKED", "git branch -m"):
        Repository(tmp_path / "shop").head()


def test_tip_knows_only_branches(tmp_path):
    top = repository(tmp_path / "shop", {"a": "a\n"})
    git(commit(top, {"a": "b\n"}), "tag", "release")
    shop = Repository(top)

    assert [shop.tip("main"), shop.tip(None)] == git(top, "rev-parse", "main", "work").split()
    assert [shop.tip(name) for name in ("release", "work~1", "absent")] == [None] * 3


def test_a_file_is_read_from_the_commit(tmp_path):
    top = repository(tmp_path / "shop", {"rules/policy": "strict\r\n"})
    (top / "link").symlink_to("rules/policy")
    shop = Repository(commit(top, {}))
    base = shop.tip(None)
    commit(top, {"rules/policy": "lax"})
    git(top, "replace", base, "HEAD")

    assert shop.file_at(base, "rules/policy", 8) == b"strict\r\n"
    assert shop.file_at(base, "rules/*", 8) is None
    with refused("FILE_TOO_LARGE", "more than 7 bytes"):
        shop.file_at(base, "rules/policy", 7)
    for path in ("link", "rules"):
        with refused("NOT_A_FILE", path):
            shop.file_at(base, path, 99)


def test_a_partial_clone_is_refused_and_nothing_is_fetched(tmp_path):
    top = repository(tmp_path / "shop", {"src/a": "a\n"})
    git(top, "config", "uploadpack.allowFilter", "true")
    for name, kept in (("blobless", "blob:none"), ("treeless", "tree:0")):
        git(tmp_path, "clone", "--no-checkout", f"--filter={kept}", top.as_uri(), name)
        clone = Repository(tmp_path / name)

        with refused("OBJECTS_MISSING", "partial clone"):
            clone.file_at(clone.head().commit, "src/a", 99)
        with refused("OBJECTS_MISSING", "partial clone"):
            worktree(clone.folder).open()


def test_without_git_the_refusal_says_so(tmp_path, env):
    top = repository(tmp_path / "shop", {"a": "a\n"})
    env(PATH=tmp_path)

    with refused("GIT_FAILED", "A change needs git"):
        Repository(top).head()
