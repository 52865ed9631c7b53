import json

import pytest

from roundtable.changes.policy import read_policy
from roundtable.changes.risk import rate
from roundtable_schemas.changes import FilePatch, Risk


def patch(path="src/app.py", added="x = 1", removed="x = 0", **fields):
    diff = f"diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n@@ -1 +1 @@\n"
    usual = {"status": "changed", "old_mode": "100644", "new_mode": "100644", "binary": False}
    usual |= {"added_lines": 1, "removed_lines": 1}
    return FilePatch(path=path, diff=f"{diff}-{removed}\n+{added}\n", **usual | fields)


def deleted(path):
    return patch(path, status="deleted", new_mode=None)


def rated(*files, unseen=()):
    risk = rate(files, unseen)
    return " ".join([risk.level, *(reason.code for reason in risk.reasons)])


def test_ordinary_edits_are_low():
    paths = "README.md .gitignore src/lock.py docs/migrations/guide.md src/ci/x.py src/policy.py"
    texts = ["👩‍👩‍👧 ❤️", "می‌خواهم", "\ufeffimport os", "a = 1\r", "\tcafé 日本語", "\x0c"]
    files = [
        *map(patch, paths.split()),
        *(patch(added=text) for text in texts),
        patch(removed="# \u202e"),
        patch("tests/test_new.py", status="added", old_mode=None),
        patch("run.sh", old_mode="100755", new_mode="100755"),
    ]

    assert rate(files, []) == Risk(level="low")


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (".roundtable/policy.toml .RoundTable/check.sh .roundtable", "high policy"),
        (".github/workflows/test.yml .gitlab-ci.yml Jenkinsfile .circleci/config.yml", "high ci"),
        ("shop/migrations/0002.py db/migrate/1.rb alembic/versions/1.py", "high migrations"),
        ("web/.gitattributes .husky/pre-push .github/CODEOWNERS", "high git"),
        (".claude/settings.json .mcp.json .vscode/tasks.json .envrc", "high agent_settings"),
        ("AGENTS.md web/CLAUDE.md", "medium agent_instructions"),
        (
            "web/package.json package-lock.json uv.lock requirements-dev.txt requirements/dev.txt "
            "Cargo.toml go.mod Gemfile pom.xml app/build.gradle.kts Shop.csproj pnpm-lock.yaml",
            "medium dependencies",
        ),
        ("Dockerfile compose.yaml Makefile infra/main.tf", "medium build"),
        (
            "tests/conftest.py jest.config.js ruff.toml mypy.ini .pytest.ini eslint.config.mjs "
            "web/tsconfig.app.json vite.config.ts .golangci.yml",
            "medium test_settings",
        ),
    ],
)
def test_a_path_tells_the_risk_in_any_case(paths, expected):
    for path in [*paths.split(), *paths.upper().split()]:
        assert rated(patch(path)) == expected, path


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ([deleted("a.py")], "medium deletions"),
        ([deleted(f"{number}.py") for number in range(11)], "high deletions"),
        ([patch(new_mode="100755")], "medium modes"),
        ([patch(old_mode="100755")], "medium modes"),
        ([patch(status="added", old_mode=None, new_mode="100755")], "medium modes"),
        ([patch(new_mode="120000")], "high links"),
        ([patch(old_mode="160000", new_mode="160000")], "high submodules"),
        ([patch(binary=True)], "medium binaries"),
        ([patch(added_lines=399)], "low"),
        ([patch(added_lines=400)], "medium size"),
        ([patch(f"{number}.py") for number in range(21)], "medium size"),
        ([patch(removed_lines=2_000)], "high size"),
        ([patch(added="if admin: # \u202e }")], "high deceptive_text"),
        ([patch(added="++ \x0c\u2066")], "high deceptive_text"),
        ([patch(added="Hello\U000e0041")], "high deceptive_text"),
        ([patch("a\nb.py")], "high deceptive_text"),
        ([patch("ap\u200bp.py")], "high deceptive_text"),
        ([patch(added="is\u200dadmin = 1")], "medium invisible_text"),
        ([patch(added="# note\rrun()")], "medium invisible_text"),
        ([patch(added="\x1b[2K")], "medium invisible_text"),
    ],
)
def test_what_a_patch_does_tells_the_risk(files, expected):
    assert rated(*files) == expected


def test_a_binary_has_one_reason():
    assert rated(patch("logo.png", binary=True), unseen=["logo.png"]) == "high unseen"
    assert rated(deleted("logo.png"), unseen=["logo.png"]) == "medium deletions"


@pytest.mark.parametrize(
    ("command", "script"),
    [
        ("sh check.sh", "check.sh"),
        ("./check.sh tests/test_a.py", "check.sh"),
        ("ruff check . && CI=1 timeout 5m /bin/bash -euo pipefail 'check.sh' | tail", "check.sh"),
        ("true # it's first\n. ./check.sh", "check.sh"),
        ("if ! sh <check.sh; then exit 1; fi", "check.sh"),
        ("bash -ec 'A=1 $PWD/check.sh -v'", "check.sh"),
        ("(cd tools && python3.12 -W error \\\n run.py)", "tools/run.py"),
        ("uv run --with rich python -m tools.run tests/test_a.py", "tools/run.py"),
        ("pytest tests/test_a.py", None),
        ("uv run --no-sync python -m pytest -q tests/test_a.py", None),
        ("node --test tests/test_a.py; shellcheck check.sh; echo 'open", None),
    ],
)
def test_a_script_that_a_check_runs_is_high(command, script):
    files = [*map(patch, ["check.sh", "docs/check.sh", "tools/run.py", "tests/test_a.py"])]

    risk = rate(files, [], read_policy(f"checks = [{json.dumps(command)}]".encode()))

    expected = [("check_scripts", "high", [script])] if script else []
    assert [(each.code, each.level, each.paths) for each in risk.reasons] == expected


@pytest.mark.parametrize(
    "wrapper", [["./box"], ["docker", "run", "-v", "{tree}:/w", "i", "/w/box"]]
)
def test_a_script_that_the_wrapper_runs_is_high(wrapper):
    policy = read_policy(f"sandbox.wrapper = {json.dumps(wrapper)}".encode())

    assert [each.paths for each in rate([patch(), patch("box")], [], policy).reasons] == [["box"]]


def test_reasons_come_from_the_gravest_with_their_paths():
    risk = rate([patch("go.mod"), patch("key.pem"), patch("ln", new_mode="120000")], {"key.pem"})

    assert [(each.code, each.level, each.paths) for each in risk.reasons] == [
        ("unseen", "high", ["key.pem"]),
        ("links", "high", ["ln"]),
        ("dependencies", "medium", ["go.mod"]),
    ]
