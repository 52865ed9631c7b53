"""ZIPs as people make them, as nobody should, and as `ask --server` does."""

import io
import json
import stat
import struct
import unicodedata
import zlib
from zipfile import ZIP_BZIP2, ZIP_STORED, ZipFile, ZipInfo

import pytest

from roundtable.projects import limits
from roundtable.projects.archives import read_zip
from roundtable.projects.folders import read_folder
from roundtable.projects.limits import ProjectRefused, ProjectTooLarge
from roundtable.projects.packing import MANIFEST, pack
from tests.support.projects import GITHUB_TOKEN, repository, write, zipped

FILES = {"README.md": "Hi\n", "src/café.py": "x = 1\n", ".gitignore": "*.log\n", "a.log": "x"}


def under(prefix):
    return {prefix + path: text for path, text in FILES.items()}


def with_raw_name(files, raw, extra=b""):
    """`ZipFile` writes only UTF-8, and says so. This puts `raw` in place of "café"."""
    stand_in = "Q" * len(raw)
    entries = {ZipInfo(path.replace("café", stand_in)): text for path, text in files.items()}
    for info in entries:
        info.extra = extra if stand_in in info.filename else b""
    return zipped(entries, ZIP_STORED).replace(stand_in.encode(), raw)


def unicode_path(raw, name):
    field = struct.pack("<BI", 1, zlib.crc32(raw)) + name.encode()
    return struct.pack("<HH", 0x7075, len(field)) + field


MADE = {
    "flat": zipped(FILES),
    "dots": zipped(under("./")),
    "github": zipped({"shop-main/": "", "shop-main/src/": "", **under("shop-main/")}),
    "windows": zipped({path.replace("/", "\\"): text for path, text in under("shop/").items()}),
    "old-windows": with_raw_name(FILES, "café".encode("cp437")),
    "7-zip": with_raw_name(FILES, b"caf_", unicode_path(b"src/caf_.py", "src/café.py")),
    "finder": with_raw_name(
        under("shop/") | {"__MACOSX/shop/._README.md": "\0", "shop/.DS_Store": "\0"},
        unicodedata.normalize("NFD", "café").encode(),
    ),
}


@pytest.mark.parametrize("maker", MADE)
def test_a_zip_gives_the_same_snapshot_as_its_folder(folder, maker):
    expected = read_folder(write(folder, FILES), None, None).snapshot().report

    report = read_zip("shop.zip", MADE[maker]).snapshot().report

    assert (report.sha256, report.left_out_paths) == (expected.sha256, expected.left_out_paths)
    assert report.name == ("shop-main" if maker == "github" else "shop")


def test_entries_that_have_no_place_in_a_folder_are_left_out():
    link = ZipInfo("link")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    outside = ["../up", "src/../../up", "/etc/absolute", "C:/absolute"]
    entries = [*outside, "..\\back", link, "twice", "twice", "both", "both/inside", "a\x1b[2J"]
    large = ("large", "0" * (limits.MAX_FILE_BYTES + 1))

    reading = read_zip("a.zip", zipped([("a.py", "a"), large, *((each, "x") for each in entries)]))

    assert [*reading.files] == ["a.py"]
    assert reading.left_out == {
        **dict.fromkeys([*outside, "../back"], "outside"),
        **{"link": "link", "twice": "duplicate", "both": "duplicate", "a\x1b[2J": "bad_name"},
        "large": "too_large",
    }


def patched(offset, value):
    """With other bytes in its entry of the central directory."""
    data = zipped({"a.txt": "0" * 100_000})
    at = data.index(b"PK\x01\x02") + offset
    return data[:at] + value + data[at + len(value) :]


REFUSED = {
    "not-a-zip": (b"Just text", "not a ZIP"),
    "cut-off": (zipped(FILES)[:-30], "not a ZIP"),
    "understated-size": (patched(24, struct.pack("<I", 10)), "damaged"),
    "encrypted": (patched(8, b"\x01"), "without a password"),
    "bzip2": (zipped(FILES, ZIP_BZIP2), "Make it with Deflate"),
    "empty": (zipped({}), "no file"),
    "only-settings": (zipped({".claude/settings.json": "{}"}), "hooks or settings"),
    "two-gitignores": (zipped([(".gitignore", ""), (".gitignore", "a"), ("a", "")]), "gitignore"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_a_zip_that_cannot_be_read_is_refused_with_the_cause(kind):
    data, cause = REFUSED[kind]

    with pytest.raises(ProjectRefused, match=cause):
        read_zip("a.zip", data)


@pytest.mark.parametrize("limit", ["MAX_ZIP_BYTES", "MAX_ENTRIES"])
def test_a_zip_over_its_own_limit_is_to_be_made_with_less(monkeypatch, limit):
    data = zipped({"a": "a", "b": "b"})
    most = len(data) if limit == "MAX_ZIP_BYTES" else 2
    monkeypatch.setattr(limits, limit, most)
    assert len(read_zip("a.zip", data).files) == 2

    monkeypatch.setattr(limits, limit, most - 1)

    with pytest.raises(ProjectTooLarge, match="git archive"):
        read_zip("a.zip", data)


def test_nothing_that_seats_may_not_read_is_in_a_pack(folder):
    repository(folder, {"a.py": f"old = '{GITHUB_TOKEN}'\n", ".env": "PLANTED=1\n"})
    write(folder, {"a.py": f"new = '{GITHUB_TOKEN}'\n", ".env": "PLANTED=2\n"})
    write(folder, {".gitignore": "*.log", "a.log": "PLANTED"})

    with ZipFile(io.BytesIO(pack(folder, "main"))) as archive:
        sent = "".join(archive.read(name).decode() for name in archive.namelist())

    assert "-old = '[masked]'" in sent
    assert [word for word in ("PLANTED", GITHUB_TOKEN, str(folder)) if word in sent] == []


def with_diff(*changed):
    manifest = {"name": "shop", "left_out": {}, "masked": {}, "base": "main", "changed_left_out": 0}
    files = [
        {
            "path": path,
            "status": status,
            "hunks": [{"old_start": 1, "new_start": 1, "lines": lines}],
        }
        for path, status, lines in changed
    ]
    return zipped({MANIFEST: json.dumps(manifest | {"changed": files}), "project/a.py": "real\n"})


def test_the_server_filters_an_uploaded_diff_again():
    data = with_diff(
        ("a.py", "changed", [f"-{GITHUB_TOKEN}", "+forged"]),
        *((path, "deleted", ["-PLANTED"]) for path in (".env", "../up", "/etc/a", ".claude/a")),
        ("missing.py", "added", ["+PLANTED"]),
    )

    changes = read_zip("a.zip", data).changes

    assert [hunk.lines for file in changes.files for hunk in file.hunks] == [["-[masked]", "+real"]]
    assert changes.left_out == 5


@pytest.mark.parametrize("lines", [["+real", "+more"], [""], ["-one\ntwo"], "text"])
def test_a_diff_that_does_not_fit_its_files_is_refused(lines):
    with pytest.raises(ProjectRefused, match="does not fit"):
        read_zip("a.zip", with_diff(("a.py", "changed", lines)))
