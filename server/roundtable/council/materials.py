"""What opens a prompt: the chat's files, those that are read with tools, and the project."""

from roundtable.council.agenda import Agenda
from roundtable.council.budget import Budget
from roundtable.council.evidence import file_block, readable_block, whole_block
from roundtable.council.project_text import project_blocks
from roundtable.council.sight import Sight
from roundtable.council.sources import Sources
from roundtable.council.templates import prompt
from roundtable_schemas.models import Model

LOGS_SHARE = 0.1
"""Of the window."""


class Materials:
    def __init__(self, agenda: Agenda, sources: Sources, budget: Budget) -> None:
        a_seat_sees = any(agenda.models[seat.model].images for seat in budget.run.seats)
        self.sight = Sight(agenda.files, budget.window, a_seat_sees=a_seat_sees)
        self._files = [
            file_block(file, sources.of_files.get(file.id), self.sight.numbers(file))
            for file in self.sight.files
        ]
        project = project_blocks(agenda, sources, budget)
        self.cut_diffs = project.cut_files
        logs = budget.fitted([*map(whole_block, sources.of_logs)], int(budget.window * LOGS_SHARE))
        self._for_seats = [*project.blocks, *logs]
        if attachments := agenda.readable.attachments:
            lead = prompt("readable_files", budget.narrowest)
            self._for_seats.insert(0, f"{lead}\n{readable_block(attachments)}")

    def parts(self, model: Model, *, is_seat: bool) -> list[str]:
        """The organizer reports only what seats said, and gets the lines that they cite."""
        files = [prompt("attachments", model), *self._files] if self._files else []
        return files + self._for_seats * is_seat

    def tokens(self, budget: Budget) -> tuple[int, int]:
        """Of what came with this run, and of what came with earlier ones."""
        count = budget.count
        own, earlier = count(self._for_seats), 0
        for file, laid_out in zip(self.sight.files, self._files, strict=True):
            tokens = count([laid_out]) + self.sight.tokens(file)
            is_own = file.is_among(budget.run.attachments)
            own += tokens * is_own
            earlier += tokens * (not is_own)
        return own, earlier
