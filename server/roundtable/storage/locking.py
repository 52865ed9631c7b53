from sqlalchemy import bindparam
from sqlmodel import select
from sqlmodel.ext.asyncio.session import AsyncSession

from roundtable.errors import InvalidToken
from roundtable.storage.tables import AccountRow

_LOCKED = select(AccountRow).filter_by(id=bindparam("id")).with_for_update(key_share=True)


async def lock_account(session: AsyncSession, account_id: str) -> AccountRow:
    """Begin every transaction that adds to an account with this.

    Requests that arrive together then count each other's rows, and none can deadlock with the
    account's deletion, which locks the account before what it owns.
    """
    if (account := (await session.exec(_LOCKED, params={"id": account_id})).first()) is None:
        raise InvalidToken("This account has been deleted.")
    return account
