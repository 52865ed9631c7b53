"""A model that can be called, and where offers come from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from roundtable.calls import Backend
from roundtable.config import Entry
from roundtable_schemas.models import Download, Model
from roundtable_schemas.turns import Failure

Audience = Literal["guest", "user", "operator"]
SMALL_MODELS = "Small local models show how the product works. They are no basis for decisions."


@dataclass(frozen=True)
class Offer:
    entry: Entry
    provider: str
    backend: Backend
    has_catalog_ids: bool = False
    """Whether its ID names the same model wherever it is served."""
    assumed: bool = False
    """Whether it is offered here only because this provider has no listing to check."""
    has_reasoned: Callable[[], bool] = lambda: False
    """Whether it has been seen to reason, which its entry may not say."""
    refuses_tools: Callable[[], bool] = lambda: False
    """Whether its provider has lately refused them, though its entry allows them."""
    is_agent: bool = False
    reads_files: bool = False
    is_curated: bool = True
    """False if its provider merely lists it. It is then no default, and not for guests."""
    _models: dict[tuple[object, ...], Model] = field(default_factory=dict, init=False, repr=False)

    @property
    def vendor(self) -> str:
        owner, slash, _ = self.entry.id.partition("/")
        return self.entry.vendor or (owner if owner and slash else self.provider)

    def model(self, id_: str, *, curated: bool = True) -> Model:
        # Every run asks for the whole list, which may have thousands.
        state = id_, curated, self.has_reasoned(), self.refuses_tools()
        if state not in self._models:
            self._models[state] = self._model(id_, curated)
        return self._models[state]

    def _model(self, id_: str, curated: bool) -> Model:
        entry = self.entry
        return Model(
            id=id_,
            name=entry.name or entry.id,
            vendor=self.vendor,
            provider=self.provider,
            context_length=entry.context_length,
            prompt_usd_per_1m=entry.prompt_usd_per_1m,
            completion_usd_per_1m=entry.completion_usd_per_1m,
            cache_read_usd_per_1m=entry.cache_read_usd_per_1m,
            cache_write_usd_per_1m=entry.cache_write_usd_per_1m,
            small=entry.small,
            # A small model writes tool calls as prose, and has no room for their results.
            tools=entry.tools and not (entry.small or self.refuses_tools()),
            images=entry.images,
            reasoning=entry.reasoning or self.has_reasoned(),
            agent=self.is_agent,
            reads_files=self.reads_files,
            curated=curated,
        )


class Supplier:
    """What a provider or a runtime has on offer. Subclass it if that changes over time."""

    def __init__(self, offers: Sequence[Offer] = ()) -> None:
        self.offers = [*offers]
        """Replace the list to change it."""
        self.problems: list[Failure] = []
        self.downloads: list[Download] = []
        self.preparing = False

    async def refresh(self) -> None:
        """Bring the fields up to date, or start to. Cheap enough for every request."""

    async def aclose(self) -> None:
        """For a supplier that holds connections or processes."""
