"""Any command that reads a prompt, writes an answer and exits."""

import codecs
import re

from roundtable.gateway.agents.conversation import Conversation
from roundtable.gateway.agents.failures import AgentFault
from roundtable.gateway.agents.kinds.kind import Kind, Launch
from roundtable.gateway.reading import MAX_REPLY_CHARS

_TO_FIRST_COLUMN = re.compile(r"\r|\x1b\[[01]?G")
_ERASED = re.compile(r"\x1b\[2K|(?:\r|\x1b\[[01]?G)\x1b\[0?K")
_ESCAPE = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]?"  # colours and the cursor
    r"|\x1b[\]PX^_][^\x07\x1b]*"  # titles and links, up to what ends them
    r"|\x1b[ -/]*[0-~]?"
    r"|[\x00-\x08\x0b-\x1f\x7f-\x9f]"
)


class Plain(Kind):
    name, title = "command", "Command"
    window = 32_000
    reads_files = False
    """It may, but many commands read only their input."""

    async def converse(self, talk: Conversation, prompt: str, launch: Launch) -> None:
        talk.send(prompt, last=True)
        decoder = codecs.getincrementaldecoder("utf-8-sig")(errors="replace")
        ended = unended = ""
        async for chunk in talk.chunks():
            *lines, unended = (unended + decoder.decode(chunk)).split("\n")
            if len(unended) > MAX_REPLY_CHARS:
                raise AgentFault("AGENT_FLOODED")
            ended += "".join(f"{_as_shown(line)}\n" for line in lines)
            talk.answer.replace(ended + _as_shown(unended))
        text = (ended + _as_shown(unended)).rstrip()
        talk.answer.replace(text)
        if code := await talk.child.exit_code():
            raise AgentFault("AGENT_FAILED", f"{talk.errors.strip() or text} (exit code {code})")
        talk.answer.finish()


def _as_shown(line: str) -> str:
    """Without escapes, and without what a spinner has drawn over."""
    line = _ERASED.split(line)[-1]
    drawn = (_ESCAPE.sub("", _after_backspaces(each)) for each in _TO_FIRST_COLUMN.split(line))
    return ["", *filter(None, drawn)][-1]


def _after_backspaces(text: str) -> str:
    if "\b" not in text:
        return text
    kept: list[str] = []
    for character in text:
        if character == "\b":
            del kept[-1:]
        else:
            kept.append(character)
    return "".join(kept)
