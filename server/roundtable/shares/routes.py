from litestar import delete, get, put
from litestar.di import NamedDependency
from litestar.params import FromPath, FromQuery

from roundtable.accounts.caller import Caller
from roundtable.shares.service import Shares
from roundtable_schemas.shares import Share, SharedChat, Sharing


@get("/chats/{chat_id:str}/share", operation_id="get_sharing", tags=["shares"])
async def get_sharing(
    chat_id: FromPath[str],
    caller: NamedDependency[Caller],
    shares: NamedDependency[Shares],
    site_url: NamedDependency[str],
    include_files: FromQuery[bool] = False,
) -> Sharing:
    """The chat's link, if it has one, and a preview of what sharing now would make public."""
    return await shares.sharing(caller, chat_id, site_url, include_files=include_files)


@put("/chats/{chat_id:str}/share", operation_id="share_chat", tags=["shares"])
async def share_chat(
    chat_id: FromPath[str],
    caller: NamedDependency[Caller],
    shares: NamedDependency[Shares],
    site_url: NamedDependency[str],
    preview_digest: FromQuery[str] = "",
    include_files: FromQuery[bool] = False,
) -> Share:
    """Freeze the chat behind a public link. Doing it again updates the snapshot at the same URL.

    `include_files` also makes the cited passages of attached files public.
    """
    return await shares.publish(
        caller, chat_id, site_url, preview_digest, include_files=include_files
    )


@delete("/chats/{chat_id:str}/share", operation_id="revoke_share", tags=["shares"])
async def revoke_share(
    chat_id: FromPath[str], caller: NamedDependency[Caller], shares: NamedDependency[Shares]
) -> None:
    """Revoke the link for good."""
    await shares.revoke(caller, chat_id)


@get("/shares/{token:str}", operation_id="get_shared_chat", tags=["shares"])
async def get_shared_chat(token: FromPath[str], shares: NamedDependency[Shares]) -> SharedChat:
    """The frozen chat. It needs no login."""
    return await shares.read(token)


routes = [get_sharing, share_chat, revoke_share, get_shared_chat]
