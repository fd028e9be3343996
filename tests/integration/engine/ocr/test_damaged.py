"""What printing, copying and typing do to real scans."""

import itertools
import math
import re

import cv2
import numpy as np
import pytest
from support.scans import ENGLISH, new_page, read, saved, typed, write

import pdflake
from pdflake.core.types import Box, Rule, Word
from pdflake.engine.page.ocr.image.detection import Strip
from pdflake.engine.page.ocr.image.lines import Line
from pdflake.engine.page.ocr.image.rules import find_graphics
from pdflake.engine.page.ocr.image.strokes import without_letters
from pdflake.engine.page.ocr.readers.odds import Odds
from pdflake.engine.page.ocr.readers.tokens import Token
from pdflake.engine.page.ocr.text.columns import check_columns
from pdflake.engine.page.ocr.text.words import ReadWord


def scan_of(page, dpi, damage=lambda tones: tones):
    pixmap = page.get_pixmap(dpi=400, colorspace="gray")
    tones = damage(np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.h, pixmap.w).astype(np.float32) / 255)
    small = cv2.resize(255 * tones, None, fx=dpi / 400, fy=dpi / 400, interpolation=cv2.INTER_AREA)
    scan = new_page()
    scan.insert_image(scan.rect, stream=cv2.imencode(".png", small.astype(np.uint8))[1].tobytes())
    return scan


def halftone(tones):
    y, x = np.indices(tones.shape) * 0.63
    return (tones > 0.5 + 0.245 * (np.cos(x + y) + np.cos(x - y))).astype(np.float32)


def test_halftone_shading_changes_no_value(tmp_path):
    rows = [["Port", "Growth", "Cargo"], ["Leith", "-2%", "28.3"], ["Hull", "14%", "2.9"], ["Cork", "-7%", "11.2"]]
    page = new_page()
    page.draw_rect((14, 42, 300, 94), fill=(0.75,) * 3, color=None, width=0)
    for left, column in zip((20, 150, 240), zip(*rows, strict=True), strict=True):
        write(page, column, left=left, top=38, size=11)
    scan = scan_of(page, 200, halftone)
    (table,) = pdflake.extract(saved(scan, tmp_path / "table.pdf"), effort="fast").tables
    assert [[cell.text for cell in table.cells if cell.row == row] for row in range(table.n_rows)][-3:] == rows[1:]
    assert all(0.8 < cell.text_confidence < 1 for cell in table.cells)


def test_typing_that_a_rule_crosses_is_read_at_90_dpi(tmp_path):
    lines = ["Eastgate Freight Ltd", "Weight 47.5 lbs", "Total 86.00 paid"]
    page = new_page()
    page.insert_text((30, 40), lines, fontname="cour", fontsize=12, lineheight=2)
    for y in (40, 63.5, 88.5):
        page.draw_line((15, y), (310, y), width=0.8)
    assert read(scan_of(page, 90), tmp_path).text.split() == " ".join(lines).split()


def test_a_page_is_less_sure_the_worse_it_reads(tmp_path):
    good, bad = (read(scan_of(typed(ENGLISH, size=8), dpi), tmp_path) for dpi in (200, 48))
    assert good.text.split() == " ".join(ENGLISH).split() != bad.text.split()
    assert bad.confidence < 0.9 < good.confidence


def test_a_page_with_only_a_rule_is_blank(tmp_path):
    page = new_page()
    page.draw_line((20, 40), (300, 40), width=2)
    found = read(page, tmp_path)
    assert (found.kind, found.route, found.findings) == ("blank", "none", [])


def test_a_wall_ends_where_only_the_stems_of_letters_carry_it_on():
    pixels = np.full((300, 600), 255, np.uint8)
    pixels[20:110, 300:303] = pixels[122:150, 300:303] = pixels[162:190, 300:303] = 0
    lines = np.array([(50, 112, 550, 156), (50, 152, 550, 196)], float)
    assert list(without_letters(Rule(False, 301, 20, 190), pixels, lines, 44)) == [Rule(False, 301, 20, 112)]
    pixels[20:200, 300:303] = 0
    assert list(without_letters(Rule(False, 301, 20, 200), pixels, lines, 44)) == [Rule(False, 301, 20, 200)]


def test_stems_over_and_under_a_rule_are_no_wall():
    pixels = np.full((200, 600), 255, np.uint8)
    pixels[100:103, 50:550] = pixels[72:98, 300:304] = pixels[105:135, 300:304] = 0
    drawing, _ = find_graphics(pixels, [Strip(280, 84, 80, 40), Strip(270, 120, 100, 40)], 40)
    assert [rule.level for rule in drawing.rules] == [True]


def checked(*rows, others=()):
    """A column of numbers after the check. The first may also be any of `others`."""
    words = []
    for row, text in enumerate(rows):
        line = Line(Strip(0, 0, 100, 14), np.zeros((14, 100), np.uint8), 0, 0, np.zeros((1, 5), int), 1, [], "rapidocr")
        for part in re.finditer(r"\S+", text):
            x0, x1 = (100 - 5 * (len(text) - at) for at in part.span())
            chars = [Token(part[0], x0, x1, 0.9, others=() if row else others)]
            words.append(ReadWord(Word(part[0], Box(x0, 14 * row, x1, 14 * row + 10)), line, chars, x0, x1, 1))
    check_columns(words)
    return [read.word.text for read in words]


def test_a_columns_format_mends_its_separators():
    assert checked("7.768.69", "86. 00", "14.50", "4 87", "2.25") == ["7,768.69", "86.00", "14.50", "4.87", "2.25"]
    assert checked("12 000", "7 500", "3 250") == ["12", "000", "7", "500", "3", "250"]


def test_a_columns_sum_chooses_between_readings():
    assert checked("138", "215", "403", others=("108", "188")) == ["188", "215", "403"]
    assert checked("138", "215", "353", others=("188",))[0] == "138"


def test_the_odds_of_a_text_are_those_of_all_its_paths():
    chars, table = ["", "1", ".", " "], np.random.default_rng(0).dirichlet(np.ones(4), 4).astype(np.float32)
    totals = {}
    for path in itertools.product(range(4), repeat=4):
        text = "".join(chars[each] for each, _ in itertools.groupby(path)).replace(" ", "")
        totals[text] = totals.get(text, 0) + math.prod(table[step, each] for step, each in enumerate(path))
    texts = ["", "1", "11", "1.1", "..1"]
    found = np.exp(Odds(chars, table, 1).log_odds(texts, " "))
    assert found == pytest.approx([totals[text] for text in texts], rel=0.02)
