"""Which of hundreds of models to show."""

from collections.abc import Sequence

from roundtable_schemas.models import Model

MAX_UNCURATED = 20


def matching(models: Sequence[Model], words: str) -> list[Model]:
    """Those with all the words in their ID, name, vendor or provider."""
    wanted = words.casefold().split()
    described = ((m, f"{m.id} {m.name} {m.vendor} {m.provider}".casefold()) for m in models)
    return [model for model, text in described if all(word in text for word in wanted)]


def shortlist(models: Sequence[Model]) -> list[Model]:
    """The curated ones, or the first few if there are none."""
    return [model for model in models if model.curated] or [*models[:MAX_UNCURATED]]
