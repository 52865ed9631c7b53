"""The files in `prompts/`."""

from functools import cache
from importlib.resources import files
from string import Template

from roundtable_schemas.models import Model


def prompt(name: str, model: Model, /, **values: object) -> str:
    return _template(name, model.small).substitute(values)


@cache
def _template(name: str, small: bool) -> Template:
    folder = files(__package__) / "prompts"
    short = folder / f"{name}.small.md"
    file = short if small and short.is_file() else folder / f"{name}.md"
    return Template(file.read_text("utf-8").strip())
