"""Checks what an operator typed. No message repeats it, since a key may be in the wrong field."""

import re

from pydantic import SecretStr

from roundtable.errors import InvalidRequest, bad_field
from roundtable.gateway.catalog import catalog
from roundtable.gateway.saved import SavedProvider
from roundtable.settings import Settings, header_safe, web_address
from roundtable_schemas.problems import FieldError
from roundtable_schemas.providers import PROVIDER_NAME, NewProvider, ProviderKind
from roundtable_schemas.turns import Failure

_KEY_FAULTS = ("BAD_KEY", "ACCESS_DENIED", "NO_CREDIT")


def kinds(settings: Settings) -> dict[str, ProviderKind]:
    return {
        kind: ProviderKind(
            id=kind,
            name=dialect.name,
            base_url=f"{settings.openrouter_url}/api/v1"
            if kind == "openrouter"
            else dialect.base_url,
            needs_key=dialect.api_key_env is not None,
            needs_models=not dialect.listing,
        )
        for kind, dialect in catalog().kinds.items()
    }


def drafted(
    name: str, new: NewProvider, before: SavedProvider | None, settings: Settings
) -> SavedProvider:
    if not re.fullmatch(PROVIDER_NAME, name):
        raise bad_field("name", "must be 1 to 40 letters, digits, dots, dashes or underscores.")
    if (kind := kinds(settings).get(new.kind)) is None:
        raise bad_field("kind", f"must be one of {', '.join(catalog().kinds)}.")
    if not (typed := (new.base_url or "").strip() or kind.base_url):
        raise bad_field("base_url", "is required for this kind of provider.")
    try:
        base_url = web_address(typed)
    except ValueError as error:
        raise bad_field("base_url", f"{error}.") from None
    # A key goes only where it was meant to go when it was given.
    kept = before.key if before and (before.kind, before.base_url) == (kind.id, base_url) else ""
    key = kept if new.key is None else pasted_key("key", new.key)
    if kind.needs_key and not key:
        has_moved = before and before.key and new.key is None
        again = "must be given again, because the kind or the address has changed."
        raise bad_field("key", again if has_moved else "is required for this kind of provider.")
    models = [*dict.fromkeys(model.strip() for model in new.models)]
    if kind.needs_models and not models:
        raise bad_field("models", "must name the deployments, which this provider does not list.")
    return SavedProvider(name=name, kind=kind.id, base_url=base_url, key=key, models=models)


def pasted_key(field: str, typed: str) -> str:
    try:
        return header_safe(SecretStr(typed)).get_secret_value()
    except ValueError as error:
        raise bad_field(field, f"{error}.") from None


def refusal(provider: SavedProvider, failure: Failure) -> InvalidRequest:
    """The failure of a trial, on the field that is to blame."""
    field, message = "base_url", f"{failure.message} {failure.remedy}"
    if failure.code == "BAD_KEY":
        field = "key"
        message = (
            f"{failure.message} Copy it again, whole, and check that it has not been revoked."
            if provider.key
            else f"{provider.name} asks for a key."
        )
    elif failure.code in _KEY_FAULTS:
        field = "key"
    elif failure.code == "MODEL_NOT_FOUND":
        field, message = "models", f"{failure.message} Check its name."
    elif failure.code == "PROVIDER_UNREACHABLE":
        message = (
            f"{failure.message} Check that it is running, and that this is its address as seen "
            "from the machine that runs AI RoundTable."
        )
    # A sentence gets a capital, which would change the name.
    if message.startswith(f"{provider.name} "):
        message = f"The provider {message}"
    return InvalidRequest(FieldError(field=field, message=message), code=failure.code)
