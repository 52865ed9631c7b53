"""Watches what a program and all that it starts use, since the system offers us no limit on that.

A control group needs rights that we lack. A limit on address space counts each process alone, and
stops Node, Go and Java, which reserve far more than they use.
"""

import asyncio
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import psutil

LOOK_EVERY_SECONDS = 0.1

Resource = Literal["memory", "processes", "disk"]


@dataclass(frozen=True)
class Quota:
    memory_bytes: int
    processes: int
    disk: Path
    least_free_bytes: int
    """On the file system that holds `disk`."""
    in_memory: Sequence[Path] = ()
    """Folders in a sandbox that has started. Their files count as memory."""

    async def exceeded(self, warden_pid: int) -> Resource:
        """Returns only once the warden's descendants use too much."""
        while True:
            await asyncio.sleep(LOOK_EVERY_SECONDS)
            if resource := await asyncio.to_thread(self._look, warden_pid):
                return resource

    def _look(self, warden_pid: int) -> Resource | None:
        try:
            processes = psutil.Process(warden_pid).children(recursive=True)
        except psutil.NoSuchProcess:
            return None
        if len(processes) > self.processes:
            return "processes"
        room = self.memory_bytes - self._in_files(processes)
        # The first sum is quick, but counts a shared page once for each process.
        if sum(map(_resident, processes)) > room and sum(map(_share, processes)) > room:
            return "memory"
        return "disk" if shutil.disk_usage(self.disk).free < self.least_free_bytes else None

    def _in_files(self, processes: Sequence[psutil.Process]) -> int:
        # The first is bubblewrap, and the second its child: the first process in the sandbox.
        with suppress(OSError, IndexError):
            root = f"/proc/{processes[1].pid}/root"
            return sum(shutil.disk_usage(f"{root}{folder}").used for folder in self.in_memory)
        return 0


def _resident(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.Error:
        return 0


def _share(process: psutil.Process) -> int:
    try:
        memory = process.memory_full_info()
    except psutil.Error:
        return _resident(process)
    # Only Linux divides shared pages among those who share them.
    return getattr(memory, "pss", memory.rss)
