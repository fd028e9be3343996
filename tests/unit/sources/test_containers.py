import bz2
import gzip
import lzma
import struct
import zipfile
import zlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.arrivals import compound_file, email, image, outlook, pdf, seven_zipped, signed, tarred, winmail, zipped
from support.unpacking import read

import pdflake
from pdflake.core.errors import DocumentError
from pdflake.core.file_types import extension, type_of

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


@pytest.mark.parametrize(("kind", "compress"), [("gz", gzip.compress), ("bz2", bz2.compress), ("xz", lzma.compress)])
def test_one_compressed_file_is_read_within_the_limits(kind, compress):
    document, members = read(compress(A))
    assert (document.file_type, members) == (kind, {"": A})
    assert "limits.file_mb" in read(compress(A + bytes(1 << 20)), limits={"file_mb": 1})[1][""]
    assert [extension(f"a.{inner}.{kind}") for inner in ("PDF", "csv")] == [f".pdf.{kind}", f".{kind}"]


@pytest.mark.parametrize("hides_names", [False, True])
def test_an_encrypted_7z_opens_with_the_password_file(hides_names):
    content = seven_zipped({"a.pdf": A}, password="пароль", header_encryption=hides_names)
    with pytest.raises(DocumentError, match="--password-file"):
        read(content)
    Path("passwords.txt").write_text("wrong\nпароль")
    assert read(content, password_file="passwords.txt")[1] == {"a.pdf": A}


@pytest.mark.parametrize(("summed", "name"), [(b"____.pdf", "年度报告.pdf"), (b"before.pdf", "____.pdf")])
def test_a_zips_unicode_path_is_the_name_unless_it_is_out_of_date(summed, name):
    entry, path = zipfile.ZipInfo("____.pdf"), "年度报告.pdf".encode()
    entry.extra = struct.pack("<HHIHHBI", 0xCAFE, 4, 0, 0x7075, 5 + len(path), 1, zlib.crc32(summed)) + path
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr(entry, A)
    assert read(Path("a.zip").read_bytes())[1] == {name: A}
