"""The person's answers to the seats' questions, as a source."""

from dataclasses import replace

from roundtable.calls import File
from roundtable.council.agenda import Agenda
from roundtable.council.history import answers_of
from roundtable_schemas.asides import ANSWERS_TITLE
from roundtable_schemas.runs import Run

FILE_ID = "answers"


def with_answers(agenda: Agenda, run: Run) -> Agenda:
    """A table, because a row is one passage, and "Yes" means nothing without its question."""
    if not (answers := answers_of(run)):
        return agenda
    rows = [f"| {_cell(each.question)} | {_cell(each.text or '')} |" for each in answers]
    table = "\n".join(["| Question | Answer |", "| --- | --- |", *rows])
    return replace(agenda, files=[*agenda.files, File(FILE_ID, ANSWERS_TITLE, table, format="md")])


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")
