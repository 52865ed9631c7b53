"""What one step may spend of a run's `max_cost_usd`."""

import json
from dataclasses import asdict, dataclass, field, replace
from math import inf

from roundtable.calls import Call, Reply
from roundtable.council.pricing import MORE_TOKENS, usd
from roundtable.tokens import estimate_tokens
from roundtable_schemas.models import Model
from roundtable_schemas.runs import Run

CAP_REACHED = "COST_CAP_REACHED"
SHORTEST_CAP_TOKENS = 50
"""A call that could write less is not made."""

_ANY_LENGTH = 2**31


@dataclass
class Allowance:
    """The default is that of a run with no cap."""

    usd: float = inf
    kept_back: list[float] = field(default_factory=list)
    """Of `usd`, for each later part of the step: the two calls of a brief's check."""
    reply_tokens: int | None = None
    """Later calls read the reply, and were planned with this length."""
    tool_uses: int | None = None
    """How many it pays for. With none, the seat is offered no tool."""
    margin: float = MORE_TOKENS
    """See `Pricing.margin`."""

    @property
    def is_capped(self) -> bool:
        return self.usd < inf

    def begin_next_part(self) -> None:
        self.kept_back, self.reply_tokens = self.kept_back[1:], None

    def fitted(self, model: Model, call: Call) -> Call | None:
        """The call with limits at which even its longest reply is paid for. None if none is."""
        if not self.is_capped:
            return call
        # A call with tools may be followed by one more for each use.
        free = self.usd - sum(self.kept_back)
        share = free / (1 + (self.tool_uses or 0) * bool(call.tools))
        prompt, per_token = usd(model, self._prompt_tokens(call), 0), usd(model, 0, 1)

        def tokens_after(prompts: int) -> int:
            if (rest := share - prompts * prompt) < 0:
                return 0
            return int(min(rest / per_token if per_token else inf, _ANY_LENGTH))

        answer = min(call.max_tokens, self.reply_tokens or _ANY_LENGTH, tokens := tokens_after(1))
        if answer < min(call.max_tokens, SHORTEST_CAP_TOKENS):
            return None
        reasoning = min(call.reasoning_tokens, tokens - answer)
        return replace(
            call,
            max_tokens=answer,
            reasoning_tokens=reasoning,
            tokens_for_two_tries=tokens_after(2),
        )

    def pays_for(self, model: Model, call: Call) -> bool:
        """With a reply of the length that was planned."""
        fitted = self.fitted(model, call)
        planned = min(call.max_tokens, self.reply_tokens or _ANY_LENGTH)
        return fitted is not None and fitted.max_tokens >= planned

    def assumed(self, model: Model, call: Call, reply: Reply) -> float | None:
        """What a call is taken to have cost, if its provider did not say."""
        if not self.is_capped or reply.cost_usd is not None:
            return None
        shown = [reply.content, reply.reasoning_field, *(e.arguments for e in reply.tool_calls)]
        hidden = call.reasoning_tokens if model.reasoning and not reply.reasoning else 0
        tokens = sum(map(estimate_tokens, shown)) * self.margin + hidden
        most = call.max_tokens + call.reasoning_tokens
        return usd(model, self._prompt_tokens(call), min(tokens, most))

    def _prompt_tokens(self, call: Call) -> float:
        schemas = json.dumps([asdict(each) for each in (call.shape, *call.tools) if each])
        return ((call.counted_tokens or 0) + estimate_tokens(schemas)) * self.margin


def within_cap(run: Run) -> str:
    """How a notice of the cap begins."""
    return f"To stay within {dollars(run.max_cost_usd or 0)}"


def dollars(amount: float) -> str:
    """In cents, and finer where the amount is."""
    whole, _, fraction = f"{amount:,.6f}".partition(".")
    return f"${whole}.{fraction.rstrip('0'):0<2}"
