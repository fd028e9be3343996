import io
import json
import subprocess

import pikepdf
import pymupdf
import pytest
from PIL import Image
from support.lakes import cli, require
from support.marked import MARK, STYLES, annotation, build, over, text
from support.pdfs import EXAMPLES, table_pdf, text_pdf

from pdflake.cli.inspect_report import show_file
from pdflake.core.errors import UsageError
from pdflake.core.settings import Settings
from pdflake.runs.inspection.calls import Request, read_views
from pdflake.runs.inspection.picture import COLORS

SETTINGS = Settings(effort="fast", ocr="off")
STREAMS = {"object_stream_mode": pikepdf.ObjectStreamMode.generate}


def looked(path, **views):
    return read_views(path, Request(**views), SETTINGS)


def update(path, words):
    with pymupdf.open(path) as document:
        document[1].insert_text((72, 90), words)
        document.saveIncr()


def test_the_overview_says_what_the_file_is(tmp_path, capsys):
    with pymupdf.open(build(tmp_path / "a.pdf", STYLES["image with alpha"], STYLES["over"], pages=2)) as document:
        document.new_page()
        document.set_metadata({"title": "Cargo \x1b[2J"})
        document.set_toc([[1, "Start", 1]])
        document.embfile_add("rates.csv", b"1,2")
        document[0].add_text_annot((40, 40), "check this")
        document.save(tmp_path / "b.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="x", permissions=4)
    found = looked(tmp_path / "b.pdf")
    assert (found["kinds"], found["routes"]) == ({"text": 2, "blank": 1}, {"text": 2, "none": 1})
    assert (found["encrypted"], found["needs_password"], "copy" in found["permissions"]) == (True, False, False)
    assert [(image["page"], image["x_dpi"]) for image in found["images"]] == [(1, 15), (2, 15)]
    assert found["attachments"] == [{"name": "rates.csv", "bytes": 3}]
    assert sorted((mark["kind"], mark["pages"]) for mark in found["watermarks"]) == [
        ("image", [1, 2]),
        ("text", [1, 2]),
    ]
    show_file({"file": "b.pdf", **found})
    out = capsys.readouterr().out
    assert all(words in out for words in ("256-bit AES", "check this", "Start", MARK, "Helvetica"))
    assert "\x1b" not in out


def test_pages_and_fonts_agree_with_poppler(tmp_path):
    def courier(pdf, page, number):
        annotation("/FreeText", text(ink="", size=9, angle=0, at=(72, 60)))(pdf, page, number)
        font = pikepdf.Dictionary(Type=pikepdf.Name.Font, Subtype=pikepdf.Name.Type1, BaseFont=pikepdf.Name.Courier)
        page.Annots[0].AP.N.Resources.Font = {"/F": pdf.make_indirect(font)}

    path = build(tmp_path / "a.pdf", courier, pages=1)
    listed = subprocess.run([require("pdffonts"), path], capture_output=True, text=True, check=True).stdout
    assert [font["name"] for font in looked(path)["fonts"]] == [line.split()[0] for line in listed.splitlines()[2:]]


@pytest.mark.parametrize("options", [{}, STREAMS, {"linearize": True}, {"linearize": True, **STREAMS}])
def test_a_file_is_one_revision_until_it_is_updated(options, tmp_path, capsys):
    path = build(tmp_path / "a.pdf", **options)
    found = looked(path, structure=True, revisions=True)
    sections = found["structure"]["sections"]
    assert len(found["history"]) == looked(path)["revisions"] == 1
    assert [section["kind"] for section in sections] == ["stream" if STREAMS.keys() & options else "table"] * (
        1 + ("linearize" in options)
    )
    with pikepdf.open(path) as pdf:
        assert found["structure"]["objects_in_use"] == len(pdf.get_xref_table())
        assert found["structure"]["page_tree"][0]["pages"] == [page.objgen[0] for page in pdf.pages]

    size = path.stat().st_size
    update(path, "Amended")
    found = looked(path, structure=True, revisions=True)
    first, second = found["history"]
    assert size - 2 <= first["end"] <= size
    assert (second["pages"], second["kinds"]["Page"], bool(second["added"])) == ([2], 1, True)
    assert found["structure"]["sections"][0]["prev"] == sections[0]["offset"]
    show_file({"file": "a.pdf", **found})
    assert "touched page 2" in capsys.readouterr().out


def test_an_earlier_revision_can_be_read(tmp_path):
    path = build(tmp_path / "a.pdf")
    update(path, "First change")
    update(path, "Second change")
    status, out, _ = cli("inspect", path, "--revision", 2, "--operators", 2)
    assert (status, "First change" in out, "Second change" in out) == (0, True, False)
    status, _, err = cli("inspect", path, "--revision", 4)
    assert (status, "a.pdf: there is no revision 4" in err) == (2, True)


def test_a_header_that_is_not_first_and_a_broken_chain_are_reported(tmp_path):
    path = text_pdf(tmp_path / "a.pdf", "One")
    data = path.read_bytes()
    path.write_bytes(b"junk\n" + data)
    found = looked(path, structure=True)["structure"]
    assert (found["header_offset"], found["fault"], len(found["sections"])) == (5, None, 1)
    path.write_bytes(data[: data.rindex(b"startxref")] + b"startxref\n3\n%%EOF")
    found = looked(path, structure=True, revisions=True)
    assert found["structure"]["fault"] == "there is no cross-reference section at byte 3"
    assert len(found["history"]) == 1


def test_operators_are_tied_to_font_text_place_and_look(tmp_path):
    shows = "BT /F 10 Tf 12 TL 1 0 0 rg 50 42 Td (a) Tj [(b) -300 (c)] TJ (d) ' 0 0 (e) \" ET"
    found = looked(build(tmp_path / "a.pdf", over(shows), STYLES["nested forms"], pages=1), operators=1)["operators"]
    assert [(each["operator"], each["text"], each["raw"], each["x"], each["y"]) for each in found[-5:-1]] == [
        ("Tj", "a", "61", 50, 800),
        ("TJ", "b c", "6263", 55.56, 800),
        ("'", "d", "64", 50, 812),
        ('"', "e", "65", 50, 824),
    ]
    wanted = {"text": MARK, "font": "Helvetica", "size": 48, "angle": 35, "opacity": 0.2, "in_form": True, "y": 542}
    assert wanted.items() <= found[-1].items()
    assert found[-2]["color"] == "#ff0000"


@pytest.mark.parametrize("name", ["chinese.pdf", "russian.pdf"])
def test_operators_decode_as_the_page_reads(name):
    with pymupdf.open(EXAMPLES / name) as document:
        expected = "".join(document[0].get_text().split())
    assert (
        "".join("".join(each["text"] for each in looked(EXAMPLES / name, operators=1)["operators"]).split()) == expected
    )


def test_one_object_is_printed_with_its_stream(tmp_path):
    path = build(tmp_path / "a.pdf", pages=1)
    with pikepdf.open(path) as pdf:
        number = pdf.pages[0].Contents.objgen[0]
    assert "(Amounts in thousands) Tj" in looked(path, object=number)["object"]["stream"]
    for views in ({"object": 999}, {"operators": 2}, {"draw": 0}):
        with pytest.raises(UsageError, match="there is no"):
            looked(path, **views)


def test_draw_puts_the_table_where_it_is_on_the_page(tmp_path):
    path = table_pdf(tmp_path / "cargo.pdf", [["Cargo", "Tonnes"], ["Grain", "1,200"], ["Timber", "80"]])
    assert cli("inspect", path, "--draw", 1, "--effort", "fast")[0] == 0
    picture = Image.open(io.BytesIO((tmp_path / "cargo-page-1.png").read_bytes()))
    scale = picture.width / 595
    assert COLORS["table"] in [picture.getpixel((round(72 * scale) + dx, round(235 * scale))) for dx in range(-3, 4)]
    assert cli("inspect", path, "--draw", 1, "--out", path)[0] == 2


def test_a_folder_is_surveyed_from_three_pages_of_each_file(inbox):
    build(inbox / "long.pdf", STYLES["over"], pages=9)
    (inbox / "scan.pdf").write_bytes((EXAMPLES / "scan.pdf").read_bytes())
    (inbox / "empty.pdf").touch()
    status, out, _ = cli("inspect", inbox, "--json", "--workers", 1)
    found = json.loads(out)
    assert (status, found["failed"], found["watermarked"], found["page_count"]) == (3, 1, 1, 10)
    assert [page["page"] for page in found["files"][1]["pages"]] == [1, 5, 9]
    assert found["estimated_kinds"] == {"text": 9, "scanned": 1}
    seconds = [file.get("estimated_seconds") for file in found["files"]]
    assert 0.05 < seconds[1] < 1 < seconds[2] < found["estimated_seconds"]
