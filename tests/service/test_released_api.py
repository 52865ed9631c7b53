"""A client that was written for the release a4d37ea works with today's API."""

import json
from pathlib import Path

import pytest

from roundtable.web.openapi import document

RELEASED = (Path(__file__).parents[1] / "fixtures/a4d37ea/openapi.json").read_bytes()
UPPER_LIMITS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")
LOWER_LIMITS = ("minimum", "exclusiveMinimum", "minLength", "minItems")


class Comparison:
    """Finds what would break a client of `old`. An input may only widen, a reply only narrow."""

    def __init__(self, old, new):
        self._old, self._new = old, new
        self._compared = set()

    def breaks(self):
        for path, methods in self._old["paths"].items():
            for method, old in methods.items():
                where = f"{method.upper()} {path}"
                if new := self._new["paths"].get(path, {}).get(method):
                    yield from self._request(where, old, new)
                    yield from self._responses(where, old["responses"], new["responses"])
                else:
                    yield f"{where} is gone"

    def _request(self, where, old, new):
        yield from self._fields(where, parameters(old), parameters(new), is_input=True)
        old, new = old.get("requestBody", {}), new.get("requestBody", {})
        if new.get("required") and not old.get("required"):
            yield f"{where} now requires a body"
        yield from self._content(f"{where} body", old, new, is_input=True)

    def _responses(self, where, old, new):
        for status, response in old.items():
            if status in new:
                yield from self._content(f"{where} {status}", response, new[status], is_input=False)
            else:
                yield f"{where} {status} is gone"

    def _content(self, where, old, new, is_input):
        for media_type, before in old.get("content", {}).items():
            if after := new.get("content", {}).get(media_type):
                yield from self._schema(where, before["schema"], after["schema"], is_input)
            else:
                yield f"{where} {media_type} is gone"

    def _schema(self, where, old, new, is_input):
        if "$ref" in old:
            if (pair := (old["$ref"], json.dumps(new), is_input)) in self._compared:
                return
            self._compared.add(pair)
            where = old["$ref"].rpartition("/")[2]
        old, new = alternatives(self._old, old), alternatives(self._new, new)
        for kind in old.keys() - new.keys():
            # A reply that is never null any more is still one that the client reads.
            if is_input or kind != "null":
                yield f"{where} is no longer {kind}"
        for kind in new.keys() - old.keys():
            # Clients skip an event whose type they do not know.
            if not is_input and not (kind.startswith("event ") and "event run.started" in old):
                yield f"{where} may now be {kind}"
        for kind in old.keys() & new.keys():
            inside = kind.removeprefix("event ") if kind.startswith("event ") else where
            yield from self._same_kind(inside, old[kind], new[kind], is_input)

    def _same_kind(self, where, old, new, is_input):
        if is_input:
            yield from (f"{where} no longer takes {each}" for each in beyond(old, new))
            yield from (f"{where} has a stricter {each}" for each in stricter(old, new))
        else:
            yield from (f"{where} may now be {each}" for each in beyond(new, old))
            if old.get("format") not in (None, new.get("format")):
                yield f"{where} is no longer {old['format']}"
        yield from self._fields(where, old, new, is_input)
        for key in ("items", "additionalProperties", "contentSchema"):
            if isinstance(old.get(key), dict):
                inner = new[key] if isinstance(new.get(key), dict) else {}
                yield from self._schema(f"{where}[]", old[key], inner, is_input)

    def _fields(self, where, old, new, is_input):
        was_required, is_required = set(old.get("required", [])), set(new.get("required", []))
        for name, before in old.get("properties", {}).items():
            if (after := new.get("properties", {}).get(name)) is None:
                yield f"{where}.{name} is gone"
                continue
            if not is_input and name in was_required - is_required:
                yield f"{where}.{name} may now be missing"
            yield from self._schema(f"{where}.{name}", before, after, is_input)
        if is_input:
            yield from (f"{where}.{name} is now required" for name in is_required - was_required)


def parameters(operation):
    """As the schema of an object."""
    named = {f"{each['in']}.{each['name']}": each for each in operation.get("parameters", [])}
    return {
        "properties": {name: each["schema"] for name, each in named.items()},
        "required": [name for name, each in named.items() if each.get("required")],
    }


def alternatives(api, schema):
    """The members of a union, or the one schema, by JSON type. Events go by their own type."""
    if "$ref" in schema:
        return alternatives(api, api["components"]["schemas"][schema["$ref"].rpartition("/")[2]])
    if not (members := schema.get("anyOf") or schema.get("oneOf")):
        event = schema.get("properties", {}).get("type", {}).get("const")
        return {f"event {event}" if event else schema.get("type", "anything"): schema}
    # Litestar writes a parameter's limits beside the union, not in its members.
    limits = {key: schema[key] for key in UPPER_LIMITS + LOWER_LIMITS if key in schema}
    found = {}
    for member in members:
        for kind, each in alternatives(api, member).items():
            found[f"another {kind}" if kind in found else kind] = each | limits
    return found


def beyond(schema, other):
    """The values that `schema` allows and the enum of `other` does not."""
    ours, theirs = ([s["const"]] if "const" in s else s.get("enum") for s in (schema, other))
    if theirs is None:
        return []
    return ["any value"] if ours is None else [repr(each) for each in ours if each not in theirs]


def stricter(old, new):
    yield from (k for k in UPPER_LIMITS if k in new and (k not in old or new[k] < old[k]))
    yield from (k for k in LOWER_LIMITS if k in new and (k not in old or new[k] > old[k]))
    yield from (k for k in ("pattern", "format") if k in new and new[k] != old.get(k))


def breaks(api):
    return sorted(set(Comparison(json.loads(RELEASED), api).breaks()))


def test_todays_api_breaks_no_released_client():
    assert breaks(json.loads(json.dumps(document()))) == [], (
        "What is released may only be added to. Put what is new in a new optional input, "
        "a new field or a new event."
    )


GONE = object()
TEXT, NULL = {"type": "string"}, {"type": "null"}
NEW_EVENT = {"type": "object", "properties": {"type": {"type": "string", "const": "new"}}}
NEW_PARAMETER = {"name": "new", "in": "query", "schema": TEXT}


def changed(place, value):
    """The released API with one change. `place` starts at a path or a schema; `+` appends."""
    api = json.loads(RELEASED)
    holder = api["components"]["schemas"]
    if place.startswith("/"):
        holder, place = api["paths"], f"/api/v1{place}"
    *parents, last = (int(key) if key.isdigit() and len(key) < 3 else key for key in place.split())
    for key in parents:
        holder = holder[key]
    if last == "+":
        holder.append(value)
    elif value is GONE:
        del holder[last]
    else:
        holder[last] = value
    return api


@pytest.mark.parametrize(
    ("place", "value", "found"),
    [
        ("/chats get", GONE, "GET /api/v1/chats is gone"),
        ("/chats get parameters 0", GONE, "query.q is gone"),
        ("/chats get parameters 0 required", True, "query.q is now required"),
        ("/chats get parameters +", NEW_PARAMETER | {"required": True}, "new is now required"),
        ("/chats get requestBody", {"required": True}, "now requires a body"),
        ("/chats post requestBody", GONE, "body application/json is gone"),
        ("/chats post responses 201", GONE, "201 is gone"),
        ("/chats/{chat_id}/export get responses 200 content text/plain", GONE, "plain is gone"),
        ("/chats/{chat_id}/export get parameters 1 schema enum 0", GONE, "no longer takes 'md'"),
        ("NewRun properties rounds", GONE, "NewRun.rounds is gone"),
        ("NewRun required +", "rounds", "NewRun.rounds is now required"),
        ("NewRun properties origin enum 0", GONE, "NewRun.origin no longer takes 'web'"),
        ("NewRun properties question enum", ["a"], "no longer takes any value"),
        ("NewRun properties template", TEXT, "NewRun.template is no longer null"),
        ("NewRun properties rounds maximum", 4, "NewRun.rounds has a stricter maximum"),
        ("NewRun properties models anyOf 0 minItems", 3, "has a stricter minItems"),
        ("Citation properties quote", GONE, "Citation.quote is gone"),
        ("Problem properties code", GONE, "Problem.code is gone"),
        ("Run properties rounds", TEXT, "Run.rounds is no longer integer"),
        ("Run properties question", {"anyOf": [TEXT, NULL]}, "Run.question may now be null"),
        ("Run properties created_at", TEXT, "Run.created_at is no longer date-time"),
        ("Run required 0", GONE, "Run.id may now be missing"),
        ("Run properties status enum +", "new", "Run.status may now be 'new'"),
        ("Run properties status", TEXT, "Run.status may now be any value"),
        ("Run properties origin anyOf 0 enum +", "new", "Run.origin may now be 'new'"),
        ("Turn properties peer_order items", {"type": "integer"}, "peer_order[] may now be"),
        ("Bundle properties digests additionalProperties", True, "digests[] may now be"),
        ("Event oneOf 0", GONE, "is no longer event run.queued"),
        ("TurnDelta properties text", GONE, "turn.delta.text is gone"),
        ("RunFinished properties status enum +", "new", "run.finished.status may now be 'new'"),
    ],
)
def test_a_break_is_found(place, value, found):
    said = breaks(changed(place, value))

    assert any(found in each for each in said), said


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("/new", {"get": {"responses": {}}}),
        ("/chats get parameters +", NEW_PARAMETER),
        ("NewRun properties new", TEXT),
        ("NewRun properties origin enum +", "new"),
        ("NewRun properties rounds maximum", 9),
        ("NewRun required 0", GONE),
        ("Run properties new", {"type": "string", "enum": ["new"]}),
        ("Run properties conclusion", TEXT),
        ("Event oneOf +", NEW_EVENT),
    ],
)
def test_an_addition_is_allowed(place, value):
    assert breaks(changed(place, value)) == []
