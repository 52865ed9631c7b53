"""The roles and templates on offer, and the council that a request makes of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import cycle, islice, zip_longest
from typing import TypeVar

from roundtable.config import Config, TemplateTable, config_file
from roundtable.errors import InvalidRequest, SetupError
from roundtable.protocols.change import CHANGE
from roundtable.protocols.registry import PROTOCOLS
from roundtable.settings import Settings
from roundtable.toml_files import TomlFile
from roundtable_schemas import limits
from roundtable_schemas.presets import Role, Template
from roundtable_schemas.problems import FieldError
from roundtable_schemas.runs import NewCouncil

Offered = TypeVar("Offered", Role, Template)

_TOO_FEW = f"must have at least {limits.MIN_SEATS} items. Only a direct run has one seat."


@dataclass(frozen=True)
class Lineup:
    """A council with nothing left out."""

    models: list[str]
    roles: list[Role | None]
    """One for each model."""
    protocol: str
    rounds: int
    template: Template | None


class Roster:
    def __init__(self, settings: Settings, *, has_repository: bool = False) -> None:
        self._has_repository = has_repository
        self.roles: dict[str, Role] = {}
        self.templates: dict[str, Template] = {}
        for name in ("roles.toml", "templates.toml"):
            self._add(TomlFile.open(files(__package__) / name))
        self._add(config_file(settings))

    def lineup(self, new: NewCouncil, default_seats: Sequence[str]) -> Lineup:
        template = None if new.template is None else _pick(self.templates, new.template, "template")
        given = new.model_fields_set
        protocol = new.protocol if "protocol" in given or not template else template.protocol
        offered = [*PROTOCOLS] if self._has_repository else _deliberations()
        if protocol not in offered:
            message = f"must be one of: {', '.join(offered)}."
            if protocol == CHANGE:
                message += " A change needs a server that was started with a git repository."
            raise InvalidRequest(FieldError(field="protocol", message=message))
        ids = new.roles or (template.roles if template else [])
        models = new.models or list(islice(cycle(default_seats), len(ids or default_seats)))
        if new.roles and len(new.roles) != len(models):
            message = f"must have a role or null for each of the {len(models)} models."
            raise InvalidRequest(FieldError(field="roles", message=message))
        roles = [
            None if id_ is None else _pick(self.roles, id_, "roles")
            for _, id_ in zip_longest(models, ids[: len(models)])
        ]
        if protocol == "direct":
            return Lineup(models[:1], roles[:1], protocol, limits.MIN_ROUNDS, template)
        if len(models) < limits.MIN_SEATS:
            field = "models" if new.models else "roles"
            raise InvalidRequest(FieldError(field=field, message=_TOO_FEW, limit=limits.MIN_SEATS))
        return Lineup(models, roles, protocol, _rounds(new, protocol, template), template)

    def _add(self, file: TomlFile) -> None:
        config = file.read(Config)
        for kind in ("roles", "templates"):
            ids = [table.id for table in getattr(config, kind)]
            for index, id_ in enumerate(ids):
                if id_ in ids[:index]:
                    raise SetupError(file.fault((kind, index, "id"), f"“{id_}” is used twice."))
        self.roles |= {table.id: Role(**dict(table)) for table in config.roles}
        for index, table in enumerate(config.templates):
            if unknown := [id_ for id_ in table.roles if id_ not in self.roles]:
                place = "templates", index, "roles"
                raise SetupError(file.fault(place, _not_among(self.roles, unknown[0])))
            if table.protocol not in _deliberations():
                place = "templates", index, "protocol"
                raise SetupError(file.fault(place, _not_among(_deliberations(), table.protocol)))
            if len(table.roles) < limits.MIN_SEATS and table.protocol != "direct":
                raise SetupError(file.fault(("templates", index, "roles"), _TOO_FEW))
            rounds = _rounds(table, table.protocol, None)
            self.templates[table.id] = Template(**dict(table) | {"rounds": rounds})


def _deliberations() -> list[str]:
    return [name for name in PROTOCOLS if name != CHANGE]


def _rounds(asked: NewCouncil | TemplateTable, protocol: str, template: Template | None) -> int:
    if protocol in ("consult", "direct"):
        return limits.MIN_ROUNDS
    if "rounds" in asked.model_fields_set:
        return asked.rounds
    if template and template.protocol == protocol:
        return template.rounds
    return limits.DEFAULT_REVIEWS if protocol in ("resolve", CHANGE) else limits.DEFAULT_ROUNDS


def _pick(offered: Mapping[str, Offered], id_: str, field: str) -> Offered:
    if id_ not in offered:
        error = FieldError(field=field, message=_not_among(offered, id_))
        raise InvalidRequest(error, code="UNKNOWN_ROLE" if field == "roles" else "UNKNOWN_TEMPLATE")
    return offered[id_]


def _not_among(offered: Iterable[str], id_: str) -> str:
    return f"“{id_}” is not one of: {', '.join(offered)}."
