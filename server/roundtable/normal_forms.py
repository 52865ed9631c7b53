"""Unicode normalisation in time that is proportional to the text."""

import unicodedata
from itertools import groupby
from typing import Literal

_SLICE_CHARS = 200


def normalised(form: Literal["NFC", "NFD", "NFKC", "NFKD"], text: str) -> str:
    """As `unicodedata.normalize`, which takes quadratic time to order a long run of accents."""
    if len(text) <= _SLICE_CHARS or unicodedata.is_normalized(form, text):
        return unicodedata.normalize(form, text)
    taken_apart: Literal["NFD", "NFKD"] = "NFKD" if "K" in form else "NFD"
    starts = range(0, len(text), _SLICE_CHARS)
    slices = (unicodedata.normalize(taken_apart, text[at : at + _SLICE_CHARS]) for at in starts)
    runs = groupby("".join(slices), lambda character: unicodedata.combining(character) > 0)
    ordered = "".join("".join(sorted(run, key=unicodedata.combining)) for _, run in runs)
    return unicodedata.normalize(form, ordered)
