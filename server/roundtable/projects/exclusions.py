"""Why something is left out of a snapshot, and the reasons that its path alone gives."""

import re
import unicodedata
from typing import Literal

from roundtable.projects.limits import MAX_DEPTH, MAX_FILE_BYTES, MAX_NAME_BYTES, MAX_PATH_CHARS, MB

Reason = Literal[
    "secret",
    "agent_settings",
    "data_folder",
    "version_control",
    "ignored",
    "binary",
    "too_large",
    "link",
    "special",
    "unreadable",
    "outside",
    "duplicate",
    "bad_name",
    "too_deep",
]
MESSAGES: dict[Reason, str] = {
    "secret": "Usually holds secrets.",
    "agent_settings": "A coding agent's hooks or settings.",
    "data_folder": "RoundTable's own data.",
    "version_control": "The history that git, or a program like it, keeps.",
    "ignored": "Ignored by .gitignore, or by git's settings.",
    "binary": "Not text.",
    "too_large": f"Larger than {MAX_FILE_BYTES // MB} MB.",
    "link": "A link that was not followed.",
    "special": "A pipe, socket or device.",
    "unreadable": "Could not be read.",
    "outside": "Its path leads outside the project.",
    "duplicate": "Something else has the same path.",
    "bad_name": "Its name has a control character, a backslash or bytes that are not text.",
    "too_deep": (
        f"Its path has more than {MAX_DEPTH} parts or {MAX_PATH_CHARS} characters, "
        f"or its name more than {MAX_NAME_BYTES} bytes."
    ),
}

_VERSION_CONTROL = {".git", ".hg", ".svn", ".jj", ".bzr"}
_AGENT_SETTINGS = re.compile(
    r"""
      \.(claude|codex|gemini|opencode|cursor|agents|windsurf|continue|cline|roo|kilocode|kiro
        |qwen|amazonq|augment|goose|junie|crush|factory|trae|copilot|zed|claude-plugin)
    | \.(mcp|claude|crush)\.json | \.?opencode\.jsonc? | \.(cursor|windsurf|cline)rules | \.aider.*
    """,
    re.VERBOSE,
)
_AGENT_PATHS = ("/.vscode/mcp.json", "/.github/hooks")
_SECRET_FOLDERS = {".ssh", ".aws", ".azure", ".gnupg", ".kube", ".secrets", ".envs", ".terraform"}
_SECRET_FILES = re.compile(
    r"""
      ( \.env([._-].*|rc.*)? | .*\.env | \.dev\.vars(\..*)? | \.flaskenv
      | env\.(local|dev|development|staging|prod|production)
      | .*\.(pem|key|p8|p12|pfx|jks|keystore|ppk|kdbx|ovpn|keytab|secrets?|kubeconfig)
      | .*\.(tfstate(\..*)?|tfvars(\.json)?)
      | id_(rsa|dsa|ecdsa|ed25519)([_-][^.]*)?
      | [._]netrc | \.(npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg|boto|my\.cnf)
      | \.(vault[-_](token|pass.*)|(bash|zsh|psql|mysql|python)_history) | kubeconfig | credentials
      | \.?(secrets?|credentials)([._-].*)?\.(json|ya?ml|toml|ini|properties|txt|xml|csv)
      | (client_secret|service[-_]?account).*\.json | (auth|token|local\.settings)\.json
      ) (\.(bak|backup|old|orig)|~)?
    """,
    re.VERBOSE,
)
_SECRET_PATHS = ("/.docker/config.json",)
_HARMLESS_PATHS = re.compile(
    r"""
      .*[/._-](example|sample|template|dist)(\.[a-z]+)? | .*\.d\.ts
    | .*/(locales?|i18n|l10n|lang|translations|messages)/([^/]+/)?(auth|token)\.json
    """,
    re.VERBOSE,
)
"""Examples, type declarations and translations, which are only named like secrets."""
# The two ranges at the end change the order in which a name is shown.
_NOT_IN_A_NAME = re.compile(
    r"[\x00-\x1f\x7f-\x9f\\\ud800-\udfff\u2028\u2029\u202a-\u202e\u2066-\u2069]"
)


def reason_in_path(path: str, *, is_folder: bool) -> Reason | None:
    """Judges the last part. The folders above it have been judged before."""
    name = path.rpartition("/")[2]
    if _NOT_IN_A_NAME.search(name):
        return "bad_name"
    is_long = len(path) > MAX_PATH_CHARS or len(name.encode()) > MAX_NAME_BYTES
    if is_long or path.count("/") >= MAX_DEPTH:
        return "too_deep"
    # Windows drops dots and spaces at a name's end, and neither it nor macOS minds the case.
    name, path = name.casefold().rstrip(". "), f"/{path.casefold()}"
    if name in _VERSION_CONTROL:
        return "version_control"
    if _AGENT_SETTINGS.fullmatch(name) or path.endswith(_AGENT_PATHS):
        return "agent_settings"
    if is_folder:
        return "secret" if name in _SECRET_FOLDERS else None
    is_secret = _SECRET_FILES.fullmatch(name) and not _HARMLESS_PATHS.fullmatch(path)
    return "secret" if is_secret or path.endswith(_SECRET_PATHS) else None


def is_clutter(name: str) -> bool:
    """What macOS adds to folders and ZIPs. It is no part of the project, so it is not reported."""
    return name in ("__MACOSX", ".DS_Store") or name.startswith("._")


def composed(name: str) -> str:
    """macOS writes "é" as two characters, and git and everyone else as one."""
    return unicodedata.normalize("NFC", name)


def shown(path: str) -> str:
    """A path that is safe to store and print, even if that is why it was left out."""
    shortened = path if len(path) <= MAX_PATH_CHARS else f"{path[: MAX_PATH_CHARS - 1]}…"
    return _NOT_IN_A_NAME.sub("\ufffd", shortened)
