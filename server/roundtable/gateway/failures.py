"""Turns what went wrong at a provider into a typed, key-free failure with a remedy."""

import re
from typing import Any

from roundtable.calls import CallFailed
from roundtable.gateway.loose_json import amount, count, dig, label
from roundtable.gateway.providers import Provider
from roundtable_schemas.turns import Failure

MAX_QUOTED_CHARS = 300

_OTHER_MODEL = "Try again, or choose another model."
_WORDING = {
    "BAD_KEY": ("{provider} did not accept the key.", "Check {key_setting} on the server."),
    "NO_CREDIT": (
        "The {provider} account has no credit left.",
        "Add credit, or raise the spending limit of the key.",
    ),
    "ACCESS_DENIED": (
        "{provider} does not let this key use {model}.",
        "Allow the model for the key, or choose another model.",
    ),
    "MODEL_NOT_FOUND": (
        "{provider} does not serve {model}; it may have been retired.",
        "Choose another model.",
    ),
    "RATE_LIMITED": (
        "{provider} is limiting the rate of calls to {model}.",
        "Wait a minute, or use fewer seats.",
    ),
    "CONTEXT_LIMIT_EXCEEDED": (
        "The conversation is too long for {model}.",
        "Shorten the question, use fewer rounds, or choose a model with a larger context.",
    ),
    "CONTENT_REFUSED": (
        "{model} declined to answer.",
        "Reword the question, or choose another model.",
    ),
    "REQUEST_REJECTED": (
        "{provider} rejected the request for {model}.",
        "Choose another model, or describe this one's quirks in roundtable.toml.",
    ),
    "PROVIDER_ERROR": ("{provider} had an error while serving {model}.", _OTHER_MODEL),
    "PROVIDER_UNREACHABLE": (
        "{provider} could not be reached.",
        "Check that it is running and that its address is right; `roundtable doctor` tests it.",
    ),
    "UNREADABLE_RESPONSE": (
        "{provider} sent something that is not an OpenAI-style reply.",
        "Check that its address is an OpenAI-compatible base URL, which usually ends in /v1.",
    ),
    "STREAM_INTERRUPTED": ("The reply of {model} broke off before its end.", _OTHER_MODEL),
    "EMPTY_REPLY": (
        "{model} gave an empty answer.",
        f"{_OTHER_MODEL} If it only reasoned, it needs a higher cap on output tokens.",
    ),
    "FIRST_BYTE_TIMEOUT": (
        "{model} did not begin to answer in time.",
        "Try again, choose a faster model, or raise ROUNDTABLE_FIRST_BYTE_TIMEOUT.",
    ),
    "IDLE_TIMEOUT": (
        "{model} fell silent in the middle of its reply.",
        "Try again, or raise ROUNDTABLE_IDLE_TIMEOUT.",
    ),
    "TOTAL_TIMEOUT": (
        "{model} did not finish in time.",
        "Choose a faster model, or raise ROUNDTABLE_TOTAL_TIMEOUT.",
    ),
}
_BY_PROVIDER_CODE = {
    "unauthorized": "BAD_KEY",
    "invalid_api_key": "BAD_KEY",
    "insufficient_quota": "NO_CREDIT",
    "spend_limit_exceeded": "NO_CREDIT",
    "model_not_found": "MODEL_NOT_FOUND",
    "rate_limit_exceeded": "RATE_LIMITED",
    "context_window_exceeded": "CONTEXT_LIMIT_EXCEEDED",
    "context_length_exceeded": "CONTEXT_LIMIT_EXCEEDED",
    "exceed_context_size_error": "CONTEXT_LIMIT_EXCEEDED",
    "content_policy_violation": "CONTENT_REFUSED",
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
_PASSING = {"RATE_LIMITED", "PROVIDER_ERROR", "PROVIDER_UNREACHABLE"}
_TOO_LONG = re.compile(r"maximum context length|prompt is too long", re.IGNORECASE)
_KEY_LIKE = re.compile(r"\b(?:r?sk[-_]|Bearer )[\w*.-]{4,}")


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
        message, remedy = (text.format(**names) for text in _WORDING[code])
        # Providers echo a bad key, often half masked, which no redaction would recognise.
        if said.strip() and code != "BAD_KEY":
            message += f" It said: “{_quotable(said, provider)}”"
        super().__init__(Failure(code=code, message=message, remedy=remedy))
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
    is_page = isinstance(error, str) and error.lstrip().startswith("<")
    said = "" if is_page else label(dig(error, "message") or error, 100_000) or ""
    status = status or count(dig(error, "code"))
    named = (_BY_PROVIDER_CODE.get(label(dig(error, f), 100) or "") for f in ("code", "type"))
    code = next(filter(None, named), None) or _BY_STATUS.get(status or 0)
    if code is None and _TOO_LONG.search(said):
        code = "CONTEXT_LIMIT_EXCEEDED"
    if code is None:
        code = "REQUEST_REJECTED" if status and 300 <= status < 500 else "PROVIDER_ERROR"
    if retry_after is None:
        retry_after = amount(dig(error, "retry_after_seconds"))
    return ProviderFailed(code, provider, model, said=said, status=status, retry_after=retry_after)


def _quotable(said: str, provider: Provider) -> str:
    if provider.key:
        said = said.replace(provider.key.get_secret_value(), "[key]")
    said = " ".join(_KEY_LIKE.sub("[key]", said).split())
    return said if len(said) <= MAX_QUOTED_CHARS else said[: MAX_QUOTED_CHARS - 1] + "…"
