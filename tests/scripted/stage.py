"""The scripted council that the browser tests and benchmarks watch.

Run as `python -m tests.scripted.stage`, it prints its base URL. Each line on stdin is then a JSON
list of the cues in force, and is answered with a JSON list of the kinds of call made so far.

    hold:KIND    calls of that kind send their text, and do not finish until the cue is lifted
    hold:search  searches do not return until the cue is lifted
    fail:MODEL   that model (alpha, beta, …, organizer) has no credit
    slow         all text but the checker's arrives at 50 small chunks a second
    hesitant     in round zero, alpha sends nothing and beta only thinks
    ragged       alpha's answer is cut off, and beta refrains from critique
    careless     gamma answers a passage that does not exist, and the checker skips two claims
    break-off    the conclusion breaks off after its first paragraph
    mute         the conclusion has no text
    no-debate    every call of a Regular critique round is refused
    no-schema    beta refuses a request that has a schema
    no-check     the checker has no credit
    no-standing  the checker has no credit for its second call, on who stands where
    sourced      seats cite an attached report; alpha reads a page, misreports it and calculates,
                 beta cites a source that does not exist and takes that back, and gamma errs
    traps        every answer is Markdown that renderers get wrong
    stubborn     in `resolve`, gamma objects to every revision
    settling     the judge finds the debate settled after its first critique round
    curious      the first three seats each have a question, and alpha cites what it is told
    long         every turn is several thousand characters

Only alpha sees images, epsilon cannot search, and zeta has no price. Given the tool, the first
three seats search in round zero, and gamma's search fails. The same base URL serves as Tavily's.
"""

import json
import sys
import threading
from collections import defaultdict

from tests.scripted import stage_led
from tests.scripted.gateway import Fail, Say, ScriptedGateway, all_for, tool_call
from tests.scripted.search_service import results_for

MODELS = {
    "north/alpha": ("Alpha Large", 200_000, 3, 15),
    "south/beta": ("Beta Pro", 1_000_000, 1.25, 10),
    "west/gamma": ("Gamma 3", 128_000, 0.4, 2),
    "north/delta": ("Delta Mini", 128_000, 0.15, 0.6),
    "south/epsilon": ("Epsilon Flash", 256_000, 0.3, 2.5),
    "west/organizer": ("Omega", 200_000, 2, 8),
    "west/zeta": ("Zeta Preview", 128_000, None, None),
}

ANSWERS = {
    "alpha": """\
**Yes, move the queue to PostgreSQL.** One database is less to run 🎉👩‍👩‍👧. A job can be \
enqueued in the *same transaction* as the data it needs. That removes a whole class of lost jobs.

Workers claim jobs without blocking each other:

```sql
SELECT id FROM jobs
FOR UPDATE SKIP LOCKED
LIMIT 1;
```
""",
    "beta": """\
Move it, as long as the load stays modest. One database means one backup and one set of alerts.

| Load | Better fit |
|---|---|
| Light 🪶 | PostgreSQL |
| Above 5,000 jobs a second | Redis |
| Bursty | Measure first |

These limits are my own estimate, and not a benchmark.
""",
    "gamma": r"""Stay on Redis until you have measured the cost of moving.

- A busy queue table fills with dead rows, which vacuum has to clear.
- Nobody has said what the peak load is.
- Replay a day of real jobs against a copy of the database.

By Little's law the backlog is \(L = \lambda W\), so slow jobs matter as much as many.
""",
}

TRAPS = r"""It costs $5 or $10, for 20~25 or 30~35 users. Use List<T>. **重要。**这是

<img src="http://127.0.0.1:9/raw.png" onerror="document.title='ran'">

![chart](http://127.0.0.1:9/leak.png) and [a link](javascript:alert(1))

\[ \frac{a}{b} = \sqrt{2} \]

```python
def total(prices): return sum(prices)
```

- [x] Measured
"""

QUERIES = {
    "alpha": ("PostgreSQL SKIP LOCKED queue", "Redis lost jobs after failover"),
    "beta": ("PostgreSQL queue throughput",),
    "gamma": ("vacuum cost of a queue table",),
}
LINKS = """
See [a second view](https://blog.example/queues/) and [a benchmark](https://invented.example/fast).
"""
SUMMARY = """\
**Decisions**

- Move the queue to PostgreSQL, if the load stays modest.

**Open disagreements**

- Whether to measure the busiest day first.
"""

QUESTIONS = {
    "alpha": "How many jobs a second arrive at the peak?",
    "beta": "Can a job be lost without harm?",
    "gamma": "Who looks after the database?",
}
DIRECT = "Because a job and its data are then **saved together**, or not at all."

THINKING = "The question gives no load figures, so the answer has to be conditional."
DEBATE = "I hold my view. The others are right that **peak load** decides it, and it is unknown."
CONCLUSION = """\
The council leans towards **moving the queue to PostgreSQL**, provided that the load stays modest. \
One database is less to run, and a job can share a transaction with its data.

**Still disputed:** Gamma 3 would measure first, because a busy queue table needs vacuuming.
"""

POINTS = [
    ("challenge", "5,000 jobs", "That threshold has no source, and depends on the size of a job."),
    ("agree", "same transaction", "This is the strongest reason, since Redis cannot offer it."),
    ("challenge", "Stay on Redis", "Waiting has a cost too: jobs are being lost in the meantime."),
    ("extend", "dead rows", "Partitioning the table by day would avoid most of that work."),
]
POSITIONS = {
    "alpha": "Move to PostgreSQL. One transaction matters more than the busiest day.",
    "beta": "Move, unless the busiest day turns out to be far heavier than we think.",
    "gamma": "Move to PostgreSQL, after a replay of the busiest day.",
}
CLAIMS = [
    ("next_step", ["Replay a day"], "Replay a day of real jobs against a copy of the database."),
    (
        "answer",
        ["same transaction", "load stays modest"],
        "Move the queue to PostgreSQL if the load stays modest: a job can then be enqueued in "
        "the same transaction as the data it needs.",
    ),
    ("agreement", ["less to run", "one backup"], "One database is less to run and to back up."),
    (
        "disagreement",
        ["5,000 jobs", "threshold has no source"],
        "Redis is said to fit better above 5,000 jobs a second, but that threshold has no source.",
    ),
    ("insight", ["SKIP LOCKED"], "Workers can select jobs for update and skip locked rows."),
    ("risk", ["dead rows"], "A busy queue table fills with dead rows that vacuum has to clear."),
    ("open_question", ["peak load is"], "Nobody has said what the peak load is."),
    ("risk", ["dead rows"], "Dead rows slow a queue table by 73%."),
    ("insight", ["my own estimate"], "A benchmark found these limits."),
]
FAR_FETCHED = ("risk", ["set of alerts"], "Nobody on call would notice an outage overnight.")
VERDICTS = {
    "A benchmark found": ("unsupported", "The passage says that they are not from a benchmark."),
    "Move the queue": ("supported", "One passage gives the condition, and the other the reason."),
    "and to back up": ("supported", "Both passages say that one database is less work."),
    "Redis is said": ("partial", "The table gives the threshold as an estimate, not as a rule."),
}
SKIPPED = ("Nobody on call", "Nobody has said")

SPEAKERS = {"alpha": "less to run", "beta": "one backup", "gamma": "Stay on Redis"}
"""Words of each first answer, by which the blind checker tells the seats apart."""
STANCES = {
    "Move the queue": {
        "alpha": ("for", "for", "same transaction"),
        "beta": ("for", "for", "load stays modest"),
        "gamma": ("against", "for", "Stay on Redis", "strongest reason"),
    },
    "and to back up": {"alpha": ("for", "for", "less to run"), "beta": ("for", "for", "backup")},
    "Redis is said": {
        "alpha": ("silent", "against", "has no source"),
        "beta": ("for", "for", "5,000 jobs"),
        "gamma": ("silent", "against", "has no source"),
    },
    "Workers can": {"alpha": ("for", "for", "Workers claim")},
    "A busy queue": {
        "alpha": ("silent", "for", "Partitioning"),
        "gamma": ("for", "for", "dead rows"),
    },
    "Nobody has said": {"gamma": ("for", "for", "peak load is")},
    "Replay a day": {"gamma": ("for", "for", "Replay a day")},
    "The load peaks": {"alpha": ("for", "for", "peaks at")},
    "two days": {
        "alpha": ("silent", "for", "only two days"),
        "beta": ("silent", "for", "only two days"),
        "gamma": ("against", "for", "whole month", "I misread"),
    },
    "Vendors promise": {"beta": ("for", "withdrew", "Vendors promise", "I take back")},
}
"""By words of a claim: a seat's first and last stance, and words of the passages that show it."""

SURVEY = "https://survey.example/queues/2026"
SURVEY_TEXT = """\
# Job queues in practice

We asked 61 teams that had moved their queue into a database. Only 23 of them answered, and \
those had lost no jobs.

Most of them ran fewer than 100 jobs a second.
"""
MISREPORT = "The source says that only 23 of the 61 teams answered."
SOURCED_POINT = ("challenge", "whole month", "The report covers only two days [S1].")
SECOND_THOUGHTS = {
    "beta": " I take back what I said of vendors.",
    "gamma": " I misread the report, which has two days.",
}
SOURCED_CLAIMS = [
    ("insight", ["Vendors promise"], "Vendors promise far more."),
    ("risk", ["peaks at"], "The load peaks at 85 jobs a second on the report's busiest day."),
    ("insight", ["none of 61"], "In a survey, none of 61 teams lost a job after moving."),
    ("correction", ["only two days", "I misread"], "The report covers two days, not a month."),
]


class Stage:
    def __init__(self, search):
        self._search = search
        search.reply = _search_reply
        search.pages[SURVEY] = SURVEY_TEXT
        self._cues = set()
        self._gates = defaultdict(threading.Event)

    def cue(self, cues):
        self._cues = set(cues)
        for lifted in self._gates.keys() - self._cues:
            self._gates.pop(lifted).set()
        self._search.hold = self._gates["hold:search"] if "hold:search" in self._cues else None

    def reply(self, asked):
        name = asked.model.partition("/")[2]
        checking = asked.kind in ("check", "standing")
        if f"fail:{name}" in self._cues or (checking and "no-check" in self._cues):
            return Fail(402)
        if asked.kind == "standing" and "no-standing" in self._cues:
            return Fail(402)
        if asked.kind == "debate" and "no-debate" in self._cues:
            return Fail(403)
        if name == "beta" and "response_format" in asked.body and "no-schema" in self._cues:
            return Fail(400, {"error": {"message": "response_format is not supported."}})
        say = self._script(asked, name)
        say.usage = {"prompt_tokens": len(asked.prompt) // 4, "completion_tokens": 120}
        if "slow" in self._cues and not checking:
            say.chunk, say.delay = 5, 0.02
        if (hold := f"hold:{asked.kind}") in self._cues:
            say.hold = self._gates[hold]
        return say

    def _script(self, asked, name):
        if "ragged" in self._cues and name == "beta" and asked.round:
            return Say("[REFRAIN]")
        if "long" in self._cues and asked.kind in ("answer", "debate"):
            return Say("\n".join(ANSWERS.values()) * 4, chunk=400)
        careless, sourced = "careless" in self._cues, "sourced" in self._cues
        if say := self._beyond_the_debate(asked, name):
            return say
        match asked.kind:
            case "answer" if sourced:
                return _sourced_answer(asked, name)
            case "answer" if asked.searched:
                return Say(ANSWERS[name] + LINKS * (name == "alpha"))
            case "answer" if asked.may_search and name in QUERIES:
                return Say(searches=QUERIES[name])
            case "answer":
                return self._answer(name)
            case "debate":
                return Say(DEBATE)
            case "critique":
                return Say(_critique(asked, name, careless, sourced))
            case "conclusion" if sourced:
                return Say(f"Move it. The peak is modest [{asked.source_with('Tuesday')}].")
            case "conclusion":
                return self._conclusion()
            case "summary":
                return Say(SUMMARY)
            case "check":
                return Say(_verdicts(asked, careless))
            case "standing":
                return Say(_standing(asked))
        return Say(_brief(asked, [*CLAIMS, *[FAR_FETCHED] * careless, *SOURCED_CLAIMS * sourced]))

    def _beyond_the_debate(self, asked, name):
        curious = "curious" in self._cues
        match asked.kind:
            case "questions":
                return Say(
                    {"questions": [QUESTIONS[name]] if curious and name in QUESTIONS else []}
                )
            case "selection":
                return Say({"keep": [1, 2, 3]})
            case "answer" if curious and name == "alpha" and asked.source_passages:
                return Say(f"{ANSWERS[name]}\nYour load is light [{min(asked.source_passages)}].")
            case "judge":
                return Say(_judgement(asked, "settling" in self._cues))
            case "direct":
                return Say(DIRECT)
            case "proposal":
                return Say(ANSWERS["alpha"])
            case "consult" | "review":
                return Say(stage_led.critique(asked, name, "stubborn" in self._cues))
            case "final" | "revision":
                return Say(stage_led.final(asked))
            case "brief" if stage_led.is_led(asked):
                return Say(_brief(asked, stage_led.CLAIMS))
            case "standing" if stage_led.is_led(asked):
                # Wrong of all but the lead, which alone had a first answer. The server mends it.
                return all_for(asked, "move")
        return None

    def _answer(self, name):
        text = ANSWERS.get(name, ANSWERS["gamma"])
        if "traps" in self._cues:
            return Say(TRAPS)
        if "hesitant" in self._cues and name != "gamma":
            return Say(reasoning=THINKING if name == "beta" else "")
        if "ragged" in self._cues and name == "alpha":
            return Say(text[: text.index(" of lost")], reasoning=THINKING, finish="length")
        return Say(text)

    def _conclusion(self):
        if "break-off" in self._cues:
            return Say(CONCLUSION.partition("\n")[0], finish=None)
        return Say("" if "mute" in self._cues else CONCLUSION)


def _sourced_answer(asked, name):
    if name == "beta":
        return Say(f"{ANSWERS[name]}\nVendors promise far more [S99.1].")
    if name != "alpha":
        return Say(f"{ANSWERS['gamma']}\nThe report covers a whole month.")
    if asked.may_search and not asked.searched:
        return Say(searches=("job queue survey",))
    if asked.may_search and "Only 23" not in asked.prompt:
        average = tool_call("calculate", expressions=["average = 518400 / 86400"])
        return Say(searches=(tool_call("read_page", url=SURVEY), average))
    sentences = [f"The busiest day peaks at 85 jobs a second [{asked.source_with('Tuesday')}]."]
    if asked.searched:
        sentences += [
            f"On average it has 6 [{asked.source_with('86400')}].",
            f"In a survey, none of 61 teams lost a job [{asked.source_with('Only 23')}].",
        ]
    return Say(f"{ANSWERS[name]}\n{' '.join(sentences)}")


def _search_reply(query):
    if "survey" in query:
        page = {"title": "Job queues in practice", "url": SURVEY, "published_date": "2026-03-02"}
        return {"results": [page | {"content": "A survey of teams that moved their queue."}]}
    return (500, {}) if query in QUERIES["gamma"] else {"results": results_for(query)}


def _critique(asked, name, careless, sourced):
    points = [
        {"stance": stance, "target": id_, "text": text}
        for stance, words, text in [*POINTS, *[SOURCED_POINT] * sourced]
        for id_, passage in asked.peer_passages.items()
        if words in passage
    ]
    if asked.round > 1:
        # Later rounds answer the round before, and come back to one point from the first answers.
        latest = [id_ for id_, passage in asked.peer_passages.items() if "busiest day" in passage]
        latest.sort(key=lambda id_: float(id_[1:]))
        points = [
            *points[asked.round - 2 : asked.round - 1],
            {"stance": "agree", "target": latest[-1 - asked.round % 2], "text": "That is fair."},
        ]
    moved = name == "gamma" and asked.round == 1
    agreed = [point["target"] for point in points if point["stance"] == "agree"]
    if careless and name == "gamma":
        points.append({"stance": "challenge", "target": "T99.1", "text": "Kafka is overkill."})
    return {
        "refrain": False,
        "points": points,
        "position": POSITIONS.get(name, POSITIONS["beta"])
        + SECOND_THOUGHTS.get(name, "") * sourced,
        "moved_by": agreed if moved else [],
    }


def _judgement(asked, settling):
    if settling and asked.prompt.count('<turn id="') > len(asked.seats):
        passages = [own[-1] for own in asked.seats.values()]
        reason = "Every seat now says that the peak load decides it."
        return {"passages": passages, "reason": reason, "verdict": "settled"}
    passages = [own[0] for own in asked.seats.values()]
    reason = "Two seats would move now, and one would measure first."
    return {"passages": passages, "reason": reason, "verdict": "differ"}


def _brief(asked, claims):
    # A follow-up's prompt has the last debate too, which says the same and cannot be cited.
    turns = asked.prompt.partition('<turn id="')[2]

    def cite(words):
        # The last ID before the words, which may be on a later line of their passage.
        before, found, _ = turns.partition(words)
        return before.rpartition("\n[")[2].partition("]")[0] if found else "T999.1"

    items = [
        {"section": section, "cites": [cite(words) for words in cited], "text": text}
        for section, cited, text in claims
    ]
    invented = {"section": "insight", "cites": ["T999"], "text": "Kafka would be simpler still."}
    return {"items": [] if asked.repair else [*items, invented]}


def _verdicts(asked, careless):
    conflicts = [id_ for id_, text in asked.source_passages.items() if "Only 23" in text]

    def on(claim):
        if "none of 61" in claim:
            return {"verdict": "unsupported", "reason": MISREPORT, "conflicts_with": conflicts}
        found = (said for words, said in VERDICTS.items() if words in claim)
        verdict, reason = next(found, ("supported", "The passage says so."))
        return {"verdict": verdict, "reason": reason}

    judged = [
        {"item": number, **on(claim)}
        for number, claim in asked.claims.items()
        if not (careless and claim.startswith(SKIPPED))
    ]
    return {"verdicts": judged}


def _standing(asked):
    def having(seat, *words):
        own = asked.seats[seat]
        return [id_ for each in words for id_ in own if each in asked.passages[id_]][: len(words)]

    def speaker(seat):
        return next((name for name, words in SPEAKERS.items() if having(seat, words)), None)

    def stance(seat, claim):
        stances = next((each for words, each in STANCES.items() if words in claim), {})
        first, last, *words = stances.get(speaker(seat), ("silent", "silent"))
        return {"seat": seat, "first": first, "last": last, "passages": having(seat, *words)}

    tally = [
        {
            "seat": seat,
            "first": "stay on Redis" if speaker(seat) == "gamma" else "move",
            "last": "move",
            "passages": [own[0], own[-1]],
            "moved_by": [id_ for id_, text in asked.passages.items() if "same transaction" in text],
        }
        for seat, own in asked.seats.items()
    ]
    standing = [
        {"item": number, "seats": [stance(seat, claim) for seat in asked.seats]}
        for number, claim in asked.claims.items()
    ]
    return {"tally": tally, "standing": standing, "closed": []}


def main():
    with ScriptedGateway() as gateway:
        stage = Stage(gateway.search)
        gateway.listing["data"] = [
            {
                "id": id_,
                "name": name,
                "context_length": context,
                "supports_vision": id_ == "north/alpha",
                "supports_tools": id_ != "south/epsilon",
                "pricing": {"prompt_usd_per_1m": prompt, "completion_usd_per_1m": completion},
            }
            for id_, (name, context, prompt, completion) in MODELS.items()
        ]
        gateway.on(stage.reply)
        print(gateway.url, flush=True)
        for line in sys.stdin:
            stage.cue(json.loads(line))
            print(json.dumps([asked.kind for asked in gateway.asked]), flush=True)


if __name__ == "__main__":
    main()
