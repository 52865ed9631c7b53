import json
from pathlib import Path

from click.testing import CliRunner

from benchmarks import support_check
from tests.scripted.gateway import judged


def test_the_checkers_score_counts_each_kind_of_mistake(gateway):
    labels = {"one": True, "two": True, "wrong": True, "skip": True, "half": False, "six": False}
    rows = [{"claim": c, "evidence": f"It is {c}.", "supported": s} for c, s in labels.items()]
    Path("rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    gateway.on(lambda asked: judged(asked, unsupported="wrong", partial="half", skipped="skip"))

    result = CliRunner().invoke(support_check.main, ["rows.jsonl", "--per-call", "4"])

    assert "Checker beta\n  balanced accuracy: 50.0%" in result.stdout
    assert "wrongly rejected: 25.0%" in result.stdout
    assert [len(asked.claims) for asked in gateway.asked] == [4, 2]
