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
