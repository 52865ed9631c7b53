"""Makes a run of a request. Roles, files and decisions are copied in, as they stand now."""

from dataclasses import replace
from typing import Any

from roundtable.accounts.caller import Caller
from roundtable.chats.service import OwnedChat, require_length
from roundtable.context.agendas import require_offered
from roundtable.context.earlier import run_with_turn
from roundtable.context.service import attached
from roundtable.council.seating import seat_models
from roundtable.errors import InvalidRequest
from roundtable.presets.roster import Lineup, Roster
from roundtable.protocols.change import CHANGE
from roundtable.runs.change_drafting import asks_for_change, drafted_change
from roundtable.storage.columns import new_id, now
from roundtable.storage.decisions import DecisionStore
from roundtable_schemas.decisions import Decision
from roundtable_schemas.models import ModelList
from roundtable_schemas.problems import FieldError
from roundtable_schemas.runs import Mode, NewRun, Run, Seat


def require_allowed(caller: Caller, owned: OwnedChat | None, new: NewRun) -> None:
    if new.web_search or new.attachment_ids or new.prior_art_ids:
        caller.require_user("use search, attachments or earlier decisions")
    chars = len(new.question) + (len(owned.chat.context_note) if owned else 0)
    require_length("question", chars, saved=caller.user is not None)


async def drafted(
    caller: Caller,
    owned: OwnedChat | None,
    mode: Mode,
    new: NewRun,
    roster: Roster,
    decisions: DecisionStore,
    offered: ModelList,
) -> Run:
    """With no chat, it is the first run of a new one."""
    # A chat gets its title with its first run, at the latest.
    earlier = (
        await owned.stores.history.seatings(owned.chat.id) if owned and owned.chat.title else []
    )
    lineup = roster.lineup(_with_implied_protocol(new, earlier[-1:]), offered.default_seats)
    if new.about_turn is not None:
        seat = await _seat_of(owned, new.about_turn, lineup.protocol)
        lineup = replace(lineup, models=[seat.model], roles=[seat.role])
        holders = {each.label: each for seats in earlier for each in seats}
        # Where its model sits twice, this gets it the label that it had.
        if holders.get(seat.label) == seat:
            earlier.append([seat])
    require_offered(lineup.models, offered)
    seats = seat_models(lineup.models, mode, lineup.roles, earlier)
    leads = _in_the_order_asked(seats, lineup) if lineup.protocol != "debate" else []
    return Run(
        **_options(new, lineup),
        id=new_id(),
        chat_id=owned.chat.id if owned else "",
        mode=mode,
        origin=new.origin,
        template=lineup.template,
        attachments=await attached(owned, new.attachment_ids),
        project=owned.chat.project if owned else None,
        prior_art=await _prior_art(caller, decisions, new.prior_art_ids),
        seats=seats,
        leads=leads,
        change=drafted_change(new, lineup, leads, offered),
        created_at=now(),
    )


def asks_for(new: NewRun, run: Run, roster: Roster) -> bool:
    """Whether `run` could have come of this request. The default seats may have changed since."""
    by_label = {seat.label: seat for seat in run.seats}
    seats = [by_label[label] for label in run.leads or by_label]
    lineup = roster.lineup(_with_implied_protocol(new, [seats]), [seat.model for seat in seats])
    asked = zip(lineup.models, lineup.roles, strict=True)
    wanted, had = (
        [(model if new.models else "", role.id if role else "") for model, role in each]
        for each in (asked, [(seat.model, seat.role) for seat in seats])
    )
    same_seats = wanted == had if run.leads else sorted(wanted) == sorted(had)
    return (
        (same_seats or new.about_turn is not None)
        and all(getattr(run, name) == value for name, value in _options(new, lineup).items())
        and asks_for_change(new, run.change)
        and new.template == (run.template and run.template.id)
        and {*new.attachment_ids} == {attachment.id for attachment in run.attachments}
        and {*new.prior_art_ids} == {decision.id for decision in run.prior_art}
    )


def _options(new: NewRun, lineup: Lineup) -> dict[str, Any]:
    """An option that means nothing in the run's protocol is off in the run."""
    return {
        **new.model_dump(include={"question", "web_search", "max_cost_usd", "about_turn"}),
        "may_ask": new.may_ask and lineup.protocol != CHANGE,
        "protocol": lineup.protocol,
        "rounds": lineup.rounds,
        "pause": new.pause and lineup.protocol not in ("direct", CHANGE),
        "until_settled": new.until_settled and lineup.protocol == "debate",
    }


def _with_implied_protocol(new: NewRun, last: list[list[Seat]]) -> NewRun:
    """A released client knows no protocol, and follows up with the seats of the `last` run."""
    if new.patch is not None and "protocol" not in new.model_fields_set:
        return new.model_copy(update={"protocol": CHANGE})
    repeats_one_seat = [*map(len, last)] == [1] and len(new.models or ()) == 1
    is_implied = (new.about_turn is not None or repeats_one_seat) and (
        "protocol" not in new.model_fields_set
    )
    return new.model_copy(update={"protocol": "direct"}) if is_implied else new


def _in_the_order_asked(seats: list[Seat], lineup: Lineup) -> list[str]:
    left, labels = [*seats], []
    for place in zip(lineup.models, lineup.roles, strict=True):
        left.remove(seat := next(each for each in left if (each.model, each.role) == place))
        labels.append(seat.label)
    return labels


async def _seat_of(owned: OwnedChat | None, turn_id: str, protocol: str) -> Seat:
    if protocol != "direct":
        raise InvalidRequest(
            FieldError(field="about_turn", message="is only for the protocol direct.")
        )
    run = await run_with_turn(owned, turn_id) if owned else None
    if run is None:
        error = FieldError(field="about_turn", message=f"“{turn_id}” is not a turn of this chat.")
        raise InvalidRequest(error, code="UNKNOWN_TURN")
    label = next(turn.seat for turn in run.turns if turn.id == turn_id)
    return next(seat for seat in run.seats if seat.label == label)


async def _prior_art(caller: Caller, decisions: DecisionStore, ids: list[str]) -> list[Decision]:
    if not (ids and caller.user):
        return []
    known = {each.id: each for each in await decisions.among(caller.user.id, ids)}
    if missing := [id_ for id_ in ids if id_ not in known]:
        message = f"“{missing[0]}” is not a decision of yours, or has been superseded or deleted."
        error = FieldError(field="prior_art_ids", message=message)
        raise InvalidRequest(error, code="UNKNOWN_DECISION")
    return [known[id_] for id_ in dict.fromkeys(ids)]
