"""The JSON schemas of structured replies, within what OpenAI's strict mode accepts."""

from collections.abc import Sequence
from typing import Any, get_args

from roundtable.calls import Shape
from roundtable.protocols.steps import Step
from roundtable.provenance.rules_2.claims import SECTIONS
from roundtable_schemas.briefs import FirstStance, LastStance, Section, Severity
from roundtable_schemas.models import Model
from roundtable_schemas.turns import Stance, Turn

Schema = dict[str, Any]

MAX_ENUM_IDS = 240
"""Strict mode allows 1,000 values in a schema, and limits their total length beyond 250."""

SMALL_POSITION_KEY = "my_answer_to_the_question"
"""Asked for a "position", a small model writes "agree", or its own label."""

# Any full stop but a decimal point ends the sentence: a model uses every other way on to ramble.
# The ID of a source's passage has one too, and a sentence may cite several.
# With no digit or "_" at the start, it cannot begin by counting IDs or repeating the key.
_ENDS = ".!?。！？।"
_WORDS = rf'[^"\\\n{_ENDS}]*'
_ONE_SENTENCE = rf'^[^"\\\n{_ENDS}_0-9]{{6}}{_WORDS}([0-9][.][0-9]{_WORDS}){{0,8}}[{_ENDS}]$'


def turn_shape(step: Step, model: Model) -> Shape | None:
    small = model.small
    match step.output:
        case "critique" | "revision":
            # Providers put the schema in front of the messages, where a list of IDs that grows
            # each round would void their cache. The reader checks every ID anyway.
            lists_ids = small or model.cache_read_usd_per_1m is None
            peers = [turn for turn in step.sees if lists_ids and turn.seat != step.actor]
            return critique_shape(peers, small=small)
        case "questions":
            return questions_shape(small=small)
        case "plan":
            return plan_shape()
        case "review":
            return review_shape(small=small)
    return None


def critique_shape(peer_turns: Sequence[Turn], *, small: bool) -> Shape:
    passage = _passage_id(peer_turns)
    point = _object(stance=_one_of(get_args(Stance)), target=passage, text=_text(small))
    schema = _object(
        refrain={"type": "boolean"},
        points=_list(point, (0, 2) if small else None),
        **{SMALL_POSITION_KEY if small else "position": _text(small)},
        moved_by=_list(passage, (0, 1) if small else None),
    )
    return Shape("critique", schema)


def brief_shape(turns: Sequence[Turn], *, small: bool, findings: bool = False) -> Shape:
    # `cites` comes before `text`, so that a model writes from what it has just pointed at.
    item = _object(
        section=_one_of(get_args(Section) if small else SECTIONS),
        cites=_list(_passage_id(turns), (1, 2) if small else None),
        text=_text(small),
        **({"severity": _one_of((*get_args(Severity), "none"))} if findings else {}),
    )
    return Shape("brief", _object(items=_list(item, (1, 3) if small else None)))


def support_shape(claims: int, *, small: bool, sources: bool) -> Shape:
    conflicts = {"conflicts_with": _ids()} if sources and not small else {}
    misreport = _object(passage={"type": "string"}, reason=_text(small), **conflicts)
    misreports = {"misreports": _list(misreport, None)} if conflicts else {}
    # `reason` comes before `verdict`, so that a model decides after it has compared.
    verdict = _object(
        item={"type": "integer", "enum": list(range(1, claims + 1))}
        if small
        else {"type": "integer"},
        reason=_text(small),
        **conflicts,
        verdict=_one_of(("supported", "partial", "unsupported")),
    )
    verdicts = _list(verdict, (claims, claims) if small else None)
    return Shape("support", _object(**misreports, verdicts=verdicts))


def standing_shape() -> Shape:
    text, number = {"type": "string"}, {"type": "integer"}
    answer = _object(seat=text, passages=_ids(), first=text, last=text, moved_by=_ids())
    stance = _object(
        seat=text,
        passages=_ids(),
        first=_one_of(get_args(FirstStance)),
        last=_one_of(get_args(LastStance)),
    )
    schema = _object(
        tally=_list(answer, None),
        standing=_list(_object(item=number, seats=_list(stance, None)), None),
        closed=_list(_object(challenge=text, passages=_ids(), item=number), None),
    )
    return Shape("standing", schema)


def questions_shape(*, small: bool) -> Shape:
    return Shape("questions", _object(questions=_list(_text(small), (0, 2) if small else None)))


def selection_shape(*, small: bool) -> Shape:
    return Shape("selection", _object(keep=_list({"type": "integer"}, (1, 3) if small else None)))


def judgement_shape() -> Shape:
    verdict = _one_of(("differ", "settled", "nothing_new"))
    return Shape("judgement", _object(passages=_ids(), reason={"type": "string"}, verdict=verdict))


def plan_shape() -> Shape:
    text = {"type": "string"}
    task = _object(
        title=text,
        instructions=text,
        paths=_list(text, None),
        waits_for=_list({"type": "integer"}, None),
        done_when=text,
    )
    return Shape("plan", _object(summary=text, tasks=_list(task, None)))


def review_shape(*, small: bool) -> Shape:
    finding = _object(severity=_one_of(get_args(Severity)), cites=_ids(), text=_text(small))
    # `findings` comes before `verdict`, so that a model decides after it has looked.
    schema = _object(
        findings=_list(finding, (0, 3) if small else None),
        verdict=_one_of(("approve", "request_changes", "veto")),
    )
    return Shape("review", schema)


def _ids() -> Schema:
    return _list({"type": "string"}, None)


def _passage_id(turns: Sequence[Turn]) -> Schema:
    ids = [passage.id for turn in turns for passage in turn.passages]
    return _one_of(ids) if 0 < len(ids) <= MAX_ENUM_IDS else {"type": "string"}


def _text(small: bool) -> Schema:
    # Small models repeat themselves to the end of their tokens, and `maxLength` cuts mid-word.
    return {"type": "string", "pattern": _ONE_SENTENCE} if small else {"type": "string"}


def _one_of(values: Sequence[str]) -> Schema:
    return {"type": "string", "enum": list(values)}


def _list(item: Schema, bounds: tuple[int, int] | None) -> Schema:
    # Small models never close an unbounded list; some hosted ones refuse a bounded one.
    limits = {"minItems": bounds[0], "maxItems": bounds[1]} if bounds else {}
    return {"type": "array", "items": item, **limits}


def _object(**fields: Schema) -> Schema:
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }
