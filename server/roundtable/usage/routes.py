from datetime import timedelta
from typing import Annotated

from litestar import get
from litestar.di import NamedDependency
from litestar.params import FromQuery, QueryParameter

from roundtable.accounts.caller import Caller
from roundtable.errors import OperatorsOnly
from roundtable.quota.rates import USAGE_REPORTS, Rates
from roundtable.storage.columns import now
from roundtable.storage.usage import UsageStore
from roundtable_schemas import limits
from roundtable_schemas.usage import UsageReport

MAX_OFFSET_MINUTES = 14 * 60


@get("/usage", operation_id="get_usage", tags=["usage"])
async def get_usage(
    caller: NamedDependency[Caller],
    usage: NamedDependency[UsageStore],
    rates: NamedDependency[Rates],
    days: Annotated[int, QueryParameter(ge=1, le=limits.MAX_USAGE_DAYS)] = 30,
    everybody: FromQuery[bool] = False,
    utc_offset: Annotated[int, QueryParameter(ge=-MAX_OFFSET_MINUTES, le=MAX_OFFSET_MINUTES)] = 0,
) -> UsageReport:
    """The caller's calls, tokens and cost by day and model, over `days` that end with today.

    `utc_offset` is in minutes east, and says where a day begins. `everybody` is for operators, and
    includes guests and deleted accounts.
    """
    user = caller.require_user("see your usage")
    if everybody and not caller.is_operator:
        raise OperatorsOnly("Only an operator may see everybody's usage.")
    rates.count(USAGE_REPORTS, caller.spender)
    offset = timedelta(minutes=utc_offset)
    last = (now() + offset).date()
    first = last - timedelta(days=days - 1)
    items = await usage.by_day(None if everybody else user.id, first, last, offset)
    return UsageReport(first_day=first, last_day=last, items=items)


routes = [get_usage]
