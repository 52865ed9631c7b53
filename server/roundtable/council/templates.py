"""The files in `prompts/`."""

from datetime import UTC
from functools import cache
from importlib.resources import files
from string import Template

from roundtable.protocols.registry import PROTOCOLS
from roundtable_schemas.models import Model
from roundtable_schemas.runs import Run


def prompt(name: str, model: Model, /, **values: object) -> str:
    return _template(name, model.small).substitute(values)


def system_prompt(name: str, model: Model, run: Run) -> list[str]:
    """How every call begins: who the model is in it, and the date."""
    procedure = prompt(f"procedure_{PROTOCOLS[run.protocol].bounds(run).procedure}", model)
    return [prompt(name, model, procedure=procedure), prompt("today", model, date=date_of(run))]


def date_of(run: Run) -> str:
    """The day on which it was asked, so that a pause or a restart changes no prompt."""
    return f"{run.created_at.astimezone(UTC):%Y-%m-%d (%A, UTC)}"


@cache
def _template(name: str, small: bool) -> Template:
    folder = files(__package__) / "prompts"
    short = folder / f"{name}.small.md"
    file = short if small and short.is_file() else folder / f"{name}.md"
    return Template(file.read_text("utf-8").strip())
