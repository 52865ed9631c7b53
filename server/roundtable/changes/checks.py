"""Runs a policy's commands on a revision, confined and under limits."""

import asyncio
import os
import shutil
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import anyio
from anyio.lowlevel import RunVar

from roundtable.changes.confinement import (
    SANDBOX_REMEDY,
    STARTED,
    Launch,
    WrapperRefused,
    in_sandbox,
    in_wrapper,
    no_sandbox,
    wrapper_program,
)
from roundtable.changes.objects import Tree
from roundtable.changes.policy import POLICY_PATH, PolicyFile
from roundtable.changes.toolchain import Toolchain, ToolchainRefused
from roundtable.sandbox.bubblewrap import sandbox_problem
from roundtable.sandbox.child import CHUNK_BYTES, Child, started
from roundtable_schemas.base import clean_text
from roundtable_schemas.turns import Failure

if TYPE_CHECKING:
    from roundtable.sandbox.usage import Quota

MAX_AT_ONCE = 2
MAX_OUTPUT_BYTES = 10_000_000
MAX_PROCESSES = 1_000
MAX_DISK_BYTES = 10_000_000_000
"""By which the disk's free space may fall. A check never gets the last tenth of it."""

NOT_FOUND = 127
"""A shell's exit code for a program that it cannot find."""

_WRAPPER_REMEDY = (
    f"Install the program, or correct `wrapper` in {POLICY_PATH} and commit that. "
    "Name a script as the program itself, and other files by their full paths."
)
_TOOLCHAIN_REMEDY = (
    f"Install the tools there, or correct `toolchain` in {POLICY_PATH} and commit. "
    "It is for paths that git does not track, and that the change leaves alone."
)
_PLACES = RunVar[asyncio.Semaphore]("places for checks")


@dataclass(frozen=True)
class Outcome:
    passed: bool
    exit_code: int | None
    """None if it was ended at a limit, or never started."""
    limit: str | None
    """`time`, `memory`, `output`, `processes` or `disk`; `sandbox` if it never started."""
    duration_ms: int
    log: str
    failure: Failure | None = None
    """Why it never started."""


class Checker:
    def __init__(self, policy: PolicyFile, project: Path, private: Sequence[Path]) -> None:
        """`project` is the person's folder, and `private` is `config.private_paths`."""
        self._has_checks = bool(policy.checks)
        self._table = policy.sandbox
        self._project = project
        self._private = private

    async def problem(self, base: Callable[[], Tree] | None = None) -> Failure | None:
        """Why no check can run. `base` blocks, and is called only if there is a toolchain."""
        if not self._has_checks:
            return None
        if os.name != "posix":
            return no_sandbox("checks need Linux or macOS")
        try:
            if self._table.wrapper:
                await asyncio.to_thread(wrapper_program, self._table.wrapper, self._project)
                return None
            toolchain = await asyncio.to_thread(self._toolchain)
            if base and self._table.toolchain:
                await asyncio.to_thread(lambda: toolchain.require_untracked(base()))
        except (ToolchainRefused, WrapperRefused) as error:
            return _failure_of(error)
        return no_sandbox(cause) if (cause := await sandbox_problem()) else None

    def not_found(self, command: str) -> Failure:
        """For a check that ends with `NOT_FOUND` on the base too, which no revision can mend."""
        message = (
            f"Nothing was applied. The check “{command}” cannot find a program (exit code "
            f"{NOT_FOUND}), with or without the change. Its log names the program."
        )
        remedy = (
            "Install the program where the `wrapper` runs the checks, or correct `checks`"
            if self._table.wrapper
            else "Name the folder that has the program, such as .venv or node_modules, as "
            "`toolchain` under [sandbox]"
        )
        remedy += f" in {POLICY_PATH}, and commit that."
        return Failure(code="CHECK_NOT_PASSED", message=message, remedy=remedy)

    async def run(self, command: str, tree: Path, changed: Sequence[str] = ()) -> Outcome:
        """`tree` is a scratch copy of the revision, and `changed` has the paths that it changes.

        No other check is using the copy, and this one may leave anything in it, links included.
        """
        if _PLACES.get(None) is None:
            _PLACES.set(asyncio.Semaphore(MAX_AT_ONCE))
        async with _PLACES.get():
            try:
                launch = await asyncio.to_thread(self._launch, command, tree, changed)
                return await self._run(launch, tree)
            except (ToolchainRefused, WrapperRefused) as error:
                return _not_started(_failure_of(error))
            except OSError as error:
                return _not_started(self._no_start(f"{error.strerror}."))

    def _toolchain(self) -> Toolchain:
        return Toolchain(self._table.toolchain, self._project, self._private)

    def _launch(self, command: str, tree: Path, changed: Sequence[str]) -> Launch:
        if self._table.wrapper:
            return in_wrapper(command, tree.resolve(), self._table, self._project)
        toolchain = self._toolchain()
        toolchain.require_unchanged(changed)
        return in_sandbox(command, tree.resolve(), self._table, toolchain)

    def _no_start(self, why: str) -> Failure:
        message = f"The check did not run, because its sandbox did not start.\n{why}"
        remedy = _WRAPPER_REMEDY if self._table.wrapper else SANDBOX_REMEDY
        return Failure(code="SANDBOX_UNAVAILABLE", message=message, remedy=remedy)

    async def _run(self, launch: Launch, tree: Path) -> Outcome:
        from roundtable.changes.check_logs import log_of

        output, quota, began = bytearray(), self._quota(launch, tree), time.monotonic()
        async with started(launch.command, folder=tree, env=launch.env) as child:
            limit = await _follow(child, output, quota, self._table.timeout_seconds)
            exit_code = None if limit else await child.exit_code()
        duration_ms = round((time.monotonic() - began) * 1000)
        names = {Path.home(): "~", launch.folder: "."}
        written = bytes(output + child.errors).replace(STARTED, b"", 1)
        log = await asyncio.to_thread(log_of, written, names)
        if limit:
            log = f"{log.rstrip()}\n[Ended: {self._worded(limit)}.]\n".lstrip()
        if STARTED not in output:
            return _not_started(self._no_start(log), duration_ms)
        return Outcome(exit_code == 0, exit_code, limit, duration_ms, log)

    def _quota(self, launch: Launch, tree: Path) -> "Quota":
        from roundtable.sandbox.usage import Quota

        free = shutil.disk_usage(tree).free
        least_free = max(free - MAX_DISK_BYTES, free // 10)
        memory = self._table.memory_mb * 2**20
        return Quota(memory, MAX_PROCESSES, tree, least_free, launch.in_memory)

    def _worded(self, limit: str) -> str:
        return {
            "time": f"it ran for more than {self._table.timeout_seconds:,} s (timeout_seconds)",
            "memory": f"it used more than {self._table.memory_mb:,} MB of memory (memory_mb)",
            "output": f"it wrote more than {MAX_OUTPUT_BYTES:,} bytes of output",
            "processes": f"it had more than {MAX_PROCESSES:,} processes",
            "disk": "it was filling the disk",
        }[limit]


async def _follow(child: Child, output: bytearray, quota: "Quota", seconds: float) -> str | None:
    """Gathers its output until it ends, or reaches the limit that this returns."""
    is_inside = asyncio.Event()

    async def read() -> str | None:
        while chunk := await child.stdout.read(CHUNK_BYTES):
            output.extend(chunk)
            if not is_inside.is_set() and STARTED in output[-len(chunk) - len(STARTED) :]:
                is_inside.set()
            if len(output) > MAX_OUTPUT_BYTES:
                return "output"
        return None

    async def watch() -> str | None:
        # Until the sandbox is built, its /tmp is still the machine's.
        await is_inside.wait()
        return await quota.exceeded(child.warden_pid)

    tasks = [asyncio.create_task(read()), asyncio.create_task(watch())]
    try:
        done, _ = await asyncio.wait(tasks, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        # The reader must have let go of the stream before `started` drains it.
        with anyio.CancelScope(shield=True):
            await asyncio.wait(tasks)
    return done.pop().result() if done else "time"


def _failure_of(error: ToolchainRefused | WrapperRefused) -> Failure:
    message = clean_text(str(error))
    if isinstance(error, WrapperRefused):
        return Failure(code="SANDBOX_UNAVAILABLE", message=message, remedy=_WRAPPER_REMEDY)
    return Failure(code="TOOLCHAIN_REFUSED", message=message, remedy=_TOOLCHAIN_REMEDY)


def _not_started(failure: Failure, duration_ms: int = 0) -> Outcome:
    return Outcome(False, None, "sandbox", duration_ms, failure.message, failure)
