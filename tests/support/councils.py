"""One scripted run of each protocol and option. The question tells the provider how to behave."""

from tests.scripted.gateway import Fail, Say

FINAL = """## Recommendation

Use **PostgreSQL**, managed. It needs no DBA.

| Option | Cost |
|---|---|
| Managed | $40 |

- Restore a backup each month."""
CRITICISM = "Nobody has tried a restore."
OBJECTION = "The ledger will outgrow one machine."
QUESTIONS = ["How many writes a second do you expect?", "Do you have a DBA?"]
REASON = "Every seat now picks PostgreSQL."

COUNCILS = {
    "debate": {"rounds": 1},
    "consult": {"protocol": "consult"},
    "resolved": {"protocol": "resolve"},
    "unresolved": {"protocol": "resolve", "rounds": 2},
    "direct": {"protocol": "direct", "models": ["beta"]},
    "settled": {"until_settled": True, "rounds": 3},
    "asking": {"may_ask": True, "rounds": 1},
    "replaced": {"protocol": "consult"},
    "leaderless": {"protocol": "consult"},
}
"""What each is started with, by the word that its question begins with."""


def question_for(council):
    return f"{council}: which database for billing?"


async def start(user, council, **fields):
    return await user.start(question_for(council), **COUNCILS[council] | fields)


def script(gateway):
    gateway.on(_criticism, kind="consult")
    gateway.on(_new_version, kind="final")
    gateway.on(_new_version, kind="revision")
    gateway.on(_objection, kind="review", model="beta", question=question_for("unresolved"))
    gateway.on(_verdict, kind="judge")
    gateway.on(Say({"questions": QUESTIONS}), kind="questions", model="alpha")
    gateway.on(Fail(402), kind="proposal", model="alpha", question=question_for("replaced"))
    gateway.on(Fail(402), kind="final", question=question_for("leaderless"))


def _challenge(asked, text):
    if not asked.blind:
        return Say(text)
    point = {"stance": "challenge", "target": min(asked.peer_passages), "text": text}
    return Say({"points": [point], "position": "Not as it stands."})


def _criticism(asked):
    return _challenge(asked, CRITICISM)


def _objection(asked):
    return _challenge(asked, OBJECTION)


def _new_version(asked):
    if not asked.blind:
        return Say(FINAL, chunk=99)
    point = {"stance": "agree", "target": min(asked.peer_passages), "text": "That is fair."}
    return Say({"points": [point], "position": FINAL}, chunk=99)


def _verdict(asked):
    """The positions differ after the answers, and are settled by the first critique."""
    latest = [own[-1] for own in asked.seats.values()]
    if any("still" in text for text in asked.passages.values()):
        return Say({"passages": latest, "reason": REASON, "verdict": "settled"})
    return Say({"passages": latest[:2], "reason": "They weigh cost apart.", "verdict": "differ"})
