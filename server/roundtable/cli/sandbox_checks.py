"""`doctor` tries the sandbox, and the policy of the repository in which it is run."""

from collections.abc import AsyncIterator
from pathlib import Path

from roundtable.changes.checks import Checker
from roundtable.changes.confinement import SANDBOX_REMEDY
from roundtable.changes.policy import MAX_POLICY_BYTES, POLICY_PATH, PolicyInvalid, read_policy
from roundtable.cli.findings import Finding
from roundtable.config import private_paths
from roundtable.sandbox.bubblewrap import sandbox_problem
from roundtable.settings import Settings


async def sandbox_findings(settings: Settings) -> AsyncIterator[Finding]:
    # Only a note, since councils work without it. An agent or a policy that needs it is `wrong`.
    if cause := await sandbox_problem():
        text = f"it cannot start: {cause.rstrip('.')}. A change's checks, and some agents, need it."
        yield Finding("Sandbox", f"{text} {SANDBOX_REMEDY}", "note")
    else:
        yield Finding("Sandbox", "bubblewrap starts. A change's checks run in it.")
    try:
        if (data := _policy_here()) is not None:
            yield await _policy(data, settings)
    except PolicyInvalid as error:
        yield Finding("Policy", error.detail, "wrong")
    except OSError as error:
        yield Finding("Policy", f"{POLICY_PATH} cannot be read: {error.strerror}.", "wrong")


def _policy_here() -> bytes | None:
    """The working copy, so that a policy can be tried before it is committed."""
    if not Path(POLICY_PATH).is_file():
        return None
    with Path(POLICY_PATH).open("rb") as file:
        return file.read(MAX_POLICY_BYTES + 1)


async def _policy(data: bytes, settings: Settings) -> Finding:
    """It runs no check and no wrapper: the folder may be a stranger's."""
    policy = read_policy(data)
    if not (count := len(policy.checks)):
        return Finding("Policy", f"{POLICY_PATH} has no `checks`, so nothing is tested.", "note")
    if problem := await Checker(policy, Path.cwd(), private_paths(settings)).problem():
        return Finding.of("Policy", problem)
    where = "its wrapper, which was not tried" if policy.sandbox.wrapper else "the sandbox"
    text = f"{POLICY_PATH} has {count} check{'s' * (count != 1)}, to run in {where}."
    return Finding("Policy", f"{text} A change goes by the version that is committed.")
