"""What an engine read is put right by the ink that it was read from."""

import numpy as np
import pytest
from support.scans import typed

from pdflake.engine.page.ocr.image.detection import Strip
from pdflake.engine.page.ocr.image.lines import Line, cut_line
from pdflake.engine.page.ocr.readers import tesseract
from pdflake.engine.page.ocr.readers.tokens import Token
from pdflake.engine.page.ocr.recognition import Reader, read_lines
from pdflake.engine.page.ocr.text.cyrillic import lone_letter
from pdflake.engine.page.ocr.text.words import page_words

STEP, BASELINE = 20, 40


def words(text, spans=None):
    """`spans` gives, by a character's index, the top and height of each piece of its ink."""
    usual = {char: [(BASELINE - 4, 4)] for char in ".,"}
    blots = [
        (STEP * index, top, STEP - 2, height, 100)
        for index, char in enumerate(text)
        if char != " "
        for top, height in (spans or {}).get(index, usual.get(char, [(BASELINE - 30, 30)]))
    ]
    tokens = [
        Token(char, STEP * index + 5, STEP * index + 13, 1.0, float(" " in text[max(index - 1, 0) : index + 1]))
        for index, char in enumerate(text)
    ]
    width = STEP * len(text)
    pixels = np.zeros((50, width), np.uint8)
    line = Line(Strip(width / 2, 25, width, 50), pixels, 0, 0, np.array(blots), 3.0, tokens, "rapidocr")
    return [read.word.text for read in page_words([line])]


def test_a_footnote_mark_leaves_its_number_but_a_broken_digit_does_not():
    assert words("19002", {4: [(4, 18)]}) == ["1900", "2"]
    assert words("19002", {4: [(10, 18), (35, 5)]}) == ["19002"]


@pytest.mark.parametrize(
    ("read", "meant"),
    [
        ("95,981.943.953.56", "95,981,943,953.56"),
        ("1.374,964,415", "1,374,964,415"),
        *((sound, sound) for sound in ("1,374.964", "1.374,964", "1.374.964,41", "10.100.200.25")),
    ],
)
def test_a_comma_that_lost_its_tail_is_restored(read, meant):
    assert words(read) == [meant]


def test_short_cyrillic_letters_are_small_whatever_was_read():
    short = {index: [(BASELINE - 21, 21)] for index in range(1, 21) if index != 20}
    assert words("Дан список всех КНИГ.", short) == ["Дан", "список", "всех", "книг."]


def test_a_lone_one_that_tesseract_reads_as_a_bar_is_not_lost(monkeypatch):
    pixmap = typed(["пункт 1 статьи"]).get_pixmap(dpi=300, colorspace="gray", clip=(15, 28, 115, 45))
    pixels = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.h, pixmap.w)
    line = cut_line(pixels, Strip(pixmap.w / 2, pixmap.h / 2, pixmap.w, pixmap.h))
    left, _, width, _, _ = line.blots[5].tolist()
    read = [
        Token("пункт", 0, left - 20, 0.95),
        Token("|", left, left + width, 0.9),
        Token("статьи", left + 40, 340, 0.95),
    ]
    monkeypatch.setattr(tesseract, "read_words", lambda lines, lang: [read for _ in lines])
    assert read_lines([line], Reader("tesseract", "rus"))[0].text == "пункт 1 статьи"


def test_only_a_lone_letter_takes_the_alphabet_of_a_cyrillic_page():
    assert [lone_letter([Token(text, 0, 9, 1)])[0].text for text in ("B", "A4")] == ["В", "A4"]
