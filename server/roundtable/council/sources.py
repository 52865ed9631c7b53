"""The sources that a run's seats can cite, with their IDs."""

from collections.abc import Iterable, Iterator, Sequence

from roundtable.calls import File
from roundtable.council import answers
from roundtable.council.agenda import Agenda
from roundtable.council.citations import CitationReader, Cited
from roundtable.council.source import Source, sha256, source_of
from roundtable.provenance.source_text import cut_file
from roundtable_schemas.runs import Run
from roundtable_schemas.sources import CitedSource, SourceNumbers
from roundtable_schemas.turns import Passage, Search, ToolResult, Turn


class Sources:
    """Cutting a file takes a while, so make it off the event loop."""

    def __init__(self, run: Run, agenda: Agenda) -> None:
        files = [file for file in agenda.files if not file.image]
        self.numbers = _numbered(files, run, agenda.numbered_before)
        self.numbers.after_answers = agenda.numbered_before.after_answers or any(
            map(answers.answers_of, agenda.earlier)
        )
        self._known: dict[str, Source] = {}
        for cited in (source for earlier in agenda.earlier for source in earlier.sources):
            before = self._known[cited.id].about.passages if cited.id in self._known else []
            passages = [*before, *cited.passages]
            self._known[cited.id] = Source(cited.model_copy(update={"passages": passages}))
        self.of_files = {file.id: self._add_file(file, agenda) for file in files}
        """By the attachment's ID."""
        self._shown_to_all = {*self._known}
        self._last = max(self.numbers.last, numbered_after(run).last)
        for result in results_of(use for turn in run.turns for use in turn.searches):
            self._known[result.id] = source_of(result)

    def add(self, result: ToolResult) -> ToolResult:
        """The result with its ID. The same text from the same place keeps the ID that it has."""
        source = source_of(result)
        same = (id_ for id_, known in self._known.items() if _is_same(known.about, source.about))
        if (id_ := next(same, None)) is None:
            self._last += 1
            id_ = f"S{self._last}"
        source.about.id = id_
        # Replaced whole, since a thread may be reading it.
        self._known = self._known | {id_: source}
        return result.model_copy(update={"id": id_})

    def may_be_cited_in(self, text: str) -> bool:
        """False for most texts of most runs, which need not be read then."""
        return bool(self._known) or "[S" in text

    def cited_in(
        self,
        text: str,
        passages: Sequence[Passage],
        *,
        read: Sequence[Turn],
        used: Sequence[Search],
    ) -> Cited:
        """Its writer can cite the chat's files, the results it `used`, and what it `read` cites."""
        ids = {id_.partition(".")[0] for turn in read for id_ in turn.sources}
        ids |= self._shown_to_all | {result.id for result in results_of(used)}
        shown = {id_: source for id_, source in self._known.items() if id_ in ids}
        return CitationReader(text, passages, shown).read()

    @property
    def in_files(self) -> set[str]:
        return {source.about.id for source in self.of_files.values()}

    def _add_file(self, file: File, agenda: Agenda) -> Source:
        if file.id not in agenda.pieces:
            agenda.pieces[file.id] = cut_file(file.name, file.text, file.format)
        id_, digest = self.numbers.files[file.id], file.sha256 or sha256(file.text)
        about = CitedSource(id=id_, kind="file", title=file.name, sha256=digest, passages=[])
        self._known[id_] = Source(about, lambda: agenda.pieces[file.id])
        return self._known[id_]


def results_of(uses: Iterable[Search]) -> Iterator[ToolResult]:
    """Those with an ID. Earlier releases gave none."""
    return (each for use in uses for each in (*use.sources, *use.local_sources) if each.id)


def numbered_after(run: Run) -> SourceNumbers:
    results = results_of(use for turn in run.turns for use in turn.searches)
    last = max([run.source_numbers.last, *(int(result.id[1:]) for result in results)])
    has_answers = run.source_numbers.after_answers or bool(answers.answers_of(run))
    return SourceNumbers(files=run.source_numbers.files, last=last, after_answers=has_answers)


def _numbered(files: Sequence[File], run: Run, before: SourceNumbers) -> SourceNumbers:
    """A file keeps its ID for as long as the seats are shown it."""
    own = run.source_numbers
    if not (new := [file for file in files if file.id not in own.files]):
        return own.model_copy(update={"last": max(own.last, before.last)})
    # Each run's answers are a source of their own.
    known = {file_id: id_ for file_id, id_ in before.files.items() if file_id != answers.FILE_ID}
    last = max(before.last, numbered_after(run).last)
    ids: dict[str, str] = {}
    for file in new:
        last += file.id not in known
        # A copy outlasts the first upload when that is compacted.
        ids |= dict.fromkeys((file.id, *file.copies), known.get(file.id, f"S{last}"))
    return SourceNumbers(files=own.files | ids, last=last)


def _is_same(one: CitedSource, other: CitedSource) -> bool:
    return (one.kind, one.url, one.sha256) == (other.kind, other.url, other.sha256)
