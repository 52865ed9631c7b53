from datetime import date
from io import BytesIO
from zipfile import ZipFile

import pytest
from lxml import etree
from pptx.chart.data import BubbleChartData, CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.enum.shapes import MSO_CONNECTOR, MSO_SHAPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.util import Inches

from roundtable.extraction.child import extract
from roundtable.extraction.reading import Reader
from tests.support.decks import (
    TITLE_AND_CONTENT,
    add_chart,
    add_table,
    add_text,
    new_slide,
    place,
    sample_deck,
    saved,
)
from tests.support.files import archive, image

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"


def read(deck):
    return extract("pptx", saved(deck))


def body(deck):
    return read(deck).text.partition("# Plan\n\n")[2]


def rewritten(data, old, new):
    file = ZipFile(BytesIO(data))
    return archive({name: file.read(name).replace(old, new) for name in file.namelist()})


def add_paragraphs(slide, xml):
    text = add_text(slide, "").text_frame._txBody
    text.extend(parse_xml(f"<a:x {nsdecls('a')}>{xml}</a:x>"))


def run(text, look="", font=""):
    return f"<a:r><a:rPr {look}>{font}</a:rPr><a:t>{text}</a:t></a:r>"


def link_part(slide, role, xml):
    name = PackURI(f"/ppt/{role}.xml")
    part = Part(name, f"application/{role}+xml", slide.part.package, xml.encode())
    return slide.part.relate_to(part, f"{OFFICE}/relationships/{role}")


def add_frame(slide, content):
    """With a fallback beside it, as PowerPoint writes whatever older versions cannot show."""
    xml = f"""<AlternateContent {nsdecls("a", "p", "r")}><Choice><p:graphicFrame><a:graphic>
        <a:graphicData>{content}</a:graphicData></a:graphic></p:graphicFrame></Choice>
        <Fallback><p:pic/></Fallback></AlternateContent>"""
    slide.shapes._spTree.append(parse_xml(xml))


async def test_a_deck_is_read_in_the_capped_child():
    extracted = await Reader().read("plan.pptx", sample_deck())
    assert (extracted.format, extracted.pages, extracted.warnings) == ("pptx", 1, [])
    assert extracted.text == (
        "[Slide 1]\n# Plan 1\n\n| Vendor | Price |\n| --- | --- |\n| Birch | 95 |\n\n"
        "[Chart]\n\n| Category | Margin |\n| --- | --- |\n| Q1 | 25% |\n| Q2 | 30% |\n\n"
        "Speaker notes:\nAsk for a discount."
    )


@pytest.mark.parametrize(
    ("extension", "kind"),
    [
        ("ppsx", b"openxmlformats-officedocument.presentationml.slideshow"),
        ("potx", b"openxmlformats-officedocument.presentationml.template"),
        ("pptm", b"ms-powerpoint.presentation.macroEnabled"),
    ],
)
def test_shows_templates_and_decks_with_macros_are_read(extension, kind):
    usual = b"openxmlformats-officedocument.presentationml.presentation"
    data = rewritten(sample_deck(), usual + b".main", kind + b".main")
    assert "| Birch | 95 |" in extract(extension, data).text


def test_slides_come_as_shown_and_a_hidden_one_is_said_to_be():
    deck, first = new_slide("Made first")
    new_slide("Moved up", deck=deck)
    deck.slides._sldIdLst.insert(0, deck.slides._sldIdLst[1])
    first.element.set("show", "0")
    extracted = read(deck)
    assert extracted.text == (
        "[Slide 1]\n# Moved up\n\n"
        "[Slide 2]\n[Warning: Hidden in the presentation, but read: this slide.]\n# Made first"
    )
    assert extracted.warnings == ["Hidden in the presentation, but read: slide 2."]


def test_columns_are_read_one_after_the_other_and_a_moved_group_where_it_stands():
    deck, slide = new_slide()
    add_text(slide, "Footnote", 1, 6.5, 8)
    group = slide.shapes.add_group_shape()
    add_text(group, "$20\na month", 0, 3)
    add_text(group, "Pro", 0, 2)
    group.left = Inches(6)
    add_text(slide, "$10\na month", 1, 3)
    add_text(slide, "Basic", 1, 2)
    add_text(slide, "Prices", 1, 1.4, 8)
    assert body(deck) == "Prices\n\nBasic\n\n$10\na month\n\nPro\n\n$20\na month\n\nFootnote"


def test_right_to_left_columns_begin_at_the_right():
    deck, slide = new_slide()
    add_text(slide, "שני", 1)
    add_text(slide, "ראשון", 6)
    assert body(deck) == "ראשון\n\nשני"


def test_boxes_that_line_up_keep_their_rows_and_columns():
    deck, slide = new_slide()
    for text, left, top in [("30", 5, 2), ("5", 5, 3), ("Birch", 1, 2), ("Cedar", 1, 3)]:
        add_text(slide, text, left, top)
    assert body(deck).endswith("| Birch | 30 |\n| Cedar | 5 |")


def test_scattered_figures_and_arrows_are_warned_of():
    deck, slide = new_slide()
    boxes = [add_text(slide, f"{step}5%", step, step, 0.8) for step in range(1, 7)]
    arrow = slide.shapes.add_connector(MSO_CONNECTOR.STRAIGHT, 0, 0, 0, 0)
    arrow.begin_connect(boxes[0], 0)
    arrow.end_connect(boxes[1], 0)
    arrows, figures = read(deck).warnings
    assert "lines that join boxes" in arrows
    assert figures.endswith("beside the wrong label, on slide 1.")


def test_an_arrow_beside_a_figure_is_warned_of_and_a_rule_is_not():
    deck, slide = new_slide()
    add_text(slide, "5%")
    slide.shapes.add_connector(MSO_CONNECTOR.STRAIGHT, *place())
    assert read(deck).warnings == []
    slide.shapes.add_shape(MSO_SHAPE.DOWN_ARROW, *place(3))
    assert read(deck).warnings == ["Arrows, and lines that join boxes, are not read, on slide 1."]


@pytest.mark.parametrize(
    ("ends", "is_crossed"),
    [
        ((1, 2.2, 1.8, 2.2), True),
        ((1, 2.5, 2, 2), True),
        ((1, 2.48, 2, 2.48), False),
        ((1.5, 1, 1.5, 3.5), False),
        ((0, 2.2, 3.9, 2.2), False),
    ],
)
def test_a_line_across_a_price_is_warned_of(ends, is_crossed):
    deck, slide = new_slide()
    add_text(slide, "$500", 1, 2, 1)
    slide.shapes.add_connector(MSO_CONNECTOR.STRAIGHT, *map(Inches, ends))
    warning = "A line or a cross is drawn over text and may strike it out, on slide 1."
    assert read(deck).warnings == [warning] * is_crossed


@pytest.mark.parametrize("first", [["Client", "Acme Ltd"], ["Revenue", "2000"]])
def test_the_first_of_a_list_of_names_and_values_is_no_header(first):
    deck, slide = new_slide()
    add_table(slide, [first, ["Cost", "1500"], ["Days", "30"]])
    assert body(deck).startswith(f"|  |  |\n| --- | --- |\n| {' | '.join(first)} |")


def test_a_file_name_is_no_description_and_a_page_number_no_note():
    deck, slide = new_slide()
    picture = slide.shapes.add_picture(BytesIO(image("PNG")), *place())
    picture._element.nvPicPr.cNvPr.set("descr", r"C:\Users\ann\logo.png")
    number = f'<a:fld {nsdecls("a")} type="slidenum"><a:t>6</a:t></a:fld>'
    slide.notes_slide.notes_text_frame.paragraphs[0]._p.append(parse_xml(number))
    assert body(deck) == "[Picture]"


def test_a_placeholder_inherits_its_bullets():
    deck, slide = new_slide(layout=TITLE_AND_CONTENT)
    frame = slide.placeholders[1].text_frame
    frame.text = "Hire\nTwo engineers"
    frame.paragraphs[1].level = 1
    assert body(deck) == "- Hire\n  - Two engineers"


def test_lists_are_numbered_as_shown():
    def item(text, scheme, level=0, start=1):
        number = f'<a:buAutoNum type="{scheme}" startAt="{start}"/>'
        return f'<a:p><a:pPr lvl="{level}">{number}</a:pPr>{run(text)}</a:p>'

    deck, slide = new_slide()
    items = [
        item("A", "arabicPeriod", start=3),
        item("B", "alphaLcParenR", 1),
        item("C", "alphaLcParenR", 1),
        item("", "arabicPeriod", start=3),
        item("D", "arabicPeriod", start=3),
        item("E", "romanUcPeriod", 1, start=4),
        f"<a:p>{run('Then')}</a:p>",
        item("F", "arabicPeriod"),
    ]
    add_paragraphs(slide, "".join(items))
    assert body(deck) == "3. A\n  a) B\n  b) C\n4. D\n  IV. E\nThen\n1. F"


@pytest.mark.parametrize(
    ("runs", "text", "warning"),
    [
        (run("10") + run("6", 'baseline="30000"'), "10^6", ""),
        (run("30 days", 'strike="sngStrike"') + run(" 90 days"), "~~30 days~~ 90 days", ""),
        (run("30") + "<a:br/>" + run("5", 'baseline="0" strike="noStrike"'), "30\n5", ""),
        (run("ü", font='<a:latin typeface="Wingdings"/>'), "✓", ""),
        (run("\uf0b3 5", font='<a:sym typeface="Symbol"/>'), "≥ 5", ""),
        (run("m\uf0b4", font='<a:latin typeface="Symbol"/>'), "μ×", ""),
        (run("5", font='<a:latin typeface="Webdings"/>'), "�", "symbol font"),
        (run("Cost: ") + "<m><oMath><r><t>x2</t></r></oMath></m>", "Cost: [Equation]", "Equations"),
        (run("[Slide 9]"), "\\[Slide 9]", ""),
    ],
)
def test_looks_that_change_the_meaning_are_kept(runs, text, warning):
    deck, slide = new_slide()
    add_paragraphs(slide, f"<a:p>{runs}</a:p>")
    assert body(deck) == text
    assert [warning in each for each in read(deck).warnings] == [True] * bool(warning)


def test_a_link_keeps_its_address():
    deck, slide = new_slide()
    [words] = add_text(slide, "Terms").text_frame.paragraphs[0].runs
    words.hyperlink.address = "https://example.com/t"
    assert body(deck) == "Terms (https://example.com/t)"


def test_merged_and_blank_cells_stay_in_place_and_no_figure_is_doubled():
    deck, slide = new_slide()
    rows = [["", "2027", ""], ["", "H1", "H2"], ["Lot 1", "95", ""], ["", "", "30"]]
    table = add_table(slide, rows)
    for first, last in [((0, 1), (0, 2)), ((2, 0), (3, 0)), ((2, 1), (2, 2))]:
        table.cell(*first).merge(table.cell(*last))
    assert body(deck).splitlines() == [
        "|  | 2027 / H1 | 2027 / H2 |",
        "| --- | --- | --- |",
        "| Lot 1 | 95 | (merged with left) |",
        "| Lot 1 |  | 30 |",
    ]


def test_a_title_in_the_first_row_is_no_header():
    deck, slide = new_slide()
    table = add_table(slide, [["Offers", "", ""], ["Vendor", "Price", "Days"], ["Birch", "9", "3"]])
    table.cell(0, 0).merge(table.cell(0, 2))
    assert body(deck).startswith("Offers\n\n| Vendor | Price | Days |\n| --- |")


def test_names_and_values_have_no_header_unless_they_are_given_one():
    deck, slide = new_slide()
    table = add_table(slide, [["Client", "Acme"], ["City", "Rome"]])
    assert body(deck).startswith("| Client | Acme |\n| --- |")
    table.first_row = False
    assert body(deck).endswith("| --- |\n| Client | Acme |\n| City | Rome |")


def test_series_share_the_categories_of_their_axis():
    deck, slide = new_slide()
    chart = add_chart(slide, ["Spain", "Italy"], {"2005": [33, 41], "1995": [24, 20]})
    [stale] = chart.series[1]._element.xpath("c:cat//c:pt[@idx='1']")
    stale.getparent().remove(stale)
    assert body(deck).endswith("| Spain | 33 | 24 |\n| Italy | 41 | 20 |")


def test_a_chart_has_its_titles_dates_gaps_and_labels():
    deck, slide = new_slide()
    days = [date(2027, 1, 31), date(2027, 2, 28)]
    chart = add_chart(slide, days, {"In": [1200.5, None], "Out": [3, 4]}, '"$"#,##0.00')
    chart.chart_title.text_frame.text = "Cash"
    chart.value_axis.axis_title.text_frame.text = "Thousands"
    labels = chart.series[1].data_labels
    labels.show_value, labels.number_format = True, '0.0"k"'
    chart.series[1].points[1].data_label.text_frame.text = "about 5"
    assert body(deck).splitlines() == [
        "[Chart: Cash]",
        "Axis: Thousands",
        "",
        "| Category | In | Out | Out, label |",
        "| --- | --- | --- | --- |",
        "| 2027-01-31 | $1,200.50 | 3.0k |  |",
        "| 2027-02-28 |  | 4.0k | about 5 |",
    ]


@pytest.mark.parametrize(("kind", "shown"), [("LINE", "12.5%"), ("COLUMN_STACKED_100", "0.125")])
def test_an_axis_of_percentages_applies_unless_it_shows_shares(kind, shown):
    deck, slide = new_slide()
    chart = add_chart(slide, ["007"], {"Churn": [0.125]}, kind=kind)
    chart.value_axis.tick_labels.number_format = "0%"
    assert body(deck).endswith(f"| 007 | {shown} |")


def test_grouped_categories_carry_their_group():
    deck, slide = new_slide()
    data = CategoryChartData()
    for year in ("2026", "2027"):
        group = data.add_category(year)
        group.add_sub_category("H1")
        group.add_sub_category("H2")
    data.add_series("Sales", [1, 2, 3, 4])
    slide.shapes.add_chart(XL_CHART_TYPE.LINE, *place(), data)
    assert body(deck).endswith("| 2026 / H2 | 2 |\n| 2027 / H1 | 3 |\n| 2027 / H2 | 4 |")


def test_scatter_and_bubble_series_keep_their_own_x():
    deck, slide = new_slide()
    points, bubbles = XyChartData(), BubbleChartData()
    points.add_series("A").add_data_point(1.5, 10)
    points.add_series("B").add_data_point(2.5, 20)
    bubbles.add_series("C").add_data_point(3, 30, 7)
    slide.shapes.add_chart(XL_CHART_TYPE.XY_SCATTER, *place(), points)
    slide.shapes.add_chart(XL_CHART_TYPE.BUBBLE, *place(5), bubbles)
    text = body(deck)
    assert (
        "| X | A |\n| --- | --- |\n| 1.5 | 10 |\n\n| X | B |\n| --- | --- |\n| 2.5 | 20 |" in text
    )
    assert text.endswith("| X | C | C, size |\n| --- | --- | --- |\n| 3 | 30 | 7 |")


def test_a_chart_without_stored_values_is_warned_of():
    deck, slide = new_slide()
    etree.strip_elements(add_chart(slide, ["Q1"], {"A": [1]})._chartSpace, qn("c:numCache"))
    assert "lacks stored values" in read(deck).warnings[0]


def test_a_far_point_adds_one_row():
    data = rewritten(sample_deck(), b'<c:pt idx="1">', b'<c:pt idx="4000000000">')
    assert "| Q1 | 25% |\n| Q2 | 30% |\n\n" in extract("pptx", data).text


def test_a_waterfall_is_read():
    deck, slide = new_slide()
    space = """<chartSpace><chartData><data id="0">
        <strDim><lvl><pt idx="0">Costs</pt></lvl></strDim>
        <numDim><lvl formatCode="#,##0"><pt idx="0">-1200</pt></lvl></numDim></data></chartData>
        <chart><plotArea><plotAreaRegion><series><tx><txData><v>Profit</v></txData></tx>
        <dataId val="0"/></series></plotAreaRegion></plotArea></chart></chartSpace>"""
    add_frame(slide, f'<chart r:id="{link_part(slide, "chartEx", space)}"/>')
    assert body(deck) == "[Chart]\n\n| Category | Profit |\n| --- | --- |\n| Costs | -1,200 |"


def test_smartart_is_read_as_its_outline():
    deck, slide = new_slide()
    names = ["Ship", "Build", "Test"]
    points = "".join(f'<pt modelId="{n}"><t><a:p>{run(n)}</a:p></t></pt>' for n in names)
    model = f"""<dataModel {nsdecls("a")}><ptLst><pt modelId="0" type="doc"/>{points}</ptLst>
        <cxnLst><cxn srcId="0" destId="Ship" srcOrd="1"/><cxn srcId="0" destId="Build" srcOrd="0"/>
        <cxn srcId="Build" destId="Test"/><cxn type="presOf" srcId="Ship" destId="Test"/></cxnLst>
        </dataModel>"""
    add_frame(slide, f'<relIds r:dm="{link_part(slide, "diagramData", model)}"/>')
    assert body(deck) == "[SmartArt diagram]\n- Build\n  - Test\n- Ship"


def test_pictures_and_comments_are_named():
    deck, slide = new_slide()
    picture = slide.shapes.add_picture(BytesIO(image()), *place())
    picture.element.nvPicPr.cNvPr.set("descr", "The site")
    link_part(slide, "comments", "<cmLst/>")
    extracted = read(deck)
    assert extracted.text == "[Slide 1]\n# Plan\n\n[Picture: The site]"
    assert extracted.warnings == [
        "Pictures, recordings and embedded files are not read, on slide 1.",
        "Comments are not read, on slide 1.",
    ]


def test_text_that_the_audience_does_not_see_is_said_to_be_so():
    deck, slide = new_slide()
    add_text(slide, "Was 80", -5)
    add_text(slide, "Was 70").element.nvSpPr.cNvPr.set("hidden", "1")
    add_text(slide, "Now 95")
    unseen = "Not visible on the slide:"
    assert body(deck) == f"Now 95\n\n{unseen}\nWas 80\n\n{unseen}\nWas 70"


def test_the_fixed_text_of_a_design_is_given_once():
    deck, slide = new_slide()
    new_slide(deck=deck)
    slide.slide_layout.shapes._spTree.append(add_text(slide, "In EUR thousands").element)
    assert read(deck).text.count("In EUR thousands") == 1


def test_a_deck_without_words_is_refused(refusal):
    deck, slide = new_slide("")
    assert "FILE_EMPTY" in refusal("pptx", saved(deck))
    slide.shapes.add_picture(BytesIO(image()), *place()).element.nvPicPr.cNvPr.set("descr", "")
    assert "FILE_SCANNED: These slides hold only pictures" in refusal("pptx", saved(deck))


def test_too_many_slides_are_refused(refusal):
    deck, _ = new_slide()
    listed = deck.slides._sldIdLst
    listed.extend(parse_xml(etree.tostring(listed[0])) for _ in range(500))
    assert "FILE_TOO_MANY_PAGES: This file has 501 slides" in refusal("pptx", saved(deck))


def test_too_many_boxes_are_refused(refusal):
    deck, slide = new_slide()
    box = etree.tostring(add_text(slide, "x").element)
    slide.shapes._spTree.extend(parse_xml(box) for _ in range(1000))
    assert "over 1,000 text boxes" in refusal("pptx", saved(deck))


def test_a_damaged_or_strict_deck_is_refused_with_the_cause(refusal):
    whole = sample_deck()
    assert "FILE_CORRUPT" in refusal("pptx", whole[: len(whole) // 2])
    assert "FILE_CORRUPT" in refusal("pptx", rewritten(whole, b"</a:tbl>", b""))
    strict = rewritten(whole, OFFICE.encode(), b"http://purl.oclc.org/ooxml/officeDocument")
    assert "Strict Open XML" in refusal("pptx", strict)
