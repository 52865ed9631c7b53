"""Makes a run's request of OpenAI's. A parameter that is not named here is ignored."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, get_args

from roundtable.completions.errors import OPTIONS, RUN_OPTIONS, unsupported
from roundtable.completions.keys import digest
from roundtable.completions.messages import Message, read_messages
from roundtable.completions.models import council_named
from roundtable.errors import bad_field
from roundtable.exports.wording import opening
from roundtable.presets.roster import Roster
from roundtable.validation import validated
from roundtable_schemas.base import clean_text
from roundtable_schemas.runs import Mode, NewRun


def _forces_no_tool(choice: Any) -> bool:
    if isinstance(choice, dict) and isinstance(allowed := choice.get("allowed_tools"), dict):
        choice = allowed.get("mode")
    return choice in ("none", "auto")


_NO_TOOLS = "must be none or auto: a council calls none of the client's tools."
_NO_LOGPROBS = "is not supported: a council's reply has no probabilities of tokens."
_HARMLESS_IF: dict[str, tuple[Callable[[Any], bool], str]] = {
    "n": (lambda n: n == 1, "must be 1: a request holds one council."),
    "tool_choice": (_forces_no_tool, _NO_TOOLS),
    "function_call": (_forces_no_tool, _NO_TOOLS),
    "response_format": (
        lambda form: isinstance(form, dict) and form.get("type", "text") == "text",
        "must have the type text: a council replies in Markdown.",
    ),
    "logprobs": (lambda wanted: not wanted, _NO_LOGPROBS),
    "top_logprobs": (lambda wanted: not wanted, _NO_LOGPROBS),
    "modalities": (lambda kinds: kinds in ([], ["text"]), "must be text alone."),
    "audio": (lambda wanted: not wanted, "is not supported: a council replies in text."),
    "moderation": (lambda wanted: not wanted, "is not supported: nothing is moderated here."),
}


@dataclass(frozen=True)
class Asked:
    model: str
    mode: Mode
    history: list[Message]
    question: Message
    new_run: NewRun
    stream: bool
    include_usage: bool
    digest: str
    """Of the whole body, without what only says how the reply is to be sent."""


def read_request(given: Any, roster: Roster) -> Asked:
    body = _object(given, "body")
    if not isinstance(model := body.get("model"), str):
        raise bad_field("model", "is required, and must be a string. GET /v1/models lists them.")
    council = council_named(clean_text(model), roster)
    for name, (is_harmless, why) in _HARMLESS_IF.items():
        if name in body and not is_harmless(body[name]):
            raise unsupported(name, why)
    history, question = read_messages(body.get("messages"))
    if not question.text:
        raise bad_field("messages", "must end in a user message that is not blank.")

    options = _object(body.get(OPTIONS, {}), OPTIONS)
    mode = options.pop("mode", council.mode)
    if mode not in (modes := get_args(Mode) if council.template else [council.mode]):
        raise bad_field(f"{OPTIONS}.mode", f"must be {' or '.join(modes)} for {model}.")
    if unknown := [name for name in options if name not in RUN_OPTIONS]:
        known = ", ".join([*RUN_OPTIONS, "mode"])
        raise bad_field(f"{OPTIONS}.{opening(clean_text(unknown[0]))}", f"is not one of: {known}.")
    options.setdefault("web_search", "web_search_options" in body)
    new_run = validated(NewRun, options | {"question": question.text, "template": council.template})

    stream = _flag(body.pop("stream", False), "stream")
    stream_options = _object(body.pop("stream_options", {}), "stream_options")
    usage = _flag(stream_options.get("include_usage", False), "stream_options.include_usage")
    return Asked(model, mode, history, question, new_run, stream, usage, digest(body))


def _object(given: Any, name: str) -> dict[str, Any]:
    """Without its nulls, which mean "left out"."""
    if not isinstance(given, dict):
        raise bad_field(name, "must be a JSON object.")
    return {key: value for key, value in given.items() if value is not None}


def _flag(given: Any, name: str) -> bool:
    if not isinstance(given, bool):
        raise bad_field(name, "must be true or false.")
    return given
