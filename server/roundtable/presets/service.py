"""The councils that a user has saved."""

from sqlmodel import delete, func, select

from roundtable.accounts.caller import Caller
from roundtable.context.agendas import Agendas, require_offered
from roundtable.errors import Conflict, NotFound
from roundtable.presets.roster import Roster
from roundtable.storage.columns import is_id, new_id, now
from roundtable.storage.database import Database
from roundtable.storage.locking import lock_account
from roundtable.storage.tables import PresetRow
from roundtable_schemas import limits
from roundtable_schemas.presets import Preset
from roundtable_schemas.runs import NewPreset


class Presets:
    def __init__(self, database: Database, roster: Roster, agendas: Agendas) -> None:
        self._database = database
        self._roster = roster
        self._agendas = agendas

    async def of(self, caller: Caller) -> list[Preset]:
        query = select(PresetRow.data).filter_by(owner_id=caller.require_user("keep presets").id)
        async with self._database.read() as session:
            presets = [*map(Preset.model_validate_json, await session.exec(query))]
        return sorted(presets, key=lambda preset: preset.name.casefold())

    async def save(self, caller: Caller, new: NewPreset) -> Preset:
        owner_id = caller.require_user("keep presets").id
        offered = await self._agendas.offered(caller.audience)
        lineup = self._roster.lineup(new, offered.default_seats)
        require_offered(lineup.models, offered)
        preset = Preset(
            **new.model_dump(
                include={
                    "template",
                    "web_search",
                    "pause",
                    "until_settled",
                    "may_ask",
                    "max_cost_usd",
                }
            ),
            id=new_id(),
            name=" ".join(new.name.split()),
            created_at=now(),
            models=lineup.models,
            roles=[role.id if role else None for role in lineup.roles],
            protocol=lineup.protocol,
            rounds=lineup.rounds,
        )
        named = {"owner_id": owner_id, "name": preset.name}
        count = select(func.count()).select_from(PresetRow).filter_by(owner_id=owner_id)
        async with self._database.write() as session:
            await lock_account(session, owner_id)
            await session.exec(delete(PresetRow).filter_by(**named))
            if (await session.exec(count)).one() >= limits.MAX_PRESETS:
                message = f"You may keep {limits.MAX_PRESETS} presets. Delete one first."
                raise Conflict(message, code="TOO_MANY_PRESETS")
            session.add(PresetRow(id=preset.id, data=preset.model_dump_json(), **named))
        return preset

    async def delete(self, caller: Caller, preset_id: str) -> None:
        owner_id = caller.require_user("keep presets").id
        theirs = delete(PresetRow).filter_by(id=preset_id, owner_id=owner_id)
        async with self._database.write() as session:
            if not (is_id(preset_id) and (await session.exec(theirs)).rowcount):
                raise NotFound("preset")
