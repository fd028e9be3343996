"""Files that are damaged, or that ask for far too much."""

import random
import re
import zlib

import pymupdf

from support.pdfs import SENTENCE


def _page(width=595, height=842):
    document = pymupdf.open()
    page = document.new_page(width=width, height=height)
    page.insert_text((72, 200), SENTENCE)
    return document, page


def _stream(document, entries, packed):
    xref = document.get_new_xref()
    document.update_object(xref, f"<<{entries}>>")
    document.update_stream(xref, packed, compress=False)
    document.xref_set_key(xref, "Filter", "/FlateDecode")
    return xref


def _drawing(packed, make_object=None):
    """A page with a sentence, and then these deflated operations, which may draw the object /X."""
    document, page = _page()
    streams = [*page.get_contents(), _stream(document, "", packed)]
    document.xref_set_key(page.xref, "Contents", f"[{' '.join(f'{xref} 0 R' for xref in streams)}]")
    if make_object:
        resources = int(document.xref_get_key(page.xref, "Resources")[1].split()[0])
        document.xref_set_key(resources, "XObject", f"<</X {make_object(document)} 0 R>>")
    return document.tobytes()


def inflating(megabytes):
    packer = zlib.compressobj()
    first, each = (packer.compress(b" " * (1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return _drawing(first + each * megabytes)


def segments(count):
    lines = b"".join(b"%d %d l " % (50 + n * 7 % 500, 50 + n * 13 % 400) for n in range(1000))
    return _drawing(zlib.compress((b"50 50 m " + lines + b"S\n") * (count // 1000)))


def nested_forms(depth, times):
    def forms(document):
        form = "/Subtype/Form/BBox[0 0 9 9]"
        xref = _stream(document, form, zlib.compress(b"0 0 m 9 9 l S"))
        for _ in range(depth):
            xref = _stream(document, f"{form}/Resources<</XObject<</X {xref} 0 R>>>>", zlib.compress(b"/X Do " * times))
        return xref

    return _drawing(zlib.compress(b"/X Do"), forms)


def huge_image(side):
    entries = f"/Subtype/Image/Width {side}/Height {side}/BitsPerComponent 8/ColorSpace/DeviceGray"
    return _drawing(zlib.compress(b"/X Do"), lambda document: _stream(document, entries, zlib.compress(b"\0" * 99)))


def huge_page(inches):
    return _page(inches * 72, inches * 72)[0].tobytes()


def mutated(data, seed):
    """`data`, an uncompressed or compressed PDF, with one kind of damage."""
    rng = random.Random(seed)
    kind = seed % 4
    if kind == 0:
        return data[: rng.randrange(len(data))]
    if kind == 1:
        damaged = bytearray(data)
        for _ in range(rng.randint(1, 40)):
            damaged[rng.randrange(len(data))] ^= 1 << rng.randrange(8)
        return bytes(damaged)
    if kind == 2:
        return re.sub(
            rb"\d{10}(?= \d{5} n)", lambda _: b"%010d" % rng.randrange(len(data)), data, count=rng.randint(1, 9)
        )
    document = pymupdf.open(stream=data)
    root = int(document.xref_get_key(document.pdf_catalog(), "Pages")[1].split()[0])
    kids = [f"{page.xref} 0 R" for page in document]
    kids.insert(rng.randint(0, len(kids)), f"{root} 0 R")
    document.xref_set_key(root, "Kids", f"[{' '.join(kids)}]")
    document.xref_set_key(root, "Count", str(rng.randint(1, len(kids) + 2)))
    return document.tobytes()


def broken_stream():
    return _drawing(zlib.compress(b"0 0 m 9 9 l S " * 99)[:2] + b"\xff" * 20)


def garbage_operators():
    return _drawing(zlib.compress(b"BT 72 300 Td (Lost) Tx ET"))
