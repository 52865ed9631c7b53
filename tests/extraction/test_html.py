import pytest

from roundtable.extraction.child import extract
from roundtable.extraction.docx.omissions import UNSEEN
from roundtable.extraction.html.limits import (
    MAX_DEPTH,
    MAX_STYLE_CHARACTERS,
    MAX_STYLE_RULES,
    MAX_TAGS,
)
from roundtable.extraction.reading import Reader
from tests.support.pages import html


def text_of(body, **options):
    return extract("html", html(body, **options)).text


def lines_of(body, **options):
    return text_of(body, **options).splitlines()


async def test_a_page_is_read_as_a_document_in_the_child():
    body = "<h2>Terms</h2><p>Pay\n  <b>4,200</b>&nbsp;&euro;<br>by Friday.</p>After"
    page = await Reader().read("offer.HTM", html(body, head="<title>Offer</title>"))
    assert (page.format, page.kind, page.warnings) == ("html", "text", [])
    assert page.text == "# Offer\n\n## Terms\n\nPay 4,200 €\nby Friday.\n\nAfter"


def test_a_title_that_heads_the_page_is_given_once():
    assert text_of("<h1>Offer</h1>", head="<title>Offer</title>") == "# Offer"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("10<sup>6</sup> and 10<sup>-</sup><sup>3</sup>", "10^6 and 10^-3"),
        ("2<sup>2<sup>3</sup></sup>", "2^(2^(3))"),
        ("101<sub>2</sub>", "101_2"),
        ('$250<a role="doc-noteref" href="#n">1</a>', "$250^1"),
        ("<del>30</del><ins>90</ins> <s>a <b>b</b></s>", "~~30~~90 ~~a b~~"),
        ("<s><p>one</p><p>two</p></s>", "~~one~~\n\n~~two~~"),
        ('10<span style="VERTICAL-ALIGN: super">6</span>', "10^6"),
        ('$19<span style="position:relative;top:-.5em">99</span>' + "<b></b>" * 9, "$19^99"),
        ('$19<span style="vertical-align:top;font-size:9px">99</span>', "$19^99"),
        ('1<span style="position:relative;top:1px">9</span>', "19"),
        ('<span style="text-decoration:underline line-through">30</span> 90', "~~30~~ 90"),
        ("<div>30</div><div>5</div>", "30\n\n5"),
        ('<span>30</span><span style="display:block">5</span>', "30\n\n5"),
        ('<div style="display:flex"><span>30</span><span>5</span></div>', "30 5"),
        ('30<span style="float:right">5</span>', "30 5"),
        ('30<span style="margin-left:1em">5</span>', "30 5"),
        ("<b>3</b><i>05</i>", "305"),
        (r"a_b * 2 [c] C:\x &lt;5", r"a_b * 2 [c] C:\x <5"),
        ('5 <font face="Symbol">m</font>g <span style="font-family:Wingdings">ü</span>', "5 μg ✓"),
        ("<math><msup><mn>10</mn><mn>6</mn></msup></math>", "10^(6)"),
        ("<blockquote>Was 5<br>or 6</blockquote>", "> Was 5\n> or 6"),
        ("<pre>a   1\n  ``` 2</pre>", "````\na   1\n  ``` 2\n````"),
        ('<a href="https://a.example/t">terms</a>', "terms <https://a.example/t>"),
        ('<a href="mailto:a@b.example">a@b.example</a>', "a@b.example"),
        (f'<a href="https://a.example/{"x" * 400}">Buy</a>', "Buy <https://a.example/…>"),
        ('<a href="data:text/plain;base64,QUJD">file</a> <a href="#top">up</a>', "file up"),
    ],
)
def test_text_reads_as_it_shows(body, text):
    assert text_of(body) == text


@pytest.mark.parametrize(
    ("css", "text"),
    [
        (".a { text-decoration-line: line-through }", "10~~6~~"),
        ("<!-- p > span.a, q { vertical-align: super } -->", "10^6"),
        ("#b { vertical-align: baseline } .a { vertical-align: super }", "106"),
        (".a { vertical-align: super !important } #b { vertical-align: baseline }", "10^6"),
        (".a:hover, .a:unknown, .z { display: none }", "106"),
        ("@media print { .a { display: none } }", "106"),
        ("@media (max-width: 600px) { .a { display: none } }", "106"),
        (".a { display: none } @media (min-width: 48em) { .a { display: inline } }", "106"),
        (r'p::before { content: "\2212" } .a:after { content: "%" }', "−106%"),
    ],
)
def test_style_rules_apply_as_on_a_desktop(css, text):
    assert text_of('<p>10<span class="a" id="b">6</span></p>', css=css) == text


def test_lists_keep_their_numbers():
    body = (
        '<ol start=4><li>four<ol type="a"><li>x<li value="27">y</ol><li value="9">nine<li>ten</ol>'
        '<ol reversed style="list-style:upper-roman"><li>two<li hidden>gone<li>one</ol><ul><li>dot'
    )
    assert lines_of(body) == [
        *("4. four", "", "   - a. x", "   - aa. y", "9. nine", "10. ten"),
        *("- II. two", "- I. one", "- dot"),
    ]


def test_numbers_that_a_style_draws_are_warned_of():
    css = 'ol { list-style: none } li:before { content: counter(n, lower-latin) ". " }'
    page = extract("html", html('<ol start="2"><li>Pay</ol>', css=css))
    assert page.text == "- b. Pay"
    assert "drawn by a style" in page.warnings[0]


def test_merged_cells_keep_the_others_in_place():
    assert lines_of(
        "<table><caption>Sales</caption><tr><td colspan=3>In euros"
        "<tr><th rowspan=2>Region<th colspan=2>2026<tr><th>Q1<th>Q2"
        "<tr><td rowspan=2>North<td>30<td rowspan=2>5<tr><td>40"
        "<tr><td>South<td colspan=2>7<tr><td>West<td><td>9</table>"
    ) == [
        *("Sales", "", "In euros", ""),
        "| Region | 2026 / Q1 | 2026 / Q2 |",
        "| --- | --- | --- |",
        "| North | 30 | 5 |",
        "| North | 40 | (merged with above) |",
        "| South | 7 | (merged with left) |",
        "| West |  | 9 |",
    ]


def test_a_tables_parts_show_as_in_a_browser():
    assert lines_of(
        "<table><tfoot><tr><td>Sum<td><p>1<p>2</tfoot><thead><tr><td><td>Paid</thead>"
        '<tr style="text-decoration:line-through"><td>Tea<td hidden>id<td>4'
        '<tr><td>Milk<td><i class="fa fa-check"></i></table>'
    ) == [
        "|  | Paid |",
        "| --- | --- |",
        "| ~~Tea~~ | ~~4~~ |",
        "| Milk | [Icon: fa fa-check] |",
        "| Sum | 1<br>2 |",
    ]


def test_tables_that_only_arrange_the_page_are_unwrapped():
    items = "<table><tr><td>Item<td>&nbsp;<td>Cost<tr><td>Tea<td><td>4</table>"
    body = f"<table><tr><td>Shop<td>No. 7<tr><td colspan=2><h1>Receipt</h1>{items}</table>"
    assert lines_of(f"<table><tr><td><td>{body}<td></table>") == [
        *("| Shop | No. 7 |", "", "# Receipt", ""),
        *("| Item | Cost |", "| --- | --- |", "| Tea | 4 |"),
    ]


def test_a_table_within_a_table_of_data_stays_in_its_cell():
    inner = "<table><tr><td>S<td>30<tr><td>L<td>5</table>"
    lines = lines_of(f"<table><tr><th>Item<th>Sizes<tr><td>Hat<td>{inner}</table>")
    assert lines[2] == r"| Hat | \| S \| 30 \|<br>\| L \| 5 \| |"


def test_a_form_gives_its_values_and_ticks():
    body = (
        "<input type=checkbox checked>Yes<input type=radio>No<input value=42>"
        "<select><option>A<option selected>B</select><textarea>Soon</textarea>"
        "<input type=hidden value=token><input type=password value=secret>"
    )
    assert text_of(body) == "☒ Yes ☐ No [42] [B] [Soon]"


@pytest.mark.parametrize(
    "hidden",
    [
        "<p hidden>9</p>",
        '<p style="display:none">9</p>',
        '<p style="visibility:hidden">9</p>',
        '<p style="opacity:0.0">9</p>',
        '<p style="max-height:0;overflow:hidden">9</p>',
        '<p style="font-size:0"><span style="font-size:2em">9</span></p>',
        "<script>show(9)</script>",
    ],
)
def test_what_does_not_show_is_left_out_with_a_warning(hidden):
    page = extract("html", html(f'{hidden}<p style="font-size:0"><b style="font-size:9px">5'))
    assert page.text == "5"
    [warning] = page.warnings
    assert "left out" in warning
    assert "rename the file to end in .txt" in warning


def test_what_a_page_fades_in_or_draws_anew_is_read():
    body = '<p style="opacity:0;transition:1s">5 <input type=checkbox checked style="opacity:0">'
    assert text_of(body) == "5 ☒"


@pytest.mark.parametrize(
    ("body", "is_unseen"),
    [
        ('<p style="color:#fff">5', True),
        ('<p style="color:transparent">5', True),
        ('<body bgcolor="navy"><font color="#000081">5', True),
        ('<div style="background:#036"><p style="color:white">5', False),
        ('<div style="background:url(a.png)"><p style="color:white">5', False),
        ('<img src="a.png" width=9 height=9><p style="position:absolute;color:white">5', False),
        ('<link rel="stylesheet" href="a.css"><p style="color:white">5', False),
    ],
)
def test_text_in_the_colour_of_its_background_is_warned_of(body, is_unseen):
    assert (UNSEEN in extract("html", html(body)).warnings) == is_unseen


def test_a_page_that_is_renamed_gives_its_source():
    assert extract("txt", html("<p>5</p>")).text == html("<p>5</p>").decode()


def test_pictures_are_named():
    page = extract(
        "html",
        html(
            '<img alt="Sales" src="data:image/png;base64,QUJD"><img src="img/plan.png?v=2">'
            '<img src="pixel.gif" width=1 height=1><svg><text>30</text><text>5</text></svg>'
        ),
    )
    assert page.text == "[Picture: Sales] [Picture: plan.png] [Picture: 30; 5]"
    assert page.warnings == ["Pictures were left out, and are named where they stood."]


def test_missing_styles_and_frames_are_warned_of():
    page = html('5<iframe src="b.html"></iframe>', head='<link rel="stylesheet" href="a.css">')
    frames, styles = extract("html", page).warnings
    assert frames.startswith("Frames")
    assert styles.startswith("The page's styles are in other files")


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [
        ("ISO-8859-1", "cp1252", "4.200 €"),
        ("ISO-8859-1", "cp1252", "Price £5, café"),
        ("windows-1251", "cp1251", "Цена 5"),
        ("Shift_JIS", "cp932", "価格①"),
        ("unicode", "utf-16", "4.200 €"),
        ("utf-16", "utf-8", "4.200 €"),
        ("us-ascii", "utf-8", "4.200 €"),
    ],
)
def test_the_declared_character_set_is_used(label, encoding, text):
    source = f'<meta http-equiv=Content-Type content="text/html; charset={label}"><p>{text}'
    assert extract("html", source.encode(encoding)).text == text


def test_a_banks_table_is_read_under_the_ending_xls():
    page = extract("xls", b"<table><tr><td>Day<td>In<td>Out<tr><td>1 May<td><td>30</table>")
    assert (page.format, page.text.splitlines()[2]) == ("html", "| 1 May |  | 30 |")


def test_tags_that_are_never_closed_do_no_harm():
    assert text_of("<span>" * 3000 + "5") == "5"


def test_text_that_a_style_repeats_counts_toward_the_limit(refusal):
    page = html("<p>" * 1000, css=f'p:before {{ content: "{"x" * 10_000}" }}')
    assert refusal("html", page).startswith("FILE_TOO_LARGE")


def test_a_page_of_scripts_alone_is_refused_with_a_remedy(refusal):
    said = refusal("html", html("<script>draw()</script>"))
    assert said.startswith("FILE_EMPTY: This page holds no text of its own")


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: html("<br>" * MAX_TAGS), "HTML tags"),
        (lambda: html("<table><tr><td colspan=999 rowspan=0>1" + "<tr>" * 2000), "table cells"),
        (lambda: html("<table><tr><td>" * 1000 + "1"), "nested too deeply"),
        (lambda: html("<span>" * MAX_DEPTH), "5,000 deep"),
        (lambda: html("5", css=" " * (MAX_STYLE_CHARACTERS + 1)), "MB of styles"),
        (
            lambda: html("5", css="".join(f"a{n}{{top:0}}" for n in range(MAX_STYLE_RULES + 1))),
            "style rules",
        ),
    ],
)
def test_a_page_past_a_limit_is_refused(refusal, build, cause):
    said = refusal("html", build())
    assert said.startswith("FILE_TOO_COMPLEX")
    assert cause in said
