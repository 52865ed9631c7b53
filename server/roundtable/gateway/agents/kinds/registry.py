"""The kinds of agent, by the name that roundtable.toml gives them."""

from roundtable.gateway.agents.kinds.acp_program import AcpProgram
from roundtable.gateway.agents.kinds.claude import Claude
from roundtable.gateway.agents.kinds.codex import Codex
from roundtable.gateway.agents.kinds.gemini import Gemini
from roundtable.gateway.agents.kinds.kind import Kind
from roundtable.gateway.agents.kinds.opencode import OpenCode
from roundtable.gateway.agents.kinds.plain import Plain

PROGRAMS: dict[str, Kind] = {each.name: each for each in (Claude(), Codex(), Gemini(), OpenCode())}
"""Those whose name is their command."""
KINDS = PROGRAMS | {each.name: each for each in (AcpProgram(), Plain())}
