"""Stands in for the file tools, where a seat cannot use them."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from roundtable.council.budget import Budget, must_read
from roundtable.council.evidence import results_block
from roundtable.council.sources import Sources
from roundtable.tools.readable import ReadableFiles
from roundtable.tools.relevance import Part, as_results, ranked_parts
from roundtable.tools.tool import Wording
from roundtable_schemas.models import Model
from roundtable_schemas.runs import Run
from roundtable_schemas.turns import Search

INLINE_TOOL = "inline_files"
MAX_INLINE_TOKENS = 24_000
SMALL_INLINE_TOKENS = 600
FOLDED_INLINE_TOKENS = 2_000
"""Where there are only compacted files, which most later questions are not about."""
_CHARS_PER_TOKEN = 4


def most_inline_tokens(model: Model, run: Run) -> int:
    if model.small:
        return SMALL_INLINE_TOKENS
    return MAX_INLINE_TOKENS if must_read(run) else FOLDED_INLINE_TOKENS


class Inliner:
    """It reads every file once in a run, so use it off the event loop."""

    def __init__(self, files: ReadableFiles, budget: Budget, sources: Sources) -> None:
        self._files = files
        self._budget = budget
        self._sources = sources

    def chosen(self, room: int) -> Search:
        """The best parts that fit, as a tool's use, so that the turn records what its seat read."""
        chars = room * _CHARS_PER_TOKEN
        while True:
            use = Search(tool=INLINE_TOOL, query="", status="completed")
            use.local_sources = as_results(self._files, self._within(chars))
            tokens = self._budget.count([results_block(use, Wording())])
            if tokens <= room or not use.local_sources:
                use.local_sources = [*map(self._sources.add, use.local_sources)]
                return use
            chars = int(chars * room / tokens * 0.9)

    def _within(self, chars: int) -> list[Part]:
        """The last of them may lose its end."""
        parts = []
        for part in self._ranked:
            sizes = [*accumulate(len(line) + 1 for line in part.lines)]
            if fitting := bisect_right(sizes, chars):
                parts.append(Part(part.path, part.start, part.lines[:fitting]))
                chars -= sizes[fitting - 1]
            if 0 < fitting < len(part.lines):
                break
        return parts

    @cached_property
    def _ranked(self) -> list[Part]:
        return ranked_parts(self._files, self._budget.run.question)
