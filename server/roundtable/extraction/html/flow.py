"""Gathers a page's running text into lines and blocks, with spaces as a browser sets them."""

import re
from collections.abc import Iterable
from itertools import pairwise

from roundtable.extraction.html.looks import Look
from roundtable.extraction.layout import Span, inline
from roundtable.extraction.tables import Block

_SPACES = re.compile(r"[ \t\n\r\f\xa0]+")
# Soft hyphens, and the unseen characters with which emails pad their previews.
_UNSEEN = re.compile("[\xad\u200b\u034f\ufeff]|(?<!\\w)\u200c")


class Flow:
    def __init__(self) -> None:
        self._blocks: list[Block] = []
        self._lines: list[list[Span]] = [[]]

    def write(self, text: str, look: Look) -> None:
        text = _UNSEEN.sub("", text)
        if look.keeps_spaces:
            first, *rest = (Span(line, look.shift, look.struck) for line in text.split("\n"))
            self._lines[-1].append(first)
            self._lines += [[span] for span in rest]
            return
        line, text = self._lines[-1], _SPACES.sub(" ", text)
        if not line or line[-1].text.endswith(" "):
            text = text.lstrip(" ")
        if text:
            line.append(Span(text, look.shift, look.struck))

    def end_line(self) -> None:
        self._lines.append([])

    def end_block(self) -> None:
        if self._lines == [[]]:
            return
        text = "\n".join(_written(line).rstrip() for line in self._lines).strip("\n")
        self._lines = [[]]
        if text:
            self._blocks.append(Block(re.sub(r"\n{3,}", "\n\n", text)))

    def add(self, blocks: Iterable[Block]) -> None:
        self.end_block()
        self._blocks += (block for block in blocks if block.text)

    def finish(self) -> list[Block]:
        self.end_block()
        return self._blocks


def _written(line: list[Span]) -> str:
    # Most lines are plain, and this saves a fifth of the time that a large table takes.
    if any(span.shift or span.struck for span in line):
        return inline(line)
    return "".join(span.text for span in line)


def joined(blocks: list[Block]) -> str:
    gaps = ("\n" if one.kind == other.kind == "item" else "\n\n" for one, other in pairwise(blocks))
    return "".join(gap + block.text for gap, block in zip(["", *gaps], blocks, strict=False))


def fenced(code: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`{3,}", code))])
    return f"{fence}{language}\n{code}\n{fence}"
