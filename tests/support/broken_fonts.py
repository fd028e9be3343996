"""PDFs whose fonts are broken in the ways that real ones are."""

import random
import re
import struct

import numpy as np
import pymupdf

ENGLISH = [
    "The harbour handled more cargo this year than in any year before.",
    "Quay Cranes Limited reported a loss of (2,583,608) against 14,790.35 in the",
    "previous period, while wages, fuel and insurance all rose by 9% or less.",
]
RUSSIAN = [
    "В этом году порт обработал больше грузов, чем когда-либо прежде.",
    "Компания Ocean Express открыла склад, и выручка выросла до 36 045 рублей.",
    "Зерно и древесина обеспечили рост, хотя цены на топливо оставались высокими.",
]
CHINESE = [
    "本年度港口货物吞吐量创历史新高，增长主要来自粮食和木材。",
    "北码头新起重机投入使用后，船舶等待时间缩短了一天。",
]
FACES = {"english": ("tiro", ENGLISH), "russian": ("tiro", RUSSIAN), "chinese": ("cjk", CHINESE)}


def typeset(lines, face="tiro", document=None, top=200):
    """`lines` in an embedded font with a sound map, on the last page of `document` or of a new one."""
    if document is None:
        document = pymupdf.open()
        document.new_page()
    writer, font = pymupdf.TextWriter(document[-1].rect), pymupdf.Font(face)
    for index, line in enumerate(lines):
        writer.append((72, top + 16 * index), line, font, 11)
    writer.write_text(document[-1])
    return document


def fonts_of(document):
    return sorted({font[0] for page in document for font in page.get_fonts() if font[2] == "Type0"})


def drop_maps(document):
    for xref in fonts_of(document):
        document.xref_set_key(xref, "ToUnicode", "null")
    return document


def remap(document, change):
    """Give every font a map that says `change(char)` for each character on the pages."""
    spans = [span for page in document for span in page.get_texttrace()]
    used = sorted({(gid, chr(code)) for span in spans for code, gid, *_ in span["chars"]})
    entries = (f"1 beginbfchar <{gid:04x}> <{change(char).encode('utf-16-be').hex()}> endbfchar" for gid, char in used)
    stream = "\n".join(["1 begincodespacerange <0000> <ffff> endcodespacerange", *entries]).encode()
    for xref in fonts_of(document):
        document.update_stream(int(document.xref_get_key(xref, "ToUnicode")[1].split()[0]), stream)
    return document


def scramble(document, seed=0):
    """Swap the letters and digits among themselves, so that the text is all real letters of the right alphabet."""
    chars = sorted({char for page in document for char in page.get_text() if char.isalnum()})
    swapped = dict(zip(chars, random.Random(seed).sample(chars, len(chars)), strict=True))
    return remap(document, lambda char: swapped.get(char, char))


def strip_programs(document):
    """Subset the fonts, and take out of them the names and the character map that say what each glyph is."""
    document.subset_fonts()
    for xref in range(1, document.xref_length()):
        for key in ("FontFile2", "FontFile3"):
            kind, value = document.xref_get_key(xref, key)
            if kind == "xref":
                stream = int(value.split()[0])
                program = document.xref_stream(stream)
                if key == "FontFile2":
                    end = 12 + 16 * struct.unpack(">H", program[4:6])[0]
                    document.update_stream(stream, re.sub(b"cmap|post", b"zzzz", program[:end]) + program[end:])
    return document


def type3(text, unit=1, flip=1):
    """`text` in a Type 3 font with no map, whose em is `unit` long and whose glyphs are upside down if `flip` is -1."""
    document = pymupdf.open()
    page, chars, metrics = document.new_page(), sorted(set(text) - {" "}), pymupdf.Font("tiro")

    def add(source, stream=None):
        xref = document.get_new_xref()
        document.update_object(xref, source)
        if stream:
            document.update_stream(xref, stream.encode())
        return f"{xref} 0 R"

    widths, procedures = [round(metrics.glyph_advance(ord(char)) * 100) for char in chars], []
    for char, width in zip(chars, widths, strict=True):
        sheet = pymupdf.open().new_page(width=100, height=100)
        sheet.insert_text((0, 75), char, fontname="tiro", fontsize=100)
        ink = np.frombuffer(sheet.get_pixmap(colorspace=pymupdf.csGRAY).samples, np.uint8).reshape(100, 100) < 128
        dots = "".join(f"{x} {flip * (74 - y)} 1 {flip} re\n" for y, x in zip(*ink.nonzero(), strict=True))
        procedures.append(add("<<>>", f"{width} 0 0 -100 100 100 d1\n{dots}f"))
    names = [f"/g{200 + index}" for index in range(len(chars))]
    font = add(
        f"<</Type/Font/Subtype/Type3/FontBBox[0 -100 100 100]/FontMatrix[{unit / 100} 0 0 {unit / 100} 0 0]"
        f"/CharProcs<<{' '.join(map(' '.join, zip(names, procedures, strict=True)))}>>/FirstChar 1"
        f"/LastChar {len(chars)}/Encoding<</Differences[1 {''.join(names)}]>>/Widths[{' '.join(map(str, widths))}]>>"
    )
    shown = f"> {-300 * unit} <".join(bytes(chars.index(char) + 1 for char in word).hex() for word in text.split())
    document.xref_set_key(page.xref, "Resources", f"<</Font<</T {font}>>>>")
    content = f"BT /T {12 / unit} Tf 1 0 0 {flip} 72 600 Tm [<{shown}>] TJ ET"
    document.xref_set_key(page.xref, "Contents", add("<<>>", content))
    return document


def save(document, folder, name="broken.pdf"):
    document.save(folder / name, garbage=3)
    return folder / name
