from litestar import get
from litestar.di import NamedDependency
from litestar.params import FromPath

from roundtable.accounts.caller import Caller
from roundtable.changes.service import Changes
from roundtable_schemas.changes import LockList


@get("/projects/{project_id:str}/locks", operation_id="list_locks", tags=["projects"])
async def list_locks(
    project_id: FromPath[str], caller: NamedDependency[Caller], changes: NamedDependency[Changes]
) -> LockList:
    """The paths that tasks hold in a repository, over all runs. For operators."""
    return await changes.locks(caller, project_id)


routes = [list_locks]
