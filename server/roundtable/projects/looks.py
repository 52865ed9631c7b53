"""Tells by its looks whether a value is a key, a password, a placeholder or code."""

import re

_PIECE = re.compile(rb"[A-Z]?[a-z]+|[A-Z]+|\d+")
_WORD = re.compile(rb"[A-Z]?[a-z]{3,}|[A-Z]{3,}")
_TOKEN = re.compile(rb"[\w+/=.~:-]+")
_PLACEHOLDER = re.compile(
    rb"""(?x)
      [$#%]\{ | \{\{ | \{[\w.,]*\} | ^\{.*\}$ | ^\$\(\w | ^\$\w+$ | ^%[\w()]+%?$ | ^<.*>$ | ^\[.*\]$
    | :// | ^(~|\.{0,2})/[a-z.]+/ | \*\*\* | \.\.\. | (?i:xxxx|^your) | \[masked\]
    """
)
_CODE = re.compile(
    rb"""(?x)
      (?i:\w*(pass(word)?|pwd|secret)\d)  # a form's field: password2
    | [A-Za-z_]\w{0,23}(\.\w{1,24})+      # an attribute: x25519.X25519PrivateKey
    | [a-z\d_]*_[a-z\d]{1,12}             # a variable: oauth2_token
    | [A-Z\d_]*_[A-Z\d]{1,12}             # a constant: API_KEY_V2
    """
)
_TERM = re.compile(
    rb"""(?xi)
      (b|base)64 | (big)?u?int(8|16|32|64) | bytes\d | utf8            # a type: Uint8Array
    | sha(1|256|384|512) | md5 | pbkdf2 | argon2 | (ed|x)25519         # an algorithm
    | \w+(\.[a-z_]+){2,}$                                              # i18n.login.password
    """
)
"""How the words begin that have digits for a technical reason."""


def looks_random(value: bytes) -> bool:
    """A name is made of words. In a key, digits, capitals and small letters keep taking turns."""
    pieces = _PIECE.findall(value)
    chars = sum(map(len, pieces))
    if chars < 16 or len(pieces) < 4 or not _TOKEN.fullmatch(value):
        return False
    # Dates, versions and the names of models have a separator every few characters.
    if chars < len(value.rstrip(b"=")) * 5 / 6:
        return False
    in_words = sum(map(len, _WORD.findall(value)))
    has_digit = any(piece.isdigit() for piece in pieces)
    return chars / len(pieces) < (3.4 if has_digit else 2.4) or in_words < chars / 3


def looks_chosen(value: bytes) -> bool:
    """People choose passwords, so those need not look random. They mix letters and digits."""
    is_mixed = re.search(rb"\d", value) and re.search(rb"[A-Za-z]", value)
    return bool(is_mixed) and not _TERM.match(value)


def is_placeholder(value: bytes) -> bool:
    """A template's field, the place where a key is kept, or a sign that it has been taken out."""
    return bool(_PLACEHOLDER.search(value))


def is_code(value: bytes) -> bool:
    """For a value without quotes, which may be the name of something that holds the key."""
    return bool(_CODE.fullmatch(value))
