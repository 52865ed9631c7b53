"""An estimate in words, for a terminal and for an assistant to pass on."""

from roundtable_schemas.estimates import Estimate


def in_words(estimate: Estimate, cap_usd: float | None) -> str:
    """The hits, the likely cost and the cap, and why the cap would be refused, if it would."""
    hits = f"At most {estimate.hits} hit{'s' * (estimate.hits != 1)}."
    return " ".join(filter(None, [hits, _cost(estimate, cap_usd), _obstacle(estimate, cap_usd)]))


def in_full(estimate: Estimate, cap_usd: float | None) -> str:
    """For someone who asked for the price. It adds the top of the range, unless that is the cap."""
    words, cost = in_words(estimate, cap_usd), estimate.cost_usd
    if cost is None or cost.high in (0, cap_usd):
        return words
    return f"{words} With every reply and tool at its limit, it would be {_dollars(cost.high)}."


def _cost(estimate: Estimate, cap_usd: float | None) -> str:
    if (cost := estimate.cost_usd) is None:
        return f"The cost is unknown: no price is known for {', '.join(estimate.unpriced)}."
    if cost.high == 0:
        return "These models cost nothing to call."
    cap = "no cap" if cap_usd is None else f"a cap of {_dollars(cap_usd)}"
    return f"About {_dollars(cost.likely)}, with {cap}."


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
    return f"${max(usd, 0.0001):.4f}" if 0 < usd < 0.1 else f"${usd:,.2f}"
