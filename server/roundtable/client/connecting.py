"""Chooses the client. Only the chosen one is imported: the services take seconds."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, aclosing
from pathlib import Path

from pydantic import SecretStr

from roundtable.client.protocol import Client
from roundtable.settings import header_safe, web_address

SERVER_VARIABLE = "ROUNDTABLE_SERVER"
TOKEN_VARIABLE = "ROUNDTABLE_TOKEN"


def checked_server(url: str) -> str:
    """Raises `ValueError`."""
    if not url.strip().isprintable():
        raise ValueError("has a character that no address can hold")
    return web_address(url)


def checked_token(token: str) -> str:
    """Raises `ValueError`."""
    return header_safe(SecretStr(token)).get_secret_value()


def connect(
    server: str | None,
    token: str | None,
    projects: Sequence[Path] = (),
    offered: Sequence[Path] = (),
) -> AbstractAsyncContextManager[Client]:
    """With no `server`, `projects` and `offered` are as for `open_local`."""
    if server:
        from roundtable.client.remote import RemoteClient

        return aclosing(RemoteClient(server, token))

    from roundtable.client.local import open_local

    return open_local(projects, offered)
