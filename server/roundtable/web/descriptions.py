"""Puts the contracts' field docstrings into their JSON schemas.

Pydantic can do so as it defines each class, which would add a third of a second to every start.
"""

import ast
from collections.abc import Iterator
from importlib.resources import files
from itertools import pairwise
from typing import Any

from pydantic import BaseModel

from roundtable_schemas.base import Body, Contract


def describe_fields(schemas: dict[str, Any]) -> None:
    docstrings = dict(_docstrings())
    for model in (*_subclasses(Contract), *_subclasses(Body)):
        for name, field in schemas.get(model.__name__, {}).get("properties", {}).items():
            written = (docstrings.get((each.__name__, name)) for each in model.__mro__)
            if docstring := next(filter(None, written), None):
                field["description"] = docstring


def _subclasses(base: type[BaseModel]) -> Iterator[type[BaseModel]]:
    for model in base.__subclasses__():
        yield model
        yield from _subclasses(model)


def _docstrings() -> Iterator[tuple[tuple[str, str], str]]:
    """By class and field."""
    sources = (each for each in files("roundtable_schemas").iterdir() if each.name.endswith(".py"))
    nodes = (node for source in sources for node in ast.parse(source.read_text("utf-8")).body)
    for model in (node for node in nodes if isinstance(node, ast.ClassDef)):
        for pair in pairwise(model.body):
            match pair:
                case ast.AnnAssign(ast.Name(field)), ast.Expr(ast.Constant(str(docstring))):
                    yield (model.name, field), docstring
