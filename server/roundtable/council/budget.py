"""Shares out the window, so that a run which is admitted fits it to the end.

A run is admitted with a modest allowance for each turn. Its real caps are then whatever is free,
divided among the turns still to come. Should the turns outgrow even that, because a provider
ignores the cap or counts otherwise, the longest are shortened in the copy that models read.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from roundtable.calls import Call, Message
from roundtable.council.agenda import Agenda
from roundtable.council.history import shortened
from roundtable.protocols.registry import PROTOCOLS
from roundtable.protocols.steps import Step
from roundtable_schemas.models import Model
from roundtable_schemas.runs import Run

COMPACT_AT = 0.70
REJECT_AT = 0.95
ASSUMED_WINDOW_TOKENS = 32_768
OUTPUT_SHARE = 0.25

# Each is a share of the window, with the fewest and the most tokens that it comes to.
ALL_TURNS = 0.2
TURN_TOKENS = (150, 1_500)
RESULT = 0.06
RESULT_TOKENS = (400, 4_000)
TOOL_USE = 0.03
TOOL_USE_TOKENS = (250, 1_200)

LAYOUT = 1.2
"""A turn grows by its tags and passage IDs on its way into a prompt."""
WITH_REPAIR = 2.5
"""A brief's repair holds the brief, its rejected items and the new reply."""
FOLLOW_UP_TOKENS = 400
"""The instructions of a repair, or of the answer after the last search."""
TOKENS_PER_PART = 4
PRIOR_TOKENS = 1_000
"""Added to both counts of a call, so that a provider's fixed overhead is not taken for a ratio."""
MOST_CALIBRATION = 3.0
SHORTEST_PART_TOKENS = 40
TERSE_BELOW_TOKENS = 1_000
"""A seat is told to be brief when the window allows its turn less."""
TOLD_BELOW_TOKENS = 3_000
"""The same for what a cost cap pays for, which is a limit and not a floor."""

EARLIER_TURNS = 0.2
"""The share of the window for the turns of all the earlier runs that have no result."""

# Small models run on the user's CPU, where every token written is read again by all the others.
SMALL_HISTORY_TOKENS = 600
SMALL_EARLIER_TURNS_TOKENS = 400
SMALL_OUTPUT_TOKENS = {
    "text": 200,
    "passages": 200,
    "critique": 360,
    "revision": 460,
    "plan": 460,
    "work": 460,
    "review": 360,
    "questions": 120,
    "selection": 40,
    "conclusion": 260,
    "brief": 360,
    "support": 100,
}


def window(model: Model) -> int:
    return model.context_length or ASSUMED_WINDOW_TOKENS


def must_read(run: Run) -> bool:
    """Whether its question is about files that no prompt holds whole."""
    return bool(run.project or run.oversized)


def fair_share(sizes: Sequence[int], room: int) -> int:
    """The most that any one may keep, if the largest give way until all fit."""
    for kept, size in enumerate(sorted(sizes)):
        if size > (share := room // (len(sizes) - kept)):
            return share
        room -= size
    return max(sizes, default=0)


class Budget:
    def __init__(self, run: Run, agenda: Agenda) -> None:
        self.run = run
        self._agenda = agenda
        self.bounds = PROTOCOLS[run.protocol].bounds(run)
        self._seated = {seat.label: agenda.models[seat.model] for seat in run.seats}
        # The organizer's window counts only where it reads the turns.
        readers = [*self._seated.values(), *(agenda.organizers[:1] if self.bounds.result else [])]
        self._readers = {model.id: model for model in readers}
        self.narrowest = min(readers, key=window)
        self.window = window(self.narrowest)
        self.has_small_reader = any(model.small for model in readers)
        self._calibrations: dict[int, float] = {}
        """By the number of the run's calls, which are only ever added to."""
        self.tool_tokens = _clamped(self.window * TOOL_USE, TOOL_USE_TOKENS)
        self._turns = sum(len(each.seats) for each in self.bounds.rounds)
        self.turn_tokens = self._capped(
            _clamped(self.window * ALL_TURNS / self._turns, TURN_TOKENS)
        )

    def count(self, parts: Iterable[str]) -> int:
        return round(self._raw(parts) * self.calibration())

    def raw_size(self, messages: Iterable[Message]) -> int:
        return sum(self._raw(each.texts) + each.image_tokens for each in messages)

    def size(self, messages: Iterable[Message]) -> int:
        return round(self.raw_size(messages) * self.calibration())

    def planned(self) -> int:
        """What the rounds and the result add to the first prompt, at their allowances."""
        turns = sum(
            SMALL_OUTPUT_TOKENS[each.output] if self._seated[seat].small else self.turn_tokens
            for each in self.bounds.rounds
            for seat in each.seats
        )
        return round(turns * LAYOUT) + self._closing()

    def least(self) -> int:
        """The same, if every turn were shortened as far as it can be."""
        return self._turns * SHORTEST_PART_TOKENS + self.turn_tokens + self._closing()

    def turn_cap(self, model: Model, step: Step, prompt_tokens: int) -> int:
        if model.small:
            return self._capped(SMALL_OUTPUT_TOKENS[step.output])
        to_come = sum(len(each.seats) for each in self.bounds.rounds[step.round :])
        free = self.window * REJECT_AT - prompt_tokens - self._closing()
        return self._within(model, max(self.turn_tokens, free / to_come / LAYOUT))

    def result_cap(self, model: Model, kind: str, prompt_tokens: int, *, times: int = 1) -> int:
        if model.small:
            return self._capped(SMALL_OUTPUT_TOKENS[kind] * times)
        free = (window(model) * REJECT_AT - prompt_tokens) / self._result_copies()
        return self._within(model, max(self.result_tokens(model), free))

    def longest_reply(self, model: Model) -> int:
        return self._within(model, self._agenda.max_output_tokens)

    def tight_limit(self, paid_tokens: int | None) -> int | None:
        """The length of which a seat is told, because it might well run past it."""
        limits = [self.turn_tokens] if self.turn_tokens < TERSE_BELOW_TOKENS else []
        if paid_tokens and paid_tokens < self._capped(TOLD_BELOW_TOKENS):
            limits.append(paid_tokens)
        return min(limits, default=None)

    def room_for_turns(self, organizer: Model | None, other_tokens: int) -> int:
        """In the organizer's prompt, or else in a seat's, where all get the same."""
        if organizer:
            result = self.result_tokens(organizer) * self._result_copies()
            return round(window(organizer) * REJECT_AT - other_tokens - result - self._follow_up())
        own = self.turn_tokens + self._tool_uses() + self._follow_up()
        return round(self.window * REJECT_AT - other_tokens - own)

    def has_room_for_tools(self, call_tokens: int) -> bool:
        free = self.window * REJECT_AT - call_tokens - FOLLOW_UP_TOKENS
        return bool(self._tool_uses()) or free >= self._all_uses()

    def free_in(self, model: Model, call: Call) -> int:
        """What results can still add to a turn's call, beside its reply."""
        used = self.size(call.messages) + call.max_tokens + FOLLOW_UP_TOKENS
        return int(window(model) * REJECT_AT) - used - self.tool_tokens

    def long_result_tokens(self, prompt_tokens: int) -> int:
        """A tool's allowance, and its share of what a turn's prompt and reply leave free."""
        reply = self.longest_reply(self.narrowest)
        free = self.window * REJECT_AT - prompt_tokens - reply - self._all_uses() - FOLLOW_UP_TOKENS
        return self.tool_tokens + max(0, int(free / self._agenda.max_tool_uses))

    def room_for_earlier_turns(self) -> int:
        if self.has_small_reader:
            return SMALL_EARLIER_TURNS_TOKENS
        return round(self.window * EARLIER_TURNS)

    def fitted(self, parts: Sequence[str], room: int) -> list[str]:
        """The parts, with the longest shortened until all fit."""
        calibration = self.calibration()
        sizes = [round(self._raw([part]) * calibration) for part in parts]
        if sum(sizes) <= room:
            return list(parts)
        share = max(fair_share(sizes, room), SHORTEST_PART_TOKENS)
        return [self._cut(part, share) for part in parts]

    def _cut(self, part: str, tokens: int) -> str:
        cut, chars = part, len(part)
        while (size := self.count([cut])) > tokens and chars:
            chars = min(chars - 1, int(chars * tokens / size * 0.98))
            cut = shortened(part, chars)
        return cut

    @property
    def _has_repairs(self) -> bool:
        return self.bounds.result == "brief"

    def _closing(self) -> int:
        """Tools are used before the result begins, so the two share their room."""
        result = self.result_tokens(self._agenda.organizers[0]) * self._result_copies()
        return (
            round(max(result if self.bounds.result else 0, self._tool_uses())) + self._follow_up()
        )

    def _follow_up(self) -> int:
        return FOLLOW_UP_TOKENS if self._has_repairs or self._tool_uses() else 0

    def _tool_uses(self) -> int:
        """No room is kept for a tool that nobody chose, or it could get a run refused."""
        is_needed = self._agenda.chosen_tool or must_read(self.run)
        return self._all_uses() if is_needed else 0

    def _all_uses(self) -> int:
        # One more stands for the tools' descriptions and the calls themselves.
        return self.tool_tokens * (self._agenda.max_tool_uses + 1)

    def result_tokens(self, model: Model) -> int:
        if model.small:
            return SMALL_OUTPUT_TOKENS[self.bounds.result or "conclusion"]
        return self._capped(_clamped(self.window * RESULT, RESULT_TOKENS))

    def _result_copies(self) -> float:
        return WITH_REPAIR if self._has_repairs else 1

    def _within(self, model: Model, tokens: float) -> int:
        return self._capped(int(min(tokens, window(model) * OUTPUT_SHARE)))

    def _capped(self, tokens: int) -> int:
        return min(tokens, self._agenda.max_output_tokens)

    def _raw(self, parts: Iterable[str]) -> int:
        return sum(self._agenda.count(part) + TOKENS_PER_PART for part in parts)

    def calibration(self) -> float:
        """How much more than we do the most demanding provider has lately counted in this chat.

        Never less: a server that silently trims a prompt reports too few tokens.
        """
        if (calls := len(self.run.calls)) not in self._calibrations:
            self._calibrations[calls] = self._calibrate()
        return self._calibrations[calls]

    def _calibrate(self) -> float:
        reported: Counter[str] = Counter()
        counted: Counter[str] = Counter()
        for call in (*self._agenda.earlier_calls, *self.run.calls):
            model = self._readers.get(call.model)
            if model and call.counted_tokens and 0 < (call.prompt_tokens or 0) <= window(model):
                reported[call.model] += (call.prompt_tokens or 0) + PRIOR_TOKENS
                counted[call.model] += call.counted_tokens + PRIOR_TOKENS
        ratio = max((reported[id_] / counted[id_] for id_ in counted), default=1.0)
        return min(max(ratio, 1.0), MOST_CALIBRATION)


def _clamped(tokens: float, bounds: tuple[int, int]) -> int:
    return min(max(int(tokens), bounds[0]), bounds[1])
