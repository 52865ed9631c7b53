"""What the models have cost."""

from datetime import date

from roundtable_schemas.base import Contract


class DailyUsage(Contract):
    """One model's calls on one day."""

    day: date
    model: str
    calls: int
    prompt_tokens: int
    completion_tokens: int
    cost_usd: float
    """Of the calls whose price is known."""
    unpriced_calls: int
    """Those that used tokens at no known price."""


class UsageReport(Contract):
    first_day: date
    last_day: date
    items: list[DailyUsage]
    """By day, then by model. A day without calls has none."""
