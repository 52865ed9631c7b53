"""The manual says what the product does."""

import re
import tomllib
from pathlib import Path

from roundtable.config import Config
from roundtable.gateway.failures import _WORDING
from roundtable.settings import Settings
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


def test_the_example_config_is_valid():
    [example] = re.findall(
        r"```toml\n(.*?)```", (ROOT / "docs/providers.md").read_text("utf-8"), re.S
    )

    assert Config.model_validate(tomllib.loads(example)).providers


def test_links_lead_somewhere():
    links = [
        (page, target)
        for page in PAGES
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    ]

    assert links
    assert [(page.name, to) for page, to in links if not (page.parent / to).exists()] == []
