"""Lays out files and tools' results for a prompt. Both are other people's text."""

import html

from roundtable.calls import File
from roundtable.council.transcript import defuse, indented
from roundtable.tools.tool import Wording
from roundtable_schemas.turns import Search

_IMAGE = "(An image. If it is not shown to you, say so, and do not guess what is in it.)"


def file_block(file: File) -> str:
    body = _IMAGE if file.image else defuse(file.text)
    return f'<attachment name="{html.escape(defuse(file.name))}">\n{body}\n</attachment>'


def results_block(search: Search, wording: Wording) -> str:
    if search.status != "completed":
        return f"No {wording.noun} was made. {search.error}"
    results = [
        f"{number}. " + indented("\n".join((source.title, source.url, source.content)))
        for number, source in enumerate(search.sources, 1)
    ]
    query = html.escape(defuse(search.query))
    return "\n".join(
        [
            f'<{wording.tag} query="{query}" untrusted="true">',
            *(results or ["Nothing was found."]),
            f"</{wording.tag}>",
        ]
    )
