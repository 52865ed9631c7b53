"""What a snapshot of a folder has, and what it leaves out."""

import os
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roundtable.projects import limits
from roundtable.projects.archives import read_zip
from roundtable.projects.filtering import text_of
from roundtable.projects.folders import read_folder
from roundtable.projects.ignoring import IgnoreFile
from roundtable.projects.limits import ProjectRefused, ProjectTooLarge
from roundtable.projects.packing import pack
from tests.support.projects import git, repository, write, zipped


def read(folder):
    return read_folder(folder, None, None)


def texts(reading):
    return {path: file.text for path, file in reading.files.items()}


def test_what_seats_must_not_read_is_left_out_with_its_reason(folder):
    kept = [
        *(".env.example", "config/.env.local.sample", "src/secrets.py", "src/env.ts", "AGENTS.md"),
        *("deploy/example.env", "locales/en/auth.json", ".env.d.ts"),
        *("id_rsa.pub", "credentials/store.go", ".vscode/settings.json", ".github/workflows/a.yml"),
    ]
    secret = [
        *(".env", "api/.ENV.production", "prod.env", "tls/server.key", "id_ed25519", ".npmrc"),
        *("config/secrets.yml", "credentials.json", "infra/terraform.tfstate.backup", ".aws/"),
        *("id_rsa.bak", "server.key.bak", "env.local", "token.json", "local.settings.json"),
        *("auth.json", "locales/.env", ".env~"),
    ]
    agents = [
        *(".claude/", "a/b/.Codex/", ".gemini./", ".opencode/", ".cursor/", "a/.MCP.json"),
        *("opencode.jsonc", ".vscode/mcp.json"),
    ]
    left_out = {
        **dict.fromkeys(secret, "secret"),
        **dict.fromkeys(agents, "agent_settings"),
        **dict.fromkeys(["vendor/.git", ".hg/"], "version_control"),
        **dict.fromkeys(["a/" * 41], "too_deep"),
    }
    write(folder, {each + "x" * each.endswith("/"): "text" for each in [*kept, *left_out]})
    png, large = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(99), "x" * (limits.MAX_FILE_BYTES + 1)
    write(folder, {"logo.png": png, "dump.sql": large, "data/notes": "ours", ".DS_Store": ""})
    write(folder, {"new\nline": "text", os.fsdecode(b"caf\xe9"): "text"})
    os.mkfifo(folder / "pipe")

    reading = read_folder(folder, None, folder / "data")

    assert reading.files.keys() == {*kept}
    assert reading.left_out == left_out | {
        **{"logo.png": "binary", "dump.sql": "too_large", "data/": "data_folder"},
        **{"new\nline": "bad_name", "caf\udce9": "bad_name", "pipe": "special"},
    }
    shown = {each.path for each in reading.snapshot().report.left_out_paths}
    assert {"new\ufffdline", "caf\ufffd"} < shown


def test_a_pack_leaves_out_this_machines_data_folder(folder, env):
    env(ROUNDTABLE_DATA_DIR=write(folder, {"a.py": "a", "data/notes": "ours"}) / "data")

    assert [*read_zip("a.zip", pack(folder, None)).files] == ["a.py"]


def test_a_link_gives_only_what_the_snapshot_has_anyway(folder):
    write(folder, {"a.md": "shown", ".env": "A=1", "own.log": "x", ".gitignore": "*.log"})
    write(folder.parent, {"outside/b.md": "hidden"})
    unfollowed = {
        **{"up": "../outside/b.md", "absolute": folder.parent / "outside/b.md"},
        **{"outer": "../outside", "secret": ".env", "ignored": "own.log", "through": "outer/b.md"},
        **{"loop": "loop", "broken": "nowhere", "here": "."},
    }
    for name, target in (unfollowed | {"same.md": "a.md"}).items():
        (folder / name).symlink_to(target)

    reading = read(folder)

    assert texts(reading) == {"a.md": "shown", "same.md": "shown", ".gitignore": "*.log"}
    assert {path for path, why in reading.left_out.items() if why == "link"} == {*unfollowed}


TREE = [
    f"{folder}{name}"
    for folder in ("", "a/", "b/", "a/a/", "a/b/", "a/b/a/")
    for name in ("x.log", "y", "#z", "é ")
]
PARTS = ["a", "b", "y", "*", "**", "*.log", "?", "[ab]", "[!a]", "\\#z", "é\\ ", "x.*"]
PATTERNS = st.builds(
    "{}{}{}{}".format,
    st.sampled_from(["", "", "!"]),
    st.sampled_from(["", "", "/"]),
    st.lists(st.sampled_from(PARTS), min_size=1, max_size=3).map("/".join),
    st.sampled_from(["", "", "/", " ", "\r"]),
)
RULES = st.lists(PATTERNS, max_size=5).map("\n".join)


def test_gitignore_is_read_as_git_reads_it_also_in_a_zip(folder):
    git(write(folder, dict.fromkeys(TREE, "text")), "init")

    @settings(max_examples=100)
    @given(RULES, RULES)
    def compare(top, nested):
        rules = {".gitignore": f"{top}\n!.gitignore\n", "a/.gitignore": f"{nested}\n"}
        listed = git(write(folder, rules), "ls-files", "-z", "--others", "--exclude-standard")
        reading = read_zip("shop.zip", zipped(dict.fromkeys(TREE, "text") | rules))
        assert reading.files.keys() == {*listed.split("\0")[:-1]}

    compare()


def test_a_pattern_that_would_stall_a_backtracking_engine_is_matched():
    stalling = IgnoreFile("*a" * 40 + "b")

    assert (stalling.ignores("a" * 200), stalling.ignores("a" * 200 + "b")) == (None, True)


def test_in_a_long_gitignore_the_last_pattern_wins():
    long = IgnoreFile("".join(f"*.{number}\n" for number in range(5_000)) + "!keep.*")

    assert [long.ignores(name) for name in ("a.1", "a.4999", "keep.1")] == [True, True, False]


def test_the_rules_of_the_repository_around_a_folder_apply(folder, tmp_path):
    names = ["kept.py", "root.log", "tracked.log", "anchored", "excluded", "personal", "keep.log"]
    rules = {".gitignore": "*.log\n/app/anchored\n/kept.py\nout/", "app/.gitignore": "!keep.log"}
    repository(folder, rules | {"app/tracked.log": "x"})
    write(folder, {f"app/{name}": "x" for name in names} | {".git/info/exclude": "excluded"})
    write(tmp_path, {"settings/gitconfig": f"[core]\nexcludesFile={tmp_path}/mine"})
    write(tmp_path, {"mine": "personal", "shop/out/built.log": "x"})
    git(folder, "worktree", "add", "../second")

    assert read(folder / "app").files.keys() == {"kept.py", "keep.log", ".gitignore"}
    assert "excluded" not in read(write(tmp_path / "second", {"excluded": "x"})).files
    assert [*read(folder / "out").files] == ["built.log"]


def test_a_repositorys_rules_apply_without_git(folder, env):
    write(repository(folder, {"a.py": "a"}), {".git/info/exclude": "excluded", "excluded": "x"})
    env(PATH="")

    assert [*read(folder).files] == ["a.py"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_files_read_alike_however_they_were_saved(folder, encoding, line_end):
    files = {
        "a.py": "# Größe und Gewicht für die Lieferung prüfen\nprint('Schöne Grüße')\n",
        ".gitignore": "notes.txt\nbuild/\n",
    }
    saved = {path: text.replace("\n", line_end).encode(encoding) for path, text in files.items()}

    assert texts(read(write(folder, saved | {"notes.txt": "x"}))) == files


@pytest.mark.parametrize(
    "text", ["größe=Größe\n", "price = '5 €'\n", "/* Jörg */\n" + "f(a[0] ? ~1 : '\\n');\n" * 40]
)
def test_a_short_western_file_is_read_as_windows_1252(text):
    assert text_of(text.encode("cp1252")) == text


def test_a_binary_needs_no_nul_and_a_coloured_log_is_text():
    packed = zlib.compress(b"hello world, some text here and there")

    assert [text_of(bytes(range(1, 256))), text_of(packed)] == [None, None]
    assert text_of(b"\x1b[1mok\x1b[0m\n") == "\x1b[1mok\x1b[0m\n"


@pytest.mark.parametrize("place", [".gitignore", ".git/info/exclude"])
def test_a_stray_byte_in_an_ignore_file_spoils_no_rule(folder, place):
    rules = "privé/\n".encode() + b"# caf\xe9\n"
    write(repository(folder, {"a": "a"}), {place: rules, "privé/notes": "x"})

    assert read(folder).left_out["privé/"] == "ignored"


@pytest.mark.parametrize(
    ("limit", "says"),
    [
        ("MAX_FILES", "more than 2 files"),
        ("MAX_ENTRIES", "more than 2 files and folders"),
        ("MAX_TEXT_BYTES", "MB of text"),
        ("MAX_READ_BYTES", "its files hold"),
        ("MAX_IGNORE_CHARS", "more than 2 characters"),
    ],
)
def test_a_project_over_a_limit_is_refused(folder, monkeypatch, limit, says):
    files = {"a": "a", "b": "b", ".gitignore": "x\ny\nz\n"}
    monkeypatch.setattr(limits, limit, 2)

    with pytest.raises(ProjectTooLarge, match=says):
        read(write(folder, files))
    with pytest.raises(ProjectTooLarge, match=says):
        read_zip("a.zip", zipped(files))


def test_a_folder_with_nothing_to_read_is_refused_with_the_reasons(folder):
    write(folder, {".env": "A=1", ".aws/config": "x", "data/a": "x"})

    with pytest.raises(ProjectRefused, match=r"no file .* 2 left out: Usually holds secrets"):
        read_folder(folder, None, folder / "data")
    with pytest.raises(ProjectRefused, match=r"cannot be a project\. Usually holds secrets"):
        read(folder / ".aws")
    with pytest.raises(ProjectRefused, match=r"cannot be a project\. RoundTable's own data"):
        read_folder(folder / "data", None, folder / "data")


def test_a_long_report_has_some_paths_for_each_reason():
    files = {f"{number}.log": "" for number in range(1_100)} | {".gitignore": "*.log", "z.pem": ""}

    report = read_zip("a.zip", zipped(files)).snapshot().report

    assert (report.left_out, len(report.left_out_paths)) == (1_101, 1_000)
    assert report.left_out_paths[-1].reason == "secret"
