"""Chooses the client. Only the chosen one is imported: the services take seconds."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, aclosing
from pathlib import Path

from roundtable.client.protocol import Client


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
