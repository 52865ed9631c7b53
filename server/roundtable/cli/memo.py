"""`ask --memo`: where the memo goes, and in which format."""

from pathlib import Path
from typing import cast, get_args

import click

from roundtable.cli.terminal import say
from roundtable.client.protocol import Client
from roundtable.errors import SetupError
from roundtable.exports.naming import MemoFormat
from roundtable_schemas.runs import Run


def _path(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    """Checked before the council is paid for."""
    if path and _format(path) not in get_args(MemoFormat):
        raise click.BadParameter("must end in .pdf, .docx, .md or .txt")
    if path and not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder “{click.format_filename(path.parent)}”")
    return path


memo_option = click.option(
    "--memo",
    metavar="FILE",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    callback=_path,
    help="Also write the brief as a two-page memo: .pdf, .docx, .md or .txt.",
)


async def save_memo(client: Client, run: Run, path: Path) -> None:
    _write(path, await client.memo(run.id, _format(path)))
    say(f"The memo is in {click.format_filename(path)}.")


def _write(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        name = click.format_filename(path)
        raise SetupError(f"“{name}” cannot be written: {error.strerror}.") from None


def _format(path: Path) -> MemoFormat:
    return cast(MemoFormat, path.suffix[1:].lower())
