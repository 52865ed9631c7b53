"""`roundtable ask`: one council in the terminal."""

import asyncio
import shlex
from contextlib import AbstractAsyncContextManager, aclosing
from dataclasses import dataclass
from pathlib import Path

from roundtable.cli import exits, projects
from roundtable.cli.downloads import wait_for_models
from roundtable.cli.outputs import remove_sarif, save_memo, save_sarif
from roundtable.cli.progress import RunProgress
from roundtable.cli.questions import put_questions
from roundtable.cli.report import print_report
from roundtable.cli.stopping import cancel_on_sigterm, stopped
from roundtable.cli.terminal import printable, say, write
from roundtable.cli.verdict import conclude
from roundtable.client.prices import in_full, in_words
from roundtable.client.protocol import Client, Folder
from roundtable.client.questions import question_gate
from roundtable.client.starting import (
    NoChanges,
    Request,
    estimate,
    start,
    warnings,
)
from roundtable.exports.sarif import sarif, sarif_of_no_changes
from roundtable_schemas.briefs import Severity
from roundtable_schemas.estimates import Estimate
from roundtable_schemas.runs import Run


@dataclass(frozen=True)
class Outputs:
    as_json: bool
    memo: Path | None
    sarif: Path | None


async def ask(
    connection: AbstractAsyncContextManager[Client],
    request: Request,
    outputs: Outputs,
    fail_on: Severity | None,
) -> int:
    """Returns the exit code."""

    def announce(estimated: Estimate) -> None:
        say(in_words(estimated, request.new.max_cost_usd))

    cancel_on_sigterm()
    if outputs.sarif:
        remove_sarif(outputs.sarif)
    async with connection as client:
        offered = await wait_for_models(client)
        try:
            run = await start(client, request, announce, projects.say_snapshot)
        except NoChanges:
            if not request.needs_findings:
                raise
            return _pass_without_a_run(outputs)
        try:
            if run.project and not request.folder:
                projects.say_earlier_snapshot(run.project)
            for file in run.attachments:
                say(f"Attached {file.name}, about {file.tokens:,} tokens.")
            for warning in warnings(run, offered):
                say(warning, "yellow")
            # The stream may show the run at its gate again, before it shows the answer.
            answered: set[str] = set()
            with RunProgress() as progress:
                async with aclosing(client.follow(run.id)) as states:
                    async for run in states:
                        progress.show(run)
                        if (gate := question_gate(run)) and gate.key not in answered:
                            answered.add(gate.key)
                            with progress.paused():
                                await put_questions(client, run, gate)
        except asyncio.CancelledError:
            # Ctrl-C or SIGTERM: what has been paid for is kept, and printed.
            run = await stopped(client, run)
            raise
        finally:
            _put_out(run, outputs, request.folder)
        if outputs.memo:
            await save_memo(client, run, outputs.memo)
    return conclude(run, fail_on, needs_findings=request.needs_findings)


async def print_estimate(
    connection: AbstractAsyncContextManager[Client], request: Request, *, as_json: bool
) -> bool:
    cancel_on_sigterm()
    async with connection as client:
        await wait_for_models(client)
        estimated = await estimate(client, request, projects.say_snapshot)
    write_estimate(estimated, request, as_json=as_json)
    return True


def write_estimate(estimated: Estimate, request: Request, *, as_json: bool) -> None:
    if as_json:
        write(estimated.model_dump_json(indent=2, ensure_ascii=True))
    else:
        write(printable(in_full(estimated, request.new.max_cost_usd)))


def _pass_without_a_run(outputs: Outputs) -> int:
    """A job that checks each push must not fail, or pay, when a push changes nothing."""
    why = "Nothing has changed, so there is nothing to review. No model was called."
    if outputs.as_json:
        write("null")
    if outputs.sarif:
        save_sarif(outputs.sarif, sarif_of_no_changes(why))
    say(why, "bold")
    return exits.OK


def _put_out(run: Run, outputs: Outputs, folder: Folder | None) -> None:
    """Also of a run that failed, was stopped or was lost sight of."""
    path = projects.from_here(folder.path) if folder else Path()
    try:
        if outputs.as_json:
            # ASCII is safe in any console's encoding, and carries no control character.
            write(run.model_dump_json(indent=2, ensure_ascii=True))
        else:
            print_report(run, path)
        if outputs.sarif:
            save_sarif(outputs.sarif, sarif(run, "" if path.is_absolute() else path.as_posix()))
    finally:
        flags = ["--chat", run.chat_id]
        if folder:
            flags += ["--project", str(path), *(["--diff", folder.diff] if folder.diff else [])]
        say(f"To continue this chat: {shlex.join(flags)}", "dim")
