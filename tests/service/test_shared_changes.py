"""What is public of a change."""

import pytest

from roundtable.protocols.stages import stages_of
from roundtable.shares.paths import hide_folders
from roundtable.shares.snapshot import public_run, remove_operators_details
from roundtable_schemas.changes import Policy
from roundtable_schemas.runs import Notice
from tests.exports.changes import changed_run, unapplied

NEVER_PUBLIC = ("kim", "another-run", "another-chat", "ROUNDTABLE_X")
PRIVATE = ("return tries", "Five tries", "sixth try got in", "3 passed", "unsaved.py")


def found(words, run):
    return [each for each in words if each in run.model_dump_json()]


def test_a_share_has_the_plan_the_verdicts_and_the_files_names_but_no_code_or_log():
    run = changed_run()

    public = public_run(run)

    assert found([*PRIVATE, *NEVER_PUBLIC], public) == []
    for name in ("plans", "reviews", "commit"):
        assert getattr(public.change, name) == getattr(run.change, name)
    final = public.change.revisions[-1]
    assert [(file.path, file.diff) for file in final.files] == [
        ("app/limits.py", ""),
        ("docs/login.md", ""),
    ]
    assert (public.steering[-1].outcome, public.steering[-1].sha256) == ("accept", final.sha256)
    assert public.stages == stages_of(run)
    assert run == changed_run()


def test_with_files_it_has_diffs_and_logs_but_no_folder_of_the_server_or_other_run():
    run = changed_run()
    run.change.policy.wrapper = ["podman", "run", "-v", "/srv/kim/cache:/cache", "image"]

    public = public_run(run, include_files=True)

    assert (found(PRIVATE, public), found(NEVER_PUBLIC, public)) == ([*PRIVATE], [])
    assert public.change.revisions == run.change.revisions
    assert public.change.policy.checks == [public.change.checks[0].command] == ["…/pytest -q"]


@pytest.mark.parametrize(
    ("code", "public_code"),
    [
        ("CHANGE_VETOED", "CHANGE_VETOED"),
        ("SANDBOX_UNAVAILABLE", "CHECKS_NOT_STARTED"),
        ("NO_CREDIT", "FAILED"),
    ],
)
def test_failures_and_notices_are_public_only_in_our_own_words(code, public_code):
    codes = ["BASE_MOVED", "UNCOMMITTED_WORK", "FEW_REVIEWERS"]
    notices = [Notice(code=each, message="See kim's notes.") for each in codes]

    public = public_run(unapplied("failed", code, notices=notices), include_files=True)
    stored = public.model_copy(deep=True)
    remove_operators_details(stored)

    assert (public.error.code, [each.code for each in public.notices]) == (public_code, codes)
    assert (found(NEVER_PUBLIC, public), stored) == ([], public)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ('File "/home/kim/app/a.py", line 3', 'File "…/a.py", line 3'),
        ("PATH=/opt/kim/bin:~/kim/bin:/usr/bin", "PATH=…/bin:…/bin:/usr/bin"),
        ("HOME=/home/kim", "HOME=…"),
        ("cc -I/data/kim/include /data/kim/a.c", "cc -I…/include …/a.c"),
        ("at file:///data/kim/a.js:3", "at file://…/a.js:3"),
        ("/Users/Kim Lee/my tools/bin/go", "…/go"),
        ("tests/a/b.py ../a/b ./a/b https://a.example/b/c 2>/dev/null a / b", None),
    ],
)
def test_an_absolute_path_keeps_only_its_last_part(text, shown):
    policy = Policy(toolchain=["/Users/Kim Lee/my tools"])

    assert hide_folders(text, policy) == (shown or text)
