"""One call to an agent: a copy, a launch, a conversation, and the end of all three."""

import asyncio
import json
import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from roundtable.calls import Call, Reply
from roundtable.config import AgentTable
from roundtable.gateway.agents.answer import Answer
from roundtable.gateway.agents.conversation import Conversation
from roundtable.gateway.agents.copies import Workplace, workplace
from roundtable.gateway.agents.edits import Edits
from roundtable.gateway.agents.environment import CERTIFICATES, environment, secrets_in
from roundtable.gateway.agents.failures import AgentFault, worded
from roundtable.gateway.agents.kinds.kind import Kind, Launch
from roundtable.sandbox.bubblewrap import Sandbox, sandbox_problem
from roundtable.sandbox.child import started
from roundtable.sandbox.installation import Installation, find_program
from roundtable_schemas.runs import Notice

EDITING_TIME_FACTOR = 3
"""An implementer does in one call what takes an API model many, each with its own time limit."""


@dataclass(frozen=True)
class Host:
    """What all agents share."""

    places: asyncio.Semaphore
    timeout: float
    keys: Collection[str]
    private: Sequence[Path]


@dataclass(frozen=True)
class Agent:
    table: AgentTable
    kind: Kind
    host: Host

    @property
    def id(self) -> str:
        return f"agent/{self.table.name}"

    @property
    def is_sandboxed(self) -> bool:
        return self.kind.needs_sandbox if self.table.sandbox is None else self.table.sandbox

    @property
    def _command(self) -> list[str]:
        return self.table.command or [self.kind.name]

    async def program(self) -> Path:
        """Raises `CallFailed` if it could not be launched."""
        name = self._command[0]
        if (program := find_program(name)) is None:
            raise worded("AGENT_MISSING", self.id, name)
        if self.is_sandboxed and (problem := await sandbox_problem()):
            raise worded("SANDBOX_UNAVAILABLE", self.id, name, problem)
        return program

    async def complete(self, call: Call, reply: Reply) -> None:
        try:
            async with self.host.places:
                program = await self.program()
                withheld = self.kind.withheld
                async with workplace(call.files, withheld, is_writable=call.may_write) as place:
                    if place.left_out:
                        reply.notices.append(self._lacking(place.left_out))
                    await self._converse(program, place, _prompt(call), reply)
        except AgentFault as fault:
            raise worded(fault.code, self.id, self._command[0], fault.said) from None
        except OSError as error:
            said = error.strerror or ""
            raise worded("AGENT_NOT_STARTED", self.id, self._command[0], said) from None

    async def _converse(self, program: Path, place: Workplace, prompt: str, reply: Reply) -> None:
        launch = self._launch(program, place)
        secrets = secrets_in(launch.env)
        answer = Answer(reply, place.copy, secrets)
        usual_seconds = self.host.timeout * (EDITING_TIME_FACTOR if place.is_writable else 1)
        command = launch.command
        if launch.is_sandboxed:
            command = self._sandbox(launch).wrap(command)
        talk, fault = None, None
        try:
            async with (
                asyncio.timeout(self.table.timeout or usual_seconds),
                started(
                    command, folder=place.copy, env=launch.env, terminal=self.table.terminal
                ) as child,
            ):
                reply.sent = reply.billed_again = True
                talk = Conversation(child, answer, self.table.idle_timeout)
                await self.kind.converse(talk, prompt, launch)
        except TimeoutError:
            fault = AgentFault("TOTAL_TIMEOUT")
        except AgentFault as error:
            fault = error
        finally:
            reply.raw_output = answer.without_secrets(talk.raw_output if talk else "")
            answer.close()
        if fault is None and not reply.finish_reason:
            fault = AgentFault("AGENT_FAILED")
        if fault is None and place.is_writable:
            await self._take_edits(Edits(place, secrets), reply)
        if fault is None and not (reply.text or reply.edits):
            fault = AgentFault("EMPTY_REPLY")
        if fault:
            said = fault.said or (talk.errors if talk else "")
            raise AgentFault(fault.code, answer.without_secrets(said))

    async def _take_edits(self, edits: Edits, reply: Reply) -> None:
        await asyncio.to_thread(edits.read)
        reply.notices += edits.notices(self.id)
        # An agent that ran into its length limit without a word has not finished its work.
        if reply.text or not reply.cut_off:
            reply.edits = edits.texts

    def _launch(self, program: Path, place: Workplace) -> Launch:
        arguments = [*map(os.path.expanduser, self._command[1:])]
        installation = Installation()
        installation.add(program)
        # An interpreter's script, say.
        for file in map(Path, arguments):
            if file.is_absolute() and os.path.isfile(file):  # noqa: PTH113
                installation.add(file)
        installation.paths += [path.absolute() for path in self.table.binds]
        env = environment(self.kind.variables, self.table.env, self.host.keys)
        env |= {
            "PWD": str(place.copy),
            "TMPDIR": str(place.temporary),
            # OpenCode reads anywhere in a repository that git finds around its folder.
            "GIT_CEILING_DIRECTORIES": str(place.folder),
        }
        if place.is_writable:
            # Programs run git, which would obey the hooks of a repository that their model wrote.
            env["GIT_DIR"] = os.devnull
        launch = Launch([str(program), *arguments], env, place, installation, self.is_sandboxed)
        if self.table.terminal:
            env["TERM"] = "xterm"
        if self.is_sandboxed:
            # The person's own folders of programs are out of sight there.
            env["PATH"] += os.pathsep + os.defpath
        self.kind.prepare(launch)
        if self.table.model:
            launch.command.append(f"--model={self.table.model}")
        return launch

    def _sandbox(self, launch: Launch) -> Sandbox:
        place = launch.place
        certificates = [Path(launch.env[name]) for name in CERTIFICATES if launch.env.get(name)]
        readable = [*launch.installation.paths, *map(Path.absolute, certificates)]
        writable = [path.absolute() for path in (*launch.login, *self.table.login)]
        if place.is_writable:
            writable.append(place.copy)
        return Sandbox(
            place.copy,
            readable=[place.copy / ".git" if place.is_writable else place.copy, *readable],
            writable=writable,
            scratch=[Path.home(), place.temporary],
            hidden=self.host.private,
            links=launch.installation.links,
            stand_ins=launch.stand_ins,
            network=True,
        )

    def _lacking(self, paths: list[str]) -> Notice:
        message = (
            f"The copy for {self.id} lacks files whose names this system cannot hold: "
            f"{paths[0]}{f' and {len(paths) - 1} more' if paths[1:] else ''}."
        )
        return Notice(code="AGENT_FILES_MISSING", message=message)


def _prompt(call: Call) -> str:
    """All messages as one text, since each call is a new session."""
    parts = [
        f"You replied:\n\n{each.content}\n\n(End of your reply.)"
        if each.role == "assistant"
        else each.content
        for each in call.messages
    ]
    if call.shape:
        schema = json.dumps(call.shape.schema, ensure_ascii=False)
        parts.append(f"Your last message must be only JSON, in this schema:\n{schema}")
    text = "\n\n".join(parts)
    # Programs take a first `/` or `!` for a command of their own.
    return f"{text}\n" if text[:1].isalnum() else f"Message:\n\n{text}\n"
