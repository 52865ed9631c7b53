"""For tests of usage and retention: old chats, and what a database holds."""

from datetime import timedelta

from sqlmodel import SQLModel, select, update

from roundtable.retention.policy import Policy
from roundtable.retention.service import Retention
from roundtable.storage.columns import now
from roundtable.storage.tables import ChatRow, RunRow


async def execute(site, *statements):
    async with site.services.database.write() as session:
        for statement in statements:
            await session.exec(statement)


async def age(site, days, *runs):
    """As if their chats had last been used so long ago."""
    then = now() - timedelta(days=days)
    for run in runs:
        await execute(
            site,
            update(ChatRow).filter_by(id=run["chat_id"]).values(updated_at=then),
            update(RunRow).filter_by(id=run["id"], status="completed").values(heartbeat_at=then),
        )


async def prune(site, *, dry_run=False, **limits):
    return await Retention(site.services.database, Policy(**limits)).prune(dry_run=dry_run)


def removed(report):
    return [(each.chat_id, each.what, each.reason) for each in report.removals]


async def what_is_left(client, run):
    """`all`, `no traces` or `nothing`."""
    if (await client.send("GET", f"/chats/{run['chat_id']}")).status_code == 404:
        return "nothing"
    trace = await client.send("GET", f"/runs/{run['id']}/calls/0")
    return "all" if trace.is_success else {"TRACE_REMOVED": "no traces"}[trace.json()["code"]]


async def every_row(site):
    async with site.services.database.read() as session:
        return {
            name: sorted(map(repr, await session.exec(select(*table.columns))))
            for name, table in SQLModel.metadata.tables.items()
        }


async def calls_paid(client, query=""):
    return sum(item["calls"] for item in (await client.get(f"/usage{query}"))["items"])
