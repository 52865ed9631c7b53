"""The tool that brings in a patch. It starts a change, which only the person can approve."""

from typing import Annotated

import anyio
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from roundtable.client.changes import NO_HOSTED_REPOSITORY
from roundtable.client.prices import in_words
from roundtable.client.protocol import Client, Repository
from roundtable.client.starting import CHANGE, Request, new_run, start, warnings
from roundtable.mcp import arguments, results
from roundtable.mcp.progress import started
from roundtable.mcp.tools import Tools
from roundtable_schemas import limits
from roundtable_schemas.estimates import Estimate

MAX_LISTING_SECONDS = 5
"""A server that is away must not hold up the list of tools for longer."""

_NO_REPOSITORY = (
    "No git repository is on offer. Only the user can add one, by its top folder, with "
    "`roundtable mcp --project DIR`."
)


class Patches:
    def __init__(self, tools: Tools) -> None:
        self._tools = tools

    async def is_offered(self) -> bool:
        if not self._tools.is_hosted:
            # The services are not asked, since they take seconds to open.
            return self._tools.folders.has_repository
        with anyio.move_on_after(MAX_LISTING_SECONDS):
            try:
                async with self._tools.client() as client:
                    return bool(await client.repositories())
            except ToolError:
                # The first call of any tool reports the same fault.
                return False
        return False

    async def propose_patch(
        self,
        goal: Annotated[
            str,
            Field(
                description="What the patch is meant to do. The reviewers judge it by this, and "
                "cannot see your conversation."
            ),
        ],
        patch: Annotated[
            str,
            Field(
                description="The whole diff against the repository's HEAD, as `git diff --binary "
                "HEAD` writes it (after `git add -N` for new files). Give the text itself, of at "
                f"most {limits.MAX_PATCH_BYTES:,} bytes and {limits.MAX_PATCH_FILES} files."
            ),
        ],
        project: Annotated[
            str | None,
            Field(
                description="A name in the `repositories` of list_models. It is needed if there "
                "are several."
            ),
        ] = None,
        models: Annotated[
            list[str] | None,
            Field(description=f"{limits.MIN_SEATS} to {limits.MAX_SEATS} IDs of reviewers."),
        ] = None,
        roles: arguments.Roles = None,
        template: Annotated[
            str | None, Field(description="Sets the roles. An ID such as code-review.")
        ] = None,
        decision_ids: arguments.DecisionIds = None,
        max_cost_usd: arguments.MaxCostUsd = None,
    ) -> results.Started:
        """Propose a patch that you wrote, to be tested, reviewed and put to the user for approval.

        The repository's own checks run on it in a sandbox, and then each seat reviews it, which
        sends the patch and what they read to the models' providers. If it passes, it waits for the
        user: no tool can approve it. Once they do, it becomes a commit on a new branch. The working
        tree is never touched. It returns at once: call wait_for_council next. If it is turned down,
        read_result has the logs and the findings: mend it, and propose the whole patch again.
        """
        async with self._tools.client() as client:
            new = new_run(
                question=goal,
                protocol=CHANGE,
                patch=patch,
                models=models,
                roles=roles,
                template=template,
                prior_art_ids=decision_ids,
                max_cost_usd=max_cost_usd,
                origin="mcp",
            )
            repository, offered = await self._choose(client, project), await client.models()
            request = Request(new, [], None, None, repository_id=repository.id)
            estimates: list[Estimate] = []
            run = await start(client, request, estimates.append)
            price = in_words(estimates[0], max_cost_usd) if estimates else None
            return started(client, run, warnings(run, offered), price)

    async def _choose(self, client: Client, project: str | None) -> Repository:
        tools = self._tools
        if not (offered := await tools.repositories(client)):
            raise ToolError(NO_HOSTED_REPOSITORY if tools.is_hosted else _NO_REPOSITORY)
        if project is None and len(offered) == 1:
            return next(iter(offered.values()))
        if not tools.is_hosted and (folder := tools.folders.choose(project, None)):
            project = tools.folders.name_of(folder.path)
        if project is None or project not in offered:
            raise ToolError(f"project: give one of these git repositories: {', '.join(offered)}.")
        return offered[project]
