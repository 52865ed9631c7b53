"""Hides who wrote a turn, in the copy that models read. The stored turn stays whole.

A brand is hidden where a model says that it is that brand. Elsewhere it is the subject, and hiding
it would both spoil the answer and give away who is seated. Only a seat's exact model is hidden
everywhere, and not when the question is about models.
"""

import re
import tomllib
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache, partial
from importlib.resources import files
from typing import Any

from roundtable_schemas.models import Model
from roundtable_schemas.runs import Run

WITHHELD = "[identity withheld]"

Mask = Callable[[str], str]

# Not `\b`, which finds no edge between a Chinese character and a Latin one.
_LETTER = "a-z0-9à-ÿа-яё"
# A reply that is sent back for repair is raw JSON, in which a line ends in `\n`.
_START, _END = rf"(?:(?<![{_LETTER}])|(?<=\\n))", f"(?![{_LETTER}])"
_CLAUSE_START = r"(?:(?<![^\n*_>\"“(。，：！])|(?<=[.,;:!?—–-] )|(?<=but )|(?<=and )|(?<=that ))"
_ABOUT_MODELS = re.compile(r"\b(?:LLMs?|(?:language|AI) models?)\b", re.I)


def unmasked(text: str) -> str:
    return text


def chat_mask(runs: Sequence[Run], offered: Mapping[str, Model], context_note: str) -> Mask:
    """For everyone who has sat in `runs`, under the name that was asked for or that answered."""
    if runs[0].mode != "auditable":
        return unmasked
    ids = {seat.model for run in runs for seat in run.seats}
    ids |= {turn.answered_by for run in runs for turn in run.turns if turn.answered_by}
    models = [offered.get(id_) or Model(id=id_, name=id_, vendor="", provider="") for id_ in ids]
    return mask_for(models, "\n".join([context_note, *(run.question for run in runs)]))


def mask_for(models: Iterable[Model], subject: str) -> Mask:
    """`subject` is what the person wrote, whose names are theirs to ask about."""
    models = list(models)
    exact = {name for model in models for name in _spellings(model)}
    brands = {name for model in models for name in (model.vendor, *_words(model))}
    anonymous = partial(_without_self_descriptions, tuple(sorted(exact | brands)))

    unasked = [model for model in models if not _named(model, subject)]
    if _ABOUT_MODELS.search(subject):
        telling = [model.id for model in unasked if "/" in model.id]
    else:
        # A model that is called by a plain word, or by "o3", cannot be told from other text.
        spellings = (name for model in unasked for name in _spellings(model) if len(name) > 3)
        telling = [name for name in spellings if re.search(r"[\d/_-]", name)]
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
    machine = f"(?:{words['machine']}){_END}"
    a_machine = rf"an? (?:[\w-]+,? ){{0,6}}{machine}"
    stranger = (
        rf"(?:(?<=by )|(?<=called )|(?<=named )){capitalised}"
        rf"|{capitalised}(?=[*,]{{0,3}} (?:{a_machine}|(?:{words['made']}) by))"
    )
    # "A Google model" is the speaker, and "a Google partner" is not.
    speaker = rf"(?:(?<!\ba )(?<!\ban ){known}|{known}(?= (?:[\w-]+ ){{0,2}}{machine})|{stranger})"
    linked = f"{_link()}{{0,40}}?{speaker}"
    # Once it is clear who is meant, any description may come before "made by".
    maker = (
        rf"(?:['’]s)?,? (?:(?!(?:{words['new_clause']}){_END})[\w'’-]+,? ){{0,12}}?"
        rf"(?:{words['made']})(?: \w+ly)? by (?:the (?:\w+ ){{0,2}})?(?:{known}|{capitalised})"
    )
    chain = f"(?:{_link()}{{0,10}}?{a_machine}{maker}|{linked})(?:{maker}|{linked}){{0,5}}"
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
