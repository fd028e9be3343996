"""Scans are read with no hint of their language or of which way up they are."""

import random

import numpy as np
import pytest
from support.pdfs import draw_grid
from support.scans import CHINESE, ENGLISH, RUSSIAN, new_page, read, saved, scanned, squeezed, typed, write

import pdflake
from pdflake.core.frame import Frame
from pdflake.core.types import Box, Drawing, Word
from pdflake.engine.page.ocr.image import ink
from pdflake.engine.page.ocr.image.detection import Strip
from pdflake.engine.page.ocr.image.rules import find_graphics
from pdflake.engine.page.ocr.view import View, moved


@pytest.mark.parametrize(
    ("lines", "skew", "turn", "method"),
    [
        (ENGLISH, 2.5, 0, "ocr:rapidocr"),
        (ENGLISH, -1, 180, "ocr:rapidocr"),
        (CHINESE, 1, 90, "ocr:rapidocr"),
        (RUSSIAN, -1.5, 270, "ocr:tesseract"),
    ],
)
def test_script_and_orientation_are_found(tmp_path, with_tesseract, lines, skew, turn, method):
    page = read(scanned(typed(lines), skew, turn), tmp_path)
    assert (page.kind, page.method, page.findings) == ("scanned", method, [])
    assert squeezed(page.text) == squeezed(lines)
    assert page.confidence > 0.85


def test_words_keep_their_spaces(tmp_path):
    assert read(scanned(typed(ENGLISH)), tmp_path).text.split() == " ".join(ENGLISH).split()


def test_one_russian_line_on_an_english_page_is_read(tmp_path, with_tesseract):
    lines = [*ENGLISH, RUSSIAN[0], *ENGLISH[:2]]
    assert squeezed(read(scanned(typed(lines, top=25)), tmp_path).text) == squeezed(lines)


def test_latin_letters_on_a_russian_page_stay_latin(tmp_path, with_tesseract):
    lines = [*RUSSIAN[:2], "согласно приказу N 27 от прошлого года.", "Smith J.L. Harbours in winter. Vol. 34. P. 227"]
    assert squeezed(read(scanned(typed(lines, top=25)), tmp_path).text) == squeezed(lines)


def test_boxes_are_where_the_skewed_text_is_displayed(tmp_path):
    source = new_page(330, 400)
    write(source, ENGLISH)
    scan = scanned(source, skew=6)
    pixmap = scan.get_pixmap(colorspace="gray")
    ys, xs = np.nonzero(np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.h, pixmap.w) < 150)
    box = Box.around(block.box for block in read(scan, tmp_path).blocks)
    assert box == pytest.approx((xs.min(), ys.min(), xs.max(), ys.max()), abs=8)


def test_a_scanned_table_comes_out_as_cells(tmp_path):
    rows = [["Port", "Ships", "Cargo"], ["Leith", "7", "(1,204)"], ["Hull", "-", "98.5"], ["Cork", "1", "3,000"]]
    source = new_page()
    source.draw_rect((20, 30, 290, 52), fill=(0.75, 0.75, 0.75), width=0)
    draw_grid(source, rows, top=30, left=20, width=90)
    (table,) = pdflake.extract(saved(scanned(source, skew=-1.3), tmp_path / "table.pdf"), effort="fast").tables
    assert [[cell.text for cell in table.cells if cell.row == row] for row in range(table.n_rows)] == rows


def test_white_text_on_a_dark_band_is_read(tmp_path):
    source = typed(ENGLISH[1:], top=80)
    source.draw_rect((10, 22, 320, 48), fill=(0.2, 0.2, 0.2), width=0)
    write(source, ENGLISH[:1], color=(1, 1, 1))
    assert squeezed(read(scanned(source), tmp_path).text) == squeezed(ENGLISH)


@pytest.mark.parametrize("cap", [600_000, 40_000_000])
def test_a_huge_page_is_read_within_the_pixel_cap(tmp_path, monkeypatch, cap):
    sizes, straighten = [], ink.straighten
    monkeypatch.setattr(ink, "straighten", lambda pixels, skew: sizes.append(pixels.size) or straighten(pixels, skew))
    source = new_page(9900, 4500)
    source.show_pdf_page(source.rect, scanned(typed(ENGLISH)).parent)
    assert squeezed(read(source, tmp_path, limits={"pixels": cap}).text) == squeezed(ENGLISH)
    assert max(sizes) <= 1.01 * cap  # each side is rounded


def test_skew_is_measured_at_any_small_angle():
    source, chance = typed(ENGLISH * 2, top=25), random.Random(1)
    for _ in range(8):
        skew = chance.uniform(-8, 8)
        pixmap = scanned(source, skew, chance.choice((0, 90, 180, 270))).get_pixmap(dpi=150, colorspace="gray")
        pixels = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.h, pixmap.w)
        assert ink.find_skew(pixels) == pytest.approx(skew, abs=0.2)


def test_a_view_leads_back_to_the_level_page():
    chance = random.Random(2)
    for _ in range(100):
        region, skew = Box(10, 20, 510, 720), chance.uniform(-5, 5)
        view = View(region, 4, skew, 30, Frame(2060, 2860, chance.choice((0, 90, 180, 270))))
        x, y = chance.uniform(10, 400), chance.uniform(20, 700)
        box = Box(x, y, x + 50, y + 10)
        (word,) = view.to_page(Drawing(words=[Word("a", view.to_picture(box))])).words
        assert moved(word.box, skew, region) == pytest.approx(box)


def test_leaders_are_in_no_cell_and_decimal_points_stay(tmp_path):
    rows = [["Leith", "7", "1.5"], ["Hull docks", "12", "2.5"], ["Cork", "9", "3.5"], ["Bergen", "40", "4.5"]]
    source = new_page()
    lines = [f"{name:<12}".replace("  ", " .") + f"{' .' * 4}{ships:>6}{cargo:>8}" for name, ships, cargo in rows]
    source.insert_text((20, 40), [f"{'Port':<21}Ships   Cargo", *lines], fontname="cour", fontsize=11, lineheight=1.4)
    (table,) = pdflake.extract(saved(scanned(source, skew=1), tmp_path / "table.pdf"), effort="fast").tables
    assert [[cell.text for cell in table.cells if cell.row == row] for row in range(1, table.n_rows)] == rows


def test_the_stem_of_a_letter_does_not_carry_a_wall_into_a_merged_cell():
    pixels = np.full((300, 600), 255, np.uint8)
    for y in (50, 110, 250):
        pixels[y : y + 3, 50:550] = 0
    pixels[75:250, 300:303] = 0
    drawing, _ = find_graphics(pixels, [Strip(300, 82, 400, 50)], 50)
    assert [round(rule.start, -1) for rule in drawing.rules if not rule.level] == [110]
