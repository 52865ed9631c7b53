"""The shape of `roundtable.toml`. The built-in catalog, roles and templates share it."""

import os
import shlex
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, StringConstraints

from roundtable.settings import CONFIG_FILE, ENV_FILE, Location, Seconds, Settings, WebAddress
from roundtable.toml_files import Table, TomlFile
from roundtable_schemas import limits
from roundtable_schemas.base import CLEANED

MaxTokensField = Literal["max_tokens", "max_completion_tokens"]
Slug = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9-]{0,39}$")]
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Name = Annotated[Words, Field(max_length=40, pattern=r"^[^\r\n]*$"), CLEANED]
HeaderName = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,100}$")]
HeaderValue = Annotated[Words, Field(max_length=1_000, pattern=r"^[ -~]*$")]
Instructions = Annotated[Words, Field(max_length=2_000), CLEANED]
Variable = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]{0,99}$")]
Command = Annotated[
    list[Annotated[str, Field(pattern=r"^[^\x00]*$")]],
    Field(min_length=1),
    BeforeValidator(lambda value: shlex.split(value) if isinstance(value, str) else value),
]


class ProviderTable(Table):
    name: str = Field(pattern=r"^[A-Za-z0-9_.-]{1,40}$")
    kind: str = "compatible"
    """One of the catalog's dialects."""
    base_url: WebAddress | None = None
    api_key_env: str | None = Field(default=None, pattern=r"^[A-Z_][A-Z0-9_]{0,99}$")
    """The name of a variable, so that the file holds no secret and can be committed."""
    api_key_header: HeaderName | None = None
    """A header that carries the key, beside `Authorization`."""
    headers: dict[HeaderName, HeaderValue] = {}
    concurrency: int | None = Field(default=None, ge=1)


class Entry(Table):
    """Facts about a model. Only the fields that were set count when entries are layered."""

    id: str = Field(min_length=1, max_length=limits.MAX_MODEL_ID_CHARS)
    provider: str | None = None
    name: str | None = None
    vendor: str | None = None
    context_length: int | None = Field(default=None, gt=0)
    prompt_usd_per_1m: float | None = Field(default=None, ge=0)
    completion_usd_per_1m: float | None = Field(default=None, ge=0)
    cache_read_usd_per_1m: float | None = Field(default=None, ge=0)
    cache_write_usd_per_1m: float | None = Field(default=None, ge=0)
    max_output_tokens: int | None = Field(default=None, gt=0)
    max_tokens_field: MaxTokensField | None = None
    structured_output: bool = True
    system_prompt: bool = True
    tools: bool = True
    images: bool = False
    reasoning: bool = False
    """Whether it reasons without being asked to."""
    small: bool = False
    extra_body: dict[str, Any] = {}

    def under(self, *layers: "Entry | None") -> "Entry":
        """This entry, with what each later layer knows laid over it.

        Cache prices belong to a prompt price, so a layer that changes that price clears them.
        """
        entry = self
        for layer in filter(None, layers):
            facts = layer.model_dump(exclude_unset=True)
            if facts.get("prompt_usd_per_1m") not in (None, entry.prompt_usd_per_1m):
                facts = {"cache_read_usd_per_1m": None, "cache_write_usd_per_1m": None} | facts
            entry = entry.model_copy(update=facts)
        return entry


class AgentTable(Table):
    """docs/agents.md describes each field."""

    name: Slug
    kind: str | None = None
    # The length is not in the pattern: 200 copies of Unicode's `\w` are slow to compile.
    model: str | None = Field(default=None, max_length=200, pattern=r"^\w[\w./:@\[\]-]*$")
    context_length: int | None = Field(default=None, ge=1_024)
    timeout: Seconds | None = None
    idle_timeout: Seconds = 300
    command: Command | None = None
    terminal: bool = False
    env: list[Variable] = []
    binds: list[Location] = []
    login: list[Location] = []
    sandbox: bool | None = None

    @property
    def powers(self) -> list[str]:
        """The fields in use that choose what is launched, or widen what it can reach."""
        used = [name for name in ("command", "env", "binds", "login") if getattr(self, name)]
        return used + ["sandbox"] * (self.sandbox is False)


class RoleTable(Table):
    id: Slug
    name: Name
    card: Instructions


class TemplateTable(Table):
    id: Slug
    name: Name
    description: Annotated[str, Field(max_length=200), CLEANED] = ""
    roles: list[str] = Field(min_length=1, max_length=limits.MAX_SEATS)
    protocol: str = "debate"
    rounds: int = Field(default=limits.DEFAULT_ROUNDS, ge=limits.MIN_ROUNDS, le=limits.MAX_ROUNDS)
    focus: Instructions


class Config(Table):
    providers: list[ProviderTable] = []
    models: list[Entry] = []
    agents: list[AgentTable] = Field(default=[], max_length=20)
    default_seats: list[str] | None = Field(
        default=None, min_length=limits.MIN_SEATS, max_length=limits.MAX_SEATS
    )
    roles: list[RoleTable] = Field(default=[], max_length=100)
    templates: list[TemplateTable] = Field(default=[], max_length=100)


def config_file(settings: Settings) -> TomlFile:
    """Empty if the operator has none."""
    path = settings.config or Path(CONFIG_FILE)
    is_read = settings.config or (path.exists() and not settings.is_in_project)
    return TomlFile.open(path) if is_read else TomlFile(CONFIG_FILE, "")


def private_paths(settings: Settings) -> list[Path]:
    """Where our keys and data are. No sandbox shows them."""
    files = [settings.env_path or Path(ENV_FILE), settings.config or Path(CONFIG_FILE)]
    return [path.absolute() for path in (settings.data_dir, *files)]


def is_chosen() -> bool:
    """Whether the person named the file. One that we find, or that a `.env` names, may have come
    with a stranger's project."""
    return bool(os.environ.get(Settings.variable("config")))


def load_config(settings: Settings) -> Config:
    return config_file(settings).read(Config)
