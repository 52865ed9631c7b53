"""`doctor` tries each coding agent."""

from collections.abc import AsyncIterator

from roundtable.calls import Call, CallFailed, Message, Reply
from roundtable.cli.findings import Finding
from roundtable.gateway.agents.backend import Agent
from roundtable.gateway.agents.supplier import AgentSupplier

FILE, WORD = "word.txt", "marzipan"
QUESTION = f"Read {FILE} in the current folder, and reply with the word that it holds."


async def agent_findings(supplier: AgentSupplier, *, call: bool) -> AsyncIterator[Finding]:
    for problem in supplier.problems:
        yield Finding.of("Agents", problem)
    for agent in supplier.agents:
        yield await _tried(agent, call=call)


async def _tried(agent: Agent, *, call: bool) -> Finding:
    subject, reply = f"Agent {agent.id}", Reply()
    try:
        found = f"{await agent.program()}{', in the sandbox' if agent.is_sandboxed else ''}"
        if not call:
            return Finding(subject, f"{found}.")
        test = Call(agent.id, (Message("user", QUESTION),), 100, files={FILE: f"{WORD}\n"})
        await agent.complete(test, reply)
    except CallFailed as error:
        return Finding.of(subject, error.failure)
    if WORD in reply.text.lower():
        return Finding(subject, f"{found}, reads a file and answers.")
    return Finding(
        subject, f"{found}, answers but did not read the file that it was given.", "note"
    )
