"""What the public gets of a run's sources, and of the tools that found them."""

from roundtable.provenance.marks import numbers_of
from roundtable_schemas.runs import Run
from roundtable_schemas.sources import CitedSource, SourcePassage
from roundtable_schemas.turns import Search

_PRIVATE_KINDS = ("file", "code")
_NAMING_FORMATS = ("xlsx", "xls", "ods", "eml", "msg")
"""Their warnings may name sheets and attachments, which are the file's own text."""
_SOME_WARNING = "Parts of this file were hidden, left out or hard to read."


def withhold_sources(public: Run, *, has_files: bool, include_files: bool) -> None:
    """`has_files` is whether the seats were shown any, those of earlier runs too, or answers."""
    for attachment in public.attachments:
        if attachment.format in _NAMING_FORMATS and attachment.warnings:
            attachment.warnings = [_SOME_WARNING]
    if not include_files:
        public.sources = [*map(_without_private_text, public.sources)]
        for answer in (each for steering in public.steering for each in steering.answers):
            answer.text = None if answer.text else answer.text
    uses = [use for turn in public.turns for use in turn.searches]
    searched = {each.url for use in uses if use.tool == "internet_search" for each in use.sources}
    known = searched | {source.url for source in public.sources}
    for use in uses:
        if use.tool == "read_page":
            _withhold_page(use, is_known=use.query in known or use.query in public.question)
        elif use.tool not in ("internet_search", "calculate"):
            # These hold far more of the files than is cited, and a query may copy their words.
            use.query, use.local_sources, use.withheld = use.query * include_files, [], True
        elif use.tool == "calculate" and has_files and not include_files:
            # A seat copies a file's figures into its work. Its cited lines are in `sources`.
            use.query, use.local_sources, use.withheld = "", [], True


def _withhold_page(use: Search, *, is_known: bool) -> None:
    """Its address may come from the context note or a file. What is cited of it is in `sources`."""
    if not is_known:
        use.query, use.sources, use.withheld = "", [], True
    for page in use.sources:
        page.content = ""


def _without_private_text(source: CitedSource) -> CitedSource:
    """A locator that names a heading or a sheet is the file's text too."""
    if source.kind not in _PRIVATE_KINDS:
        return source
    passages = [
        SourcePassage(id=each.id, locator=numbers_of(each.locator), text="")
        for each in source.passages
    ]
    return source.model_copy(update={"passages": passages, "withheld": True})
