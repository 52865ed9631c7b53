"""Derives from the turns which seats back or challenge a claim, and what the brief leaves out."""

from collections.abc import Iterable, Iterator, Sequence

from roundtable.provenance.rules_1.briefs import BriefItem, Omission, Voice, Voices
from roundtable.provenance.rules_1.inputs import Point, Turn, quote

_Said = tuple[str, str]
"""A seat, and one of its passages."""


def voices(item: BriefItem, turns: Sequence[Turn]) -> Voices:
    by_id = {turn.id: turn for turn in turns}
    cited = {citation.passage_id: by_id[citation.turn_id] for citation in item.citations}
    challenges = [(turn, point) for turn, point in _points(turns) if point.stance == "challenge"]
    against = [(turn.seat, point.passage_id) for turn, point in challenges if point.target in cited]
    no_voice = {passage_id for _, passage_id in against}
    if item.section == "agreement":
        no_voice = {point.passage_id for _, point in challenges}
    elif item.section != "disagreement":
        # A claim that cites a passage and its challenge may side with either, so neither counts.
        no_voice |= {point.target for _, point in challenges if point.passage_id in cited}
    sources = {id_: turn for id_, turn in cited.items() if id_ not in no_voice}

    alone = [(turn.seat, id_) for id_, turn in sources.items() if turn.round == 0]
    later = [(turn.seat, id_) for id_, turn in sources.items() if turn.round > 0]
    later += [
        (turn.seat, own)
        for turn, own, target in _endorsements(turns)
        if target in sources and sources[target].seat != turn.seat
    ]
    independent = {seat for seat, _ in alone}
    return Voices(
        alone=_by_seat(alone),
        after_debate=_by_seat(said for said in later if said[0] not in independent),
        challenged=_by_seat(against),
        changed_mind=_by_seat(_changes_of_mind(sources, turns)),
    )


def omissions(items: Sequence[BriefItem], turns: Sequence[Turn]) -> list[Omission]:
    """Each challenge that no claim cites, then each seat that spoke and is never cited."""
    citations = [citation for item in items for citation in item.citations]
    passages = {citation.passage_id for citation in citations}
    turn_ids = {citation.turn_id for citation in citations}
    unheard = [
        Omission(
            seat=turn.seat,
            passage_id=point.passage_id,
            target=point.target,
            quote=next(quote(turn, each) for each in turn.passages if each.id == point.passage_id),
        )
        for turn, point in _points(turns)
        if point.stance == "challenge" and point.passage_id not in passages
    ]
    spoke = {turn.seat for turn in turns if turn.status == "completed"}
    heard = {turn.seat for turn in turns if turn.id in turn_ids}
    return unheard + [Omission(seat=seat) for seat in sorted(spoke - heard)]


def _points(turns: Sequence[Turn]) -> Iterator[tuple[Turn, Point]]:
    for turn in turns:
        if turn.status == "completed" and turn.critique:
            yield from ((turn, point) for point in turn.critique.points)


def _endorsements(turns: Sequence[Turn]) -> Iterator[tuple[Turn, str, str]]:
    """A turn, its passage that endorses, and the passage that is endorsed."""
    for turn, point in _points(turns):
        if point.stance == "agree":
            yield turn, point.passage_id, point.target
    for turn in turns:
        if turn.status == "completed" and (critique := turn.critique) and critique.position:
            # A seat that was moved by a passage and also challenges it does not endorse it.
            disputed = {point.target for point in critique.points if point.stance == "challenge"}
            for target in critique.moved_by:
                if target not in disputed:
                    yield turn, turn.passages[-1].id, target


def _changes_of_mind(sources: dict[str, Turn], turns: Sequence[Turn]) -> Iterator[_Said]:
    """New positions that an uncited passage moved a cited seat to, after its last cited round."""
    for turn in turns:
        cited_in = [source.round for source in sources.values() if source.seat == turn.seat]
        critique = turn.critique if turn.status == "completed" else None
        moved_away = critique and critique.position and set(critique.moved_by) - sources.keys()
        if moved_away and cited_in and turn.round > max(cited_in):
            yield turn.seat, turn.passages[-1].id


def _by_seat(said: Iterable[_Said]) -> list[Voice]:
    passages: dict[str, list[str]] = {}
    for seat, passage_id in dict.fromkeys(said):
        passages.setdefault(seat, []).append(passage_id)
    return [Voice(seat=seat, passage_ids=passages[seat]) for seat in sorted(passages)]
