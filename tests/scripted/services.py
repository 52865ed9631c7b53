"""Scripted providers that also behave as Mesh's and OpenRouter's documents say that they do.

Their models reason before they answer, and the reasoning counts against the request's cap.
"""

import json

from tests.scripted.gateway import Asked, Fail, Raw, ScriptedGateway, delta, frame, plain_reply

GPT, CLAUDE, GEMINI = "openai/gpt-5.5", "anthropic/claude-sonnet-5", "google/gemini-3.7-flash"
FLASH, HAIKU = "google/gemini-2.5-flash", "anthropic/claude-haiku-4.5"
MODELS = GPT, CLAUDE, GEMINI, FLASH, HAIKU

REASONING_TOKENS = {None: 9_000, "low": 2_500, "none": 0}
"""What a model needs, by the effort that it is asked for."""
ANSWER_TOKENS = 300
DONE = b"data: [DONE]\n\n"


def _written(asked):
    """The text, or None if the reasoning has taken the whole cap; and the usage."""
    cap = asked.body["max_tokens"]
    needed = 0 if asked.model == HAIKU else REASONING_TOKENS[asked.body.get("reasoning_effort")]
    used = min(cap, needed + ANSWER_TOKENS)
    usage = {
        "prompt_tokens": len(asked.prompt) // 4,
        "completion_tokens": used,
        "completion_tokens_details": {"reasoning_tokens": min(used, needed)},
    }
    text = plain_reply(asked).text
    text = text if isinstance(text, str) else json.dumps(text)
    return text if needed + ANSWER_TOKENS <= cap else None, usage


def _earlier_tool_turns(asked):
    return [message for message in asked.body["messages"] if "tool_calls" in message]


def _search(**fields):
    function = {"name": "internet_search", "arguments": '{"query": "postgresql write rate"}'}
    return delta(tool_calls=[{"id": "call_1", "function": function, **fields}])


class MeshLike(ScriptedGateway):
    """Keeps the reasoning to itself, sends no cost, and rejects a request inside a 200."""

    kind, key_variable = "mesh", "MESH_API_KEY"

    def __init__(self):
        super().__init__()
        self.listing = [
            {
                "id": model,
                "context_length": 1_000_000,
                "model_type": "text",
                "supports_tools": True,
                "supports_structured_output": model not in (CLAUDE, GEMINI),
                "pricing": {"prompt_usd_per_1m": "1.0", "completion_usd_per_1m": "2.0"},
            }
            for model in MODELS
        ]
        self.on(self._complete)
        self.on(self._compare, kind="compare")

    def _complete(self, asked):
        calls = [call for turn in _earlier_tool_turns(asked) for call in turn["tool_calls"]]
        unsigned = any(call.get("thought_signature") != "signed" for call in calls)
        if "response_format" in asked.body or (asked.model == GEMINI and unsigned):
            error = {"code": "unprocessable_entity", "message": "The upstream refused the request."}
            return Raw(frame({"error": error, "request_id": "req_1"}))
        text, usage = _written(asked)
        if text is None:
            reply = delta("length")
        elif asked.may_search and not asked.searched:
            reply = _search(thought_signature="signed") + delta("stop")
        else:
            reply = delta(content=text) + delta("stop")
        return Raw(reply + frame({"model": asked.model, "choices": [], "usage": usage}) + DONE)

    def _compare(self, asked):
        frames = [frame({"models": asked.body["models"]}, "meta")]
        for override in asked.body["model_overrides"]:
            model = override["model"]
            text, usage = _written(Asked("/chat/completions", asked.body | override, {}))
            ending = {"finish_reason": "stop" if text else "length", "usage": usage, "error": None}
            frames.append(frame({"model": model, "delta": text or ""}, "model_chunk"))
            frames.append(frame({"model": model, **ending}, "model_stream_done"))
        return Raw(b"".join(frames))


class OpenRouterLike(ScriptedGateway):
    """Streams signed reasoning in fragments, wants it back whole, and has little credit left."""

    kind, key_variable = "openrouter", "OPENROUTER_API_KEY"
    affordable_tokens = 12_000
    cost = 0.002
    _THOUGHT = ("The write rate ", "decides this.")

    def __init__(self):
        super().__init__()
        parameters = ["max_tokens", "tools", "reasoning", "structured_outputs"]
        facts = {"context_length": 1_000_000, "supported_parameters": parameters}
        self.listing = {"data": [{"id": model, **facts} for model in MODELS]}
        self.on(self._complete)

    def _complete(self, asked):
        if (cap := asked.body["max_tokens"]) > self.affordable_tokens:
            message = (
                "This request requires more credits, or fewer max_tokens. You requested up to "
                f"{cap} tokens, but can only afford {self.affordable_tokens}."
            )
            return Fail(402, {"error": {"code": 402, "message": message}})
        whole = [self._detail(text="".join(self._THOUGHT), signature="signed")]
        if any(turn.get("reasoning_details") != whole for turn in _earlier_tool_turns(asked)):
            raw = json.dumps({"error": {"message": "Invalid `signature` in `thinking` block"}})
            error = {"code": 400, "message": "Provider returned error", "metadata": {"raw": raw}}
            return Fail(400, {"error": error})

        text, usage = _written(asked)
        reply = b": OPENROUTER PROCESSING\n\n"
        for piece in self._THOUGHT:
            reply += delta(reasoning=piece, reasoning_details=[self._detail(text=piece)])
        reply += delta(reasoning_details=[self._detail(signature="signed")])
        if text is None:
            reply += delta("length")
        elif asked.may_search and not asked.searched:
            reply += _search(index=0) + delta("tool_calls")
        else:
            reply += delta(content=text) + delta("stop")
        return Raw(reply + frame({"choices": [], "usage": usage | {"cost": self.cost}}) + DONE)

    @staticmethod
    def _detail(**fields):
        return {"type": "reasoning.text", "index": 0, "format": "anthropic-claude-v1", **fields}
