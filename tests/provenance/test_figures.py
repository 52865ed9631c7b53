import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from roundtable.provenance.rules_2.figures import Figures, stated_in
from roundtable.provenance.rules_2.numerals import MAX_NUMERALS
from tests.provenance.corpus import CORPUS


def first_missing(source, claim):
    known = Figures(source)
    return next((figure.spelling for figure in stated_in(claim) if figure not in known), None)


def pairs(table):
    """Each line is a source, an arrow, and claims on it that are parted by semicolons."""
    rows = (line.strip().split(" → ") for line in table.strip().splitlines())
    return [(source, claim) for source, claims in rows for claim in claims.split("; ")]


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
    assert first_missing(source, claim) is None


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
        ("15%", "5%", "5%"),
        ("$5M", "$5B", "$5B"),
        ("$5", "$5m", "$5m"),
        ("$5", "$5T", "$5T"),
        ("$5", "$5 **billion**", "$5 billion"),
        ("a 7B model", "a 7M model", "7M"),
        ("3 million", "1 million", "1 million"),
        ("from 500 to 2k users", "500k users", "500k"),
        ("CHF50", "CHF500", "CHF500"),
        ("10 to 20", "10 to 25", "25"),
        ("Python 3.11.7", "Python 3.11.8", "3.11.8"),
        ("version 2", "use v3", "3"),
        ("1. First\n2. Second", "It takes 2 days", "2 days"),
        ("I agree with T2.3", "It is 2.3 times faster", "2.3"),
        ("价格是1200元", "价格是1500元", "1500元"),
        ("small", "9" * 40, "9" * 40),
    ],
)
def test_another_figure_is_named(source, claim, missing):
    assert first_missing(source, claim) == missing


@pytest.mark.parametrize(("source", "claim", "figure", "false_one"), CORPUS)
def test_a_faithful_claim_is_found_and_a_changed_one_is_not(source, claim, figure, false_one):
    before, _, after = claim.rpartition(figure)

    assert first_missing(source, claim) is None
    assert false_one in first_missing(source, before + false_one + after)


OTHER_MEANINGS = """
    We are a 40-engineer SaaS → the quoted $40; 40%; 40 days
    It costs $40 → 40%; €40; 40 engineers; 40 days; 40 Euro; 40元; R$40
    It takes 40 days → 40%; $40; 40 hours; 40 developers
    6 weeks → 6 months; a 6-month build; 6 Monate; 6个月; 6 месяцев
    6 engineers → 6 months
    six senior engineers → 6 months; $6
    US$40 → CAD 40; A$40
    overruns of 30-50% → $30; 30 days; $50
    $10–15 → 15%; €15; 15 weeks
    8–12 weeks → 8 months; 8%; 8–12 months
    from 40 to 32 hours → $40
    between 10 and 15 percent → $10
    two to three weeks → 2–3 months; 2%
    24 more months → 24 weeks; $24
    a 7-month deadline → 7 weeks; 7%
    in year 2 → month 2; 2%; 2 engineers
    the 2nd year → 2 weeks
    40 Euro → $40; 40 Prozent
    12 million kronor → $12 million; 12 million users
    SEK 12 million → €12M
    92 per cent → $92; 92 firms; 100
    40万元 → 40万人; 40万美元; 40元
    百分之四十 → 40人; 100
    40 GB → 40 MB; $40
    40 Ingenieure → 40 €; 40 Tage
    40 ingénieurs → 40 €; 40 %
    3 millions d'euros → 3 millions de dollars
    6 semanas → 6 meses
    40 dipendenti → 40 euro
    6 weken → 6 maanden
    40 инженеров → 40 рублей; 40 процентов
    6週間 → 6か月; 6人
    40명 → 40달러; 40개월
    ٤٠ مهندسًا → ٤٠ دولارًا; ٤٠٪
    ۶ ہفتے → ۶ ماہ
    ४० इंजीनियर → ४० रुपये; ४० प्रतिशत
    on 15 March 2029 → $15; 15%
"""


@pytest.mark.parametrize(("source", "claim"), pairs(OTHER_MEANINGS))
def test_a_figure_that_means_something_else_is_missing(source, claim):
    assert first_missing(source, claim) is not None


SAME_MEANINGS = r"""
    | Overage | 40 | → $40; 40%; 40 days; 40 engineers
    buy,Fee,120000,128400,137388,7% uplift → $128,400; €120K; 7%
    buy,120,450,note → $120; $450
    5,2029-01-01,40 → 1 January 2029; $40
    overage = (700 - 500) * 40 * 12 = 96000 → $96,000; $40; 12 months; $96K
    It costs 40 per million → $40 per million
    A price of 40 seems fair → $40
    pro Jahr 40, wie bisher → 40 €
    Last year 12 left → 12 employees
    $40 → 40; 40 dollars; USD 40; 40 US dollars; 40 US-Dollar; 40美元; 40 долларов; US$40
    \((700-500) \times \$40 \times 12 = \$96{,}000\) → $40; $96,000; 12 months
    It takes $40$ days, or $12\%$ more → 40 days; 12%
    40 engineers → 40 developers; a 40-person team; 40 Entwickler; 40名; a team of 40
    30-50% → 30%; 50 percent; 30% to 50%
    $10–15 → $15; 10 to 15 dollars
    $2–3M → $2 million; $3 million
    8–12 weeks → 8 weeks; a 12-week project
    24 more months → 24 months; a 24-month renewal
    a 7-month deadline → 7 months; month 7; 7 Monate; 7 mois; 7 meses; 7 mesi; 7 maanden
    7 months → 7 месяцев; 7个月; 7か月; 7개월; ٧ أشهر; ۷ ماہ; ७ महीने; eine 7-monatige Frist
    in year 2 → the 2nd year; im 2. Jahr; 第2年; la 2e année
    in the second year → year 2; the 2nd year
    Year 2 costs rise → in the 2nd year
    in years 2 and 3 → year 3
    6 engineer-months → 6 months
    10 business days → 10 days; 10 Werktage; 10 jours ouvrés
    40 Euro → €40; 40 €; EUR 40; 40 евро; 40欧元; 40유로; ٤٠ يورو
    12 million kronor → SEK 12 million; 12 Mio. Kronen; 12m kr
    2,4 Mio. € → €2.4M; 2,4 M€; 2,4 millions d'euros
    2 mil millones de euros → €2 billion
    92 per cent → 92%; 92 Prozent; 92 pour cent; 92 por ciento; 92 per cento; 92 por cento
    92% → 92 procent; 92 процента; 百分之92; 92퍼센트; ٩٢ في المئة; ۹۲ فیصد; ९२ प्रतिशत; %92
    up 5 percentage points → 5 points; 5个百分点; 5 pp
    40万元 → 400,000 yuan; ¥400,000; 40万人民币; RMB 400k
    1億2000万円 → ¥120 million
    3억 5천만 원 → ₩350 million
    ५ लाख रुपये → ₹500,000; Rs. 5 lakh
    40 pounds → £40
    In 2024 USD 40 million went → 2024 results; $40M
    40 € 6 Monate lang → €40; 6 months
    In 2023 and 40% since → the 2023 results
    in 2018–19 → 2019; the 2018–19 academic year
    R$ 12 mi → BRL 12 million
    40 주요 항목 → 40 items
    um 12 Uhr → at 12:00
    2024年 → the 2024 results
    6 miesięcy, 40 zł → 6 months; PLN 40
    5 km → 5 kilometres; 5 킬로미터
"""


@pytest.mark.parametrize(("source", "claim"), pairs(SAME_MEANINGS))
def test_a_figure_that_may_mean_the_same_is_found(source, claim):
    assert stated_in(claim)
    assert first_missing(source, claim) is None


SPELLINGS_OF_A_DATE = """
    14 March 2029; March 14th, 2029; the 14th of March 2029; 14 Mar. 2029; 14.3.2029; 14.03.2029
    2029-03-14; 14/3/2029; 3/14/2029; 2029/03/14; 14. 3. 2029; 14. März 2029; le 14 mars 2029
    14 de marzo de 2029; 14 marzo 2029; 14 de março de 2029; 14 maart 2029; 14 марта 2029 года
    2029年3月14日; ２０２９年３月１４日; 2029년 3월 14일; ١٤ مارس ٢٠٢٩; ١٤ آذار ٢٠٢٩; ۱۴ مارچ ۲۰۲۹
    १४ मार्च २०२९; ١٤/٣/٢٠٢٩; 14-Mar-2029
"""
DATES = [each for line in SPELLINGS_OF_A_DATE.strip().splitlines() for each in line.split(";")]


@pytest.mark.parametrize("source", DATES)
def test_a_date_is_found_in_any_spelling_and_a_wrong_one_is_not(source):
    wrong = ["15.3.2029", "14.4.2029", "14.3.2030", "14 April 2029", "3 March", "2029年4月14日"]
    text = f"Option 15 or 4, until 2030: {source}."

    assert [claim for claim in DATES if first_missing(text, f"By {claim}.")] == []
    assert [claim for claim in wrong if not first_missing(text, claim)] == []


SAME_DATES = """
    1 January 2029 → 1.1.2029; 2029-01-01; 1/1/2029; 2029年1月1日; 1.1.29; 01/2029; 1月; 2029
    1.1.2029 → 1 January 2029; 1. Januar 2029; 1er janvier 2029; 1º de enero de 2029; January 1
    1. Januar 2029 ist der Stichtag → 1.1.2029
    the first of January 2029 → 1.1.2029
    le premier janvier 2029 → 1.1.2029
    二〇二九年一月一日 → 1.1.2029
    1/2/2029 → 1 February 2029; January 2, 2029
    14–16 March 2029 → 14.3.2029; 16 March; March 14-16
    It opens on 14 March. That is in 2029. → 14.3.2029
    It opens in March, on the 14th → March 14
    14 marca 2029 → 14 March 2029
    30 firms left in May → In May 30 firms left
    15 firms, in June → 15 may leave
    2029-03-14T10:00:00Z → 14 March 2029
    1 of 2 → 1/2
"""
OTHER_DATES = """
    1 January 2029 → 2.1.2029; 1.2.2029; 1 February 2029; 2029-01-11; 2029年2月; 1.1.30
    1.2.2029 → 2 January 2029
    2029-01-02 → 2029-02-01
    14 March → 14 March 2029
    14–16 March 2029 → 13–16 March 2029
    option 1 in 2029 → 1.1.2029
"""


@pytest.mark.parametrize(("source", "claim"), pairs(SAME_DATES))
def test_a_date_is_found(source, claim):
    assert first_missing(source, claim) is None


@pytest.mark.parametrize(("source", "claim"), pairs(OTHER_DATES))
def test_another_date_is_missing(source, claim):
    assert first_missing(source, claim) is not None


@pytest.mark.parametrize(
    "source",
    [
        *("two to three weeks", "zwei bis drei Wochen", "deux à trois semaines"),
        *("de dos a tres semanas", "da due a tre settimane", "duas a três semanas"),
        *("twee tot drie weken", "от двух до трёх недель", "две-три недели", "两到三周", "两三周"),
        *("二から三週間", "두세 주", "이 주에서 삼 주", "من اثنين إلى ثلاثة أسابيع"),
        *("أسبوعين إلى ثلاثة أسابيع", "دو سے تین ہفتے", "दो से तीन हफ़्ते"),
    ],
)
def test_a_range_in_words_is_found_in_digits(source):
    for claim in ["2–3", "2–3 weeks", "٢–٣", "۲–۳", "२–३", "２～３"]:
        assert first_missing(source, claim) is None
    for claim in ["2–4", "1–3", "2–3 months", "23", "5"]:
        assert first_missing(source, claim) is not None


@pytest.mark.parametrize(
    ("value", "spellings"),
    [
        (25, "twenty-five; fünfundzwanzig; vingt-cinq; veinticinco; venticinque; vinte e cinco"),
        (25, "vijfentwintig; двадцати пяти; 二十五; 스물다섯; 이십오; خمسة وعشرون; پچیس; पच्चीस"),
        (13, "ثلاثة عشر; 十三; 열세 명"),
        (38, "trentotto; treinta y ocho; achtendertig"),
        (71, "soixante et onze"),
        (97, "quatre-vingt-dix-sept"),
        (105, "一百零五; one hundred and five; hundertfünf; cent cinq"),
        (250, "zweihundertfünfzig; doscientos cincuenta; duecentocinquanta; двести пятьдесят"),
        (3000, "three thousand; tremila; tres mil; три тысячи; ثلاثة آلاف; तीन हज़ार; 삼천"),
        (1_500_000, "one and a half million; полтора миллиона; 一百五十万; पंद्रह लाख"),
        (500_000, "half a million; five hundred thousand"),
        (2.5, "two point five; 二点五; ढाई"),
        (6, "sechsmonatig; шестимесячный; sei mesi"),
    ],
)
def test_a_number_in_words_is_that_number_and_not_its_pieces(value, spellings):
    for source in spellings.split("; "):
        assert first_missing(source, str(value)) is None, source
        assert all(first_missing(source, piece) for piece in ["3", "5", "8", "20", "100"]), source


LOOK_ALIKES = """
    a team has an option → 1; 1 engineer; $1; 1 year
    Das ist eine gute Idee, ein Plan → 1; 1 Jahr; 1 %
    un plan, une idée, una idea, um plano, een plan → 1; 1 mois
    这是一个一般的方案，十分重要，万一失败 → 1; 10; 1年; 10000
    यह एक योजना है → 1
    یہ ایک منصوبہ ہے → 1
    Once it is due, seize it → 11; 2; 16
    이 회사는 오늘 사업을 일부 바꾼다 → 2; 5; 4; 1
    First, wait a second → 1; 2
    millions of rows → 1,000,000
"""
COUNTING_ARTICLES = """
    It takes a year → 1 year; 1 Jahr
    nur eine Filiale → 1 Filiale
    un ingénieur → 1 engineer
    ein bis zwei Wochen → 1–2 weeks; 1–2
    一个方案，一年 → 1个方案; 1 year
    एक से दो → 1–2
    once meses → 11
    Es sind elf. → 11
    dos empleados → 2
    It came first → 1st
    a million rows → 1M rows
    between one hundred and two hundred → 100–200
    two to three million → 2M–3M
"""


@pytest.mark.parametrize(("source", "claim"), pairs(LOOK_ALIKES))
def test_an_article_or_a_common_word_is_no_figure(source, claim):
    assert first_missing(source, claim) is not None


@pytest.mark.parametrize(("source", "claim"), pairs(COUNTING_ARTICLES))
def test_an_article_that_counts_is_a_figure(source, claim):
    assert first_missing(source, claim) is None


@pytest.mark.parametrize(
    "ids", ["S2.4", "[S2.4-6]", "[S2.4–S2.6]", "[S2]", "(S2.4, S6.2)", "T2.4", "见S2.4和T6。"]
)
def test_ids_are_no_figures_on_either_side(ids):
    assert stated_in(f"So it says {ids}.") == []
    assert all(first_missing(f"So it says {ids}.", claim) for claim in ["2", "2.4", "4", "6"])


def test_figures_are_listed_in_order_as_they_were_written():
    claim = "Für **$40** [S2.4]: ٣٥٪, SEK 12 million, 24 more months, 17 hires and 40万元 by 3 May."

    spellings = [figure.spelling for figure in stated_in(claim)]

    assert spellings == ["$40", "٣٥٪", "SEK 12 million", "24 more months", "17", "40万元", "3 May"]


def test_only_so_many_numbers_of_a_text_are_read():
    assert first_missing("1; " * (MAX_NUMERALS - 1) + "40; 50", "40 and 50") == "50"


PIECES = [
    *"0019.,,  -/'ekmMT万千٣\n*$%€年月日a一\0\u0301İ",
    *("00000000000000", " to ", "million", "{,}", " May ", "2029", " weeks", "year ", "two ", "S1"),
]


@settings(max_examples=400)
@example(" .00000000000000000000000000000001")
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_supports_its_own_figures(text):
    text = "So " + text.replace("\n", "\nSo ")

    assert first_missing(text, text) is None
