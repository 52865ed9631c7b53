"""Settings from the environment or `.env`. setup.md describes each one."""

import logging
import os
from collections.abc import Sequence
from functools import partial
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from dotenv import dotenv_values
from platformdirs import user_data_path
from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from roundtable.errors import SetupError

logger = logging.getLogger(__name__)

CONFIG_FILE = "roundtable.toml"
ENV_FILE = ".env"
ENV_FILE_VARIABLE = "ROUNDTABLE_ENV_FILE"
MIN_SECRET_CHARS = 32


def web_address(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        has_host = bool((parts.hostname or "").encode("idna")) and parts.port != 0
    except ValueError:
        has_host = False
    if not (has_host and parts.scheme in ("http", "https") and url.strip().isprintable()):
        raise ValueError("must be an http:// or https:// address")
    if parts.username or parts.password or parts.query or parts.fragment:
        raise ValueError("must hold no user name, password or query, since it is shown in logs")
    return parts.geturl().rstrip("/")


def _origin(url: str) -> str:
    if urlsplit(url).path or "*" in url:
        raise ValueError("must be origins such as https://app.example.com, with no path or *")
    return url.lower()


def header_safe(key: SecretStr) -> SecretStr:
    text = key.get_secret_value().strip()
    if not (text.isascii() and text.isprintable()):
        raise ValueError("has a character that no key has; copy it again")
    return SecretStr(text)


def _comma_separated(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return [part.strip() for part in value.split(",") if part.strip()]


WebAddress = Annotated[str, AfterValidator(web_address)]
Origin = Annotated[WebAddress, AfterValidator(_origin)]
Network = Annotated[IPv4Network | IPv6Network, BeforeValidator(partial(ip_network, strict=False))]
Hits = Annotated[int, Field(ge=0, le=10**9)]
Key = Annotated[SecretStr, AfterValidator(header_safe)]
Names = Annotated[list[str], NoDecode, BeforeValidator(_comma_separated)]
Location = Annotated[Path, BeforeValidator(os.path.expanduser)]
Seconds = Annotated[float, Field(gt=0, le=86_400)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="ROUNDTABLE_",
        env_file=ENV_FILE,
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        hide_input_in_errors=True,
    )

    mesh_api_key: Key | None = Field(None, validation_alias="MESH_API_KEY")
    openrouter_api_key: Key | None = Field(None, validation_alias="OPENROUTER_API_KEY")
    openai_api_key: Key | None = Field(None, validation_alias="OPENAI_API_KEY")
    gateway_url: WebAddress | None = None
    gateway_key: Key | None = None
    mesh_compare: bool = True
    organizer: Names = []
    checker: Annotated[str, AfterValidator(str.strip)] = ""
    curated_only: bool | None = None
    openrouter_url: WebAddress = "https://openrouter.ai"
    config: Location | None = None

    first_byte_timeout: Seconds = 180
    idle_timeout: Seconds = 60
    total_timeout: Seconds = 600
    max_output_tokens: int = Field(8_192, ge=16)
    max_reasoning_tokens: int = Field(25_000, ge=0)

    tavily_api_key: Key | None = Field(None, validation_alias="TAVILY_API_KEY")
    tavily_base_url: WebAddress = Field(
        "https://api.tavily.com", validation_alias="TAVILY_BASE_URL"
    )
    max_searches: int = Field(3, ge=1, le=10)
    max_file_reads: int = Field(12, ge=1, le=50)

    agents: Names = []
    max_agents: int = Field(4, ge=1, le=64)

    local_models: Names = []
    local_context: int = Field(8_192, ge=1_024)
    local_threads: int | None = Field(None, ge=1, le=256)
    models_dir: Location | None = None
    hf_endpoint: WebAddress = Field("https://huggingface.co", validation_alias="HF_ENDPOINT")
    hf_token: Key | None = Field(None, validation_alias="HF_TOKEN")
    hf_timeout: float = Field(30, gt=0, validation_alias="HF_HUB_DOWNLOAD_TIMEOUT")

    data_dir: Location = Field(default_factory=lambda: user_data_path("roundtable", False))
    database_url: SecretStr | None = Field(None, validation_alias="DATABASE_URL")
    secret_key: SecretStr | None = Field(None, min_length=MIN_SECRET_CHARS)
    old_secret_key: SecretStr | None = None
    public_url: WebAddress | None = None
    allowed_hosts: Names = []
    cors_origins: Annotated[list[Origin], NoDecode, BeforeValidator(_comma_separated)] = []
    trusted_proxies: Annotated[list[Network], NoDecode, BeforeValidator(_comma_separated)] = []

    google_client_id: str | None = Field(None, validation_alias="GOOGLE_CLIENT_ID")
    google_client_secret: Key | None = Field(None, validation_alias="GOOGLE_CLIENT_SECRET")
    oidc_issuer: WebAddress | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: Key | None = None
    oidc_name: str = Field("single sign-on", max_length=60)
    require_verified_email: bool = False
    allowed_emails: Names = []
    operators: Names = []

    guests: bool = True
    guest_hits: Hits = 50
    guest_max_output_tokens: int = Field(2_000, ge=16)
    guest_max_reasoning_tokens: int = Field(6_000, ge=0)
    guest_hits_per_day: Hits | None = None
    user_hits_per_day: Hits | None = None
    max_active_runs_per_user: int = Field(5, ge=1)
    max_runs: int = Field(200, ge=1)
    max_queued_runs: int = Field(200, ge=0)
    provider_concurrency: int = Field(500, ge=1)
    takeover_seconds: float = Field(15, ge=1, le=3_600)

    keep_traces_days: int | None = Field(None, ge=1, le=36_500)
    keep_chats_days: int | None = Field(None, ge=1, le=36_500)
    max_stored_mb: int | None = Field(None, ge=1)

    log_format: Literal["auto", "text", "json"] = "auto"
    metrics_token: Key | None = None

    _env_path: Path | None = Path(ENV_FILE)
    _is_in_project: bool = False

    @property
    def env_path(self) -> Path | None:
        """The file of variables that was read."""
        return self._env_path

    @property
    def is_in_project(self) -> bool:
        """Whether the working folder's files came with a project that a council is to read."""
        return self._is_in_project

    def token_caps(self, *, guest: bool) -> tuple[int, int]:
        """The most tokens for one call's answer, and for its reasoning."""
        if not guest:
            return self.max_output_tokens, self.max_reasoning_tokens
        return (
            min(self.max_output_tokens, self.guest_max_output_tokens),
            min(self.max_reasoning_tokens, self.guest_max_reasoning_tokens),
        )

    def make_data_dir(self) -> None:
        try:
            self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise SetupError(
                f"The data folder {self.data_dir} cannot be made: {error.strerror}. "
                "Set ROUNDTABLE_DATA_DIR to a folder that you can write to."
            ) from None

    @classmethod
    def variable(cls, field: str) -> str:
        """The name under which the operator knows a field."""
        if field not in cls.model_fields:
            return field
        return str(cls.model_fields[field].validation_alias or f"ROUNDTABLE_{field.upper()}")


def load_settings(projects: Sequence[Path] = ()) -> Settings:
    """Inside one of `projects`, `.env` and `roundtable.toml` are read only if they are named.

    The first is that app's own, with its database and its keys. A stranger may have written either.
    """
    is_in_project = _is_in(projects)
    path: Path | None = Path(ENV_FILE)
    if named := os.environ.get(ENV_FILE_VARIABLE):
        path = Path(named).expanduser()
        if not path.is_file():
            raise SetupError(f"{ENV_FILE_VARIABLE}: {path} is not a file.")
    elif is_in_project:
        path = None
    try:
        settings = Settings(_env_file=path)
    except ValidationError as error:
        faults = (
            f"{Settings.variable(str(fault['loc'][0]))}: "
            + fault["msg"].removeprefix("Value error, ")
            for fault in error.errors()
        )
        raise SetupError("\n".join(faults)) from None
    except UnicodeDecodeError:
        raise SetupError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    settings._env_path, settings._is_in_project = path, is_in_project
    if is_in_project:
        _warn_of_unread_files(settings)
    return settings


def _is_in(projects: Sequence[Path]) -> bool:
    """RoundTable's own clone does not count: whoever can write there chooses the code that runs."""
    here, own_clone = Path.cwd(), Path(__file__).resolve().parents[2]
    return here != own_clone and any(here.is_relative_to(each.resolve()) for each in projects)


def _warn_of_unread_files(settings: Settings) -> None:
    message = "%s belongs to the project, and was not read. To use it, set %s=%s."
    names = dotenv_values(ENV_FILE, encoding="latin-1", interpolate=False)
    if not settings.env_path and any(Settings.variable(f) in names for f in Settings.model_fields):
        logger.warning(message, ENV_FILE, ENV_FILE_VARIABLE, ENV_FILE)
    if not settings.config and Path(CONFIG_FILE).exists():
        logger.warning(message, CONFIG_FILE, Settings.variable("config"), CONFIG_FILE)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
