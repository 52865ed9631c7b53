"""Presentations, and HEIC photos, built in code."""

import struct
from io import BytesIO

from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

TITLE_AND_CONTENT, TITLE_ONLY = 1, 5


def new_slide(title="Plan", layout=TITLE_ONLY, deck=None):
    deck = deck or Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[layout])
    slide.shapes.title.text = title
    return deck, slide


def saved(deck):
    file = BytesIO()
    deck.save(file)
    return file.getvalue()


def place(left=1, top=2, width=2, height=0.5):
    return [Inches(each) for each in (left, top, width, height)]


def add_text(holder, text, *at):
    box = holder.shapes.add_textbox(*place(*at))
    box.text_frame.text = text
    return box


def add_table(slide, rows):
    table = slide.shapes.add_table(len(rows), len(rows[0]), *place(1, 2, 8, 2)).table
    for cell, text in zip(table.iter_cells(), (text for row in rows for text in row), strict=True):
        cell.text = text
    return table


def add_chart(slide, categories, series, number_format="General", kind="COLUMN_CLUSTERED"):
    data = CategoryChartData(number_format)
    data.categories = categories
    for name, values in series.items():
        data.add_series(name, values)
    return slide.shapes.add_chart(XL_CHART_TYPE[kind], *place(1, 4.5, 8, 2.5), data).chart


def sample_deck(slides=1):
    """Each slide has a title, a table with "| Birch | 95 |", a chart and notes."""
    deck = Presentation()
    for number in range(1, slides + 1):
        _, slide = new_slide(f"Plan {number}", deck=deck)
        add_table(slide, [["Vendor", "Price"], ["Birch", "95"]])
        add_chart(slide, ["Q1", "Q2"], {"Margin": [0.25, 0.3]}, "0%")
        slide.notes_slide.notes_text_frame.text = "Ask for a discount."
    return saved(deck)


# No installed library encodes HEVC. These are x265's parameters and its one frame for a picture
# of 64 by 64 pixels, red on the left and blue on the right.
_HEVC_PARAMETERS = bytes.fromhex(
    "0103700000009000000000001ef000fcfdf8f800000f03600001001840010c01ffff037000000300"
    "90000003000003001eba0240610001002b42010103700000030090000003000003001ea020810596"
    "ea4929ae6e021a0c0800000300c800000300084062000100074401c172b02240"
)
_HEVC_FRAME = bytes.fromhex(
    "000000212801af1980f77c8537fff8a187fe6b5affafc4bdfff71dad7eb6cd7fe1c4cef338"
)


def heic(*, quarter_turns=0, size=(64, 64), exif=b""):
    """The turns are anticlockwise. `size` is only what the file claims."""

    def box(name, *contents):
        return struct.pack(">I4s", 8 + sum(map(len, contents)), name) + b"".join(contents)

    version_0, version_2 = bytes(4), b"\2\0\0\0"
    items = {b"hvc1": _HEVC_FRAME} | ({b"Exif": struct.pack(">I", 6) + exif} if exif else {})
    start = box(b"ftyp", b"heic", version_0, b"mif1heic")
    entries, places, offset = [], [], len(start) + 8
    for number, (kind, content) in enumerate(items.items(), 1):
        entries.append(box(b"infe", version_2, struct.pack(">HH4sx", number, 0, kind)))
        places.append(struct.pack(">HHHII", number, 0, 1, offset, len(content)))
        offset += len(content)
    properties = box(
        b"ipco",
        box(b"hvcC", _HEVC_PARAMETERS),
        box(b"ispe", version_0, struct.pack(">II", *size)),
        box(b"irot", bytes([quarter_turns])),
    )
    uses = box(b"ipma", version_0, struct.pack(">IHB", 1, 1, 3), b"\x81\x02\x83")
    describes = box(b"iref", version_0, box(b"cdsc", struct.pack(">HHH", 2, 1, 1)))
    meta = box(
        b"meta",
        version_0,
        box(b"hdlr", bytes(8), b"pict", bytes(13)),
        box(b"pitm", version_0, struct.pack(">H", 1)),
        box(b"iloc", version_0, b"\x44\0", struct.pack(">H", len(items)), *places),
        box(b"iinf", version_0, struct.pack(">H", len(items)), *entries),
        box(b"iprp", properties, uses),
        describes if exif else b"",
    )
    return start + box(b"mdat", *items.values()) + meta
