"""Writes an email and reads its attachments, with those of forwarded messages in one numbering."""

from dataclasses import replace

from roundtable.extraction import child
from roundtable.extraction.docx import omissions
from roundtable.extraction.formats import extension_of
from roundtable.extraction.html import markdown, page
from roundtable.extraction.layout import named
from roundtable.extraction.limits import MAX_PICTURES
from roundtable.extraction.mail import mime, outlook
from roundtable.extraction.mail.letter import Attachment, Letter
from roundtable.extraction.mail.pictures import is_decoration, within_limits
from roundtable.extraction.results import Extracted, Picture, Unreadable, check_length, too_complex
from roundtable.extraction.sniffing import expected, sniff
from roundtable.provenance import marks

MAX_ATTACHMENTS = 500
"""With the pictures in the body, and all that forwarded messages hold."""
MAX_DEPTH = 10
"""Of messages that are attached to messages."""

_MOST_WARNINGS = 10
_PARSERS = {"eml": mime.parse, "msg": outlook.parse}
# These tell what is missing from a text, and cast no doubt on what is quoted from it.
_OMISSIONS = (
    *(omissions.PICTURES, omissions.COMMENTS, omissions.EMBEDDED, omissions.HIDDEN),
    *(markdown.PICTURES, markdown.EMBEDDED, page.SCRIPTS, outlook.NOT_AN_EMAIL),
)
_NOT_INCLUDED = "It is a link or an embedded object, not a file. Attach the file itself."


def write(file_format: str, letter: Letter) -> Extracted:
    writer = _Writer()
    warnings = [*dict.fromkeys(letter.warnings)]
    doubts = "".join(f"[Warning: {doubt}]\n" for doubt in _doubts(warnings))
    writer.add(doubts + marks.without_marks(_text_of(letter)))
    writer.attach_all(letter, depth=1)
    warnings += writer.warnings()
    return Extracted(
        file_format, "\n\n".join(writer.parts), pictures=writer.pictures, warnings=warnings
    )


class _Writer:
    def __init__(self) -> None:
        self.parts: list[str] = []
        self.pictures: list[Picture] = []
        self._length = self._opened = 0
        self._warnings: list[str] = []
        self._further_warnings: list[int] = []
        self._unseen: list[int] = []

    def add(self, text: str) -> None:
        self._length += len(text)
        check_length(self._length)
        self.parts.append(text)

    def attach_all(self, letter: Letter, depth: int) -> None:
        self._opened += len(letter.attachments)
        if self._opened > MAX_ATTACHMENTS:
            raise too_complex(f"means opening more than {MAX_ATTACHMENTS} attachments")
        for attachment in letter.attachments:
            try:
                content = _opened(attachment)
            except Unreadable as refusal:
                reason = f"Not read. {refusal}"
                self._attach(attachment.name, f"[{reason}]", [reason], doubts=[])
                continue
            if isinstance(content, Extracted):
                self._attach_file(attachment, content)
            elif depth > MAX_DEPTH:
                raise too_complex(f"means opening messages that are over {MAX_DEPTH} deep")
            else:
                text = marks.without_marks(_text_of(content))
                warnings = [*dict.fromkeys(content.warnings)]
                self._attach(attachment.name, text, warnings, _doubts(warnings))
                self.attach_all(content, depth + 1)

    def warnings(self) -> list[str]:
        warnings = list(self._warnings)
        if further := self._further_warnings:
            warnings.append(
                f"There are also warnings about {named('attachment', further)}. "
                "Each is at the head of its attachment's text."
            )
        if self._unseen:
            warnings.append(
                f"Only {MAX_PICTURES} pictures of an email are shown, so those of "
                f"{named('attachment', self._unseen)} were left out, in whole or in part."
            )
        return warnings

    def _attach_file(self, attachment: Attachment, file: Extracted) -> None:
        if file.image and attachment.is_inline and is_decoration(file.image):
            return
        number = len(self.parts)
        pictures = file.images
        shown = pictures[: MAX_PICTURES - len(self.pictures)]
        if len(shown) < len(pictures):
            self._unseen.append(number)
        place = marks.locator("Attachment", number, attachment.name)
        for picture in shown:
            locator = f"{place}, {picture.locator}" if picture.locator else place
            self.pictures.append(replace(within_limits(picture), locator=locator))
        doubts: list[str] = []
        if file.image:
            text = "[Picture]"
        elif file.format in marks.MARKED_FORMATS:
            # Its own pages, sheets or slides carry the doubts about them.
            text = file.text
        else:
            text, doubts = marks.without_marks(file.text), _doubts(file.warnings)
        self._attach(attachment.name, text, file.warnings, doubts)

    def _attach(self, name: str, text: str, warnings: list[str], doubts: list[str]) -> None:
        """`doubts` are those of the warnings that go with each passage of the attachment."""
        # The body is the first part, so the attachments count from 1.
        number = len(self.parts)
        if warnings and len(self._warnings) < _MOST_WARNINGS:
            place = marks.locator("Attachment", number, name)
            self._warnings.append(f"In {place}: {' '.join(warnings)}")
        elif warnings:
            self._further_warnings.append(number)
            doubts = warnings
        self.add(
            f"{marks.part('Attachment', number, '', name=name, warnings=doubts)}\n{text.rstrip()}"
        )


def _doubts(warnings: list[str]) -> list[str]:
    return [warning for warning in warnings if not warning.startswith(_OMISSIONS)]


def _opened(attachment: Attachment) -> Letter | Extracted:
    content, extension = attachment.content, extension_of(attachment.name)
    if content is None:
        raise Unreadable("FILE_TYPE_UNSUPPORTED", _NOT_INCLUDED)
    if not content:
        raise Unreadable("FILE_EMPTY", "This file is empty.")
    with child.as_refusals("an email" if callable(content) else expected(extension)):
        if callable(content):
            return content()
        # A message that is attached as a file joins the numbering, like one that is forwarded.
        if parse := _PARSERS.get(sniff(extension, content)):
            return parse(content)
    return child.extract(extension, content)


def _text_of(letter: Letter) -> str:
    files = ", ".join(each.name for each in letter.attachments if not each.is_inline)
    headers = (letter.headers | {"Attachments": files}).items()
    lines = "\n".join(f"{name}: {' '.join(value.split())}" for name, value in headers if value)
    return "\n\n".join(filter(None, [lines, *letter.body]))
