"""The rules cannot change by accident, whether in their own code or through what they use."""

import ast
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DIGESTS = {
    "rules_1": "5e6735bcdfb06179b7456b39480fce172a4fa177e8598f930f9aafd12926d42b",
    "rules_2": "e6005637224e3632d57b4190df15afdb2026694f19578ac307da55e0f3f3ab74",
    "rules_3": "038d8bf0bd8b52a8ccb31979c92ea08eb6b76aaec78db78947f0dfa6a81be7e1",
}


def sources_of(rules):
    paths = (ROOT / "server/roundtable/provenance" / rules).rglob("*.py")
    return {path.name: path.read_text("utf-8") for path in paths}


def syntax(node):
    """A tree as JSON, without docstrings. Unlike `ast.dump`, it is the same in every Python."""
    if isinstance(node, list):
        return [syntax(each) for each in node if not is_docstring(each)]
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.JoinedStr):
        # Some versions pad an f-string with empty pieces.
        return {"f-string": [each for each in syntax(node.values) if each != "''"]}
    if isinstance(node, ast.AST):
        # A field that a later version adds is empty in code that does not use it.
        fields = {name: syntax(value) for name, value in ast.iter_fields(node) if value}
        return {type(node).__name__: fields}
    return node


def is_docstring(node):
    is_bare_value = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_bare_value and isinstance(node.value.value, str)


def digest(sources):
    trees = {name: syntax(ast.parse(source)) for name, source in sources.items()}
    return hashlib.sha256(json.dumps(trees, sort_keys=True).encode()).hexdigest()


@pytest.mark.parametrize("rules", DIGESTS)
def test_the_code_of_the_rules_is_as_released(rules):
    assert digest(sources_of(rules)) == DIGESTS[rules], (
        f"The code in provenance/{rules}/ has changed, and signed bundles are verified with it. "
        "Undo the change, and make it in the next rules beside it. "
        'See "Changing the rules" in docs/audit.md.'
    )


def test_the_digest_covers_code_and_leaves_comments_and_layout_free():
    def of(source):
        return digest({"a.py": source})

    plain = of("LIMIT = f(0, 'a')")

    assert of('"""Why."""\nLIMIT = f(\n    0,  # Why.\n    "a",\n)\n"""Why."""') == plain
    for changed in ("f(1, 'a')", "f(False, 'a')", "f('0', 'a')", "f(0, '')", "g(0, 'a')"):
        assert of(f"LIMIT = {changed}") != plain


@pytest.mark.parametrize(
    ("rules", "ours", "others"),
    [
        ("rules_1", ["rules_1"], {"pydantic", "pydantic_core"}),
        ("rules_2", ["rules_1", "rules_2"], {"pydantic", "roundtable_schemas"}),
        ("rules_3", ["rules_1", "rules_2", "rules_3"], {"roundtable_schemas"}),
    ],
)
def test_the_rules_import_nothing_that_is_free_to_change(rules, ours, others):
    imported, frozen = set(), tuple(f"roundtable.provenance.{each}" for each in ours)
    for node in (
        each for source in sources_of(rules).values() for each in ast.walk(ast.parse(source))
    ):
        if isinstance(node, ast.Import):
            imported |= {each.name for each in node.names}
        elif isinstance(node, ast.ImportFrom):
            imported.add("." * node.level + (node.module or ""))

    outside = {name.partition(".")[0] for name in imported if not name.startswith(frozen)}

    assert outside - sys.stdlib_module_names == others


WITH_LATER_SCHEMAS = """
import json, sys
from roundtable.provenance.signing import Signer, result_hash
from roundtable.provenance.verification import verify
from roundtable_schemas.audits import Bundle

def faults(document):
    return [fault for check in verify(document) for fault in check.faults]

signer = Signer(bytes(32))
for path in sys.argv[1:]:
    old = json.load(open(path, "rb"))
    bundle = Bundle.model_validate(old | {"signer": signer.key})
    assert bundle.brief.items[0].added_later == bundle.turns[0].added_later == ["new"]
    new = signer.sign(bundle)

    assert faults(old) == faults(new) == [], (path, faults(old), faults(new))
    assert result_hash(bundle.brief) == new["digests"]["brief"] == old["digests"]["brief"], path

    # The new field cannot carry text into an old brief unnoticed.
    new["brief"]["added_later"] = ["forged"]
    assert any(fault.startswith("brief.added_later is not") for fault in faults(new)), path
"""


def test_a_field_added_to_the_schemas_changes_no_old_digest_or_bundle(tmp_path):
    schemas = tmp_path / "roundtable_schemas"
    shutil.copytree(ROOT / "shared_schemas/roundtable_schemas", schemas)
    for path in (schemas / "briefs.py", schemas / "turns.py"):
        added = r'\g<0>    added_later: list[str] = ["new"]\n'
        path.write_text(re.sub(r"(?m)^class .*:\n", added, path.read_text("utf-8")), "utf-8")
    bundles = [
        ROOT / f"tests/fixtures/audit-{name}.json"
        for name in ("a4d37ea", "rules-1", "rules-2", "rules-3")
    ]

    ran = subprocess.run(
        [sys.executable, "-c", WITH_LATER_SCHEMAS, *bundles],
        env=os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT / "server")])},
        capture_output=True,
        text=True,
    )

    assert ran.returncode == 0, ran.stderr
