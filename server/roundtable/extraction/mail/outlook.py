"""Takes an Outlook message apart into its headers, its body and its attachments."""

from contextlib import suppress
from functools import partial
from io import BytesIO

from compressed_rtf import decompress
from olefile import OleFileIO
from oxmsg.domain import constants as c
from oxmsg.domain.encodings import encoding_from_codepage
from oxmsg.properties import Properties
from oxmsg.storage import Storage

from roundtable.extraction import child
from roundtable.extraction.mail import mime
from roundtable.extraction.mail.letter import Attachment, Letter, decode, encrypted_mail
from roundtable.extraction.mail.wrapped_html import html_in
from roundtable.extraction.results import Extracted, Unreadable

# How many bytes precede the properties of each kind of object, by [MS-OXMSG] 2.4.1.
_FILE_HEADER, _FORWARDED_HEADER, _PART_HEADER = 32, 24, 8
_FORWARDED = "__substg1.0_3701000D"
_EMBEDDED_MESSAGE = 5
_SHOWN_IN_BODY = 4
_PID_SENT_REPRESENTING_SMTP_ADDRESS = 0x5D02
_RECIPIENTS = {
    1: ("To", c.PID_DISPLAY_TO),
    2: ("Cc", c.PID_DISPLAY_CC),
    3: ("Bcc", c.PID_DISPLAY_BCC),
}
NOT_AN_EMAIL = "This is an Outlook item other than an email. Its own fields were left out."
_PLAIN_ONLY = (
    "The formatted body could not be read, so its plain copy was. "
    "That shows neither tables nor struck or raised text."
)


class _Object:
    """A message, a recipient or an attachment."""

    def __init__(self, storage: Storage, header: int, charset: str | None = None) -> None:
        self.storage = storage
        self.properties = Properties(storage, header)
        self.charset = self.codepage(c.PID_MESSAGE_CODEPAGE) or charset

    def codepage(self, pid: int) -> str | None:
        number = self.properties.int_prop_value(pid)
        return encoding_from_codepage(number) if number else None

    def decoded(self, pid: int) -> Extracted:
        """The library would read the 8-bit strings of recipients and attachments as Latin-9."""
        with suppress(KeyError):
            if data := self.storage.property_stream_bytes(pid, c.PTYP_STRING8).rstrip(b"\0"):
                return decode(data, self.charset)
        with suppress(KeyError):
            data = self.storage.property_stream_bytes(pid, c.PTYP_STRING)
            return Extracted("text", data.decode("utf-16-le", "replace").rstrip("\0"))
        return Extracted("text")

    def text(self, *pids: int) -> str:
        return next(filter(None, (self.decoded(pid).text for pid in pids)), "")

    def person(self, name: int, *addresses: int) -> str:
        """Within a company, an address may be a path in its directory, which tells nothing."""
        address = next((text for text in map(self.text, addresses) if "@" in text), "")
        shown = self.text(name)
        return f"{shown} <{address}>" if shown and address not in shown else shown or address

    def time(self, *pids: int) -> str:
        times = filter(None, map(self.properties.date_prop_value, pids))
        return next((time.isoformat() for time in times), "")


def parse(data: bytes) -> Letter:
    with OleFileIO(BytesIO(data)) as file:
        return _letter(Storage.from_ole(file), _FILE_HEADER)


def _letter(storage: Storage, header: int, charset: str | None = None) -> Letter:
    message = _Object(storage, header, charset)
    letter = Letter(_headers(message))
    parts = [_Object(s, _PART_HEADER, message.charset) for s in storage.iter_attachment_storages()]
    kind = message.text(c.PID_MESSAGE_CLASS).lower()
    if kind.startswith("ipm.note") and ".smime" in kind and len(parts) == 1:
        if "multipartsigned" not in kind:
            raise encrypted_mail()
        # Outlook keeps a signed message as it arrived, in one attachment.
        entity = parts[0].properties.binary_prop_value(c.PID_ATTACH_DATA_BINARY)
        mime.add_content(letter, entity or b"")
        return letter
    letter.attachments += map(_attachment, parts)
    if any(attachment.name.endswith(".rpmsg") for attachment in letter.attachments):
        raise encrypted_mail()
    if kind.startswith(("ipm.appointment", "ipm.schedule")):
        letter.headers["Starts"] = message.time(c.PID_START_DATE)
        letter.headers["Ends"] = message.time(c.PID_END_DATE)
    if kind and not kind.startswith(("ipm.note", "ipm.post", "report.")):
        letter.warnings.append(NOT_AN_EMAIL)
    _add_body(letter, message)
    return letter


def _headers(message: _Object) -> dict[str, str]:
    author = message.person(
        c.PID_SENT_REPRESENTING_NAME,
        _PID_SENT_REPRESENTING_SMTP_ADDRESS,
        c.PID_SENT_REPRESENTING_EMAIL_ADDRESS,
    )
    sender = message.person(
        c.PID_SENDER_NAME, c.PID_SENDER_SMTP_ADDRESS, c.PID_SENDER_EMAIL_ADDRESS
    )
    headers = {"From": sender if sender.startswith(author) else author}
    storages = message.storage.iter_recipient_storages()
    recipients = [_Object(storage, _PART_HEADER, message.charset) for storage in storages]
    for kind, (name, summary) in _RECIPIENTS.items():
        people = (
            each.person(c.PID_DISPLAY_NAME, c.PID_SMTP_ADDRESS, c.PID_EMAIL_ADDRESS)
            for each in recipients
            if each.properties.int_prop_value(c.PID_RECIPIENT_TYPE) == kind
        )
        headers[name] = ", ".join(people) or message.text(summary)
    date = message.time(c.PID_CLIENT_SUBMIT_TIME, c.PID_MESSAGE_DELIVERY_TIME)
    return headers | {"Date": date, "Subject": message.text(c.PID_SUBJECT)}


def _add_body(letter: Letter, message: _Object) -> None:
    if html := message.properties.binary_prop_value(c.PID_HTML):
        letter.add_html(decode(html.rstrip(b"\0"), message.codepage(c.PID_INTERNET_CODEPAGE)))
    elif (source := message.decoded(c.PID_BODY_HTML)).text:
        letter.add_html(source)
    elif compressed := message.properties.binary_prop_value(c.PID_RTF_COMPRESSED):
        _add_rich_text(letter, decompress(compressed).rstrip(b"\0"))
    if not any(letter.body):
        letter.add_text(message.decoded(c.PID_BODY))


def _add_rich_text(letter: Letter, rtf: bytes) -> None:
    if (html := html_in(rtf)) is not None:
        letter.add_html(html)
        return
    try:
        letter.add_text(child.extract("rtf", rtf))
    except Unreadable as refusal:
        if refusal.code != "FILE_EMPTY":
            letter.warnings.append(_PLAIN_ONLY)


def _attachment(part: _Object) -> Attachment:
    name = part.text(c.PID_ATTACH_LONG_FILENAME, c.PID_ATTACH_FILENAME, c.PID_DISPLAY_NAME)
    if part.properties.int_prop_value(c.PID_ATTACH_METHOD) == _EMBEDDED_MESSAGE:
        inner = next(storage for storage in part.storage.storages if storage.name == _FORWARDED)
        forwarded = partial(_letter, inner, _FORWARDED_HEADER, part.charset)
        return Attachment(name or "forwarded message", forwarded)
    flags = part.properties.int_prop_value(c.PID_ATTACH_FLAGS) or 0
    is_inline = bool(flags & _SHOWN_IN_BODY or part.text(c.PID_ATTACH_CONTENT_ID))
    data = part.properties.binary_prop_value(c.PID_ATTACH_DATA_BINARY)
    return Attachment(name or "unnamed", data, is_inline)
