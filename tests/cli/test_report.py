import re

import pytest

from roundtable.cli.report import print_report
from tests.exports.records import STUDY, TALLY, sourced_run
from tests.exports.samples import assert_in_order, squeezed
from tests.scripted.gateway import Say

CONCLUSION = r"""2*3*4 = 24 in array\[0\], at $O(n \log n)$ for $5 and $10.

$$
a_1 * b_1
$$

| Plan |
|---|
| one<br>two |

It is **very imp"""


def test_a_terminal_shows_a_conclusion_as_it_was_meant(roundtable, gateway, monkeypatch):
    gateway.on(Say(CONCLUSION, finish="length"), kind="conclusion")
    monkeypatch.setattr("roundtable.cli.report.is_piped", lambda: False)

    result = roundtable("ask", "Which?", "--mode", "regular")

    lines = [line.strip() for line in result.stdout.splitlines()]
    assert r"2*3*4 = 24 in array[0], at O(n \log n) for $5 and $10." in lines
    assert {"a_1 * b_1", "one", "two", "It is very imp"} <= set(lines)
    assert "The conclusion is incomplete." in result.stderr


@pytest.mark.parametrize("piped", [True, False])
def test_a_brief_reads_as_on_the_page(capsys, monkeypatch, piped):
    monkeypatch.setattr("roundtable.cli.report.is_piped", lambda: piped)

    print_report(sourced_run())

    text = squeezed(capsys.readouterr().out)
    assert_in_order(
        text,
        *("Seat A (alpha) misreported a source", "T1.3 “Revenue rose", "S2.4 “Revenue rose"),
        *("Answer • Buy it, run migrate, and pay c = 40n.", "A ● C ● D ◑ Rests on S1.1-2"),
        *("T1.1 “Buy it.”", TALLY, "● for it", "Conditions and risks", f"the pilot <{STUDY}>"),
        *("Open disagreements", "A ◁ C − D ▷ Rests on the seats' own knowledge", "Corrections"),
        *("Agreements", "“Option: Vendor · Cost: $480 [S3]”", "Rejected", "in 61 companies."),
        *("T1.3", "S2.4 “Revenue rose 1.4% across the 23", "Unsourced figure."),
        *("Sources", "S1 proposal.pdf", "S1.1 “Item: Seat · Price: $40” (row 7)", STUDY),
    )
    assert not re.search(r"[A-Z]{2}_[A-Z]|UNSUPPORTED|`|\]\(", text)


def test_a_conclusion_is_followed_by_the_sources_that_it_cites(capsys):
    conclusion = "It costs $480 [S3], they say [S8.1]. `[S2.4]` is code."

    print_report(sourced_run(mode="regular", brief=None, conclusion=conclusion))

    text = capsys.readouterr().out
    assert "never shown: S8.1\n\nSources\nS3 Totals · Calculation\n  S3.1 “40 * 12 = 480”" in text
    assert "The pilot" not in text
