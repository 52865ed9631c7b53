"""A scripted OpenAI-compatible provider, on a real loopback port and a thread of its own.

with ScriptedGateway() as gateway:
    gateway.on(Fail(402), model="beta")                  # the latest matching rule wins
    gateway.on(Say("Half", hold=gate), kind="answer")    # waits until gate.set()
    gateway.on(lambda asked: Say(asked.question), kind="conclusion", times=1)

With no rule, every call gets a plain, valid reply.
"""

import asyncio
import json
import re
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from aiohttp import web

from tests.scripted.search_service import SearchService

MODELS = ("alpha", "beta", "gamma", "delta", "epsilon")
TASKS = {
    "judge": "You are the judge of a debate",
    "selection": "You choose which questions",
    "questions": "Do not answer yet.",
    "direct": "Answer the person yourself",
    "proposal": "and you lead. Write your proposal",
    "consult": "your only chance to improve it",
    "final": "the other turns are the critiques of it",
    "review": "Review the lead's latest version",
    "revision": "which the others will review again",
    "study": "and advise the lead, who will write the plan",
    "plan": "Write the plan for the smallest change",
    "work": "and you implement the task below",
    "patch_review": "and you review the patch in the diff above",
}
"""The words by which each is known."""


@dataclass
class Asked:
    """One request that the gateway got."""

    path: str
    body: dict
    headers: Mapping
    hung_up: threading.Event = field(default_factory=threading.Event)

    @property
    def model(self):
        return self.body.get("model")

    @cached_property
    def prompt(self):
        contents = (message["content"] or "" for message in self.body["messages"])
        return "\n\n".join(
            each if isinstance(each, str) else "".join(block.get("text", "") for block in each)
            for each in contents
        )

    @property
    def images(self):
        lists = (m["content"] for m in self.body["messages"] if isinstance(m["content"], list))
        return [part["image_url"]["url"] for parts in lists for part in parts if "text" not in part]

    @property
    def may_search(self):
        return "internet_search" in self.tools

    @property
    def tools(self):
        return [tool["function"]["name"] for tool in self.body.get("tools", [])]

    @property
    def searched(self):
        """Whether it has results, as a tool's messages or as text."""
        return "tool" in [m["role"] for m in self.body["messages"]] or bool(
            re.search("<(search|tool)_results q", self.prompt)
        )

    @property
    def repair(self):
        return any(
            m["role"] == "assistant" and "tool_calls" not in m for m in self.body["messages"]
        )

    @property
    def kind(self):
        """answer, debate, critique, conclusion, brief, check, standing, summary or compare, or a
        key of `TASKS`."""
        if self.path.endswith("/compare"):
            return "compare"
        if '<claim item="' in self.prompt:
            return "check"
        if '<claim number="' in self.prompt:
            return "standing"
        if self.prompt.startswith(("You keep the minutes", "You write short summaries")):
            return "summary"
        if self.prompt.startswith("You are the organizer"):
            return "brief" if self.blind else "conclusion"
        if task := next((name for name, words in TASKS.items() if words in self.prompt), None):
            return task
        return "critique" if self.blind else "debate" if '<turn seat="' in self.prompt else "answer"

    @property
    def blind(self):
        return '<turn id="' in self.prompt

    @property
    def is_turn(self):
        return self.kind in {"answer", "debate", "critique", *TASKS} - {
            "judge",
            "selection",
            "questions",
        }

    @property
    def question(self):
        return ["", *re.findall(r"<question>\n(.*?)\n</question>", self.prompt, re.DOTALL)][-1]

    @property
    def round(self):
        found = re.search(r"This is critique round (\d)", self.prompt)
        return int(found[1]) if found else 0

    @property
    def passages(self):
        """The first line of each passage in the prompt, by ID."""
        return dict(re.findall(r"^\[(T\d+\.\d+)\] (.*)$", self.prompt, re.MULTILINE))

    @property
    def source_passages(self):
        """The first line of each source's passage in the prompt, by ID."""
        return dict(re.findall(r"^\[(S\d+\.\d+)\] (.*)$", self.prompt, re.MULTILINE))

    @property
    def seats(self):
        """The IDs of each seat's passages in a blind prompt, by seat, round by round."""
        seats = {}
        for turn, seat in re.findall(r'<turn id="(T\d+)" seat="(\w)"', self.prompt):
            seats.setdefault(seat, []).extend(p for p in self.passages if p.startswith(f"{turn}."))
        return dict(sorted(seats.items()))

    @property
    def peer_passages(self):
        own = re.findall(r'<turn id="(T\d+)"[^>]* yours="true"', self.prompt)
        return {id_: text for id_, text in self.passages.items() if id_.split(".")[0] not in own}

    @property
    def claims(self):
        """The first line of each claim that the checker is shown, by its number."""
        found = re.findall(r"^Claim (\d+): (.*)$", self.prompt, re.MULTILINE)
        return {int(number): text for number, text in found}

    def passage_with(self, words):
        return next(id_ for id_, text in self.passages.items() if words in text)

    def source_with(self, words):
        return next(id_ for id_, text in self.source_passages.items() if words in text)


@dataclass
class Say:
    """A streamed reply. `text` may be a dict, which is sent as JSON."""

    text: str | dict = ""
    reasoning: str = ""
    finish: str | None = "stop"
    chunk: int = 12
    delay: float = 0
    """Seconds before each chunk."""
    hold: threading.Event | None = None
    """After the text and before the finish reason, wait for this."""
    answered_by: str | None = None
    usage: dict | None = field(default_factory=dict)
    """Left empty, it is four characters to a token of the prompt, and 20 for the reply."""
    searches: tuple = ()
    """Tool calls, sent in pieces. Each is a query, or a dict that is the call's `function`."""


@dataclass
class Fail:
    status: int
    body: object = field(default_factory=lambda: {"error": {"message": "Scripted failure."}})
    headers: dict = field(default_factory=dict)


@dataclass
class Raw:
    """A 200 of exactly these bytes. It then closes, or is `cut`, or goes on to `hang`."""

    content: bytes
    then: str = "close"
    content_type: str = "text/event-stream"


def frame(data, event=None):
    name = f"event: {event}\n" if event else ""
    return f"{name}data: {json.dumps(data)}\n\n".encode()


def delta(finish=None, **fields):
    return frame({"choices": [{"index": 0, "delta": fields, "finish_reason": finish}]})


def plain_reply(asked):
    match asked.kind:
        case "judge":
            return ruled(asked, "differ")
        case "questions":
            return Say({"questions": []})
        case "selection":
            return Say({"keep": [1, 2, 3]})
        case "consult" | "review" | "final" | "revision" if asked.blind:
            point = {"stance": "agree", "target": min(asked.peer_passages), "text": "That holds."}
            leads = asked.kind in ("final", "revision")
            position = "Use PostgreSQL." + " Test a restore first." * leads
            return Say({"refrain": False, "points": [point], "position": position, "moved_by": []})
        case "consult":
            return Say("I would choose the same, but a restore must be tested.")
        case "review":
            return Say("ACCEPT\n\nIt is sound.")
        case "final" | "revision":
            return Say("Use PostgreSQL. Test a restore first.")
        case "answer" | "proposal" | "direct":
            return Say("Use PostgreSQL. It handles 1,200 writes a second. Backups are simple.")
        case "debate":
            return Say("I still favour PostgreSQL, though it needs a server.")
        case "critique":
            point = {"stance": "agree", "target": min(asked.peer_passages), "text": "That holds."}
            position = "PostgreSQL is still my choice."
            return Say({"refrain": False, "points": [point], "position": position, "moved_by": []})
        case "conclusion":
            return Say("The council favours **PostgreSQL**. No disagreement is left.")
        case "brief":
            id_, text = min(asked.passages.items())
            return Say({"items": [{"section": "answer", "cites": [id_], "text": text}]})
        case "study":
            return Say("One small edit will do.")
        case "patch_review":
            return Say({"findings": [], "verdict": "approve"})
        case "summary":
            return Say("**Decisions**\n\n- PostgreSQL was recommended.")
        case "check":
            return judged(asked)
        case "standing":
            return all_for(asked)
    return Fail(404)


def ruled(asked, verdict):
    """A judge's reply, which cites each seat's last passage."""
    passages = [own[-1] for own in asked.seats.values()]
    return Say({"passages": passages, "reason": f"The judge says {verdict}.", "verdict": verdict})


def all_for(asked, answer="PostgreSQL"):
    """A checker's second reply: every seat gave `answer`, and was for every claim throughout."""
    ends = [{"seat": seat, "passages": [own[0], own[-1]]} for seat, own in asked.seats.items()]
    tally = [each | {"first": answer, "last": answer, "moved_by": []} for each in ends]
    seats = [each | {"first": "for", "last": "for"} for each in ends]
    standing = [{"item": number, "seats": seats} for number in asked.claims]
    return Say({"tally": tally, "standing": standing, "closed": []})


def tool_call(name, **arguments):
    """For `Say.searches`."""
    return {"name": name, "arguments": json.dumps(arguments)}


def judged(asked, **verdicts):
    """A checker's reply. `partial="words"` picks the claims with those words; the rest pass."""

    def on(text):
        return next((name for name, words in verdicts.items() if words in text), "supported")

    said = [
        {"item": number, "reason": f"It is {on(text)}.", "verdict": on(text)}
        for number, text in asked.claims.items()
        if on(text) != "skipped"
    ]
    return Say({"verdicts": said})


class ScriptedGateway:
    def __init__(self, models=MODELS, port=0):
        self.listing = {"data": [{"id": each, "context_length": 128_000} for each in models]}
        """The body of `/models`, or a `Fail`."""
        self.asked = []
        self.listing_headers = []
        self.search = SearchService()
        """With `url` as TAVILY_BASE_URL."""
        self._rules = []
        self._port = port
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def on(self, reply, *, times=None, **where):
        """Answer calls whose `Asked` attributes equal `where`. A function passes with None."""
        self._rules.insert(0, {"reply": reply, "times": times, "where": where})

    def calls(self, **where):
        return [asked for asked in self.asked if _matches(asked, where)]

    def __enter__(self):
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *exception):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self):
        app = web.Application(client_max_size=2**24)
        self._add_routes(app.router)
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self._port).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"

    def _add_routes(self, router):
        router.add_get("/v1/models", self._models)
        router.add_post("/v1/chat/{endpoint}", self._chat)
        router.add_post("/v1/search", self.search.handle)
        router.add_post("/v1/extract", self.search.extract)

    async def _models(self, request):
        self.listing_headers.append(dict(request.headers))
        if isinstance(self.listing, Fail):
            return _failure(self.listing)
        return web.json_response(self.listing)

    async def _chat(self, request):
        asked = Asked(request.path, await request.json(), request.headers)
        self.asked.append(asked)
        reply = self._choose(asked)
        if isinstance(reply, Fail):
            return _failure(reply)
        content_type = reply.content_type if isinstance(reply, Raw) else "text/event-stream"
        response = web.StreamResponse(headers={"Content-Type": content_type})
        try:
            await response.prepare(request)
            if isinstance(reply, Say):
                await _say(response, reply, asked)
            else:
                await _send_raw(request, response, reply)
        except ConnectionError:
            asked.hung_up.set()
        except asyncio.CancelledError:
            asked.hung_up.set()
            raise
        return response

    def _choose(self, asked):
        for rule in self._rules:
            if rule["times"] != 0 and _matches(asked, rule["where"]):
                reply = rule["reply"](asked) if callable(rule["reply"]) else rule["reply"]
                if reply is not None:
                    rule["times"] = rule["times"] and rule["times"] - 1
                    return reply
        return plain_reply(asked)


def _matches(asked, where):
    return all(getattr(asked, name) == value for name, value in where.items())


def _failure(fail):
    if isinstance(fail.body, str):
        return web.Response(text=fail.body, status=fail.status, headers=fail.headers)
    return web.json_response(fail.body, status=fail.status, headers=fail.headers)


async def _say(response, say, asked):
    text = say.text if isinstance(say.text, str) else json.dumps(say.text, ensure_ascii=False)
    for name, whole in (("reasoning", say.reasoning), ("content", text)):
        for start in range(0, len(whole), say.chunk):
            await asyncio.sleep(say.delay)
            await response.write(delta(**{name: whole[start : start + say.chunk]}))
    while say.hold and not say.hold.is_set():
        await asyncio.sleep(0.01)
    for index, search in enumerate(say.searches):
        await response.write(b"".join(_tool_call(index, search, len(asked.body["messages"]))))
    if say.finish:
        usage = {"prompt_tokens": len(asked.prompt) // 4, "completion_tokens": 20}
        usage = usage if say.usage == {} else say.usage
        last = {"model": say.answered_by or asked.model, "choices": [], "usage": usage}
        await response.write(delta(say.finish) + frame(last) + b"data: [DONE]\n\n")


def _tool_call(index, search, step):
    if isinstance(search, str):
        search = {"name": "internet_search", "arguments": json.dumps({"query": search})}
    opening = {"id": f"call_{step}_{index}", "function": {"name": search["name"]}}
    pieces = [
        {"function": {"arguments": p}} for p in (search["arguments"][:5], search["arguments"][5:])
    ]
    return (delta(tool_calls=[{"index": index, **each}]) for each in (opening, *pieces))


async def _send_raw(request, response, raw):
    await response.write(raw.content)
    if raw.then == "cut":
        # Lets the bytes be read first, even on a busy machine: a cut discards unread ones.
        await asyncio.sleep(1)
        request.transport.abort()
    while raw.then == "hang":
        await asyncio.sleep(0.05)
        await response.write(b": still here\n\n")
