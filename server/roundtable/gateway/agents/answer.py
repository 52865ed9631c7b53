"""Gathers what an agent says and does into the reply."""

import time
from pathlib import Path
from typing import Any

from roundtable.calls import Reply
from roundtable.gateway.agents.failures import AgentFault
from roundtable.gateway.reading import MAX_REPLY_CHARS
from roundtable.loose_json import amount, count, dig
from roundtable_schemas.base import clean_text
from roundtable_schemas.turns import Search

MAX_USES = 100
MAX_QUERY_CHARS = 200
_SUBJECTS = ("pattern", "command", "file_path", "filePath", "dir_path", "path")


class Answer:
    """It takes values as they come out of a program's JSON, whatever their type."""

    def __init__(self, reply: Reply, copy: Path, secrets: list[str]) -> None:
        self.reply = reply
        self._copy = str(copy)
        self._secrets = secrets
        self._text = self._thoughts = ""
        self._places: dict[str, int] = {}

    def say(self, text: Any) -> None:
        if isinstance(text, str):
            self.replace(self._text + text)

    def replace(self, text: str) -> None:
        if len(text) > MAX_REPLY_CHARS:
            raise AgentFault("AGENT_FLOODED")
        self._text = text

    def think(self, text: Any) -> None:
        if isinstance(text, str):
            self._thoughts += text[: MAX_REPLY_CHARS - len(self._thoughts)]

    def set_aside(self) -> None:
        """More work follows, so what it has said so far was not its answer."""
        if self._text.strip():
            self.think(f"{self._text}\n\n")
        self._text = ""

    def use(self, id_: Any, tool: Any, arguments: Any = None) -> None:
        """Begins a use of a tool, or describes one that has begun."""
        if str(id_) not in self._places:
            self.set_aside()
            if len(self._places) >= MAX_USES:
                return
            self._places[str(id_)] = len(self._places)
            self.reply.agent_uses.append(Search(tool="agent", query=""))
        subject = str(next(filter(None, (dig(arguments, name) for name in _SUBJECTS)), ""))
        words = self._relative(str(tool) if subject in str(tool) else f"{tool} {subject}")
        self._change_use(id_, query=clean_text(" ".join(words[:MAX_QUERY_CHARS].split())))

    def end_use(self, id_: Any, *, failed: bool) -> None:
        self._change_use(id_, status="failed" if failed else "completed")

    def add_usage(self, prompt: list[Any], completion: list[Any], usd: Any = None) -> None:
        """Each list holds the counts that add up to that side's tokens."""
        reply = self.reply
        for side, counts in (("prompt_tokens", prompt), ("completion_tokens", completion)):
            if known := [each for each in map(count, counts) if each is not None]:
                setattr(reply, side, count(sum(known) + (getattr(reply, side) or 0)))
        # A program gives 0 for a model whose price it does not know.
        if cost := amount(usd):
            reply.cost_usd = round(cost + (reply.cost_usd or 0), 8)

    def finish(self, *, cut_off: bool = False) -> None:
        self.reply.finish_reason = "length" if cut_off else "stop"

    def publish(self) -> None:
        reply = self.reply
        reply.content, reply.reasoning_field = map(self._relative, (self._text, self._thoughts))
        if reply.has_output:
            reply.first_token_at = reply.first_token_at or time.monotonic()
        reply.on_change()

    def close(self) -> None:
        """A use that is still open will never end."""
        for id_, place in self._places.items():
            if self.reply.agent_uses[place].status == "searching":
                self.end_use(id_, failed=True)
        self.publish()

    def without_secrets(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[key]")
        return text

    def _change_use(self, id_: Any, **changes: str) -> None:
        if (place := self._places.get(str(id_))) is not None:
            uses = self.reply.agent_uses
            uses[place] = uses[place].model_copy(update=changes)

    def _relative(self, text: str) -> str:
        return self.without_secrets(text).replace(f"{self._copy}/", "").replace(self._copy, ".")
