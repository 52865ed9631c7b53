"""Waits for the models, and shows the progress of any download."""

import asyncio
from collections.abc import Callable
from typing import Protocol

from rich.filesize import decimal
from rich.progress import (
    BarColumn,
    DownloadColumn,
    Progress,
    TaskID,
    TextColumn,
    TimeRemainingColumn,
)

from roundtable.cli.terminal import err, printable, say
from roundtable.client.starting import is_settled
from roundtable_schemas.models import Download, ModelList

POLL_SECONDS = 0.2


class Lister(Protocol):
    async def models(self) -> ModelList: ...


async def wait_for_models(lister: Lister, tell: Callable[[str, str], None] = say) -> ModelList:
    description = TextColumn("{task.description}", markup=False)
    columns = (description, BarColumn(), DownloadColumn(), TimeRemainingColumn())
    bars: dict[str, TaskID] = {}
    tenths: dict[str, int] = {}
    with Progress(*columns, console=err, transient=True, disable=not err.is_terminal) as progress:
        while True:
            offered = await lister.models()
            if is_settled(offered):
                return offered
            for name in bars.keys() - {download.name for download in offered.downloads}:
                progress.remove_task(bars.pop(name))
            for download in offered.downloads:
                if download.name not in bars:
                    bars[download.name] = progress.add_task("", total=download.total_bytes)
                    if download.done_bytes < download.total_bytes:
                        tell(
                            f"Downloading {download.name}, {decimal(download.total_bytes)}, once.",
                            "",
                        )
                progress.update(
                    bars[download.name],
                    description=printable(f"{download.name}: {download.stage}"),
                    completed=download.done_bytes,
                )
                if not err.is_terminal:
                    _log_each_tenth(download, tenths, tell)
            await asyncio.sleep(POLL_SECONDS)


def _log_each_tenth(
    download: Download, tenths: dict[str, int], tell: Callable[[str, str], None]
) -> None:
    tenth = download.done_bytes * 10 // max(1, download.total_bytes)
    if download.stage == "downloading" and tenth > tenths.get(download.name, 0):
        tenths[download.name] = tenth
        tell(f"{download.name}: {tenth * 10}%", "")
