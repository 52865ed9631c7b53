"""Reads a repository's policy: its checks, what confines them, and the approvals it asks for."""

import hashlib
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Annotated

from pydantic import AfterValidator, Field, StrictInt

from roundtable.config import Variable
from roundtable.errors import Refusal, SetupError
from roundtable.toml_files import Table, TomlFile
from roundtable_schemas.base import NOT_BLANK, clean_text
from roundtable_schemas.changes import Approvals, Policy
from roundtable_schemas.limits import MAX_SEATS

POLICY_PATH = ".roundtable/policy.toml"
MAX_POLICY_BYTES = 16_000
MAX_POLICY_LINES = 300
"""Finding the line of a fault reads the file once for each line."""
MAX_CHECKS = 20
MAX_ITEMS = 50
"""Of `toolchain`, `env` and `wrapper`, each."""
MAX_VALUE_CHARS = 2_000
TREE = "{tree}"
"""In `wrapper` and `env`, it stands for the folder that holds the revision."""


class PolicyInvalid(Refusal):
    status = 422
    code = "POLICY_INVALID"


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise ValueError("must not hold a NUL character")
    return text


def _plain_path(text: str) -> str:
    parts = PurePosixPath(text).parts
    if ".." in parts:
        raise ValueError("must not hold `..`. Write a path outside the repository in full")
    if text.startswith("~") and parts[0] != "~":
        raise ValueError("may begin with `~/`, but not with another user's home folder")
    return text


Value = Annotated[str, Field(max_length=MAX_VALUE_CHARS), AfterValidator(_without_nul)]
Count = Annotated[StrictInt, Field(ge=1, le=MAX_SEATS)]


class ApprovalsTable(Table):
    low: Count | None = None
    medium: Count | None = None
    high: Count | None = None

    def needed(self) -> Approvals:
        """A level that is left out has its default, or what the level below needs if that is more.

        So only a number that the file gives can be less than the one before it.
        """
        needed: dict[str, int] = {}
        for level, default in Approvals():
            needed[level] = getattr(self, level) or max([default, *needed.values()])
        return Approvals(**needed)


class SandboxTable(Table):
    toolchain: list[Annotated[Value, NOT_BLANK, AfterValidator(_plain_path)]] = Field(
        [], max_length=MAX_ITEMS
    )
    env: dict[Variable, Value] = Field({}, max_length=MAX_ITEMS)
    wrapper: list[Value] = Field([], max_length=MAX_ITEMS)
    timeout_seconds: StrictInt = Field(600, ge=1, le=7_200)
    """For each check, like `memory_mb`."""
    memory_mb: StrictInt = Field(4_096, ge=16, le=262_144)


class PolicyFile(Table):
    checks: list[Annotated[Value, NOT_BLANK]] = Field([], max_length=MAX_CHECKS)
    approvals: ApprovalsTable = ApprovalsTable()
    sandbox: SandboxTable = SandboxTable()
    _sha256: str | None = None

    def summary(self) -> Policy:
        return Policy(
            sha256=self._sha256,
            checks=self.checks,
            approvals=self.approvals.needed(),
            toolchain=self.sandbox.toolchain,
            wrapper=self.sandbox.wrapper,
        )


def read_policy(data: bytes | None) -> PolicyFile:
    """None is for a commit that has no policy. Raises `PolicyInvalid`."""
    if data is None:
        return PolicyFile()
    file = TomlFile(POLICY_PATH, _text(data))
    try:
        policy = file.read(PolicyFile)
    except SetupError as error:
        raise PolicyInvalid(clean_text(str(error))) from None
    except (RecursionError, ValueError):
        # tomllib lets these through.
        message = "is not valid TOML: a value is nested too deeply, or a number is too long."
        raise PolicyInvalid(f"{POLICY_PATH} {message}") from None
    _require_agreement(policy, file)
    policy._sha256 = hashlib.sha256(data).hexdigest()
    return policy


def _text(data: bytes) -> str:
    if len(data) > MAX_POLICY_BYTES or len(data.splitlines()) > MAX_POLICY_LINES:
        raise PolicyInvalid(
            f"{POLICY_PATH} may have at most {MAX_POLICY_BYTES:,} bytes and {MAX_POLICY_LINES} "
            "lines. Move long commands to a script."
        )
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        message = f"{POLICY_PATH}, line {line}: not UTF-8 text. Save it as UTF-8."
        raise PolicyInvalid(message) from None


def _require_agreement(policy: PolicyFile, file: TomlFile) -> None:
    """Between keys that are each valid alone."""
    for (lower, least), (level, count) in pairwise(policy.approvals.needed()):
        if count < least:
            message = f"must be at least {least}, which {lower} risk needs"
            raise PolicyInvalid(file.fault(["approvals", level], message))
    if policy.sandbox.wrapper and policy.sandbox.toolchain:
        message = "has no effect with a wrapper. Let the wrapper bind these paths"
        raise PolicyInvalid(file.fault(["sandbox", "toolchain"], message))
