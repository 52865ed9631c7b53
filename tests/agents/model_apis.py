"""A scripted model behind the four APIs that the real agents call.

It takes one step for each request: the first if the request holds no tool's result, the second if
it holds one, and so on.
"""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PROMPT_TOKENS, OUTPUT_TOKENS = 100, 10


@dataclass
class Step:
    text: str = ""
    tool: str = ""
    arguments: dict = field(default_factory=dict)


def anthropic_messages(step, id_):
    usage = {"input_tokens": PROMPT_TOKENS, "output_tokens": 0}
    opening = {"id": id_, "role": "assistant", "model": "claude-sonnet-4-6", "usage": usage}
    blocks = []
    if step.text:
        blocks.append(({"type": "text", "text": ""}, {"type": "text_delta", "text": step.text}))
    if step.tool:
        use = {"type": "tool_use", "id": f"toolu_{id_}", "name": step.tool, "input": {}}
        written = json.dumps(step.arguments)
        blocks.append((use, {"type": "input_json_delta", "partial_json": written}))
    yield {"type": "message_start", "message": {"type": "message", "content": [], **opening}}
    for index, (block, delta) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": "tool_use" if step.tool else "end_turn"}
    yield {"type": "message_delta", "delta": ending, "usage": {"output_tokens": OUTPUT_TOKENS}}
    yield {"type": "message_stop"}


def openai_responses(step, id_):
    items = []
    if step.text:
        content = [{"type": "output_text", "text": step.text}]
        items.append({"type": "message", "role": "assistant", "content": content})
    if step.tool:
        call = {"call_id": id_, "name": step.tool, "arguments": json.dumps(step.arguments)}
        items.append({"type": "function_call", **call})
    yield {"type": "response.created", "response": {"id": id_}}
    for index, item in enumerate(items):
        done = {"id": f"{id_}-{index}", **item}
        yield {"type": "response.output_item.done", "output_index": index, "item": done}
    usage = _usage("input_tokens", "output_tokens", "total_tokens")
    yield {"type": "response.completed", "response": {"id": id_, "usage": usage}}


def openai_chat(step, id_):
    def chunk(delta, **ending):
        return {"id": id_, "choices": [{"index": 0, "delta": delta, **ending}]}

    if step.text:
        yield chunk({"content": step.text})
    if step.tool:
        function = {"name": step.tool, "arguments": json.dumps(step.arguments)}
        call = {"index": 0, "id": id_, "type": "function", "function": function}
        yield chunk({"tool_calls": [call]})
    usage = _usage("prompt_tokens", "completion_tokens", "total_tokens")
    yield chunk({}, finish_reason="tool_calls" if step.tool else "stop") | {"usage": usage}


def gemini_content(step, id_):
    parts = [{"text": step.text}] if step.text else []
    if step.tool:
        parts.append({"functionCall": {"name": step.tool, "args": step.arguments}})
    yield {
        "responseId": id_,
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
        "usageMetadata": _usage("promptTokenCount", "candidatesTokenCount", "totalTokenCount"),
    }


def _usage(prompt, output, total):
    return {prompt: PROMPT_TOKENS, output: OUTPUT_TOKENS, total: PROMPT_TOKENS + OUTPUT_TOKENS}


APIS = {
    "/messages": anthropic_messages,
    "/responses": openai_responses,
    "/chat/completions": openai_chat,
    ":streamGenerateContent": gemini_content,
}
_MARKS_OF_A_RESULT = (
    '"type": "tool_result"',
    '"type": "function_call_output"',
    '"role": "tool"',
    '"functionResponse": {',
)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        path = self.path.partition("?")[0]
        api = next((api for ending, api in APIS.items() if path.endswith(ending)), None)
        if api is None:
            return self.send_error(404)
        done = sum(map(json.dumps(request).count, _MARKS_OF_A_RESULT))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        steps = self.server.steps(request) if callable(self.server.steps) else self.server.steps
        for event in api(steps[done], f"step{done}"):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        return None

    def log_message(self, *_):
        pass


@contextmanager
def scripted_model(steps, port=0):
    """Gives the server, whose `requests` are the bodies that it got.

    `steps` is a list, or a function that gives the list for a request.
    """
    with ThreadingHTTPServer(("127.0.0.1", port), _Handler) as server:
        server.steps, server.requests = steps, []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()
