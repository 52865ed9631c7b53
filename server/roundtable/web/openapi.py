"""The OpenAPI document. Run as a module, it prints it for the TypeScript generator."""

import json
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from typing import Any

from litestar import Litestar, get
from litestar.openapi import OpenAPIConfig
from litestar.routes import HTTPRoute
from pydantic import BaseModel, TypeAdapter
from pydantic.json_schema import JsonSchemaMode

from roundtable.exports.service import MEDIA_TYPES
from roundtable.web.api import STRICT_BODIES, api
from roundtable.web.descriptions import describe_fields
from roundtable.web.problems import MEDIA_TYPE
from roundtable_schemas.audits import Bundle
from roundtable_schemas.chats import Chat, RunPage
from roundtable_schemas.events import EVENT
from roundtable_schemas.exports import AccountExport, ChatExport
from roundtable_schemas.problems import Problem

_REFERENCE = "#/components/schemas/{model}"
_SENT_AS_BYTES = (Bundle, AccountExport, Chat, ChatExport, Problem, RunPage)
"""The replies that no route's signature names."""
_STREAMED = {
    "follow_run": ("One event after another.", "text/event-stream", "ServerSentEvent"),
    "get_bundle": ("The signed bundle.", "application/json", "Bundle"),
    "export_account": ("The account's data.", "application/json", "AccountExport"),
}
_FILE = {"type": "string", "format": "binary"}
_FORM = {"type": "object", "properties": {"file": _FILE}, "required": ["file"]}
_UPLOAD = {"required": True, "content": {"multipart/form-data": {"schema": _FORM}}}
"""The route reads its own body, so that only someone who may upload gets to send one."""


@cache
def document() -> dict[str, Any]:
    config = OpenAPIConfig(
        title="AI RoundTable",
        version=version("roundtable-council"),
        description="Put one question to a council of models. Without a token you are a guest.",
        use_handler_docstrings=True,
    )
    described = Litestar(
        [api()], openapi_config=config, logging_config=None, plugins=[STRICT_BODIES]
    )
    result: dict[str, Any] = described.openapi_schema.to_schema()
    result["security"] = [{}, {"bearer": []}]
    result["components"] = {
        "schemas": _schemas(described),
        "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
    }
    for operation in (each for path in result["paths"].values() for each in path.values()):
        responses = operation["responses"]
        responses.pop("400", None)
        responses["default"] = _response("A problem document.", MEDIA_TYPE, "Problem")
        if streamed := _STREAMED.get(operation["operationId"]):
            responses["200"] = _response(*streamed)
        if operation["operationId"] in ("upload_attachment", "upload_project"):
            operation["requestBody"] = _UPLOAD
        if operation["operationId"] == "export_chat":
            files = {each: {"schema": _FILE} for each in MEDIA_TYPES.values()}
            files[MEDIA_TYPES["json"]] = {"schema": _reference("ChatExport")}
            responses["200"] = {"description": "The file.", "content": files}
        if operation["operationId"] == "export_memo":
            files = {
                each: {"schema": _FILE} for name, each in MEDIA_TYPES.items() if name != "json"
            }
            responses["200"] = {"description": "The memo.", "content": files}
    return result


def _schemas(app: Litestar) -> dict[str, Any]:
    """Pydantic's own schemas: unlike Litestar's, they say that a reply has every field."""
    inputs: list[tuple[Any, JsonSchemaMode, TypeAdapter[Any]]] = [
        *((model, "serialization", TypeAdapter(model)) for model in _SENT_AS_BYTES),
        *((model, mode, TypeAdapter(model)) for model, mode in _bodies_and_replies(app)),
        ("Event", "serialization", EVENT),
    ]
    roots, shared = TypeAdapter.json_schemas(inputs, ref_template=_REFERENCE)
    describe_fields(shared["$defs"])
    payload = {"anyOf": [_reference("Run"), _reference("Event")]}
    data = {"type": "string", "contentMediaType": "application/json", "contentSchema": payload}
    frame = {"id": {"type": "string"}, "event": {"type": "string"}, "data": data}
    return {
        **shared["$defs"],
        "Event": roots["Event", "serialization"],
        "ServerSentEvent": {"type": "object", "properties": frame, "required": list(frame)},
    }


def _bodies_and_replies(app: Litestar) -> Iterator[tuple[type[BaseModel], JsonSchemaMode]]:
    routes = (route for route in app.routes if isinstance(route, HTTPRoute))
    for handler in (handler for route in routes for handler in route.route_handlers):
        signature = handler.parsed_fn_signature
        if body := signature.parameters.get("data"):
            yield body.annotation, "validation"
        if signature.return_type.is_subclass_of(BaseModel):
            yield signature.return_type.annotation, "serialization"


def _reference(model: str) -> dict[str, str]:
    return {"$ref": _REFERENCE.format(model=model)}


def _response(description: str, media_type: str, model: str) -> dict[str, Any]:
    return {"description": description, "content": {media_type: {"schema": _reference(model)}}}


@get("/schema/openapi.json", include_in_schema=False)
async def openapi_json() -> dict[str, Any]:
    return document()


if __name__ == "__main__":
    print(json.dumps(document(), indent=2))
