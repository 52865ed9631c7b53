"""Ways to set up a council: roles, templates and a user's own presets."""

from datetime import datetime

from roundtable_schemas.base import Contract


class Role(Contract):
    id: str
    name: str
    card: str
    """What the seat is told. The other seats and the organizer see only the name."""


class Template(Contract):
    id: str
    name: str
    description: str
    roles: list[str]
    """Role IDs, one for each seat."""
    rounds: int
    protocol: str = "debate"
    focus: str
    """What the organizer is told to bring out."""


class RoleList(Contract):
    items: list[Role]


class TemplateList(Contract):
    items: list[Template]


class Preset(Contract):
    """A council that a user saved. Its fields from `models` on are those of a new run."""

    id: str
    name: str
    created_at: datetime
    models: list[str]
    roles: list[str | None]
    template: str | None
    rounds: int
    web_search: bool
    pause: bool
    protocol: str = "debate"
    until_settled: bool = False
    may_ask: bool = False
    max_cost_usd: float | None = None


class PresetList(Contract):
    items: list[Preset]
    """By name."""
