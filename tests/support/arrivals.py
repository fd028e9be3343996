"""Archives, e-mails and images, as bytes."""

import io
import struct
import tarfile
import zipfile
from email.message import EmailMessage

import py7zr
import pymupdf
from asn1crypto import cms
from PIL import Image

from support.pdfs import SENTENCE

END, FREE, SECTOR, SMALL = 0xFFFFFFFE, 0xFFFFFFFF, 512, 64


def pdf(text):
    document = pymupdf.open()
    document.new_page().insert_text((72, 200), f"{text}\n{SENTENCE}")
    return document.tobytes(no_new_id=True)


def image(*pictures, kind="PNG", **options):
    first, *rest = pictures or [Image.new("L", (200, 300), 255)]
    first.save(out := io.BytesIO(), kind, **options, **({"save_all": True, "append_images": rest} if rest else {}))
    return out.getvalue()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(out := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return out.getvalue()


def tarred(files, mode="w:gz"):
    """A value that is text makes a link to that path."""
    with tarfile.open(fileobj=(out := io.BytesIO()), mode=mode, format=tarfile.GNU_FORMAT) as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            if isinstance(content, str):
                entry.type, entry.linkname, content = tarfile.SYMTYPE, content, b""
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return out.getvalue()


def seven_zipped(files, **options):
    with py7zr.SevenZipFile(out := io.BytesIO(), "w", **options) as archive:
        for number, (name, content) in enumerate(files.items()):
            archive.writestr(content, "placeholder")
            archive.header.files_info.files[number]["filename"] = name  # which the library would refuse as a path
    return out.getvalue()


def winmail(files):
    """A winmail.dat (MS-OXTNEF) from a Russian Outlook."""

    def attribute(level, name, data):
        return struct.pack("<BII", level, name, len(data)) + data + struct.pack("<H", sum(data) & 0xFFFF)

    content = b"\x78\x9f\x3e\x22\1\0" + attribute(1, 0x69007, struct.pack("<Q", 1251))
    for name, data in files.items():
        content += attribute(2, 0x69002, bytes(14)) + attribute(2, 0x18010, f"{name}\0".encode("cp1251"))
        content += attribute(2, 0x6800F, data)
    return content


def signed(content):
    """The wrapping of a .p7m, with no signer."""
    inner = {"content_type": "data", "content": content}
    data = {"version": "v1", "digest_algorithms": [], "encap_content_info": inner, "signer_infos": []}
    return cms.ContentInfo({"content_type": "signed_data", "content": data}).dump()


def email(files, subject="Счёт за март"):
    message = EmailMessage()
    message["From"], message["Subject"] = "Анна <anna@port.test>", subject
    message["Date"] = "Fri, 01 Mar 2024 12:30:00 +0300"
    message.set_content("See attached.")
    for name, content in files.items():
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return message


def outlook(files):
    """A .msg file (MS-OXMSG). A value that is a dict makes a forwarded message with those files."""
    sent = struct.pack("<Q", (1709285400 + 11644473600) * 10**7)
    root = _properties(32, {0x0037: "Счёт за март", 0x0C1A: "Анна", 0x0C1F: "anna@port.test"}, {0x00390040: sent})
    return compound_file(root | _attachments(files))


def _attachments(files):
    storages = {}
    for number, (name, content) in enumerate(files.items()):
        if isinstance(content, dict):
            inner = _properties(8, {}) | {"__substg1.0_3701000D": _properties(24, {}) | _attachments(content)}
        else:
            flags = {0x37140003: struct.pack("<Q", 4 * name.startswith("logo"))}
            inner = _properties(8, {0x3707: name, 0x3701: content}, flags)
        storages[f"__attach_version1.0_#{number:08X}"] = inner
    return storages


def _properties(header, values, fixed=None):
    streams, table = {}, dict(fixed or {})
    for number, value in values.items():
        kind, data = (0x1F, value.encode("utf-16-le")) if isinstance(value, str) else (0x102, value)
        streams[f"__substg1.0_{number:04X}{kind:04X}"] = data
        table[number << 16 | kind] = struct.pack("<Q", len(data))
    entries = b"".join(struct.pack("<II", tag, 6) + value for tag, value in table.items())
    return streams | {"__properties_version1.0": bytes(header) + entries}


def compound_file(tree):
    """An OLE file (MS-CFB) of under 64 kB, whose streams are each under 4 kB. A dict is a storage."""
    entries, small, small_table, body, table = [], bytearray(), [], bytearray(), []

    def store(data, area, chain, unit):
        start, count = len(chain), -(-len(data) // unit)
        area += data.ljust(count * unit, b"\0")
        chain += [*range(start + 1, start + count), END][:count]
        return start if count else END

    def add(name, value):
        entries.append(entry := {"name": name, "kind": 1, "next": FREE, "child": FREE, "start": 0, "size": 0})
        index = len(entries) - 1
        if isinstance(value, bytes):
            entry.update(kind=2, start=store(value, small, small_table, SMALL), size=len(value))
        else:
            for key in sorted(value, key=lambda key: (len(key), key.upper()), reverse=True):
                child = add(key, value[key])
                entries[child]["next"], entry["child"] = entry["child"], child
        return index

    def packed(numbers):
        return struct.pack(f"<{len(numbers)}I", *numbers) + b"\xff" * (-4 * len(numbers) % SECTOR)

    add("Root Entry", tree)
    entries[0].update(kind=5, start=store(bytes(small), body, table, SECTOR), size=len(small))
    small_start = store(packed(small_table), body, table, SECTOR)
    directory = b"".join(
        struct.pack("<64sHBB3I36xIQ", e["name"].encode("utf-16-le"), 2 * len(e["name"]) + 2, e["kind"], 1, FREE,
                    e["next"], e["child"], e["start"], e["size"])
        for e in entries
    )  # fmt: skip
    directory_start = store(directory, body, table, SECTOR)
    counts = 0, 1, directory_start, 0, 4096, small_start, len(packed(small_table)) // SECTOR, END, 0, len(table)
    header = struct.pack("<8s16x5H6x10I", bytes.fromhex("d0cf11e0a1b11ae1"), 0x3E, 3, 0xFFFE, 9, 6, *counts)
    return header.ljust(SECTOR, b"\xff") + body + packed([*table, 0xFFFFFFFD])
