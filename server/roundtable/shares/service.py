"""Creates, updates, revokes and opens share links."""

import base64
from dataclasses import dataclass

from sqlalchemy.exc import IntegrityError
from sqlmodel import delete, select, update

from roundtable.accounts.caller import Caller
from roundtable.accounts.keys import Key, Keyring, sha256
from roundtable.chats.service import Chats
from roundtable.errors import Conflict, NotFound
from roundtable.protocols.stages import fill_in
from roundtable.shares.snapshot import remove_operators_details, snapshot
from roundtable.storage.columns import new_id
from roundtable.storage.database import Database
from roundtable.storage.tables import ShareRow
from roundtable_schemas.base import clean_text
from roundtable_schemas.chats import Chat
from roundtable_schemas.shares import Share, SharedChat, Sharing

MAX_SNAPSHOT_BYTES = 20_000_000


@dataclass
class Shares:
    _database: Database
    _chats: Chats
    _token_key: Key
    _sealing_key: Key

    @classmethod
    async def open(cls, database: Database, keyring: Keyring, chats: Chats) -> "Shares":
        keys = await keyring.key("share token"), await keyring.key("share encryption")
        return cls(database, chats, *keys)

    async def sharing(
        self, caller: Caller, chat_id: str, site_url: str, *, include_files: bool
    ) -> Sharing:
        chat = await self._shareable(caller, chat_id)
        row = await self._row(chat_id=chat_id)
        share = self._share(row, chat, site_url) if row else None
        preview = snapshot(chat, include_files=include_files)
        return Sharing(share=share, preview=preview, preview_digest=_digest(preview))

    async def publish(
        self,
        caller: Caller,
        chat_id: str,
        site_url: str,
        preview_digest: str,
        *,
        include_files: bool,
    ) -> Share:
        """Freeze the chat as it is now, at the address that it already has, if any."""
        chat = await self._shareable(caller, chat_id)
        preview = snapshot(chat, include_files=include_files)
        if preview_digest and preview_digest != _digest(preview):
            message = "The chat has changed since this preview. Look at the new one first."
            raise Conflict(message, code="PREVIEW_OUTDATED")
        if not preview.runs:
            raise Conflict(
                "A chat can be shared once a run in it has ended.", code="NOTHING_TO_SHARE"
            )
        plain = preview.model_dump_json().encode()
        if len(plain) > MAX_SNAPSHOT_BYTES:
            message = f"A shared chat may have at most {MAX_SNAPSHOT_BYTES:,} bytes."
            raise Conflict(message, code="CHAT_TOO_LARGE")

        existing = await self._row(chat_id=chat_id)
        id_ = existing.id if existing else new_id()
        row = ShareRow(
            id=id_,
            chat_id=chat_id,
            token_sha256=sha256(self._token(id_)),
            key_id=self._sealing_key.id,
            sealed_snapshot=self._sealing_key.seal(plain, id_),
        )
        refresh = update(ShareRow).filter_by(id=id_).values(row.model_dump(exclude={"id"}))
        try:
            async with self._database.write() as session:
                if existing is None:
                    session.add(row)
                elif not (await session.exec(refresh)).rowcount:
                    # Revoked a moment ago. Writing the row again would bring the old link back.
                    raise NotFound("share")
        except IntegrityError:
            # Another request shared the chat first, or deleted it.
            return await self.publish(
                caller, chat_id, site_url, preview_digest, include_files=include_files
            )
        return self._share(row, chat, site_url)

    async def revoke(self, caller: Caller, chat_id: str) -> None:
        caller.require_user("share a chat")
        await self._chats.find(caller, chat_id)
        async with self._database.write() as session:
            await session.exec(delete(ShareRow).filter_by(chat_id=chat_id))

    async def read(self, token: str) -> SharedChat:
        if (row := await self._row(token_sha256=sha256(clean_text(token)))) is None:
            raise NotFound("shared chat")
        return self._unsealed(row)

    async def snapshot_of(self, caller: Caller, chat_id: str) -> SharedChat | None:
        await self._chats.find(caller, chat_id)
        return self._unsealed(row) if (row := await self._row(chat_id=chat_id)) else None

    async def _shareable(self, caller: Caller, chat_id: str) -> Chat:
        caller.require_user("share a chat")
        chat = await self._chats.get(caller, chat_id)
        if not chat.saved:
            raise Conflict("Claim this guest chat before sharing it.", code="CHAT_NOT_SAVED")
        return chat

    async def _row(self, **where: str) -> ShareRow | None:
        async with self._database.read() as session:
            return (await session.exec(select(ShareRow).filter_by(**where))).first()

    def _share(self, row: ShareRow, chat: Chat, site_url: str) -> Share:
        frozen, token = self._unsealed(row), self._token(row.id)
        present = snapshot(chat, include_files=frozen.includes_files)
        return Share(
            token=token,
            url=f"{site_url}/share/{token}",
            shared_at=frozen.shared_at,
            includes_files=frozen.includes_files,
            outdated=_digest(frozen) != _digest(present),
        )

    def _token(self, share_id: str) -> str:
        # Derived, so that the owner can copy it again while the database has only its hash.
        return base64.urlsafe_b64encode(self._token_key.mac(share_id)[:24]).decode()

    def _unsealed(self, row: ShareRow) -> SharedChat:
        plain = self._sealing_key.open(row.sealed_snapshot, row.id)
        if plain is None:
            raise RuntimeError("A share's snapshot has been tampered with, or is another share's.")
        chat = SharedChat.model_validate_json(plain)
        # An earlier release sealed some snapshots with these details in them.
        for run in chat.runs:
            remove_operators_details(run)
            fill_in(run)
        return chat


def _digest(chat: SharedChat) -> str:
    return sha256(chat.model_dump_json(exclude={"shared_at"}))
