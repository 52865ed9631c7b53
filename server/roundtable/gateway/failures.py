"""Turns what went wrong at a provider into a typed, key-free failure with its remedies."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from roundtable.calls import CallFailed
from roundtable.gateway.providers import Provider
from roundtable.loose_json import amount, count, dig, label, parse_json
from roundtable_schemas.turns import Failure

MAX_QUOTED_CHARS = 300
MAX_READ_CHARS = 4_000
MAX_NESTING = 6
MAX_DETAILS = 10


class _Wording(NamedTuple):
    message: str
    remedy: str
    """For whoever chose the seat."""
    fix: str = ""
    """For the operator, whatever part the model has in the council."""


_OTHER_MODEL = "Choose another model."
_AGAIN = "Ask again, or choose another model."
_TELL = "Tell whoever runs this server."
_WORDING = {
    "BAD_KEY": _Wording(
        "{provider} did not accept the key.", _TELL, "Check {key_setting} on the server."
    ),
    "NO_CREDIT": _Wording(
        "The {provider} account has no credit left.",
        _TELL,
        "Add credit, or raise the spending limit of the key.",
    ),
    "ACCESS_DENIED": _Wording(
        "{provider} does not let this key use {model}.",
        _OTHER_MODEL,
        "Allow the model for the key.",
    ),
    "MODEL_NOT_FOUND": _Wording(
        "{provider} does not serve {model}; it may have been retired.", _OTHER_MODEL
    ),
    "RATE_LIMITED": _Wording(
        "{provider} is limiting the rate of calls to {model}.", "Wait a minute, and ask again."
    ),
    "CONTEXT_LIMIT_EXCEEDED": _Wording(
        "The conversation is too long for {model}.",
        "Ask again with a shorter question, fewer rounds, or a model with a larger context.",
    ),
    "CONTENT_REFUSED": _Wording(
        "{model} declined to answer.", "Reword the question, or choose another model."
    ),
    "REQUEST_REJECTED": _Wording(
        "{provider} rejected the request for {model}.",
        _OTHER_MODEL,
        "Describe this model's quirks in roundtable.toml.",
    ),
    "PROVIDER_ERROR": _Wording("{provider} had an error while serving {model}.", _AGAIN),
    "PROVIDER_UNREACHABLE": _Wording(
        "{provider} could not be reached.",
        "Ask again later, or tell whoever runs this server.",
        "Check that it is running and that its address is right; `roundtable doctor` tests it.",
    ),
    "UNREADABLE_RESPONSE": _Wording(
        "{provider} sent something that is not an OpenAI-style reply.",
        _TELL,
        "Check that its address is an OpenAI-compatible base URL, which usually ends in /v1.",
    ),
    "STREAM_INTERRUPTED": _Wording("The reply of {model} broke off before its end.", _AGAIN),
    "EMPTY_REPLY": _Wording(
        "{model} gave an empty answer.",
        _AGAIN,
        "Try again. If it only reasoned, raise ROUNDTABLE_MAX_REASONING_TOKENS, or for guests "
        "ROUNDTABLE_GUEST_MAX_REASONING_TOKENS.",
    ),
    "FIRST_BYTE_TIMEOUT": _Wording(
        "{model} did not begin to answer in time.",
        "Ask again, or choose a faster model.",
        "Try again, or raise ROUNDTABLE_FIRST_BYTE_TIMEOUT.",
    ),
    "IDLE_TIMEOUT": _Wording(
        "{model} fell silent in the middle of its reply.",
        _AGAIN,
        "Try again, or raise ROUNDTABLE_IDLE_TIMEOUT.",
    ),
    "TOTAL_TIMEOUT": _Wording(
        "{model} did not finish in time.",
        "Choose a faster model.",
        "To wait longer, raise ROUNDTABLE_TOTAL_TIMEOUT.",
    ),
}

# Providers reuse statuses and codes for unlike faults, so the most telling sign is read first:
# these words, then a specific code, then the status.
_BY_WORDS = {
    "CONTEXT_LIMIT_EXCEEDED": r"maximum context length|prompt (?:is )?too long"
    r"|exceeds? context limit|input token count.{0,20} exceeds|Limit \d+, Requested \d",
    "MODEL_NOT_FOUND": r"is not a valid model",
    "BAD_KEY": r"API key not valid|valid API key|Incorrect API key",
    "NO_CREDIT": r"credit balance is too low",
    "REQUEST_REJECTED": r"requires --jinja|No endpoints found that",
}
_BY_PROVIDER_CODE = {
    "unauthorized": "BAD_KEY",
    "invalid_api_key": "BAD_KEY",
    "insufficient_quota": "NO_CREDIT",
    "spend_limit_exceeded": "NO_CREDIT",
    "model_not_found": "MODEL_NOT_FOUND",
    "invalid_model": "MODEL_NOT_FOUND",
    "rate_limit_exceeded": "RATE_LIMITED",
    "context_window_exceeded": "CONTEXT_LIMIT_EXCEEDED",
    "context_length_exceeded": "CONTEXT_LIMIT_EXCEEDED",
    "exceed_context_size_error": "CONTEXT_LIMIT_EXCEEDED",
    "too_many_prompt_tokens": "CONTEXT_LIMIT_EXCEEDED",
    "content_policy_violation": "CONTENT_REFUSED",
    "content_filter": "CONTENT_REFUSED",
}
_BY_STATUS = {
    401: "BAD_KEY",
    402: "NO_CREDIT",
    403: "ACCESS_DENIED",
    404: "MODEL_NOT_FOUND",
    408: "PROVIDER_ERROR",
    413: "CONTEXT_LIMIT_EXCEEDED",
    429: "RATE_LIMITED",
}
_REJECTIONS = {
    "unprocessable_entity",
    "validation_error",
    "invalid_request",
    "invalid_request_error",
}
"""These stand for a 400 in an error frame, which has no status."""
_PASSING = {"RATE_LIMITED", "PROVIDER_ERROR", "PROVIDER_UNREACHABLE"}
_WORDY_FIELDS = ("message", "msg", "detail", "details", "error", "metadata.raw")
"""Not `input`, in which a validator repeats the request."""
_KEY_LIKE = re.compile(r"\b(?:r?sk[-_]|gsk_|xai-|AIza|Bearer )[\w*.-]{4,}")
_ACCOUNT_ID = re.compile(r"\b(?:org|proj)[-_]\w{4,}")


class ProviderFailed(CallFailed):
    def __init__(
        self,
        code: str,
        provider: Provider,
        model: str,
        *,
        said: str = "",
        status: int | None = None,
        retry_after: float | None = None,
    ) -> None:
        names = {"provider": provider.name, "model": model, "key_setting": provider.key_setting}
        message, remedy, fix = (text.format(**names) for text in _WORDING[code])
        self.said = _without_keys(said, provider)[:MAX_READ_CHARS]
        # Providers echo a bad key, often half masked, which no redaction would recognise.
        if self.said and code != "BAD_KEY":
            cut = len(self.said) > MAX_QUOTED_CHARS
            quoted = self.said[: MAX_QUOTED_CHARS - 1] + "…" if cut else self.said
            message += f" It said: “{quoted}”"
        super().__init__(Failure(code=code, message=message, remedy=remedy), fix=fix)
        self.status = status
        self.retry_after = retry_after
        self.may_pass = code in _PASSING


def reported_failure(
    body: Any,
    provider: Provider,
    model: str,
    *,
    status: int | None = None,
    retry_after: float | None = None,
) -> ProviderFailed:
    """Classify an error body, or (with no `status`) an error frame inside a 200."""
    paths = ("error", "detail.error", "0.error", "detail")
    error = next(filter(None, (dig(body, path) for path in paths)), body)
    said = " ".join(dict.fromkeys(_words(error)))
    status = status or count(dig(error, "code")) or count(dig(error, "status_code"))
    if retry_after is None:
        retry_after = amount(dig(error, "retry_after_seconds"))
    code = _code(error, said[:MAX_READ_CHARS], status or 0)
    return ProviderFailed(code, provider, model, said=said, status=status, retry_after=retry_after)


def _code(error: Any, said: str, status: int) -> str:
    # OpenRouter's moderation.
    if dig(error, "metadata.reasons") or dig(error, "metadata.flagged_input"):
        return "CONTENT_REFUSED"
    names = [label(dig(error, field), 100) or "" for field in ("provider_code", "code", "type")]
    signs = [
        *(code for code, words in _BY_WORDS.items() if re.search(words, said, re.IGNORECASE)),
        *map(_BY_PROVIDER_CODE.get, names),
        _BY_STATUS.get(status),
    ]
    rejected = 300 <= status < 500 or not _REJECTIONS.isdisjoint(names)
    return next(filter(None, signs), "REQUEST_REJECTED" if rejected else "PROVIDER_ERROR")


def _words(error: Any, depth: int = 0) -> Iterator[str]:
    """What an error says, however deep a gateway or a validator has wrapped it."""
    if depth > MAX_NESTING:
        return
    if isinstance(error, str):
        text = (label(error, 100_000) or "").strip()
        if isinstance(inner := parse_json(text), dict | list):
            yield from _words(inner, depth + 1)
        elif text and not text.startswith("<"):
            yield text
    elif isinstance(error, list):
        for each in error[:MAX_DETAILS]:
            yield from _words(each, depth + 1)
    elif isinstance(error, dict):
        place = error.get("loc") or error.get("param")
        steps = place[:MAX_DETAILS] if isinstance(place, list) else [place]
        if name := ".".join(filter(None, (label(step, 100) for step in steps))):
            yield f"{name}:"
        for field in _WORDY_FIELDS:
            yield from _words(dig(error, field), depth + 1)


def _without_keys(said: str, provider: Provider) -> str:
    if provider.key:
        said = said.replace(provider.key.get_secret_value(), "[key]")
    return without_likely_keys(said)


def without_likely_keys(said: str) -> str:
    return " ".join(_ACCOUNT_ID.sub("[account]", _KEY_LIKE.sub("[key]", said)).split())
