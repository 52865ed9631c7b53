"""How much a question resembles one that was decided. `benchmarks/prior_art.py` scores it."""

import re
import tomllib
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from importlib.resources import files
from math import hypot
from operator import itemgetter

import stop_words

from roundtable.folding import fold
from roundtable.storage.terms import stem, terms, words
from roundtable_schemas.decisions import Decision

GENERAL_WEIGHT = 0.3
"""Of a word such as "start" or "buy", beside 1 for one such as "podcast"."""
THRESHOLD = 0.25
MAX_SIZE_RATIO = 3
"""The longer question counts as at most so many times the other, since detail is no new subject."""
MAX_GRAMMAR_CHARS = 5
"""The library's lists also have words such as "trabajo" and "comprare", which are the long ones."""

Topics = Mapping[str, float]
"""Terms, each with how much it says about what a text is about."""

_ACRONYM = re.compile(r"\b[A-Z]{2,5}\b")


def topics(text: str) -> Topics:
    """Without the grammar of whichever language the text has the most of."""
    found = {*words(text)}
    english, *others = _stop_lists()
    # "AI" and "MIT" are also French and German grammar.
    ordinary = found - ({*map(fold, _ACRONYM.findall(text))} - english)
    stop_list = max(english, *others, key=lambda each: len(each & ordinary))
    stopped = stop_list & ordinary
    grammar = {word for word in stopped if stop_list is english or len(word) <= MAX_GRAMMAR_CHARS}
    general = _listed("general") | {*map(stem, stopped - grammar)}
    return {
        term: GENERAL_WEIGHT if term in general else 1.0
        for term in {*map(stem, found - grammar)} - _listed("asking")
    }


def resemblance(asked: Topics, earlier_question: str, shared: Collection[str]) -> float:
    """The cosine of their topics. `shared` is those of `asked` that the decision has.

    A topic that is only in the person's own words counts as one of the earlier question's.
    """
    if not shared:
        return 0
    earlier = {**topics(earlier_question), **{term: asked[term] for term in shared}}
    # "Start a family" and "start a project" share a verb, and each has a subject of its own.
    shares_one_general_word = [asked[term] for term in shared] == [GENERAL_WEIGHT]
    if shares_one_general_word and min(len(asked), len(earlier)) > 1:
        return 0
    smaller, larger = sorted([hypot(*asked.values()), hypot(*earlier.values())])
    common = sum(asked[term] ** 2 for term in shared)
    return common / (smaller * min(larger, MAX_SIZE_RATIO * smaller))


def most_alike(asked: Topics, candidates: Iterable[tuple[Decision, set[str]]]) -> list[Decision]:
    """Those that pass the threshold, best first. Equals stay in their order."""
    scored = [(resemblance(asked, each.question, shared), each) for each, shared in candidates]
    scored.sort(key=itemgetter(0), reverse=True)
    return [each for score, each in scored if score >= THRESHOLD]


@cache
def _stop_lists() -> list[frozenset[str]]:
    """English first, since it wins a tie."""
    others = sorted({*stop_words.AVAILABLE_LANGUAGES} - {"english"})
    lists = [_lists()["english_grammar"], *map(" ".join, map(stop_words.get_stop_words, others))]
    return [frozenset(unicodedata.normalize("NFC", fold(each)).split()) for each in lists]


@cache
def _listed(name: str) -> set[str]:
    return terms(_lists()[name])


@cache
def _lists() -> dict[str, str]:
    return tomllib.loads((files(__package__) / "words.toml").read_text("utf-8"))
