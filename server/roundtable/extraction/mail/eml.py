"""Reads an Internet message, or a web page that was saved in that form (MHTML)."""

from roundtable.extraction.mail import mime, writing
from roundtable.extraction.results import Extracted


def read(data: bytes) -> Extracted:
    return writing.write("eml", mime.parse(data))
