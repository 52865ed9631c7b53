import random

import pytest

from roundtable.changes.merging import Original
from roundtable.projects.hunks import compare
from tests.support.projects import GITHUB_TOKEN, OTHER_TOKEN, commit, git, repository
from tests.support.worktrees import on_disk, refused, seen_in, temporary, worktree  # noqa: F401

KEY, OTHER_KEY = (f"key = '{token}'\n" for token in (GITHUB_TOKEN, OTHER_TOKEN))
MASKED = "key = '[masked]'\n"


@pytest.fixture
def written(tmp_path):
    def write(files, edits):
        """The faults, and the files afterwards."""
        with worktree(repository(tmp_path / "shop", files)) as tree:
            return tree.write(edits, seen_in(tree)), on_disk(tree.checkout())

    return write


def test_lines_that_were_left_alone_keep_their_bytes(written):
    cases = {
        "crlf": (b"a\r\nb\r\n", "a\nx\nb\n", b"a\r\nx\r\nb\r\n"),
        "mixed": (b"a\r\nb\nc\r\nd\r\r\n", "a\nb\nx\nd\n", b"a\r\nb\nx\r\nd\r\r\n"),
        "bom": (b"\xef\xbb\xbfa\n", "x\na\n", b"\xef\xbb\xbfx\na\n"),
        "bom_given": (b"\xef\xbb\xbfa\n", "\ufeffx\n", b"\xef\xbb\xbfx\n"),
        "end_added": (b"a\r\nb", "a\nb\n", b"a\r\nb\r\n"),
        "end_removed": (b"a\r\nb\r\n", "a\nb", b"a\r\nb"),
        "no_end": (b"a\nb", "x\nb", b"x\nb"),
        "crlf_given": (b"a\n", "a\r\nb\r\n", b"a\nb\n"),
        "only_crlf_given": (b"a\n", "a\r\n", b"a\n"),
        "emptied": (b"a\r\n", "", b""),
        "filled": (b"", "a\n", b"a\n"),
        "form_feed": (b"a\x0cb\rc\n", "a\x0cb\rc\nd\n", b"a\x0cb\rc\nd\n"),
        "key": (f"{KEY}a\n".encode(), f"x\n{MASKED}", f"x\n{KEY}".encode()),
        "key_moved": (f"{KEY}a\nb\n".encode(), f"a\nb\n{MASKED}", f"a\nb\n{KEY}".encode()),
        "key_removed": (KEY.encode(), "key = None\n", b"key = None\n"),
        "two_keys": (
            f"[a]\n{KEY}[b]\n{OTHER_KEY}".encode(),
            f"[b]\n{MASKED}",
            f"[b]\n{OTHER_KEY}".encode(),
        ),
    }
    before, edits, after = ({path: case[n] for path, case in cases.items()} for n in range(3))

    assert written(before, edits) == ([], after)


def test_any_edit_reads_back_as_it_was_written():
    chance = random.Random(7)

    def text(*ends):
        lines = [chance.choice(["", "a", "b", "é", " "]) + chance.choice(ends) for _ in range(8)]
        return "".join(lines[: chance.randrange(9)]) + chance.choice(["", "a", "z"])

    originals = {str(n): Original(text("\n", "\r\n").encode()) for n in range(300)}
    texts = {path: text("\n") for path in originals}
    old = {path: f"{each.seen}\n" for path, each in originals.items()}
    changed = compare(old, {path: f"{each}\n" for path, each in texts.items()})

    assert len(changed) > 250
    for file in changed:
        data = originals[file.path].edited(texts[file.path], file.hunks)
        assert data.replace(b"\r\n", b"\n").decode() == texts[file.path]


PEM = (
    f"-----BEGIN PRIVATE KEY-----\n{GITHUB_TOKEN[4:]}{OTHER_TOKEN[4:]}\n-----END PRIVATE KEY-----\n"
)


@pytest.mark.parametrize(
    ("before", "edit", "words"),
    [
        (KEY, "api_key = '[masked]'\n", "in place of a real key"),
        (KEY, MASKED * 2, "in place of a real key"),
        (f"[a]\n{KEY}[b]\n{OTHER_KEY}", f"[b]\n{MASKED}[a]\n{MASKED}", "key"),
        (PEM, "[masked]\n", "would show a key"),
        ("a\n".encode("utf-16"), "b\n", "not UTF-8"),
        ("Le café est très bon.\n".encode("latin-1"), "Thé\n", "only ASCII"),
        ("a\n", "a\0\n", "would not be text"),
        ("a\n", "\ud800", "would not be text"),
        ("a\n", "a" * 2_000_001, "larger than 2 MB"),
    ],
    ids=range(9),
)
def test_a_faulty_edit_is_left_out_and_the_others_are_applied(written, before, edit, words):
    [fault], after = written({"f": before}, {"f": edit, "new": "n\n"})

    assert fault.startswith("“f” ")
    assert words in fault
    assert after == {"f": before if isinstance(before, bytes) else before.encode(), "new": b"n\n"}


def test_ascii_can_be_added_to_a_file_in_another_encoding(tmp_path):
    data = "Le café est très bon.\r\n".encode("latin-1")
    with worktree(repository(tmp_path / "shop", {"f": data})) as tree:
        seen = seen_in(tree)

        assert tree.write({"f": seen["f"] + "Oui.\n"}, seen) == []
        assert on_disk(tree.checkout()) == {"f": data + b"Oui.\r\n"}


@pytest.mark.parametrize(
    "edits", [{"b": MASKED}, {"a": None, "b": MASKED}, {"a": None, "b": "KEY = '[masked]'\n"}]
)
def test_a_masked_key_cannot_be_taken_to_another_file(written, edits):
    [fault], after = written({"a": KEY}, edits)

    assert fault.startswith("“b” would get [masked]")
    assert "b" not in after


def test_a_mask_that_stands_for_no_key_is_ordinary_text(written):
    text = "assert shown == '[masked]'\n"

    assert written({"a": KEY}, {"b": text}) == ([], {"a": KEY.encode(), "b": text.encode()})


def test_paths_that_an_implementer_may_not_write(tmp_path):
    files = {".env": "A=1\n", "logo": b"\0\1", "src/café.py": "a\n", "README": "r\n"}
    top = repository(tmp_path / "shop", files)
    (top / "link").symlink_to("src")
    base = git(commit(top, {}), "rev-parse", "HEAD").strip()
    git(top, "update-index", "--add", "--cacheinfo", f"160000,{base},module")
    git(top, "commit", "--message", "A submodule")
    expected = {
        "is not shown": [".env", "logo", "link", "module"],
        "is not a folder": ["link/x", "module/x", "logo/x", "README/x"],
        "is a folder": ["src"],
        "clashes with": ["readme", "SRC/new.py", "src/cafe\u0301.py"],
        "inside the project": ["../x", "/x", "a//b", "./a", "a/", ""],
        "history that git": [
            ".git/config",
            "a/.GIT/x",
            ".git.",
            "git~1/x",
            ".g\u200cit/x",
            ".git:x",
        ],
        "secrets": ["src/.env.local", ".ssh/config"],
        "40 parts": ["x/" * 40 + "x", "x/" * 100_000 + "x", "x" * 256, "x" * 501],
        "agent's hooks": [".claude/settings.json"],
        "control character": ["a\nb", "a\\b", "\udc80"],
    }
    with worktree(top) as tree:
        seen = seen_in(tree) | {"link": "as a folder's reading has it"}
        for words, paths in expected.items():
            faults = tree.write(dict.fromkeys(paths, "x\n"), seen)
            assert [words in fault for fault in faults] == [True] * len(paths), faults
        assert len(tree.write({".env": None, "link": None, "absent": None}, seen)) == 2
        assert tree.files() == []


def test_new_files_must_not_clash_with_each_other(written):
    faults, after = written({"a": "a"}, {"N": "1", "n": "2", "x": "3", "x/y": "4"})

    assert (len(faults), after) == (2, {"a": b"a", "N": b"1", "x": b"3"})


def test_a_deletion_makes_room_for_a_new_path(written):
    edits = {"readme": None, "README": "r", "a": None, "a/b": "b", "d/e": None, "d": "d"}

    result = written({"readme": "r", "a": "a", "d/e": "e"}, edits)

    assert result == ([], {"README": b"r", "a/b": b"b", "d": b"d"})


def test_ignored_new_files_are_dropped_without_a_fault(written):
    litter = {f"node_modules/{number}.js": "x" for number in range(400)}
    litter |= {"node_modules/.npmrc": "x", ".cache/.gitignore": "*\n", ".cache/x": "x"}
    litter |= {"out/x": "x", ".DS_Store": "x"}
    edits = {".gitignore": "node_modules/\nout/\n", "kept.log": "k"}

    result = written({".gitignore": "node_modules/\n*.log\n"}, litter | edits)

    assert result == ([], {path: text.encode() for path, text in edits.items()})


def test_gits_spelling_and_the_executable_bit_are_kept(tmp_path):
    top = repository(tmp_path / "shop", {"cafe\u0301/run": "a\n"})
    (top / "cafe\u0301/run").chmod(0o755)

    with worktree(commit(top, {})) as tree:
        assert tree.write({"café/run": "b\n", "café/new": "n\n"}, seen_in(tree)) == []
        modes = {file.path: file.new_mode for file in tree.files()}

    assert modes == {"cafe\u0301/new": "100644", "cafe\u0301/run": "100755"}


def test_a_moved_file_keeps_its_bytes_and_its_mode(tmp_path):
    top = repository(tmp_path / "shop", {"a": "go\n", "run.sh": "go\n", "dos": "\ufeffa\r\n"})
    (top / "run.sh").chmod(0o755)
    edits = {"a": None, "run.sh": None, "dos": None}
    edits |= {"bin/a": "go\n", "bin/run.sh": "go\n", "bin/dos": "a\n", "bin/new": "go on\n"}

    with worktree(commit(top, {})) as tree:
        assert tree.write(edits, seen_in(tree)) == []
        assert [file.path for file in tree.files() if file.new_mode == "100755"] == ["bin/run.sh"]
        assert on_disk(tree.checkout())["bin/dos"] == "\ufeffa\r\n".encode()


def test_too_many_files_are_refused(written):
    with refused("PATCH_TOO_LARGE", "more than 300 files"):
        written({"a": "a"}, {str(number): "x" for number in range(301)})
