from sqlmodel import select

from roundtable.storage.tables import UsageRow
from tests.support.site import eventually


async def past_usage_added(site):
    """A server does that in the background as it starts. A test that undoes it must wait first."""

    async def is_marked_as_done():
        return await site.services.database.rows(select(UsageRow.id).filter_by(model=""))

    await eventually(is_marked_as_done)
