"""The command line that confines a check: in our sandbox, or in the policy's wrapper."""

import os
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from roundtable.changes.policy import POLICY_PATH, TREE, SandboxTable
from roundtable.changes.toolchain import Toolchain
from roundtable.sandbox.bubblewrap import search_path
from roundtable.sandbox.installation import find_program
from roundtable_schemas.turns import Failure

STARTED = b"[roundtable: the check starts]"
"""Written from inside, before the command. Without it, an exit code is not the command's."""
MAX_THREADS = 8_192

# In two parts, so that a wrapper which only prints its arguments does not print the line.
_ANNOUNCE = "printf '[%s: %s]' roundtable 'the check starts'"
# No core dumps; a cap on threads, which bash calls -u and dash -p; and first to go if memory ends.
_RESTRAIN = (
    f"{{ ulimit -c 0; ulimit -u {MAX_THREADS} || ulimit -p {MAX_THREADS}; "
    "echo 1000 >/proc/self/oom_score_adj; } 2>/dev/null"
)
_MERGE_STREAMS = ("/bin/sh", "-c", 'exec "$@" 2>&1 </dev/null', "sh")
_ENVIRONMENT = {"LANG": "C.UTF-8", "CI": "true", "TERM": "dumb", "NO_COLOR": "1"}
_FOR_WRAPPER = (
    *("HOME", "USER", "LOGNAME", "TMPDIR", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME"),
    *("DOCKER_HOST", "DOCKER_CONTEXT", "DOCKER_CONFIG", "CONTAINER_HOST"),
)
"""What a container command needs in order to find its service."""

SANDBOX_REMEDY = (
    "On Debian or Ubuntu, run `sudo apt install bubblewrap`. Ubuntu 24.04 and later also need an "
    "AppArmor profile that allows `userns` for /usr/bin/bwrap, and a container must allow user "
    "namespaces. On macOS, name a container command as `wrapper` under [sandbox] in "
    f"{POLICY_PATH}, and commit that. On Windows, use WSL."
)


class WrapperRefused(Exception):
    """Its message is a sentence that names the program or the argument."""


@dataclass(frozen=True)
class Launch:
    command: list[str]
    folder: Path
    """Where the check sees the revision, as far as we know."""
    env: dict[str, str] = field(default_factory=dict)
    """For the processes outside. The policy's variables are set only inside: out here, one such as
    LD_LIBRARY_PATH would run the revision's code unconfined."""
    in_memory: Sequence[Path] = ()


def no_sandbox(cause: str) -> Failure:
    message = f"No check can run, because the sandbox cannot start: {cause.rstrip('.')}."
    return Failure(code="SANDBOX_UNAVAILABLE", message=message, remedy=SANDBOX_REMEDY)


def in_sandbox(command: str, tree: Path, table: SandboxTable, toolchain: Toolchain) -> Launch:
    sandbox = toolchain.sandbox(tree)
    env = {"PATH": toolchain.search_path(), "HOME": str(Path.home()), **_ENVIRONMENT}
    assignments = _assignments(env | table.env, sandbox.folder)
    shell = shlex.join(["/usr/bin/env", "-i", *assignments, "/bin/sh", "-ec", command])
    inside = ["/bin/sh", "-c", f"{_RESTRAIN}; {_ANNOUNCE}; exec {shell}"]
    wrapped = [*_MERGE_STREAMS, *sandbox.wrap(inside)]
    return Launch(wrapped, sandbox.folder, {"PATH": search_path()}, sandbox.in_memory)


def in_wrapper(command: str, tree: Path, table: SandboxTable, project: Path) -> Launch:
    program = wrapper_program(table.wrapper, project)
    arguments = [each.replace(TREE, str(tree)) for each in table.wrapper[1:]]
    shell = shlex.join(["env", *_assignments(_ENVIRONMENT | table.env, tree), "sh", "-ec", command])
    inside = ["sh", "-c", f"{_ANNOUNCE}; exec {shell}"]
    env = {name: os.environ[name] for name in _FOR_WRAPPER if name in os.environ}
    wrapped = [*_MERGE_STREAMS, str(program), *arguments, *inside]
    return Launch(wrapped, tree, env | {"PATH": search_path()})


def wrapper_program(wrapper: Sequence[str], project: Path) -> Path:
    """A wrapper starts in the revision's folder, but must take no part of itself from there."""
    name, *arguments = wrapper
    is_relative = "/" in name and not name.startswith("~")
    if (program := find_program(str(project / name) if is_relative else name)) is None:
        raise WrapperRefused(f"The wrapper's program “{name}” is missing, or is not executable.")
    for argument in arguments:
        relative = argument.removeprefix(f"{TREE}/")
        if not Path(relative).is_absolute() and os.path.isfile(project / relative):  # noqa: PTH113
            raise WrapperRefused(
                f"The wrapper would read “{argument}” from the revision that it is to confine."
            )
    return program


def _assignments(env: Mapping[str, str], folder: Path) -> list[str]:
    return [f"{name}={value.replace(TREE, str(folder))}" for name, value in env.items()]
