"""PDFs whose every mark is placed by the test. Places are in points from the top left."""

import zlib

_WIDTH, _HEIGHT = 612, 792
CHARACTER_WIDTH = 0.5
"""In ems. It is the same for all characters, so that a test can tell where each one is."""

# The font draws an "r" for each of these, but names them as any embedded font does.
_FOREIGN = "ابتثجحخدذرزسشصضطظعغفقكلمنهويىةأإآאבגדהוזחטיכךלמםנןסעפףצץקרשת€\ufefb\u064e\uf0fe\ue001"
LAM_ALEF = "\ue000"
"""One glyph that stands for two letters."""
RAISED_TWO = "\ue002"
"""A glyph that is drawn high, as in a font with note marks of its own, and named "2"."""
_CODES = {char: 128 + index for index, char in enumerate(_FOREIGN + LAM_ALEF + RAISED_TWO)}

PROSE = (
    "The supplier shall deliver the goods within thirty days of the order and the buyer shall "
    "inspect them promptly on arrival at the agreed site and pay 1,200 for each unit that passes "
)


def text(x, y, words, size=10, *, turned=False, font="F1", invisible=False):
    """From left to right as given, whatever the script. `y` is the baseline."""
    codes = bytes(_CODES.get(char) or ord(char) for char in words).hex()
    matrix = "0 1 -1 0" if turned else "1 0 0 1"
    mode = 3 if invisible else 0
    return f"BT /{font} {size} Tf {mode} Tr {matrix} {x} {_HEIGHT - y} Tm <{codes}> Tj ET"


def width(words, size=10):
    return len(words) * size * CHARACTER_WIDTH


def spaced(x, y, words, gap):
    """Each character by itself, as a browser draws letter-spaced text."""
    return [text(x + (width("0") + gap) * n, y, char) for n, char in enumerate(words)]


def lines(x, y, texts, pitch=12):
    return [text(x, y + pitch * number, words) for number, words in enumerate(texts)]


def stroke(*points):
    first, *rest = (f"{x} {_HEIGHT - y}" for x, y in points)
    return f"0.5 w {first} m {' '.join(f'{point} l' for point in rest)} S"


def box(x, y, wide, high, *, filled=False):
    return f"{x} {_HEIGHT - y - high} {wide} {high} re {'f' if filled else 'S'}"


def shaded(grey, *marks):
    """From 0 for black to 1 for white."""
    return f"q {grey} g {' '.join(marks)} Q"


def picture(x=0, y=0, wide=_WIDTH, high=_HEIGHT, grey=128):
    """A scan of the whole page, unless it is given a place."""
    image = f"BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID {grey:02x}> EI"
    return f"q {wide} 0 0 {high} {x} {_HEIGHT - y - high} cm {image} Q"


def table(rows, x=40, y=100, *, step=90, pitch=16, ruled=False, by_column=False, right=False):
    """With `right`, all columns but the first are set to the right."""
    cells = [(r, c, cell) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell]
    if by_column:
        cells.sort(key=lambda cell: cell[1])
    marks = [
        text(x + step * c + (step - 8 - width(cell) if right and c else 0), y + pitch * r, cell)
        for r, c, cell in cells
    ]
    if ruled:
        xs = [x - 4 + step * c for c in range(len(rows[0]) + 1)]
        ys = [y - 11 + pitch * r for r in range(len(rows) + 1)]
        marks += grid(xs, ys)
    return marks


def grid(xs, ys):
    return [
        *(stroke((x, ys[0]), (x, ys[-1])) for x in xs),
        *(stroke((xs[0], y), (xs[-1], y)) for y in ys),
    ]


def rect(x, y, wide, high):
    """An annotation's place."""
    return f"/Rect [{x} {_HEIGHT - y - high} {x + wide} {_HEIGHT - y}]"


def document(*pages, annotations="", catalog="", rotate=0):
    """Each page is a list of marks. With `rotate`, they are drawn turned and shown upright."""
    turn = {
        0: "",
        90: f"0 1 -1 0 {_HEIGHT} 0 cm",
        180: f"-1 0 0 -1 {_WIDTH} {_HEIGHT} cm",
        270: f"0 -1 1 0 0 {_WIDTH} cm",
    }[rotate]
    size = f"{_HEIGHT} {_WIDTH}" if rotate % 180 else f"{_WIDTH} {_HEIGHT}"
    widths = f"/FirstChar 0 /LastChar 255 /Widths [{f'{CHARACTER_WIDTH * 1000:g} ' * 256}]"
    glyphs = " ".join("/twosuperior" if char == RAISED_TWO else "/r" for char in _CODES)
    encoding = f"<< /BaseEncoding /WinAnsiEncoding /Differences [128 {glyphs}] >>"
    font = f"/Type /Font /Subtype /Type1 {widths} /Encoding {encoding} /ToUnicode 5 0 R"
    courier = "/Type /Font /Subtype /Type1 /BaseFont /Courier /ToUnicode 5 0 R"
    kids = " ".join(f"{7 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} /AcroForm << /Fields [] /DA (/Helv 9 Tf) >> >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        f"<< {font} /BaseFont /Helvetica >>",
        f"<< {font} /BaseFont /ABCDEF+Wingdings-Regular >>",
        _stream(_character_map()),
        "<< /Type /Font /Subtype /Type0 /BaseFont /Nameless /Encoding /Identity-H "
        "/DescendantFonts [<< /Type /Font /Subtype /CIDFontType2 /BaseFont /Nameless >>] >>",
    ]
    for marks in pages:
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 {size}] /Rotate {rotate} "
            f"/Annots [{annotations}] /Contents {len(objects) + 2} 0 R "
            "/Resources << /Font << /F1 3 0 R /Wingdings 4 0 R /Nameless 6 0 R "
            f"/Courier << {courier} >> >> >> >>",
            _stream("\n".join([turn, *marks])),
        ]
    body, offsets = ["%PDF-1.7\n"], [9]
    for number, each in enumerate(objects, 1):
        body.append(f"{number} 0 obj\n{each}\nendobj\n")
        offsets.append(offsets[-1] + len(body[-1]))
    body += [f"xref\n0 {len(offsets)}\n0000000000 65535 f \n"]
    body += (f"{offset:010} 00000 n \n" for offset in offsets[:-1])
    body += [f"trailer\n<< /Size {len(offsets)} /Root 1 0 R >>\nstartxref\n{offsets[-1]}\n%%EOF\n"]
    return "".join(body).encode("latin-1")


def _stream(content):
    packed = zlib.compress(content.encode()).decode("latin-1")
    return f"<< /Length {len(packed)} /Filter /FlateDecode >>\nstream\n{packed}\nendstream"


def _character_map():
    names = {LAM_ALEF: "لا", RAISED_TWO: "2"}
    entries = [
        f"<{code:02x}> <{names.get(char, char).encode('utf-16-be').hex()}>"
        for char, code in _CODES.items()
    ]
    return f"begincmap {len(entries)} beginbfchar {' '.join(entries)} endbfchar endcmap"


def report(pages=1):
    """Each page has about 4,500 characters: 36 lines of prose, and 20 rows of 6 columns."""
    prose = [(PROSE * 2)[7 * line :][:104].strip() for line in range(18)] * 2
    header = ["Vendor", "Q1", "Q2", "Q3", "Q4", "Total"]
    return document(
        *(
            lines(40, 30, prose, pitch=11)
            + table(
                [header]
                + [[f"Lot {page}-{r}", *(f"{r * 997 + c:,}" for c in range(5))] for r in range(19)],
                y=450,
                ruled=page % 2 == 0,
                right=True,
            )
            for page in range(pages)
        )
    )
