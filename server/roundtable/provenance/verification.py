"""Checks an audit bundle, with nothing but the file."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from pydantic import ValidationError

from roundtable.provenance.change_verification import verify_change
from roundtable.provenance.checks import MAX_NAMED_DIFFERENCES as MAX_NAMED_DIFFERENCES
from roundtable.provenance.checks import Check as Check
from roundtable.provenance.passages import quote
from roundtable.provenance.replaying import REPLAYS as REPLAYS
from roundtable.provenance.signing import (
    Json,
    digest,
    digests,
    fingerprint,
    serialised,
    signed_bytes,
)
from roundtable_schemas.audits import VERSION_WITH_A_CHANGE, Bundle
from roundtable_schemas.turns import Turn

FORMAT_VERSIONS = (1, VERSION_WITH_A_CHANGE)


class NotABundle(Exception):
    """The file cannot be checked at all. The message says why."""


def read_bundle(content: bytes) -> Json:
    try:
        document = json.loads(content, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise NotABundle(f"It is not JSON: {error}.") from None
    if not isinstance(document, dict) or document.get("format") != "roundtable-audit":
        raise NotABundle('It is no audit bundle: its "format" is not "roundtable-audit".')
    try:
        signed_bytes(document)
    except (ValueError, RecursionError) as error:
        raise NotABundle(f"It holds a value that cannot have been signed: {error}.") from None
    return document


def verify(document: Json, trusted_fingerprint: str | None = None) -> Iterator[Check]:
    """The signature is checked on the JSON as it stands, so that no field escapes it."""
    yield Check("Signature", _signature_faults(document), "it matches every value in the file.")
    try:
        bundle = Bundle.model_validate(document)
    except ValidationError as error:
        fault = error.errors()[0]
        yield Check("Format", [f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}."], "")
        return
    if trusted_fingerprint is not None:
        signer = bundle.signer.fingerprint
        faults = [f"the file names key {signer}, and you gave {trusted_fingerprint}."]
        yield Check("Signer", faults * (signer != trusted_fingerprint), "it is the key you gave.")
    if bundle.version not in FORMAT_VERSIONS or bundle.rules not in (0, *REPLAYS):
        unknown = f"version {bundle.version} with rules {bundle.rules} needs a newer roundtable."
        yield Check("Format", [unknown], "")
        return
    if bundle.rules != (made_by := bundle.brief.rules if bundle.brief else 0):
        mismatch = f"the brief names rules {made_by}, and the bundle rules {bundle.rules}."
        yield Check("Format", [mismatch], "")
        return
    if prompts := sum(call.messages is not None for call in bundle.calls):
        yield Check("Prompts", _prompt_faults(document), f"all {prompts} match their hashes.")
    if bundle.brief:
        quotes = sum(
            len(item.citations) for item in (*bundle.brief.items, *bundle.brief.corrections)
        )
        yield Check("Quotes", _quote_faults(bundle), f"all {quotes} are cut from their turns.")
    if bundle.sources:
        withheld = sum(source.withheld for source in bundle.sources)
        left_out = f" The owner left out the text of {withheld}, which cannot be read here."
        passed = "they hold every passage that a turn cites." + left_out * bool(withheld)
        yield Check("Sources", _source_faults(bundle), passed)
    if bundle.rules:
        passed = f"rules {bundle.rules} give the same claims, rejections, counts and omissions."
        yield Check("Brief", _brief_faults(bundle, document), passed)
    if bundle.change or bundle.protocol == "change":
        yield from verify_change(bundle)


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    # A reader would see one of the two values, and the signature cover the other.
    if len(value := dict(pairs)) < len(pairs):
        name, _ = Counter(name for name, _ in pairs).most_common(1)[0]
        raise NotABundle(f"It has the field “{name}” twice in one object.")
    return value


def _signature_faults(document: Json) -> list[str]:
    try:
        public_key, signature = _hex(document["signer"]["public_key"]), _hex(document["signature"])
        Ed25519PublicKey.from_public_bytes(public_key).verify(signature, signed_bytes(document))
    except (KeyError, TypeError, ValueError):
        return ["the signature or the signer's key is missing or malformed."]
    except InvalidSignature:
        return _changed_parts(document) or ["it does not match the file's digests and signer."]
    if document["signer"].get("fingerprint") != fingerprint(public_key):
        return ["the signer's fingerprint is not that of the key that signed."]
    return []


def _hex(text: str) -> bytes:
    if (value := bytes.fromhex(text)).hex() != text:
        raise ValueError("One value has one spelling.")
    return value


def _changed_parts(document: Json) -> list[str]:
    signed, found = document.get("digests"), digests(document)
    if not isinstance(signed, dict):
        return []
    names = [name for name in found | signed if found.get(name) != signed.get(name)]
    return [f"{name} differs from what was signed." for name in names[:MAX_NAMED_DIFFERENCES]]


def _prompt_faults(document: Json) -> list[str]:
    return [
        f"calls[{index}].messages do not have the hash beside them."
        for index, call in enumerate(document["calls"])
        if call["messages"] is not None and digest(call["messages"]) != call["prompt_sha256"]
    ]


def _quote_faults(bundle: Bundle) -> list[str]:
    cut = {(turn.id, each.id): quote(turn, each) for turn in bundle.turns for each in turn.passages}
    return [
        f"brief.{name}[{index}] has a quote that is not passage {citation.passage_id} of its turn."
        for name in ("items", "corrections", "rejected")
        for index, item in enumerate(getattr(bundle.brief, name, []))
        for citation in item.citations
        if cut.get((citation.turn_id, citation.passage_id)) != citation.quote
    ]


def _source_faults(bundle: Bundle) -> list[str]:
    held = {passage.id for source in bundle.sources for passage in source.passages}
    return [
        f"turn {turn.id} cites {id_}, which is not among the sources."
        for turn in bundle.turns
        for id_ in dict.fromkeys([*turn.sources, *(s for p in turn.passages for s in p.sources)])
        if id_ not in held
    ][:MAX_NAMED_DIFFERENCES]


def _brief_faults(bundle: Bundle, document: Json) -> list[str]:
    if broken := [turn.id for turn in bundle.turns if not _holds_together(turn)]:
        return [f"turn {id_} has a critique that does not fit its passages." for id_ in broken]
    replayed = REPLAYS[bundle.rules](bundle)
    # The brief is taken as it stands in the file, so a field that its rules never wrote is a fault.
    recorded = {"brief": document["brief"], **bundle.model_dump(include={"verdicts"})}
    verdicts = [each.model_dump() for each in replayed.verdicts]
    again = {"brief": serialised(replayed.brief), "verdicts": verdicts}
    paths = [path for name in again for path in _differences(name, recorded[name], again[name])]
    return [
        f"{path} is not what the turns and the raw output give."
        for path in paths[:MAX_NAMED_DIFFERENCES]
    ]


def _holds_together(turn: Turn) -> bool:
    if turn.critique is None:
        return True
    held = {passage.id for passage in turn.passages}
    points_held = all(point.passage_id in held for point in turn.critique.points)
    return points_held and bool(held or not turn.critique.position)


def _differences(path: str, recorded: Any, again: Any) -> Iterator[str]:
    if isinstance(recorded, dict) and isinstance(again, dict):
        for name in recorded | again:
            yield from _differences(f"{path}.{name}", recorded.get(name), again.get(name))
    elif isinstance(recorded, list) and isinstance(again, list) and len(recorded) == len(again):
        for index, pair in enumerate(zip(recorded, again, strict=True)):
            yield from _differences(f"{path}[{index}]", *pair)
    elif recorded != again:
        yield path
