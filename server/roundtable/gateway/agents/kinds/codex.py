"""Codex. It reads through a shell, so that tool stays, inside two sandboxes.

Ours confines the program. Its own confines the model's commands, and keeps them from the network
and from the login, both of which the program needs.
"""

import json
from pathlib import Path
from typing import Any

from roundtable.gateway.agents.answer import Answer
from roundtable.gateway.agents.failures import AgentFault
from roundtable.gateway.agents.kinds.kind import Headless, Launch
from roundtable.loose_json import dig

_SETTINGS = (
    'approval_policy="never"',
    'web_search="disabled"',
    'shell_environment_policy.inherit="core"',
    "project_doc_max_bytes=0",
    "notify=[]",
    *(
        f"features.{name}=false"
        for name in ("apps", "plugins", "hooks", "multi_agent", "daemon_auto_start")
    ),
)
_TOOL_NAMES = {"command_execution": "Run", "file_change": "Edit"}
_REQUIREMENTS = Path("/etc/codex/requirements.toml")


class Codex(Headless):
    name, title, vendor = "codex", "Codex", "OpenAI"
    variables = ("CODEX_API_KEY", "CODEX_HOME")
    withheld = (".codex", ".agents")

    def prepare(self, launch: Launch) -> None:
        place = launch.place
        access = dict.fromkeys([":minimal", place.copy, *launch.installation.paths], "read")
        if place.is_writable:
            # It keeps .git, .codex and .agents in a writable folder read-only by itself.
            access[place.copy] = "write"
        rules = ",".join(
            f'{json.dumps(str(path), ensure_ascii=False)}="{what}"' for path, what in access.items()
        )
        permissions = (
            'default_permissions="roundtable"',
            f"permissions.roundtable.filesystem={{{rules}}}",
        )
        launch.command += [
            *("exec", "--json", "--ephemeral", "--ignore-rules", "--skip-git-repo-check"),
            *(f"--config={setting}" for setting in (*_SETTINGS, *permissions)),
        ]
        # The whole folder: it renews its token by replacing the file, which a mount would refuse.
        launch.login.append(launch.home("CODEX_HOME", ".codex"))
        launch.installation.paths += _REQUIREMENTS.parent.glob("*")
        if not _REQUIREMENTS.exists():
            # No flag switches off the person's MCP servers. An empty list of allowed ones does.
            launch.stand_ins[_REQUIREMENTS] = launch.file("requirements.toml", "[mcp_servers]\n")

    def read(self, frame: dict[str, Any], answer: Answer) -> None:
        # Frames and items of the type `error` are mere warnings.
        match frame:
            case {"type": "item.started" | "item.completed", "item": item}:
                _read_item(item, answer, has_ended=frame["type"] == "item.completed")
            case {"type": "turn.failed"}:
                raise AgentFault("AGENT_FAILED", str(dig(frame, "error.message") or ""))
            case {"type": "turn.completed"}:
                prompt, output = dig(frame, "usage.input_tokens"), dig(frame, "usage.output_tokens")
                answer.add_usage([prompt], [output])
                answer.finish()


def _read_item(item: Any, answer: Answer, *, has_ended: bool) -> None:
    match item:
        case {"type": "agent_message", "text": text} if has_ended:
            answer.set_aside()
            answer.say(text)
        case {"type": "reasoning", "text": text} if has_ended:
            answer.think(f"{text}\n\n")
        case {"type": "command_execution" | "file_change" | "mcp_tool_call" as tool, "id": id_}:
            subject = dig(item, "changes.0") if tool == "file_change" else item
            answer.use(id_, _TOOL_NAMES.get(tool, tool), subject)
            if has_ended:
                answer.end_use(id_, failed=item.get("status") != "completed")
