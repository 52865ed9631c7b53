"""Lists, tries, saves and removes providers, and sets the defaults. For operators only."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from limits import RateLimitItemPerMinute

from roundtable.accounts.caller import Caller
from roundtable.errors import Conflict, NotFound, OperatorsOnly, bad_field
from roundtable.gateway.defaults import models_in
from roundtable.gateway.hosted import HostedSupplier
from roundtable.gateway.providers import from_page
from roundtable.gateway.router import Router
from roundtable.gateway.saved import SavedDefaults, SavedProvider
from roundtable.gateway.trial import tried
from roundtable.providers.drafting import drafted, kinds, pasted_key, refusal
from roundtable.providers.vault import Vault
from roundtable.quota.rates import Rates
from roundtable.settings import Settings
from roundtable_schemas import limits
from roundtable_schemas.providers import (
    Defaults,
    DefaultsChanges,
    NewProvider,
    Provider,
    ProviderList,
)
from roundtable_schemas.turns import Failure

TRIALS = RateLimitItemPerMinute(60, 1, namespace="trials of providers")

_UNUSABLE = ("BAD_KEY", "PROVIDER_UNREACHABLE", "UNREADABLE_RESPONSE")
"""After any other failure of its call, such as a lack of credit, a provider is saved."""


@dataclass
class Providers:
    _settings: Settings
    _gateway: Router
    _vault: Vault
    _rates: Rates

    async def all(self, caller: Caller) -> ProviderList:
        _require_operator(caller)
        await self._gateway.models(download=False)
        items = [*map(_shown, self._gateway.suppliers.hosted)]
        return ProviderList(items=items, kinds=[*kinds(self._settings).values()])

    def admit(self, caller: Caller, name: str) -> None:
        """Raises unless the caller may set up a provider of that name now."""
        _require_operator(caller)
        for provider in self._gateway.suppliers.fixed:
            if provider.name == name:
                raise _read_only(name, provider.set_in)
        self._rates.count(TRIALS, caller.spender)

    async def put(self, caller: Caller, name: str, new: NewProvider) -> Provider:
        self.admit(caller, name)
        before = next((p for p in (await self._vault.read()).providers if p.name == name), None)
        provider = drafted(name, new, before, self._settings)
        has_models, failure = await self._tried(provider)
        # Ollama, LM Studio and vLLM announce an address without the path.
        if failure and failure.code == "UNREADABLE_RESPONSE" and _lacks_a_path(provider):
            with_path = new.model_copy(update={"base_url": f"{provider.base_url}/v1"})
            provider = drafted(name, with_path, before, self._settings)
            has_models, failure = await self._tried(provider)
        is_misnamed = failure and failure.code == "MODEL_NOT_FOUND" and provider.models
        if failure and (not has_models or failure.code in _UNUSABLE or is_misnamed):
            raise refusal(provider, failure)
        await self._vault.put_provider(provider)
        return await self._one(caller, name, failure)

    async def put_issued(self, caller: Caller, name: str, new: NewProvider) -> Provider:
        """Saves it even if its trial fails, because nobody has seen the key to give it again."""
        provider = drafted(name, new, None, self._settings)
        await self._vault.put_provider(provider)
        return await self._one(caller, name, (await self._tried(provider))[1])

    async def delete(self, caller: Caller, name: str) -> None:
        self.admit(caller, name)
        saved = {provider.name for provider in (await self._vault.read()).providers}
        if not (name in saved and await self._vault.delete_provider(name)):
            raise NotFound("provider")
        await self._gateway.catch_up()

    async def defaults(self, caller: Caller) -> Defaults:
        _require_operator(caller)
        await self._gateway.catch_up()
        choices = self._gateway.choices
        return Defaults(
            has_search_key=bool(choices.values.search_key),
            set_in=choices.set_in,
            **choices.values.model_dump(exclude={"search_key"}),
        )

    async def change_defaults(self, caller: Caller, asked: DefaultsChanges) -> Defaults:
        _require_operator(caller)
        changes = asked.model_dump(exclude_none=True)
        for name in changes.keys() & self._gateway.choices.set_in.keys():
            raise _read_only(name, self._gateway.choices.set_in[name])
        if asked.search_key is not None:
            changes["search_key"] = pasted_key("search_key", asked.search_key)
        if 0 < len(asked.default_seats or []) < limits.MIN_SEATS:
            raise bad_field("default_seats", f"must have at least {limits.MIN_SEATS} entries.")
        offered = {model.id for model in (await self._gateway.models(download=False)).models}
        for name, ids in models_in(SavedDefaults(**changes)).items():
            if unknown := [id_ for id_ in ids if id_ not in offered]:
                raise bad_field(name, f"“{unknown[0]}” is not on offer. Choose one that is.")
        await self._vault.change_defaults(changes)
        return await self.defaults(caller)

    async def _tried(self, provider: SavedProvider) -> tuple[bool, Failure | None]:
        supplier = self._gateway.suppliers.for_provider(from_page(provider, self._settings))
        return await tried(supplier)

    async def _one(self, caller: Caller, name: str, failure: Failure | None) -> Provider:
        for provider in (await self.all(caller)).items:
            if provider.name == name:
                return provider.model_copy(update={"problem": failure or provider.problem})
        raise NotFound("provider")


def _require_operator(caller: Caller) -> None:
    caller.require_user("set up providers")
    if not caller.is_operator:
        raise OperatorsOnly("Only an operator can set up providers.")


def _read_only(what: str, set_in: str | None) -> Conflict:
    message = f"“{what}” is set in {set_in}, which wins over the page. Change or remove it there."
    return Conflict(message, code="READ_ONLY")


def _lacks_a_path(provider: SavedProvider) -> bool:
    return provider.kind == "compatible" and not urlsplit(provider.base_url).path


def _shown(supplier: HostedSupplier) -> Provider:
    provider = supplier.provider
    return Provider(
        name=provider.name,
        kind=provider.kind,
        base_url=provider.base_url,
        has_key=provider.key is not None,
        read_only=provider.set_in is not None,
        set_in=provider.set_in,
        models=[*provider.models],
        offered=len(supplier.offers),
        problem=next(iter(supplier.problems), None),
    )
