"""Notices damaged streams, of which PDFium reads what it can and says nothing."""

import re
import zlib
from io import BytesIO

import pypdfium2 as pdfium
from pypdfium2 import raw

from roundtable.extraction.results import too_complex

MAX_INFLATED_BYTES = 1_000_000_000
_CHUNK = 16_384
"""Deflate packs about a thousand to one at most, so this much unpacks to 17 MB."""
_KEYWORD = re.compile(rb">>\s*stream[ \t]*(?:\r\n?|\n)|endstream\s+endobj")
_FLATE = re.compile(rb"/Filter\s*\[?\s*/FlateDecode")
_NO_TEXT = re.compile(rb"/(?:BitsPerComponent|ImageMask|XML|XRef)\b")
"""Images, metadata and the file's index, none of which bears on a page's text."""


def has_damaged_stream(document: pdfium.PdfDocument, data: bytes) -> bool:
    """Whether one has lost its start or fails its checksum."""
    if raw.FPDF_GetSecurityHandlerRevision(document) != -1:
        document.save(decrypted := BytesIO(), flags=raw.FPDF_REMOVE_SECURITY)
        data = decrypted.getvalue()
    place = size = unended = 0
    while found := _KEYWORD.search(data, place):
        dictionary, place = data[place : found.start()].rpartition(b"endobj")[2], found.end()
        unended += -1 if found[0].startswith(b"end") else 1
        if unended < 0:
            return True
        is_empty = data[place : place + 12].lstrip().startswith(b"endstream")
        if unended != 1 or is_empty or not _FLATE.search(dictionary) or _NO_TEXT.search(dictionary):
            continue
        inflater = zlib.decompressobj()
        while not inflater.eof:
            chunk = data[place : place + _CHUNK]
            try:
                size += len(inflater.decompress(chunk))
            except zlib.error:
                return True
            if not chunk:
                return True
            if size > MAX_INFLATED_BYTES:
                raise too_complex(f"stopped after unpacking {MAX_INFLATED_BYTES:,} bytes")
            place += len(chunk) - len(inflater.unused_data)
    return False
