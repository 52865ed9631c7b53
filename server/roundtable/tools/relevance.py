"""Chooses the parts of the files that bear most on a question, for a seat that has no tools."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import log

import re2

from roundtable.snapshots import lines_of
from roundtable.tools.readable import ReadableFiles
from roundtable_schemas.turns import ToolResult

MAX_TERMS = 300
MAX_FILES = 20
PART_CHARS = 2_500
QUESTION_WEIGHT = 3
"""Of a word of the question, or a changed file's name, beside one of the diff's many."""

# Chinese and Japanese have no spaces, so there a term is two characters.
_TERM = re.compile(r"[^\W\d\u3040-\u9fff][^\W\u3040-\u9fff]{2,40}|[\u3040-\u9fff]{2}")
_MOST_MEMORY = 64 * 2**20
_README = re.compile(r"readme[^/]*", re.IGNORECASE)


@dataclass(frozen=True)
class Part:
    path: str
    start: int
    lines: Sequence[str]


def ranked_parts(files: ReadableFiles, question: str) -> list[Part]:
    """The best first. It reads every file once, so call it off the event loop."""
    terms = _terms(files, question)
    # Where nothing matches, the order stays, and a README says most.
    paths = sorted(files, key=lambda path: not _README.fullmatch(path))
    best = _ranked(terms, [(path, files[path]) for path in paths])[:MAX_FILES]
    parts = [part for index in best for part in _parts(paths[index], files[paths[index]])]
    order = _ranked(terms, [(part.path, "\n".join(part.lines)) for part in parts])
    return [parts[index] for index in order]


def as_results(files: ReadableFiles, parts: Sequence[Part]) -> list[ToolResult]:
    lines: dict[str, dict[int, str]] = defaultdict(dict)
    for part in parts:
        lines[part.path].update(enumerate(part.lines, part.start))
    return [
        files.result(path, sorted(chosen.items())).model_copy(
            update={"cut_off": len(chosen) < len(lines_of(files[path]))}
        )
        for path, chosen in lines.items()
    ]


def _terms(files: ReadableFiles, question: str) -> dict[str, int]:
    diff = files.project.diff if files.project else ()
    names = (changed.path.rpartition("/")[2].partition(".")[0] for changed in diff)
    chief = _TERM.findall(" ".join([question, *names]).lower())[: MAX_TERMS // 2]
    terms = dict.fromkeys(chief, QUESTION_WEIGHT)
    lines = (line for changed in diff for hunk in changed.hunks for line in hunk.lines)
    of_diff = (term for line in islice(lines, 20 * MAX_TERMS) for term in _TERM.findall(line[:200]))
    # Long words are mostly the project's own names, and short ones the language's.
    for term in sorted(dict.fromkeys(of_diff), key=len, reverse=True)[: MAX_TERMS - len(terms)]:
        terms.setdefault(term.lower(), 1)
    return terms


def _ranked(terms: dict[str, int], texts: Sequence[tuple[str, str]]) -> list[int]:
    """Indexes into `texts`, each a path and a text. A term counts for more the rarer it is."""
    options = re2.Options()
    options.literal, options.case_sensitive, options.max_mem = True, False, _MOST_MEMORY
    finder, weights = re2.Set.SearchSet(options), [*terms.values()]
    for term in terms:
        finder.Add(term)
    finder.Compile()
    found = [finder.Match(f"{path}\n{text}") or [] for path, text in texts]
    having = Counter(term for each in found for term in each)

    def score(index: int) -> float:
        total = sum(weights[term] * log((len(texts) + 1) / having[term]) for term in found[index])
        # A long file has many words by chance.
        return float(total / log(PART_CHARS + len(texts[index][1])))

    return sorted(range(len(texts)), key=score, reverse=True)


def _parts(path: str, text: str) -> Iterator[Part]:
    lines, start, size = lines_of(text), 0, 0
    for end, line in enumerate(lines, 1):
        size += len(line) + 1
        if size >= PART_CHARS or end == len(lines):
            yield Part(path, start + 1, lines[start:end])
            start, size = end, 0
