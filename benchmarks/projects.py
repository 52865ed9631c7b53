"""Times snapshots of a large project, and searches of one. Exits with 1 if a target is missed.

    uv run python -m benchmarks.projects [--postgres]

The project is a git repository of copies of RoundTable's own source files. Each has a first line
of its own, so that none is stored for another. They are in the system's cache when they are read.
"""

import asyncio
import gc
import os
import secrets
import subprocess
import time
from collections.abc import Awaitable
from contextlib import nullcontext
from itertools import cycle
from pathlib import Path
from typing import TypeVar

import click
import uvloop

from benchmarks.harness.postgres import empty_database
from benchmarks.harness.processes import Broken, clean_environment, scratch_folder
from benchmarks.harness.report import Report
from benchmarks.harness.site import postgres_option
from roundtable.accounts.service import OWNER_EMAIL
from roundtable.services import Services, open_services
from roundtable.settings import load_settings
from roundtable.snapshots import Contents
from roundtable.storage.snapshots import SnapshotStore
from roundtable.tools.files import SearchFiles
from roundtable.tools.readable import ReadableFiles
from roundtable_schemas.chats import NewChat
from roundtable_schemas.projects import Snapshot

ROOT = Path(__file__).parents[1]
SOURCES = ("server/**/*.py", "tests/**/*.py", "frontend/src/**/*.ts", "frontend/src/**/*.tsx")
EDITED = 50
NEEDLE = "needle_in_the_last_file"
SEARCHES = {
    "A name in the last file": NEEDLE,
    "Definitions of it": rf"(def|class|function)\s+{NEEDLE}",
    "One that stalls a backtracking engine": rf"^(\w+\s?)+{NEEDLE}\(\):$",
}

T = TypeVar("T")


def make_project(folder: Path, files: int) -> list[Path]:
    sources = [
        (each.name, each.read_bytes()) for glob in SOURCES for each in sorted(ROOT.glob(glob))
    ]
    paths = []
    for number, (name, text) in zip(range(files), cycle(sources)):
        path = folder / f"part{number // 1000:02}/module{number // 20:04}/{number}_{name}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"# Copy %d\n%s" % (number, text))
        paths.append(path)
    (folder / "z.py").write_text(f"def {NEEDLE}():\n    pass\n")
    (folder / ".gitignore").write_bytes((ROOT / ".gitignore").read_bytes())
    git = ["git", "-c", "user.name=B", "-c", "user.email=b@example.com", "-c", "gc.auto=0"]
    for command in (["init", "--initial-branch=main"], ["add", "."], ["commit", "-m", "All"]):
        subprocess.run([*git, *command], cwd=folder, check=True, capture_output=True)
    # Otherwise the disk would still be writing the project while a snapshot is stored.
    os.sync()
    return paths


async def timed(report: Report, name: str, work: Awaitable[T], most: float | None = None) -> T:
    began = time.perf_counter()
    result = await work
    report.figure(name, time.perf_counter() - began, "s", digits=2, most=most)
    return result


async def keep_writing(services: Services, waits: list[float]) -> None:
    """As a running council does, which must not wait so long that it loses its lease."""
    while True:
        began = time.perf_counter()
        await asyncio.sleep(0.25)
        async with services.database.write():
            waits.append(time.perf_counter() - began - 0.25)


async def time_searches(contents: Contents, report: Report) -> None:
    report.heading("Searches of every file")
    tool = SearchFiles(ReadableFiles(contents), asyncio.Lock())
    for name, pattern in SEARCHES.items():
        found = await timed(report, name, tool.run({"pattern": pattern}), most=1)
        if [(each.path, each.cut_off) for each in found] != [("z.py", False)]:
            raise Broken(f"The search for {pattern} did not find its one file.")


async def measure(folder: Path, paths: list[Path], report: Report) -> None:
    async def take(diff: str | None) -> tuple[str, Snapshot]:
        chat = await services.chats.create(owner, NewChat(mode="regular"))
        return chat.id, await services.projects.take_folder(owner, chat.id, folder, diff)

    async with open_services(load_settings(), takes_jobs=False) as services:
        owner, waits = await services.accounts.local_caller(OWNER_EMAIL), list[float]()
        writing = asyncio.create_task(keep_writing(services, waits))
        most = 5 if services.database.is_sqlite else None

        report.heading("Snapshots, read and stored")
        chat_id, first = await timed(report, "The first", take(None), most)
        report.figure(f"  its {first.files:,} files hold", first.size_bytes / 1e6, "MB")
        await timed(report, "A second, unchanged, in a new chat", take(None), most)
        for path in paths[:EDITED]:
            path.write_bytes(path.read_bytes() + b"# Edited\n")
        _, third = await timed(report, f"With a diff of {EDITED} files", take("main"), most)
        if first.files != len(paths) + 2 or not third.diff or third.diff.files != EDITED:
            raise Broken("The snapshots are not whole.")
        loading = SnapshotStore(services.database).contents(chat_id, first.sha256)
        contents = await timed(report, "Loading one, as another process would", loading)
        await timed(report, "Deleting the account", services.accounts.delete(owner))
        writing.cancel()
        report.figure(
            "Longest wait of another writer meanwhile", max(waits, default=0), "s", digits=2
        )
        await time_searches(contents, report)


@click.command(help=__doc__)
@click.option("--files", default=20_000, show_default=True, type=click.IntRange(EDITED))
@postgres_option
def main(files: int, postgres: bool) -> None:
    with scratch_folder() as scratch, empty_database() if postgres else nullcontext() as database:
        environment = clean_environment(scratch) | {"ROUNDTABLE_DATA_DIR": str(scratch / "data")}
        if database:
            environment["DATABASE_URL"] = database.url
            environment["ROUNDTABLE_SECRET_KEY"] = secrets.token_hex(32)
        os.environ.clear()
        os.environ.update(environment)
        os.chdir(scratch)
        paths = make_project(scratch / "project", files)
        report = Report(f"AI RoundTable: a project on {'PostgreSQL' if database else 'SQLite'}")
        # As `roundtable serve` does after its imports.
        gc.freeze()
        uvloop.run(measure(scratch / "project", paths, report))
        os.chdir(ROOT)
    report.finish()


if __name__ == "__main__":
    main()
