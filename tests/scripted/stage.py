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
    project      seats review the project of `stage_project.py`, and the brief has findings
    change       seats plan, write and review the change of `stage_change.py`
    veto         with that, beta vetoes the new query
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

from tests.scripted import stage_change, stage_led, stage_project
from tests.scripted.gateway import Fail, Say, ScriptedGateway, all_for, tool_call
from tests.scripted.search_service import results_for
from tests.scripted.stage_script import (
    ANSWERS,
    CLAIMS,
    CONCLUSION,
    DEBATE,
    DIRECT,
    FAR_FETCHED,
    LINKS,
    MISREPORT,
    POINTS,
    POSITIONS,
    QUERIES,
    QUESTIONS,
    SECOND_THOUGHTS,
    SKIPPED,
    SOURCED_CLAIMS,
    SOURCED_POINT,
    SPEAKERS,
    STANCES,
    SUMMARY,
    SURVEY,
    SURVEY_TEXT,
    THINKING,
    TRAPS,
    VERDICTS,
)

MODELS = {
    "north/alpha": ("Alpha Large", 200_000, 3, 15),
    "south/beta": ("Beta Pro", 1_000_000, 1.25, 10),
    "west/gamma": ("Gamma 3", 128_000, 0.4, 2),
    "north/delta": ("Delta Mini", 128_000, 0.15, 0.6),
    "south/epsilon": ("Epsilon Flash", 256_000, 0.3, 2.5),
    "west/organizer": ("Omega", 200_000, 2, 8),
    "west/zeta": ("Zeta Preview", 128_000, None, None),
}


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
        if "project" in self._cues:
            return stage_project.reply(asked, name)
        if "change" in self._cues:
            return stage_change.reply(asked, name, self._cues)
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
