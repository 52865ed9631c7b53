"""Run as `lock_racer.py RUN PATH…`. For each line that it reads, it prints 1 if it got the lock."""

import asyncio
import sys
from contextlib import aclosing

from roundtable.settings import load_settings
from roundtable.storage.database import Database, database_url
from roundtable.storage.path_locks import Held, LockStore


async def race(run_id, *paths):
    async with aclosing(Database.connect(database_url(load_settings()))) as database:
        for _ in sys.stdin:
            found = await LockStore(database).acquire("shop", run_id, "K1", paths, 1)
            print(int(isinstance(found, Held)), flush=True)


asyncio.run(race(*sys.argv[1:]))
