"""Reads a Jupyter notebook: each cell, with the outputs that were saved."""

import json
import re
from typing import Any

import nbformat

from roundtable.extraction import text
from roundtable.extraction.html.flow import fenced
from roundtable.extraction.html.page import Page, convert
from roundtable.extraction.layout import named
from roundtable.extraction.results import Extracted, check_length
from roundtable.provenance import marks

_PICTURE = "[Picture]"
_INTERACTIVE = "[Interactive output]"
_MOST_NAMED_CELLS = 30
_EMBEDDED_FILE = re.compile(
    r"data:(?P<type>\w+)/[\w.+-]+(?:;[\w=-]+){0,3};base64,"
    r"(?:[A-Za-z0-9+/=]{60,}\r?\n)*[A-Za-z0-9+/=]+"
)
_ATTACHED_PICTURE = re.compile(r"(?<=\]\()attachment:[^()\n]*")
_COLOUR_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_SCRIPTED = re.compile(r"javascript|widget|plotly|vega|bokeh|holoviews")


def read(data: bytes) -> Extracted:
    source = text.read(data)
    # Not `nbformat.reads`, which also checks the schema, only to log what it finds.
    notebook = nbformat.convert(nbformat.reader.reads(source.text), 4)  # type: ignore[no-untyped-call]
    language = re.sub(r"[^\w+#-]", "", notebook.metadata.get("language_info", {}).get("name", ""))

    parts, length = [], 0
    left_out: dict[str, list[int]] = {_PICTURE: [], _INTERACTIVE: []}
    for number, cell in enumerate(notebook.cells, 1):
        if written := _EMBEDDED_FILE.sub(_word_for, _cell(cell, language)):
            parts.append(marks.part("Cell", number, written))
            check_length(length := length + len(written))
        for word, numbers in left_out.items():
            if word[:-1] in written:
                numbers.append(number)
    warnings = [
        f"The {what} in {_cells(numbers)} were left out."
        for what, numbers in zip(
            ("pictures", "interactive outputs"), left_out.values(), strict=True
        )
        if numbers
    ]
    return Extracted("ipynb", "\n\n".join(parts), warnings=source.warnings + warnings)


def _cells(numbers: list[int]) -> str:
    return named("cell", numbers) if len(numbers) <= _MOST_NAMED_CELLS else f"{len(numbers)} cells"


def _word_for(file: re.Match[str]) -> str:
    return _PICTURE if file["type"] == "image" else "[File]"


def _cell(cell: Any, language: str) -> str:
    source = cell.get("source", "").strip("\n").rstrip()
    if cell.cell_type == "markdown":
        return _ATTACHED_PICTURE.sub(_PICTURE, source)
    code = source and fenced(source, language if cell.cell_type == "code" else "")
    outputs = [written for output in cell.get("outputs", []) if (written := _output(output))]
    return "\n\n".join(filter(None, [code, "Output:" if outputs else "", *outputs]))


def _output(output: Any) -> str:
    if output.output_type == "stream":
        return _as_on_a_terminal(output.text)
    if output.output_type == "error":
        error = f"{output.ename}: {output.evalue}"
        return _as_on_a_terminal("\n".join(output.traceback) or error)
    data = output.get("data", {})
    page = convert(data["text/html"]) if "text/html" in data else Page("", "", [], False)
    # Some notebooks save a picture of each table beside the table.
    if any(kind.startswith("image/") for kind in data) and "| --- |" not in page.text:
        return _PICTURE
    if written := data.get("text/markdown") or page.text or data.get("text/latex"):
        return str(written)
    if page.has_scripts or any(map(_SCRIPTED.search, data)):
        return _INTERACTIVE
    if "application/json" in data:
        return fenced(json.dumps(data["application/json"], ensure_ascii=False), "json")
    return _as_on_a_terminal(data.get("text/plain", ""))


def _as_on_a_terminal(output: str) -> str:
    """Without colours, and with only the last state of a line that a progress bar redrew."""
    lines = _COLOUR_CODE.sub("", output).replace("\b", "").split("\n")
    shown = "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines).strip("\n").rstrip()
    return shown and fenced(shown)
