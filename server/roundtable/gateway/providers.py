"""Which providers the operator has set up, in the environment and in `roundtable.toml`."""

import os
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from dotenv import dotenv_values
from pydantic import SecretStr

from roundtable.config import CONFIG_FILE, Config, Kind, ProviderTable
from roundtable.errors import SetupError
from roundtable.gateway.catalog import Dialect, catalog
from roundtable.settings import ENV_FILE, Settings, header_safe

_HOSTED: tuple[Kind, ...] = ("mesh", "openrouter", "openai")
_PRIVATE_DOMAINS = (".localhost", ".local", ".internal", ".lan", ".home.arpa", ".test")


@dataclass(frozen=True)
class Provider:
    name: str
    dialect: Dialect
    base_url: str
    key: SecretStr | None
    key_setting: str
    """Where the operator puts the key, for remedies to name."""
    concurrency: int = 500
    """How many calls it gets at once. The rest wait, and their time limits with them."""

    @property
    def is_hosted(self) -> bool:
        """Whether it is out on the internet, and not on this machine or its network."""
        host = urlsplit(self.base_url).hostname or ""
        try:
            return ip_address(host).is_global
        except ValueError:
            return "." in host and not host.endswith(_PRIVATE_DOMAINS)


def configured_providers(settings: Settings, config: Config) -> list[Provider]:
    """In order of preference: the first one that lists a model serves it."""
    named = [_from_table(table, settings) for table in config.providers]
    if settings.gateway_url:
        # A key that happens to be in the shell must not send a private question elsewhere.
        dialect, key = catalog().dialects["compatible"], settings.gateway_key
        gateway = Provider(
            "gateway",
            dialect,
            settings.gateway_url,
            key,
            "ROUNDTABLE_GATEWAY_KEY",
            settings.provider_concurrency,
        )
        providers = [gateway, *named]
    else:
        taken = {table.kind for table in config.providers}
        providers = named + [
            _from_table(ProviderTable(name=kind, kind=kind), settings)
            for kind in _HOSTED
            if kind not in taken and getattr(settings, f"{kind}_api_key")
        ]
    names = [provider.name for provider in providers]
    if twice := [name for name in names if names.count(name) > 1]:
        raise SetupError(f"Two providers are named {twice[0]}. Rename one in {CONFIG_FILE}.")
    return providers


def _from_table(table: ProviderTable, settings: Settings) -> Provider:
    dialect = catalog().dialects[table.kind]
    base_url = table.base_url or dialect.base_url
    if base_url is None:
        raise SetupError(f"The provider {table.name} needs a base_url in {CONFIG_FILE}.")
    concurrency = table.concurrency or settings.provider_concurrency
    if table.api_key_env:
        key_setting, key = table.api_key_env, _key_from(table.api_key_env)
    elif table.kind in _HOSTED:
        field = f"{table.kind}_api_key"
        key_setting, key = Settings.variable(field), getattr(settings, field)
    else:
        return Provider(
            table.name, dialect, base_url, None, f"api_key_env in {CONFIG_FILE}", concurrency
        )
    if key is None:
        raise SetupError(f"The provider {table.name} needs a key. Set {key_setting}.")
    return Provider(table.name, dialect, base_url, key, key_setting, concurrency)


def _key_from(variable: str) -> SecretStr | None:
    value = os.environ.get(variable) or dotenv_values(ENV_FILE, encoding="utf-8-sig").get(variable)
    try:
        return header_safe(SecretStr(value)) if value else None
    except ValueError as error:
        raise SetupError(f"{variable}: {error}") from None
