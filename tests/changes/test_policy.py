import hashlib

import pytest

from roundtable.changes.policy import MAX_POLICY_BYTES, read_policy
from roundtable.errors import Refusal
from roundtable_schemas.changes import Policy

WHOLE = """
checks = ["ruff check", "pytest -q"]

[approvals]
high = 3

[sandbox]
toolchain = [".venv", "~/.cargo", "/opt/go"]
env = { PYTHONPATH = "{tree}/src" }
timeout_seconds = 60
memory_mb = 512
"""


def test_without_a_file_nothing_is_tested_and_the_defaults_hold():
    assert read_policy(None).summary() == Policy()
    assert read_policy(b"").summary() == Policy(sha256=hashlib.sha256(b"").hexdigest())


@pytest.mark.parametrize("data", [WHOLE.encode(), WHOLE.replace("\n", "\r\n").encode("utf-8-sig")])
def test_a_policy_is_named_by_its_bytes_however_an_editor_saved_it(data):
    policy = read_policy(data)

    assert policy.summary() == Policy(
        sha256=hashlib.sha256(data).hexdigest(),
        checks=["ruff check", "pytest -q"],
        approvals={"low": 1, "medium": 1, "high": 3},
        toolchain=[".venv", "~/.cargo", "/opt/go"],
    )
    assert (policy.sandbox.timeout_seconds, policy.sandbox.memory_mb) == (60, 512)


@pytest.mark.parametrize(
    ("given", "needed"),
    [("low = 3", [3, 3, 3]), ("medium = 2", [1, 2, 2]), ("high = 1", [1, 1, 1])],
)
def test_a_level_that_is_left_out_follows_the_one_below(given, needed):
    approvals = read_policy(f"[approvals]\n{given}".encode()).summary().approvals

    assert [approvals.low, approvals.medium, approvals.high] == needed


FAULTS = {
    b'\xef\xbb\xbf# A note\r\n\r\nchekcs = ["x"]\r\nchecks = []\r\n': "line 3: chekcs",
    b'checks = "pytest"': "line 1: checks: Input should be a valid list",
    b'checks = ["x", " "]': "line 1: checks.1",
    b'checks = ["a\\u0000"]': "NUL",
    b"checks = [" + b'"x",' * 21 + b"]": "at most 20",
    b'_sha256 = "0"': "line 1: _sha256",
    b"[approvals]\nlow = 0": "line 2: approvals.low",
    b"[approvals]\nlow = true": "line 2: approvals.low",
    b'[approvals]\nlow = "2"': "line 2: approvals.low",
    b"[approvals]\nhigh = 6": "line 2: approvals.high",
    b"[approvals]\nlow = 3\nhigh = 2": "line 3: approvals.high: must be at least 3",
    b"[sandbox]\nnetwork = true": "line 2: sandbox.network",
    b'[sandbox]\ntoolchain = ["../x"]': "line 2: sandbox.toolchain.0",
    b'[sandbox]\ntoolchain = ["~ann/x"]': "another user",
    b'[sandbox]\ntoolchain = ["x"]\nwrapper = ["y"]': "line 2: sandbox.toolchain: has no effect",
    b'[sandbox.env]\nA = "1"\n"B=" = "2"': "line 3: sandbox.env.B=",
    b"[sandbox]\ntimeout_seconds = 0": "line 2: sandbox.timeout_seconds",
    b"[sandbox]\nmemory_mb = 1.5": "line 2: sandbox.memory_mb",
    b"\nchecks = x": "not valid TOML: Invalid value (at line 2",
    b"checks = " + b"[" * 5_000: "not valid TOML",
    b"checks = " + b"9" * 5_000: "not valid TOML",
    b"\n# caf\xe9": "line 2: not UTF-8",
    b"#" * (MAX_POLICY_BYTES + 1): "at most 16,000 bytes",
    b"\n" * 301: "300 lines",
}


@pytest.mark.parametrize(("data", "words"), FAULTS.items(), ids=FAULTS.values())
def test_a_fault_is_refused_with_its_key_and_line(data, words):
    with pytest.raises(Refusal) as refused:
        read_policy(data)

    assert (refused.value.status, refused.value.code) == (422, "POLICY_INVALID")
    assert refused.value.detail.startswith(".roundtable/policy.toml")
    assert words in refused.value.detail
