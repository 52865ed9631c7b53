"""OpenCode, as an agent of our own definition that has only its tools for the copy's files."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from roundtable.gateway.agents.answer import Answer
from roundtable.gateway.agents.conversation import Conversation
from roundtable.gateway.agents.failures import AgentFault
from roundtable.gateway.agents.kinds.kind import Kind, Launch
from roundtable.loose_json import dig, parse_json

_CONFIG = "OPENCODE_CONFIG_CONTENT"
# An agent's rules come after those in the person's settings, and the last rule that matches wins.
_READING = {"*": "deny", "read": "allow", "grep": "allow", "glob": "allow"}
_SWITCHED_OFF = ("AUTOUPDATE", "LSP_DOWNLOAD", "PROJECT_CONFIG", "CLAUDE_CODE", "EXTERNAL_SKILLS")


class OpenCode(Kind):
    name, title, vendor = "opencode", "OpenCode", "OpenCode"
    needs_sandbox = False
    variables = (
        *(_CONFIG, "OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR", "OPENCODE_API_KEY"),
        *("OPENCODE_DISABLE_MODELS_FETCH", "OPENCODE_DISABLE_DEFAULT_PLUGINS"),
    )
    withheld = (".opencode", ".env", "bunfig.toml", "agents.md", "claude.md", "context.md")

    def prepare(self, launch: Launch) -> None:
        # Without a title, it would spend a call on making one.
        launch.command += ["run", "--format=json", "--thinking", "--pure", "--title=RoundTable"]
        launch.command.append("--agent=roundtable")
        theirs = parse_json(launch.env.get(_CONFIG, ""))
        data = launch.home("XDG_DATA_HOME", ".local/share") / "opencode"
        agent: dict[str, Any] = {"mode": "primary", "permission": _READING}
        ours = {"agent": {"roundtable": agent}, "share": "disabled", "snapshot": False}
        if launch.place.is_writable:
            agent["permission"] = _READING | _editing(launch.place.withheld, data)
            # After an edit it would start these, and they run the project's own code.
            ours |= {"formatter": False, "lsp": False}
        launch.env |= {
            _CONFIG: json.dumps((theirs if isinstance(theirs, dict) else {}) | ours),
            # Its database of sessions would otherwise keep what it has read.
            "OPENCODE_DB": ":memory:",
            **{f"OPENCODE_DISABLE_{name}": "1" for name in _SWITCHED_OFF},
        }
        launch.login += [data, launch.home("XDG_CONFIG_HOME", ".config") / "opencode"]

    async def converse(self, talk: Conversation, prompt: str, launch: Launch) -> None:
        talk.send(prompt, last=True)
        # It has no closing frame: a step that ends with `stop` may still be followed by another.
        reason = None
        async for frame in talk.frames():
            _read(frame, talk.answer)
            reason = dig(frame, "part.reason") if frame.get("type") == "step_finish" else None
        if reason in ("stop", "length"):
            talk.answer.finish(cut_off=reason == "length")


def _editing(withheld: Sequence[str], data: Path) -> dict[str, Any]:
    # Its patterns heed case, and files of instructions are named like AGENTS.md.
    names = [*withheld, *(f"{name[:-3].upper()}.md" for name in withheld if name.endswith(".md"))]
    shapes = ("{}", "{}/*", "*/{}", "*/{}/*")
    refused = {shape.format(name): "deny" for name in names for shape in shapes}
    return {
        "edit": {"*": "allow", **refused},
        # It opens this folder to every agent that does not refuse it by name.
        "external_directory": {"*": "deny", f"{data}/tool-output/*": "deny"},
    }


def _read(frame: dict[str, Any], answer: Answer) -> None:
    match frame:
        case {"type": "step_start"}:
            answer.set_aside()
        case {"type": "text", "part": {"text": text}}:
            answer.say(text)
        case {"type": "reasoning", "part": {"text": text}}:
            answer.think(f"{text}\n\n")
        case {"type": "tool_use", "part": {"callID": id_, "tool": tool, "state": state}}:
            answer.use(id_, tool, dig(state, "input"))
            answer.end_use(id_, failed=dig(state, "status") != "completed")
        case {"type": "step_finish", "part": part}:
            prompt = [
                dig(part, f"tokens.{name}") for name in ("input", "cache.read", "cache.write")
            ]
            output = [dig(part, f"tokens.{name}") for name in ("output", "reasoning")]
            answer.add_usage(prompt, output, dig(part, "cost"))
        case {"type": "error"}:
            said = dig(frame, "error.data.message") or dig(frame, "error.name")
            raise AgentFault("AGENT_FAILED", str(said or ""))
