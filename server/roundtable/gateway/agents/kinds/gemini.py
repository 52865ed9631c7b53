"""Gemini CLI, under a policy that leaves only its tools for the files of the copy."""

import json
import re
from typing import Any

from roundtable.gateway.agents.answer import Answer
from roundtable.gateway.agents.conversation import Conversation
from roundtable.gateway.agents.copies import Workplace
from roundtable.gateway.agents.failures import AgentFault
from roundtable.gateway.agents.kinds.kind import Headless, Launch
from roundtable.loose_json import dig, label

_POLICY = """\
[[rule]]
toolName = "*"
decision = "deny"
priority = {priority}

[[rule]]
toolName = ["read_file", "list_directory", "glob", "grep_search"]
decision = "allow"
priority = 999
"""
_EDITING = """
[[rule]]
toolName = ["write_file", "replace"]
argsPattern = {inside}
decision = "allow"
priority = 998

[[rule]]
toolName = ["write_file", "replace"]
argsPattern = {withheld}
decision = "deny"
priority = 999
"""
_MENTION = re.compile(r"(?<!\\)@(?=\S)")


class Gemini(Headless):
    name, title, vendor = "gemini", "Gemini CLI", "Google"
    needs_sandbox = False
    variables = (
        *("GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL", "GEMINI_CLI_HOME"),
        *("GOOGLE_GENAI_USE_VERTEXAI", "GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_LOCATION"),
    )
    withheld = (".gemini", ".agents", ".env", "gemini.md")

    def prepare(self, launch: Launch) -> None:
        launch.command += [
            *("--output-format=stream-json", "--skip-trust", "--approval-mode=default"),
            *("--extensions=none", "--allowed-mcp-server-names=none"),
            f"--policy={launch.file('policy.toml', _policy(launch.place))}",
        ]
        # It would otherwise start itself a second time, only to raise its memory limit.
        launch.env["GEMINI_CLI_NO_RELAUNCH"] = "true"
        launch.login.append(launch.home("GEMINI_CLI_HOME", "") / ".gemini")

    async def converse(self, talk: Conversation, prompt: str, launch: Launch) -> None:
        # It takes `@word` for a file to pull in or an agent to call, and has no switch for that.
        escaped, mentions = _MENTION.subn(r"\\@", prompt)
        note = "\nA backslash before an at sign was added in transit. Read the text without it.\n"
        escaped += note * bool(mentions)
        if launch.place.is_writable:
            escaped += "\nGive write_file and replace absolute paths. Relative ones are refused.\n"
        await super().converse(talk, escaped, launch)

    def read(self, frame: dict[str, Any], answer: Answer) -> None:
        match frame:
            case {"type": "init"}:
                answer.reply.answered_by = label(frame.get("model"), 200)
            case {"type": "message", "role": "assistant", "content": text}:
                answer.say(text)
            case {"type": "tool_use", "tool_id": id_, "tool_name": tool}:
                answer.use(id_, tool, frame.get("parameters"))
            case {"type": "tool_result", "tool_id": id_}:
                answer.end_use(id_, failed=frame.get("status") != "success")
            case {"type": "result"}:
                prompt, output = dig(frame, "stats.input_tokens"), dig(frame, "stats.output_tokens")
                answer.add_usage([prompt], [output])
                if frame.get("status") != "success":
                    raise AgentFault("AGENT_FAILED", str(dig(frame, "error.message") or ""))
                answer.finish()


def _policy(place: Workplace) -> str:
    if not place.is_writable:
        return _POLICY.format(priority=998)
    # Its workspace is wider than the copy, and has ~/.gemini/GEMINI.md. It looks for a relative
    # path all over that workspace, and decodes `%2e`. So a path must be absolute, with no `%` or
    # `..`. The patterns are RE2's, for the arguments as JSON with a NUL before each. It drops a
    # rule whose pattern has a repeated group.
    copy = re.escape(json.dumps(str(place.copy), ensure_ascii=False)[1:-1])
    names = "|".join(map(re.escape, ("..", *place.withheld)))
    inside = rf'\x00"file_path":"{copy}/[^"%\\]+"'
    withheld = rf'\x00"file_path":"[^"]*/(?i:{names})[/"]'
    return _POLICY.format(priority=997) + _EDITING.format(
        inside=json.dumps(inside, ensure_ascii=False), withheld=json.dumps(withheld)
    )
