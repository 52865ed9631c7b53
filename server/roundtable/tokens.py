"""Counts tokens: with tiktoken once its encoding has loaded, and by a safe estimate until then."""

import logging
import os
import string
import threading
from collections.abc import Callable
from pathlib import Path

logger = logging.getLogger(__name__)

ENCODING = "o200k_base"
CACHE_FILE = "fb374d419588a4632f3f557e76b4b70aebbca790"
"""The name under which tiktoken keeps that encoding."""

_DENSE = (string.digits + string.punctuation).encode()
_SLICE_CHARS = 4_000
_REMEMBERED_COUNTS = 20_000


def estimate_tokens(text: str) -> int:
    """On the high side for prose in any script, for code and for tables of figures."""
    data = text.encode(errors="replace")
    plain = len(data.translate(None, _DENSE))
    return round(plain / 3.5 + (len(data) - plain) * 0.8)


def image_tokens(width: int, height: int) -> int:
    """What the providers that charge most take for an image."""
    return max(300, width * height // 750)


class Tokenizer:
    def __init__(self) -> None:
        self._encode: Callable[[str], list[int]] | None = None
        self._counts: dict[tuple[int, int], int] = {}

    def load(self, data_dir: Path, *, may_download: bool) -> None:
        """Returns at once. tiktoken's download has no time limit, so nothing may wait for it."""
        folder = os.environ.get("TIKTOKEN_CACHE_DIR") or str(data_dir / "tiktoken")
        if may_download or Path(folder, CACHE_FILE).is_file():
            os.environ["TIKTOKEN_CACHE_DIR"] = folder
            threading.Thread(target=self._load, name="tiktoken", daemon=True).start()

    def count(self, text: str) -> int:
        if self._encode is None:
            return estimate_tokens(text)
        # Every prompt repeats the last one's parts. The key does not keep the text alive.
        key = len(text), hash(text)
        if (count := self._counts.get(key)) is None:
            # In slices, because a very long word takes the encoder quadratic time.
            starts = range(0, len(text), _SLICE_CHARS)
            count = sum(len(self._encode(text[start : start + _SLICE_CHARS])) for start in starts)
            if len(self._counts) >= _REMEMBERED_COUNTS:
                self._counts = {}
            self._counts[key] = count
        return count

    def _load(self) -> None:
        try:
            import tiktoken

            self._encode = tiktoken.get_encoding(ENCODING).encode_ordinary
        except Exception as error:
            logger.info("Tokens are estimated: tiktoken did not load (%s).", type(error).__name__)
