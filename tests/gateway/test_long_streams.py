"""A reply of many chunks is read in batches, and loses nothing between them."""

import asyncio
import threading

import pytest

from roundtable.calls import Call, Message, Reply
from tests.scripted.gateway import Raw, Say, delta
from tests.support.site import eventually

TEXT = "Four words, then more. " * 16


async def test_a_long_reply_is_whole_with_its_usage(ask):
    reply, failure = await ask(Say(TEXT, chunk=1, delay=0.0001))

    assert (reply.content, reply.completion_tokens, failure) == (TEXT, 20, None)


@pytest.mark.parametrize("then", ["close", "cut"])
async def test_a_long_reply_that_breaks_keeps_its_text(ask, then):
    reply, failure = await ask(Raw(b"".join(delta(content=each) for each in TEXT), then))

    assert (reply.content, failure.code) == (TEXT, "STREAM_INTERRUPTED")


async def test_a_call_follows_a_long_one_that_was_stopped(gateway, open_router):
    hold, stopped, following = threading.Event(), Reply(), Reply()
    gateway.on(Say(TEXT, chunk=1, hold=hold))
    backend = (await open_router()).backend("alpha")
    call = Call("alpha", (Message("user", "Hi"),), 100)
    first = asyncio.create_task(backend.complete(call, stopped))
    await eventually(lambda: stopped.content == TEXT)

    first.cancel()
    with pytest.raises(asyncio.CancelledError):
        await first
    hold.set()
    await backend.complete(call, following)

    assert (following.content, following.finish_reason) == (TEXT, "stop")
