import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from roundtable.provenance.rules_1.figures import figures_in, first_missing_figure


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        ("1,200 writes", "1200 writes"),
        ("1200 writes", "1.2k writes"),
        ("1.2K writes", "1,200 writes"),
        ("1 200 écritures", "1200 écritures"),
        ("1\u202f200 écritures", "1,200"),
        ("1.200,50 Euro", "1200.5"),
        ("3,5 Prozent", "3.5%"),
        ("$2M a year", "2 million dollars"),
        ("2–3 million users", "at least 2 million"),
        ("10-20 ms", "between 10 and 20 ms"),
        ("a 5m cable", "5 metres"),
        ("Python 3.11.7", "Python 3.11, or v3.11.7"),
        ("on 2026-12-25", "in 2026"),
        ("am 25.12.2026", "im Jahr 2026"),
        ("three replicas, twenty-five days", "3 replicas and 25 days"),
        ("two million rows", "2,000,000 rows"),
        ("约1.2万用户", "12,000 users"),
        ("价格是１２００元", "价格是1200元"),
        ("12,00,000 rupees", "12 lakh"),
        ("٣٥ يوما", "35 days"),
        ("0.5 seconds", ".50 seconds"),
        ("sizes 10, 20 and 30", "sizes 10,20,30"),
        ("nothing", "Use S3 over IPv6, priced by the m²"),
        ("nothing", "As T3.2 said in round 1"),
        ("nothing", "3. Do this next"),
        ("**42.** Six times seven.", "The answer is 42."),
        ("2023，2024年", "2024年"),
        (r"\(10\,000\)", "10,000"),
        ("**5** million, $2T, $7MM and 1e4", "5 million, $2 trillion, $7 million and 10,000"),
        ("三十天，十五万，1万2000円", "30, 15万, 12,000"),
        ("two hundred and fifty", "250"),
        ("between seven and ten", "7 to 10"),
        ("500千米，5千瓦，100兆带宽, 8mm", "500公里, 5 kW, 100 Mbps, 8 mm"),
    ],
)
def test_spellings_of_one_figure_match(source, claim):
    assert first_missing_figure(claim, figures_in(source)) is None


@pytest.mark.parametrize(
    ("source", "claim", "missing"),
    [
        ("1,200 writes", "1,300 writes", "1,300"),
        ("1,200 writes", "200 writes", "200"),
        ("1,200 writes", "1.2 writes", "1.2"),
        ("1.2k writes", "12k writes", "12k"),
        ("5 users", "5k users", "5k"),
        ("3 million", "3 billion", "3 billion"),
        ("3 million", "just 3", "3"),
        ("15%", "5%", "5"),
        ("$5M", "$5B", "5B"),
        ("$5", "$5m", "5m"),
        ("$5", "$5T", "5T"),
        ("$5", "$5 **billion**", "5 billion"),
        ("a 7B model", "a 7M model", "7M"),
        ("3 million", "1 million", "1 million"),
        ("from 500 to 2k users", "500k users", "500k"),
        ("CHF50", "CHF500", "500"),
        ("10 to 20", "10 to 25", "25"),
        ("Python 3.11.7", "Python 3.11.8", "3.11.8"),
        ("version 2", "use v3", "3"),
        ("1. First\n2. Second", "It takes 2 days", "2"),
        ("I agree with T2.3", "It is 2.3 times faster", "2.3"),
        ("价格是1200元", "价格是1500元", "1500"),
        ("small", "9" * 40, "9" * 40),
    ],
)
def test_another_figure_is_named(source, claim, missing):
    assert first_missing_figure(claim, figures_in(source)) == missing


PIECES = [*"0019.,,  -'ekmMT万千٣\n*$", "00000000000000", " to ", "million", "{,}"]


@example(" .00000000000000000000000000000001")
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_supports_its_own_figures(text):
    assert first_missing_figure(f"So {text}", figures_in(f"So {text}")) is None
