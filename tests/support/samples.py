"""A small file of every format. `python -m tests.support.samples FOLDER` writes them there."""

import sys
from pathlib import Path

from tests.support import decks, documents, files, mails, pages, workbooks

WORDS = "The budget is 1,250 euros."


def samples():
    """By format: the file, and words that are in its text. An image has none."""
    prose = {
        "text": WORDS.encode(),
        "pdf": files.pdf(WORDS),
        "docx": files.docx(WORDS),
        **{name: documents.sample_document(name, WORDS) for name in ("doc", "odt", "rtf")},
        "html": pages.html(WORDS),
        "epub": pages.epub(f"<p>{WORDS}</p>"),
        "ipynb": pages.notebook(WORDS),
        "eml": mails.eml(WORDS),
        "msg": mails.msg(WORDS),
    }
    row = "| 4 | Rent | $1,200 | 25% |"
    return {
        **{name: (data, WORDS) for name, data in prose.items()},
        **{name: (workbooks.sample_workbook(name), row) for name in ("xlsx", "xls", "ods")},
        "pptx": (decks.sample_deck(), "| Birch | 95 |"),
        "png": (files.image(), ""),
        "heic": (decks.heic(), ""),
    }


if __name__ == "__main__":
    for name, (data, words) in samples().items():
        Path(sys.argv[1], f"sample.{name}").write_bytes(data)
        Path(sys.argv[1], f"words.{name}").write_text(words)
