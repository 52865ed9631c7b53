"""The roles and templates on offer, and the council that a request makes of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import cycle, islice, zip_longest
from typing import TypeVar

from roundtable.config import Config, config_file
from roundtable.errors import InvalidRequest, SetupError
from roundtable.settings import Settings
from roundtable.toml_files import TomlFile
from roundtable_schemas.presets import Role, Template
from roundtable_schemas.problems import FieldError
from roundtable_schemas.runs import NewCouncil

Offered = TypeVar("Offered", Role, Template)


@dataclass(frozen=True)
class Lineup:
    """A council with nothing left out."""

    models: list[str]
    roles: list[Role | None]
    """One for each model."""
    rounds: int
    template: Template | None


class Roster:
    def __init__(self, settings: Settings) -> None:
        self.roles: dict[str, Role] = {}
        self.templates: dict[str, Template] = {}
        for name in ("roles.toml", "templates.toml"):
            self._add(TomlFile.open(files(__package__) / name))
        self._add(config_file(settings))

    def lineup(self, new: NewCouncil, default_seats: Sequence[str]) -> Lineup:
        template = None if new.template is None else _pick(self.templates, new.template, "template")
        ids = new.roles or (template.roles if template else [])
        models = new.models or list(islice(cycle(default_seats), len(ids or default_seats)))
        if new.roles and len(new.roles) != len(models):
            message = f"must have a role or null for each of the {len(models)} models."
            raise InvalidRequest(FieldError(field="roles", message=message))
        roles = [
            None if id_ is None else _pick(self.roles, id_, "roles")
            for _, id_ in zip_longest(models, ids[: len(models)])
        ]
        rounds = new.rounds if "rounds" in new.model_fields_set or not template else template.rounds
        return Lineup(models, roles, rounds, template)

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
            self.templates[table.id] = Template(**dict(table))


def _pick(offered: Mapping[str, Offered], id_: str, field: str) -> Offered:
    if id_ not in offered:
        error = FieldError(field=field, message=_not_among(offered, id_))
        raise InvalidRequest(error, code="UNKNOWN_ROLE" if field == "roles" else "UNKNOWN_TEMPLATE")
    return offered[id_]


def _not_among(offered: Mapping[str, object], id_: str) -> str:
    return f"“{id_}” is not one of: {', '.join(offered)}."
