import json
from pathlib import Path

from click.testing import CliRunner

from benchmarks import caching, replay, support_check
from tests.scripted.gateway import delta, frame, judged


def test_the_checkers_score_counts_each_kind_of_mistake(gateway):
    labels = {"one": True, "two": True, "wrong": True, "skip": True, "half": False, "six": False}
    rows = [{"claim": c, "evidence": f"It is {c}.", "supported": s} for c, s in labels.items()]
    Path("rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    gateway.on(lambda asked: judged(asked, unsupported="wrong", partial="half", skipped="skip"))

    result = CliRunner().invoke(support_check.main, ["rows.jsonl", "--per-call", "4"])

    assert "Checker beta\n  balanced accuracy: 50.0%" in result.stdout
    assert "wrongly rejected: 25.0%" in result.stdout
    assert sorted(len(asked.claims) for asked in gateway.asked) == [2, 4]


def test_the_replay_lists_what_the_gateway_reads_otherwise_than_the_recording_says():
    def row(body, status=200, content_type="text/event-stream"):
        fields = {"provider": "acme", "path": "/chat/completions", "content_type": content_type}
        return json.dumps({**fields, "status": status, "body": body})

    whole = delta(content="Yes.") + delta("stop")
    unknown_cost = frame({"usage": {"total_tokens": 3, "prompt_tokens": 3, "bill": {"usd": 2}}})
    refusal = row('{"error": {"message": "No credit."}}', 402, "application/json")
    rows = [row(whole.decode()), refusal, row((whole + unknown_cost).decode())]
    Path("replies.jsonl").write_text("\n".join(rows))

    result = CliRunner().invoke(replay.main, ["replies.jsonl"])

    assert result.stdout == "Line 3 (acme), cost: 2, read as None\n1 of 3 replies misread.\n"
    assert result.exit_code == 1


def test_a_replayed_cache_serves_only_long_prefixes_that_the_same_model_stored_before():
    def request(model, *texts, marked=(), **fields):
        mark = {"cache_control": {"type": "ephemeral"}}
        blocks = [{"text": text, **(mark if text in marked else {})} for text in texts]
        return {"model": model, "messages": [{"content": blocks}], **fields}

    short, file, turn = "s" * 512, "f" * 4_096, "t" * 1_024
    requests = [
        request("alpha", short, file, marked=[short, file]),
        request("alpha", short, file, turn, marked=[file, turn]),
        request("alpha", short, turn, marked=[short]),
        request("beta", short, file),
        request("alpha", short, file, response_format={"type": "json_object"}),
    ]

    automatic, marked = caching.automatic_cache(requests), caching.marked_cache(requests)

    assert (automatic.read, automatic.written) == (1_152, 0)
    assert (marked.read, marked.written) == (1_152, 1_408)
