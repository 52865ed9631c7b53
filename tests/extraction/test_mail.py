from base64 import b64encode, encodebytes

import pytest
from compressed_rtf import compress

from roundtable.extraction.child import extract
from roundtable.extraction.limits import MAX_PICTURE_SIDE, MAX_PICTURES, MAX_TEXT_CHARACTERS
from roundtable.extraction.mail.parsing import MAX_HEADER_CHARACTERS, MAX_PARTS
from roundtable.extraction.mail.writing import MAX_ATTACHMENTS, MAX_DEPTH
from roundtable.extraction.reading import Reader
from roundtable.provenance.marks import MARK
from tests.support.files import SCAN, archive, docx, image, locked_pdf, pdf
from tests.support.mails import SENT, eml, message, msg, outlook_item
from tests.support.pages import html

HEAD = f"From: Ada Birch <ada@example.com>\nTo: bo@example.com\nDate: {SENT}\nSubject: Offer\n"
CLASS, HTML, RTF = 0x001A001F, 0x10130102, 0x10090102
BOTH = pytest.mark.parametrize(("ending", "build"), [("eml", eml), ("msg", msg)])


def raw(content_type, body, *headers):
    lines = ["Subject: Offer", "MIME-Version: 1.0", f"Content-Type: {content_type}", *headers]
    return "\r\n".join([*lines, "", ""]).encode() + body


def multipart(kind, *parts):
    body = b"".join(b"--cut\r\n" + part + b"\r\n" for part in parts) + b"--cut--\r\n"
    return raw(f"multipart/{kind}; boundary=cut", body)


SEALED = raw("application/pkcs7-mime; smime-type=signed-data", b"MIAG")


def body_of(ending, data):
    return extract(ending, data).text.partition("\n\n")[2]


def marks_of(mail):
    return [line for line in mail.text.splitlines() if MARK.fullmatch(line)]


@BOTH
async def test_an_email_is_read_in_the_child(ending, build):
    mail = await Reader().read(f"offer.{ending}", build("4.200 €", files={"a.txt": b"Net\n"}))
    assert (mail.format, mail.warnings) == (ending, [])
    assert mail.text == f"{HEAD}Attachments: a.txt\n\n4.200 €\n\n[Attachment 1: a.txt]\nNet"


def test_encoded_headers_and_bodies_are_decoded():
    data = raw(
        "text/plain; charset=iso-8859-1",
        encodebytes("Es sind 4.200 €".encode("cp1252")),
        "Content-Transfer-Encoding: base64",
        'FROM: "=?utf-8?q?M=C3=BCller=2C_J?=" <j@example.com>',
        "Cc: Zoë Birch; Bo <",
        "Date: 2 Mar 26 09:30 EST",
    )
    assert extract("eml", b"\xef\xbb\xbf\r\n" + data).text == (
        'From: "Müller, J" <j@example.com>\nCc: Zoë Birch; Bo <\n'
        "Date: 2026-03-02T09:30:00-05:00\nSubject: Offer\n\nEs sind 4.200 €"
    )


def test_a_date_that_is_not_understood_stays_as_written():
    assert "Date: 2. März\n" in extract("eml", raw("text/plain", b"5", "Date: 2. März")).text


def test_wrapped_lines_are_joined():
    data = raw("text/plain; format=flowed; delsp=yes", b"Pay 4,2 \r\n00\r\n> or  \r\n> 5\r\nAda")
    assert body_of("eml", data) == "Pay 4,200\n> or 5\nAda"


def test_the_version_that_keeps_struck_text_is_chosen():
    assert body_of("eml", eml("30 90 days", html="<s>30</s> 90 days")) == "~~30~~ 90 days"
    assert body_of("eml", eml("90 days", html="<p></p>")) == "90 days"


def test_a_body_that_goes_on_after_an_attachment_is_read_whole():
    file = raw("text/csv; name=a.csv", b"1,2")
    data = multipart("mixed", raw("text/plain", b"Before"), file, raw("text/html", b"<p>After"))
    assert body_of("eml", data) == "Before\n\nAfter\n\n[Attachment 1: a.csv]\n1,2"


def test_an_invitations_calendar_entry_is_read():
    entry = raw("text/calendar", b"DTSTART:20260302")
    data = multipart("alternative", raw("text/plain", b"Come"), entry)
    assert body_of("eml", data) == "Come\n\n[Attachment 1: unnamed.ics]\nDTSTART:20260302"


@BOTH
def test_only_real_marks_are_live(ending, build):
    files = {"a.pdf": pdf("One", "Two"), "b.docx": docx("[Page 7]"), "c.txt": b"[Attachment 9]"}
    assert marks_of(extract(ending, build("[Page 5]", files=files))) == [
        *("[Attachment 1: a.pdf]", "[Page 1]", "[Page 2]"),
        *("[Attachment 2: b.docx]", "[Attachment 3: c.txt]"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.zip", archive({"a": "b"}), "This file is an archive."),
        ("a.pdf", locked_pdf("5", password="x"), "is encrypted."),
        ("a.docx", b"PK\x03\x04 cut", "This file is damaged"),
        ("a.txt", b"", "This file is empty."),
        ("a.eml", SEALED, "This email is encrypted,"),
    ],
    ids=["archive", "locked", "damaged", "empty", "sealed"],
)
def test_an_attachment_that_is_refused_is_named_with_the_reason(name, content, reason):
    mail = extract("eml", eml(files={name: content, "b.txt": b"Read"}))
    [warning] = mail.warnings
    assert warning.startswith(f"In attachment 1 ({name}): Not read.")
    assert reason in warning
    assert reason in mail.text
    assert mail.text.endswith("[Attachment 2: b.txt]\nRead")


def test_a_doubt_goes_with_its_attachment_and_a_plain_omission_does_not():
    page = html("5<p hidden>6", head='<link rel="stylesheet" href="a.css">')
    mail = extract("eml", eml(files={"a.html": page}))
    _, doubt, text = mail.text.rpartition("\n\n")[2].splitlines()
    assert doubt.startswith("[Warning: The page's styles are in other files")
    assert text == "5"
    assert "styles are in other files" in mail.warnings[0]
    assert "Hidden text" in mail.warnings[0]


def test_a_copy_of_the_body_in_rtf_is_no_attachment():
    copy = raw("application/rtf", rb"{\rtf1 Agreed}")
    assert body_of("eml", multipart("alternative", raw("text/plain", b"Agreed"), copy)) == "Agreed"


def test_warnings_past_the_tenth_stay_with_their_attachments():
    mail = extract("eml", eml(files={f"{n}.html": html("5<p hidden>6") for n in range(1, 13)}))
    assert len(mail.warnings) == 11
    assert "attachments 11–12" in mail.warnings[-1]
    assert "[Attachment 12: 12.html]\n[Warning: Hidden text was left out." in mail.text


def test_forwarded_messages_share_one_numbering():
    inner = message("Inner", files={"a.txt": b"A", "b.msg": msg(files={"c.txt": b"C"})})
    mail = extract("eml", eml(files={"fwd.eml": inner, "d.txt": b"D"}))
    names = ["fwd.eml", "a.txt", "b.msg", "c.txt", "d.txt"]
    assert marks_of(mail) == [f"[Attachment {n}: {name}]" for n, name in enumerate(names, 1)]
    assert f"[Attachment 1: fwd.eml]\n{HEAD}Attachments: a.txt, b.msg\n\nInner\n" in mail.text


def test_a_forwarded_message_in_base64_is_read():
    inner = raw("message/rfc822", encodebytes(eml("Inner")), "Content-Transfer-Encoding: base64")
    assert extract("eml", multipart("mixed", inner)).text.endswith(f"{HEAD}\nInner")


def test_pictures_are_located_and_logos_are_passed_over():
    mail = message(html='<img src="cid:logo"><img src="cid:table.png@1">')
    for name, size in (("logo.png", (120, 40)), ("table.png", (600, 40))):
        picture = image(size=size)
        mail.get_payload(1).add_related(
            picture, "image", "png", filename=name, disposition="inline"
        )
    mail.add_attachment(pdf("Text", SCAN), "application", "pdf", filename="offer.pdf")
    mail.add_attachment(image("JPEG", (1800, 900)), "image", "jpeg", filename="photo.jpg")
    read = extract("eml", bytes(mail))
    assert [picture.locator for picture in read.pictures] == [
        "attachment 1 (table.png)",
        "attachment 2 (offer.pdf), page 2",
        "attachment 3 (photo.jpg)",
    ]
    assert read.pictures[2].width == MAX_PICTURE_SIDE
    assert read.warnings[0].startswith("In attachment 2 (offer.pdf): ")


def test_pictures_past_the_limit_are_named():
    mail = extract("eml", eml(files={f"{n}.png": image() for n in range(MAX_PICTURES + 1)}))
    assert len(mail.pictures) == MAX_PICTURES
    assert len(marks_of(mail)) == MAX_PICTURES + 1
    assert f"attachment {MAX_PICTURES + 1} were left out" in mail.warnings[0]


def test_a_wikis_page_is_read_under_the_ending_doc():
    page = html("10<i>6</i>", head='<link rel="stylesheet" href="cid:sheet">')
    sheet = raw("text/css", b"i { vertical-align: super }", "Content-Location: cid:sheet")
    read = extract("doc", multipart("related", raw("text/html", page), sheet))
    assert (read.text, read.warnings) == ("Subject: Offer\n\n10^6", [])


def test_signed_mail_is_read():
    entity = raw("text/plain", b"Agreed")
    signature = raw("application/pkcs7-signature; name=smime.p7s", b"0")
    detached = multipart("signed", entity, signature)
    assert body_of("eml", detached) == "Agreed"
    kind = {CLASS: "IPM.Note.SMIME.MultipartSigned"}
    data = msg("", properties=kind, files={"smime.p7m": detached})
    assert extract("msg", data).text == f"{HEAD}\nAgreed"


@pytest.mark.parametrize(
    ("ending", "data"),
    [
        ("eml", SEALED),
        ("eml", multipart("encrypted", raw("application/pgp-encrypted", b"Version: 1"))),
        ("eml", eml("-----BEGIN PGP MESSAGE-----\n\nhQEM")),
        ("msg", msg(properties={CLASS: "IPM.Note.SMIME"}, files={"smime.p7m": b"0"})),
        ("msg", msg(files={"message_v4.rpmsg": b"0"})),
    ],
    ids=["S/MIME", "PGP", "inline PGP", "Outlook's S/MIME", "Outlook's protection"],
)
def test_encrypted_mail_is_refused(refusal, ending, data):
    assert refusal(ending, data).startswith("FILE_ENCRYPTED: This email is encrypted, or")


def test_damage_is_refused_or_warned_of(refusal):
    assert refusal("eml", b"Just some words.").startswith("FILE_CORRUPT")
    partless = extract("eml", raw("multipart/mixed; boundary=cut", b"5"))
    assert partless.text.endswith("\n5")
    assert "damaged" in partless.warnings[0]
    assert refusal("msg", msg()[:900]).startswith("FILE_CORRUPT")
    [warning] = extract("eml", eml(files={"a.txt": b"12345 " * 100})[:-200]).warnings
    assert "cut short" in warning


def test_an_email_past_a_limit_is_refused(refusal):
    many = multipart("mixed", *[raw("text/csv", b"1")] * (MAX_ATTACHMENTS + 1))
    assert f"more than {MAX_ATTACHMENTS} attachments" in refusal("eml", many)
    parts = multipart("mixed", *[b"\r\n1"] * (MAX_PARTS + 1))
    assert f"more than {MAX_PARTS:,} parts" in refusal("eml", parts)
    long = raw("text/plain", b"5", "To: " + "a" * (MAX_HEADER_CHARACTERS + 1))
    assert "needs a header of more than" in refusal("eml", long)
    deep = eml()
    for _ in range(MAX_DEPTH):
        deep = raw("message/rfc822", deep)
    assert extract("eml", deep).text.endswith("Hello")
    assert f"over {MAX_DEPTH} deep" in refusal("eml", raw("message/rfc822", deep))
    half = docx("x" * (MAX_TEXT_CHARACTERS // 2))
    assert refusal("eml", eml(files={"a.docx": half, "b.docx": half})).startswith("FILE_TOO_LARGE")


def test_outlooks_html_is_read_in_its_code_page():
    properties = {HTML: "<s>Цена</s> 5".encode("cp1251"), 0x3FDE0003: 1251}
    assert body_of("msg", msg("Цена 5", properties=properties)) == "~~Цена~~ 5"


def test_outlooks_older_strings_are_read_in_their_code_page():
    properties = {0x1000001E: "5 €\0".encode("cp1252"), 0x3FFD0003: 1252}
    assert body_of("msg", msg(None, properties=properties)) == "5 €"


def test_html_that_outlook_wrapped_in_rtf_is_recovered():
    rtf = (
        rb"{\rtf1\ansi\ansicpg1252\fromhtml1{\fonttbl{\f0\fswiss\fcharset0 Arial;}"
        rb"{\f1\fswiss\fcharset204 Arial;}}{\*\htmltag1 <style>i\{display:none\}</style><s>}"
        rb"\htmlrtf{\strike\htmlrtf0 30\htmlrtf}\htmlrtf0{\*\htmltag1 </s>&nbsp;}\htmlrtf\'a0"
        rb"\htmlrtf0 90 \'80 \u8805?5 \htmlrtf{\f1\htmlrtf0 \'c4\'e0\htmlrtf}\par\htmlrtf0}"
    )
    assert body_of("msg", msg("30 90", properties={RTF: compress(rtf)})) == "~~30~~ 90 € ≥5 Да"


def test_outlooks_rich_text_is_read():
    rtf = compress(rb"{\rtf1\ansi {\strike 30} 90 days\par}")
    assert body_of("msg", msg("30 90 days", properties={RTF: rtf})) == "~~30~~ 90 days"


def test_outlooks_embedded_messages_are_read_and_its_links_named():
    files = {"Re: Offer": outlook_item("Inner", files={"a.txt": b"A"}), "plan.xlsx": None}
    mail = extract("msg", msg(files=files))
    assert f"[Attachment 1: Re: Offer]\n{HEAD}Attachments: a.txt\n\nInner\n" in mail.text
    assert mail.warnings[0].startswith("In attachment 3 (plan.xlsx): Not read. It is a link")


@pytest.mark.parametrize(
    ("encoding", "body", "is_cut"),
    [
        ("base64", b64encode(b"Deposit: 450"), True),
        ("base64", encodebytes(b"4" * 60)[:77], True),
        ("base64", encodebytes(b"Deposit: 450"), False),
        ("base64", b64encode(b"Deposit: 45000"), False),
        ("7bit", b"Deposit: 450", True),
        ("7bit", b"Deposit: 45000\r\n", False),
    ],
)
def test_a_body_that_ends_abruptly_is_warned_of(encoding, body, is_cut):
    mail = extract("eml", raw("text/plain", body, f"Content-Transfer-Encoding: {encoding}"))
    assert ["cut short" in warning for warning in mail.warnings] == [True] * is_cut


def test_doubts_about_the_body_stand_above_it_and_omissions_do_not():
    body = b"<p>Fee 5\xff0</p><p hidden>Preview</p>"
    mail = extract("eml", raw("text/html; charset=utf-8", body))
    assert len(mail.warnings) == 2
    assert mail.text.startswith("[Warning: Some characters are damaged, and show as �.]\nSubject:")
