import base64
import gzip
import shutil
import struct
import zipfile
import zlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.arrivals import compound_file, email, image, outlook, pdf, tarred, zipped

import pdflake
from pdflake.core.errors import DocumentError
from pdflake.core.file_types import type_of
from pdflake.core.settings import parse_settings
from pdflake.sources.containers import reading

A, B = pdf("A"), pdf("B")
FILES = {"a.PDF": A, "notes.txt": b"see %PDF-", "отчёт": B, "._a.PDF": b"\0\5\x16\7", "scan.png": image()}
PACKERS = {
    "zip": zipped,
    "tar.gz": tarred,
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


@pytest.mark.parametrize("pack", [zipped, tarred])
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
        (gzip.compress(A), "no tar archive"),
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
