"""The reader as the server uses it, with real child processes."""

import asyncio
import re
import subprocess
import sys
from pathlib import Path

import pytest

from roundtable import extraction
from roundtable.extraction.limits import MAX_AT_ONCE, MB
from roundtable.extraction.reading import MAX_FILE_BYTES, Extracted, Reader, Unreadable
from roundtable.extraction.results import Picture
from tests.support import files


@pytest.fixture
def children(monkeypatch):
    """Every child that is started. Set `.program` to run that in place of the real one."""
    start = asyncio.create_subprocess_exec

    class Children(list):
        program = None
        started = asyncio.Semaphore(0)

    async def watched(*command, **options):
        if seen.program:
            command = (sys.executable, "-c", seen.program)
        seen.append(child := await start(*command, **options))
        seen.started.release()
        return child

    seen = Children()
    monkeypatch.setattr(asyncio, "create_subprocess_exec", watched)
    return seen


async def refused(reader, name, data):
    with pytest.raises(Unreadable) as caught:
        await reader.read(name, data)
    return f"{caught.value.code}: {caught.value}"


async def test_each_kind_is_read_whatever_it_is_called():
    reader = Reader()
    text, pdf, docx, image = await asyncio.gather(
        reader.read("-notes\0.é\ud800", "Größe 🎉\r\n".encode("utf-16")),
        reader.read("REPORT.TXT", files.pdf("One")),
        reader.read("plan", files.docx("Two", pages=3)),
        reader.read("photo.pdf", files.image()),
    )
    assert text == Extracted("text", "Größe 🎉\n")
    assert pdf == Extracted("pdf", "[Page 1]\nOne", 1)
    assert (docx.kind, docx.text, docx.pages) == ("docx", "Two", 3)
    assert image == Extracted("png", image=Picture("image/png", files.image(), 40, 30))


async def test_a_refusal_comes_back_from_the_child():
    assert await refused(Reader(), "Report.v2.PDF", b"<html>Please sign in</html>") == (
        "FILE_CORRUPT: This file is damaged, or is not really a PDF. Save or download it again."
    )


async def test_the_size_limit_is_exact_and_needs_no_child(children):
    largest = files.image().ljust(MAX_FILE_BYTES, b"\0")
    assert "FILE_TOO_LARGE" in await refused(Reader(), "a.png", largest + b"\0")
    assert "FILE_EMPTY" in await refused(Reader(), "a.png", b"")
    assert not children
    assert (await Reader().read("a.png", largest)).image.width == 40


async def test_a_slow_child_is_killed(children):
    children.program = "import time; time.sleep(600)"
    why = await refused(Reader(seconds=0.05), "a.txt", b"x" * MB)
    assert why.startswith("FILE_TOO_COMPLEX: Reading this file took more than 0.05 seconds.")
    assert children[0].returncode is not None


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the memory cap.")
async def test_a_hungry_child_is_stopped():
    large = files.image(size=(7000, 7000), mode="1", colour=1, transparency=0)
    why = await refused(Reader(memory_bytes=160 * MB), "a.png", large)
    assert why.startswith("FILE_TOO_COMPLEX: Reading this file needs more than 160 MB")


async def test_a_crash_is_a_refusal_and_the_child_holds_no_secret(children, env, caplog):
    env(OPENAI_API_KEY="sk-test-only")
    children.program = "import os, sys; sys.exit(' '.join(os.environ))"
    assert "FILE_TOO_COMPLEX" in await refused(Reader(), "a.txt", b"x" * MB)
    assert "PYTHONPATH" in caplog.text
    assert "OPENAI_API_KEY" not in caplog.text


async def test_reads_take_turns_and_cancelling_one_kills_its_child(children):
    children.program = "import time; time.sleep(600)"
    reader = Reader()
    reads = [asyncio.create_task(reader.read("a.txt", b"x")) for _ in range(MAX_AT_ONCE + 1)]
    for _ in range(MAX_AT_ONCE):
        await children.started.acquire()
    assert len(children) == MAX_AT_ONCE

    reads[0].cancel()
    await children.started.acquire()
    assert sum(child.returncode is None for child in children) == MAX_AT_ONCE

    for read in reads:
        read.cancel()
    await asyncio.wait(reads)
    assert all(read.cancelled() for read in reads)
    assert all(child.returncode is not None for child in children)


def test_the_servers_start_up_imports_no_parser(gateway, env):
    """The parsers are whatever the readers import, so a new one cannot be forgotten here."""
    sources = (each.read_text() for each in Path(extraction.__file__).parent.rglob("*.py"))
    imported = {
        name for text in sources for name in re.findall(r"(?m)^(?:from|import) (\w+)", text)
    }
    parsers = imported - sys.stdlib_module_names - {"roundtable", "roundtable_schemas"}
    program = """
import asyncio, sys
import roundtable.cli, roundtable.server
from tests.support.site import running_site

async def main():
    async with running_site() as site:
        await site.guest.ask()
        print(*sys.modules)

asyncio.run(main())
"""

    env(PYTHONPATH=Path(__file__).parents[2])
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()

    assert {"PIL", "pypdfium2", "chardet", "openpyxl"} <= parsers
    assert ("litestar" in modules, parsers & set(modules)) == (True, set())
