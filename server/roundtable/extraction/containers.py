"""Tells the formats apart that share a container: a zip, or Office's older compound file."""

from io import BytesIO
from zipfile import ZipFile

from roundtable.extraction.limits import MAX_UNPACKED_BYTES, MAX_ZIP_ENTRIES, MB
from roundtable.extraction.results import encrypted, unpacks_too_large, unsupported
from roundtable.extraction.zipped import entries_of

ARCHIVE = "an archive", "Unpack it and attach the files in it"

_ENCRYPTED_FLAG = 1
_BY_MAIN_PART = {"xl/workbook.xml": "xlsx", "ppt/presentation.xml": "pptx"}
_BY_MEDIA_TYPE = {
    b"application/epub+zip": "epub",
    b"application/vnd.oasis.opendocument.text": "odt",
    b"application/vnd.oasis.opendocument.spreadsheet": "ods",
}
_REFUSED_PARTS = {
    "xl/workbook.bin": ("a binary workbook (.xlsb)", "Save it as XLSX"),
    "index/document.iwa": ("an Apple iWork file", "Export it as DOCX, XLSX, PPTX or PDF"),
}
_BY_STREAM = {
    "WordDocument": "doc",
    "Workbook": "xls",
    "Book": "xls",
    "__properties_version1.0": "msg",
}


def format_of_zip(data: bytes) -> str:
    """Also refuses one that unpacks to too much, before any parser opens it."""
    archive = ZipFile(BytesIO(data))
    listed = archive.infolist()
    if any(each.flag_bits & _ENCRYPTED_FLAG for each in listed):
        raise encrypted()
    if sum(each.file_size for each in listed) > MAX_UNPACKED_BYTES:
        raise unpacks_too_large(f"{MAX_UNPACKED_BYTES // MB} MB")
    if len(listed) > MAX_ZIP_ENTRIES:
        raise unpacks_too_large(f"{MAX_ZIP_ENTRIES:,} parts")
    entries = entries_of(archive)

    def start_of(name: str, size: int) -> bytes:
        if name not in entries:
            return b""
        with archive.open(entries[name]) as part:
            return part.read(size)

    for name in entries.keys() & _REFUSED_PARTS:
        raise unsupported(*_REFUSED_PARTS[name])
    for name in entries.keys() & _BY_MAIN_PART:
        return _BY_MAIN_PART[name]
    if "[content_types].xml" in entries or "word/document.xml" in entries:
        return "docx"
    if not (media_type := start_of("mimetype", 100).strip().removesuffix(b"-template")):
        raise unsupported(*ARCHIVE)
    # OpenDocument encrypts each part by itself, and says so only here.
    if b"encryption-data" in start_of("meta-inf/manifest.xml", MB):
        raise encrypted()
    if media_type in _BY_MEDIA_TYPE:
        return _BY_MEDIA_TYPE[media_type]
    if media_type.endswith(b"presentation"):
        raise unsupported("an OpenDocument presentation", "Save it as PPTX or PDF")
    raise unsupported("a document in a format that cannot be read", "Save it as PDF")


def format_of_compound_file(data: bytes) -> str:
    from olefile import OleFileIO

    with OleFileIO(BytesIO(data)) as file:
        # Office also wraps its newer formats in this container when it is given a password.
        if file.exists("EncryptedPackage"):
            raise encrypted()
        for stream, name in _BY_STREAM.items():
            if file.exists(stream):
                return name
        if file.exists("PowerPoint Document"):
            raise unsupported("an old PowerPoint file (.ppt)", "Save it as PPTX or PDF")
    raise unsupported("in an old Office format", "Save it as DOCX, XLSX or PDF")
