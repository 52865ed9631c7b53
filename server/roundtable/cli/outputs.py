"""The files that the commands write."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast, get_args

import click

from roundtable.cli.terminal import say
from roundtable.client.protocol import Client
from roundtable.errors import SetupError
from roundtable.exports.naming import MemoFormat
from roundtable_schemas.exports import ExportFormat
from roundtable_schemas.runs import Run


def _file_option(name: str, suffixes: tuple[str, ...], does: str) -> Callable[[Any], Any]:
    *others, last = (f".{each}" for each in suffixes)
    endings = f"{', '.join(others)} or {last}"

    def checked(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
        """Before the council is paid for."""
        if path and _suffix(path) not in suffixes:
            raise click.BadParameter(f"must end in {endings}")
        if path and not path.parent.is_dir():
            raise click.BadParameter(f"there is no folder “{click.format_filename(path.parent)}”")
        return path

    file = click.Path(dir_okay=False, writable=True, path_type=Path)
    return click.option(
        name, metavar="FILE", type=file, callback=checked, help=f"{does}: {endings}."
    )


memo_option = _file_option(
    "--memo", get_args(MemoFormat), "Also write the brief as a two-page memo"
)
sarif_option = _file_option("--sarif", ("sarif", "json"), "Also write the findings as SARIF")
report_option = _file_option("--report", get_args(ExportFormat), "Also write the whole record")
save_patch_option = _file_option("--save-patch", ("patch", "diff"), "Also write the latest patch")


async def save_memo(client: Client, run: Run, path: Path) -> None:
    content = await client.memo(run.id, cast(MemoFormat, _suffix(path)))
    write_whole(path, content)
    say(f"The memo is in {click.format_filename(path)}.")


async def save_report(client: Client, run: Run, path: Path) -> None:
    content = await client.export(run.chat_id, cast(ExportFormat, _suffix(path)))
    write_whole(path, content)
    say(f"The report is in {click.format_filename(path)}.")


def save_patch(path: Path, patch: str) -> None:
    write_whole(path, patch.encode())
    say(f"The patch is in {click.format_filename(path)}.")


def save_sarif(path: Path, log: bytes) -> None:
    write_whole(path, log)
    say(f"The SARIF log is in {click.format_filename(path)}.")


def remove_sarif(path: Path) -> None:
    """An earlier log would be read as part of the diff, or be taken for this review's."""
    _change(path, partial(path.unlink, missing_ok=True))


def make_folder(path: Path) -> None:
    _change(path, partial(path.mkdir, parents=True, exist_ok=True))


def write_whole(path: Path, content: bytes) -> None:
    """Or not at all, so that a full disk costs no earlier file."""
    _change(path, partial(_replace, path, content))


def _replace(path: Path, content: bytes) -> None:
    # Such as a pipe, which must stay one.
    if path.exists() and not path.is_file():
        path.write_bytes(content)
        return
    target = path.resolve()
    with TemporaryDirectory(dir=target.parent, prefix=".roundtable-") as folder:
        (draft := Path(folder, "draft")).write_bytes(content)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


def _change(path: Path, change: Callable[[], object]) -> None:
    try:
        change()
    except OSError as error:
        name = click.format_filename(path)
        raise SetupError(f"“{name}” cannot be written: {error.strerror}.") from None


def _suffix(path: Path) -> str:
    return path.suffix[1:].lower()
