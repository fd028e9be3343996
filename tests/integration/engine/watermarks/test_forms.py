"""Every form of watermark comes off, in ingest and in a copy, and its look-alikes stay."""

import pikepdf
import pymupdf
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from pikepdf import Dictionary, Name
from support import marked
from support.marked import BY_APPEARANCE, MARK, STYLES, build, draws, over, ring, seen, text

from pdflake.core.errors import DocumentError
from pdflake.core.settings import parse_settings
from pdflake.engine import pipeline
from pdflake.engine.page.watermarks.separation import separate_watermarks
from pdflake.engine.pdf.operators import rewriting
from pdflake.runs.ingest.in_worker import strip

CASES = [(name, 4) for name in STYLES] + [(name, 1) for name in BY_APPEARANCE]


def clean(path, **watermarks):
    copy = path.with_name("copy.pdf")
    return strip(path, copy, parse_settings({"watermarks": watermarks})), copy


def ingested(path, numbers=None, **watermarks):
    """The pages as layout would get them."""
    chosen = parse_settings({"watermarks": watermarks})
    with pipeline.open_pdf(path, chosen) as pdf:
        pages = pipeline.read_drawings(pdf, numbers or range(1, pdf.page_count + 1), chosen)
        separate_watermarks(pdf, pages, chosen)
    return pages


def body(pages):
    return [("".join(run.text for run in page.drawing.runs), page.drawing.images) for page in pages]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = build(tmp_path_factory.mktemp("original") / "report.pdf")
    return seen(path), body(ingested(path))


@pytest.mark.parametrize(("style", "pages"), CASES)
def test_the_copy_is_the_report_as_it_was(style, pages, tmp_path, original):
    source = build(tmp_path / "marked.pdf", STYLES[style], pages=pages)
    assert seen(source) != original[0][:pages]
    findings, copy = clean(source)
    assert findings.watermarks
    assert seen(copy) == original[0][:pages]


@pytest.mark.parametrize(("style", "pages"), CASES)
def test_ingest_keeps_the_watermark_apart_from_the_body(style, pages, tmp_path, original):
    found = ingested(build(tmp_path / "marked.pdf", STYLES[style], pages=pages))
    assert body(found) == original[1][:pages]
    assert all({block.kind for block in page.blocks} == {"watermark"} for page in found)


def test_a_page_read_alone_is_judged_with_its_neighbours(tmp_path):
    (page,) = ingested(build(tmp_path / "marked.pdf", STYLES["pale in a gap"]), [2])
    assert [block.text for block in page.blocks] == [MARK]


@pytest.mark.parametrize(("font", "words"), [("china-s", "内部资料 请勿外传"), ("cjk", "ОБРАЗЕЦ"), ("japan", "社外秘")])
@pytest.mark.parametrize("rotation", [0, 270])
def test_any_font_and_encoding_on_a_turned_and_cropped_page(font, words, rotation, tmp_path):
    with pymupdf.open(build(tmp_path / "report.pdf", pages=1)) as document:
        page = document[0]
        page.set_cropbox((20, 30, 580, 820))
        page.set_rotation(rotation)
        document.save(tmp_path / "turned.pdf")
        if font == "cjk":
            page.insert_font(font, fontbuffer=pymupdf.Font("tiro").buffer)
        turn = pymupdf.Point(150, 500), pymupdf.Matrix(30)
        page.insert_text(turn[0], words, fontname=font, fontsize=40, fill_opacity=0.3, morph=turn)
        document.save(tmp_path / "marked.pdf")
    findings, copy = clean(tmp_path / "marked.pdf")
    assert [candidate.text for candidate in findings.watermarks] == [words]
    assert seen(copy) == seen(tmp_path / "turned.pdf")


def test_a_watermark_that_shows_only_in_print_is_removed(tmp_path):
    _, copy = clean(build(tmp_path / "marked.pdf", marked.on_layer("Watermark", text(), shown=False)))
    with pymupdf.open(copy) as document:
        assert all(MARK.encode() not in page.read_contents() for page in document)


LOOK_ALIKES = {
    "large pale running header": over(text("Annual report", ".75 g", 22, 0, (300, 790))),
    "translucent footer": over(text("Harbour Authority", "/A40 gs", 9, 0, (72, 40))),
    "pale headings": over(lambda n: text(marked.WORDS[n], ".7 g", 24, 0, (72, 125))),
    "slanted column heads": over(
        "".join(text(w, "", 9, 45, (90 + 40 * i, 110)) for i, w in enumerate(marked.WORDS[:9]))
    ),
    "grey chart labels": over(lambda n: text(marked.WORDS[n], ".65 g", 8, 45, (90 + 70 * n, 110 + 7 * n))),
    "light text on a band": over("q .1 g 60 110 400 40 re f Q " + text("Key figures", ".8 g", 22, 0, (72, 122))),
    "shadowed title": over(text("Results", ".8 g", 24, 0, (73, 121)) + text("Results", "", 24, 0, (72, 122))),
    "chapter numeral": over(lambda n: text(f"0{n}", ".9 g", 120, 0, (230, 380)), under=True),
    "filled-in blanks": over(
        text("Name: " + "_" * 30, "", 14, 0, (72, 122)) + text("Li", "0 0 1 rg", 14, 0, (140, 124))
    ),
    "logo in the header": draws(lambda pdf, page: ring(pdf, alpha=70), "70 0 0 70 500 760 cm"),
    "opaque picture": draws(lambda pdf, page: ring(pdf), marked.PLACED, under=True),
    "small stamp": marked.annotation("/Stamp", text("Approved", "0 .5 0 rg", 14, 0, (400, 120))),
    "content on a layer": marked.on_layer("Notes", text("See the map", "", 11, 0, (72, 122))),
    "label left open": over("/Artifact <</Subtype /Watermark>> BDC ", under=True),
}


@pytest.mark.parametrize("name", LOOK_ALIKES)
def test_a_look_alike_stays_and_the_copy_has_the_same_bytes(name, tmp_path):
    source = build(tmp_path / "report.pdf", LOOK_ALIKES[name])
    findings, copy = clean(source)
    assert findings.watermarks == []
    assert copy.read_bytes() == source.read_bytes()
    assert not any(page.blocks for page in ingested(source))


@settings(max_examples=12, phases=[Phase.generate])
@given(
    show=st.sampled_from(
        ["(Do not copy) Tj", "[(Do) -250 (not) 40 ( copy) -90] TJ", "(Do not copy) '", '3 1 (Do not copy) "']
    ),
    spacing=st.tuples(st.integers(-1, 4), st.integers(0, 9), st.integers(60, 130), st.integers(-5, 5)),
)
def test_text_that_follows_in_the_same_text_object_does_not_move(show, spacing, tmp_path_factory):
    content = "q BT /F 30 Tf 40 TL {} Tc {} Tw {} Tz {} Ts 72 400 Td .85 g {} 0 g /F 9 Tf (goes on) Tj (and on) ' ET Q"
    source = build(tmp_path_factory.mktemp("state") / "marked.pdf", over(content.format(*spacing, show)), pages=1)
    _, copy = clean(source, text="not")

    def places(path, size):
        with pymupdf.open(path) as document:
            spans = [span for span in document[0].get_texttrace() if span["color"] == (0,) or size is None]
        return [side for span in spans for char in span["chars"] for side in char[2]]

    assert places(copy, None) != pytest.approx(places(source, None), abs=0.01)
    assert places(copy, 9) == pytest.approx(places(source, 9), abs=0.01)


def test_no_copy_passes_if_the_body_would_move(tmp_path, monkeypatch):
    content = "q BT /F 30 Tf 72 400 Td .85 g (Do not copy) Tj 0 g /F 9 Tf (goes on) Tj ET Q"
    monkeypatch.setattr(rewriting, "_stand_in", lambda instruction, advance: [])
    with pytest.raises(DocumentError, match=r"no copy was written, because .*page 1"):
        clean(build(tmp_path / "marked.pdf", over(content), pages=1))


def test_text_and_keep_override_the_rule(tmp_path):
    notice = over(text("Licensed to harbour crew", "0 0 .6 rg", 8, 0, (72, 40)))
    source = build(tmp_path / "marked.pdf", notice, STYLES["over"])
    options = {"text": ["licensed  TO", "harbour cargo"], "keep": "do not"}
    findings, copy = clean(source, **options)
    assert seen(copy) == seen(build(tmp_path / "expected.pdf", STYLES["over"]))
    assert [candidate.text for candidate in findings.left_alone] == [MARK]
    assert [block.text for block in ingested(source, **options)[0].blocks] == ["Licensed to harbour crew"]


def test_an_image_is_gone_from_the_file_and_not_just_from_view(tmp_path):
    _, copy = clean(build(tmp_path / "marked.pdf", STYLES["image with alpha"]))
    assert b"/Image" not in copy.read_bytes()


def test_outline_links_fields_metadata_and_encryption_survive(tmp_path):
    def furnish(pdf, page, number):
        link = Dictionary(Subtype=Name.Link, Rect=[72, 715, 200, 730], Dest=[pdf.pages[0].obj, Name.Fit])
        field = Dictionary(Subtype=Name.Widget, FT=Name.Tx, T="ship", V="Aurora", Rect=[72, 100, 200, 120])
        page.Annots = [pdf.make_indirect(link), pdf.make_indirect(field)]
        marked.annotation("/Widget", text(), FT=Name.Tx, T="stamp", Ff=1)(pdf, page, number)
        pdf.Root.AcroForm = Dictionary(Fields=list(page.Annots)[1:])
        pdf.docinfo.Title = "Годовой отчёт"
        with pdf.open_outline() as outline:
            outline.root.append(pikepdf.OutlineItem("Cargo", 0))

    locked = pikepdf.Encryption(user="tide", owner="pilot", allow=pikepdf.Permissions(modify_other=False))
    source = build(tmp_path / "marked.pdf", STYLES["form"], furnish, pages=1, encryption=locked)
    (tmp_path / "passwords").write_text("tide")
    given_file = {"password_file": tmp_path / "passwords"}
    strip(source, tmp_path / "copy.pdf", parse_settings(given_file))
    with pymupdf.open(tmp_path / "copy.pdf") as copy:
        assert copy.needs_pass and copy.authenticate("tide")
        assert "copy" not in copy[0].get_text()
        assert (copy.get_toc(), copy.metadata["title"]) == ([[1, "Cargo", 1]], "Годовой отчёт")
        assert [link["page"] for link in copy[0].get_links()] in ([0], ["1"])
        assert [(field.field_name, field.field_value) for field in copy[0].widgets()] == [("ship", "Aurora")]
        assert copy.is_form_pdf == 1
    with pytest.raises(DocumentError, match="permissions forbid changing"):
        strip(source, None, parse_settings(given_file | {"respect_permissions": True}))


def test_forms_that_draw_themselves_and_bad_operands_do_no_harm(tmp_path):
    def loop(pdf, page):
        form = marked.form(pdf, page, "/V Do (x) Tf /Nowhere gs /Nothing Do EMC " + text())
        form.Resources.XObject.V = form
        return form

    findings, copy = clean(build(tmp_path / "marked.pdf", draws(loop), pages=1))
    assert [candidate.text for candidate in findings.watermarks] == [MARK]
    assert "copy" not in seen(copy)[0][1]
