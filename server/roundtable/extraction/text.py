"""Reads a text file, in whichever encoding it was saved."""

from functools import lru_cache

import chardet

from roundtable.extraction.limits import MAX_FILE_BYTES
from roundtable.extraction.results import Extracted

_CERTAIN = ("utf-8", "utf-8-sig", "utf-16", "utf-32")
# Left in, DOS, Macintosh and the rare ISO code pages win on short Western texts. The common ISO
# ones stay, because web pages declare them.
_ERAS = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO
_RARE = [f"iso8859-{number}" for number in (3, 4, 10, 13, 14, 15, 16)]


@lru_cache(maxsize=1)
def detect(data: bytes) -> chardet.DetectionDict:
    """The file's media type and, if it is text, its encoding. Cached because `sniff` asks first."""
    return chardet.detect(
        data,
        encoding_era=_ERAS,
        exclude_encodings=_RARE,
        prefer_superset=True,
        max_bytes=MAX_FILE_BYTES,
    )


def read(data: bytes) -> Extracted:
    encoding = detect(data)["encoding"] or "utf-8"
    text = data.decode(encoding, "replace")

    warnings = []
    if encoding.lower() not in _CERTAIN and not text.isascii():
        warnings.append(
            f"The encoding was guessed to be {encoding}. "
            "If letters look wrong in the preview, save the file as UTF-8."
        )
    if "\ufffd" in text:
        warnings.append("Some characters are damaged, and show as \ufffd.")
    if "\0" in text:
        warnings.append("NUL characters were left out.")
    return Extracted("text", text.replace("\0", ""), warnings=warnings)
