from litestar import delete, get, patch, post, put
from litestar.di import NamedDependency
from litestar.params import FromPath, JSONBody

from roundtable.accounts.caller import Caller
from roundtable.providers.exchange import KeyExchanges
from roundtable.providers.service import Providers
from roundtable_schemas.providers import (
    Defaults,
    DefaultsChanges,
    KeyExchange,
    KeyExchangeReturn,
    NewProvider,
    Provider,
    ProviderList,
)

_TAGS = ["providers"]


@get("/providers", operation_id="list_providers", tags=_TAGS)
async def list_providers(
    caller: NamedDependency[Caller], providers: NamedDependency[Providers]
) -> ProviderList:
    """The providers that are set up, and the kinds that can be. For operators."""
    return await providers.all(caller)


@put("/providers/{name:str}", operation_id="put_provider", tags=_TAGS)
async def put_provider(
    name: FromPath[str],
    data: JSONBody[NewProvider],
    caller: NamedDependency[Caller],
    providers: NamedDependency[Providers],
) -> Provider:
    """Try a provider with one short call, and save it in place of any that has the name."""
    return await providers.put(caller, name, data)


@delete("/providers/{name:str}", operation_id="delete_provider", tags=_TAGS)
async def delete_provider(
    name: FromPath[str], caller: NamedDependency[Caller], providers: NamedDependency[Providers]
) -> None:
    """Remove a provider with its key. Calls under way finish."""
    await providers.delete(caller, name)


@post("/key-exchanges", operation_id="begin_key_exchange", tags=_TAGS, status_code=200)
async def begin_key_exchange(
    caller: NamedDependency[Caller],
    key_exchanges: NamedDependency[KeyExchanges],
    site_url: NamedDependency[str],
) -> KeyExchange:
    """Begin to get a key from OpenRouter. For operators."""
    return key_exchanges.begin(caller, site_url)


@post("/key-exchanges/finish", operation_id="finish_key_exchange", tags=_TAGS, status_code=200)
async def finish_key_exchange(
    data: JSONBody[KeyExchangeReturn],
    caller: NamedDependency[Caller],
    key_exchanges: NamedDependency[KeyExchanges],
) -> Provider:
    """Exchange the code for a key, and save it as the provider `openrouter`."""
    return await key_exchanges.finish(caller, data)


@get("/defaults", operation_id="get_defaults", tags=_TAGS)
async def get_defaults(
    caller: NamedDependency[Caller], providers: NamedDependency[Providers]
) -> Defaults:
    """What has been chosen for every council. For operators."""
    return await providers.defaults(caller)


@patch("/defaults", operation_id="change_defaults", tags=_TAGS)
async def change_defaults(
    data: JSONBody[DefaultsChanges],
    caller: NamedDependency[Caller],
    providers: NamedDependency[Providers],
) -> Defaults:
    """Set the search key, the organizer, the checker, the default seats or the choice of models."""
    return await providers.change_defaults(caller, data)


routes = [
    list_providers,
    put_provider,
    delete_provider,
    begin_key_exchange,
    finish_key_exchange,
    get_defaults,
    change_defaults,
]
