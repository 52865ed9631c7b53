from typing import Annotated

from litestar import get, post
from litestar.di import NamedDependency
from litestar.params import FromPath, JSONBody, QueryParameter

from roundtable.accounts.caller import Caller
from roundtable.decisions.service import Decisions
from roundtable_schemas import limits
from roundtable_schemas.decisions import Decision, DecisionList, NewDecision, PriorArtQuery


@post("/runs/{run_id:str}/decisions", operation_id="record_decision", tags=["decisions"])
async def record_decision(
    run_id: FromPath[str],
    data: JSONBody[NewDecision],
    caller: NamedDependency[Caller],
    decisions: NamedDependency[Decisions],
) -> Decision:
    """Record what the owner decided. It supersedes the run's last decision, which is kept.

    With `seen_ids`, it is refused as `DECISION_NOT_SEEN` if that decision is not among them.
    """
    return await decisions.record(caller, run_id, data)


@get("/runs/{run_id:str}/decisions", operation_id="list_decisions", tags=["decisions"])
async def list_decisions(
    run_id: FromPath[str], caller: NamedDependency[Caller], decisions: NamedDependency[Decisions]
) -> DecisionList:
    """The run's decisions, oldest first. The last one stands."""
    return DecisionList(items=await decisions.of_run(caller, run_id))


@get("/decisions", operation_id="search_decisions", tags=["decisions"])
async def search_decisions(
    caller: NamedDependency[Caller],
    decisions: NamedDependency[Decisions],
    q: Annotated[str, QueryParameter(max_length=200)] = "",
    limit: Annotated[int, QueryParameter(ge=1, le=limits.MAX_PAGE_SIZE)] = 20,
) -> DecisionList:
    """The caller's decisions that stand: the best matches for `q`, or else the newest."""
    return DecisionList(items=await decisions.search(caller, q, limit))


# A POST, since a question is too long and too private for an address.
@post("/prior-art", operation_id="find_prior_art", tags=["decisions"], status_code=200)
async def find_prior_art(
    data: JSONBody[PriorArtQuery],
    caller: NamedDependency[Caller],
    decisions: NamedDependency[Decisions],
) -> DecisionList:
    """Up to three of the caller's decisions that a new question resembles."""
    return DecisionList(items=await decisions.prior_art(caller, data.question))


routes = [record_decision, list_decisions, search_decisions, find_prior_art]
