"""Sample files, built in code."""

import random
import struct
import zlib
from io import BytesIO
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from PIL import Image
from pypdf import PdfWriter

PICTURE = "q 100 0 0 100 72 72 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q"
"""Put it on a line of a PDF's page for a small picture."""
SCAN = PICTURE.replace("100 0 0 100 72 72", "612 0 0 792 0 0")
"""A picture that fills the page."""

_RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" '
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    f'xmlns:r="{_RELATIONSHIPS}"'
)


def pdf(*pages, annotations="", catalog=""):
    """One page for each string of Western text. `annotations` go on every page."""
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    for page in pages:
        content = "\n".join(_drawn(line, row) for row, line in enumerate(page.splitlines()))
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Annots [{annotations}] "
            f"/Resources << /Font << /F1 3 0 R >> >> /Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        ]
    body, table, size = "%PDF-1.7\n", "0000000000 65535 f \n", len(objects) + 1
    for number, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    trailer = f"trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n{table}{trailer}".encode("cp1252")


def _drawn(line, row):
    if line in (PICTURE, SCAN):
        return line
    return f"BT /F1 10 Tf 40 {760 - 12 * row} Td <{line.encode('cp1252').hex()}> Tj ET"


def locked_pdf(text, *, password):
    """With an empty password it opens, and only editing is locked."""
    writer = PdfWriter(clone_from=BytesIO(pdf(text)))
    writer.encrypt(password, owner_password="owner", algorithm="AES-128")
    saved = BytesIO()
    writer.write(saved)
    return saved.getvalue()


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(*pieces, properties=""):
    """Each piece is plain text, or XML if it opens with `<`."""
    content = "".join(piece if piece.startswith("<") else run(piece) for piece in pieces)
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def docx(*blocks, pages=None, link=None, **parts):
    """Each block is a paragraph's text, or XML if it opens with `<`.

    `parts` are the XML inside other parts, by role: `header=`, `footnotes=`, `styles=`.
    `link` is the address that `r:id="link"` stands for.
    """
    body = "".join(block if block.startswith("<") else paragraph(block) for block in blocks)
    links = [_link(role, f"{role}.xml") for role in parts]
    if link:
        links.append(_link("hyperlink", link, name="link", mode="External"))
    main_type = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
    entries = {
        "[Content_Types].xml": (
            '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
            '<Default Extension="xml" ContentType="application/xml"/><Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f'<Override PartName="/word/document.xml" ContentType="{main_type}"/></Types>'
        ),
        "_rels/.rels": _links(
            _link("officeDocument", "word/document.xml"),
            _link("extended-properties", "docProps/app.xml"),
        ),
        "docProps/app.xml": f"<Properties><Pages>{pages or 0}</Pages></Properties>",
        "word/document.xml": f"<w:document {_NAMESPACES}><w:body>{body}</w:body></w:document>",
        "word/_rels/document.xml.rels": _links(*links),
    }
    for role, content in parts.items():
        root = {"header": "hdr", "footer": "ftr"}.get(role, role)
        entries[f"word/{role}.xml"] = f"<w:{root} {_NAMESPACES}>{content}</w:{root}>"
    return archive(entries)


def _link(role, target, name=None, mode="Internal"):
    return (
        f'<Relationship Id="{name or role}" Type="{_RELATIONSHIPS}/{role}" '
        f'Target="{escape(target)}" TargetMode="{mode}"/>'
    )


def _links(*links):
    namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{"".join(links)}</Relationships>'


def archive(entries):
    saved = BytesIO()
    with ZipFile(saved, "w", ZIP_DEFLATED) as zipped:
        for name, content in entries.items():
            zipped.writestr(name, content)
    return saved.getvalue()


def zip_bomb(size=2**30):
    """A DOCX whose body claims this size. Making a real one would take seconds."""
    data = bytearray(archive({"word/document.xml": "<document/>"}))
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, size)
    return bytes(data)


def image(file_format="PNG", size=(40, 30), colour="red", mode="RGB", **options):
    return saved_as(Image.new(mode, size, colour), file_format, **options)


def noise(size):
    return Image.frombytes("RGB", size, random.Random(0).randbytes(size[0] * size[1] * 3))


def saved_as(picture, file_format, **options):
    saved = BytesIO()
    picture.save(saved, file_format, **options)
    return saved.getvalue()


def pixel_bomb(side=30_000):
    """A PNG whose header claims this many pixels a side."""
    data = bytearray(image())
    struct.pack_into(">II", data, 16, side, side)
    struct.pack_into(">I", data, 29, zlib.crc32(data[12:29]))
    return bytes(data)
