"""The sources that a run's seats can cite, with their IDs."""

import threading
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial

from roundtable.calls import File
from roundtable.council import answers
from roundtable.council.agenda import Agenda
from roundtable.council.citations import CitationReader, Cited
from roundtable.council.history import answers_of
from roundtable.council.numbering import Numbering
from roundtable.council.source import (
    Source,
    code_source,
    file_source,
    log_source,
    removed_source,
    source_of,
)
from roundtable.provenance.source_text import cut_file
from roundtable.snapshots import ChangedFile
from roundtable_schemas.runs import Run
from roundtable_schemas.sources import CitedSource, SourceNumbers
from roundtable_schemas.turns import Passage, Search, ToolResult, Turn

MAX_DIFF_FILES = 300
"""So many changed files have an ID from the start, and can be shown in a prompt."""


class Sources:
    """Cutting a file takes a while, so make it off the event loop."""

    def __init__(self, run: Run, agenda: Agenda) -> None:
        files, before = [file for file in agenda.files if not file.image], agenda.numbered_before
        self.numbers = _numbered(files, run, before)
        self.numbers.after_answers = before.after_answers or any(map(answers_of, agenda.earlier))
        self.numbers.after_reading = before.after_reading or bool(agenda.readable)
        self._readable = agenda.readable
        self._lock = threading.Lock()
        self._known: dict[str, Source] = {}
        self._by_path: dict[tuple[str, str], Source] = {}
        """By the path and its text, which an implementer changes."""
        self._numbering = agenda.numbering or Numbering()
        last = max(self.numbers.last, numbered_after(run).last)
        self._numbering.learn(before.code | self.numbers.code, last)
        self._remember(source for earlier in agenda.earlier for source in earlier.sources)
        shown_before = {*self._known}
        self._remember(run.sources)
        self.of_files = {file.id: self._add_file(file, agenda) for file in files}
        """By the attachment's ID."""
        diff = agenda.readable.project.diff if agenda.readable.project else ()
        self.of_diff = [*map(self._add_change, diff[:MAX_DIFF_FILES])]
        """Each changed file, with its source and that of its removed lines."""
        self.of_logs = [self._add_for_all(log_source(*each)) for each in agenda.logs]
        self._shown_to_all = shown_before | self.in_files | {*self.numbers.code.values()}
        self._outdate(shown_before)
        for result in results_of(use for turn in run.turns for use in turn.searches):
            self._add(self._whole(result), result.id)

    def add(self, result: ToolResult) -> ToolResult:
        """The result with its ID. The same text from the same place keeps the ID that it has."""
        return result.model_copy(update={"id": self._add(self._whole(result)).about.id})

    def of_path(self, path: str) -> Source:
        """A readable file is one source, whichever parts of it are read."""
        return self._add(self._at(path))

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
        opened: Collection[str] = (),
    ) -> Cited:
        """Its writer can cite the chat's files, the results it `used`, and what it `read` cites.

        `opened` are the sources that a coding agent read with its own tools.
        """
        ids = {id_.partition(".")[0] for turn in read for id_ in turn.sources}
        ids |= {*self._shown_to_all, *opened, *(result.id for result in results_of(used))}
        with self._lock:
            shown = {id_: source for id_, source in self._known.items() if id_ in ids}
        return CitationReader(text, passages, shown).read()

    @property
    def in_files(self) -> set[str]:
        return {source.about.id for source in self.of_files.values()}

    def _add(self, source: Source, id_: str | None = None) -> Source:
        if id_:
            self._numbering.learn({_key(source.about): id_}, 0)
        source.about.id = id_ or self._numbering.id_for(_key(source.about))
        with self._lock:
            self._known[source.about.id] = source
        return source

    def _add_for_all(self, source: Source) -> Source:
        """For what a prompt shows. Its ID is recorded, though nothing may ever cite it."""
        id_ = self.numbers.code[_key(source.about)] = self._add(source).about.id
        self.numbers.last = max(self.numbers.last, int(id_[1:]))
        return source

    def _whole(self, result: ToolResult) -> Source:
        return (
            self._at(result.path)
            if result.path and result.path in self._readable
            else source_of(result)
        )

    def _at(self, path: str) -> Source:
        files = self._readable
        file = files.attachments.get(path)
        text = "" if file else files.get(path, "")
        if (path, text) not in self._by_path:
            cut = partial(files.pieces, path)
            source = file_source(file, cut) if file else code_source(path, text)
            self._by_path.setdefault((path, text), source)
        return self._by_path[path, text]

    def _remember(self, cited: Iterable[CitedSource]) -> None:
        for about in cited:
            before = self._known[about.id].about.passages if about.id in self._known else []
            passages = [*before, *about.passages]
            self._add(Source(about.model_copy(update={"passages": passages})), about.id)

    def _outdate(self, ids: Iterable[str]) -> None:
        """Lines of another snapshot can still be quoted, but no finding may lead to them."""
        in_diff = {*self.numbers.code.values()}
        for about in (self._known[id_].about for id_ in ids if id_ not in in_diff):
            if about.path and not (
                about.path in self._readable and _key(self._at(about.path).about) == _key(about)
            ):
                about.title, about.path, about.removed = f"{about.title}, as it was", None, False

    def _add_file(self, file: File, agenda: Agenda) -> Source:
        if file.id not in agenda.pieces:
            agenda.pieces[file.id] = cut_file(file.name, file.text, file.format)
        source = file_source(file, lambda: agenda.pieces[file.id])
        return self._add(source, self.numbers.files[file.id])

    def _add_change(self, changed: ChangedFile) -> tuple[ChangedFile, Source | None, Source | None]:
        now = None if changed.status == "deleted" else self._at(changed.path)
        removed = removed_source(changed)
        for source in filter(None, (now, removed)):
            self._add_for_all(source)
        return changed, now, removed


def results_of(uses: Iterable[Search]) -> Iterator[ToolResult]:
    """Those with an ID. Earlier releases gave none."""
    return (each for use in uses for each in (*use.sources, *use.local_sources) if each.id)


def numbered_after(run: Run) -> SourceNumbers:
    results = results_of(use for turn in run.turns for use in turn.searches)
    ids = [*(result.id for result in results), *(source.id for source in run.sources)]
    last = max([run.source_numbers.last, *(int(id_[1:]) for id_ in ids)])
    has_answers = run.source_numbers.after_answers or bool(answers_of(run))
    return run.source_numbers.model_copy(update={"last": last, "after_answers": has_answers})


def _numbered(files: Sequence[File], run: Run, before: SourceNumbers) -> SourceNumbers:
    """A file keeps its ID for as long as the seats are shown it."""
    own = run.source_numbers
    if not (new := [file for file in files if file.id not in own.files]):
        return own.model_copy(update={"last": max(own.last, before.last)}, deep=True)
    # Each run's answers are a source of their own.
    known = {file_id: id_ for file_id, id_ in before.files.items() if file_id != answers.FILE_ID}
    last = max(before.last, numbered_after(run).last)
    ids: dict[str, str] = {}
    for file in new:
        last += file.id not in known
        # A copy outlasts the first upload when that is compacted.
        ids |= dict.fromkeys((file.id, *file.copies), known.get(file.id, f"S{last}"))
    return SourceNumbers(files=own.files | ids, code={**own.code}, last=last)


def _key(about: CitedSource) -> str:
    """The same for the same text from the same place."""
    return f"{about.kind} {about.sha256} {about.url or about.path or ''}"
