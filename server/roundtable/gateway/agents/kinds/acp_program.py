"""Any program that speaks the Agent Client Protocol.

Asking for permission is optional in that protocol, so it is the sandbox that confines one.
"""

import asyncio
import importlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

from roundtable.gateway.agents.answer import Answer
from roundtable.gateway.agents.conversation import Conversation
from roundtable.gateway.agents.failures import AgentFault
from roundtable.gateway.agents.kinds.kind import Kind, Launch
from roundtable.loose_json import dig

_AUTHENTICATION_REQUIRED = -32000
_SETTINGS = (".git", ".agents", ".claude", ".codex", ".gemini", ".opencode")
"""The folders from which well-known programs take their hooks and permissions."""


class AcpProgram(Kind):
    name, title = "acp", "ACP"

    async def converse(self, talk: Conversation, prompt: str, launch: Launch) -> None:
        # The import takes most of a second.
        await asyncio.to_thread(importlib.import_module, "acp")
        import acp
        from acp.schema import TextContentBlock

        pipes = _Pipes(talk)
        client = _Client(pipes.calls, launch)
        try:
            async with acp.connect_to_agent(cast(acp.Client, client), pipes) as agent:
                await agent.initialize(acp.PROTOCOL_VERSION)
                session = await agent.new_session(cwd=str(launch.place.copy), mcp_servers=[])
                text = TextContentBlock(type="text", text=prompt)
                result = await agent.prompt(session.session_id, [text])
        except acp.RequestError as error:
            code = "AGENT_LOGGED_OUT" if error.code == _AUTHENTICATION_REQUIRED else "AGENT_FAILED"
            raise AgentFault(code, f"{error} {error.data or ''}") from None
        except ConnectionError:
            raise pipes.fault or AgentFault("AGENT_FAILED") from None
        except ValueError:
            raise AgentFault("AGENT_FAILED", "Its reply does not follow the protocol.") from None
        if usage := result.usage:
            talk.answer.add_usage([usage.input_tokens], [usage.output_tokens])
        if result.stop_reason not in ("end_turn", "max_tokens"):
            raise AgentFault("AGENT_FAILED", result.stop_reason)
        talk.answer.finish(cut_off=result.stop_reason == "max_tokens")


class _Client:
    """It offers neither files nor a terminal."""

    def __init__(self, calls: Mapping[str, dict[str, Any]], launch: Launch) -> None:
        self._calls = calls
        self._launch = launch

    async def request_permission(
        self, session_id: str, tool_call: Any, options: list[Any], **_: Any
    ) -> dict[str, Any]:
        call = self._calls.get(tool_call.tool_call_id, {}) | _described(tool_call.model_dump())
        wanted = "allow_once" if self._allows(call) else "reject_once"
        for option in options:
            if option.kind == wanted:
                return {"outcome": {"outcome": "selected", "optionId": option.option_id}}
        return {"outcome": {"outcome": "cancelled"}}

    def _allows(self, call: dict[str, Any]) -> bool:
        if call.get("kind") in ("read", "search"):
            return self._launch.is_sandboxed
        paths = [*call.get("locations", []), *call.get("content", [])]
        edits = call.get("kind") in ("edit", "delete", "move") and self._launch.place.is_writable
        return edits and bool(paths) and all(map(self._may_edit, paths))

    def _may_edit(self, path: str) -> bool:
        copy = self._launch.place.copy
        real = Path(os.path.realpath(copy / path.replace("\0", "")))
        if copy not in real.parents:
            return False
        return not any(name.lower() in _SETTINGS for name in real.relative_to(copy).parts)


def _described(call: Any) -> dict[str, Any]:
    """The kind and the paths of a tool call, as far as this message gives them."""
    fields = {"kind": dig(call, "kind")}
    for name in ("locations", "content"):
        if isinstance(items := dig(call, name), list):
            fields[name] = [path for item in items if isinstance(path := dig(item, "path"), str)]
    return {name: value for name, value in fields.items() if value}


class _Pipes:
    """The library's transport, under our limits.

    Updates are read here, since the library would log the text of one that it does not know.
    """

    def __init__(self, talk: Conversation) -> None:
        self._talk = talk
        self._frames = talk.frames()
        self.fault: AgentFault | None = None
        self.calls: dict[str, dict[str, Any]] = {}
        """The tool calls so far, by ID. A request for permission may give only the ID."""

    async def send(self, message: dict[str, Any]) -> None:
        self._talk.send(f"{json.dumps(message)}\n")

    async def receive(self) -> dict[str, Any] | None:
        try:
            async for frame in self._frames:
                if "id" in frame:
                    return frame
                if frame.get("method") == "session/update":
                    _read(update := dig(frame, "params.update"), self._talk.answer)
                    if described := _described(update):
                        self.calls.setdefault(str(dig(update, "toolCallId")), {}).update(described)
        except AgentFault as fault:
            self.fault = fault
        return None

    async def close(self) -> None:
        self._talk.send("", last=True)


def _read(update: Any, answer: Answer) -> None:
    match update:
        case {"sessionUpdate": "agent_message_chunk"}:
            answer.say(dig(update, "content.text"))
        case {"sessionUpdate": "agent_thought_chunk"}:
            answer.think(dig(update, "content.text"))
        case {"sessionUpdate": "tool_call" | "tool_call_update" as what, "toolCallId": id_}:
            if what == "tool_call" or update.get("rawInput"):
                title = update.get("title") or update.get("kind") or "A tool"
                answer.use(id_, title, update.get("rawInput"))
            if update.get("status") in ("completed", "failed"):
                answer.end_use(id_, failed=update["status"] == "failed")
        case {"sessionUpdate": "usage_update", "cost": {"currency": "USD", "amount": so_far}}:
            answer.reply.cost_usd = None
            answer.add_usage([], [], so_far)
