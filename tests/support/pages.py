"""Builds web pages, EPUB books and notebooks."""

import json
from urllib.parse import quote

from tests.support.files import archive

CONTAINER = (
    '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
    '<rootfile full-path="OPS/book.opf"/></rootfiles></container>'
)


def html(body, *, css="", head=""):
    head = f'<meta charset="utf-8">{head}<style>{css}</style>'
    return f"<!doctype html><html><head>{head}</head><body>{body}</body></html>".encode()


def epub(*chapters, css="", spine=None, parts=None):
    """Each chapter is the XHTML of a body. `spine` lists their indexes, and `parts` adds files."""
    names = [f"text/chapter {index}.xhtml" for index in range(len(chapters))]
    items = "".join(
        f'<item id="c{index}" href="{quote(name)}" media-type="application/xhtml+xml"/>'
        for index, name in enumerate(names)
    )
    order = "".join(f'<itemref idref="c{index}"/>' for index in spine or range(len(chapters)))
    package = (
        '<package xmlns="http://www.idpf.org/2007/opf" version="3.0">'
        '<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">'
        "<dc:title>Handbook</dc:title><dc:creator>Ada Birch</dc:creator></metadata>"
        f"<manifest>{items}</manifest><spine>{order}</spine></package>"
    )
    pages = {
        f"OPS/{name}": '<?xml version="1.0" encoding="utf-8"?>'
        '<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops">'
        f'<head><title/><link rel="stylesheet" href="../book.css"/></head>'
        f"<body>{body}</body></html>"
        for name, body in zip(names, chapters, strict=True)
    }
    frame = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": CONTAINER,
        "OPS/book.opf": package,
        "OPS/book.css": css,
    }
    return archive(frame | pages | (parts or {}))


def notebook(*cells):
    """Each cell is Markdown, or the result of `code`."""
    cells = [
        {"cell_type": "markdown", "metadata": {}, "source": cell} if isinstance(cell, str) else cell
        for cell in cells
    ]
    metadata = {"language_info": {"name": "python"}}
    whole = {"nbformat": 4, "nbformat_minor": 4, "metadata": metadata, "cells": cells}
    return json.dumps(whole).encode()


def code(source, *outputs):
    """An output with no `output_type` is a result, by media type."""
    outputs = [
        each if "output_type" in each else {"output_type": "display_data", "data": each}
        for each in outputs
    ]
    lines = source.splitlines(keepends=True)
    return {"cell_type": "code", "metadata": {}, "source": lines, "outputs": outputs}
