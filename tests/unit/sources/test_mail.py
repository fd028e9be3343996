import base64
import binascii
import gzip

import pytest
from PIL import Image
from support.arrivals import email, image, outlook, pdf, signed, winmail, zipped
from support.unpacking import read

from pdflake.core.errors import DocumentError
from pdflake.core.file_types import type_of

A = pdf("A")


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


def test_other_text_that_looks_like_headers_is_no_e_mail():
    with pytest.raises(DocumentError, match="not a PDF"):
        read(b"".join(b"key%d: value\n" % n for n in range(999)))
    assert type_of(b"Set-Cookie: " + b"x" * 2000 + b"\r\n\r\n" + A) == "pdf"
