"""An estimate in words, for a terminal and for an assistant to pass on."""

from roundtable_schemas.estimates import Estimate


def in_words(estimate: Estimate, cap_usd: float | None) -> str:
    """Two sentences, and a third if the run would be refused for its cap."""
    hits = f"At most {estimate.hits} hit{'s' * (estimate.hits != 1)}."
    return " ".join(filter(None, [hits, _cost(estimate), _obstacle(estimate, cap_usd)]))


def _cost(estimate: Estimate) -> str:
    if (cost := estimate.cost_usd) is None:
        return f"The cost is unknown: no price is known for {', '.join(estimate.unpriced)}."
    if cost.high == 0:
        return "These models cost nothing to call."
    low, likely, high = map(_dollars, (cost.low, cost.likely, cost.high))
    return f"About {likely}, in a range of {low} to {high}."


def _obstacle(estimate: Estimate, cap_usd: float | None) -> str:
    if cap_usd is None:
        return ""
    if estimate.unpriced:
        return "A cap needs the price of every model."
    if estimate.least_cap_usd and cap_usd < estimate.least_cap_usd:
        return f"The cap is too low: the run needs at least ${estimate.least_cap_usd:.4f}."
    return ""


def _dollars(usd: float) -> str:
    """What costs anything never reads as free."""
    return f"${max(usd, 0.0001):.4f}" if 0 < usd < 1 else f"${usd:,.2f}"
