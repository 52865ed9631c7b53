"""For work on many rows: measuring them, and writing them beside running councils."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from sqlalchemy import BigInteger
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement
from sqlmodel import update
from sqlmodel.ext.asyncio.session import AsyncSession

from roundtable.storage.database import Database
from roundtable.storage.tables import AccountRow


class ByteLength(FunctionElement[int]):
    """Of a text column, as UTF-8."""

    type = BigInteger()
    inherit_cache = True


@compiles(ByteLength)
def _spelt(element: ByteLength, compiler: SQLCompiler, **options: Any) -> str:
    column = compiler.process(element.clauses, **options)
    is_sqlite = compiler.dialect.name == "sqlite"
    return f"length(CAST({column} AS BLOB))" if is_sqlite else f"octet_length({column})"


@asynccontextmanager
async def account_transaction(database: Database, owner_id: str) -> AsyncIterator[AsyncSession]:
    """Not `lock_account`: in a thread, SQLite locks nothing before the first write."""
    lock = update(AccountRow).filter_by(id=owner_id).values(email=AccountRow.email)
    async with database.write(bulky=True) as session:
        await session.exec(lock.execution_options(synchronize_session=False))
        yield session


@asynccontextmanager
async def then_rest(database: Database) -> AsyncIterator[None]:
    """For as long as the block took. SQLite keeps no line, so another process could starve."""
    began = time.monotonic()
    yield
    if database.is_sqlite:
        await asyncio.sleep(time.monotonic() - began)
