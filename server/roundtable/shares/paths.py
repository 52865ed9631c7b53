"""Takes the server's folders out of what a check, a policy or a coding agent wrote."""

import re

from roundtable_schemas.changes import Policy

HIDDEN = "…"

_SYSTEM = r"(?:usr|bin|sbin|lib|lib64|dev|proc)/"
"""These are alike on every machine."""
_NAME = r"[^\s/\"'`“”<>()\[\]{}:;,=|]"
# A path starts at no letter, but may follow a flag such as `-I`, or `file://`.
_START = r"(?:(?<![\w./…*~}\])-])|(?<=\s-[A-Za-z])|(?<=file://))"
_HOME = re.compile(rf"{_START}/(?:home|Users)/{_NAME}++(?!/)")
_FOLDERS = re.compile(rf"{_START}(?:~{_NAME}{{0,64}}+)?/(?!{_SYSTEM})(?:{_NAME}++/)++")


def hide_folders(text: str, policy: Policy) -> str:
    """An absolute path keeps only its last part. Doing it twice changes nothing more."""
    # The pattern ends a path at a space, and the policy knows where its own paths end.
    named = (each.rstrip("/") for each in (*policy.toolchain, *policy.wrapper))
    for path in sorted((each for each in named if each.startswith(("/", "~"))), reverse=True):
        if " " in path:
            text = text.replace(path, path.replace(" ", "_"))
    # The last part of a home folder is its owner's name.
    return _FOLDERS.sub(f"{HIDDEN}/", _HOME.sub(HIDDEN, text))
