"""ODT, RTF and DOC files, built in code."""

from itertools import accumulate
from struct import pack, pack_into

from tests.support.files import archive
from tests.support.mails import compound_file

_ODF_NAMES = {"office": "office", "text": "text", "style": "style", "table": "table"}
_ODF_NAMES |= {"draw": "drawing", "fo": "xsl-fo-compatible", "svg": "svg-compatible"}
_NAMESPACES = 'xmlns:xlink="http://www.w3.org/1999/xlink" ' + " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in _ODF_NAMES.items()
)
_SECTOR = 512


def sample_document(format, text="The budget is 1,250 euros."):
    """One paragraph of plain text, as "odt", "rtf" or "doc"."""
    return {"odt": odt, "rtf": rtf, "doc": doc}[format](text)


def odt(*blocks, styles="", pages="", parts=()):
    """Each block is a paragraph's content, or a whole block if it opens with `<`."""
    body = "".join(each if each.startswith("<") else f"<text:p>{each}</text:p>" for each in blocks)
    return archive(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": f"<office:document-content {_NAMESPACES}><office:body><office:text>"
            f"{body}</office:text></office:body></office:document-content>",
            "styles.xml": f"<office:document-styles {_NAMESPACES}><office:styles>{styles}"
            f"</office:styles><office:master-styles>{pages}</office:master-styles>"
            "</office:document-styles>",
            **dict(parts),
        }
    )


def rtf(body, header=r"\ansi\ansicpg1252"):
    return rf"{{\rtf1{header} {body}}}".encode("latin-1")


def sprm(code, value=1):
    """One property of a DOC's text. Its code says how long its value is."""
    return pack("<H", code) + value.to_bytes((1, 1, 2, 4)[code >> 13], "little")


def doc(*runs, language=0x409, version=0xC1, flags=0, fonts=(), change=0, lists=None):
    """Each run is Western text, or such text and its sprms. A run that ends a paragraph or a
    cell may add the paragraph's sprms. Like Word, this stores one byte a character.
    `lists` holds further structures, by their place in the header.
    """
    runs = [(*([run] if isinstance(run, str) else run), b"", b"")[:3] for run in (*runs, "\r")]
    text = "".join(run[0] for run in runs).encode("cp1252")
    start = 2 * _SECTOR
    bounds = list(accumulate((len(run[0]) for run in runs), initial=start))
    ends = [index for index, run in enumerate(runs, 1) if run[0].endswith(("\r", "\x07"))]
    main = bytearray(_padded(bytes(start) + text))
    page = len(main) // _SECTOR
    main += _page(bounds, [bytes([len(run[1])]) + run[1] for run in runs], 1)
    main += _page(
        [start, *(bounds[end] for end in ends)], [_papx(runs[e - 1][2]) for e in ends], 13
    )

    named = [bytes(39) + f"{name}\0".encode("utf-16-le") for name in fonts]
    piece = pack("<IIHIH", 0, len(text), 0, 2 * start | 0x4000_0000, change)
    structures = {
        0xFA: pack("<3I", start, bounds[-1], page),
        0x102: pack("<3I", start, bounds[-1], page + 1),
        0x112: pack("<HH", len(fonts), 0) + b"".join(bytes([len(each)]) + each for each in named),
        0x1A2: pack("<BI", 2, len(piece)) + piece,
        **(lists or {}),
    }
    table = b""
    for place, content in structures.items():
        pack_into("<II", main, place, len(table), len(content))
        table += content
    pack_into("<6H", main, 0, 0xA5EC, version, 0, language, 0, flags)
    pack_into("<I", main, 0x4C, len(text))
    return compound_file({"WordDocument": bytes(main), "0Table": table})


def _papx(sprms):
    return pack("<BBH", 0, (len(sprms) + 3) // 2, 0) + sprms + bytes(len(sprms) % 2)


def _page(bounds, properties, entry_size):
    page, at = bytearray(_SECTOR), _SECTOR - 2
    pack_into(f"<{len(bounds)}I", page, 0, *bounds)
    for index, stored in enumerate(properties):
        at -= len(stored) + len(stored) % 2
        page[at : at + len(stored)] = stored
        page[4 * len(bounds) + index * entry_size] = at // 2
    page[-1] = len(properties)
    return page


def _padded(content):
    return content + bytes(-len(content) % _SECTOR)
