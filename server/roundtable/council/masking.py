"""Hides who wrote a turn, in the copy that models read. The stored turn stays whole.

A brand is hidden where a model says that it is that brand. Elsewhere it is the subject, and hiding
it would both spoil the answer and give away who is seated. Only a seat's exact model is hidden
everywhere, and not when the question is about models.
"""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache, partial
from importlib.resources import files
from typing import Any

from roundtable.scanning import matches, replaced
from roundtable_schemas.models import Model
from roundtable_schemas.runs import Run

WITHHELD = "[identity withheld]"

Mask = Callable[[str], str]

_MOST_LINKS = 40
"""Between an opening and its first name, or two names. A space or a sign is a link too."""
_SHORTEST_NAME_CHARS = 4
"""A shorter one, such as "o3", cannot be told from other text."""

# Not `\b`, which finds no edge between a Chinese character and a Latin one.
_LETTER = "a-z0-9à-ÿа-яё"
# A reply that is sent back for repair is raw JSON, in which a line ends in `\n`.
_START, _END = rf"(?:(?<![{_LETTER}])|(?<=\\n))", f"(?![{_LETTER}])"
_CLAUSE_START = r"(?:(?<![^\n*_>\"“(。，：！])|(?<=[.,;:!?—–-] )|(?<=but )|(?<=and )|(?<=that ))"
_SPACE, _GAP = r"\s{1,3}", r"[\s_-]{1,3}"
_ABOUT_MODELS = re.compile(r"\b(?:LLMs?|(?:language|AI) models?)\b", re.I)


def unmasked(text: str) -> str:
    return text


def chat_mask(runs: Sequence[Run], offered: Mapping[str, Model], context_note: str) -> Mask:
    """For everyone who has sat in `runs`, under the name that was asked for or that answered."""
    if runs[-1].mode != "auditable":
        return unmasked
    ids = {seat.model for run in runs for seat in run.seats}
    ids |= {turn.answered_by for run in runs for turn in run.turns if turn.answered_by}
    models = [offered.get(id_) or Model(id=id_, name=id_, vendor="", provider="") for id_ in ids]
    return mask_for(models, "\n".join([context_note, *(run.question for run in runs)]))


def mask_for(models: Iterable[Model], subject: str) -> Mask:
    """`subject` is what the person wrote, whose names are theirs to ask about.

    Two masks that hide the same names are equal.
    """
    models = list(models)
    exact = {name for model in models for name in _spellings(model)}
    brands = {name for model in models for name in (model.vendor, *_words(model))}

    unasked = [model for model in models if not _named(model, subject)]
    lowered = subject.lower()
    if ("llm" in lowered or "model" in lowered) and _ABOUT_MODELS.search(subject):
        spellings = {model.id for model in unasked if "/" in model.id}
    else:
        spellings = {name for model in unasked for name in _spellings(model)}
    longest_first = sorted(spellings, key=lambda name: (-len(name), name))
    telling = "|".join(filter(None, map(_as_a_name, longest_first)))
    return _Blinding(tuple(sorted(exact | brands)), telling and f"{_START}(?:{telling}){_END}")


@dataclass(frozen=True)
class _Blinding:
    seated: tuple[str, ...]
    """The names that are hidden in a self-description."""
    telling: str
    """A pattern for those that are hidden everywhere. It may be empty."""
    _masked: dict[str, str] = field(default_factory=dict, compare=False, repr=False)

    def __call__(self, text: str) -> str:
        if text not in self._masked:
            masked = _without_self_descriptions(self.seated, text)
            if self.telling:
                masked = replaced(self._telling, lambda _: WITHHELD, masked)
            self._masked[text] = masked
        return self._masked[text]

    @cached_property
    def _telling(self) -> re.Pattern[str]:
        return re.compile(self.telling, re.IGNORECASE)


def without_memo(mask: Mask) -> Mask:
    """An equal mask that holds none of the texts which `mask` has seen, or will see."""
    return replace(mask, _masked={}) if isinstance(mask, _Blinding) else mask


def labelling(run: Run, offered: Mapping[str, Model]) -> Mask:
    """For a blind reader of a Regular run, whose seats call each other by their models' names."""
    labels: dict[str, str] = {}
    for seat in run.seats if run.mode == "regular" else ():
        if _named(model := offered[seat.model], run.question):
            continue
        brands = {name for name in _words(model) if re.fullmatch(_brands(), name, re.IGNORECASE)}
        for name in {name.lower() for name in _spellings(model) | brands}:
            labels[name] = WITHHELD if name in labels else f"seat {seat.label}"
    if not labels:
        return unmasked
    names = re.compile(f"{_START}(?:{_any_of(labels)}){_END}", re.IGNORECASE)
    return partial(replaced, names, lambda name: labels.get(name[0].lower(), WITHHELD))


def _as_a_name(name: str) -> str | None:
    """A pattern for `name` wherever it cannot be ordinary words. None if it always can."""
    words = [re.escape(word) for word in name.split()]
    if len(name) < _SHORTEST_NAME_CHARS or not words:
        return None
    has_a_brand = len(words) > 1 and re.search(rf"\b(?:{_brands()})\b", name, re.IGNORECASE)
    if has_a_brand or re.search(r"[\d/_-]", name):
        return _GAP.join(words)
    if len(words) > 1:
        # "Alpha Large" and "alpha-large" are the model, and "keep alpha large" is advice.
        spaced = _SPACE.join(words)
        return f"(?-i:{spaced})|{'[_-]'.join(words)}|(?-i:{_SPACE.join(map(str.upper, words))})"
    if name[1:] != name[1:].lower():
        return f"(?-i:{words[0]})"
    # At the start of a sentence, any word has a capital.
    return rf"(?-i:(?<=[a-z,;] ){words[0]})" if name[0].isupper() else None


def _named(model: Model, subject: str) -> bool:
    family = _words(model)[-1]
    # The subject of a long chat is all its questions, which the pattern is slow to search.
    is_there = family.lower() in subject.lower()
    return is_there and bool(re.search(f"{_START}{re.escape(family)}(?![a-z])", subject, re.I))


def _spellings(model: Model) -> set[str]:
    # A router lists "Acme: Alpha Large (free)", and nobody writes all of that.
    bare_name = model.name.rpartition(": ")[2].partition(" (")[0]
    return {model.id, model.id.rpartition("/")[2], model.name, bare_name} - {""}


def _words(model: Model) -> list[str]:
    """The owner and the family in an ID such as `anthropic/claude-sonnet-5`."""
    *owners, name = model.id.split("/")
    family = re.match(r"[^\W\d_]{3,}", name)
    return [*owners, family[0] if family else name or model.id]


def _any_of(names: Iterable[str]) -> str:
    return "|".join(re.escape(name) for name in sorted(names, key=len, reverse=True) if name)


def _without_self_descriptions(seated: tuple[str, ...], text: str) -> str:
    naming = _naming(seated)
    names = [match.span() for match in matches(naming.known, text)]
    if not (names or any(matches(naming.hint_of_a_stranger, text))):
        return text
    spans = []
    for form in _forms():
        if form.sign and not any(matches(form.sign, text)):
            continue
        found = _chains(form.opening, naming, text) if form.opening else names
        spans += [(start, end) for start, end in found if form.ending.match(text, end)]

    kept, reached = [], 0
    for start, end in sorted(spans):
        if start >= reached:
            kept += [text[reached:start], WITHHELD]
        reached = max(reached, end)
    return "".join(kept) + text[reached:]


@dataclass(frozen=True)
class _Naming:
    known: re.Pattern[str]
    """One name that we know."""
    hint_of_a_stranger: re.Pattern[str]
    """What must stand beside any other name. Most sentences have neither, and are done with."""
    chain_pattern: str

    @cached_property
    def chain(self) -> re.Pattern[str]:
        """Names with nothing but links between them. It is slow to compile, and seldom needed."""
        return re.compile(self.chain_pattern, re.IGNORECASE)


@dataclass(frozen=True)
class _Form:
    sign: re.Pattern[str] | None
    """What a text must hold to have this form. It is much quicker to look for than the opening."""
    opening: re.Pattern[str] | None
    """What comes before the names."""
    ending: re.Pattern[str]
    """What has to follow them."""


def _chains(opening: re.Pattern[str], naming: _Naming, text: str) -> Iterator[tuple[int, int]]:
    """From each opening to the end of the names that follow it."""
    # In a run of stars every character is both an opening and a link. Openings in text that has
    # just been searched are skipped, or each would search the same links again.
    searched_to = 0
    for each in matches(opening, text):
        if each.end() < searched_to:
            continue
        if named := naming.chain.match(text, each.end()):
            yield each.start(), named.end()
        if searched := named or _near_links().match(text, each.end()):
            searched_to = searched.end()


@lru_cache(maxsize=64)
def _naming(seated: tuple[str, ...]) -> _Naming:
    words = _vocabulary()
    edition = rf"(?:[ .-]?\d+[a-z]?{_END}|[-_/:][a-z0-9]+| (?:{words['editions']}){_END})"
    known = f"{_START}(?:{_any_of(seated)}|{_brands()}){edition}{{0,8}}{_END}"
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
    links = f"{_link()}{{0,{_MOST_LINKS}}}?"
    linked = f"{links}{speaker}"
    # Once it is clear who is meant, any description may come before "made by".
    maker = (
        rf"(?:['’]s)?,? (?:(?!(?:{words['new_clause']}){_END})[\w'’-]+,? ){{0,12}}?"
        rf"(?:{words['made']})(?: \w+ly)? by (?:the (?:\w+ ){{0,2}})?(?:{known}|{capitalised})"
    )
    chain = f"(?:{links}{a_machine}{maker}|{linked})(?:{maker}|{linked}){{0,5}}"
    hint = f"(?:by|called|named) (?-i:[A-Z])| (?:{machine}|(?:{words['made']}) by)"
    return _Naming(
        known=re.compile(known, re.IGNORECASE),
        hint_of_a_stranger=re.compile(hint, re.IGNORECASE),
        chain_pattern=chain,
    )


@cache
def _near_links() -> re.Pattern[str]:
    """The first half of the links in which a chain looks for a name."""
    return re.compile(f"{_link()}{{1,{_MOST_LINKS // 2}}}", re.IGNORECASE)


@cache
def _forms() -> list[_Form]:
    def compiled(pattern: str) -> re.Pattern[str]:
        return re.compile(pattern, re.IGNORECASE | re.MULTILINE)

    forms = []
    for form in _vocabulary()["forms"]:
        edge = _CLAUSE_START if form.get("starts_clause") else f"(?:{_START}|(?![{_LETTER}]))"
        opening = f"{edge}(?:{form['opening']})" if "opening" in form else None
        ending = form.get("directly_before", "")
        if following := form.get("followed_by"):
            ending = f"{_link()}{{0,20}}?(?:{following})(?![a-z])"
        sign = form.get("sign", form.get("opening"))
        forms.append(
            _Form(
                compiled(sign) if sign else None,
                compiled(opening) if opening else None,
                compiled(ending),
            )
        )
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


def _brands() -> str:
    return "|".join(_vocabulary()["names"])


@cache
def _vocabulary() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "identity.toml").read_text("utf-8"))
