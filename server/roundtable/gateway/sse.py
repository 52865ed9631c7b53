"""Parses server-sent events from bytes.

The HTTP clients' line readers also split at U+2028 and U+0085, which breaks JSON that holds
them, and OpenAI's typed stream gives up at the first frame with an error in it.
"""

import msgspec

MAX_FRAME_BYTES = 4_000_000
WHOLE_BODY = ":whole"
"""The event of a reply that was not streamed."""


class FrameTooLarge(Exception):
    pass


class Frame(msgspec.Struct, frozen=True, gc=False):
    event: str
    data: str


class FrameParser:
    def __init__(self) -> None:
        self._line = bytearray()
        self._after_cr = False
        self._event = ""
        self._data: list[bytes] = []
        self._size = 0

    def feed(self, chunk: bytes) -> list[Frame]:
        if not chunk:
            return []
        if frames := self._plain_frames(chunk):
            return frames
        # A CRLF that is split across two packets is one line end, not two.
        fresh = chunk.removeprefix(b"\n") if self._after_cr else chunk
        self._after_cr = chunk.endswith(b"\r")
        lines = fresh.splitlines()
        unfinished = lines.pop() if lines and not chunk.endswith((b"\r", b"\n")) else b""
        if lines:
            lines[0] = bytes(self._line) + lines[0]
            self._line.clear()
        self._line += unfinished
        frames = [frame for line in lines if (frame := self._read(line))]
        if self._size + len(self._line) > MAX_FRAME_BYTES:
            raise FrameTooLarge
        return frames

    def finish(self) -> list[Frame]:
        """Some servers leave out the blank line after their last frame."""
        return self.feed(b"\n\n\n")

    def _plain_frames(self, chunk: bytes) -> list[Frame]:
        """A short cut for nearly every chunk: whole frames, each of one line of data."""
        midway = self._line or self._data or self._event or self._after_cr
        if midway or b"\r" in chunk or len(chunk) > MAX_FRAME_BYTES:
            return []
        if not (chunk.startswith(b"data: ") and chunk.endswith(b"\n\n")):
            return []
        data = chunk[6:-2].split(b"\n\ndata: ")
        if b"\n" in b"".join(data):
            return []
        return [Frame("", each.decode("utf-8", "replace")) for each in data]

    def _read(self, line: bytes) -> Frame | None:
        if not line:
            data, event = self._data, self._event
            self._data, self._event, self._size = [], "", 0
            return Frame(event, b"\n".join(data).decode(errors="replace")) if data else None
        field, _, value = line.removeprefix(b"\xef\xbb\xbf").partition(b":")
        if field == b"data":
            self._data.append(value.removeprefix(b" "))
            self._size += len(line)
        elif field == b"event":
            self._event = value.strip().decode(errors="replace")
        return None
