"""What operators have set up in the page, as it is stored and as the gateway takes it."""

from dataclasses import dataclass, field

from pydantic import BaseModel, Field


class SavedProvider(BaseModel):
    name: str
    kind: str
    base_url: str
    key: str = Field("", repr=False)
    models: list[str] = []


class SavedDefaults(BaseModel):
    search_key: str = Field("", repr=False)
    organizers: list[str] = []
    checker: str = ""
    default_seats: list[str] = []
    curated_only: bool = False


@dataclass(frozen=True)
class Saved:
    providers: list[SavedProvider] = field(default_factory=list)
    """Oldest first."""
    defaults: SavedDefaults = field(default_factory=SavedDefaults)

    def provider(self, name: str) -> SavedProvider | None:
        return next((each for each in self.providers if each.name == name), None)
