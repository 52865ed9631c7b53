from sqlmodel import select
from sqlmodel.ext.asyncio.session import AsyncSession

from roundtable.accounts.tables import AccountRow
from roundtable.errors import InvalidToken


async def lock_account(session: AsyncSession, account_id: str) -> AccountRow:
    """Begin every transaction that adds to an account with this.

    Requests that arrive together then count each other's rows, and none can deadlock with the
    account's deletion, which locks the account before what it owns.
    """
    query = select(AccountRow).filter_by(id=account_id).with_for_update(key_share=True)
    if (account := (await session.exec(query)).first()) is None:
        raise InvalidToken("This account has been deleted.")
    return account
