"""What every kind of agent provides."""

import asyncio
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from roundtable.gateway.agents.answer import Answer
from roundtable.gateway.agents.conversation import Conversation
from roundtable.gateway.agents.copies import Workplace
from roundtable.sandbox.installation import Installation

TIDYING_SECONDS = 2
"""How long a program may take to exit after its closing frame. It may be saving its login."""


@dataclass
class Launch:
    command: list[str]
    env: dict[str, str]
    place: Workplace
    installation: Installation
    is_sandboxed: bool
    login: list[Path] = field(default_factory=list)
    """What the sandbox shows of the home folder. It is writable, since tokens are renewed."""
    stand_ins: dict[Path, Path] = field(default_factory=dict)

    def home(self, variable: str, default: str) -> Path:
        """The folder that a variable names, or else its default in the home folder."""
        return Path(self.env.get(variable) or Path.home() / default)

    def file(self, name: str, text: str) -> Path:
        """Writes a file for the program, beside its copy."""
        path = self.place.folder / name
        path.write_text(text, "utf-8")
        self.stand_ins[path] = path
        return path


class Kind(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    vendor: ClassVar[str] = ""
    window: ClassVar[int] = 128_000
    """For our prompt. The program's own prompt and what it reads take the rest of its model's."""
    needs_sandbox: ClassVar[bool] = True
    reads_files: ClassVar[bool] = True
    variables: ClassVar[tuple[str, ...]] = ()
    """The program's own, which are passed on."""
    withheld: ClassVar[tuple[str, ...]] = ()
    """The names, in lower case, of files that it would obey. They are left out of its copy."""

    def prepare(self, launch: Launch) -> None:  # noqa: B027
        """Add the program's arguments, variables and login."""

    @abstractmethod
    async def converse(self, talk: Conversation, prompt: str, launch: Launch) -> None:
        """Call the answer's `finish` once the program says that it is done. Raises `AgentFault`."""


class Headless(Kind):
    """A program that reads its prompt to the end, and reports in lines of JSON."""

    async def converse(self, talk: Conversation, prompt: str, launch: Launch) -> None:
        talk.send(prompt, last=True)
        async for frame in talk.frames():
            self.read(frame, talk.answer)
            if talk.answer.reply.finish_reason:
                with suppress(TimeoutError):
                    await asyncio.wait_for(talk.child.exit_code(), TIDYING_SECONDS)
                return

    @abstractmethod
    def read(self, frame: dict[str, Any], answer: Answer) -> None: ...
