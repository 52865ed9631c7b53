"""Who sits, organizes and checks when a run does not say: the operator's choice, or else ours."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle, islice

from roundtable.config import Config
from roundtable.gateway.catalog import catalog
from roundtable.gateway.offer import Offer
from roundtable.gateway.saved import SavedDefaults
from roundtable.settings import CONFIG_FILE, Settings
from roundtable_schemas import limits
from roundtable_schemas.turns import Failure

TINY_WINDOW_BELOW = 8_000
NO_CHECKER = "off"


class Choices:
    """The operator's. What the environment or the file sets wins over what the page does."""

    def __init__(self, settings: Settings, config: Config, saved: SavedDefaults) -> None:
        key = settings.tavily_api_key
        fixed = {
            "search_key": (key and key.get_secret_value(), "TAVILY_API_KEY"),
            "organizers": (settings.organizer or None, "ROUNDTABLE_ORGANIZER"),
            "checker": (settings.checker or None, "ROUNDTABLE_CHECKER"),
            "default_seats": (config.default_seats, CONFIG_FILE),
            "curated_only": (settings.curated_only, "ROUNDTABLE_CURATED_ONLY"),
        }
        self.set_in = {name: place for name, (value, place) in fixed.items() if value is not None}
        self.values = saved.model_copy(update={name: fixed[name][0] for name in self.set_in})
        self.models = models_in(self.values)

    def problems(self, offers: Mapping[str, Offer]) -> Iterator[Failure]:
        for name, ids in self.models.items():
            place = self.set_in.get(name, "The page of providers")
            for id_ in (id_ for id_ in dict.fromkeys(ids) if id_ not in offers):
                yield Failure(
                    code="UNKNOWN_MODEL",
                    message=f"{name if place == CONFIG_FILE else place} names {id_}, "
                    "which no provider offers.",
                    remedy=f"Name one of the models on offer, such as {next(iter(offers))}.",
                )


def models_in(defaults: SavedDefaults) -> dict[str, list[str]]:
    """The models that each field names."""
    names_none = defaults.checker.lower() in ("", NO_CHECKER)
    return {
        "organizers": defaults.organizers,
        "checker": [] if names_none else [defaults.checker],
        "default_seats": defaults.default_seats,
    }


class Lineup:
    """`offers` are the curated ones, without the `hidden` agents that the caller may not use."""

    def __init__(
        self, choices: Choices, offers: Mapping[str, Offer], hidden: set[str], *, by_agents: bool
    ) -> None:
        self._choices, self._offers, self._hidden = choices, offers, hidden
        # An agent spends the person's plan, so it is no default even while a provider is down.
        self._candidates = {
            id_: each for id_, each in offers.items() if by_agents or not each.is_agent
        }

    def seats(self) -> list[str]:
        named = [id_ for id_ in self._choices.values.default_seats if id_ in self._offers]
        if len(named) >= limits.MIN_SEATS:
            return named
        return [*islice(cycle(self._preferred(catalog().default_seats)), limits.DEFAULT_SEATS)]

    def organizers(self) -> list[str]:
        named = self._choices.values.organizers
        usable = [id_ for id_ in named if id_ in self._offers]
        # A choice in the page may outlive its provider, and must not then stop every council.
        is_binding = "organizers" in self._choices.set_in and set(named) - self._hidden
        return usable if usable or is_binding else self._preferred(catalog().organizers)[:2]

    def checker_for(self, organizer: str) -> str | None:
        """Models favour their own family's text, so the default is least like the organizer."""
        named, offers = self._choices.values.checker, self._offers
        if named.lower() == NO_CHECKER:
            return None
        if named in offers or "checker" in self._choices.set_in:
            return named
        vendor = offers[organizer].vendor.casefold() if organizer in offers else None
        # A tiny model would reject good claims at random.
        able = [id_ for id_ in self._preferred(catalog().checkers) if not offers[id_].entry.small]

        def kinship(id_: str) -> int:
            if offers[id_].vendor.casefold() != vendor:
                return 0
            return 1 + (_family(id_) == _family(organizer)) + (id_ == organizer)

        return min(able, key=kinship, default=None)

    def _preferred(self, favourites: Sequence[str]) -> list[str]:
        """The candidates, with `favourites` first if the first provider has catalog IDs."""
        offers = self._candidates
        catalogued = bool(offers) and next(iter(offers.values())).has_catalog_ids
        first = [id_ for id_ in favourites if id_ in offers] if catalogued else []
        ids = list(dict.fromkeys([*first, *offers]))
        # The narrowest window in a council limits every seat's answer.
        windows = {id_: offers[id_].entry.context_length or TINY_WINDOW_BELOW for id_ in ids}
        return [id_ for id_ in ids if windows[id_] >= TINY_WINDOW_BELOW] or ids


def _family(id_: str) -> str:
    """`gpt` for `gpt-4o-mini`. It tells models apart on a server that names no vendors."""
    return re.split(r"[^a-z]", id_.rpartition("/")[2].casefold())[0]
