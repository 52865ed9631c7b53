"""Which providers the operator has set up, in the environment, the file and the page."""

import os
from dataclasses import dataclass, field
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

from dotenv import dotenv_values
from pydantic import SecretStr

from roundtable.config import Config, ProviderTable
from roundtable.errors import SetupError
from roundtable.gateway.catalog import Dialect, catalog
from roundtable.gateway.saved import SavedProvider
from roundtable.settings import CONFIG_FILE, Settings, header_safe

_GATEWAY = "gateway"
_ADDED_BY_THEIR_KEY = ("mesh", "openrouter", "openai")
"""The other kinds have to be named in the file: their keys are in many shells for other tools."""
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
    key_header: str | None = None
    extra_headers: dict[str, str] = field(default_factory=dict)
    kind: str = "compatible"
    set_in: str | None = None
    """The variable or the file. None for one that was set up in the page."""
    models: tuple[str, ...] = ()
    """Named in the page, to be offered even if they are not listed."""

    @property
    def headers(self) -> dict[str, str]:
        """They may hold the key."""
        name = self.key_header or self.dialect.api_key_header
        key = {name: self.key.get_secret_value()} if name and self.key else {}
        return self.dialect.headers | self.extra_headers | key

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
    named = [_from_table(table, settings, CONFIG_FILE) for table in config.providers]
    if settings.gateway_url:
        # A key that happens to be in the shell must not send a private question elsewhere.
        dialect, key = catalog().dialects["compatible"], settings.gateway_key
        gateway = Provider(
            _GATEWAY,
            dialect,
            settings.gateway_url,
            key,
            "ROUNDTABLE_GATEWAY_KEY",
            settings.provider_concurrency,
            set_in="ROUNDTABLE_GATEWAY_URL",
        )
        providers = [gateway, *named]
    else:
        taken = {table.kind for table in config.providers}
        providers = named + [
            _from_table(ProviderTable(name=kind, kind=kind), settings, f"{kind.upper()}_API_KEY")
            for kind in _ADDED_BY_THEIR_KEY
            if kind not in taken and getattr(settings, f"{kind}_api_key")
        ]
    names = [provider.name for provider in providers]
    if twice := [name for name in names if names.count(name) > 1]:
        raise SetupError(f"Two providers are named {twice[0]}. Rename one in {CONFIG_FILE}.")
    for entry in config.models:
        # One file may serve machines with and without a key, so those names are always known.
        if entry.provider not in (None, *names, _GATEWAY, *_ADDED_BY_THEIR_KEY):
            raise SetupError(
                f"In {CONFIG_FILE}, the model {entry.id} names the unknown provider "
                f"“{entry.provider}”. The providers are: {', '.join(names) or 'none'}."
            )
    return providers


def from_page(saved: SavedProvider, settings: Settings) -> Provider:
    """It has the key that was saved with its address, and never one from the environment."""
    return Provider(
        saved.name,
        catalog().dialects[saved.kind],
        saved.base_url,
        SecretStr(saved.key) if saved.key else None,
        "the key that is saved under Providers",
        settings.provider_concurrency,
        kind=saved.kind,
        models=tuple(saved.models),
    )


def _from_table(table: ProviderTable, settings: Settings, set_in: str) -> Provider:
    kinds = catalog().kinds
    if table.kind not in kinds:
        raise SetupError(
            f"In {CONFIG_FILE}, the provider {table.name} has the unknown kind “{table.kind}”. "
            f"The kinds are: {', '.join(kinds)}."
        )
    dialect = catalog().dialects[table.kind]
    base_url = table.base_url or dialect.base_url
    if base_url is None:
        raise SetupError(f"The provider {table.name} needs a base_url in {CONFIG_FILE}.")
    variable = table.api_key_env or dialect.api_key_env
    if table.kind in _ADDED_BY_THEIR_KEY and not table.api_key_env:
        key = getattr(settings, f"{table.kind}_api_key")
    else:
        key = _key_from(variable, settings.env_path) if variable else None
    if variable and key is None:
        raise SetupError(f"The provider {table.name} needs a key. Set {variable}.")
    return Provider(
        table.name,
        dialect,
        base_url,
        key,
        variable or f"api_key_env in {CONFIG_FILE}",
        table.concurrency or settings.provider_concurrency,
        table.api_key_header,
        table.headers,
        table.kind,
        set_in,
    )


def _key_from(variable: str, file: Path | None) -> SecretStr | None:
    in_file = dotenv_values(file, encoding="utf-8-sig") if file else {}
    value = os.environ.get(variable) or in_file.get(variable)
    try:
        return header_safe(SecretStr(value)) if value else None
    except ValueError as error:
        raise SetupError(f"{variable}: {error}") from None
