"""Downloading all of an account's data, which spans every domain."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import suppress

from litestar import get
from litestar.di import NamedDependency
from litestar.response import Stream

from roundtable.accounts.caller import Caller
from roundtable.accounts.service import Accounts
from roundtable.attachments.service import Attachments
from roundtable.chats.service import Chats
from roundtable.errors import NotFound
from roundtable.presets.service import Presets
from roundtable.projects.service import Projects
from roundtable.shares.service import Shares
from roundtable_schemas.exports import AccountExport, ExportedChat


@get("/me/export", operation_id="export_account", tags=["accounts"])
async def export_account(
    caller: NamedDependency[Caller],
    accounts: NamedDependency[Accounts],
    chats: NamedDependency[Chats],
    shares: NamedDependency[Shares],
    attachments: NamedDependency[Attachments],
    presets: NamedDependency[Presets],
    projects: NamedDependency[Projects],
) -> Stream:
    """Everything that the server holds about the caller, as one JSON file."""
    account = await accounts.details(caller)
    head = AccountExport(
        user=account.user(),
        issuer=account.issuer,
        subject=account.subject,
        api_tokens=await accounts.logins.api_tokens(caller),
        presets=await presets.of(caller),
        chats=[],
    )
    chat_ids = await chats.ids(caller)

    async def exported(chat_id: str) -> str:
        snapshot = await shares.snapshot_of(caller, chat_id)
        return ExportedChat(
            **dict(await chats.get(caller, chat_id)),
            snapshot=snapshot,
            attachments=await attachments.of_chat(caller, chat_id),
            project_snapshots=await projects.exported(caller, chat_id),
        ).model_dump_json()

    async def pieces() -> AsyncIterator[str]:
        # One chat at a time, so that memory does not grow with the account.
        yield head.model_dump_json(exclude={"project_texts"}).removesuffix("]}")
        separator = "\n"
        for chat_id in chat_ids:
            with suppress(NotFound):
                # A download that is abandoned must not cut a query short.
                yield separator + await asyncio.shield(exported(chat_id))
                separator = ",\n"
        yield '\n],"project_texts":{'
        last = ""
        while texts := await asyncio.shield(projects.texts_after(caller, last)):
            yield ("," if last else "") + json.dumps(dict(texts))[1:-1]
            last = texts[-1][0]
        yield "}}\n"

    disposition = {"Content-Disposition": 'attachment; filename="roundtable-account.json"'}
    return Stream(pieces(), media_type="application/json", headers=disposition)
