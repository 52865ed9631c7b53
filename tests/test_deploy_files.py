"""No test builds the image, so these hold its files to the product and to each other."""

import math
import re
import tomllib
from pathlib import Path

from roundtable.cli import main
from roundtable.projects.routes import upload_project
from roundtable.settings import Settings
from roundtable_schemas import limits

ROOT = Path(__file__).parents[1]
DOCKERFILE, COMPOSE, EXAMPLE, NGINX = (
    (ROOT / name).read_text("utf-8")
    for name in ("Dockerfile", "docker-compose.yml", "deploy/example.env", "deploy/nginx.conf")
)


def test_only_settings_that_exist_are_named():
    named = set(re.findall(r"ROUNDTABLE_\w+|\w+_API_KEY", DOCKERFILE + COMPOSE + EXAMPLE))

    assert named <= set(map(Settings.variable, Settings.model_fields))


def test_no_secret_has_a_default():
    secret = r"\w*(?:PASSWORD|KEY|TOKEN)"

    assert set(re.findall(rf"\$\{{({secret})(..)", COMPOSE)) == {
        ("POSTGRES_PASSWORD", ":?"),
        ("ROUNDTABLE_SECRET_KEY", ":?"),
    }
    assert re.findall(rf"{secret}(?:=\S|: [^$])", DOCKERFILE + COMPOSE + EXAMPLE) == []


def test_ports_are_published_on_loopback():
    ports = re.findall(r"ports:(.*)", COMPOSE)

    assert ports
    assert all(re.fullmatch(r' \["\$\{\w+:-127\.0\.0\.1:\d+\}:\d+"\]', each) for each in ports)


def test_the_proxy_and_the_replicas_know_each_others_addresses():
    *replicas, proxy = re.findall(r"ipv4_address: ([\d.]+)", COMPOSE)

    assert re.findall(r"server ([\d.]+):8000", NGINX) == replicas
    assert f"ROUNDTABLE_TRUSTED_PROXIES: {proxy}," in COMPOSE


def test_the_proxy_has_the_servers_limits():
    directives = dict(re.findall(r"^ *(\w*client_\w+) (.+);", NGINX, re.M))

    assert directives.items() >= {
        ("client_max_body_size", f"{math.ceil(upload_project.request_max_body_size / 2**20)}m"),
        ("large_client_header_buffers", f"4 {limits.MAX_HEAD_BYTES / 2**10:g}k"),
        ("client_header_timeout", f"{limits.MAX_HEAD_SECONDS}s"),
        ("client_body_timeout", f"{limits.MAX_BODY_LAG_SECONDS}s"),
    }


def test_the_build_context_holds_what_the_wheel_is_made_of():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    packaged = project["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]
    admitted = re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text("utf-8"), re.M)

    assert {Path(each).parts[0] for each in [*packaged, project["project"]["readme"]]} <= {
        *admitted
    }


def test_the_image_has_the_programs_that_a_change_runs():
    installed = re.search(r"apt-get install (.+)", DOCKERFILE)[1].split()

    assert {"git", "bubblewrap"} <= {*installed}


def test_the_worker_runs_a_real_command_and_nothing_keeps_it_from_being_scaled():
    worker = re.search(r"^  worker:\n((?:    .*\n)+)", COMPOSE, re.M)[1]

    assert re.search(r"command: \[(\w+)\]", worker)[1] in main.commands
    assert not re.search("ports|ipv4_address|container_name", worker)
