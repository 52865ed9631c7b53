"""Turns a reply that keeps changing into deltas."""

import asyncio
from collections.abc import Callable, Sequence

from roundtable.calls import Reply

Stream = tuple[Callable[[Reply], str], Callable[[str], None]]
"""How to read one text from the reply, and where to send what is new in it."""

REREAD_CHARS_PER_SECOND = 200_000


def pause_for(chars: int, shortest: float) -> float:
    """Each delta reads the whole reply, so a long one gets fewer: a second costs no more for it."""
    return max(shortest, chars / REREAD_CHARS_PER_SECOND)


class Feed:
    """Sends the first text at once and later text in batches.

    Shown text may prove wrong: it was reasoning, or another attempt replaces it. Then `restart`
    is called, and everything is sent again.
    """

    def __init__(
        self, streams: Sequence[Stream], restart: Callable[[], None], pause: Callable[[], float]
    ) -> None:
        self._streams = streams
        self._restart = restart
        self._pause = pause
        self._sent = [""] * len(streams)
        self._timer: asyncio.TimerHandle | None = None
        self._changed = False
        self._has_begun = False
        """Whether the current reply has had any output, even if that was taken back."""
        self._reply = Reply()

    def new_reply(self) -> Reply:
        """What has been shown stays until this reply has output of its own."""
        if self._changed:
            self._send()
        self._has_begun = False
        self._let_go()
        self._reply = Reply(on_change=self._on_change, shown_next_at=0)
        return self._reply

    def clear(self) -> None:
        """Take back what has been shown."""
        self._changed = False
        self.new_reply()
        self._send()

    def __enter__(self) -> "Feed":
        return self

    def __exit__(self, *exception: object) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None
        self._let_go()
        # Even with no new text: how a reply ends can decide what in it was thinking.
        # But a later call that gave nothing must not wipe what an earlier one has shown.
        if self._has_begun or self._reply.has_output:
            self._send()

    def _let_go(self) -> None:
        """A reply and its feed refer to each other. Left so, they and the reply's whole prompt
        would stay in memory until a full garbage collection."""
        self._reply.on_change = lambda: None

    def _on_change(self) -> None:
        self._changed = self._has_begun = self._has_begun or self._reply.has_output
        if self._timer is None:
            self._tick()

    def _tick(self) -> None:
        self._timer = None
        if self._changed:
            self._send()
            chars = len(self._reply.content) + len(self._reply.reasoning_field)
            pause, loop = pause_for(chars, self._pause()), asyncio.get_running_loop()
            # All feeds tick at multiples of the pause, so a reader gets their text in one write.
            self._reply.shown_next_at = due = (round(loop.time() / pause) + 1) * pause
            self._timer = loop.call_at(due, self._tick)

    def _send(self) -> None:
        self._changed = False
        texts = [read(self._reply) for read, _ in self._streams]
        if not all(map(str.startswith, texts, self._sent)):
            self._restart()
            self._sent = [""] * len(texts)
        for (_, send), text, sent in zip(self._streams, texts, self._sent, strict=True):
            if len(text) > len(sent):
                send(text[len(sent) :])
        self._sent = texts
