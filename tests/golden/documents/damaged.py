"""Watermarks, broken fonts and scans."""

import pymupdf
from golden.typesetter import Typesetter
from golden.wording import CARGO, COMPANY, PROSE, RUSSIAN
from support import broken_fonts, scans


def diagonal_watermark():
    t = Typesetter(footer="{}").heading("Board paper").text(*PROSE)
    return t.slanted(130, 520, "CONFIDENTIAL", 56, 35, "bold", opacity=0.25, color=(0.8, 0, 0)).finish()


def watermark_with_changing_name():
    t = Typesetter(f"{COMPANY} board papers", "{}")
    for page, reader in enumerate(["Anna Ivanova", "Peter Oduya", "Marta Ruiz"]):
        (t.new_page() if page else t).text(*PROSE[2 * page : 2 * page + 4])
        t.slanted(190, 200, f"Copy for {reader}", 20, 0, color=(0.75, 0.75, 0.75))
    return t.finish()


def font_without_map():
    return broken_fonts.drop_maps(Typesetter().heading("Notice to tenants").text(PROSE[7], PROSE[3]).finish())


def russian_in_wrong_code_page():
    document = Typesetter().text(*RUSSIAN[:2]).finish()
    return broken_fonts.remap(document, lambda char: char.encode("cp1251").decode("latin-1"))


def scanned_note():
    t = Typesetter(size=(420, 298)).at(30).heading("Notice to masters").text(PROSE[1].split(". ")[0] + ".")
    t.table([row[:3] for row in CARGO[:3]], [1, 1, 1], size=10)
    return scans.scanned(t.finish()[0], skew=0.8).parent


def scan_with_hidden_text():
    typed = Typesetter(size=(420, 298)).at(30).text(PROSE[4]).finish()
    page = scans.scanned(typed[0])
    for x0, _, _, y1, word, *_ in typed[0].get_text("words"):
        page.insert_text(pymupdf.Point(x0, y1 - 3), word, fontname="tiro", fontsize=10.5, render_mode=3)
    return page.parent
