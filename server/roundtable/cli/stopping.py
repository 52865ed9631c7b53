"""Ends the run of a command that is interrupted."""

import asyncio
import signal
from contextlib import suppress

from roundtable.cli.terminal import say
from roundtable.client.protocol import Client
from roundtable.errors import Refusal
from roundtable_schemas.runs import Run


def cancel_on_sigterm() -> None:
    """As `timeout` or a CI job ends a command. Its run would stay `running`, and block its chat."""
    task = asyncio.current_task()
    assert task
    # Only a main thread takes signals, and on Windows no loop does.
    with suppress(RuntimeError):
        task.get_loop().add_signal_handler(signal.SIGTERM, task.cancel)


async def stopped(client: Client, run: Run) -> Run:
    say("Stopping the run.", "yellow")
    try:
        return await client.stop(run.id)
    except Refusal as refusal:
        say(f"The run could not be stopped, and may be going on. {refusal}", "red")
        return run
