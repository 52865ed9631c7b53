"""Scores which earlier questions are offered as prior art, on the model-labelled prior_art.toml.

    uv run python -m benchmarks.prior_art

Each question of a set is compared with every other, before the cut to the best three.
"""

import tomllib
from collections import Counter
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

from roundtable.decisions.resemblance import THRESHOLD, resemblance, topics
from roundtable.storage.terms import terms


class Score(NamedTuple):
    pairs: int
    related: int
    precision: float
    recall: float


def scores() -> dict[str, Score]:
    sets = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {name: _score(matters) for name, matters in sets.items()}


def _score(matters: list[list[str]]) -> Score:
    matter_of = {question: index for index, matter in enumerate(matters) for question in matter}
    asked = {question: topics(question) for question in matter_of}
    indexed = {question: terms(question) for question in matter_of}
    counts: Counter[tuple[bool, bool]] = Counter()
    for new, earlier in permutations(matter_of, 2):
        score = resemblance(asked[new], earlier, asked[new].keys() & indexed[earlier])
        counts[matter_of[new] == matter_of[earlier], score >= THRESHOLD] += 1
    found, missed, wrong = counts[True, True], counts[True, False], counts[False, True]
    return Score(counts.total(), found + missed, found / (found + wrong), found / (found + missed))


if __name__ == "__main__":
    for name, each in scores().items():
        print(
            f"{name}: precision {each.precision:.0%}, recall {each.recall:.0%}"
            f" ({each.related} related of {each.pairs:,} pairs)"
        )
