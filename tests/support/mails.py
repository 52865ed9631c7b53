"""Builds emails, as Internet messages and as Outlook's files."""

import struct
from email.message import EmailMessage

SENT = "2026-03-02T09:30:00+00:00"

_SENT_AS_FILETIME = (1_772_443_800 + 11_644_473_600) * 10**7
_SECTOR, _MINI_SECTOR, _SMALLEST_IN_SECTORS = 512, 64, 4096
_FAT_SECTOR, _END, _NONE = -3, -2, -1


def message(text="Hello", *, html=None, files=None, subject="Offer"):
    """`files` holds bytes or other messages, by name."""
    mail = EmailMessage()
    mail["From"], mail["To"] = "Ada Birch <ada@example.com>", "bo@example.com"
    mail["Date"], mail["Subject"] = "Mon, 2 Mar 2026 09:30:00 +0000", subject
    mail.set_content(text)
    if html is not None:
        mail.add_alternative(html, subtype="html")
    for name, content in (files or {}).items():
        if isinstance(content, bytes):
            mail.add_attachment(content, "application", "octet-stream", filename=name)
        else:
            mail.add_attachment(content, filename=name)
    return mail


def eml(text="Hello", **options):
    return bytes(message(text, **options))


def msg(text="Hello", **options):
    return compound_file(outlook_item(text, header=32, **options))


def outlook_item(text="Hello", *, files=None, properties=None, header=24):
    """`files` holds bytes, other items, or None for a link, by name. `properties` go by tag."""
    own = {
        0x001A001F: "IPM.Note",
        0x0037001F: "Offer",
        0x00390040: _SENT_AS_FILETIME,
        0x0C1A001F: "Ada Birch",
        0x0C1F001F: "/O=EXAMPLE/CN=ADA",
        0x5D01001F: "ada@example.com",
        0x1000001F: text,
    }
    item = _storage(own | (properties or {}), header)
    item["__recip_version1.0_#00000000"] = _storage({0x0C150003: 1, 0x39FE001F: "bo@example.com"})
    for index, (name, content) in enumerate((files or {}).items()):
        if isinstance(content, dict):
            part = _storage({0x3001001F: name, 0x37050003: 5}) | {"__substg1.0_3701000D": content}
        else:
            part = _storage(
                {0x3707001F: name, 0x37050003: 1 if content else 7, 0x37010102: content}
            )
        item[f"__attach_version1.0_#{index:08X}"] = part
    return item


def _storage(properties, header=8):
    streams, table = {}, bytes(header)
    for tag, value in properties.items():
        if isinstance(value, str | bytes):
            data = value.encode("utf-16-le") if isinstance(value, str) else value
            streams[f"__substg1.0_{tag:08X}"], value = data, len(data)
        if value is not None:
            table += struct.pack("<IIQ", tag, 6, value)
    return streams | {"__properties_version1.0": table}


def compound_file(root):
    """Office's older container, of up to 7 MB. A dict is a storage, and bytes are a stream."""
    sectors, fat, mini_sectors, mini_fat = bytearray(), [], bytearray(), []

    def store(data, into=sectors, table=fat, size=_SECTOR):
        first, count = len(table), -(-len(data) // size)
        table += [*range(first + 1, first + count), _END][:count]
        into += data.ljust(count * size, b"\0")
        return first if data else _END

    def entry(name, kind, sibling, child, start, size):
        name = f"{name}\0".encode("utf-16-le")
        return struct.pack(
            "<64sHBBiii36xiQ", name, len(name), kind, 1, _NONE, sibling, child, start, size
        )

    def add(storage):
        """Chains a storage's entries as siblings, and gives the number of the first."""
        sibling = _NONE
        for name in sorted(storage, key=lambda name: (len(name), name.upper()), reverse=True):
            content = storage[name]
            if isinstance(content, dict):
                entries.append(entry(name, 1, sibling, add(content), 0, 0))
            else:
                is_small = len(content) < _SMALLEST_IN_SECTORS
                start = store(content, *(mini_sectors, mini_fat, _MINI_SECTOR) * is_small)
                entries.append(entry(name, 2, sibling, _NONE, start, len(content)))
            sibling = len(entries) - 1
        return sibling

    def numbers(values, count):
        return struct.pack(f"<{count}i", *values, *[_NONE] * (count - len(values)))

    entries = [b""]
    first = add(root)
    entries[0] = entry("Root Entry", 5, _NONE, first, store(mini_sectors), len(mini_sectors))
    mini_fat_count = -(-len(mini_fat) // 128)
    mini_fat_start = store(numbers(mini_fat, mini_fat_count * 128))
    directory = store(b"".join(entries))
    fat_count = -(-len(fat) // 127)
    header = struct.pack(
        "<8s16x5H10x8i",
        *(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", 0x3E, 3, 0xFFFE, 9, 6, fat_count, directory, 0),
        *(_SMALLEST_IN_SECTORS, mini_fat_start, mini_fat_count, _END, 0),
    )
    header += numbers(range(len(fat), len(fat) + fat_count), 109)
    return header + sectors + numbers(fat + [_FAT_SECTOR] * fat_count, fat_count * 128)
