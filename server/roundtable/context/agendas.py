"""Gathers what a council is given. Runs that the summary stands for are not even read."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import accumulate

from roundtable.calls import File
from roundtable.chats.service import OwnedChat
from roundtable.context.earlier import (
    Earlier,
    EarlierRuns,
    has_turn,
    last_with_turns,
    run_with_turn,
)
from roundtable.council.agenda import Agenda
from roundtable.council.sources import numbered_after
from roundtable.errors import InvalidRequest, Unavailable
from roundtable.gateway.offer import Audience
from roundtable.gateway.router import Router
from roundtable.settings import Settings
from roundtable.tokens import Tokenizer
from roundtable.tools.files import file_tools
from roundtable.tools.readable import ReadableFiles
from roundtable.tools.tool import Tool
from roundtable_schemas.attachments import Attachment
from roundtable_schemas.context import Compaction
from roundtable_schemas.models import Model, ModelList
from roundtable_schemas.problems import FieldError
from roundtable_schemas.runs import Run
from roundtable_schemas.sources import SourceNumbers

MAX_FOLDED_TOKENS = 25_000_000
"""Of the compacted files that a job holds in memory, for its seats to search."""
MAX_COMPARED = 25


@dataclass(frozen=True)
class PreparedRun:
    """A run with its agenda. The context meter makes one for a question not yet asked."""

    run: Run
    agenda: Agenda
    compaction: Compaction | None
    """The compaction whose summary the agenda holds."""

    @property
    def folded(self) -> int:
        return self.compaction.runs if self.compaction else 0

    @property
    def number(self) -> int:
        """The run's place in its chat, from 1."""
        return self.folded + len(self.agenda.earlier) + 1

    def for_a_follow_up(self) -> "PreparedRun":
        """The chat after this run, with the same council about to be asked again."""
        run = self.run
        emptied = "attachments", "oversized", "prior_art", "steering", "turns", "sources", "calls"
        blank: dict[str, object] = {"question": "", "retries": 0, "about_turn": None}
        blank |= {name: [] for name in emptied}
        agenda = replace(self.agenda, earlier=[*self.agenda.earlier, run], earlier_calls=run.calls)
        return replace(self, run=run.model_copy(update=blank), agenda=agenda)

    def with_oversized(self, file: File) -> "PreparedRun":
        """The same, with one of the run's files read in parts and not shown."""
        run, agenda = self.run, self.agenda
        ids = [each.id for each in run.attachments if file.is_among([each])]
        in_parts = [*agenda.readable.attachments.values(), file]
        agenda = replace(agenda, files=[each for each in agenda.files if each is not file])
        return replace(
            self,
            run=run.model_copy(update={"oversized": [*run.oversized, *ids]}),
            agenda=_reading(agenda, ReadableFiles(agenda.readable.project, in_parts)),
        )

    def keeping(self, runs: int, summary: str) -> "PreparedRun":
        """The same after a compaction that keeps only the latest `runs` whole."""
        earlier = self.agenda.earlier[len(self.agenda.earlier) - runs :]
        kept = [each for run in (*earlier, self.run) for each in run.attachments]
        files = [file for file in self.agenda.files if file.is_among(kept)]
        agenda = replace(self.agenda, earlier=earlier, summary=summary, files=files)
        return replace(self, agenda=agenda)


@dataclass
class Agendas:
    _settings: Settings
    _gateway: Router
    _tools: Callable[[str], Sequence[Tool]]
    """Gives the tools for a search key, which may change while the server runs."""
    _tokenizer: Tokenizer
    _earlier: EarlierRuns = field(default_factory=EarlierRuns)

    async def offered(self, audience: Audience) -> ModelList:
        offered = await self._gateway.models(audience)
        if offered.status == "preparing":
            message = "The local models are still being downloaded or loaded. Try again shortly."
            raise Unavailable(message, code="MODELS_NOT_READY", retry_after=5)
        if offered.status == "unavailable":
            message = " ".join(f"{each.message} {each.remedy}" for each in offered.problems)
            raise Unavailable(message, code="MODELS_UNAVAILABLE")
        return offered

    async def prepare(
        self,
        owned: OwnedChat | None,
        run: Run,
        offered: ModelList,
        *,
        number: int | None,
        guest: bool,
    ) -> PreparedRun:
        """For the chat's run `number`, or else for a next one. With no chat, for a first one."""
        # A provider on the internet may have been set up since the start.
        is_online = self._gateway.has_hosted_provider
        self._tokenizer.load(self._settings.data_dir, may_download=is_online)
        models = {model.id: model for model in offered.models}
        # A seat's model may have gone since the run was asked for. Its calls then fail as any do.
        for id_ in {seat.model for seat in run.seats} - models.keys():
            models[id_] = Model(id=id_, name=id_, vendor="", provider="")
        answer, reasoning = self._settings.token_caps(guest=guest)
        wanted = [tool for tool in self._tools_now() if tool.is_chosen and tool.is_wanted_by(run)]
        agenda = Agenda(
            models=models,
            organizers=[models[id_] for id_ in offered.organizers],
            checkers={
                id_: models.get(checker)
                for id_ in offered.organizers
                if (checker := self._gateway.checker_for(id_))
            },
            max_output_tokens=answer,
            max_reasoning_tokens=reasoning,
            count=self._tokenizer.count,
            tools=[tool for tool in wanted if not tool.unavailable],
            missing_tools=[tool.unavailable for tool in wanted if tool.unavailable],
            max_tool_uses=self._settings.max_searches,
            max_file_reads=self._settings.max_file_reads,
        )
        if owned is None:
            return PreparedRun(run, self._with_unchosen_tools(run, agenda, guest=guest), None)

        chat, stores = owned.chat, owned.stores
        # A chat gets its title with its first run, at the latest.
        is_first = number == 1 or not chat.title
        compaction = (
            None if is_first else await stores.compactions.latest(chat.id, before_run=number)
        )
        after = compaction.runs if compaction else 0
        found = (
            Earlier()
            if is_first
            else await self._earlier.between(owned, after, number, run.about_turn)
        )
        earlier = found.runs
        spoken = (each for each in reversed(earlier) if each.turns)
        last = next(spoken, None) or await last_with_turns(owned, after)
        shown, oversized = _shown_and_oversized([*earlier, run])
        # An estimate reads no compacted file, and is made too often to load them.
        is_estimate = number is None
        folded = [] if is_estimate else await _folded(owned, compaction, [*shown, *oversized])
        project = (
            await stores.snapshots.contents(chat.id, run.project.sha256) if run.project else None
        )
        in_parts = await stores.attachments.files(chat.id, [*oversized, *folded])
        agenda = replace(
            agenda,
            context_note=chat.context_note,
            summary=compaction.summary if compaction else "",
            folded_files=compaction.files if compaction else [],
            earlier=earlier,
            exchanges=found.exchanges,
            asked_about=await _asked_about(owned, run.about_turn, earlier),
            earlier_calls=last.calls if last else [],
            first_turn=int(last.turns[-1].id.removeprefix("T")) + 1 if last else 1,
            numbered_before=numbered_after(last) if last else SourceNumbers(),
            files=await stores.attachments.files(chat.id, shown),
        )
        agenda = self._with_unchosen_tools(run, agenda, guest=guest)
        if project or in_parts or (agenda.folded_files and is_estimate):
            agenda = _reading(agenda, ReadableFiles(project, in_parts))
        return PreparedRun(run, agenda, compaction)

    def forget(self, chat_id: str) -> None:
        """Drop what is kept in memory of a chat that has been deleted."""
        self._earlier.forget(chat_id)

    def _tools_now(self) -> Sequence[Tool]:
        return self._tools(self._gateway.choices.values.search_key)

    def _with_unchosen_tools(self, run: Run, agenda: Agenda, *, guest: bool) -> Agenda:
        """A guest gets none, since the calls after a tool's use count as no hit."""
        # The context meter seats its council later, and is to reckon with these tools.
        able = [
            model.tools and not model.small for model in (agenda.models[s.model] for s in run.seats)
        ]
        if guest or (able and not any(able)):
            return agenda
        about = [run, *agenda.earlier[-1:], *(each for each in agenda.earlier if each.attachments)]
        unchosen = (tool for tool in self._tools_now() if not tool.is_chosen)
        more = [tool for tool in unchosen if any(map(tool.is_wanted_by, about))]
        return replace(agenda, tools=[*agenda.tools, *more])


def _reading(agenda: Agenda, files: ReadableFiles) -> Agenda:
    others = [tool for tool in agenda.tools if not tool.reads_files]
    chosen = [tool for tool in others if tool.is_chosen]
    # A seat's first tool words its notices, and stands in for one that it makes up.
    tools = [*chosen, *file_tools(files), *(tool for tool in others if not tool.is_chosen)]
    return replace(agenda, readable=files, tools=tools)


def _shown_and_oversized(runs: Sequence[Run]) -> tuple[list[Attachment], list[Attachment]]:
    """The last run that attached a file decides, since its seats may read more or less."""
    attachments = [each for run in runs for each in run.attachments]
    is_oversized = {e.sha256: e.id in run.oversized for run in runs for e in run.attachments}
    return (
        [each for each in attachments if not is_oversized[each.sha256]],
        [each for each in attachments if is_oversized[each.sha256]],
    )


async def _folded(
    owned: OwnedChat, compaction: Compaction | None, at_hand: Sequence[Attachment]
) -> list[Attachment]:
    """The files of the runs that the summary stands for, from the newest."""
    if not (compaction and compaction.files):
        return []
    known = {each.sha256 for each in at_hand}
    files = [
        each
        for each in reversed(await owned.stores.attachments.used(owned.chat.id))
        if each.name in compaction.files and each.sha256 not in known and each.kind != "image"
    ]
    return files[: bisect_right([*accumulate(each.tokens for each in files)], MAX_FOLDED_TOKENS)]


async def _asked_about(owned: OwnedChat, turn_id: str | None, at_hand: Sequence[Run]) -> Run | None:
    if turn_id is None:
        return None
    found = (run for run in at_hand if has_turn(run, turn_id))
    return next(found, None) or await run_with_turn(owned, turn_id)


def require_offered(models: Sequence[str], offered: ModelList, field: str = "models") -> None:
    known = [model.id for model in offered.models]
    errors = []
    for id_ in dict.fromkeys(models):
        if id_ not in known:
            near = ", ".join(_near(id_, known) or known[:5])
            message = f"“{id_}” is not on offer. Choose from the {len(known)} that are: {near}, …"
            errors.append(FieldError(field=field, message=message))
    if errors:
        raise InvalidRequest(*errors, code="UNKNOWN_MODEL")


def _near(id_: str, known: Sequence[str]) -> list[str]:
    """Comparing is slow, and thousands may be on offer: so only the first, and some namesakes."""
    stem = id_.rpartition("/")[2][:4].casefold()
    namesakes = [each for each in known if stem in each.casefold()]
    return get_close_matches(id_, {*known[:MAX_COMPARED], *namesakes[:MAX_COMPARED]})
