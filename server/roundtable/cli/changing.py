"""`roundtable change`: follows a change in the terminal, and puts its gates to the person."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, aclosing, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from roundtable.cli import asking, exits, keyboard
from roundtable.cli.approving import put_gate
from roundtable.cli.change_progress import ChangeProgress
from roundtable.cli.change_report import exit_code, report_lines
from roundtable.cli.change_requests import ChangeRequest, change_to_resume, unknown_decision
from roundtable.cli.downloads import wait_for_models
from roundtable.cli.outputs import save_patch, save_report
from roundtable.cli.stopping import cancel_on_sigterm, stopped
from roundtable.cli.terminal import is_piped, say, write, write_lines
from roundtable.client.changes import approval_gate
from roundtable.client.prices import in_words
from roundtable.client.protocol import Client
from roundtable.client.starting import estimate, start, warnings
from roundtable.errors import Refusal
from roundtable.provenance.revisions import final_revision, patch_of
from roundtable_schemas.estimates import Estimate
from roundtable_schemas.runs import ACTIVE_STATUSES, Run

Connection = AbstractAsyncContextManager[Client]


@dataclass(frozen=True)
class Outputs:
    as_json: bool
    report: Path | None
    patch: Path | None


async def begin(connection: Connection, request: ChangeRequest, outputs: Outputs) -> int:
    """Returns the exit code, as the other two do."""

    def announce(estimated: Estimate) -> None:
        say(in_words(estimated, request.new.max_cost_usd))

    async with _connected(connection) as client:
        resolved = await request.resolved(client)
        offered, folder = await wait_for_models(client), await _folder(client)
        run = await start(client, resolved, announce)
        for warning in warnings(run, offered):
            say(warning, "yellow")
        return await _see_through(client, run, folder, ChangeProgress(), outputs)


async def resume(
    connection: Connection, run_id: str, folders: Sequence[Path], outputs: Outputs
) -> int:
    async with _connected(connection) as client:
        run, folder = await change_to_resume(client, run_id, folders), await _folder(client)
        if run.status in ACTIVE_STATUSES:
            await wait_for_models(client)
            await client.recover(run.id)
        return await _see_through(client, run, folder, ChangeProgress(since=run), outputs)


async def print_estimate(connection: Connection, request: ChangeRequest, *, as_json: bool) -> int:
    async with _connected(connection) as client:
        resolved = await request.resolved(client)
        await wait_for_models(client)
        asking.write_estimate(await estimate(client, resolved), resolved, as_json=as_json)
    return exits.OK


@asynccontextmanager
async def _connected(connection: Connection) -> AsyncIterator[Client]:
    cancel_on_sigterm()
    async with connection as client:
        try:
            yield client
        except Refusal as refusal:
            if refusal.code == "UNKNOWN_DECISION":
                raise await unknown_decision(client) from None
            raise


async def _folder(client: Client) -> Path | None:
    """The repository, if it is on this machine."""
    return next((each.path for each in await client.repositories()), None)


async def _see_through(
    client: Client, run: Run, folder: Path | None, progress: ChangeProgress, outputs: Outputs
) -> int:
    # The stream may show the run at its gate again, before it shows the answer.
    seen: set[str] = set()
    try:
        # First of all, since a command that is killed can say nothing more.
        if run.status in ACTIVE_STATUSES:
            say(f"If this command is cut off: {client.resume_command(run)}", "dim")
        with progress:
            async with aclosing(client.follow(run.id)) as states:
                async for run in states:
                    progress.show(run)
                    if (gate := approval_gate(run)) and gate.key not in seen:
                        run = await client.with_base_now(run)
                        if not keyboard.is_attended():
                            say("There is no terminal to answer on.", "yellow")
                            break
                        seen.add(gate.key)
                        with progress.paused():
                            if not await put_gate(client, run, gate):
                                break
    except asyncio.CancelledError:
        run = await stopped(client, run)
        raise
    finally:
        is_on_screen = bool(run.gate and run.gate.key in seen) and not is_piped()
        if outputs.as_json:
            write(run.model_dump_json(indent=2, ensure_ascii=True))
        elif not is_on_screen:
            write_lines(report_lines(run, folder))
        if run.status in ACTIVE_STATUSES:
            _say_how_to_go_on(client, run)
    await _save(client, run, outputs)
    return exit_code(run)


def _say_how_to_go_on(client: Client, run: Run) -> None:
    waits = f"The {gate.kind} waits for you. " if (gate := approval_gate(run)) else ""
    say(f"{waits}To go on, run this in a terminal:", "bold")
    say(f"  {client.resume_command(run)}")
    if page := client.page_of(run):
        say(f"Or open {page}")


async def _save(client: Client, run: Run, outputs: Outputs) -> None:
    if outputs.patch:
        if revision := run.change and final_revision(run.change):
            save_patch(outputs.patch, patch_of(revision.files))
        else:
            say("--save-patch wrote nothing: there is no patch of the whole change.", "yellow")
    if outputs.report:
        await save_report(client, run, outputs.report)
