"""Counts tokens: with tiktoken once its encoding has loaded, and by a safe estimate until then."""

import logging
import os
import re
import threading
from collections.abc import Callable
from pathlib import Path

logger = logging.getLogger(__name__)

ENCODING = "o200k_base"
CACHE_FILE = "fb374d419588a4632f3f557e76b4b70aebbca790"
"""The name under which tiktoken keeps that encoding."""

_SLICE_CHARS = 4_000
_REMEMBERED_COUNTS = 20_000

_TOKENS_PER_CHARACTER = 1 / 3.5
_SURCHARGES = [
    # What matches, and what each of its characters costs on top of that.
    (re.compile(r"[!-/:-@\[-`{-~\t\n]+"), 0.6),
    (re.compile(r"[0-9]+"), 0.1),
    (re.compile(r" ?[0-9](?![0-9])| (?=[0-9])"), 0.75),
    (re.compile(r"[A-Za-z0-9+/]{24,}"), 0.3),
]
_BEYOND_ASCII = [
    (re.compile(r"[\u0080-\u036f]+"), 1.0),
    (re.compile(r"[\u0370-\u0e7f]+"), 0.25),
    (re.compile(r"[\u1e00-\u206f\u3000-\ud7af\uff00-\uffef]+"), 0.95),
    (re.compile(r"[\u0e80-\u1dff\u2070-\u2fff\ud7b0-\ufeff\U00010000-\U0010ffff]+"), 2.2),
]


def estimate_tokens(text: str) -> int:
    """On the high side. Signs, figures, codes and other scripts cost more than English does."""
    kinds = _SURCHARGES if text.isascii() else _SURCHARGES + _BEYOND_ASCII
    more = sum(cost * sum(map(len, kind.findall(text))) for kind, cost in kinds)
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
