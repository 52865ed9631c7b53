"""The short cut for plain chunks reads a stream just as the long way does."""

import json
from itertools import product
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks.harness import openrouter
from roundtable.calls import Call, CallFailed, Message, Reply
from roundtable.gateway import reading
from roundtable.gateway.request import Request
from roundtable.gateway.sse import Frame, FrameParser


@pytest.fixture
async def request_(gateway, open_router):
    endpoint = (await open_router()).backend("alpha").endpoint
    return Request(endpoint, Call("alpha", (Message("user", "Hi"),), 100))


def detail(text, **fields):
    return {"type": "reasoning.text", "text": text, "index": 0} | fields


def deltas_of(text):
    return [
        {"content": text},
        {"content": text, "role": "assistant", "reasoning": None, "reasoning_details": []},
        {"content": text, "reasoning_content": ""},
        {"content": None, "reasoning_content": text},
        {"content": "", "reasoning": text, "reasoning_details": [detail(text)]},
        {"reasoning": text, "reasoning_details": [{"type": "reasoning.summary", "summary": text}]},
    ]


ODD_DELTAS = [
    {"content": [{"type": "text", "text": "part"}]},
    {"content": "both"},
    {"reasoning": "both"},
    {"reasoning_content": "both"},
    {"reasoning_details": [detail("other")]},
    {"reasoning_details": [detail("a", index=1)]},
    {"reasoning_details": [detail("a", signature="c2ln")]},
    {"reasoning_details": [detail("a", signature=None)]},
    {"reasoning_details": [detail("a"), detail("b", index=1)]},
    {"reasoning_details": [{"type": "reasoning.encrypted", "": "a"}]},
    {"reasoning_details": ["a"]},
    {"tool_calls": []},
    {"tool_calls": [{"index": 0, "function": {"name": "f", "arguments": "{"}}]},
    {"refusal": "No."},
]
ODD_CHOICES = [{"finish_reason": "stop"}, {"finish_reason": ""}, {"error": {"message": "Lost."}}]
ODD_CHUNKS = [
    *({"model": model} for model in ("beta", "", None, 7)),
    {"usage": {"prompt_tokens": 1, "completion_tokens": 2}},
    {"x_groq": {"usage": {"prompt_tokens": 3, "completion_tokens": 4}}},
    {"error": {"message": "Lost."}},
    {"choices": []},
]


def frame(delta, in_delta=(), in_choice=(), in_chunk=(), event=""):
    choice = {"delta": delta | dict(in_delta), "finish_reason": None} | dict(in_choice)
    return Frame(event, json.dumps({"model": "alpha", "choices": [choice]} | dict(in_chunk)))


ODDITIES = [
    *({"in_delta": each} for each in ODD_DELTAS),
    *({"in_choice": each} for each in ODD_CHOICES),
    *({"in_chunk": each} for each in ODD_CHUNKS),
    *({"event": each} for each in ("ping", "error")),
]
TEXTS = ["a", "a", " é\n", "", "\ud83d", "\ude00", "\0"]


@st.composite
def series(draw):
    """Chunks in one dialect, of which some are odd in one way."""
    dialect, odd = draw(st.integers(0, len(deltas_of("")) - 1)), draw(st.sampled_from(ODDITIES))
    pieces = st.lists(st.tuples(st.sampled_from(TEXTS), st.booleans()), min_size=1, max_size=4)
    return [
        frame(deltas_of(text)[dialect], **(odd if is_odd else {})) for text, is_odd in draw(pieces)
    ]


no_chunks = st.sampled_from(["[DONE]", "", "{", "[]"]).map(lambda data: [Frame("", data)])
batches = st.lists(series() | series() | no_chunks, max_size=3).map(
    lambda lists: [frame for frames in lists for frame in frames]
)


def outcome(request, stream):
    reply, progress = Reply(), []
    reader = reading.Reading(request, reply)
    try:
        progress += map(reader.read, stream)
        ending = reader.fault()
    except CallFailed as error:
        ending = error.failure
    return vars(reply) | {"first_token_at": bool(reply.first_token_at)}, progress, ending


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(stream=st.lists(batches, min_size=1, max_size=2))
def test_any_stream_reads_the_same_both_ways(request_, stream):
    with patch.object(reading, "join_plain", iter):
        the_long_way = outcome(request_, stream)

    assert outcome(request_, stream) == the_long_way


def test_each_oddity_reads_the_same_both_ways_amid_each_dialect(request_):
    for delta, odd in product(deltas_of("a"), ODDITIES):
        stream = [[frame(delta), frame(delta, **odd), frame(delta, **odd), frame(delta)]]
        with patch.object(reading, "join_plain", iter):
            the_long_way = outcome(request_, stream)

        assert outcome(request_, stream) == the_long_way, (delta, odd)


@pytest.mark.parametrize("field", ["content", "reasoning"])
def test_joined_chunks_stop_at_the_limit(request_, field):
    half = frame({field: "a" * (reading.MAX_REPLY_CHARS // 2 + 1)})

    reply, _, _ = outcome(request_, [[half, half, half, frame({"content": "late"})]])

    assert reply["content"] + reply["reasoning_field"] == "a" * reading.MAX_REPLY_CHARS
    assert reply["finish_reason"] == "length"


def test_a_batch_from_openrouter_changes_the_reply_once_for_each_kind_of_text(request_):
    events = openrouter.events({"model": "openai/gpt-5"}, ["Hm"] * 300, ["Yes"] * 300, 10)
    changes = []
    reply = Reply(on_change=lambda: changes.append((reply.reasoning, reply.text)))

    reading.Reading(request_, reply).read(FrameParser().feed("".join(events).encode()))

    assert changes == [("Hm" * 300, ""), ("Hm" * 300, "Yes" * 300)]
    assert [each["text"] for each in reply.reasoning_details] == ["Hm" * 300]
