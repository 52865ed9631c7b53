from litestar import get
from litestar.di import NamedDependency

from roundtable.accounts.caller import Caller
from roundtable.gateway.router import Router
from roundtable_schemas.models import ModelList


@get("/models", operation_id="list_models", tags=["models"])
async def list_models(
    caller: NamedDependency[Caller], gateway: NamedDependency[Router]
) -> ModelList:
    """The models on offer, the default council, and the progress of any download."""
    return await gateway.models_for(operator=caller.is_operator)
