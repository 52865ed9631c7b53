"""Masks the keys and passwords in a file. Every line keeps its number.

Each rule finds candidates, and judges them by their looks: code is full of names like `token`
that hold no secret. Masking a text twice changes nothing more.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import re2

MASK = "[masked]"

Span = tuple[int, int]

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

_PIECE = re.compile(rb"[A-Z]?[a-z]+|[A-Z]+|\d+")
_WORD = re.compile(rb"[A-Z]?[a-z]{3,}|[A-Z]{3,}")
_TOKEN = re.compile(rb"[\w+/=.~:-]+")
_PLACEHOLDER = re.compile(
    rb"""(?x)
      [$#%]\{ | \{\{ | \{[\w.,]*\} | ^\$\(\w | ^\$\w+$ | ^%[\w()]+%?$ | ^<.*>$ | ^\[.*\]$
    | :// | ^(~|\.{0,2})/[a-z.]+/ | \*\*\* | \.\.\. | (?i:xxxx|^your) | \[masked\]
    """
)
"""A template's field, the place where a key is kept, or a sign that it has been taken out."""
_FOR_PASSWORD = re.compile(rb"(?i)(pass(word|wd|phrase)?|pwd|secret)_?\d?$")
_FOR_KEY = re.compile(rb"(?i)(token|credentials?|(api|access|secret|private|signing)[_.-]?key)$")
_STAND_IN = re.compile(rb"(?i)(my|the)?[_-]?(pass(word|wd)?|pwd?|secret|token)\]?")
_CODE = re.compile(
    rb"(?i:\w*(pass(word)?|pwd|secret)\d)|[A-Za-z_]\w{0,23}(\.\w{1,24})+|[a-z\d_]*_[a-z\d]{1,12}"
    rb"|[A-Z\d_]*_[A-Z\d]{1,12}"
)
_BASE64 = re.compile(rb"\\[nr]|([A-Za-z0-9+/]+=*)")
_KEY_LINE_CHARS = 40


def mask_keys(data: bytes) -> tuple[bytes, list[int]]:
    """The UTF-8 text without its keys, and for each key the line where it began."""
    # One pass shows that most files have no candidate for any rule.
    rules = [_RULES[number] for number in _ANY_RULE.Match(data) or ()]
    spans = [span for rule in rules for span in rule.spans(data)]
    if not spans:
        return data, []
    pieces, lines, position, line = [], [], 0, 1
    for start, end in _merged(spans):
        line += data.count(b"\n", position, start)
        lines.append(line)
        breaks = data.count(b"\n", start, end)
        pieces += [data[position:start], b"\n".join([MASK.encode()] * (breaks + 1))]
        position, line = end, line + breaks
    return b"".join([*pieces, data[position:]]), lines


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _looks_random(value: bytes) -> bool:
    """A name is made of words. In a key, digits, capitals and small letters keep taking turns."""
    pieces = _PIECE.findall(value)
    chars = sum(map(len, pieces))
    if chars < 16 or len(pieces) < 4 or not _TOKEN.fullmatch(value):
        return False
    in_words = sum(map(len, _WORD.findall(value)))
    has_digit = any(piece.isdigit() for piece in pieces)
    return chars / len(pieces) < (3.4 if has_digit else 2.4) or in_words < chars / 3


def _mixes_digits_in(value: bytes) -> bool:
    return bool(re.search(rb"\d", value) and re.search(rb"[A-Za-z]", value))


def _whole(match: Any) -> Span:
    return match.start(1), match.end(1)


def _if_random(match: Any) -> Span | None:
    return _whole(match) if _looks_random(match[1]) else None


def _if_it_has_digits(match: Any) -> Span | None:
    """`sk-` also begins names such as `sk-learn-compatible-estimator`."""
    return _whole(match) if re.search(rb"\d", match[1]) else _if_random(match)


def _url_password(match: Any) -> Span | None:
    is_stand_in = _PLACEHOLDER.search(match[1]) or _STAND_IN.fullmatch(match[1])
    return None if is_stand_in else _whole(match)


def _quoted(match: Any) -> Span | None:
    name, value = match[1], match[2]
    if _PLACEHOLDER.search(value):
        return None
    # People choose passwords, so those need not look random.
    is_chosen = _FOR_PASSWORD.search(name) or (_FOR_KEY.search(name) and len(value) >= 20)
    is_secret = _looks_random(value) or (is_chosen and _mixes_digits_in(value))
    return match.span(2) if is_secret else None


def _unquoted(match: Any) -> Span | None:
    """It may be code, such as `password = form.password1` or `key: x25519.X25519PrivateKey`."""
    name, between, value = match[1], match[2], match[3]
    if _PLACEHOLDER.search(value) or _CODE.fullmatch(value):
        return None
    is_chosen = between in (b"=", b": ") and _FOR_PASSWORD.search(name)
    is_secret = _looks_random(value) or (is_chosen and _mixes_digits_in(value))
    return match.span(3) if is_secret else None


def _private_key(match: Any) -> Span | None:
    """Code that only names the header has no long run of base64 after it."""
    runs = [run for run in _BASE64.finditer(match[1]) if run[1]]
    long = [n for n, run in enumerate(runs) if len(run[1]) >= _KEY_LINE_CHARS]
    if not any(_looks_random(runs[number][1]) for number in long):
        return None
    # A key's last line is shorter, and in PGP a checksum follows it.
    last = runs[min(long[-1] + 2, len(runs) - 1)] if match[2] else runs[long[-1]]
    return match.start(1) + runs[long[0]].start(), match.start(1) + last.end()


@dataclass
class _Rule:
    pattern: str
    secret_in: Callable[[Any], Span | None]

    def __post_init__(self) -> None:
        self._compiled = re2.compile(self.pattern.encode(), _BYTES)

    def spans(self, data: bytes) -> Iterator[Span]:
        return filter(None, map(self.secret_in, self._compiled.finditer(data)))


_BYTES = re2.Options()
_BYTES.encoding = re2.Options.Encoding.LATIN1
_RULES = [
    _Rule(rf"(?:\b|\\[nt]|_)({'|'.join(_VENDORS)})", _whole),
    # A JWT has its own rule: its beginning would keep the search for each of those above going.
    _Rule(r"(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})", _whole),
    _Rule(r"\b((?:sk|tvly)-[\w-]{20,})", _if_it_has_digits),
    _Rule(r"\b(?:Bearer|Basic|[Tt]oken) ([\w+/=.~-]{16,})", _if_random),
    _Rule(r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([\w/-]{20,})", _whole),
    _Rule(r"://[^\s:/@\"'`]*:([^\s/\"'`]+)@[\w\[$%{]", _url_password),
    _Rule(rf"(\w*{_NAME}[\w-]*){_IS}[bru]?{_QUOTE}({_VALUE}{{6,}}){_QUOTE}", _quoted),
    # As in `getenv("API_KEY", "…")`, and in `<add key="ApiKey" value="…">`.
    _Rule(rf"[(=][\"'](\w*{_NAME}\w*)[\"'](?:, ?| value=)[\"']({_VALUE}{{16,}})[\"']", _quoted),
    _Rule(rf"<(\w*{_NAME}\w*)>([^\s<]{{6,}})</", _quoted),
    _Rule(
        rf"(?m)(\w*{_NAME}[\w-]*)([ \t]*[:=][ \t]*)([\w+/=.~!@#$%^*-]{{8,}})(?:[;&\"'`]|$|[ \t])",
        _unquoted,
    ),
    _Rule(
        r"BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----((?:-?[^-])*)(-----END)?",
        _private_key,
    ),
]
_ANY_RULE = re2.Set.SearchSet(_BYTES)
for _rule in _RULES:
    _ANY_RULE.Add(_rule.pattern.encode())
_ANY_RULE.Compile()
