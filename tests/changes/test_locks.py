"""Locks on paths, in both databases."""

import asyncio
import sys
from asyncio.subprocess import PIPE
from datetime import timedelta
from pathlib import Path

import pytest
from sqlmodel import delete, select, update

from roundtable.settings import load_settings
from roundtable.storage import path_locks
from roundtable.storage.columns import new_id, now
from roundtable.storage.migrations import open_database
from roundtable.storage.path_locks import Held
from roundtable.storage.stores import Stores
from roundtable.storage.tables import AccountRow, ChatRow, PathLockRow, RunRow
from roundtable.storage.writer import RunLost

RACER = Path(__file__).with_name("lock_racer.py")


@pytest.fixture
async def stores(either_database):
    async with open_database(load_settings()) as database:
        yield Stores(database, "me", is_saved=True)


async def new_run(stores):
    """At work under epoch 1. Its account and its chat have the same ID."""
    id_ = new_id()
    asked = {"mode": "regular", "question": "?", "rounds": 1, "seats": "[]", "created_at": now()}
    for row in (
        AccountRow(id=id_, issuer="test", subject=id_, email=""),
        ChatRow(id=id_, owner_id=id_, mode="regular"),
        RunRow(id=id_, chat_id=id_, number=1, status="running", epoch=1, **asked),
    ):
        async with stores.database.write() as session:
            session.add(row)
    return id_


async def holders(stores):
    """The runs that have a lock, dead or live."""
    async with stores.database.read() as session:
        return sorted({*await session.exec(select(PathLockRow.run_id))})


async def execute(stores, statement):
    async with stores.database.write() as session:
        await session.exec(statement)


async def held_paths(stores):
    return [lock.path for lock in await stores.locks.of_repository("shop")]


async def test_a_task_gets_all_its_paths_or_none(stores):
    locks, one, other = stores.locks, await new_run(stores), await new_run(stores)
    held = await locks.acquire("shop", one, "K1", ["src/api", "README.md"], 1)

    for wanted, in_the_way in {
        "src/api": ["src/api"],
        "src/api/login.py": ["src/api"],
        "src": ["src/api"],
        "readme.MD": ["README.md"],
        ".": ["src/api", "README.md"],
    }.items():
        for run, task in ((one, "K2"), (other, "K1")):
            found = await locks.acquire("shop", run, task, ["docs", wanted], 1)
            assert [lock.path for lock in found] == in_the_way
    assert (found[0].run_id, found[0].chat_id, found[0].task_id) == (one, one, "K1")
    assert found[0].expires_at > now()
    assert await held_paths(stores) == ["src/api", "README.md"]

    assert isinstance(await locks.acquire("shop", other, "K1", ["src/api2", "docs"], 1), Held)
    assert isinstance(await locks.acquire("blog", other, "K2", ["."], 1), Held)
    assert await holders(stores) == sorted([one, other])
    await locks.release(held)
    assert await held_paths(stores) == ["src/api2", "docs"]


async def test_a_dead_lock_blocks_nobody_and_cannot_touch_its_successor(stores):
    locks, other = stores.locks, await new_run(stores)
    for death in (
        lambda _: update(PathLockRow).values(expires_at=now() - timedelta(seconds=1)),
        lambda run: update(RunRow).filter_by(id=run).values(status="waiting"),
        lambda run: update(RunRow).filter_by(id=run).values(status="failed"),
        lambda run: update(RunRow).filter_by(id=run).values(epoch=2),
        lambda run: delete(ChatRow).filter_by(id=run),
        lambda run: delete(AccountRow).filter_by(id=run),
    ):
        run = await new_run(stores)
        old = await locks.acquire("shop", run, "K1", ["src"], 1)
        assert await locks.renew(old)
        await execute(stores, death(run))

        assert not await locks.renew(old)
        assert await held_paths(stores) == []
        new = await locks.acquire("shop", other, "K1", ["src/app.py"], 1)
        assert new.fence > old.fence
        await execute(stores, update(RunRow).filter_by(id=run).values(status="running", epoch=1))
        assert not await locks.renew(old)
        await locks.release(old)
        assert await held_paths(stores) == ["src/app.py"]
        await locks.release(new)


async def test_a_new_job_takes_over_its_runs_locks_and_the_old_job_is_fenced(stores):
    locks, run = stores.locks, await new_run(stores)
    await locks.acquire("shop", run, "K1", ["src"], 1)
    await execute(stores, update(RunRow).values(epoch=2))

    first = await locks.acquire("shop", run, "K2", ["src"], 2)
    again = await locks.acquire("shop", run, "K2", ["src", "docs"], 2)
    for run_id, epoch in ((run, 1), (run, 3), (new_id(), 1)):
        with pytest.raises(RunLost):
            await locks.acquire("shop", run_id, "K1", ["tests"], epoch)
    await locks.release_run(run, 1)

    assert [await locks.renew(each) for each in (first, again)] == [False, True]
    assert await held_paths(stores) == ["src", "docs"]
    await locks.release_run(run, 2)
    assert await holders(stores) == []


async def test_renewing_puts_off_the_end_and_tidying_writes_only_for_dead_locks(
    stores, monkeypatch
):
    locks, live, ended = stores.locks, await new_run(stores), await new_run(stores)
    held = await locks.acquire("shop", live, "K1", ["a"], 1)
    await locks.acquire("shop", ended, "K1", ["b"], 1)
    monkeypatch.setattr(path_locks, "LOCK_SECONDS", 7_200)
    await locks.renew(held)
    await execute(stores, update(RunRow).filter_by(id=ended).values(status="completed"))

    await locks.tidy()
    monkeypatch.setattr(stores.database, "write", None)
    await locks.tidy()

    assert await holders(stores) == [live]
    assert (await locks.of_repository("shop"))[0].expires_at > now() + timedelta(hours=1)


@pytest.mark.parametrize("either_database", ["postgresql"], indirect=True)
async def test_a_machine_whose_clock_is_ahead_takes_no_live_lock(stores, monkeypatch):
    run = await new_run(stores)
    await stores.locks.acquire("shop", run, "K1", ["src"], 1)
    monkeypatch.setattr(path_locks, "now", lambda: now() + timedelta(hours=1))

    await stores.locks.tidy()

    assert not isinstance(await stores.locks.acquire("shop", run, "K2", ["src"], 1), Held)


@pytest.mark.parametrize("either_database", ["postgresql"], indirect=True)
async def test_a_lock_is_not_taken_while_its_renewal_is_being_committed(stores):
    run = await new_run(stores)
    await stores.locks.acquire("shop", run, "K1", ["src"], 1)
    await execute(stores, update(PathLockRow).values(expires_at=now() - timedelta(seconds=1)))

    async with stores.database.write() as renewal:
        await renewal.exec(update(PathLockRow).values(expires_at=now() + timedelta(hours=1)))
        found = await stores.locks.acquire("shop", run, "K2", ["src"], 1)

    assert [lock.task_id for lock in found] == ["K1"]


async def test_of_racing_processes_exactly_one_gets_overlapping_paths(stores):
    runs = {paths: await new_run(stores) for paths in ("src docs", "SRC/api/a.py", "x src/api")}
    racers = [
        await asyncio.create_subprocess_exec(
            sys.executable, RACER, run, *paths.split(), stdin=PIPE, stdout=PIPE
        )
        for paths, run in runs.items()
    ]
    try:
        winners = []
        for _ in range(25):
            for racer in racers:
                racer.stdin.write(b"go\n")
            winners.append(sum([int(await racer.stdout.readline()) for racer in racers]))
            for run in runs.values():
                await stores.locks.release_run(run, 1)
    finally:
        await asyncio.gather(*(racer.communicate(b"") for racer in racers))

    assert winners == [1] * 25
