"""Asks again in a form that the provider takes, when it has refused one part of a request."""

import re
from dataclasses import replace
from typing import NamedTuple

from roundtable.calls import Call
from roundtable.gateway.endpoint import Endpoint
from roundtable.gateway.failures import ProviderFailed
from roundtable.gateway.lessons import Feature, Lesson
from roundtable.gateway.request import MIN_OUTPUT_TOKENS, Request
from roundtable_schemas.turns import Adjustment

MAX_CAP_CHANGES = 2
AFFORDABLE_SHARE = 0.9
"""The other seats are spending the same credit."""


class _Droppable(NamedTuple):
    named_by: str
    """How providers' refusals speak of the feature."""
    shown_as: str


# A refusal that names several is taken to mean the first.
_FEATURES: dict[Feature, _Droppable] = {
    "caching": _Droppable(
        r"cache.?control|prompt.?cach|session.?id|conv.?id",
        "Asked without the fields for prompt caching, which the provider refused.",
    ),
    "reasoning_with_tools": _Droppable(
        r"tools with reasoning_effort",
        "Asked with reasoning off: the provider allows no search beside it.",
    ),
    "max_tokens": _Droppable(
        r"use \W?max_completion_tokens",
        "Asked with the length limit under another name, as the provider requires.",
    ),
    "stream_options": _Droppable(
        r"stream_?options|include_usage",
        "Asked without a request for token counts, which the provider refused.",
    ),
    "reasoning_effort": _Droppable(
        r"reasoning.?effort|not support thinking",
        "Asked without a low reasoning effort, which the provider refused.",
    ),
    "schema": _Droppable(
        r"response.?format|schema|structured.?output|response mime type|json mode",
        "Asked without a JSON schema, which the provider refused.",
    ),
    "system_message": _Droppable(
        r"support \W?system\b|system (?:role|message|prompt)|developer instruction",
        "Asked with the instructions in the question: the provider refused a system message.",
    ),
    "tools": _Droppable(
        r"\btool|function.?call|call a function",
        "Asked without web search: the provider refused tools.",
    ),
}
_LIKELY: tuple[Feature, ...] = ("caching", "schema", "reasoning_effort", "tools")
"""What is dropped, one after the other, when a refusal names nothing."""
_FAILED_GENERATION = re.compile(r"(?i)failed to (?:call|generate|validate)|failed_generation")
"""The model got the feature wrong for this prompt. Other prompts may still use it."""

_NUMBER = r"(\d{1,3}(?:,\d{3}){1,2}|\d{1,9})"
_AFFORDABLE = re.compile(rf"can only afford {_NUMBER}")
_OVER_THE_WINDOW = re.compile(
    rf"(?:context length is|\bLimit) {_NUMBER}(?:\D{{1,40}}?[Rr]equested (?:about )?{_NUMBER})?"
)
_ABOUT_THE_CAP = re.compile(r"(?i)max(?:imum)?.?(?:(?:completion|output|new).?)?tokens")
_ABOUT_THE_PROMPT = re.compile(r"(?i)input|prompt")
_TOO_MANY_IMAGES = re.compile(
    r"(?is)(?=.*\bimage(?:s\b|\(s\)| count)).*(?:too many|at most|exceed|maximum)"
)
_A_SIZE = re.compile(r"(?i)\d{1,9} ?(?:[km]i?b|px)\b")
# Not a part of a model's name or of a request's ID.
_LONE_NUMBER = re.compile(rf"(?<![\w.,-]){_NUMBER}(?![\w-])")
_LOWEST_MODEL_CAP = 1_000
"""A lower number in a refusal is a status, or the start of a range."""


def first_request(endpoint: Endpoint, call: Call) -> Request:
    """The call, less what this model is known to refuse."""
    request = Request(endpoint, call, reasons=endpoint.entry.reasoning or endpoint.lessons.reasons)
    for lesson in endpoint.lessons.current():
        request = _heeding(lesson, request)
    return request


class Adjuster:
    """Holds the request of one call.

    The attempts end: only caching is ever put back, and only when something else is given up.
    """

    def __init__(self, endpoint: Endpoint, call: Call) -> None:
        self.request = first_request(endpoint, call)
        self._stated: list[Lesson | None] = []
        self._guess: Lesson | None = None
        self._caching_is_suspected = False
        self._cap_changes = 0

    def after_refusal(self, refusal: ProviderFailed) -> bool:
        """Returns whether there is another request to try."""
        was_suspected, self._caching_is_suspected = self._caching_is_suspected, False
        if not self._give_up_more(refusal):
            return False
        if was_suspected:
            # Dropping it did not help, and a call without it costs more.
            self.request = replace(self.request, without=self.request.without - {"caching"})
        return True

    def _give_up_more(self, refusal: ProviderFailed) -> bool:
        features = self.request.features if refusal.failure.code == "REQUEST_REJECTED" else ()
        named = [
            feature
            for feature, droppable in _FEATURES.items()
            if feature in features and re.search(droppable.named_by, refusal.said, re.IGNORECASE)
        ]
        # A guess that is followed by another refusal has shown nothing.
        self._guess = None
        is_general = not _FAILED_GENERATION.search(refusal.said)
        if most := _limit_on_images(refusal, self.request):
            self.request = replace(self.request, allowed_images=most)
            return True
        if named:
            lesson = Lesson(named[0], only_with_tools="tools" in named[1:])
            self._stated.append(lesson if is_general else None)
        elif limit := _limit_on_the_cap(refusal, self.request):
            return self._lower_the_cap(*limit)
        elif likely := [feature for feature in _LIKELY if feature in features]:
            lesson = Lesson(likely[0])
            self._caching_is_suspected = lesson.feature == "caching"
            self._guess = lesson if is_general else None
        else:
            return False
        self.request = _heeding(lesson, self.request)
        return True

    def after_only_reasoning(self) -> bool:
        """Returns whether there is another request to try."""
        before = self.request
        again = replace(before, reasons=True, after_only_reasoning=True)
        if before.after_only_reasoning:
            return False
        if (paid := before.call.tokens_for_two_tries) is not None:
            if paid < 2 * before.cap:
                return False
            again = replace(again, paid_tokens=paid - before.cap)
        if (again.cap, again.features) == (before.cap, before.features):
            return False
        self.request = again
        return True

    def remember(self) -> None:
        """Call it once the provider has taken the request.

        A request that fails in every form teaches nothing, since its input may be at fault.
        """
        for lesson in filter(None, [*self._stated, self._guess]):
            self.request.endpoint.lessons.learn(lesson)

    def _lower_the_cap(self, cap: int, lesson: Lesson | None) -> bool:
        if self._cap_changes == MAX_CAP_CHANGES or not MIN_OUTPUT_TOKENS <= cap < self.request.cap:
            return False
        self._cap_changes += 1
        self._stated.append(lesson)
        self.request = replace(self.request, allowed_tokens=cap)
        return True


def adjustments(request: Request) -> list[Adjustment]:
    """How the request differs from the call, for the person who reads the reply."""
    shown = {name: each.shown_as for name, each in _FEATURES.items() if name in request.dropped}
    made = [Adjustment(feature=name, message=message) for name, message in shown.items()]
    if request.cap < request.wanted_cap:
        message = f"Asked for at most {request.cap:,} tokens: the provider refused more."
        made.append(Adjustment(feature="cap", message=message))
    if most := request.allowed_images:
        message = (
            f"Shown only {most} of the {request.wanted_images} images: the provider refused more."
        )
        made.append(Adjustment(feature="images", message=message))
    if request.after_only_reasoning:
        message = "Asked a second time: the first reply was all reasoning."
        made.append(Adjustment(feature="reasoning", message=message))
    return made


def _heeding(lesson: Lesson, request: Request) -> Request:
    if lesson.feature:
        applies = request.call.tools or not lesson.only_with_tools
        return replace(request, without=request.without | {lesson.feature}) if applies else request
    cap = lesson.cap or request.room_in(lesson.window or 0)
    # With no room by our count, the provider is asked all the same, and its own count decides.
    if cap < MIN_OUTPUT_TOKENS:
        return request
    return replace(request, allowed_tokens=min(cap, request.allowed_tokens or cap))


def _limit_on_images(refusal: ProviderFailed, request: Request) -> int | None:
    """Providers word it in many ways, but each names its limit, which is below what was sent."""
    if request.allowed_images or not _TOO_MANY_IMAGES.match(refusal.said):
        return None
    counts = _LONE_NUMBER.findall(_A_SIZE.sub("", refusal.said))
    numbers = (int(each.replace(",", "")) for each in counts)
    return max((each for each in numbers if each < request.wanted_images), default=None)


def _limit_on_the_cap(
    refusal: ProviderFailed, request: Request
) -> tuple[int, Lesson | None] | None:
    """The cap that would have passed, and the limit behind it, if the refusal is about the cap."""
    code, said = refusal.failure.code, refusal.said
    if code not in ("NO_CREDIT", "CONTEXT_LIMIT_EXCEEDED", "REQUEST_REJECTED"):
        return None
    if found := _AFFORDABLE.search(said):
        cap = int(_whole(found[1]) * AFFORDABLE_SHARE)
    elif code == "CONTEXT_LIMIT_EXCEEDED" and (found := _OVER_THE_WINDOW.search(said)):
        window = _whole(found[1])
        cap = request.cap - (_whole(found[2]) - window) if found[2] else request.room_in(window)
        return cap, Lesson(window=window)
    elif code == "CONTEXT_LIMIT_EXCEEDED":
        # It names no figure, and may be about this prompt alone, so other calls learn nothing.
        return request.call.max_tokens, None
    elif _ABOUT_THE_CAP.search(said):
        numbers = map(_whole, _LONE_NUMBER.findall(said))
        lower = (number for number in numbers if _LOWEST_MODEL_CAP <= number < request.cap)
        cap = max(lower, default=min(request.cap // 2, request.call.max_tokens))
        if _ABOUT_THE_PROMPT.search(said):
            # A limit on the prompt and the cap together says nothing of a shorter prompt's cap.
            return cap, None
    else:
        return None
    return cap, Lesson(cap=cap)


def _whole(digits: str) -> int:
    return int(digits.replace(",", ""))
