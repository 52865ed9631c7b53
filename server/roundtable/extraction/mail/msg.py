"""Reads a message that was saved from Outlook."""

from roundtable.extraction.mail import outlook, writing
from roundtable.extraction.results import Extracted


def read(data: bytes) -> Extracted:
    return writing.write("msg", outlook.parse(data))
