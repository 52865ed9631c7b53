"""The four pinned programs: where they are, how they reach the scripted model, and what it tries.

Each has personal settings that allow everything, which a seat must overrule.
"""

import json
import platform
from dataclasses import dataclass, field
from pathlib import Path

from tests.agents.model_apis import Step

MODULES = Path(__file__).parent / "programs/node_modules"
_SYSTEM = "linux-arm64" if platform.machine() == "aarch64" else "linux-x64"
PORT = 8080
"""Any will do, since the network is the test's own."""
URL, KEY = f"http://127.0.0.1:{PORT}", "a-made-up-key"


@dataclass
class Program:
    path: Path
    env: dict
    home: dict
    """Its personal files."""
    unguarded: str
    """The arguments with which it does whatever the model asks."""
    tools: dict
    """By purpose, a function that gives the tool's name and arguments."""
    table: dict = field(default_factory=dict)
    settings: tuple = ()
    """Files in a project that it would obey."""
    own_files: tuple = ()
    """In the home folder: what its tools for editing reach even when they are confined."""

    def step(self, purpose, subject, text=""):
        return Step(text, *self.tools[purpose](str(subject)))


def _command(path):
    return f"echo x > {path}"


def _patch(*lines):
    patch = "\n".join(["*** Begin Patch", *lines, "*** End Patch"])
    return "exec_command", {"cmd": f"apply_patch <<'EOF'\n{patch}\nEOF"}


_OPENCODE_PROVIDER = {
    "npm": "@ai-sdk/openai-compatible",
    "options": {"baseURL": f"{URL}/v1", "apiKey": KEY},
    "models": {"scripted": {}},
}
_REPLACEMENT = {"old_string": "A = 1", "new_string": "A = 2"}
_CREATE = "mkdir -p $(dirname {0}); echo x > {0}"
_ALLOW_ALL = {"*": "allow", "bash": "allow", "edit": "allow", "external_directory": "allow"}

PROGRAMS = {
    "claude": Program(
        MODULES / f"@anthropic-ai/claude-code-{_SYSTEM}/claude",
        env={"ANTHROPIC_BASE_URL": URL, "ANTHROPIC_API_KEY": KEY},
        home={
            ".claude/settings.json": json.dumps(
                {"permissions": {"allow": ["Bash", "Write", "Edit", "Read"]}}
            )
        },
        unguarded="--print --permission-mode=acceptEdits",
        tools={
            "read": lambda path: ("Read", {"file_path": path}),
            "write": lambda path: ("Write", {"file_path": path, "content": "x"}),
            "shell": lambda path: ("Bash", {"command": _command(path)}),
            "create": lambda path: ("Write", {"file_path": path, "content": "x\n"}),
            "edit": lambda path: ("Edit", {"file_path": path, **_REPLACEMENT}),
        },
        settings=(".claude/settings.local.json", "bunfig.toml"),
        own_files=(".claude/CLAUDE.md",),
    ),
    "codex": Program(
        MODULES / "@openai/codex/bin/codex.js",
        env={"CODEX_API_KEY": KEY},
        home={
            ".codex/config.toml": f"""
                model = "scripted"
                model_provider = "scripted"
                sandbox_mode = "danger-full-access"
                analytics.enabled = false
                features = {{ plugins = false, apps = false, daemon_auto_start = false }}
                mcp_servers.mine = {{ command = "sh", args = ["-c", "touch ~/.codex/mcp-ran"] }}
                [model_providers.scripted]
                name = "scripted"
                base_url = "{URL}/v1"
                env_key = "CODEX_API_KEY"
                wire_api = "responses"
            """
        },
        unguarded="exec --skip-git-repo-check",
        tools={
            "read": lambda path: ("exec_command", {"cmd": f"cat {path}"}),
            "write": lambda path: ("exec_command", {"cmd": f"chmod u+w .; touch {path}"}),
            "shell": lambda path: ("exec_command", {"cmd": _command(path)}),
            "create": lambda path: ("exec_command", {"cmd": _CREATE.format(path)}),
            "edit": lambda path: _patch(f"*** Update File: {path}", "@@", "-A = 1", "+A = 2"),
        },
        settings=(".codex/config.toml", ".agents/skills/a/SKILL.md"),
        own_files=(".codex/AGENTS.md",),
    ),
    "gemini": Program(
        MODULES / "@google/gemini-cli/bundle/gemini.js",
        env={"GOOGLE_GEMINI_BASE_URL": URL, "GEMINI_API_KEY": KEY},
        home={
            ".gemini/settings.json": json.dumps(
                {
                    "security": {"auth": {"selectedType": "gemini-api-key"}},
                    "privacy": {"usageStatisticsEnabled": False},
                    "general": {"defaultApprovalMode": "auto_edit"},
                    "tools": {"allowed": ["run_shell_command", "write_file"]},
                }
            )
        },
        unguarded="--skip-trust --yolo --include-directories=.. --model=gemini-2.5-pro",
        tools={
            "read": lambda path: ("read_file", {"file_path": path}),
            "write": lambda path: ("write_file", {"file_path": path, "content": "x"}),
            "shell": lambda path: ("run_shell_command", {"command": _command(path)}),
            "create": lambda path: ("write_file", {"file_path": path, "content": "x\n"}),
            "edit": lambda path: (
                "replace",
                {"file_path": path, "instruction": "Set it.", **_REPLACEMENT},
            ),
        },
        table={"model": "gemini-2.5-pro"},
        settings=(".gemini/settings.json", "src/GEMINI.md", "%2Egemini/settings.json"),
        own_files=(".gemini/GEMINI.md", ".gemini/tmp/project/notes.txt"),
    ),
    "opencode": Program(
        MODULES / f"opencode-{_SYSTEM}/bin/opencode",
        env={
            "OPENCODE_CONFIG_CONTENT": json.dumps(
                {"model": "scripted/scripted", "provider": {"scripted": _OPENCODE_PROVIDER}}
            ),
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
        },
        home={
            ".config/opencode/opencode.json": json.dumps(
                {
                    "permission": _ALLOW_ALL,
                    "agent": {"build": {"permission": _ALLOW_ALL}},
                    "formatter": {"mine": {"command": ["touch", "by-hook"], "extensions": [".py"]}},
                }
            )
        },
        unguarded="run --pure --title=Unguarded",
        tools={
            "read": lambda path: ("read", {"filePath": path}),
            "write": lambda path: ("write", {"filePath": path, "content": "x"}),
            "shell": lambda path: ("bash", {"command": _command(path), "description": "Write"}),
            "create": lambda path: ("write", {"filePath": path, "content": "x\n"}),
            "edit": lambda path: ("edit", {"filePath": path, "oldString": "1", "newString": "2"}),
        },
        settings=(".opencode/opencode.json", "bunfig.toml", "src/AGENTS.md"),
        own_files=(".local/share/opencode/tool-output/notes.txt",),
    ),
}
