"""A run as OpenAI's completion, or as the chunks of one."""

import json
from dataclasses import dataclass
from typing import Any

from roundtable.completions.reply import chat_url
from roundtable_schemas.runs import Run

DONE = b"data: [DONE]\n\n"
PIECE_CHARS = 2_000
"""Some clients limit the length of a line. Escaped, a piece is still under 32 KiB."""


@dataclass(frozen=True)
class Completion:
    model: str
    run: Run
    """As it began."""
    site_url: str
    include_usage: bool

    def whole(self, ended: Run, text: str) -> dict[str, Any]:
        message = {"role": "assistant", "content": text, "refusal": None}
        choice = _choice(_finish_reason(ended), message=message)
        totals = {"usage": _usage(ended), **self._about(ended)}
        return self._head("chat.completion") | {"choices": [choice], **totals}

    def opening(self) -> bytes:
        return self._chunk({"role": "assistant", "content": ""})

    def progress(self, lines: list[str]) -> bytes:
        """A chunk even with no lines: relays drop comments, and their clients would time out."""
        said = "".join(f"{line}\n\n" for line in lines)
        return self._chunk({"reasoning_content": said} if said else {})

    def closing(self, ended: Run, text: str) -> bytes:
        pieces = (text[at : at + PIECE_CHARS] for at in range(0, len(text), PIECE_CHARS))
        chunks = [self._chunk({"content": piece}) for piece in pieces]
        chunks.append(self._chunk({}, _finish_reason(ended), **self._about(ended)))
        if self.include_usage:
            chunks.append(self._chunk({}, choices=[], usage=_usage(ended)))
        return b"".join([*chunks, DONE])

    def _chunk(self, delta: dict[str, str], finish_reason: str | None = None, **more: Any) -> bytes:
        chunk = self._head("chat.completion.chunk")
        chunk["choices"] = [_choice(finish_reason, delta=delta)]
        if self.include_usage:
            chunk["usage"] = None
        return frame(chunk | more)

    def _head(self, kind: str) -> dict[str, Any]:
        id_, created = f"chatcmpl-{self.run.id}", int(self.run.created_at.timestamp())
        return {"id": id_, "object": kind, "created": created, "model": self.model}

    def _about(self, run: Run) -> dict[str, Any]:
        place = {"chat_id": run.chat_id, "run_id": run.id, "url": chat_url(self.site_url, run)}
        return {"roundtable": place | {"hits": run.usage.hits, "cost_usd": run.usage.cost_usd}}


def frame(data: dict[str, Any]) -> bytes:
    """In ASCII, because many clients' line readers also split at U+2028."""
    return f"data: {json.dumps(data)}\n\n".encode()


def _choice(finish_reason: str | None, **said: Any) -> dict[str, Any]:
    return {"index": 0, **said, "logprobs": None, "finish_reason": finish_reason}


def _finish_reason(run: Run) -> str:
    return "length" if any(each.code == "RESULT_CUT_OFF" for each in run.notices) else "stop"


def _usage(run: Run) -> dict[str, int]:
    tokens = run.usage.model_dump(include={"prompt_tokens", "completion_tokens"})
    return tokens | {"total_tokens": sum(tokens.values())}
