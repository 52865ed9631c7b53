"""A file may point to a server or to a local file. Reading it touches neither."""

import os
import socket

import pytest

from roundtable.extraction.reading import Reader
from tests.support.documents import odt, rtf
from tests.support.files import docx, paragraph
from tests.support.mails import eml, msg
from tests.support.pages import code, epub, html, notebook


def markup(address):
    return (
        f'<link rel="stylesheet" href="{address}"/><style>@import url("{address}");</style>'
        f'<script src="{address}"></script><iframe src="{address}"></iframe>'
        f'<img src="{address}"/><object data="{address}"></object><p>Pay 5</p>'
    )


def book(address):
    chapter = (
        f'<!DOCTYPE html SYSTEM "{address}" [<!ENTITY more SYSTEM "{address}">]>'
        f"<html><body>{markup(address)}&more;</body></html>"
    )
    return epub("", parts={"OPS/text/chapter 0.xhtml": chapter})


def word(address):
    return docx(
        paragraph("Pay 5", '<w:r><w:drawing><a:blip r:link="link"/></w:drawing></w:r>'),
        paragraph(f"<w:fldSimple w:instr='INCLUDETEXT \"{address}\"'/>"),
        '<w:altChunk r:id="link"/>',
        link=address,
    )


def open_document(address):
    return odt(
        f'Pay 5<draw:frame><draw:image xlink:href="{address}"/></draw:frame>',
        f'<text:section><text:section-source xlink:href="{address}"/></text:section>',
    )


def rich_text(address):
    return rtf(rf'Pay 5{{\field{{\*\fldinst INCLUDEPICTURE "{address}"}}{{\fldrslt}}}}')


def email_with_a_referred_file(address):
    return (
        "Subject: Offer\nContent-Type: multipart/mixed; boundary=cut\n\n"
        f"--cut\nContent-Type: text/html\n\n{markup(address)}\n"
        f'--cut\nContent-Type: message/external-body; access-type=URL; URL="{address}"\n\n\n--cut--'
    ).encode()


BUILDERS = {
    "html": lambda address: html(markup(address)),
    "epub": book,
    "docx": word,
    "odt": open_document,
    "rtf": rich_text,
    "ipynb": lambda address: notebook(code("show()", {"text/html": markup(address)})),
    "eml": email_with_a_referred_file,
    "msg": lambda address: msg(properties={0x1013001F: markup(address)}),
}


async def test_nothing_is_fetched_or_opened(tmp_path):
    # Opening a pipe that has no writer blocks, so the child would be stopped for taking too long.
    os.mkfifo(pipe := tmp_path / "local")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        addresses = f"http://127.0.0.1:{listener.getsockname()[1]}/a", pipe.as_uri(), str(pipe)
        # As attachments, all of them are read by one child.
        files = {
            f"{number}.{ending}": build(address)
            for number, address in enumerate(addresses)
            for ending, build in BUILDERS.items()
        }
        mail = await Reader().read("offer.eml", eml(files=files))
        assert mail.text.count("Pay 5") == len(files)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
