import pytest

from roundtable.changes.branching import branch_name, make_branch
from roundtable.changes.repository import Repository
from tests.support.projects import commit, git, repository, write
from tests.support.worktrees import on_disk, refused, temporary, tripwire, worktree  # noqa: F401

BRANCH = "roundtable/add-b-01234567"


def land(top, message="Add b"):
    with worktree(top) as tree:
        assert tree.write({"src/deep/b": "b\n"}, {}) == []
        made, _ = tree.commit(message)
        for _ in range(2):
            make_branch(Repository(top), tree, made, BRANCH)
    return made


@pytest.fixture
def top(tmp_path):
    return repository(tmp_path / "shop", {"src/a": "a\n"})


@pytest.mark.parametrize(
    ("goal", "slug"),
    [
        (
            "Add rate limiting to the login route, and test it",
            "add-rate-limiting-to-the-login-route-and",
        ),
        ("Größe des Cafés", "grosse-des-cafes"),
        ("../-x.lock @{\n", "x-lock"),
        ("添加限流", "change"),
        ("x" * 1_000, "x" * 40),
    ],
    ids=range(5),
)
def test_any_goal_names_a_branch(goal, slug):
    assert branch_name(goal, "0123456789abcdef") == f"roundtable/{slug}-01234567"


@pytest.mark.parametrize("hooks", [".git/hooks", "elsewhere"])
def test_only_a_pack_and_the_branch_are_added_and_no_hook_runs(tmp_path, top, hooks):
    program, trace = tripwire(tmp_path)
    (top / hooks).mkdir(exist_ok=True)
    for hook in ("reference-transaction", "pre-auto-gc", "post-commit", "post-update"):
        (top / hooks / hook).symlink_to(program)
    if hooks == "elsewhere":
        git(top, "config", "core.hooksPath", hooks)
    # From 2.54 on, git also runs hooks that its settings declare.
    git(top, "config", "hook.my.own.command", program)
    git(top, "config", "hook.my.own.event", "reference-transaction")
    git(top, "config", "gc.auto", "1")
    before = on_disk(write(top, {"src/a": "uncommitted"}))

    made = land(top)

    after = on_disk(top)
    added = {
        path for path in after.keys() - before if not path.startswith(".git/objects/pack/pack-")
    }
    assert added == {f".git/refs/heads/{BRANCH}", f".git/logs/refs/heads/{BRANCH}"}
    assert before.items() <= after.items()
    assert not trace.exists()
    assert git(top, "rev-list", BRANCH).split() == [made, git(top, "rev-parse", "work").strip()]


def test_the_author_is_the_person_if_git_knows_them(top):
    def described():
        text = git(top, "log", "-1", "--format=%an <%ae>, %cn: %B", land(top, "Add é\0\n\nWhy"))
        git(top, "branch", "-D", BRANCH)
        return text.strip()

    assert described() == "RoundTable <roundtable@localhost>, RoundTable: Add é\n\nWhy"
    git(top, "config", "user.name", "Zoë")
    git(top, "config", "user.email", "zoe@example.com")
    assert described() == "Zoë <zoe@example.com>, Zoë: Add é\n\nWhy"


@pytest.mark.parametrize("kind", ["sha256", "shallow", "linked", "shared", "submodule"])
def test_other_kinds_of_repository(tmp_path, top, kind):
    other = tmp_path / "other"
    commit(top, {"src/a": "again\n"})
    if kind == "sha256":
        git(tmp_path, "init", "--object-format=sha256", other)
        commit(other, {"src/a": "again\n"})
    elif kind == "linked":
        git(top, "worktree", "add", other)
    elif kind == "submodule":
        outer = repository(other, {"x": "x"})
        git(outer, "-c", "protocol.file.allow=always", "submodule", "add", top, "inner")
        other = outer / "inner"
    else:
        source = ("--depth=1", top.as_uri()) if kind == "shallow" else ("--shared", top)
        git(tmp_path, "clone", *source, other)

    assert not Repository(other).head().is_dirty
    assert land(other) == Repository(other).tip(BRANCH)
    assert git(other, "show", f"{BRANCH}:src/a", f"{BRANCH}:src/deep/b") == "again\nb\n"
    assert git(other, "fsck", "--strict") == ""


def test_a_branch_that_is_elsewhere_is_not_moved(top):
    git(top, "branch", BRANCH)
    before = on_disk(top)

    with refused("BRANCH_EXISTS", BRANCH):
        land(top)

    assert on_disk(top) == before


def test_a_branch_that_came_in_the_way_is_named(top):
    git(top, "branch", "roundtable")

    with refused("BRANCH_FAILED", "named just “roundtable”"):
        land(top)


@pytest.mark.parametrize("moment", ["in the pack", "after the pack", "in the ref"])
def test_what_a_kill_leaves_is_sound_and_does_not_block_a_second_call(top, moment):
    shop = Repository(top)
    with worktree(top) as tree:
        tree.write({"b": "b\n"}, {})
        made, _ = tree.commit("Add b")
        pack = tree.pack(made)
        shop.git.attempt(
            "index-pack", "--stdin", given=pack[:-30] if moment == "in the pack" else pack
        )
        if moment == "in the ref":
            write(top, {f".git/refs/heads/{BRANCH}.lock": made[:20]})
        assert (shop.tip(BRANCH), git(top, "fsck", "--no-dangling")) == (None, "")

        make_branch(shop, tree, made, BRANCH)

    assert (shop.tip(BRANCH), git(top, "fsck")) == (made, "")
    assert [*top.glob(".git/refs/**/*.lock")] == []
