"""What ISO 32000 lets a file hold must be read, or be reported."""

import pymupdf
import pytest
from pikepdf import Array, Dictionary, Name
from support import marked
from support.pdfs import text_pdf

import pdflake
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.file.attachments import read_attached

XMP = """<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?><x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:dc="http://purl.org/dc/elements/1.1/">
<rdf:Description xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:CreateDate="2025-03-14T09:30:00Z">
<dc:title><rdf:Alt><rdf:li xml:lang="de">Bericht</rdf:li><rdf:li xml:lang="x-default">Отчёт</rdf:li></rdf:Alt>
</dc:title><dc:creator><rdf:Seq><rdf:li>Irene Falk</rdf:li><rdf:li>Li Wei</rdf:li></rdf:Seq></dc:creator>
<xmp:CreatorTool>Typesetter</xmp:CreatorTool></rdf:Description></rdf:RDF></x:xmpmeta><?xpacket end="w"?>"""


def read(pdf, **settings):
    pdf.save("file.pdf", fix_metadata_version=False)
    return pdflake.extract("file.pdf", effort="fast", ocr="off", **settings)


def checks(document):
    return [finding.check for finding in document.findings]


def test_attachments_are_found_wherever_they_are_listed_and_once(tmp_path):
    pdf = marked.report(1)
    contents = {name: text_pdf(tmp_path / name, name).read_bytes() for name in ("uf.pdf", "af.pdf", "pinned.pdf")}
    specs = {
        name: pdf.make_indirect(Dictionary(UF=name, EF=Dictionary({key: pdf.make_stream(data)})))
        for key, (name, data) in zip(("/UF", "/F", "/F", "/F"), [*contents.items(), ("a.xml", b"<a/>")], strict=True)
    }
    pdf.Root.Names = Dictionary(EmbeddedFiles=Dictionary(Names=["a", specs["uf.pdf"], "b", specs["a.xml"]]))
    pdf.Root.AF = [specs["af.pdf"], specs["uf.pdf"]]
    pin = Dictionary(Subtype=Name.FileAttachment, Rect=[20, 20, 40, 40], FS=specs["pinned.pdf"])
    pdf.pages[0].Annots = [pdf.make_indirect(pin)]
    document = read(pdf)
    assert document.attachments == list(contents)
    assert [(f.check, f.message[-5:]) for f in document.findings] == [("attachment_not_read", "a.xml")]
    with Pdf("file.pdf") as opened:
        assert dict(read_attached(opened, 1)) == contents


def test_multi_select_values_and_fields_with_no_widget():
    pdf = marked.report(1)
    widget = {"Subtype": Name.Widget, "Rect": [20, 20, 120, 60]}
    ports = Dictionary(FT=Name.Ch, Ff=1 << 21, T="ports", Opt=["Oslo", "Riga", "Cork"], V=["Oslo", "Cork"], **widget)
    ports, case = pdf.make_indirect(ports), pdf.make_indirect(Dictionary(T="case", FT=Name.Tx))
    kids = [Dictionary(T="id", V="№ 17"), Dictionary(T="note", V=pdf.make_stream(b"long")), Dictionary(T="empty")]
    case.Kids = [*(pdf.make_indirect(Dictionary(Parent=case, **{k[1:]: v for k, v in kid.items()})) for kid in kids)]
    case.Kids.append(case)  # a loop
    paid = Dictionary(T="paid", FT=Name.Btn, V=Name.Yes)
    pdf.Root.AcroForm, pdf.pages[0].Annots = Dictionary(Fields=[ports, case, paid]), [ports]
    assert [(f.page, f.name, f.value, f.kind) for f in read(pdf).fields] == [
        (1, "ports", "Oslo, Cork", "listbox"),
        (None, "case.id", "№ 17", "text"),
        (None, "case.note", "long", "text"),
        (None, "paid", "Yes", "checkbox"),
    ]


def test_xmp_fills_what_the_information_dictionary_lacks():
    pdf = marked.report(1)
    pdf.Root.Metadata, pdf.docinfo.Creator = pdf.make_stream(XMP.encode()), "Own"
    expected = {"title": "Отчёт", "author": "Irene Falk; Li Wei", "created": "2025-03-14T09:30:00Z", "creator": "Own"}
    assert read(pdf).metadata == expected
    pdf.Root.Metadata = pdf.make_stream(XMP.encode()[:300])
    assert checks(read(pdf)) == ["metadata_unreadable"]


def test_page_labels():
    pdf = marked.report(4)
    assert [page.label for page in read(pdf).pages] == [None] * 4
    pdf.Root.PageLabels = Dictionary(Nums=Array([0, Dictionary(S=Name.r), 2, Dictionary(S=Name.D, P="附-", St=7)]))
    assert [page.label for page in read(pdf).pages] == ["i", "ii", "附-7", "附-8"]


@pytest.mark.parametrize(
    ("content", "times"),
    [
        ("q BT 7 Tr {} ET 0 0 .5 rg 60 740 400 50 re f Q", 1),
        ("q BT 7 Tr {} ET q 0 0 595 842 re W n Q /S sh Q", 1),
        ("q /Pattern cs /P scn BT {} ET Q", 1),
        ("q BT 4 Tr {} ET /S sh Q", 1),
        ("q BT {0} ET BT 7 Tr {0} ET /S sh Q", 1),
        ("q BT 7 Tr {} ET Q 20 20 9 9 re f", 0),
        ("q BT 3 Tr {} ET 20 20 9 9 re f Q", 0),
    ],
)
def test_text_that_clips_is_read_if_something_is_painted_through_it(content, times):
    pdf = marked.report(1)
    ramp = Dictionary(FunctionType=2, Domain=[0, 1], C0=[0], C1=[0.4], N=1)
    shading = Dictionary(ShadingType=2, ColorSpace=Name.DeviceGray, Coords=[0, 0, 595, 0], Function=ramp)
    page = pdf.pages[0]
    page.Resources.Shading = Dictionary(S=shading)
    page.Resources.Pattern = Dictionary(P=Dictionary(PatternType=2, Shading=shading))
    page.contents_add(content.format("/F 20 Tf 72 750 Td (Gilded title) Tj").encode())
    text = " ".join(block.text for block in read(pdf).blocks)
    assert text.count("Gilded title") == text.count("G") == times


@pytest.mark.parametrize(("typed", "stored"), [("pa\u00adss\u00a0Ⅸ", "pass IX"), ("мои\u0306", "мой"), ("ｐ１", "p1")])
def test_aes_256_passwords_are_prepared(tmp_path, typed, stored):
    path = text_pdf(tmp_path / "a.pdf", "Secret", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw=stored, owner_pw="o")
    (tmp_path / "passwords").write_text(typed, encoding="utf-8")
    assert "Secret" in pdflake.extract(path, password_file="passwords").pages[0].text
