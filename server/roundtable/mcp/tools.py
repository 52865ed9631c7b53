"""The tools. Their docstrings and the fields' descriptions are what an assistant reads."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, aclosing, asynccontextmanager
from typing import Annotated, Any

import anyio
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from roundtable.client.changes import approval_gate, by_name
from roundtable.client.models import matching, shortlist
from roundtable.client.prices import in_full, in_words
from roundtable.client.protocol import Client, File, Repository
from roundtable.client.questions import question_gate, send_answers
from roundtable.client.starting import Request, estimate, new_estimate, new_run, start, warnings
from roundtable.errors import Refusal, SetupError
from roundtable.mcp import arguments, changes, reading, results
from roundtable.mcp.arguments import Page, RunId
from roundtable.mcp.folders import Folders
from roundtable.mcp.progress import next_step, progress_of, started
from roundtable_schemas import limits
from roundtable_schemas.base import clean_text
from roundtable_schemas.estimates import Estimate
from roundtable_schemas.runs import ACTIVE_STATUSES, Note

Connect = Callable[[], AbstractAsyncContextManager[Client]]

DEFAULT_WAIT_SECONDS = 20
MAX_WAIT_SECONDS = 30
MAX_CALL_SECONDS = 45
"""Clients commonly give up on a call after 60."""
MAX_MODELS = 60
MAX_DECISIONS = 10


class Tools:
    def __init__(
        self, connect: Connect, folders: Folders | None = None, *, is_hosted: bool = False
    ) -> None:
        self.folders = folders or Folders()
        self.is_hosted = is_hosted
        self._connect = connect
        self._connecting = asyncio.Lock()
        self._connected: Client | None = None
        self._stack = AsyncExitStack()

    async def aclose(self) -> None:
        async with self._connecting:
            await self._stack.aclose()

    async def list_models(
        self,
        containing: Annotated[
            str,
            Field(description="Words to search all models for, in their ID, name or provider."),
        ] = "",
    ) -> results.Offer:
        """List the curated models, the default seats, the templates, roles and projects."""
        async with self.client() as client:
            offered = await client.models()
            found = matching(offered.models, containing)
            models = (found if containing.strip() else shortlist(found))[:MAX_MODELS]
            return results.Offer(
                status=offered.status,
                models=models,
                models_left_out=len(found) - len(models),
                default_seats=offered.default_seats,
                templates=await client.templates(),
                roles=await client.roles(),
                projects=self.folders.names,
                repositories=[*await self.repositories(client)],
                downloads=offered.downloads,
                problems=[f"{each.message} {each.remedy}" for each in offered.problems],
            )

    async def estimate_council(
        self,
        question: arguments.Question = "",
        material: arguments.Material = None,
        template: arguments.Template = None,
        mode: arguments.Mode = None,
        models: arguments.Models = None,
        roles: arguments.Roles = None,
        rounds: arguments.Rounds = None,
        chat_id: arguments.ChatId = None,
        decision_ids: arguments.DecisionIds = None,
        protocol: arguments.Protocol = None,
        until_settled: arguments.UntilSettled = False,
        may_ask: arguments.MayAsk = False,
        max_cost_usd: arguments.MaxCostUsd = None,
        about_turn: arguments.AboutTurn = None,
        project: arguments.Project = None,
        diff: arguments.Diff = None,
    ) -> results.Estimate:
        """Say what start_council would cost with the same arguments. It is free, and keeps nothing.

        Use it before a council with much material or many rounds, or to compare protocols.
        """
        async with self.client() as client:
            new = new_estimate(
                question=question,
                template=template,
                models=models,
                roles=roles,
                rounds=rounds,
                prior_art_ids=decision_ids,
                protocol=protocol,
                until_settled=until_settled or None,
                may_ask=may_ask or None,
                max_cost_usd=max_cost_usd,
                about_turn=about_turn,
            )
            folder = self.folders.choose(project, diff)
            request = Request(new, _files(material), mode, chat_id, folder)
            estimated = await estimate(client, request)
            # Pydantic ignores `context`, which an assistant has no use for.
            return results.Estimate(line=in_full(estimated, max_cost_usd), **dict(estimated))

    async def start_council(
        self,
        question: arguments.Question,
        material: arguments.Material = None,
        template: arguments.Template = None,
        mode: arguments.Mode = None,
        models: arguments.Models = None,
        roles: arguments.Roles = None,
        rounds: arguments.Rounds = None,
        chat_id: arguments.ChatId = None,
        decision_ids: arguments.DecisionIds = None,
        protocol: arguments.Protocol = None,
        until_settled: arguments.UntilSettled = False,
        may_ask: arguments.MayAsk = False,
        max_cost_usd: arguments.MaxCostUsd = None,
        about_turn: arguments.AboutTurn = None,
        project: arguments.Project = None,
        diff: arguments.Diff = None,
    ) -> results.Started:
        """Put a question to a council of models, which by default answer alone and then debate.

        Use it for a decision or a review that deserves several opinions. It sends the question, the
        material and what the seats read of the project to the models' providers. A debate costs
        about eight model calls or more, and takes minutes; see `protocol` for other kinds. It
        returns at once: call wait_for_council next. Only `question` is needed.
        """
        async with self.client() as client:
            new = new_run(
                question=question,
                template=template,
                models=models,
                roles=roles,
                rounds=rounds,
                prior_art_ids=decision_ids,
                protocol=protocol,
                until_settled=until_settled or None,
                may_ask=may_ask or None,
                max_cost_usd=max_cost_usd,
                about_turn=about_turn,
                origin="mcp",
            )
            folder, offered = self.folders.choose(project, diff), await client.models()
            request = Request(new, _files(material), mode, chat_id, folder)
            estimates: list[Estimate] = []
            run = await start(client, request, estimates.append)
            price = in_words(estimates[0], max_cost_usd) if estimates else None
            return started(client, run, warnings(run, offered), price)

    async def wait_for_council(
        self,
        run_id: RunId,
        context: Context[Any, Any],
        seconds: Annotated[
            float, Field(ge=0, description=f"More than {MAX_WAIT_SECONDS} counts as that many.")
        ] = DEFAULT_WAIT_SECONDS,
    ) -> results.Progress:
        """Wait until the run ends or the seconds are up, and say where it stands.

        Call it again while the status is queued or running. Cancelling it does not stop the run.
        If the seats have questions, it returns them at once: call answer_questions next.
        """
        async with self.client() as client:
            run, told = await client.run(run_id), -1
            with anyio.move_on_after(min(seconds, MAX_WAIT_SECONDS)):
                async with aclosing(client.follow(run_id)) as states:
                    async for run in states:
                        now = progress_of(client, run)
                        if now.steps_done > told:
                            told = now.steps_done
                            await context.report_progress(told, now.steps, now.stage)
                        if run.status == "waiting":
                            break
            return progress_of(client, run)

    async def answer_questions(
        self,
        run_id: RunId,
        answers: Annotated[
            list[Note] | None,
            Field(
                max_length=limits.MAX_QUESTIONS,
                description="In the order of the questions. An empty one skips its question. "
                "Leave this out to skip them all.",
            ),
        ] = None,
    ) -> results.Progress:
        """Answer or skip the questions at which a run with `may_ask` waits, so that it goes on.

        The seats take the answers as the user's facts, so never guess: ask the user, or skip. The
        answers go to the models' providers. Call wait_for_council next. It cannot accept, modify or
        reject a change's plan or patch: only the user can.
        """
        async with self.client() as client:
            run = await client.run(run_id)
            if (gate := question_gate(run)) is None:
                raise ToolError(f"The run waits for no answers. {next_step(client, run)}")
            if answers and len(answers) > len(gate.questions):
                raise ToolError(f"answers: give at most {len(gate.questions)}, one a question.")
            return progress_of(client, await send_answers(client, run_id, gate, answers or []))

    async def read_result(self, run_id: RunId, page: Page = 1) -> results.Result:
        """Read a run that has ended: its conclusion, or its brief with each claim's quotes.

        A brief comes with the tally, where each seat stood on each claim, the sources behind it,
        corrections, the claims that were rejected, and the dissent that it left out. With a
        project it has findings, each with a severity and its lines. Tell the user first of any
        misreported source, of the notices and of open objections. A change has its checks, logs and
        findings in `change`, and can be read while it waits for the user.
        """
        async with self.client() as client:
            run = await client.run(run_id)
            step = next_step(client, run)
            if run.status in ACTIVE_STATUSES and not approval_gate(run):
                raise ToolError(f"The run is {run.status}, and has no result yet. {step}")
            return reading.result_of(run, page, changes.advice(client, run))

    async def read_turn(
        self,
        run_id: RunId,
        turn_id: Annotated[str, Field(description="Such as T3, the turn of passage T3.2.")],
        page: Page = 1,
    ) -> results.TurnText:
        """Read all that one seat said in one round, to see a quote in its context."""
        async with self.client() as client:
            return reading.turn_of(await client.run(run_id), turn_id, page)

    async def read_source(
        self,
        run_id: RunId,
        source_id: Annotated[
            str,
            Field(
                max_length=30,
                description="A passage such as S2.4, a range such as S2.4-6, or S2 for all of that "
                "source that the run cites.",
            ),
        ],
        page: Page = 1,
    ) -> results.SourceText:
        """Read the words of a file, a page, code or a calculation that a claim or a turn cites."""
        async with self.client() as client:
            return reading.source_of(await client.run(run_id), source_id, page)

    async def stop_council(self, run_id: RunId) -> results.Progress:
        """Stop a run. Its turns so far are kept. A run that has ended stays as it is."""
        async with self.client() as client:
            run = await client.stop(run_id)
            if run.status in ACTIVE_STATUSES:
                raise ToolError(
                    "The stop is recorded, but the process that holds the run has not answered. "
                    "Try again shortly."
                )
            return progress_of(client, run)

    async def search_decisions(
        self,
        query: Annotated[
            str, Field(max_length=200, description="Words to look for. With none, the newest.")
        ] = "",
        limit: Annotated[int, Field(ge=1, le=MAX_DECISIONS)] = 5,
    ) -> results.Decisions:
        """Search what the user decided after earlier councils, in their own words.

        Look here before starting a council on a question that may have been settled.
        """
        async with self.client() as client:
            return results.Decisions(decisions=await client.decisions(clean_text(query), limit))

    async def repositories(self, client: Client) -> dict[str, Repository]:
        """By the name that the assistant gives."""
        offered = await client.repositories()
        if self.is_hosted:
            return by_name(offered)
        return {self.folders.name_of(each.path): each for each in offered if each.path}

    @asynccontextmanager
    async def client(self) -> AsyncIterator[Client]:
        try:
            with anyio.fail_after(MAX_CALL_SECONDS):
                yield await self._connect_once()
        except (Refusal, SetupError) as error:
            raise ToolError(str(error)) from None
        except TimeoutError:
            raise ToolError(f"There was no answer in {MAX_CALL_SECONDS} seconds.") from None

    async def _connect_once(self) -> Client:
        """At first use, so that the handshake waits for nothing and a fault reaches the user."""
        async with self._connecting:
            if self._connected is None:
                with anyio.CancelScope(shield=True):
                    client = await self._stack.enter_async_context(self._connect())
                self._connected = client
            return self._connected


def _files(material: str | None) -> list[File]:
    return [File("material", clean_text(material).encode())] if material else []
