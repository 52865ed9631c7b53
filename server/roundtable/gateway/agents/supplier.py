"""The agents that the operator has named, as models on offer."""

import asyncio
import os
from collections.abc import Sequence
from pathlib import Path

from roundtable.config import AgentTable, Config, Entry, config_file, is_chosen, private_paths
from roundtable.errors import SetupError
from roundtable.gateway.agents.backend import Agent, Host
from roundtable.gateway.agents.environment import our_keys
from roundtable.gateway.agents.kinds.registry import KINDS, PROGRAMS
from roundtable.gateway.offer import Offer, Supplier
from roundtable.gateway.providers import Provider
from roundtable.sandbox.scratch import remove_abandoned
from roundtable.settings import CONFIG_FILE, ENV_FILE, Settings
from roundtable_schemas.turns import Failure


class AgentSupplier(Supplier):
    def __init__(self, settings: Settings, config: Config, providers: Sequence[Provider]) -> None:
        self.is_wanted = bool(settings.agents or config.agents)
        if os.name == "posix":
            # Also with no agent: the process that died may have had some.
            remove_abandoned()
        elif self.is_wanted:
            raise SetupError("Coding agents need Linux or macOS. On Windows, use WSL.")
        _check(settings, config.agents)
        refused = [table for table in config.agents if table.powers and not is_chosen()]
        tables = {name: AgentTable(name=name) for name in settings.agents if name in PROGRAMS}
        tables |= {table.name: table for table in config.agents if table not in refused}
        file = (settings.config or Path(CONFIG_FILE)).absolute()
        host = Host(
            asyncio.Semaphore(settings.max_agents),
            settings.total_timeout,
            our_keys(settings, providers),
            private=private_paths(settings),
        )
        self.agents = [Agent(each, KINDS[each.kind or each.name], host) for each in tables.values()]
        super().__init__([*map(_offer, self.agents)])
        self.problems = [_not_chosen(table, file) for table in refused]


def _offer(agent: Agent) -> Offer:
    table, kind = agent.table, agent.kind
    entry = Entry(
        id=agent.id,
        name=kind.title if table.name == kind.name else table.name,
        vendor=kind.vendor or table.name,
        context_length=table.context_length or kind.window,
        tools=False,
    )
    return Offer(entry, "agent", agent, is_agent=True, reads_files=kind.reads_files)


def _not_chosen(table: AgentTable, file: Path) -> Failure:
    return Failure(
        code="AGENT_NOT_CHOSEN",
        message=f"The agent {table.name} in {file} is passed over: it sets "
        f"{', '.join(table.powers)}, and the file may have come with someone else's project.",
        remedy="If the file is yours, set ROUNDTABLE_CONFIG to its path in the environment, "
        f"not in {ENV_FILE}.",
    )


def _check(settings: Settings, tables: Sequence[AgentTable]) -> None:
    names = [table.name for table in tables]
    if unknown := [name for name in settings.agents if name not in (*PROGRAMS, *names)]:
        raise SetupError(
            f"ROUNDTABLE_AGENTS names “{unknown[0]}”. It takes {', '.join(PROGRAMS)}. "
            f"Describe any other program in {CONFIG_FILE}, under [[agents]]."
        )
    for index, table in enumerate(tables):
        if fault := _fault(table, names[:index]):
            field, message = fault
            raise SetupError(config_file(settings).fault(("agents", index, field), message))


def _fault(table: AgentTable, taken: Sequence[str]) -> tuple[str, str] | None:
    kind = table.kind or table.name
    if table.name in taken:
        return "name", "Another agent has this name"
    if kind not in KINDS:
        return "kind", f"Should be one of {', '.join(KINDS)}"
    if kind not in PROGRAMS and not table.command:
        return "command", f"An agent of the kind {kind} needs one"
    if kind not in PROGRAMS and table.model:
        return "model", "Choose this program's model in its command"
    if kind != "command" and table.terminal:
        return "terminal", "Only an agent of the kind command can have one"
    return None
