"""Has seats take their turns in a change, each on the version of the project that it is about."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

from roundtable.calls import Gateway
from roundtable.changes.briefing import logs_for, values_for
from roundtable.changes.plans import PlanForm
from roundtable.changes.reviews import ReviewForm
from roundtable.changes.trees import Trees
from roundtable.changes.work import WorkForm, files_to_go_on_from
from roundtable.council.agenda import Agenda, Record
from roundtable.council.allowance import Allowance
from roundtable.council.announcing import announce_shortening, announce_what_seats_lack
from roundtable.council.assignment import Assignment
from roundtable.council.forms import Form
from roundtable.council.lane import Lane
from roundtable.council.numbering import Numbering
from roundtable.council.prompting import Prompts
from roundtable.council.purse import spent
from roundtable.council.sources import numbered_after
from roundtable.council.speaking import Speaker
from roundtable.council.tool_use import Toolbox
from roundtable.protocols.change import IMPLEMENTERS_TOOL_SHARE
from roundtable.protocols.steps import Step
from roundtable.protocols.tasks import change_of, revisions_of, task_of
from roundtable.provenance.revisions import covers
from roundtable.storage.snapshots import TakenSnapshot
from roundtable.tools.files import file_tools
from roundtable.tools.readable import ReadableFiles
from roundtable.tools.writing import Draft, writing_tools
from roundtable_schemas.changes import FilePatch
from roundtable_schemas.events import SourcesNumbered
from roundtable_schemas.projects import Snapshot
from roundtable_schemas.runs import Run
from roundtable_schemas.sources import SourceNumbers


class Turns:
    def __init__(self, record: Record, agenda: Agenda, gateway: Gateway, trees: Trees) -> None:
        self._record = record
        self._agenda = replace(agenda, numbering=Numbering(numbered_after(record.run).last))
        self._gateway = gateway
        self._trees = trees
        self._lane = Lane()
        self._last_read: tuple[Sequence[FilePatch], TakenSnapshot] | None = None
        self._starting = asyncio.Lock()
        # Under a cap they take turns, so that each can be allowed all that is left.
        self._paying = asyncio.Lock() if record.run.max_cost_usd else nullcontext()

    async def take(self, step: Step, holds_locks: Callable[[], Awaitable[bool]]) -> None:
        agenda, project, form = await self._equipped(step, holds_locks)
        async with self._paying:
            # Turns must start in the order of their IDs.
            async with self._starting:
                speaker = await self._started(step, agenda, project, form)
            await speaker.speak(self._gateway.backend)

    async def _equipped(
        self, step: Step, holds_locks: Callable[[], Awaitable[bool]]
    ) -> tuple[Agenda, Snapshot | None, Form | None]:
        """Only here does a seat get the means to write, and only for a step of its own task."""
        run, agenda = self._record.run, self._agenda
        change = change_of(run)
        if not step.subject:
            plan = PlanForm(change.implementers) if step.output == "plan" else None
            return agenda, run.project, plan
        task, writes = task_of(change, step.subject), step.output == "work"
        assert step.actor in (change.implementers if writes else change.reviewers)
        files = (
            files_to_go_on_from(change, task) if writes else revisions_of(change, task)[-1].files
        )
        taken = await self._lane.run(self._snapshot, files)
        readable = ReadableFiles(taken.contents, [*agenda.readable.attachments.values()])
        tools, one_at_a_time = [t for t in agenda.tools if not t.reads_files], asyncio.Lock()
        form: Form
        if writes:
            readable = draft = Draft(readable, partial(covers, task.paths))
            tools += writing_tools(draft, one_at_a_time)
            form = WorkForm(
                self._record, self._trees, task, taken.contents.files, draft, holds_locks
            )
            # Its edits went with the process that was cut off, and a recalled reply has none.
            self._record.attempt.forget(step.key)
        else:
            form = ReviewForm(revisions_of(change, task)[-1])
        agenda = replace(
            agenda,
            readable=readable,
            tools=[*file_tools(readable, one_at_a_time), *tools],
            logs=logs_for(change, step),
            max_file_reads=agenda.max_file_reads * (IMPLEMENTERS_TOOL_SHARE if writes else 1),
            # The plan says all that the person has agreed to, and the chat may name its models.
            earlier=(),
            summary="",
            folded_files=(),
        )
        return agenda, taken.report, form

    def _snapshot(self, files: Sequence[FilePatch]) -> TakenSnapshot:
        """A revision's reviewers ask one after the other, and share one reading of the project."""
        if self._last_read is None or self._last_read[0] != files:
            self._last_read = files, self._trees.snapshot(files)
        return self._last_read[1]

    async def _started(
        self, step: Step, agenda: Agenda, project: Snapshot | None, form: Form | None
    ) -> Speaker:
        record, run = self._record, self._record.run
        begun = (turn.id for turn in run.turns if turn.step == step.key)
        turn_id = next(begun, f"T{agenda.first_turn + len(run.turns)}")
        cap = run.max_cost_usd
        allowance = Allowance(usd=max(0, cap - spent(run))) if cap else Allowance()
        seen = _as_seen(run, project, blind=step.output == "review")

        def prepare() -> tuple[Prompts, Speaker]:
            prompts = Prompts(seen, agenda)
            if isinstance(form, ReviewForm):
                form.unread = prompts.opening.materials.cut_diffs
            told = replace(step, values=values_for(run, step, agenda))
            toolbox = Toolbox(record, agenda, prompts.budget, prompts.sources)
            model = agenda.model_of(step, run)
            given = Assignment(
                record, prompts, toolbox, self._lane, told, model, turn_id, allowance, form
            )
            return prompts, Speaker(given)

        prompts, speaker = await self._lane.run(prepare)
        self._record_numbers(prompts.sources.numbers)
        announce_what_seats_lack(record, agenda, prompts)
        announce_shortening(record, prompts)
        speaker.start()
        return speaker

    def _record_numbers(self, shown: SourceNumbers) -> None:
        known = self._record.run.source_numbers
        merged = {"code": known.code | shown.code, "last": max(known.last, shown.last)}
        if (numbers := shown.model_copy(update=merged)) != known:
            self._record.emit(SourcesNumbered(numbers=numbers))


def _as_seen(run: Run, project: Snapshot | None, *, blind: bool) -> Run:
    """The run for one step's prompts.

    What other turns read was another version of the project, and the step's prompt has the notes.
    """
    mode = "auditable" if blind else run.mode
    return run.model_copy(update={"project": project, "turns": [], "steering": [], "mode": mode})
