"""Counts tokens: with tiktoken once its encoding has loaded, and by a safe estimate until then."""

import logging
import os
import re
import threading
from collections.abc import Callable
from pathlib import Path
from string import ascii_letters, digits, punctuation

logger = logging.getLogger(__name__)

ENCODING = "o200k_base"
CACHE_FILE = "fb374d419588a4632f3f557e76b4b70aebbca790"
"""The name under which tiktoken keeps that encoding."""

_SLICE_CHARS = 4_000
_REMEMBERED_COUNTS = 20_000

_TOKENS_PER_CHARACTER = 1 / 3.5
_PER_SIGN, _PER_DIGIT, _PER_NUMBERS_EDGE, _PER_CODE_CHARACTER = 0.6, 0.1, 0.75, 0.3
"""What a character of each kind costs on top of that."""
_SHORTEST_CODE = 24


def _kinds(**members: str) -> bytes:
    """A table that turns each byte into the one-letter name of its kind, or else into a dot."""
    names = {ord(each): name for name, characters in members.items() for each in characters}
    return "".join(names.get(byte, ".") for byte in range(256)).encode()


# Counting in translated bytes is several times quicker than regular expressions are.
_SIGNS = _kinds(s=f"{punctuation}\t\n")
_NUMBERS = _kinds(d=digits, s=" ")
_CODES = _kinds(c=f"{ascii_letters}{digits}+/")
_CODE = re.compile(b"c" * _SHORTEST_CODE + b"+")
_ASCII = re.compile(r"[\x00-\x7f]+")
_BEYOND_ASCII = [
    (re.compile(r"[\u0080-\u036f]+"), 1.0),
    (re.compile(r"[\u0370-\u0e7f]+"), 0.25),
    (re.compile(r"[\u1e00-\u206f\u3000-\ud7af\uff00-\uffef]+"), 0.95),
    (re.compile(r"[\u0e80-\u1dff\u2070-\u2fff\ud7b0-\ufeff\U00010000-\U0010ffff]+"), 2.2),
]


def estimate_tokens(text: str) -> int:
    """On the high side. Signs, figures, codes and other scripts cost more than English does."""
    data = text.encode(errors="surrogatepass")
    numbers = data.translate(_NUMBERS) + b"."
    # The last digit of a number, and a space before its first.
    edges = sum(map(numbers.count, (b"d.", b"ds", b"sd")))
    more = (
        _PER_SIGN * data.translate(_SIGNS).count(b"s")
        + _PER_DIGIT * numbers.count(b"d")
        + _PER_NUMBERS_EDGE * edges
        + _PER_CODE_CHARACTER * sum(map(len, _CODE.findall(data.translate(_CODES))))
    )
    if not text.isascii():
        rest = _ASCII.sub("", text)
        for kind, cost in _BEYOND_ASCII:
            more += cost * sum(map(len, kind.findall(rest)))
    return round(len(text) * _TOKENS_PER_CHARACTER + more)


def image_tokens(width: int, height: int) -> int:
    """What the providers that charge most take for an image."""
    return max(300, width * height // 750)


class Tokenizer:
    def __init__(self) -> None:
        self._encode: Callable[[str], list[int]] | None = None
        self._counts: dict[tuple[bool, int, int], int] = {}
        self._has_tried = False

    def load(self, data_dir: Path, *, may_download: bool) -> None:
        """Returns at once. tiktoken's download has no time limit, so nothing may wait for it."""
        folder = os.environ.get("TIKTOKEN_CACHE_DIR") or str(data_dir / "tiktoken")
        if not self._has_tried and (may_download or Path(folder, CACHE_FILE).is_file()):
            self._has_tried = True
            os.environ["TIKTOKEN_CACHE_DIR"] = folder
            threading.Thread(target=self._load, name="tiktoken", daemon=True).start()

    def count(self, text: str) -> int:
        # Every prompt repeats the last one's parts. The key does not keep the text alive.
        key = self._encode is None, len(text), hash(text)
        if (count := self._counts.get(key)) is None:
            # In slices, because a very long word takes the encoder quadratic time.
            starts = range(0, len(text), _SLICE_CHARS)
            count = sum(self._count(text[start : start + _SLICE_CHARS]) for start in starts)
            if len(self._counts) >= _REMEMBERED_COUNTS:
                self._counts = {}
            self._counts[key] = count
        return count

    def _count(self, text: str) -> int:
        return len(self._encode(text)) if self._encode else estimate_tokens(text)

    def _load(self) -> None:
        try:
            import tiktoken

            self._encode = tiktoken.get_encoding(ENCODING).encode_ordinary
        except Exception as error:
            logger.info("Tokens are estimated: tiktoken did not load (%s).", type(error).__name__)
