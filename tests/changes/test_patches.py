import base64
import random
import shutil
import subprocess

import pytest

from roundtable.changes import patches
from roundtable.provenance.revisions import patch_of
from tests.support.projects import commit, git, repository, write
from tests.support.worktrees import on_disk, refused, temporary, worktree  # noqa: F401

LINES = "".join(f"line {number}\n" if number % 4 else "\n" for number in range(20))
BEFORE = {
    "src/a b.py": LINES,
    "src/é.txt": "-- one\n++ two",
    "dos.bat": "one\r\n\r\ntwo\r\n",
    "gone": "gone\n",
}
EDITS = {
    "src/a b.py": LINES.replace("line 2\n", "line 2\nadded\n").replace("line 18", "changed"),
    "src/é.txt": "++ one\n-- two",
    "dos.bat": "one\r\n\r\nthree\r\n",
    "gone": None,
    "src/new.py": "new\n",
}
HUNK = "@@ -1 +1 @@\n-a\n+b\n"


def applied(top, patch):
    with worktree(top) as tree:
        tree.apply_patch(patch)
        return on_disk(tree.checkout())


def diff(folder, *arguments):
    environment = {"TZ": "EST5", "LC_ALL": "C"}
    command = [shutil.which("diff"), *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True).stdout.decode()


def crlf(patch):
    return patch.replace("\r\n", "\n").replace("\n", "\r\n")


SAVED = {
    "as it is": lambda patch: patch,
    "with a BOM and CRLF": lambda patch: "\ufeff" + crlf(patch),
    "with a CR before each LF": lambda patch: patch.replace("\n", "\r\n"),
    "from a text field": lambda patch: patch.replace("\r\n", "\n").removesuffix("\n"),
    "trimmed": str.strip,
    "without spaces at the ends": lambda patch: patch.replace(" \n", "\n"),
}


@pytest.mark.parametrize(
    "command",
    [
        "diff main",
        "diff main --no-prefix",
        "diff main -U0",
        "-c diff.mnemonicPrefix=true -c core.quotePath=false diff main",
        "show",
        "format-patch --stdout --cover-letter main",
        "format-patch --stdout --attach main",
        "-ruN old new",
        "-ruN ./old ../new/.",
    ],
)
def test_a_patch_applies_however_it_was_made_and_saved(tmp_path, command):
    top = commit(repository(tmp_path / "shop", BEFORE), EDITS)
    expected = on_disk(top, skip=".git")
    if command.startswith("-ruN"):
        for place in (tmp_path / "here", tmp_path):
            write(write(write(place / "new", BEFORE), EDITS).parent / "old", BEFORE)
        patch = diff(tmp_path / "here", *command.split())
    else:
        patch = git(top, *command.split())
    git(top, "switch", "main")

    for how, saved in SAVED.items():
        assert applied(top, saved(patch)) == expected, how


@pytest.mark.parametrize("saved", [str, crlf])
@pytest.mark.parametrize("options", [[], ["--no-prefix"]])
def test_a_series_with_renames_modes_and_binaries(tmp_path, saved, options):
    noise = random.Random(1).randbytes(3_000)
    top = repository(tmp_path / "shop", {"src/old": LINES, "run": "r\n", "image": noise})
    (top / "run").chmod(0o755)
    commit(top, {"src/old": None, "src/new é": LINES, "image": noise + b"\0", "new.bat": "a\r\n"})
    commit(top, {"src/new é": LINES + "more\n", "empty": "", "icon": b"\0\1", "src/old": "back\n"})
    git(top, "commit", "--amend", "--message", "Fix\n\nOnly in tests: this\n- and that")
    patch = git(top, "format-patch", "--stdout", *options, "main")
    expected = git(top, "rev-parse", "HEAD^{tree}").strip()
    git(top, "switch", "main")

    with worktree(top) as tree:
        tree.apply_patch(saved(patch))
        assert tree.commit("All")[1] == expected


@pytest.mark.parametrize(
    ("commits", "is_refused"),
    [
        ([{"n": "n\n"}, {"n": None}], True),
        ([{"f": LINES + "x\n"}, {"f": None}], True),
        ([{"f": LINES + "x\n"}, {"f": None, "g": LINES + "x\n"}], True),
        ([{"f": None, "g": LINES}, {"g": None, "f": LINES}], True),
        ([{"n": ""}, {"n": None}], True),
        ([{"f": LINES + "x\n"}, {"f": LINES + "y\n"}], False),
        ([{"n": "n\n"}, {"n": "m\n"}], False),
        ([{"f": None}, {"f": "back\n"}], False),
        ([{"f": None, "g": LINES}, {"g": LINES + "x\n"}], False),
    ],
)
def test_a_log_gives_the_last_commit_or_is_refused(tmp_path, commits, is_refused):
    top = repository(tmp_path / "shop", {"f": LINES})
    for files in commits:
        commit(top, files)
    expected = on_disk(top, skip=".git")
    git(top, "switch", "main")
    patch = git(top, "log", "-p", "--reverse", "main..work")

    if is_refused:
        with refused("PATCH_REFUSED", "more than once.*git diff.*git format-patch"):
            applied(top, patch)
    else:
        assert applied(top, patch) == expected
    with refused("PATCH_REFUSED"):
        applied(top, git(top, "log", "-p", "main..work"))


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_trimmed_patch_gets_its_blank_context_back(tmp_path, end):
    before, after = (f"{line}\nz\n\n\nlast\n".replace("\n", end) for line in "ab")
    top = write(repository(tmp_path / "shop", {"f": before}), {"f": after})
    patch = git(top, "diff").strip()

    assert applied(top, patch) == {"f": after.encode()}
    with refused("PATCH_REFUSED"):
        applied(top, patch.removesuffix(" z"))


def test_a_patch_whose_meaning_is_in_doubt_is_refused(tmp_path):
    top = repository(tmp_path / "shop", {"u": "a\n", "d": "a\r\n", "f": "a\nb\n"})
    write(top, {"u": "a\r\n", "d": "a\n", "f": "a\nnew\nb\n"})
    for name in "ud":
        with refused("PATCH_REFUSED", f"“{name}” changes nothing.*line ends"):
            applied(top, crlf(git(top, "diff", "f", name)))
    bare = git(top, "diff", "-U0", "f")
    with refused("PATCH_REFUSED", "“f” with no context"):
        applied(commit(top, {"f": "first\na\nb\n"}), bare)
    with refused("PATCH_REFUSED", "“old/f” with “new/f”.*--no-index"):
        applied(top, f"diff --git a/old/f b/new/f\n--- a/old/f\n+++ b/new/f\n{HUNK}")


def test_an_encoded_mail_is_decoded(tmp_path):
    body = base64.encodebytes(f"Why\n---\n--- a/f\n+++ b/f\n{HUNK}".encode()).decode()
    mail = f"From: A <a@example.com>\nSubject: Fix\nContent-Transfer-Encoding: base64\n\n{body}"

    assert applied(repository(tmp_path / "shop", {"f": "a\n"}), mail) == {"f": b"b\n"}


def test_a_patch_can_convert_line_ends(tmp_path):
    top = write(
        repository(tmp_path / "shop", {"u": "a\n", "d": "a\r\n"}), {"u": "a\r\n", "d": "a\n"}
    )

    assert applied(top, git(top, "diff")) == {"u": b"a\r\n", "d": b"a\n"}


def test_the_names_of_plain_diff_are_matched_with_the_tree(tmp_path):
    top = repository(tmp_path / "shop", {"src/f": "a\n", "src/g": "a\n", "g": "a\n"})
    for old, new in [
        ("src/f", "src/f"),
        ("src/f.orig", "src/f"),
        ("./src/f", "src/f.new"),
        ("/backup/f", "src/f"),
        ("shop.orig/src/f", "shop/src/f"),
        ("src/f\t(revision 3)", "src/f\t(working copy)"),
    ]:
        assert applied(top, f"--- {old}\n+++ {new}\n{HUNK}")["src/f"] == b"b\n", old
    for new in ("src/n", "b/src/n"):
        assert applied(top, f"--- /dev/null\n+++ {new}\n@@ -0,0 +1 @@\n+n\n")["src/n"] == b"n\n"
    with refused("PATCH_REFUSED", "could mean “g” or “src/g”"):
        applied(top, f"--- src.orig/g\n+++ src/g\n{HUNK}")


def new_file(path):
    header = f"diff --git a/{path} b/{path}\nnew file mode 100644\n"
    return f"{header}--- /dev/null\n+++ b/{path}\n@@ -0,0 +1 @@\n+x\n"


def test_a_refusal_names_the_file_and_the_cause_and_nothing_is_applied(tmp_path):
    top = repository(tmp_path / "shop", {"f": "a\n", "other": "z\n", "src/g": "g\n"})
    (top / "link").symlink_to("src")
    good = f"--- a/f\n+++ b/f\n{HUNK}"
    mail = f"From {'1' * 40} Mon Sep 17 00:00:00 2001\nSubject: Fix\n\n---\n"
    cases = [
        (good.replace("/f", "/other"), "“other” does not have .* line 1.* not to the working tree"),
        (good.replace("/f", "/absent"), "“absent” does not exist.* last commit"),
        (mail + good + mail + new_file("other"), "“other” exists already"),
        (new_file("link/x"), "“link/x” is beneath a link"),
        (new_file("f/x"), "“f/x” would be a file and a folder"),
        (new_file("../x"), "outside the project"),
        (new_file("x" * 256 + "/x"), "255 bytes"),
        (new_file("x/" * 100_000 + "x"), "40 parts"),
        (new_file(".git/hooks/x"), "inside .git"),
        (new_file("src/.GIT/x"), "inside .git"),
        ("--- /dev/null\n+++ /outside/x\n@@ -0,0 +1 @@\n+x\n", "outside the project"),
        (new_file("n") + "+one line too many\n", "“n” is damaged"),
        (good.removesuffix("+b\n"), "“f” is damaged"),
        (good + "\nwords\n" + HUNK, "“f” is damaged"),
        ("--- a/f\n+++ b/f\n@@\n-a\n+b\n", "“f” is damaged"),
        (good + "Only in new: extra.py\n", "extra.py.*diff -ruN"),
        (good + "Binary files a/logo and b/logo differ\n", "logo.*--binary"),
        (good + "diff --cc f\n", "merge"),
        (new_file("n") + "diff --git f f\nold mode 100644\nnew mode 100755\n", "some do not"),
        (good.replace("+b\n", "+a\n"), "changes nothing"),
        ("", "no unified diff"),
        (good.replace("\n", "\r"), "CR alone"),
        ("1c1\n< a\n---\n> b\n", "no unified diff"),
        (good + "\ud800", "not valid text"),
    ]
    with worktree(commit(top, {})) as tree:
        for patch, words in cases:
            with refused("PATCH_REFUSED", words):
                tree.apply_patch(patch)
        tree.apply_patch(new_file("n"))
        assert [file.path for file in tree.files()] == ["n"]


def test_a_name_that_is_not_utf8_is_refused(tmp_path):
    with worktree(repository(tmp_path / "shop", {"f": "a\n"})) as tree:
        tree.apply_patch('--- /dev/null\n+++ "b/caf\\351"\n@@ -0,0 +1 @@\n+x\n')
        with refused("PATCH_REFUSED", "not UTF-8"):
            tree.files()


def test_a_patch_cannot_hide_its_changes(tmp_path):
    hiding = '[submodule "m"]\npath = m\nurl = ./m\nignore = all\n'
    top = repository(tmp_path / "shop", {".gitattributes": "* binary\n", ".gitmodules": hiding})
    module = "diff --git a/m b/m\nnew file mode 160000\n--- /dev/null\n+++ b/m\n@@ -0,0 +1 @@\n"

    with worktree(top) as tree:
        tree.apply_patch(f"{new_file('code.py')}{module}+Subproject commit {'1' * 40}\n")
        files = tree.files()

    assert [(f.path, f.new_mode, f.binary, f.added_lines) for f in files] == [
        ("code.py", "100644", False, 1),
        ("m", "160000", False, 1),
    ]
    with worktree(top, files) as tree:
        assert tree.files() == files


def test_limits(tmp_path, monkeypatch):
    noise = random.Random(2).randbytes(5_000)
    top = repository(tmp_path / "shop", {"image": noise, "big": "line\n" * 200_000})

    def patch(files):
        git(write(top, files), "add", "--all")
        text = git(top, "diff", "--cached", "--binary")
        git(top, "reset", "--hard")
        return text

    with refused("PATCH_TOO_LARGE", "1,000,000 bytes"):
        applied(top, patch({"big": None}))
    for words, files in {
        "1,000,000 bytes": {"big": None, "moved": "line\n" * 200_000},
        "300 files": {str(number): "" for number in range(301)},
    }.items():
        with refused("PATCH_TOO_LARGE", words), worktree(top) as tree:
            tree.apply_patch(patch(files))
            tree.files()
    monkeypatch.setattr(patches, "MAX_TOUCHED_BYTES", 100_000)
    for kind, files in {
        "literal": {"zeros": bytes(200_000)},
        "delta": {"image": noise * 40},
    }.items():
        text = patch(files)
        assert f"patch\n{kind} " in text
        assert len(text) < 2_000
        with refused("PATCH_TOO_LARGE", "files that it changes"):
            applied(top, text)


NAMES = [
    "a",
    "a.b",
    "a/b",
    "a/c",
    "d/e f",
    "d",
    'q"\t\\',
    "é",
    "e\u0301x",
    "*",
    "-x",
    "new\nline",
    "😀",
]
PIECES = [
    b"a\n",
    b"b\r\n",
    b"\n",
    b"\r",
    b"c",
    b" \n",
    b"diff --git a/x b/x\n",
    b"-- \n",
    b"\\ No\n",
]
PIECES += ["é\u2028\n".encode(), b"GIT binary patch\n", b"@@ -1 +1 @@\n"]


def fill_at_random(top, chance):
    for path in on_disk(top, skip=".git"):
        (top / path).unlink()
    for folder in ("a", "d"):
        shutil.rmtree(top / folder, ignore_errors=True)
    for name in chance.sample(NAMES, 10):
        path = top / name
        if path.is_dir() or path.parent.is_symlink() or path.parent.is_file():
            continue
        path.parent.mkdir(exist_ok=True)
        if chance.random() < 0.15:
            path.symlink_to(chance.choice(["x", "y"]))
            continue
        odd = chance.choice([b"", b"", b"", b"\0", b"\xe9\n", b"a\n" * 5_000 + b"\0"])
        path.write_bytes(b"".join(chance.choices(PIECES, k=chance.randrange(12))) + odd)
        path.chmod(chance.choice([0o644, 0o644, 0o755]))
    return commit(top, {})


@pytest.mark.parametrize("seed", range(10))
def test_the_canonical_diff_rebuilds_any_tree(tmp_path, seed):
    chance = random.Random(seed)
    top = fill_at_random(repository(tmp_path / "shop", {"a": ""}), chance)
    git(fill_at_random(top, chance), "switch", "--detach", "HEAD~")
    expected = git(top, "rev-parse", "work^{tree}").strip()
    write(top, {".git/info/attributes": "* -diff\n"})

    with worktree(top) as tree:
        tree.apply_patch(git(top, "diff", "--binary", "--no-renames", "HEAD", "work"))
        files = tree.files()

    assert [file.path for file in files] == sorted({file.path for file in files})
    assert "\0" not in patch_of(files)
    with worktree(top, files) as tree:
        assert (tree.files(), tree.commit("Same")[1]) == (files, expected)
    some = [file for file in files if file.status != "added" and chance.random() < 0.5]
    with worktree(top, some) as tree:
        assert tree.files() == some
    with worktree(top) as tree:
        tree.apply_patch(patch_of(files))
        assert tree.files() == files
    git(top, "apply", "--cached", write(tmp_path, {"patch": patch_of(files)}) / "patch")
    assert git(top, "write-tree").strip() == expected
