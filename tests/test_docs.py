"""The manual says what the product does."""

import re
from pathlib import Path

from roundtable.config import load_config
from roundtable.gateway.failures import _WORDING
from roundtable.presets.roster import Roster
from roundtable.settings import Settings, load_settings
from roundtable.web.openapi import document
from roundtable_schemas.events import EVENT

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def missing_from(page, names):
    text = (ROOT / page).read_text("utf-8")
    return [name for name in names if not re.search(rf"(?<![\w.]){re.escape(name)}(?![\w/])", text)]


def test_every_setting_is_in_setup():
    assert missing_from("setup.md", map(Settings.variable, Settings.model_fields)) == []


def test_every_route_and_event_is_in_the_api_page():
    paths = [
        re.sub(r"\{\w+_id\}", "{id}", path.removeprefix("/api/v1")) for path in document()["paths"]
    ]
    events = EVENT.json_schema()["discriminator"]["mapping"]

    assert missing_from("docs/api.md", [*paths, *events]) == []


def test_every_way_a_call_fails_is_in_the_providers_page():
    assert missing_from("docs/providers.md", _WORDING) == []


def test_the_example_config_is_valid_and_all_roles_and_templates_are_listed():
    pages = [(ROOT / f"docs/{name}.md").read_text("utf-8") for name in ("providers", "deciding")]
    built_in = Roster(load_settings())
    Path("roundtable.toml").write_text(
        "".join(re.findall(r"```toml\n(.*?)```", "".join(pages), re.S))
    )

    assert load_config(load_settings()).providers
    assert Roster(load_settings()).templates.keys() > built_in.templates.keys()
    assert missing_from("docs/deciding.md", [*built_in.roles, *built_in.templates]) == []


def anchors(page):
    """As GitHub makes them of the headings."""
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)
    headings = re.findall(r"^#+ (.*)", prose, re.M)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_links_lead_to_a_file_and_a_heading_that_exist():
    links = [
        (page.name, page.parent / (path or page.name), anchor)
        for page in PAGES
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8"))
    ]

    assert links
    assert [
        (name, target.name, anchor)
        for name, target, anchor in links
        if not target.exists() or (anchor and anchor not in anchors(target))
    ] == []
