"""Claude Code, with only its tools for files, which it confines to the copy by itself."""

from pathlib import Path
from typing import Any

from roundtable.gateway.agents.answer import Answer
from roundtable.gateway.agents.failures import AgentFault
from roundtable.gateway.agents.kinds.kind import Headless, Launch
from roundtable.loose_json import dig, label

_PROMPT_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class Claude(Headless):
    name, title, vendor = "claude", "Claude Code", "Anthropic"
    needs_sandbox = False
    variables = ("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "CLAUDE_CONFIG_DIR")
    withheld = (".claude", ".env", "bunfig.toml")

    def prepare(self, launch: Launch) -> None:
        tools = "Read,Grep,Glob,Edit,Write" if launch.place.is_writable else "Read,Grep,Glob"
        launch.command += [
            *("--print", "--output-format=stream-json", "--verbose", "--include-partial-messages"),
            *("--restricted", f"--tools={tools}", "--permission-mode=dontAsk"),
            *("--safe-mode", "--strict-mcp-config", "--disable-slash-commands"),
            "--no-session-persistence",
        ]
        if launch.place.is_writable:
            # A rule for Edit holds for Write too. These paths start at the copy.
            refused = ",".join(f"Edit(./**/{name})" for name in launch.place.withheld)
            launch.command += ["--allowed-tools=Edit(./**)", f"--disallowed-tools={refused}"]
        launch.env |= {
            # Otherwise an `@path` in the prompt pulls that file in.
            "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }
        launch.login += [launch.home("CLAUDE_CONFIG_DIR", ".claude"), Path.home() / ".claude.json"]

    def read(self, frame: dict[str, Any], answer: Answer) -> None:
        match frame:
            case {"type": "stream_event", "event": event}:
                _read_event(event, answer)
            case {"type": "assistant" | "user", "message": {"content": list(blocks)}}:
                for block in blocks:
                    _read_block(block, answer)
            case {"subtype": "api_retry", "error": "authentication_failed", "attempt": 3}:
                # It would go on trying a refused key for minutes.
                raise AgentFault("AGENT_LOGGED_OUT")
            case {"type": "result"}:
                _read_result(frame, answer)


def _read_event(event: Any, answer: Answer) -> None:
    match event:
        case {"type": "message_start"}:
            answer.set_aside()
            answer.reply.answered_by = label(dig(event, "message.model"), 200)
            answer.add_usage([dig(event, f"message.usage.{name}") for name in _PROMPT_TOKENS], [])
        case {"type": "message_delta"}:
            answer.add_usage([], [dig(event, "usage.output_tokens")])
        case {"type": "content_block_delta"}:
            answer.say(dig(event, "delta.text"))
            answer.think(dig(event, "delta.thinking"))


def _read_block(block: Any, answer: Answer) -> None:
    match block:
        case {"type": "tool_use", "id": id_, "name": tool}:
            answer.use(id_, tool, block.get("input"))
        case {"type": "tool_result", "tool_use_id": id_}:
            answer.end_use(id_, failed=bool(block.get("is_error")))


def _read_result(frame: dict[str, Any], answer: Answer) -> None:
    if isinstance(usage := frame.get("usage"), dict):
        # The totals replace the counts so far, which serve a call that is stopped.
        answer.reply.prompt_tokens = answer.reply.completion_tokens = None
        prompt = [usage.get(name) for name in _PROMPT_TOKENS]
        answer.add_usage(prompt, [usage.get("output_tokens")], frame.get("total_cost_usd"))
    result = frame.get("result")
    # When it is logged out, the subtype is still `success`.
    if frame.get("is_error") or frame.get("subtype") != "success":
        raise AgentFault("AGENT_FAILED", str(result or dig(frame, "errors.0") or ""))
    answer.replace(result if isinstance(result, str) else "")
    answer.finish(cut_off=frame.get("stop_reason") == "max_tokens")
