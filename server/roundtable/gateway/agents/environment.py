"""The variables that an agent gets. It is a list of what is allowed, so that no key slips in."""

import os
import re
from collections.abc import Collection, Iterable, Mapping

from pydantic import SecretStr

from roundtable.gateway.providers import Provider
from roundtable.sandbox.bubblewrap import search_path
from roundtable.settings import Settings

CERTIFICATES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS")
_FOR_ALL = (
    *("HOME", "USER", "LOGNAME", "LANG", "LC_ALL", "TZ"),
    *("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"),
    *("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy"),
    *CERTIFICATES,
)
_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
MIN_SECRET_CHARS = 8
"""A shorter value is a placeholder, and masking it would garble ordinary words."""


def our_keys(settings: Settings, providers: Iterable[Provider]) -> set[str]:
    values = [*dict(settings).values(), *(provider.key for provider in providers)]
    return {value.get_secret_value() for value in values if isinstance(value, SecretStr)}


def environment(own: Iterable[str], named: Iterable[str], keys: Collection[str]) -> dict[str, str]:
    """The program's `own` variables unless they hold one of our `keys`, and all that are `named`.

    None comes from `.env`, where a stranger's project could point an agent at another address.
    """
    usual = {name: os.environ[name] for name in (*_FOR_ALL, *own) if name in os.environ}
    return (
        {"PATH": search_path(), "TERM": "dumb", "NO_COLOR": "1"}
        | {name: value for name, value in usual.items() if value.strip() not in keys}
        | {name: os.environ[name] for name in named if name in os.environ}
    )


def secrets_in(env: Mapping[str, str]) -> list[str]:
    secrets = (value for name, value in env.items() if _SECRET_NAME.search(name))
    return [value for value in secrets if len(value) >= MIN_SECRET_CHARS]
