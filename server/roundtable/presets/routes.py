from litestar import delete, get, post
from litestar.di import NamedDependency
from litestar.params import FromPath, JSONBody

from roundtable.accounts.caller import Caller
from roundtable.presets.roster import Roster
from roundtable.presets.service import Presets
from roundtable_schemas.presets import Preset, PresetList, RoleList, TemplateList
from roundtable_schemas.runs import NewPreset


@get("/roles", operation_id="list_roles", tags=["presets"])
async def list_roles(roster: NamedDependency[Roster]) -> RoleList:
    """The roles that a seat may take."""
    return RoleList(items=[*roster.roles.values()])


@get("/templates", operation_id="list_templates", tags=["presets"])
async def list_templates(roster: NamedDependency[Roster]) -> TemplateList:
    """The templates, each of which sets roles, rounds and the organizer's focus."""
    return TemplateList(items=[*roster.templates.values()])


@get("/presets", operation_id="list_presets", tags=["presets"])
async def list_presets(
    caller: NamedDependency[Caller], presets: NamedDependency[Presets]
) -> PresetList:
    """The councils that the caller has saved."""
    return PresetList(items=await presets.of(caller))


@post("/presets", operation_id="save_preset", tags=["presets"])
async def save_preset(
    data: JSONBody[NewPreset], caller: NamedDependency[Caller], presets: NamedDependency[Presets]
) -> Preset:
    """Save a council under a name, in place of any that has it."""
    return await presets.save(caller, data)


@delete("/presets/{preset_id:str}", operation_id="delete_preset", tags=["presets"])
async def delete_preset(
    preset_id: FromPath[str], caller: NamedDependency[Caller], presets: NamedDependency[Presets]
) -> None:
    """Delete a preset. The runs that used it stay as they are."""
    await presets.delete(caller, preset_id)


routes = [list_roles, list_templates, list_presets, save_preset, delete_preset]
