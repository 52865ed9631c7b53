"""Masks the keys and passwords in a file. Every line keeps its number.

Each rule finds candidates, and judges them by their looks: code is full of names like `token`
that hold no secret. Masking a text twice changes nothing more.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import re2

from roundtable.projects.looks import is_code, is_placeholder, looks_chosen, looks_random

MASK = "[masked]"

Span = tuple[int, int]
Key = list[Span]
"""A private key has a span for each of its lines. What is no key has none."""

_VENDORS = r"""
    (?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b
    gh[pousr]_[A-Za-z0-9]{30,}
    github_pat_\w{30,}
    gl(?:pat|dt|rt|ptt)-[\w-]{20,}
    [sr]k_(?:live|test)_[A-Za-z0-9]{16,}
    xox[abeprs]-\d[A-Za-z0-9-]{10,}
    xapp-\d-[A-Za-z0-9-]{10,}
    AIza[\w-]{30,}
    GOCSPX-[\w-]{20,}
    ya29\.[\w-]{20,}
    (?:hf|npm|gsk|whsec|shpat|shpss|dop_v1|lin_api|r8)_[A-Za-z0-9]{30,}
    (?:xai|pplx)-[A-Za-z0-9]{30,}
    pypi-Ag[\w-]{40,}
    SG\.[\w-]{20,}\.[\w-]{20,}
    AGE-SECRET-KEY-1[A-Z0-9]{40,}
""".split()  # noqa: SIM905
_NAME = r"(?i:secret|token|passw(?:or)?d|passphrase|pwd|_pass|credential|key|auth)"
_QUOTE = r"\\?[\"'`]"
_IS = rf"(?:{_QUOTE})?\]?(?:: ?[\w&]+ | string )?[ \t]*(?::=|=>|[:=])[ \t]*"
_VALUE = r"[^\s\"'`\\]"
_IN_TOKEN = r"[\w+/-]"
_DIGIT_IN_TOKEN = rf"(?:{_IN_TOKEN}{{9}}\d|\d[A-Za-z_+/-]{{11}})"
"""Every token of 20 characters with a digit has this, and few of the names in code do."""

_FOR_PASSWORD = re.compile(rb"(?i)(pass(word|wd|phrase)?|pwd|secret)_?\d?$")
_FOR_KEY = re.compile(rb"(?i)(token|credentials?|(api|access|secret|private|signing)[_.-]?key)$")
_STAND_IN = re.compile(rb"(?i)(my|the)?[_-]?(pass(word|wd)?|pwd?|secret|token)\]?")
_PORT = re.compile(rb"\d+[?#]")
_NAME_BEFORE = re.compile(
    rb"""(?x)
    (?i: secret | token | pass(word|wd|phrase) | (?<![a-z])pass | pwd | credentials? | key)
    (?![a-z])
    # Up to 40 characters, in which no other field begins and no key has been masked.
    ( (?! [,;]\W*(?!value|default)\w+\W?\ ?[:=] | \[masked\] ) . ){0,40}
    # On the next line the value comes first, or as in a Kubernetes file or a property list.
    ( \n [^\w\n]{0,40} ((value|string)[^\w\n]{1,4})? )?
    \Z"""
)
_NAME_BEFORE_CHARS = 110
_BASE64 = re.compile(rb"\\[nr]|([A-Za-z0-9+/]+=*)")
_WORD = re.compile(rb"[a-z]+")
_KEY_LINE_CHARS = 40


def mask_keys(data: bytes) -> tuple[bytes, list[int]]:
    """The UTF-8 text without its keys, and for each key the line where it began."""
    # One pass shows that most files have no candidate for any rule.
    rules = [_RULES[number] for number in _ANY_RULE.Match(data) or ()]
    keys = [key for rule in rules for key in rule.keys_in(data)]
    if not keys:
        return data, []
    beginnings = {key[0][0] for key in keys}
    pieces, lines, position, line = [], [], 0, 1
    for start, end in _merged([span for key in keys for span in key]):
        line += data.count(b"\n", position, start)
        if start in beginnings:
            lines.append(line)
        pieces += [data[position:start], MASK.encode()]
        position = end
    return b"".join([*pieces, data[position:]]), lines


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _whole(match: Any) -> Key:
    return [match.span(1)]


def _if_random(match: Any) -> Key:
    return _whole(match) if looks_random(match[1]) else []


def _if_it_has_digits(match: Any) -> Key:
    """`sk-` also begins names such as `sk-learn-compatible-estimator`."""
    return _whole(match) if re.search(rb"\d", match[1]) else _if_random(match)


def _if_random_after_a_name(match: Any) -> Key:
    """Whatever the syntax between them, as in `#define API_KEY "…"` and `--api-key …`."""
    start, value = match.start(1), match[1]
    if len(value) < 20 or is_code(value) or is_placeholder(value):
        return []
    is_named = _NAME_BEFORE.search(match.string, max(start - _NAME_BEFORE_CHARS, 0), start)
    return _if_random(match) if is_named else []


def _url_password(match: Any) -> Key:
    """Not so in `http://localhost:3000?to=a@b.com` and `docker://alpine:3.18@sha256:…`."""
    value, is_digest = match[1], match[2] == b"sha256:"
    if is_digest or _PORT.match(value) or is_placeholder(value) or _STAND_IN.fullmatch(value):
        return []
    return _whole(match)


def _quoted(match: Any) -> Key:
    name, value = match[1], match[2]
    if is_placeholder(value):
        return []
    is_chosen = _FOR_PASSWORD.search(name) or (_FOR_KEY.search(name) and len(value) >= 20)
    return [match.span(2)] if looks_random(value) or (is_chosen and looks_chosen(value)) else []


def _unquoted(match: Any) -> Key:
    name, between, value = match[1], match[2], match[3]
    if is_placeholder(value) or is_code(value):
        return []
    is_chosen = between in (b"=", b": ") and _FOR_PASSWORD.search(name)
    return [match.span(3)] if looks_random(value) or (is_chosen and looks_chosen(value)) else []


def _private_key(match: Any) -> Key:
    """Code that only names the header has no long run of base64 after it."""
    runs = [run for run in _BASE64.finditer(match.string, *match.span(1)) if run[1]]
    long = [run for run in runs if len(run[1]) >= _KEY_LINE_CHARS]
    if not any(looks_random(run[1]) for run in long):
        return []
    # Before END, a key's last line is shorter, and in PGP a checksum follows it.
    # Words in small letters are the code around them.
    rest = [run for run in runs if run.start() > long[-1].start() and not _WORD.fullmatch(run[1])]
    return [run.span() for run in (long + rest[:2] if match[2] else long)]


@dataclass
class _Rule:
    pattern: str
    secret_in: Callable[[Any], Key]
    sign: str | None = None
    """What a file must have for the rule to run, if the pattern alone would match too many."""

    def __post_init__(self) -> None:
        self._compiled = re2.compile(self.pattern.encode(), _BYTES)

    def keys_in(self, data: bytes) -> Iterator[Key]:
        return filter(None, map(self.secret_in, self._compiled.finditer(data)))


_BYTES = re2.Options()
_BYTES.encoding = re2.Options.Encoding.LATIN1
_RULES = [
    _Rule(rf"(?:\b|\\[nt]|_)({'|'.join(_VENDORS)})", _whole),
    # In the rule above, a JWT's pattern would take quadratic time: after each vendor's token, RE2
    # would read to the end of a long word to see whether an earlier `eyJ` began a JWT.
    _Rule(r"(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})", _whole),
    _Rule(r"\b((?:sk|tvly)-[\w-]{20,})", _if_it_has_digits),
    _Rule(r"\b(?:Bearer|Basic|[Tt]oken) ([\w+/=.~-]{16,})", _if_random),
    _Rule(r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([\w/-]{20,})", _whole),
    _Rule(r"://[^\s:/@\"'`]*:([^\s/\"'`]+)@(sha256:|[\w\[$%{])", _url_password),
    _Rule(r"://([\w-]{20,})(?::[\w-]*)?@", _if_random),
    _Rule(rf"(\w*{_NAME}[\w-]*){_IS}[bru]?{_QUOTE}({_VALUE}{{6,}}){_QUOTE}", _quoted),
    # As in `getenv("API_KEY", "…")`, and in `<add key="ApiKey" value="…">`.
    _Rule(rf"[(=] ?[\"'](\w*{_NAME}\w*)[\"'](?:, *| value=)[\"']({_VALUE}{{16,}})[\"']", _quoted),
    # As in `define('DB_PASSWORD', '…')`, and in Kubernetes' `name: DB_PASSWORD`, `value: …`.
    _Rule(rf"(_PASSWORD)(?:[\"'], *[\"']|\n *value: [\"']?)({_VALUE}{{6,}})", _quoted),
    _Rule(rf"<(\w*{_NAME}\w*)>([^\s<]{{6,}})</", _quoted),
    _Rule(
        rf"(?m)(\w*{_NAME}[\w-]*)([ \t]*[:=][ \t]*)([\w+/=.~!@#$%^*-]{{8,}})(?:[;&\"'`]|$|[ \t])",
        _unquoted,
    ),
    # The token is found first, because RE2 is slow to count the characters from a name to it.
    _Rule(
        rf"(?:\\[nt]|\b)({_IN_TOKEN}*{_DIGIT_IN_TOKEN}{_IN_TOKEN}*=*)",
        _if_random_after_a_name,
        sign=rf"(?:{_NAME}|(?i:pass)).*\n?.*{_DIGIT_IN_TOKEN}",
    ),
    _Rule(
        r"BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----((?:-?[^-])*)(-----END)?",
        _private_key,
    ),
]
_ANY_RULE = re2.Set.SearchSet(_BYTES)
for _rule in _RULES:
    _ANY_RULE.Add((_rule.sign or _rule.pattern).encode())
_ANY_RULE.Compile()
