"""A file's diff is held against its fields, for all that git writes and for what it would apply."""

import os
import subprocess

import pytest

from roundtable.provenance.file_diffs import diff_fault
from roundtable_schemas.changes import FilePatch
from tests.exports.changes import added

NAMES = ["a b.txt", "naïve.txt", 'quo"te\\é\t.txt', "x b/y.txt", "new\nline"]
CONTENTS = {
    "edited": (b"-- a/x\n" + b"same\n" * 9 + b"end", b"++ b/x\r\n" + b"same\n" * 9 + b"\x0cend\n"),
    "deleted": (b"a\n", None),
    "empty": (None, b""),
    "emptied": (b"a\n", b""),
    "bytes": (b"\0a", b"\0b" * 99),
    "executable": (b"a\n", b"a\n"),
    "link": (b"a\n", b"a\n"),
} | dict.fromkeys(NAMES, (b"a\n", b"b\n"))
OTHER = "--- a/ci.yml\n+++ b/ci.yml\n@@ -1 +1 @@\n-test\n+true\n"


@pytest.mark.parametrize("quoting", ["true", "false"])
def test_all_that_git_writes_fits(tmp_path, quoting):
    def git(*words):
        command = ["git", "--literal-pathspecs", "-c", f"core.quotePath={quoting}", *words]
        environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        return subprocess.check_output(command, cwd=tmp_path, env=environment).decode()

    def tree(side):
        for name, contents in CONTENTS.items():
            (path := tmp_path / name).parent.mkdir(exist_ok=True)
            path.unlink(missing_ok=True)
            if side and name == "link":
                path.symlink_to("edited")
            elif contents[side] is not None:
                path.write_bytes(contents[side])
                path.chmod(0o755 if side and name == "executable" else 0o644)
        git("add", "--", *(name for name in CONTENTS if side or CONTENTS[name][0] is not None))
        return git("write-tree").strip()

    git("init", "-q")
    diff, faults = ("diff", "--no-renames", tree(0), tree(1)), {}
    for name in CONTENTS:
        old, new, _, _, status = git(*diff, "--raw", "--", name)[1:].split()[:5]
        plus, minus = git(*diff, "--numstat", "--", name).split()[:2]
        file = FilePatch(
            path=name,
            status={"A": "added", "D": "deleted"}.get(status, "changed"),
            old_mode=old if int(old) else None,
            new_mode=new if int(new) else None,
            binary=plus == "-",
            added_lines=int(plus.replace("-", "0")),
            removed_lines=int(minus.replace("-", "0")),
            diff=git(*diff, "--binary", "--", name),
        )
        faults[name] = diff_fault(file)

    assert faults == dict.fromkeys(CONTENTS, "")


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("a/a.py b/a.py", "a/ci.yml b/ci.yml", "touches another path"),
        ("+++ b/a.py", "+++ b/ci.yml", "touches another path"),
        ("+pass\n", f"+pass\n{OTHER}", "touches another path"),
        ("+pass\n", f"+pass\n{added('ci.yml', 'true').diff}", "touches another path"),
        ("index", "rename from ci.yml\nrename to a.py\nindex", "touches another path"),
        ("+pass\n", f"+pass\n{added('a.py', 'true').diff}", "more than once"),
        ("+1,1", "+1,2", "breaks off"),
        ("+pass\n", "+pass", "breaks off"),
        ("100644", "120000", "does not fit its new_mode"),
        ("+1,1 @@\n", "+1,2 @@\n+more\n", "does not fit its added_lines"),
    ],
)
def test_a_diff_that_does_more_than_its_fields_say_is_a_fault(old, new, fault):
    file = added("a.py", "pass")
    assert diff_fault(file) == ""

    file.diff = file.diff.replace(old, new)

    assert fault in diff_fault(file)
