"""Builds the checker's two calls. They hold no history, no context note and no whole file."""

import re
from collections.abc import Iterator, Sequence

from roundtable.calls import Call, Message, Shape
from roundtable.council.budget import REJECT_AT, window
from roundtable.council.evidence import cited_blocks
from roundtable.council.prompting import Prompts
from roundtable.council.shapes import standing_shape, support_shape
from roundtable.council.templates import prompt, system_prompt
from roundtable.council.transcript import indented
from roundtable.protocols.steps import readable_turns
from roundtable.provenance.marks import WARNING
from roundtable.provenance.rules_2.assembly import CHECKERS_KEYS
from roundtable.provenance.rules_2.claims import Claim
from roundtable.provenance.rules_2.proceedings import Proceedings
from roundtable_schemas.models import Model
from roundtable_schemas.turns import Turn

# JSON lets any letter of a key be written as an escape.
_KEYS = ("".join(rf"(?:{each}|\\u{ord(each):04x})" for each in key) for key in CHECKERS_KEYS)
_REPLYS_KEY = re.compile(f'"({"|".join(_KEYS)})"', re.IGNORECASE)


class CheckPrompts:
    """A call is None when it does not fit the checker's window."""

    def __init__(self, prompts: Prompts, record: Proceedings, model: Model) -> None:
        self.sources_are_whole = True
        self._prompts = prompts
        self._record = record
        self._model = model
        self._run = prompts.budget.run

    def support(self, claims: Sequence[Claim]) -> Call | None:
        """Short of room, it goes without the turns around the quotes, then with less of sources."""
        prompts, model, budget = self._prompts, self._model, self._prompts.budget
        shape = support_shape(len(claims), small=model.small, sources=bool(self._run.sources))
        passages = (each for source in self._run.sources for each in source.passages)
        is_warned = any(each.warning or WARNING.fullmatch(each.text) for each in passages)
        task = [
            *("\n".join(self._with_quotes(*each)) for each in enumerate(claims, 1)),
            *[prompt("warned_sources", model)] * is_warned,
            prompt(
                "support_sources" if self._run.sources else "support",
                model,
                count=len(claims),
                verdicts=prompt("verdicts", model),
            ),
        ]
        if (bare := self._call("checker", task, shape, len(claims))) is None:
            return None
        around = self._turns_around(claims)
        cited = {id_ for turn in around for id_ in turn.sources}
        of_claims = {id_ for claim in claims for id_ in claim.item.evidence}
        room = (
            int(window(model) * REJECT_AT)
            - budget.size(bare.messages)
            - budget.result_tokens(model)
        )
        for turns in (around, []):
            ids = of_claims | {id_ for turn in turns for id_ in turn.sources}
            laid_out = [*map(prompts.transcript.tagged, turns)]
            sources, self.sources_are_whole = cited_blocks(
                self._run.sources, ids, prompts.mask, budget, room - budget.count(laid_out)
            )
            call = self._call("checker", [*sources, *laid_out, *task], shape, len(claims))
            if call and (self.sources_are_whole or not turns):
                self.sources_are_whole &= ids >= cited
                return call
        self.sources_are_whole = not cited
        return bare

    def standing(self, claims: Sequence[Claim]) -> Call | None:
        """No turn is shortened: a seat could seem silent on what it had said."""
        turns = readable_turns(self._run, "checker")
        parts = [
            *map(self._prompts.transcript.tagged, turns),
            *(self._bare(*each) for each in enumerate(claims, 1)),
        ]
        late = [seat for seat in self._record.seats if not self._record.answered_alone(seat)]
        if late and self._run.leads:
            parts.append(prompt("standing_led", self._model, seats=", ".join(late)))
        seats = ", ".join(self._record.seats)
        parts.append(prompt("standing", self._model, count=len(claims), seats=seats))
        return self._call("standing_checker", parts, standing_shape(), len(claims))

    def _call(self, role: str, parts: list[str], shape: Shape, claims: int) -> Call | None:
        prompts, model = self._prompts, self._model
        *read, task = parts
        user = Message("user", *map(inert, read), task, inert(prompts.question_again(model)))
        messages = Message("system", *system_prompt(role, model, self._run)), user
        call = prompts.result_call(model, "support", messages, shape, times=claims)
        return call if prompts.budget.size(messages) + call.max_tokens <= window(model) else None

    def _turns_around(self, claims: Sequence[Claim]) -> list[Turn]:
        """Those that cite a source, and the quoted ones, unless every claim quotes them whole."""
        in_part = {
            citation.turn_id
            for claim in claims
            for citation in claim.item.citations
            if sum(each.turn_id == citation.turn_id for each in claim.item.citations)
            < len(self._record.turns[citation.turn_id].passages)
            or self._record.said[citation.passage_id].passage.heading
        }
        return [turn for turn in self._run.turns if turn.id in in_part or turn.sources]

    def _with_quotes(self, number: int, claim: Claim) -> Iterator[str]:
        text = self._text
        yield f'<claim item="{number}" section="{claim.section}">'
        yield f"Claim {number}: {text(claim.item.text)}"
        for citation in claim.item.citations:
            said = self._record.said[citation.passage_id]
            yield f"Quote {said.id}, seat {said.seat}: {text(citation.quote)}"
            if citation.header:
                yield f"That quote is a row under the header: {text(citation.header)}"
            # "That holds" means nothing without the passage that it answers.
            if said.point and (answered := self._record.said.get(said.point.target)):
                yield f"That quote is a reply ({said.point.stance}) to: {text(answered.quote)}"
            if citation.sources:
                yield f"That quote cites: {', '.join(citation.sources)}"
        yield "</claim>"

    def _bare(self, number: int, claim: Claim) -> str:
        """Without its citations, which would draw the checker to the cited seats alone."""
        head = f'<claim number="{number}" section="{claim.section}">'
        return f"{head}\nClaim {number}: {self._text(claim.item.text)}\n</claim>"

    def _text(self, text: str) -> str:
        return indented(self._prompts.mask(text))


def inert(text: str) -> str:
    """A reply that a turn or a source has written out does not parse, even if it is repeated."""
    return _REPLYS_KEY.sub(r"'\1'", text)
