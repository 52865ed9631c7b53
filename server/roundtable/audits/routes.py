from litestar import Response, get
from litestar.datastructures import State
from litestar.di import NamedDependency
from litestar.params import FromPath, FromQuery

from roundtable.accounts.caller import Caller
from roundtable.audits.service import Audits
from roundtable_schemas.audits import AuditKey, Trace


@get("/runs/{run_id:str}/calls/{index:int}", operation_id="get_trace", tags=["audits"])
async def get_trace(
    run_id: FromPath[str],
    index: FromPath[int],
    caller: NamedDependency[Caller],
    audits: NamedDependency[Audits],
) -> Trace:
    """The exact messages and the raw reply of `calls[index]` of a run."""
    return await audits.trace(caller, run_id, index)


@get("/runs/{run_id:str}/audit", operation_id="get_bundle", tags=["audits"])
async def get_bundle(
    run_id: FromPath[str],
    caller: NamedDependency[Caller],
    audits: NamedDependency[Audits],
    prompts: FromQuery[bool] = False,
    include_files: FromQuery[bool] = False,
) -> Response[bytes]:
    """The signed record of a run that has ended.

    `include_files` adds the cited passages of attached files. `prompts` adds those and the text of
    every prompt. Both are private. The bundle of a change always holds its diffs and logs.
    """
    bundle = await audits.bundle(caller, run_id, prompts=prompts, include_files=include_files)
    disposition = {"Content-Disposition": f'attachment; filename="audit-{run_id[:8]}.json"'}
    return Response(bundle.encode(), media_type="application/json", headers=disposition)


@get("/.well-known/roundtable-audit-key", include_in_schema=False)
async def audit_key(state: State) -> AuditKey:
    audits: Audits = state.services.audits
    return audits.signer.key


routes = [get_trace, get_bundle]
