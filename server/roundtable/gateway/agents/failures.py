"""Why an agent's call failed. Only operators seat agents, so every remedy may name settings."""

import re

from roundtable.calls import CallFailed
from roundtable.gateway.failures import MAX_QUOTED_CHARS, MAX_READ_CHARS, without_likely_keys
from roundtable_schemas.turns import Failure

_LOOK = "The call's raw output may show why."
_TABLE = "under its [[agents]] in roundtable.toml"
WORDING = {
    "AGENT_MISSING": (
        "The program of {agent} was not found.",
        f"Install `{{program}}` on the server's PATH, or give its `command` {_TABLE}.",
    ),
    "SANDBOX_UNAVAILABLE": (
        "{agent} needs the sandbox, which cannot start.",
        "Install bubblewrap, and let it make user namespaces. Or set `sandbox = false` "
        f"{_TABLE}, which lets the program read all that you can.",
    ),
    "AGENT_NOT_STARTED": (
        "{agent} could not be started.",
        "Check that the system's temporary folder can be written and has room.",
    ),
    "AGENT_LOGGED_OUT": (
        "{agent} is not logged in.",
        "Run `{program}` as the server's user, and log in. If it needs a variable or, in the "
        f"sandbox, a folder for that, name it in `env` or `login` {_TABLE}.",
    ),
    "RATE_LIMITED": (
        "{agent} has reached a limit of its plan.",
        "Wait until the limit is reset, or choose another model.",
    ),
    "AGENT_FAILED": (
        "{agent} ended without finishing its answer.",
        f"{_LOOK} Check that `{{program}}` works by itself and is up to date.",
    ),
    "AGENT_FLOODED": ("{agent} wrote far more than an answer needs, and was stopped.", _LOOK),
    "AGENT_EDITS_TOO_LARGE": (
        "{agent} changed more than a patch can hold.",
        "Divide the goal into smaller changes.",
    ),
    "AGENT_EDITS_UNREADABLE": ("The edits of {agent} could not be read.", _LOOK),
    "EMPTY_REPLY": ("{agent} gave an empty answer.", f"{_LOOK} Ask again."),
    "IDLE_TIMEOUT": (
        "{agent} was silent for too long, and was stopped.",
        "Check that `{program}` is logged in and does not wait for a key press. To wait longer, "
        f"raise `idle_timeout` {_TABLE}.",
    ),
    "TOTAL_TIMEOUT": (
        "{agent} did not finish in time.",
        f"To wait longer, raise ROUNDTABLE_TOTAL_TIMEOUT, or `timeout` {_TABLE}.",
    ),
}
_BY_WORDS = {
    "AGENT_LOGGED_OUT": r"not (?:logged|signed) in|(?:log|sign) ?in again|please (?:log|sign) ?in"
    r"|(?<!\w)/login|auth method|authentication.(?:failed|required|error)|failed to authenticate"
    r"|\bunauthori[sz]ed\b|(?:invalid|incorrect|missing|no) (?:x-)?api.key"
    r"|api.key.(?:is )?(?:not|missing|invalid|required|environment variable)",
    "RATE_LIMITED": r"(?:usage|rate).limit|hit your limit|(?<!disk )quota|too many requests",
}


class AgentFault(Exception):
    """What went wrong, before it is known to whom."""

    def __init__(self, code: str, said: str = "") -> None:
        self.code = code
        self.said = said


def worded(code: str, agent: str, program: str, said: str = "") -> CallFailed:
    # A program's last words name the cause, after whatever warnings it began with.
    said = without_likely_keys(said[-MAX_READ_CHARS:])
    said = said if len(said) <= MAX_QUOTED_CHARS else f"…{said[-MAX_QUOTED_CHARS:]}"
    if code == "AGENT_FAILED":
        signs = (name for name, words in _BY_WORDS.items() if re.search(words, said, re.IGNORECASE))
        code = next(signs, code)
    message, remedy = (text.format(agent=agent, program=program) for text in WORDING[code])
    # A refused key is often echoed half masked, which no redaction would recognise.
    if said and code != "AGENT_LOGGED_OUT":
        message += f" The cause given: “{said}”"
    return CallFailed(Failure(code=code, message=message, remedy=remedy), fix=remedy)
