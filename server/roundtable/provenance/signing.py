"""Signs an audit bundle with Ed25519 over canonical JSON (RFC 8785)."""

import hashlib
from collections.abc import Iterator
from typing import Any

import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from roundtable.provenance.rules_1 import briefs
from roundtable.provenance.rules_2 import fields as fields_2
from roundtable.provenance.rules_3 import fields as fields_3
from roundtable_schemas.audits import AuditKey, Bundle
from roundtable_schemas.briefs import Brief

Json = dict[str, Any]

_ABOUT_THE_PARTS = ("digests", "signer", "signature")
_LISTS = ("turns", "calls")


class Signer:
    def __init__(self, seed: bytes) -> None:
        self._private = Ed25519PrivateKey.from_private_bytes(seed)
        public = self._private.public_key().public_bytes_raw()
        self.key = AuditKey(public_key=public.hex(), fingerprint=fingerprint(public))

    def sign(self, bundle: Bundle) -> Json:
        document = bundle.model_dump(mode="json")
        document["brief"] = bundle.brief and serialised(bundle.brief)
        document["digests"] = digests(document)
        document["signature"] = self._private.sign(signed_bytes(document)).hex()
        return document


def fingerprint(public_key: bytes) -> str:
    return hashlib.sha256(public_key).hexdigest()


def digest(value: Any) -> str:
    return hashlib.sha256(rfc8785.dumps(value)).hexdigest()


def serialised(brief: Brief) -> Json:
    """With only the fields that its rules had, so that a newer field changes no old digest."""
    if brief.rules <= 1:
        return briefs.Brief.model_validate(brief).model_dump(mode="json")
    return brief.model_dump(
        mode="json", include=fields_2.BRIEF if brief.rules == 2 else fields_3.BRIEF
    )


def result_hash(result: Brief | str | None) -> str:
    """The same as a bundle's digest of its `brief` or `conclusion`."""
    return digest(serialised(result) if isinstance(result, Brief) else result)


def digests(document: Json) -> dict[str, str]:
    return {name: digest(part) for name, part in _parts(document)}


def signed_bytes(document: Json) -> bytes:
    return rfc8785.dumps({name: part for name, part in document.items() if name != "signature"})


def _parts(document: Json) -> Iterator[tuple[str, Any]]:
    for name, part in document.items():
        if name in _LISTS and isinstance(part, list):
            yield from ((f"{name}[{index}]", each) for index, each in enumerate(part))
        elif name not in _ABOUT_THE_PARTS:
            yield name, part
