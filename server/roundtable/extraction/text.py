"""Reads a text file, in whichever encoding it was saved."""

import re

import chardet

from roundtable.extraction.results import Extracted
from roundtable.extraction.sniffing import BINARY, unsupported

_CERTAIN = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32")
# Only what people still save in. DOS and Macintosh code pages would win on short Western texts.
_GUESSED = {
    "utf-16-le": "UTF-16",
    "utf-16-be": "UTF-16",
    **{f"cp{page}": f"Windows-{page}" for page in (874, 949, *range(1250, 1257))},
    "cp932": "Shift-JIS",
    "euc_jis_2004": "EUC-JP",
    "gb18030": "GB 18030",
    "big5hkscs": "Big5",
}
# chardet calls a file binary for a log's colour codes, or for opening with "BM", "MZ" or "ID3".
_LOOKS_BINARY = re.compile(rb"\A[A-Za-z0-9%]{2}|\x1b\[")


def read(data: bytes) -> Extracted:
    encoding = (
        "utf-8-sig"
        if _is_utf8(data)
        else chardet.detect(
            _LOOKS_BINARY.sub(b"  ", data),
            max_bytes=len(data),
            include_encodings=[*_CERTAIN, *_GUESSED],
            compat_names=False,
        )["encoding"]
    )
    if encoding is None:
        raise unsupported(*BINARY)
    text = data.decode(encoding, "replace")

    warnings = []
    if encoding in _GUESSED:
        warnings.append(
            f"The encoding was guessed to be {_GUESSED[encoding]}. "
            "If letters look wrong in the preview, save the file as UTF-8."
        )
    if "\ufffd" in text:
        warnings.append("Some characters are damaged, and show as \ufffd.")
    if "\0" in text:
        warnings.append("NUL characters were left out.")
    return Extracted("text", "text/plain", text.replace("\0", ""), warnings=warnings)


def _is_utf8(data: bytes) -> bool:
    """For one bad byte chardet garbles a whole file, and it calls a log with backspaces binary."""
    text = data.decode(errors="replace")
    damaged = text.count("\ufffd")
    intact = len(text) - len(text.encode("ascii", "ignore")) - damaged
    return b"\0" not in data and intact >= damaged * 10
