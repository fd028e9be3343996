"""A small report, and every way of putting a watermark on it."""

import math
import zlib

import numpy as np
import pikepdf
import pymupdf
from pikepdf import Array, Dictionary, Name

WORDS = "harbour cargo grain timber vessel berth crane pilot tide customs ledger freight anchor channel".split()  # noqa: SIM905
MARK = "Do not copy"
READERS = ["Anna Ivanova", "Li Wei", "Peter Oduya", "Marta Ruiz"]


def report(pages=4):
    """Pages of prose under a grey running header, each with the same table label."""
    pdf = pikepdf.new()
    font = pdf.make_indirect(Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Helvetica))
    states = {f"/A{alpha}": Dictionary(ca=alpha / 100, CA=alpha / 100) for alpha in (20, 40)}
    for number in range(pages):
        lines = [" ".join(WORDS[(row * 5 + number * 3 + i * i) % len(WORDS)] for i in range(12)) for row in range(30)]
        content = "0.65 g BT /F 9 Tf 72 800 Td (Harbour Authority annual report) Tj ET "
        content += "0 g BT /F 11 Tf 72 720 Td (Amounts in thousands) Tj 0 -20 Td 18 TL "
        content += " ".join(f"({line}) '" for line in lines) + " ET"
        page = pdf.add_blank_page(page_size=(595, 842))
        page.Resources = Dictionary(Font=Dictionary(F=font), ExtGState=Dictionary(states), XObject=Dictionary())
        page.Contents = pdf.make_stream(content.encode())
    return pdf


def text(words=MARK, ink="/A20 gs", size=48, angle=35, at=(150, 300)):
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return f"q {ink} BT /F {size} Tf {cos:.5f} {sin:.5f} {-sin:.5f} {cos:.5f} {at[0]} {at[1]} Tm ({words}) Tj ET Q "


def over(content, *, under=False, joined=False):
    def stamp(pdf, page, number):
        page.contents_add((content(number) if callable(content) else content).encode(), prepend=under)
        if joined:
            page.contents_coalesce()

    return stamp


def form(pdf, page, content, **entries):
    resources = Dictionary(
        Font=page.Resources.Font, ExtGState=page.Resources.ExtGState, XObject=entries.pop("uses", {})
    )
    return pdf.make_stream(content.encode(), Subtype=Name.Form, BBox=[0, 0, 595, 842], Resources=resources, **entries)


def draws(make, before="", *, under=False):
    def stamp(pdf, page, number):
        first = pdf.pages[0].Resources.XObject
        page.Resources.XObject.W = first.W if number else make(pdf, page)
        page.contents_add(f" q {before} /W Do Q ".encode(), prepend=under)

    return stamp


def ring(pdf, *, alpha=None, grey=60):
    y, x = np.mgrid[-32:32, -32:32]
    shape = (np.hypot(x, y) > 22) & (np.hypot(x, y) < 31) | (abs(y) < 4)
    size = {"Subtype": Name.Image, "Width": 64, "Height": 64, "BitsPerComponent": 8, "ColorSpace": Name.DeviceGray}
    pixels = np.where(shape, grey, 255).astype(np.uint8).tobytes()
    image = pdf.make_stream(zlib.compress(pixels), Filter=Name.FlateDecode, **size)
    if alpha:
        image.SMask = pdf.make_stream((shape * alpha).astype(np.uint8).tobytes(), **size)
    return image


def layer(pdf, name, *, shown=True):
    if "/OCProperties" not in pdf.Root:
        group = pdf.make_indirect(Dictionary(Type=Name.OCG, Name=name))
        pdf.Root.OCProperties = Dictionary(OCGs=[group], D=Dictionary(OFF=[] if shown else [group]))
    return pdf.Root.OCProperties.OCGs[0]


def on_layer(name, content, **options):
    def stamp(pdf, page, number):
        page.Resources.Properties = Dictionary(L=layer(pdf, name, **options))
        page.contents_add(f" /OC /L BDC {content} EMC".encode())

    return stamp


def annotation(subtype, content, **entries):
    def stamp(pdf, page, number):
        look = Dictionary(N=form(pdf, page, content))
        note = Dictionary(Type=Name.Annot, Subtype=Name(subtype), Rect=[0, 0, 595, 842], F=4, AP=look, **entries)
        page.Annots = Array([*page.get("/Annots", ()), pdf.make_indirect(note)])

    return stamp


def pattern(pdf, page, number):
    tile = form(pdf, page, text(size=16, at=(20, 20)), PatternType=1, PaintType=1, TilingType=1, XStep=150, YStep=120)
    tile.BBox = [0, 0, 150, 120]
    page.Resources.Pattern = Dictionary(P=tile)
    page.contents_add(b" q /Pattern cs /P scn 0 0 595 842 re f Q")


def wrapped(pdf, page, number):
    """The body and the watermark share one form, as after a page has been placed on another."""
    page.Resources.XObject.W = form(pdf, page, page.Contents.read_bytes().decode() + " " + text())
    page.Contents = pdf.make_stream(b"/W Do")


def in_font(make, content):
    def stamp(pdf, page, number):
        page.Resources.Font.G = make(pdf)
        page.contents_add(content.replace("/F ", "/G ").encode())

    return stamp


def type3(pdf):
    shapes = {
        f"/{name}": pdf.make_stream(b"80 0 0 0 70 70 d1 0 0 %d 70 re f" % (30 + 20 * n)) for n, name in enumerate("ab")
    }
    sizes = {"FontBBox": [0, 0, 70, 70], "FontMatrix": [0.01, 0, 0, 0.01, 0, 0], "FirstChar": 97, "LastChar": 98}
    encoding = Dictionary(Differences=[97, Name.a, Name.b])
    font = Dictionary(Type=Name.Font, Subtype=Name.Type3, CharProcs=shapes, Encoding=encoding, Widths=[80, 80], **sizes)
    return pdf.make_indirect(font)


def chinese(encoding):
    about = Dictionary(Registry="Adobe", Ordering="GB1", Supplement=2)
    descriptor = Dictionary(FontName=Name.SimSun, Flags=6)
    face = Dictionary(Subtype=Name.CIDFontType0, BaseFont=Name.SimSun, CIDSystemInfo=about, FontDescriptor=descriptor)
    font = Dictionary(Type=Name.Font, Subtype=Name.Type0, BaseFont=Name.SimSun, Encoding=Name(encoding))
    return lambda pdf: Dictionary({**dict(font.items()), "/DescendantFonts": [face]})


def by_letter(number):
    return "q /A20 gs BT /F 50 Tf .8 .6 -.6 .8 150 300 Tm " + "".join(f"({letter}) Tj " for letter in MARK) + "ET Q"


PLACED = "300 0 0 300 147 271 cm"
DECLARED = "/Artifact <</Type /Pagination /Subtype /Watermark>> BDC {} EMC"
TILES = "".join(text(size=12, at=(x, y)) for x in range(-150, 800, 150) for y in range(-100, 1000, 140))
LEVEL_TILES = "".join(text(ink=".8 g", size=11, angle=0, at=(x, y)) for x in (80, 250, 420) for y in range(60, 800, 97))
GBK = "".join(f"\\{byte:03o}" for byte in "内部A资料".encode("gbk"))
GROUP = {"Group": Dictionary(S=Name.Transparency)}

# These need no repetition, so they are found on a single page too.
BY_APPEARANCE = {
    "over": over(text()),
    "under": over(text(ink="1 .75 .75 rg"), under=True),
    "single stream": over(text(ink=".8 g", size=18, angle=0, at=(150, 394)), joined=True),
    "opaque diagonal": over(text(ink="1 0 0 rg")),
    "outlined": over(text(ink="1 Tr .5 G", size=70, angle=0, at=(100, 400))),
    "cmyk": over(text(ink="0 0 0 .15 k", size=60, angle=0, at=(120, 400))),
    "letter by letter": over(by_letter),
    "filled and stroked": over(text(ink="/A20 gs 2 Tr 1 0 0 RG")),
    "kerned backwards": over(text().replace(f"({MARK}) Tj", "[(copy) 5500 (Do not)] TJ")),
    "actual text": over(f"/Span <</ActualText (Do not copy this)>> BDC {text()} EMC"),
    "type 3 font": in_font(type3, text("abba")),
    "codes of two lengths": in_font(chinese("/GBK-EUC-H"), text(GBK)),
    "vertical": in_font(chinese("/GBK-EUC-V"), text(GBK, angle=0, at=(300, 600))),
    "inline image": over(f" q /A20 gs {PLACED} BI /W 2 /H 2 /BPC 8 /CS /G /F /AHx ID 00ffff00> EI Q"),
    "framed": over(text() + "q /A20 gs .82 .57 -.57 .82 150 300 cm -10 -15 280 70 re S Q"),
    "two lines": over(text(ink=".8 g", angle=0) + text("Internal", ".8 g", 12, 0, (150, 278))),
    "tiled past the edges": over(TILES),
    "tiled level": over(LEVEL_TILES),
    "pattern": pattern,
    "form": draws(lambda pdf, page: form(pdf, page, text())),
    "nested forms": draws(lambda pdf, page: form(pdf, page, "/V Do", uses={"/V": form(pdf, page, text())})),
    "translucent group": draws(lambda pdf, page: form(pdf, page, text(ink="", angle=0), **GROUP), "/A20 gs"),
    "form with the body": wrapped,
    "declared": over(DECLARED.format(text(ink="", size=11, angle=0, at=(72, 60)))),
    "declared shape": over(DECLARED.format("q .9 g 100 300 m 500 300 l 300 600 l f Q"), under=True),
    "named layer": on_layer("Водяной знак", text(ink="", size=11, angle=0, at=(72, 60))),
    "plain layer": on_layer("Layer 2", text(ink="/A40 gs", size=20, angle=0, at=(72, 125))),
    "watermark annotation": annotation("/Watermark", text(ink="", size=11, angle=0)),
    "stamp annotation": annotation("/Stamp", text(ink="1 0 0 rg"), CA=0.3),
    "image with alpha": draws(lambda pdf, page: ring(pdf, alpha=70), PLACED),
    "image made translucent": draws(lambda pdf, page: ring(pdf), f"/A20 gs {PLACED}"),
}
BY_REPETITION = {
    "changing names": over(lambda n: text(READERS[n], ".75 g", 14, 0, (200 - 9 * n, 394))),
    "changing numbers": over(lambda n: text(f"Copy {n * 997} of {MARK}", "/A40 gs", 10, 30, (200, 110))),
    "opaque and level": over(text(ink="0 0 1 rg", size=16, angle=0, at=(150, 394))),
    "pale in a gap": over(text(ink=".8 g", size=18, angle=0, at=(150, 120))),
    "sideways in the margin": over(text(size=30, angle=90, at=(45, 300))),
    "washed-out image": draws(lambda pdf, page: ring(pdf, grey=225), PLACED, under=True),
}
STYLES = BY_APPEARANCE | BY_REPETITION


def build(path, *stamps, pages=4, **save_options):
    pdf = report(pages)
    for stamp in stamps:
        for number, page in enumerate(pdf.pages):
            stamp(pdf, page, number)
    path.parent.mkdir(parents=True, exist_ok=True)
    pdf.save(path, **save_options)
    return path


def seen(path, password=None):
    """Each page's pixels and words, annotations included."""
    with pymupdf.open(path) as document:
        if password:
            document.authenticate(password)
        return [(page.get_pixmap(dpi=36).digest, page.get_text().split()) for page in document]
