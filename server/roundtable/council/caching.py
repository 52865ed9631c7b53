"""Tells providers' caches which prompts of a chat begin alike, and how far."""

import hashlib
from collections.abc import Iterable, Sequence

from roundtable.calls import Breakpoint, Message
from roundtable.council.budget import Budget
from roundtable.protocols.steps import TURNS, Step
from roundtable_schemas.models import Model
from roundtable_schemas.runs import Run
from roundtable_schemas.turns import Turn

FEWEST_CACHED_TOKENS = 1_024
"""Most providers store no shorter prefix."""


def cache_key(run: Run) -> str:
    """A hash of the chat's random ID, so that it names neither a person nor an address of ours."""
    return hashlib.sha256(f"prompt cache {run.chat_id}".encode()).hexdigest()[:32]


def shared_with_other_rounds(step: Step, opening_parts: int, budget: Budget) -> list[Breakpoint]:
    """The ends of the prefixes that this prompt shares with the seat's previous and next ones."""
    # Each step of a change reads another version of the project.
    if step.output not in TURNS or budget.run.change or _outlasts_a_cache(budget.run):
        return []
    rounds = budget.bounds.rounds
    own = [number for number, each in enumerate(rounds) if step.actor in each.seats]
    last = [number for number in own if number < step.round][-1:]
    following = [number for number in own if number > step.round][:1]
    return [
        Breakpoint(
            opening_parts + sum(turn.round < min(other, step.round) for turn in step.sees),
            across_shapes=rounds[other].output != step.output,
        )
        for other in (*last, *following)
    ]


def shared_with_other_judgements(step: Step, read: Sequence[Turn], run: Run) -> list[Breakpoint]:
    """The same for the judge, whose prompt begins with the turns that it has to `read`."""
    if _outlasts_a_cache(run):
        return []
    ends = [step.round - 1] * (step.round > 1) + [step.round] * (step.round < run.rounds)
    return [Breakpoint(sum(turn.round < end for turn in read)) for end in ends]


def worth_marking(
    places: Iterable[Breakpoint], messages: Sequence[Message], model: Model, budget: Budget
) -> tuple[Breakpoint, ...]:
    """The places whose prefix is long enough to be stored.

    A model with no price for cache writes is sent no marks, so nothing is counted for it. For the
    others, the gateway sends them only if a write costs more than plain input.
    """
    if not model.cache_write_usd_per_1m:
        return ()
    system, user = messages

    def tokens(place: Breakpoint) -> int:
        return budget.size(
            [system, Message("user", *user.parts[: place.parts], images=user.images)]
        )

    return tuple(place for place in places if tokens(place) >= FEWEST_CACHED_TOKENS)


def _outlasts_a_cache(run: Run) -> bool:
    """An entry may live for only five minutes, and a person often takes longer at a pause."""
    return run.pause
