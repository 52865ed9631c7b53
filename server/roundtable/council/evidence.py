"""Lays out sources for a prompt: files, tools' results, and the passages that turns cite."""

import html
import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from roundtable.calls import File
from roundtable.council.budget import SHORTEST_PART_TOKENS, Budget
from roundtable.council.history import shortened
from roundtable.council.masking import Mask
from roundtable.council.source import Source, source_of
from roundtable.council.transcript import defuse, indented, tagged
from roundtable.provenance.pieces import Piece
from roundtable.scanning import replaced
from roundtable.tools.tool import Wording
from roundtable_schemas.sources import CitedSource
from roundtable_schemas.turns import Search, ToolResult

DEFUSED = (
    "Some of it looks like the council's own markers, so models read it slightly changed: "
    "<question> as &lt;question>, and [T1.2] as (T1.2)."
)
"""A warning for the user alone."""

_IMAGE = (
    "(Image {} of this message. If it is not shown to you, say so, and do not guess what is in it.)"
)
_PICTURES = (
    "(Among this message's images, {}. Where a picture and the text differ, go by the picture, and "
    "cite that page's warning. If no picture is shown to you, do not guess what the text lacks.)"
)
_CUT_OFF = "(There is more, for which there was no room.)"
_CUT_SHORT = "(This was cut short. There are more lines or files than are shown.)"
_FORGED_ID = re.compile(r"\[(\s{0,8}S\d+\.\d[\d–-]{0,20}\s{0,8})\]", re.IGNORECASE)
_QUERY_CHARS = 400


def file_block(file: File, source: Source | None, image_numbers: Mapping[str, int]) -> str:
    """`image_numbers` are the places of the file's images in the message, by their locators."""
    other_names = sorted({*file.copies.values()} - {file.name})
    lines = [f"(Also attached as: {one_line(name)})" for name in other_names]
    if source is None:
        lines.append(_IMAGE.format(*image_numbers.values()))
    else:
        lines += _warnings(file)
        if shown := [f"image {n} is {one_line(locator)}" for locator, n in image_numbers.items()]:
            lines.append(_PICTURES.format("; ".join(shown)))
        lines.append(numbered(source.about.id, source.pieces))
    body = "\n".join(lines)
    return f'<attachment name="{html.escape(defuse(file.name))}">\n{body}\n</attachment>'


def whole_block(source: Source) -> str:
    return _block(source.about, [numbered(source.about.id, source.pieces)], str)


def readable_block(attachments: Mapping[str, File]) -> str:
    """Names the attachments that are read with tools."""
    return "\n".join(
        " ".join([f"- {one_line(path)}", *_warnings(file)]) for path, file in attachments.items()
    )


def _warnings(file: File) -> list[str]:
    return [f"(Warning: {one_line(each)})" for each in file.warnings if each != DEFUSED]


def results_block(use: Search, wording: Wording) -> str:
    if use.status != "completed":
        return f"No {wording.noun} was made. {one_line(use.error or '')}"
    results = [*map(_result, [*use.sources, *use.local_sources])]
    query = html.escape(one_line(shortened(use.query, _QUERY_CHARS)))
    return "\n".join(
        [
            f'<{wording.tag} query="{query}" untrusted="true">',
            *(results or ["Nothing was found."]),
            f"</{wording.tag}>",
        ]
    )


def cited_blocks(
    sources: Sequence[CitedSource], ids: Collection[str], mask: Mask, budget: Budget, room: int
) -> tuple[list[str], bool]:
    """The passages `ids` in `room` tokens, and whether that is all of them, whole.

    The longest lose their middle first, and then the last are left out. They are masked, because
    a seat chooses what it searches for and names the values that it calculates with.
    """
    wanted = [(s, each) for s in sources for each in s.passages if each.id in ids]
    whole = [as_evidence(mask(passage.text)) for _, passage in wanted]
    heads: dict[str, CitedSource] = {}
    leads: list[str] = []
    least = 0
    for (source, passage), text in zip(wanted, whole, strict=True):
        locator = (
            f"({one_line(mask(passage.locator))}) " if passage.locator and not source.path else ""
        )
        warning = f"(Warning: {one_line(mask(passage.warning))}) " if passage.warning else ""
        lead = f"[{passage.id}] {locator}{warning}"
        layout = budget.count([lead] if source.id in heads else [lead, _block(source, [], mask)])
        least += min(budget.count([text]), SHORTEST_PART_TOKENS)
        if room - layout < least:
            break
        room, heads[source.id] = room - layout, source
        leads.append(lead)
    texts = budget.fitted(whole[: len(leads)], room) if leads else []
    lines: dict[str, list[str]] = {id_: [] for id_ in heads}
    for (source, _), lead, text in zip(wanted, leads, texts, strict=False):
        lines[source.id].append(lead + text)
    return [_block(heads[id_], each, mask) for id_, each in lines.items()], texts == whole


def _result(result: ToolResult) -> str:
    source, more = (
        source_of(result),
        _CUT_OFF if result.url or result.kind == "calculation" else _CUT_SHORT,
    )
    return _block(source.about, [numbered(result.id, source.pieces), *[more] * result.cut_off], str)


def _block(source: CitedSource, lines: Iterable[str], mask: Mask) -> str:
    about = source.model_dump(include={"id", "kind", "title", "url", "published"})
    attributes = {name: one_line(mask(value or "")) for name, value in about.items()}
    return tagged("source_text", attributes, "\n".join(lines))


def numbered(source_id: str, pieces: Iterable[Piece]) -> str:
    return "\n".join(
        f"[{source_id}.{piece.number}] " * bool(piece.number) + as_evidence(piece.text)
        for piece in pieces
    )


def as_evidence(text: str) -> str:
    """A source cites nothing, so wherever it has one of our IDs, that is forged."""
    return indented(replaced(_FORGED_ID, lambda id_: f"({id_[1]})", text) if "[" in text else text)


def one_line(text: str) -> str:
    return " ".join(as_evidence(text).split())
