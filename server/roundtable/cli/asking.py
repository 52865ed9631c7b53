"""`roundtable ask`: one council in the terminal."""

import asyncio
import signal
from contextlib import AbstractAsyncContextManager, aclosing, suppress
from pathlib import Path

from roundtable.cli.downloads import wait_for_models
from roundtable.cli.memo import save_memo
from roundtable.cli.progress import RunProgress
from roundtable.cli.questions import put_questions
from roundtable.cli.report import print_report
from roundtable.cli.terminal import printable, say, write
from roundtable.client.prices import in_words
from roundtable.client.protocol import Client
from roundtable.client.questions import question_gate
from roundtable.client.starting import Request, estimate, start, warnings
from roundtable.errors import Refusal
from roundtable_schemas.estimates import Estimate
from roundtable_schemas.runs import Run


async def ask(
    connection: AbstractAsyncContextManager[Client],
    request: Request,
    *,
    as_json: bool,
    memo: Path | None = None,
) -> bool:
    def announce(estimated: Estimate) -> None:
        say(in_words(estimated, request.new.max_cost_usd))

    _cancel_on_sigterm()
    async with connection as client:
        offered = await wait_for_models(client)
        run = await start(client, request, announce)
        try:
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
            run = await _stopped(client, run)
            raise
        finally:
            _print(run, as_json=as_json)
        if memo:
            await save_memo(client, run, memo)
    return run.status == "completed"


async def print_estimate(
    connection: AbstractAsyncContextManager[Client], request: Request, *, as_json: bool
) -> bool:
    _cancel_on_sigterm()
    async with connection as client:
        await wait_for_models(client)
        estimated = await estimate(client, request)
    if as_json:
        write(estimated.model_dump_json(indent=2, ensure_ascii=True))
    else:
        write(printable(in_words(estimated, request.new.max_cost_usd)))
    return True


def _cancel_on_sigterm() -> None:
    """As `timeout` or a CI job ends a command. Its run would stay `running`, and block its chat."""
    task = asyncio.current_task()
    assert task
    # Only a main thread takes signals, and on Windows no loop does.
    with suppress(RuntimeError):
        task.get_loop().add_signal_handler(signal.SIGTERM, task.cancel)


def _print(run: Run, *, as_json: bool) -> None:
    try:
        if as_json:
            # ASCII is safe in any console's encoding, and carries no control character.
            write(run.model_dump_json(indent=2, ensure_ascii=True))
        else:
            print_report(run)
    finally:
        say(f"To continue this chat: --chat {run.chat_id}", "dim")


async def _stopped(client: Client, run: Run) -> Run:
    say("Stopping the run.", "yellow")
    try:
        return await client.stop(run.id)
    except Refusal as refusal:
        say(f"The run could not be stopped, and may be going on. {refusal}", "red")
        return run
