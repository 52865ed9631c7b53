"""Tells the reader what the models lacked, and which passages they cited."""

from collections.abc import Sequence

from roundtable.council.agenda import Agenda, Record
from roundtable.council.metering import announce
from roundtable.council.prompting import Prompts
from roundtable.council.sight import MAX_IMAGES
from roundtable_schemas.events import SourcesCited
from roundtable_schemas.models import Model
from roundtable_schemas.sources import CitedSource


def announce_shortening(record: Record, prompts: Prompts) -> None:
    if prompts.shortened_turns:
        message = "The turns outgrew the window. Models read the longest with their middle cut."
        announce(record, "TURNS_SHORTENED", message)
    if prompts.shortened_sources:
        message = "Models had room for only part of the passages that the turns cite."
        announce(record, "SOURCES_SHORTENED", message)


def announce_cited(record: Record, sources: Sequence[CitedSource]) -> None:
    """Add the passages that the run does not have yet."""
    known = {each.id for source in record.run.sources for each in source.passages}
    new = [
        source.model_copy(update={"passages": passages})
        for source in sources
        if (passages := [each for each in source.passages if each.id not in known])
    ]
    if new:
        record.emit(SourcesCited(sources=new))


def announce_what_seats_lack(record: Record, agenda: Agenda, prompts: Prompts) -> None:
    seated = [agenda.models[id_] for id_ in sorted({seat.model for seat in record.run.seats})]
    if not prompts.opening.history_is_whole:
        message = "This chat is longer than the models can read. They saw only its latest part."
        announce(record, "HISTORY_TRIMMED", message)
    elif not prompts.opening.earlier_turns_are_whole:
        message = "The models read only part of the turns of earlier runs that have no result."
        announce(record, "HISTORY_TRIMMED", message)
    sight = prompts.opening.materials.sight
    if sight.has_any and (blind := [model.id for model in seated if not model.images]):
        message = f"{', '.join(blind)} cannot see images, and answered without them."
        announce(record, "IMAGES_NOT_SEEN", message)
    if sight.left_out_images:
        message = f"The seats were shown only the chat's latest {MAX_IMAGES} images."
        announce(record, "IMAGES_NOT_SEEN", message)
    if sight.shown_pictures < sight.wanted_pictures:
        message = (
            f"The seats had room for {sight.shown_pictures} of the {sight.wanted_pictures} "
            "pictures of pages."
        )
        announce(record, "IMAGES_NOT_SEEN", message)
    _announce_unseen_files(record, len(prompts.opening.materials.cut_diffs))
    if record.run.project and prompts.budget.has_small_reader:
        message = "With a small local model in the council, it saw only a few lines of the project."
        announce(record, "PROJECT_BARELY_READ", message)
    for notice in agenda.missing_tools:
        announce(record, notice.code, notice.message)
    for model in (model for model in seated if not model.tools):
        announce_no_tools(record, model, agenda)


def _announce_unseen_files(record: Record, cut_diffs: int) -> None:
    run = record.run
    if names := ", ".join(each.name for each in run.attachments if each.id in run.oversized):
        message = f"Too large for the window, and so searched and read only in parts: {names}."
        announce(record, "FILES_OVERSIZED", message)
    if (diff := run.project.diff if run.project else None) and cut_diffs:
        message = (
            f"The seats had no room for the whole diff of {cut_diffs:,} of the {diff.files:,} "
            "changed files. Their tools show those files, but not what was removed from them."
        )
        announce(record, "DIFF_SHORTENED", message)
    if diff and diff.left_out:
        message = (
            f"No seat saw {diff.left_out:,} changed file{'s' * (diff.left_out > 1)}, "
            "which the snapshot leaves out."
        )
        announce(record, "DIFF_INCOMPLETE", message)


def announce_no_tools(record: Record, model: Model, agenda: Agenda) -> None:
    if tool := agenda.chosen_tool:
        message = f"{model.id} cannot {tool.wording.verb}, and answered without."
        announce(record, "MODEL_CANNOT_SEARCH", message)
