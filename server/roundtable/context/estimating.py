"""What a run would take. `POST /estimate` reports this, and admission goes by it."""

from math import ceil

from roundtable.context.agendas import PreparedRun
from roundtable.context.gauge import Gauge
from roundtable.council.allowance import dollars
from roundtable.council.pricing import Pricing
from roundtable.errors import InvalidRequest
from roundtable.protocols.registry import PROTOCOLS
from roundtable_schemas.estimates import CostRange, Estimate
from roundtable_schemas.problems import FieldError

_PER_DOLLAR = 10_000


def hits_of(prepared: PreparedRun) -> int:
    """For what the run has still to do."""
    bounds = PROTOCOLS[prepared.run.protocol].bounds(prepared.run)
    return bounds.hits + bounds.check_hits * any(prepared.agenda.checkers.values())


def estimated(gauge: Gauge, *, compacting: bool = False) -> Estimate:
    prepared = gauge.prepared
    pricing, cost, least_cap = Pricing(gauge.prompts, prepared.agenda), None, None
    if not (unpriced := pricing.unpriced()):
        least_cap = _least_cap(pricing)
        cap = prepared.run.max_cost_usd
        # A cap that would be refused bounds nothing.
        most = cap if cap and cap >= least_cap else float("inf")
        cost = CostRange(**{name: min(round(usd, 8), most) for name, usd in pricing.range()})
    return Estimate(
        hits=hits_of(prepared),
        cost_usd=cost,
        unpriced=unpriced,
        least_cap_usd=least_cap,
        context=gauge.context(compacting=compacting),
    )


def require_affordable(gauge: Gauge) -> None:
    if (cap := gauge.prepared.run.max_cost_usd) is None:
        return
    pricing = Pricing(gauge.prompts, gauge.prepared.agenda)
    if unpriced := pricing.unpriced():
        message = (
            f"cannot be kept, because no price is known for {', '.join(unpriced)}. "
            "Ask without a cap, or with models that have a price."
        )
        raise InvalidRequest(
            FieldError(field="max_cost_usd", message=message), code="UNPRICED_MODEL"
        )
    if cap < (least_cap := _least_cap(pricing)):
        message = (
            f"must be at least {dollars(least_cap)}, which the first answers and the "
            "result may cost. Raise it, or ask with fewer seats, cheaper models or smaller files."
        )
        raise InvalidRequest(
            FieldError(field="max_cost_usd", message=message), code="COST_CAP_TOO_LOW"
        )


def _least_cap(pricing: Pricing) -> float:
    """Rounded up, so that the figure which a person is shown is one that is admitted."""
    return ceil(pricing.least_cap() * _PER_DOLLAR) / _PER_DOLLAR
