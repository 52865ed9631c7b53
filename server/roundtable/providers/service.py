"""Lists, tries, saves and removes providers, and sets the defaults. For operators only."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from roundtable.accounts.caller import Caller
from roundtable.errors import Conflict, NotFound, OperatorsOnly, bad_field
from roundtable.gateway.defaults import models_in
from roundtable.gateway.hosted import HostedSupplier
from roundtable.gateway.providers import from_page
from roundtable.gateway.router import Router
from roundtable.gateway.saved import SavedDefaults, SavedProvider
from roundtable.gateway.trial import Fault, first_fault
from roundtable.providers.drafting import drafted, kinds, pasted_key, refusal
from roundtable.providers.vault import Vault
from roundtable.quota.rates import PROVIDER_CHANGES, Rates
from roundtable.settings import Settings
from roundtable_schemas import limits
from roundtable_schemas.providers import (
    Defaults,
    DefaultsChanges,
    NewProvider,
    Provider,
    ProviderList,
)

_NOTHING_THERE = ("UNREADABLE_RESPONSE", "MODEL_NOT_FOUND")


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
        self._admit_change(caller)
        self._require_editable(name)

    async def put(self, caller: Caller, name: str, new: NewProvider) -> Provider:
        self.admit(caller, name)
        before = await self._saved(name)
        provider = drafted(name, new, before, self._settings)
        fault = await self._fault(provider)
        # Ollama, LM Studio and vLLM announce an address without the path.
        if fault and fault.failure.code in _NOTHING_THERE and _lacks_a_path(provider):
            with_path = new.model_copy(update={"base_url": f"{provider.base_url}/v1"})
            provider = drafted(name, with_path, before, self._settings)
            fault = await self._fault(provider)
        if fault and fault.is_fatal:
            raise refusal(provider, fault.failure)
        await self._vault.put_provider(provider, if_still=before if new.key is None else None)
        return await self._one(caller, name, fault)

    async def put_issued(self, caller: Caller, name: str, new: NewProvider) -> Provider:
        """Saves it even if its trial fails, because nobody has seen the key to give it again."""
        provider = drafted(name, new, None, self._settings)
        await self._vault.put_provider(provider)
        return await self._one(caller, name, await self._fault(provider))

    async def delete(self, caller: Caller, name: str) -> None:
        """Also one that a namesake in the environment or the file hides, since it holds a key."""
        self._admit_change(caller)
        if await self._saved(name) is None:
            self._require_editable(name)
            raise NotFound("provider")
        await self._vault.delete_provider(name)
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
        self._admit_change(caller)
        changes, set_in = asked.model_dump(exclude_none=True), self._gateway.choices.set_in
        if fixed := [name for name in changes if name in set_in]:
            raise _read_only(fixed[0], set_in[fixed[0]])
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

    def _admit_change(self, caller: Caller) -> None:
        _require_operator(caller)
        self._rates.count(PROVIDER_CHANGES, caller.spender)

    def _require_editable(self, name: str) -> None:
        fixed = {provider.name: provider.set_in for provider in self._gateway.suppliers.fixed}
        if name in fixed:
            raise _read_only(name, fixed[name])

    async def _saved(self, name: str) -> SavedProvider | None:
        return (await self._vault.read()).provider(name)

    async def _fault(self, provider: SavedProvider) -> Fault | None:
        supplier = self._gateway.suppliers.for_provider(from_page(provider, self._settings))
        return await first_fault(supplier)

    async def _one(self, caller: Caller, name: str, fault: Fault | None) -> Provider:
        for provider in (await self.all(caller)).items:
            if provider.name == name:
                return provider.model_copy(update={"problem": fault.failure}) if fault else provider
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
