"""Hides who wrote a turn, in the copy that models read. The stored turn stays whole.

A brand is hidden where a model says that it is that brand. Elsewhere it is the subject, and hiding
it would both spoil the answer and give away who is seated. Only a seat's exact model is hidden
everywhere, and not when the question is about models.
"""

import re
import tomllib
from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial
from importlib.resources import files
from typing import Any

from roundtable_schemas.models import Model

WITHHELD = "[identity withheld]"

Mask = Callable[[str], str]

# Not `\b`, which finds no edge between a Chinese character and a Latin one.
_LETTER = "a-z0-9à-ÿа-яё"
_START, _END = f"(?<![{_LETTER}])", f"(?![{_LETTER}])"
_CLAUSE_START = r"(?:(?<![^\n*_>\"“(。，：！])|(?<=[.,;:!?—–-] )|(?<=but )|(?<=and ))"
_ABOUT_MODELS = re.compile(
    r"\b(?:LLMs?|(?:language|AI) models?|chatbots?|which (?:AI|model))\b", re.I
)


def unmasked(text: str) -> str:
    return text


def mask_for(models: Iterable[Model], subject: str) -> Mask:
    """`subject` is what the person wrote, whose names are theirs to ask about."""
    models = list(models)
    exact = {name for model in models for name in _spellings(model)}
    brands = {name for model in models for name in (model.vendor, *_words(model))}
    anonymous = partial(_without_self_descriptions, tuple(sorted(exact | brands)))

    unasked = [] if _ABOUT_MODELS.search(subject) else [m for m in models if not _named(m, subject)]
    # A model that is called by a plain word cannot be told from that word.
    telling = [name for m in unasked for name in _spellings(m) if re.search(r"[\d/_-]", name)]
    if not telling:
        return cache(anonymous)
    seated = re.compile(f"{_START}(?:{_any_of(telling)}){_END}", re.IGNORECASE)
    return cache(lambda text: seated.sub(WITHHELD, anonymous(text)))


def _named(model: Model, subject: str) -> bool:
    family = re.escape(_words(model)[-1])
    return bool(re.search(f"{_START}{family}(?![a-z])", subject, re.IGNORECASE))


def _spellings(model: Model) -> set[str]:
    return {model.id, model.id.rpartition("/")[2], model.name} - {""}


def _words(model: Model) -> list[str]:
    """The owner and the family in an ID such as `anthropic/claude-sonnet-5`."""
    *owners, name = model.id.split("/")
    family = re.match(r"[^\W\d_]{3,}", name)
    return [*owners, family[0] if family else name or model.id]


def _any_of(names: Iterable[str]) -> str:
    return "|".join(re.escape(name) for name in sorted(names, key=len, reverse=True) if name)


def _without_self_descriptions(seated: tuple[str, ...], text: str) -> str:
    name, chain = _naming(seated)
    names = [match.span() for match in name.finditer(text)]
    spans = []
    for opening, ending in _forms():
        found = names
        if opening:
            chains = ((each, chain.match(text, each.end())) for each in opening.finditer(text))
            found = [(each.start(), named.end()) for each, named in chains if named]
        spans += [(start, end) for start, end in found if ending.match(text, end)]

    kept, reached = [], 0
    for start, end in sorted(spans):
        if start >= reached:
            kept += [text[reached:start], WITHHELD]
        reached = max(reached, end)
    return "".join(kept) + text[reached:]


@lru_cache(maxsize=64)
def _naming(seated: tuple[str, ...]) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """One name that we know; and names with nothing but links between them."""
    words = _vocabulary()
    edition = rf"(?:[ .-]?\d+[a-z]?{_END}|[-_/:][a-z0-9]+| (?:{words['editions']}){_END})"
    known = f"{_START}(?:{_any_of(seated)}|{'|'.join(words['names'])}){edition}{{0,8}}{_END}"
    # A name that we do not know counts only where nothing else could stand.
    capitalised = r"(?-i:[A-Z][\w&-]{1,30}(?:\.\d+)?(?: [A-Z\d][\w&-]{1,30}){0,2})"
    a_machine = rf"an? (?:[\w-]+,? ){{0,3}}(?:{words['machine']}){_END}"
    stranger = (
        rf"(?:(?<=by )|(?<=called )|(?<=named )){capitalised}"
        rf"|{capitalised}(?=[*,]{{0,3}} (?:{a_machine}|(?:{words['made']}) by))"
    )
    chain = f"(?:{_link()}{{0,40}}?(?:{known}|{stranger})){{1,6}}"
    return re.compile(known, re.IGNORECASE), re.compile(chain, re.IGNORECASE)


@cache
def _forms() -> list[tuple[re.Pattern[str] | None, re.Pattern[str]]]:
    """What comes before the names, and what has to follow them."""
    forms = []
    for form in _vocabulary()["forms"]:
        edge = _CLAUSE_START if form.get("starts_clause") else f"(?:{_START}|(?![{_LETTER}]))"
        opening = f"{edge}(?:{form['opening']})" if "opening" in form else None
        ending = form.get("directly_before", "")
        if following := form.get("followed_by"):
            ending = f"{_link()}{{0,20}}?(?:{following})(?![a-z])"
        flags = re.IGNORECASE | re.MULTILINE
        forms.append((re.compile(opening, flags) if opening else None, re.compile(ending, flags)))
    return forms


def _link() -> str:
    words = _vocabulary()
    spaced = "|".join([words["machine"], f"(?:and )?(?:{words['made']})", *words["links"]])
    adjective = rf"(?-i:[a-z-]+),? (?=(?:[\w-]+,? ){{0,2}}(?:{words['machine']}){_END})"
    # Atomic, so that no text can make a match backtrack for long.
    return (
        rf"(?>[\s,，、:*_`\"“”()—–-]|['’]s?|{'|'.join(words['unspaced_links'])}"
        rf"|{_START}(?:(?:{spaced}){_END}|(?:(?<=\ba )|(?<=\ban ))(?:{adjective}){{1,3}}))"
    )


@cache
def _vocabulary() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "identity.toml").read_text("utf-8"))
