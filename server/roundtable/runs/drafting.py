"""Makes a run of a request. Roles, files and decisions are copied in, as they stand now."""

from roundtable.accounts.caller import Caller
from roundtable.chats.service import OwnedChat, require_length
from roundtable.context.agendas import require_offered
from roundtable.context.service import attached
from roundtable.council.seating import seat_models
from roundtable.errors import InvalidRequest
from roundtable.presets.roster import Roster
from roundtable.protocols.registry import PROTOCOLS
from roundtable.storage.columns import new_id, now
from roundtable_schemas.decisions import Decision
from roundtable_schemas.models import ModelList
from roundtable_schemas.problems import FieldError
from roundtable_schemas.runs import NewRun, Run


def require_allowed(caller: Caller, owned: OwnedChat, new: NewRun) -> None:
    if new.web_search or new.attachment_ids or new.prior_art_ids:
        caller.require_user("use search, attachments or earlier decisions")
    chars = len(new.question) + len(owned.chat.context_note)
    require_length("question", chars, saved=owned.chat.saved)


async def drafted(
    caller: Caller, owned: OwnedChat, new: NewRun, roster: Roster, offered: ModelList
) -> Run:
    if new.protocol not in PROTOCOLS:
        message = f"must be one of: {', '.join(PROTOCOLS)}."
        raise InvalidRequest(FieldError(field="protocol", message=message))
    lineup = roster.lineup(new, offered.default_seats)
    require_offered(lineup.models, offered)
    # A chat gets its title with its first run, at the latest.
    earlier = await owned.stores.runs.seats_of_chat(owned.chat.id) if owned.chat.title else []
    return Run(
        **new.model_dump(include={"question", "web_search", "pause", "origin", "protocol"}),
        id=new_id(),
        chat_id=owned.chat.id,
        mode=owned.chat.mode,
        rounds=lineup.rounds,
        template=lineup.template,
        attachments=await attached(owned, new.attachment_ids),
        prior_art=await _prior_art(caller, owned, new.prior_art_ids),
        seats=seat_models(lineup.models, owned.chat.mode, lineup.roles, earlier),
        created_at=now(),
    )


def asks_for(new: NewRun, run: Run, roster: Roster) -> bool:
    """Whether `run` could have come of this request. The default seats may have changed since."""
    lineup = roster.lineup(new, [seat.model for seat in run.seats])
    asked = zip(lineup.models, lineup.roles, strict=True)
    seats = [(seat.model, seat.role) for seat in run.seats]
    wanted, had = (
        sorted((model if new.models else "", role.id if role else "") for model, role in each)
        for each in (asked, seats)
    )
    return (
        (wanted, new.protocol) == (had, run.protocol)
        and (new.question, new.web_search, new.pause) == (run.question, run.web_search, run.pause)
        and (lineup.rounds, new.template) == (run.rounds, run.template and run.template.id)
        and {*new.attachment_ids} == {attachment.id for attachment in run.attachments}
        and {*new.prior_art_ids} == {decision.id for decision in run.prior_art}
    )


async def _prior_art(caller: Caller, owned: OwnedChat, ids: list[str]) -> list[Decision]:
    if not (ids and caller.user):
        return []
    known = {each.id: each for each in await owned.stores.decisions.among(caller.user.id, ids)}
    if missing := [id_ for id_ in ids if id_ not in known]:
        message = f"“{missing[0]}” is not a decision of yours, or has been superseded or deleted."
        error = FieldError(field="prior_art_ids", message=message)
        raise InvalidRequest(error, code="UNKNOWN_DECISION")
    return [known[id_] for id_ in dict.fromkeys(ids)]
