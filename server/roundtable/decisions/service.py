"""Recording decisions, and finding them again."""

import asyncio
from dataclasses import dataclass

from roundtable.accounts.caller import Caller
from roundtable.chats.service import Chats
from roundtable.council.history import shortened
from roundtable.decisions.resemblance import Topics, most_alike, topics
from roundtable.errors import Conflict
from roundtable.quota.rates import DECISION_SEARCHES, Rates
from roundtable.runs.service import Runs
from roundtable.storage.columns import new_id, now
from roundtable.storage.decisions import DecisionStore
from roundtable.storage.terms import terms
from roundtable_schemas import limits
from roundtable_schemas.decisions import Decision, NewDecision
from roundtable_schemas.runs import ACTIVE_STATUSES, Run

QUESTION_CHARS = 1_000
"""So much of a question is kept with its decision, and so much of a new one is compared."""
ANSWER_CHARS = 400
CANDIDATES = 50
"""So many of the decisions that share the most with a question are compared with it."""


@dataclass
class Decisions:
    _store: DecisionStore
    _chats: Chats
    _runs: Runs
    _rates: Rates

    async def record(self, caller: Caller, run_id: str, new: NewDecision) -> Decision:
        owner = caller.require_user("record a decision")
        run = await self._runs.get(caller, run_id)
        if run.status in ACTIVE_STATUSES or run.result_sha256 is None:
            raise Conflict("A decision needs a run that has ended with a result.", code="NO_RESULT")
        if new.result_sha256 != run.result_sha256:
            message = "The result is not the one that you decided on. Load it again, and read it."
            raise Conflict(message, code="RESULT_MISMATCH")
        decision = Decision(
            **new.model_dump(exclude={"seen_ids"}),
            id=new_id(),
            chat_id=run.chat_id,
            run_id=run.id,
            question=shortened(run.question, QUESTION_CHARS),
            answer=_answer(run),
            supersedes=None,
            created_at=now(),
        )
        async with self._chats.changing(caller, run.chat_id, save=True):
            return await self._store.add(owner.id, decision, new.seen_ids)

    async def of_run(self, caller: Caller, run_id: str) -> list[Decision]:
        chat = (await self._chats.find_by_run(caller, run_id)).chat
        return [each for each in await self._store.of_chat(chat.id) if each.run_id == run_id]

    async def search(self, caller: Caller, words: str, most: int) -> list[Decision]:
        """Those that stand and have any of the words, best first. With no words, the newest."""
        owner_id = self._searcher(caller)
        if not words.strip():
            return await self._store.latest(owner_id, most)
        wanted = await asyncio.to_thread(_searched_for, words)
        return [each for each, _ in await self._store.matching(owner_id, wanted, most)]

    async def prior_art(self, caller: Caller, question: str) -> list[Decision]:
        owner_id = self._searcher(caller)
        asked = await asyncio.to_thread(topics, shortened(question, QUESTION_CHARS))
        found = await self._store.matching(owner_id, asked, CANDIDATES)
        alike = await asyncio.to_thread(most_alike, asked, found)
        return alike[: limits.MAX_PRIOR_ART]

    def _searcher(self, caller: Caller) -> str:
        user = caller.require_user("search your decisions")
        self._rates.count(DECISION_SEARCHES, caller.spender)
        return user.id


def _searched_for(words: str) -> Topics:
    return topics(words) or dict.fromkeys(terms(words), 1.0)


def _answer(run: Run) -> str:
    """A later council reads it as what this one answered, so it owns up to what was not agreed."""
    answer = _opening(_result(run))
    if number := len(run.open_objections):
        return f"{answer} ({number} {'objections were' if number > 1 else 'objection was'} open.)"
    return answer


def _result(run: Run) -> str:
    if run.brief:
        claims = [item for item in run.brief.items if item.section == "answer"] or run.brief.items
        return " ".join(claim.text for claim in claims)
    # Not the conclusion, whose list of objections names seats that mean nothing in another chat.
    written = (turn.text for turn in run.turns if turn.id == run.result_turn)
    return next(written, run.conclusion or "")


def _opening(answer: str) -> str:
    return answer if len(answer) <= ANSWER_CHARS else f"{answer[:ANSWER_CHARS]}…"
