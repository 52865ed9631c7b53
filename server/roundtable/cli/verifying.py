"""`roundtable verify`. It reads no setting, opens no database and calls nothing."""

import json
import re
from pathlib import Path

from roundtable.cli.terminal import complain, print_finding
from roundtable.provenance.signing import fingerprint
from roundtable.provenance.verification import NotABundle, read_bundle, verify

MAX_BUNDLE_BYTES = 500_000_000
MAX_KEY_BYTES = 10_000

_KEY_HELP = (
    "--key takes the public_key that the server shows at /.well-known/roundtable-audit-key "
    "(64 hex digits), or a file saved from that address."
)


def verify_file(path: Path, key: str | None) -> bool:
    trusted = None if key is None else _fingerprint_of(key)
    if key is not None and trusted is None:
        complain(_KEY_HELP)
        return False
    try:
        document = read_bundle(_read(path, MAX_BUNDLE_BYTES))
    except (NotABundle, OSError) as error:
        complain(f"{path} cannot be checked. {getattr(error, 'strerror', None) or error}")
        return False

    sound = True
    for check in verify(document, trusted):
        sound &= not check.faults
        for fault in check.faults:
            print_finding("wrong", check.part, fault)
        if not check.faults:
            print_finding("note" if check.is_note else "ok", check.part, check.passed)
    if not sound:
        return False
    if document["brief"] and not document["rules"]:
        print_finding("note", "Brief", "its raw output was not kept, so it was not made again.")
    if trusted is None:
        text = (
            f"not checked. Anyone can sign a file; this one's key has the fingerprint "
            f"{document['signer']['fingerprint']}. To check it, pass the server's key as --key."
        )
        print_finding("note", "Signer", text)
    print_finding("note", "Meaning", "the signer recorded this run. That does not make it true.")
    return True


def _read(path: Path, limit: int) -> bytes:
    with path.open("rb") as file:
        content = file.read(limit + 1)
    if len(content) > limit:
        raise NotABundle(f"It has over {limit:,} bytes.")
    return content


def _fingerprint_of(key: str) -> str | None:
    """From the key, the JSON that the server shows, or a file that holds either."""
    try:
        content = _read(Path(key), MAX_KEY_BYTES)
        key = content.decode(json.detect_encoding(content))
    except (OSError, ValueError, NotABundle):
        pass
    found = re.fullmatch(r'\s*(?:\{.*"public_key":\s*")?([0-9a-fA-F]{64})(?:".*\})?\s*', key, re.S)
    return fingerprint(bytes.fromhex(found[1])) if found else None
