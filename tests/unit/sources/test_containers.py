import base64
import binascii
import bz2
import gzip
import lzma
import shutil
import struct
import zipfile
import zlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from support.arrivals import compound_file, email, image, outlook, pdf, seven_zipped, signed, tarred, winmail, zipped

import pdflake
from pdflake.core.errors import DocumentError
from pdflake.core.file_types import extension, type_of
from pdflake.core.settings import parse_settings
from pdflake.sources.containers import reading

A, B = pdf("A"), pdf("B")
FILES = {"a.PDF": A, "notes.txt": b"see %PDF-", "отчёт": B, "._a.PDF": b"\0\5\x16\7", "scan.png": image()}
PACKERS = {
    "zip": zipped,
    "tar.gz": tarred,
    "tar.bz2": lambda files: tarred(files, "w:bz2"),
    "tar.xz": lambda files: lzma.compress(tarred(files, "w"), preset=0),
    "7z": lambda files: seven_zipped(files, filters=[{"id": lzma.FILTER_LZMA2, "preset": 0}]),
    "tnef": winmail,
    "p7m": lambda files: signed(email(files).as_bytes()),
    "tar": lambda files: tarred(files, "w"),
    "eml": lambda files: email(files).as_bytes(),
    "msg": outlook,
}


def read(content, **settings):
    """The container, and the bytes or the error of each member that is read."""
    Path("file").write_bytes(content)
    shutil.rmtree("out", ignore_errors=True)
    Path("out").mkdir()
    document = reading.survey(Path("file"), "id", chosen := parse_settings(settings))
    members = reading.unpack(Path("file"), Path("out"), chosen)
    assert [name for name, _ in members] == document.attachments
    return document, {name: found.read_bytes() if isinstance(found, Path) else str(found) for name, found in members}


@pytest.mark.parametrize("kind", PACKERS)
def test_documents_are_read_and_the_rest_is_named(kind):
    document, members = read(PACKERS[kind](FILES))
    assert list(members.values()) == [A, B, FILES["scan.png"]]
    assert list(members)[1].startswith("отчёт")
    assert (document.file_type, document.page_count, document.passed_over) == (kind, 0, ["notes.txt", "._a.PDF"])
    assert [finding.check for finding in document.findings] == ["attachment_not_read"]


@pytest.mark.parametrize(
    "content", [zipped({"a.pdf": A}, zipfile.ZIP_STORED), tarred({"a.pdf": A}, "w"), b"From: a@b.test\n\n" + A]
)
def test_a_pdf_that_shows_through_its_container_is_not_repaired_out_of_it(content):
    Path("a.pdf").write_bytes(content)
    with pytest.raises(DocumentError, match=r"(archive|e-mail), not a PDF"):
        pdflake.extract("a.pdf")


def test_a_pdf_that_was_saved_with_its_http_headers_is_still_a_pdf():
    assert type_of(b"Date: today\r\nContent-Type: application/pdf\r\n\r\n" + A) == "pdf"


@pytest.mark.parametrize("pack", [zipped, tarred, PACKERS["7z"]])
def test_names_never_become_paths(pack, tmp_path):
    names = ["../up.pdf", f"{tmp_path}/absolute.pdf", "..\\back.pdf", "x" * 300 + ".pdf"]
    _, members = read(pack(dict.fromkeys(names, A)))
    assert list(members.values()) == [A] * 4
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["0", "1", "2", "3", "file", "out"]


def test_a_link_in_a_tar_is_not_followed():
    Path("secret.pdf").write_bytes(A)
    document, members = read(tarred({"link.pdf": str(Path("secret.pdf").absolute())}))
    assert (members, document.passed_over) == ({}, ["link.pdf"])


@pytest.mark.parametrize(
    ("name", "encoding"), [("Годовой отчёт.pdf", "cp866"), ("年度报告.pdf", "gbk"), ("Prüfbericht.pdf", "utf-8")]
)
def test_names_as_windows_and_macos_zip_them(name, encoding):
    raw = name.encode(encoding)
    assert read(zipped({"x" * len(raw): A}).replace(b"x" * len(raw), raw))[1] == {name: A}


@pytest.mark.parametrize("kind", ["eml", "msg"])
def test_an_email_keeps_its_sender_date_and_subject(kind):
    metadata = read(PACKERS[kind]({}))[0].metadata
    assert metadata.pop("sent_at") in ("2024-03-01T12:30:00+03:00", "2024-03-01T09:30:00+00:00")
    assert (metadata["sender"].replace('"', ""), metadata["subject"]) == ("Анна <anna@port.test>", "Счёт за март")


def test_an_email_as_careless_programs_write_it():
    name = base64.b64encode("朱镕基报告.pdf".encode("gbk")).decode()
    head = f"From: Анна <a@\nDate: soon\nSubject: =?gb2312?B?{name}?=\nContent-Type: multipart/mixed; boundary=b\n\n"
    parts = [f'pdf; name="=?GB2312?B?{name}?="', 'x-pdf;\n name="счёт.pdf"', "pdf"]
    body = "".join(
        f"--b\nContent-Type: application/{part}\nContent-Transfer-Encoding: base64\n\n{base64.b64encode(A).decode()}\n"
        for part in parts
    )
    document, members = read(f"\ufeff{head}{body}".encode())
    assert members == dict.fromkeys(["朱镕基报告.pdf", "счёт.pdf", "attachment.pdf"], A)
    assert document.metadata == {"sender": "Анна <a@", "subject": "朱镕基报告.pdf"}
    assert [finding.check for finding in document.findings] == ["damaged_part"]


def test_forwarded_mail_is_read_and_a_logo_is_not():
    outer = email({})
    outer.set_content('<img src="cid:logo@x">', "html")
    outer.add_related(image(), "image", "png", cid="<logo@x>", filename="logo.png")
    outer.add_attachment(email({"a.pdf": A}))
    outer.add_attachment(image(), "image", "png", cid="<scan@x>", filename="scan.png", disposition="inline")
    document, members = read(outer.as_bytes())
    assert (list(members), document.passed_over) == (["attachment.eml", "scan.png"], ["logo.png"])
    assert read(members["attachment.eml"])[1] == {"a.pdf": A}
    assert read(outlook({"logo.png": image(), "Fwd": {"a.pdf": A}}))[1] == {"a.pdf": A}


@pytest.mark.parametrize("kind", PACKERS)
@pytest.mark.parametrize(("limit", "most"), [("archive_files", 4), ("archive_mb", 1)])
def test_limits_count_what_is_nested(kind, limit, most):
    inner = zipped({"a.pdf": A + bytes(300_000), "b.pdf": A})
    content = PACKERS[kind](dict.fromkeys(["1.zip", "2.zip", "3.zip", "4.zip"], inner))
    assert len(read(content)[1]) == 4
    with pytest.raises(DocumentError, match=f"limits.{limit}"):
        read(content, limits={limit: most})


def test_a_bomb_is_refused_by_the_sizes_that_it_declares():
    content = bytearray(zipped({"a.pdf": A}))
    struct.pack_into("<I", content, content.rindex(b"PK\1\2") + 24, 1 << 30)
    with pytest.raises(DocumentError, match=r"limits\.archive_ratio"):
        read(content)


def test_a_bad_member_costs_only_itself():
    content = zipped({"large.pdf": A + bytes(2 << 20), "page.pdf": b"<html>", "torn.pdf": B, "a.pdf": A}, 0)
    _, members = read(content.replace(B, B[:-9] + bytes(9)), limits={"file_mb": 1})
    assert members.pop("a.pdf") == A
    for error, cause in zip(members.values(), ["limits.file_mb", "an HTML page", "damaged"], strict=True):
        assert cause in error


def test_an_encrypted_zip_opens_with_the_password_file():
    keys, secret = [0x12345678, 0x23456789, 0x34567890], bytearray()

    def mix(byte):  # the PKWARE cipher, which zipfile reads and does not write
        keys[0] = ~zlib.crc32(bytes([byte]), ~keys[0] & 0xFFFFFFFF) & 0xFFFFFFFF
        keys[1] = ((keys[1] + (keys[0] & 255)) * 134775813 + 1) & 0xFFFFFFFF
        keys[2] = ~zlib.crc32(bytes([keys[1] >> 24]), ~keys[2] & 0xFFFFFFFF) & 0xFFFFFFFF

    for byte in "пароль".encode("cp866"):
        mix(byte)
    for byte in bytes(11) + bytes([zlib.crc32(A) >> 24]) + A:
        secret.append(byte ^ ((keys[2] | 2) * ((keys[2] | 2) ^ 1) >> 8 & 255))
        mix(byte)
    content = bytearray(zipped({"a.pdf": secret}, zipfile.ZIP_STORED))
    for at in (6, content.rindex(b"PK\1\2") + 8):
        struct.pack_into("<H6xIII", content, at, 1, zlib.crc32(A), len(secret), len(A))
    assert "--password-file" in read(content)[1]["a.pdf"]
    Path("passwords.txt").write_text("".join(f"wrong{number}\n" for number in range(600)) + "пароль")
    assert read(content, password_file="passwords.txt")[1] == {"a.pdf": A}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"[Content_Types].xml": b"", "word/media/a.png": image()}), "an Office document"),
        (compound_file({"WordDocument": b"text"}), "an Office document"),
        (gzip.compress(A)[:-9], "cut short"),
        (zipped(FILES)[:-30], "cut short"),
        (tarred(FILES)[:-4], "cut short"),
        (tarred(FILES, "w")[: 512 + len(A) + -len(A) % 512], "cut short"),
    ],
    ids=["docx", "doc", "gz", "zip", "tar.gz", "tar"],
)
def test_what_is_wrong_is_named(content, cause):
    with pytest.raises(DocumentError, match=cause):
        read(content)


@pytest.mark.parametrize("kind", PACKERS)
@given(st.lists(st.tuples(st.floats(0, 0.999), st.integers(0, 255)), min_size=1, max_size=8))
def test_damage_gives_members_or_a_plain_error(kind, changes):
    content = bytearray(PACKERS[kind](FILES))
    for share, byte in changes:
        content[int(share * len(content))] = byte
    try:
        _, members = read(content)
    except DocumentError as error:
        assert str(error).startswith(("the ", "it "))
    else:
        assert all(members.values())


def test_outlook_text_that_does_not_decode_costs_no_attachment():
    half_an_emoji = "\ud83d".encode("utf-16-le", "surrogatepass")
    document, members = read(outlook({"ё.pdf": A}).replace("ё".encode("utf-16-le"), half_an_emoji))
    assert (members, [finding.check for finding in document.findings]) == ({"attachment": A}, ["damaged_part"])


def checks(document):
    return [(finding.check, finding.severity) for finding in document.findings]


def mail(body, headers=b""):
    return headers + b"From: a@port.test\n\n" + body


def uuencoded(name, content):
    lines = b"".join(binascii.b2a_uu(content[at : at + 45]) for at in range(0, len(content), 45))
    return b"begin 644 %s\n%s`\nend\n" % (name.encode(), lines)


ONE = {"a.pdf": A}
PART = b'Content-Type: application/pdf; name="a.pdf"\nContent-Transfer-Encoding: %s\n\n' + base64.encodebytes(A)
MIXED = b"Content-Type: multipart/signed; boundary=b\n\n--b\n" + PART % b"base64" + b"--b--\n"
ENCRYPTED = bytes.fromhex("308006092a864886f70d010703a0803080020100")
ARRIVALS = {
    "winmail.dat": email({"winmail.dat": winmail(ONE)}).as_bytes(),
    "forwarded in winmail.dat": email({"winmail.dat": winmail({"Fwd": winmail(ONE)})}).as_bytes(),
    "smime.p7m": email({"smime.p7m": signed(PART % b"base64")}).as_bytes(),
    "signed winmail.dat": outlook({"smime.p7m": signed(email({"winmail.dat": winmail(ONE)}).as_bytes())}),
    "signed in Outlook": outlook({"smime.p7m": MIXED}),
    "signed file": zipped({"a.pdf.p7m": signed(A)}),
    "uuencoded": mail(b"We begin 644 days on.\n" + uuencoded("a.pdf", A) + b"Regards"),
    "uuencoded with CRLF": mail(uuencoded("a.pdf", A)).replace(b"\n", b"\r\n"),
    "trailing space": b"From: a@port.test\n" + PART % b"base64 ",
    "comment": b"From: a@port.test\n" + PART % b'\n "BASE64" (sic);',
    "long headers": b"X-Spam: 1\r\n" + b"\tscore=0\r\n" * 600 + email(ONE).as_bytes(),
    "many headers": b"".join(b"X-Filter.%d: none\n" % n for n in range(400)) + email(ONE).as_bytes(),
}


@pytest.mark.parametrize("name", ARRIVALS)
def test_a_pdf_is_found_however_it_was_sent(name):
    document, members = read(ARRIVALS[name])
    assert (members, document.findings) == (ONE, [])


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (email({"smime.p7m": ENCRYPTED}).as_bytes(), "smime.p7m"),
        (email({"winmail.dat": winmail(ONE)[:10] + b"\xff" * 99}).as_bytes(), "winmail.dat"),
        (email({"winmail.dat": winmail(ONE | {"b.txt": bytes(99) + b"x" * 99})[:-50]}).as_bytes(), "winmail.dat"),
        (outlook({"Scans.RAR": b"?"}), "Scans.RAR"),
        (zipped({"scans.part": b"Rar!\x1a\7\0"}), "scans.part"),
        (email({"encrypted.asc": b"-----BEGIN PGP MESSAGE-----"}).as_bytes(), "encrypted.asc"),
        (mail(b"-----BEGIN PGP MESSAGE-----\n"), "its body"),
        (mail(uuencoded("cut.pdf", A)[:200]), "cut.pdf"),
        (mail(b"JVBERi0", b"Content-Type: message/partial; number=2\n"), "message/partial"),
        (mail(b"--other\n\nJVBERi0", b"Content-Type: multipart/mixed; boundary=b\n"), "multipart/mixed"),
    ],
    ids=range(10),
)
def test_what_may_hide_a_document_is_named_in_a_warning(content, name):
    assert any(name in each.message and each.severity == "warning" for each in read(content)[0].findings)


def test_what_hides_no_document_is_no_warning():
    files = {
        "smime.p7s": signed(None),
        "winmail.dat": winmail({}),
        "a.log.gz": gzip.compress(b"x"),
        "a.docx": zipped({}),
    }
    document, members = read(email(files).as_bytes())
    assert (members, document.passed_over, checks(document)) == ({}, list(files), [("attachment_not_read", "info")])


def test_an_archive_with_no_telling_name_is_read():
    files = {"attachment.bin": zipped(ONE), "scan.tif.gz": gzip.compress(image())}
    assert read(email(files).as_bytes())[1] == files


@pytest.mark.parametrize(("kind", "compress"), [("gz", gzip.compress), ("bz2", bz2.compress), ("xz", lzma.compress)])
def test_one_compressed_file_is_read_within_the_limits(kind, compress):
    document, members = read(compress(A))
    assert (document.file_type, members) == (kind, {"": A})
    assert "limits.file_mb" in read(compress(A + bytes(1 << 20)), limits={"file_mb": 1})[1][""]
    assert [extension(f"a.{inner}.{kind}") for inner in ("PDF", "csv")] == [f".pdf.{kind}", f".{kind}"]


@pytest.mark.parametrize("hides_names", [False, True])
def test_an_encrypted_7z_opens_with_the_password_file(hides_names):
    content = seven_zipped(ONE, password="пароль", header_encryption=hides_names)
    with pytest.raises(DocumentError, match="--password-file"):
        read(content)
    Path("passwords.txt").write_text("wrong\nпароль")
    assert read(content, password_file="passwords.txt")[1] == ONE


def test_a_small_scan_in_the_body_is_no_logo():
    scan, message = image(Image.new("1", (1654, 2339), 1)), email({})
    pasted = "".join(f'<img src="data:image/png;base64,{base64.b64encode(each).decode()}">' for each in (scan, image()))
    message.set_content(f'<img src="cid:x">{pasted}', "html")
    message.add_related(scan, "image", "png", cid="<x>", filename="image001.png")
    assert read(message.as_bytes())[1] == {"picture.png": scan, "image001.png": scan}
    assert read(outlook({"logo.png": image(Image.new("1", (595, 842), 1))}))[0].attachments == ["logo.png"]


@pytest.mark.parametrize(
    ("text", "encoding", "charset"),
    [
        ("发票", "gbk", "GB2312"),
        ("关于2024年度审计报告的通知", "gbk", "utf-8"),
        ("年度报告", "gbk", "us-ascii"),
        ("Счёт", "cp1251", "windows-1251"),
        ("Годовой отчет за март", "koi8-r", "us-ascii"),
        ("Счёт", "utf-8", "windows-1251"),
        ("发票", "utf-8", "gbk"),
    ],
)
def test_bare_bytes_in_headers(text, encoding, charset):
    head = f'Subject: {text}\nContent-Type: text/plain; charset={charset}; name="{text}.pdf"\n\n'
    document, members = read(head.encode(encoding) + A)
    assert (document.metadata["subject"], list(members)) == (text, [f"{text}.pdf"])


@pytest.mark.parametrize(("summed", "name"), [(b"____.pdf", "年度报告.pdf"), (b"before.pdf", "____.pdf")])
def test_a_zips_unicode_path_is_the_name_unless_it_is_out_of_date(summed, name):
    entry, path = zipfile.ZipInfo("____.pdf"), "年度报告.pdf".encode()
    entry.extra = struct.pack("<HHIHHBI", 0xCAFE, 4, 0, 0x7075, 5 + len(path), 1, zlib.crc32(summed)) + path
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr(entry, A)
    assert read(Path("a.zip").read_bytes())[1] == {name: A}


def test_other_text_that_looks_like_headers_is_no_e_mail():
    with pytest.raises(DocumentError, match="not a PDF"):
        read(b"".join(b"key%d: value\n" % n for n in range(999)))
    assert type_of(b"Set-Cookie: " + b"x" * 2000 + b"\r\n\r\n" + A) == "pdf"
