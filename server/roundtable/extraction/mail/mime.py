"""Takes an Internet message apart into its headers, its body and its attachments."""

import re
from base64 import b64decode
from email import errors
from email.message import EmailMessage
from email.utils import parsedate_to_datetime
from functools import partial
from mimetypes import guess_extension
from typing import cast

from roundtable.extraction.mail.letter import Attachment, Letter, decode, encrypted_mail
from roundtable.extraction.mail.parsing import HEADERS, message_of
from roundtable.extraction.results import corrupt

_CUT_SHORT = "The email is damaged or cut short, so a part of it may be missing or garbled."
_ENDS_ABRUPTLY = "The email ends abruptly, so it may be cut short, even within a figure."
_FULL_BASE64_LINE = 76
_DAMAGE = (
    errors.MultipartInvariantViolationDefect,
    errors.CloseBoundaryNotFoundDefect,
    errors.InvalidBase64CharactersDefect,
    errors.InvalidBase64LengthDefect,
    errors.InvalidBase64PaddingDefect,
)
_MESSAGES = ("message/rfc822", "message/global")
_BODY = re.compile(r"text/(?:plain|enriched|.*html)|.*/rtf")
# What browsers and Office save with a page, only to draw it.
_PAGE_RESOURCES = re.compile(r"font|css|script|svg|icon|officetheme|x-mso|/xml")


def parse(data: bytes) -> Letter:
    message = message_of(data)
    if not message.keys():
        raise corrupt("an email")
    letter = _letter(message)
    if _ends_abruptly(message, data):
        letter.warnings.append(_ENDS_ABRUPTLY)
    return letter


def add_content(letter: Letter, entity: bytes) -> None:
    """Adds the body and the attachments of a message whose headers are known already."""
    _add(letter, message_of(entity), {})


def _letter(message: EmailMessage) -> Letter:
    headers = {name: ", ".join(message.get_all(name, [])) for name in HEADERS}
    letter = Letter(headers | {"Date": _iso(headers["Date"])})
    # A web page that is saved as one file brings its style sheets.
    sheets = {
        str(part["Content-Location"]): decode(_bytes(part), part.get_content_charset()).text
        for part in message.walk()
        if part.get_content_type() == "text/css"
    }
    _add(letter, message, sheets)
    if any(isinstance(defect, _DAMAGE) for part in message.walk() for defect in part.defects):
        letter.warnings.append(_CUT_SHORT)
    return letter


def _ends_abruptly(message: EmailMessage, data: bytes) -> bool:
    """A message of one part has no closing boundary that would be missed."""
    if message.is_multipart() or message.defects or _bytes(message).endswith((b"\n", b">")):
        return False
    if message.get("Content-Transfer-Encoding", "").lower() != "base64":
        return data[-1:].isdigit()
    # A whole body ends in padding, or in a short line and its line break.
    last = data.rstrip().rpartition(b"\n")[2]
    return not last.endswith(b"=") and (data.endswith(last) or len(last) == _FULL_BASE64_LINE)


def _iso(date: str) -> str:
    try:
        return parsedate_to_datetime(date).isoformat()
    except ValueError:
        return date


def _add(letter: Letter, part: EmailMessage, sheets: dict[str, str]) -> None:
    kind = part.get_content_type()
    # If the boundary between its parts is missing, mail programs show it as plain text.
    if kind.startswith("multipart/") and not part.is_multipart():
        kind = "text/plain"
    is_file = part.is_attachment() or bool(part.get_filename())
    is_sealed = kind.endswith("pkcs7-mime") and part.get_filename("smime.p7m") == "smime.p7m"
    if is_sealed or kind == "multipart/encrypted" or "rpmsg" in kind:
        raise encrypted_mail()
    if kind == "multipart/alternative":
        _add_best(letter, _parts(part), sheets)
    elif kind == "multipart/related":
        _add_related(letter, part, sheets)
    elif kind.startswith("multipart/"):
        for each in _parts(part):
            _add(letter, each, sheets)
    elif kind == "text/html" and not is_file:
        letter.add_html(decode(_bytes(part), part.get_content_charset()), sheets)
    elif kind == "text/plain" and not is_file:
        letter.add_text(decode(_unflowed(part), part.get_content_charset()))
    elif not kind.endswith("-signature") and kind != "application/applefile":
        letter.attachments.append(_attachment(part, part.get_content_disposition() == "inline"))


def _parts(whole: EmailMessage) -> list[EmailMessage]:
    return cast(list[EmailMessage], whole.get_payload())


def _add_best(letter: Letter, versions: list[EmailMessage], sheets: dict[str, str]) -> None:
    """HTML comes first, because only it keeps tables and struck text."""
    rich = [part for part in versions if part.get_body(("html",)) is not None][-1:]
    plain = [part for part in versions if part.get_body(("plain",)) is not None][:1]
    bodies, before = dict.fromkeys(rich + plain), len(letter.body)
    for part in bodies:
        if not any(letter.body[before:]):
            _add(letter, part, sheets)
    # An invitation's calendar entry, for one, says more than its body does.
    for part in versions:
        if part not in bodies and not _BODY.fullmatch(part.get_content_type()):
            _add(letter, part, sheets)


def _add_related(letter: Letter, whole: EmailMessage, sheets: dict[str, str]) -> None:
    parts, start = _parts(whole), whole.get_param("start")
    root = next((part for part in parts if start and part["Content-ID"] == start), parts[0])
    for part in parts:
        if part is root or part.get_content_maintype() == "multipart":
            _add(letter, part, sheets)
        elif part.is_attachment() or not _PAGE_RESOURCES.search(part.get_content_type()):
            letter.attachments.append(_attachment(part, is_inline=True))


def _attachment(part: EmailMessage, is_inline: bool) -> Attachment:
    kind = part.get_content_type()
    name = part.get_filename() or re.split(r"[/\\]", part.get("Content-Location", ""))[-1]
    if kind == "message/external-body":
        return Attachment(name or "file", None)
    if part.get_content_maintype() == "message":
        inner = cast(list[EmailMessage], part.get_payload())
        if kind not in _MESSAGES:
            return Attachment(name or "report.txt", b"".join(map(bytes, inner)))
        # The standard forbids this encoding here, so the parser does not undo it.
        if part.get("Content-Transfer-Encoding", "").lower() == "base64":
            return Attachment(name or "message.eml", b64decode(str(inner[0].get_payload())))
        return Attachment(name or "forwarded message", partial(_letter, inner[0]))
    if "." not in name:
        name = (name or "unnamed") + (guess_extension(kind) or "")
    return Attachment(name, _bytes(part), is_inline)


def _bytes(part: EmailMessage) -> bytes:
    return cast(bytes, part.get_payload(decode=True) or b"")


def _unflowed(part: EmailMessage) -> bytes:
    """Joins the lines that the sender's program wrapped, which it may do within a number."""
    if str(part.get_param("format")).lower() != "flowed":
        return _bytes(part)
    cut = 1 if str(part.get_param("delsp")).lower() == "yes" else 0
    joined: list[bytes] = []
    open_quotes = None
    for line in _bytes(part).splitlines():
        words = line.lstrip(b">")
        quotes, words = line[: len(line) - len(words)], words.removeprefix(b" ")
        if quotes != open_quotes:
            joined.append(b"\n" + quotes + b" " * bool(quotes))
        is_wrapped = words.endswith(b" ") and words != b"-- "
        joined.append(words[: len(words) - cut] if is_wrapped else words)
        open_quotes = quotes if is_wrapped else None
    return b"".join(joined)
