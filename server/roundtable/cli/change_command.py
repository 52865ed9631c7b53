"""The options of `roundtable change`."""

import asyncio
import sys
from pathlib import Path

import click
from click.core import ParameterSource

from roundtable.cli.options import (
    complete_path,
    estimate_option,
    file_option,
    json_option,
    max_cost_option,
    server_option,
    token_option,
)
from roundtable.cli.outputs import report_option, save_patch_option
from roundtable.cli.terminal import say
from roundtable_schemas import limits
from roundtable_schemas.runs import Mode

_WITH_RESUME = ("run_id", "project", "as_json", "report", "save_patch", "server", "token")
_NOT_WITH_PATCH = ("implementers", "rounds")


@click.command()
@click.argument("goal", required=False)
@click.option(
    "--project",
    metavar="DIR",
    shell_complete=complete_path,
    help="The top folder of a git repository. With --server, the name of one that it offers.",
)
@click.option(
    "--patch",
    metavar="FILE",
    shell_complete=complete_path,
    help="Check and review this diff, and plan nothing; - is stdin.",
)
@click.option("--decision", metavar="ID", help="Carry out this recorded decision.")
@click.option("--resume", "run_id", metavar="RUN", help="Go on with a change that was left.")
@file_option
@click.option(
    "--model", "models", multiple=True, metavar="ID", help="One per seat: 2 to 5 times, lead first."
)
@click.option("--role", "roles", multiple=True, metavar="ID", help='One per seat; "" for none.')
@click.option("--template", metavar="ID", help="Sets the roles, as code-review does.")
@click.option("--mode", type=click.Choice(["auditable", "regular"]), help="[default: auditable]")
@click.option(
    "--implementers",
    type=int,
    help="So many seats, from the first, write. The others review.  [default: 1]",
)
@click.option(
    "--rounds", type=int, help=f"The most revisions of a task.  [default: {limits.DEFAULT_REVIEWS}]"
)
@max_cost_option
@estimate_option
@json_option
@report_option
@save_patch_option
@server_option
@token_option
def change(
    goal: str | None,
    project: str | None,
    patch: str | None,
    decision: str | None,
    run_id: str | None,
    paths: tuple[str, ...],
    models: tuple[str, ...],
    roles: tuple[str, ...],
    template: str | None,
    mode: Mode | None,
    implementers: int | None,
    rounds: int | None,
    max_cost_usd: float | None,
    estimate: bool,
    as_json: bool,
    report: Path | None,
    save_patch: Path | None,
    server: str | None,
    token: str | None,
) -> None:
    """Have a council plan, write, test and review a change.

    You approve the plan and the patch, at a terminal: no option or pipe can. The patch then
    becomes a commit on a new branch. Your working tree and your branches stay as they are.

    \b
      roundtable change "Add rate limiting to the login route" --project .
      git diff HEAD | roundtable change "Fix the rounding" --project . --patch -
      roundtable change --resume RUN --project .

    Exits 0 with a branch, 1 on a failure, 2 for bad input, 3 if the server is away, 4 if the
    checks or the reviews turn it down, 5 while it waits for you, 6 if you decline it, and 130 on
    Ctrl-C.
    """
    from roundtable.cli.change_requests import DEFAULT_GOAL, ChangeRequest
    from roundtable.cli.changing import Outputs, begin, print_estimate, resume
    from roundtable.cli.inputs import STDIN, gather, has_redirected_stdin
    from roundtable.cli.patches import read_patch
    from roundtable.client.connecting import connect
    from roundtable.client.starting import CHANGE, new_estimate, new_run

    folders = [] if server else [_folder(project)]
    connection = connect(server, token, folders, folders)
    outputs = Outputs(as_json, report, save_patch)
    if run_id is not None:
        if name := next((name for key, name in _given() if key not in _WITH_RESUME), None):
            raise click.UsageError(f"--resume takes no {name}: the change keeps its own.")
        sys.exit(asyncio.run(resume(connection, run_id, folders, outputs)))

    if project is None:
        raise click.UsageError("--project is needed: the name of a repository on the server.")
    if goal is None and decision is None and not estimate:
        raise click.UsageError("Give the GOAL, or --decision, or --resume.")
    if patch is not None and (unused := [n for key, n in _given() if key in _NOT_WITH_PATCH]):
        raise click.UsageError(f"--patch takes no {unused[0]}: every seat reviews, and once.")
    if [goal, patch, *paths].count(STDIN) > 1:
        raise click.UsageError("stdin can be read once: as the GOAL, --patch or one --file.")
    if STDIN not in [goal, patch, *paths] and has_redirected_stdin():
        say("stdin is not read, and answers no gate. For a diff, add --patch -", "yellow")
    text, files = gather(DEFAULT_GOAL if goal is None else goal, paths, attaches_stdin=False)
    new = (new_estimate if estimate else new_run)(
        question=text,
        protocol=CHANGE,
        patch=None if patch is None else read_patch(patch),
        prior_art_ids=None if decision is None else [decision],
        models=[*models] or None,
        roles=[role or None for role in roles] or None,
        template=template,
        implementers=implementers,
        rounds=rounds,
        max_cost_usd=max_cost_usd,
        origin="cli",
    )
    request = ChangeRequest(new, files, mode, project, is_hosted=bool(server))
    if estimate:
        sys.exit(asyncio.run(print_estimate(connection, request, as_json=as_json)))
    sys.exit(asyncio.run(begin(connection, request, outputs)))


def _folder(project: str | None) -> Path:
    if not project:
        raise click.UsageError("--project is needed: the repository's top folder, such as `.`")
    if not Path(project).is_dir():
        message = f"there is no folder “{click.format_filename(project)}”"
        raise click.BadParameter(message, param_hint="--project")
    return Path(project)


def _given() -> list[tuple[str, str]]:
    """The key and the written name of each parameter on the command line."""
    context = click.get_current_context()
    return [
        (each.name, each.opts[0] if isinstance(each, click.Option) else each.human_readable_name)
        for each in context.command.params
        if each.name and context.get_parameter_source(each.name) is ParameterSource.COMMANDLINE
    ]
