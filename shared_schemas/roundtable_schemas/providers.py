"""What operators set up in the page. No reply holds a key."""

from typing import Annotated

from pydantic import Field

from roundtable_schemas import limits
from roundtable_schemas.accounts import Opaque
from roundtable_schemas.base import CLEANED, NOT_BLANK, Body, Contract
from roundtable_schemas.runs import Id, ModelId
from roundtable_schemas.turns import Failure

PROVIDER_NAME = r"^[A-Za-z0-9_.-]{1,40}$"

Secret = Annotated[str, Field(max_length=limits.MAX_KEY_CHARS)]
NamedModel = Annotated[ModelId, NOT_BLANK]


class ProviderKind(Contract):
    id: str
    name: str
    base_url: str | None
    """Null if each provider of the kind has its own address, which must then be given."""
    needs_key: bool
    needs_models: bool
    """Whether it has no listing, so that its models must be named."""


class Provider(Contract):
    name: str
    kind: str
    base_url: str
    has_key: bool
    read_only: bool
    """Whether it comes from the environment or the file."""
    set_in: str | None
    """If so, the variable or the file."""
    models: list[str]
    """Those that were named for it, as for Azure's deployments."""
    offered: int
    """How many models it offers."""
    problem: Failure | None


class ProviderList(Contract):
    items: list[Provider]
    """In order of preference."""
    kinds: list[ProviderKind]


class NewProvider(Body):
    kind: Id
    key: Secret | None = Field(None, repr=False)
    """Left out, the stored key stays, but only with the same kind and address. Empty removes it."""
    base_url: Annotated[str, Field(max_length=limits.MAX_URL_CHARS), CLEANED] | None = None
    """Left out, it is the kind's own."""
    models: Annotated[list[NamedModel], Field(max_length=limits.MAX_NAMED_MODELS)] = []
    """Offered even if the provider does not list them."""


class KeyExchange(Contract):
    url: str
    """Send the browser here. It comes back to `/providers/callback` with `code`."""
    attempt: str
    """Keep it in this tab until then. It works only for the login that began the exchange."""


class KeyExchangeReturn(Body):
    attempt: Opaque
    code: Opaque


class Defaults(Contract):
    """What holds for every council. An empty value leaves the choice to the catalog."""

    has_search_key: bool
    organizers: list[str]
    """The organizer, then its fallbacks."""
    checker: str
    """A model, or `off`."""
    default_seats: list[str]
    curated_only: bool
    """Whether signed-in users keep to the curated models, as guests do. Operators never do."""
    set_in: dict[str, str]
    """For each read-only field of `DefaultsChanges`, the variable or the file that sets it."""


class DefaultsChanges(Body):
    """A field that is left out or null stays as it is. An empty one is cleared."""

    search_key: Secret | None = Field(None, repr=False)
    """Tavily's."""
    organizers: Annotated[list[ModelId], Field(max_length=limits.MAX_ORGANIZERS)] | None = None
    checker: ModelId | None = None
    default_seats: Annotated[list[ModelId], Field(max_length=limits.MAX_SEATS)] | None = None
    curated_only: bool | None = None
