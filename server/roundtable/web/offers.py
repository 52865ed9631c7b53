"""What the server offers a caller, gathered from several domains."""

from litestar import get
from litestar.di import NamedDependency
from litestar.params import FromQuery

from roundtable.accounts.caller import Caller
from roundtable.accounts.oidc import SingleSignOn
from roundtable.chats.service import max_question_chars
from roundtable.gateway.router import Router
from roundtable.quota.service import Quotas
from roundtable_schemas.accounts import Me
from roundtable_schemas.models import ModelList


@get("/models", operation_id="list_models", tags=["models"])
async def list_models(
    caller: NamedDependency[Caller],
    gateway: NamedDependency[Router],
    download: FromQuery[bool] = True,
) -> ModelList:
    """The models on offer, the default council, and the progress of any download.

    With `download=false`, a server that has no provider does not begin to fetch small models.
    """
    return await gateway.models(caller.audience, download=download)


@get("/me", operation_id="get_me", tags=["accounts"])
async def get_me(
    caller: NamedDependency[Caller],
    quotas: NamedDependency[Quotas],
    sign_on: NamedDependency[SingleSignOn],
) -> Me:
    """Who is calling, what they may spend, and how they can sign in."""
    return Me(
        user=caller.user,
        is_operator=caller.is_operator,
        quota=await quotas.of(caller),
        max_question_chars=max_question_chars(saved=caller.user is not None),
        guests_allowed=quotas.guests_allowed,
        identity_providers=sign_on.providers(),
    )
