import random

import pymupdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.broken_fonts import CHINESE, ENGLISH, FACES, RUSSIAN, drop_maps, remap, save, scramble, typeset

from pdflake.core.settings import Settings
from pdflake.engine.page.fonts.health import judge_fonts
from pdflake.engine.page.fonts.legacy import find_recoding, recode
from pdflake.engine.page.fonts.letters import is_suspect
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.drawing.content import read_page
from pdflake.engine.pdf.fonts import read_fonts


def judge(document, folder, **settings):
    with Pdf(save(document, folder)) as pdf:
        pages = [read_page(pdf, 1)]
        broken = judge_fonts(pdf, pages, Settings(**settings))
        assert broken.keys() <= {font.name for font in read_fonts(pdf)}
        assert broken.keys() <= {run.font for run in pages[0].drawing.runs}
    return list(broken.values())


@pytest.mark.parametrize("language", FACES)
def test_sound_missing_and_wrong_maps(language, tmp_path):
    face, lines = FACES[language]
    assert judge(typeset(lines, face), tmp_path, effort="thorough") == []
    assert judge(drop_maps(typeset(lines, face)), tmp_path) == ["missing_map"]
    for seed in range(4):
        assert judge(scramble(typeset(lines, face), seed), tmp_path) == ["wrong_map"]


@pytest.mark.parametrize("first", [0xE000, 1], ids=["private use", "control codes"])
def test_codes_that_mean_nothing(first, tmp_path):
    document = remap(typeset(ENGLISH), lambda char: chr(first + ord(char) % 7))
    assert judge(document, tmp_path) == ["missing_map"]


def test_one_bad_font_on_a_good_page(tmp_path):
    document = typeset(ENGLISH, "helv", scramble(typeset(["Consolidated balance sheet"], top=100)))
    with Pdf(save(document, tmp_path)) as pdf:
        assert judge_fonts(pdf, [read_page(pdf, 1)], Settings()) == {"Times-Roman": "wrong_map"}


def test_a_name_too_long_for_mupdf_still_agrees(tmp_path):
    document = drop_maps(typeset(ENGLISH))
    document.xref_set_key(document.get_page_fonts(0)[0][0], "BaseFont", "/ABCDEF+AVeryLongNameForATypeface-Identity-H")
    assert judge(document, tmp_path) == ["missing_map"]


@pytest.mark.parametrize(
    "text",
    ["XKCD-QZ77 WVJ/9 ZXQ PKGBLD", "Szczęśliwy żółw chrząszcz w Szczebrzeszynie", "Ça été déjà très élevé à Genève"],
)
def test_odd_but_sound_text_is_healthy(text, tmp_path):
    assert judge(typeset([text]), tmp_path) == []


def test_symbol_and_standard_fonts_need_no_map(tmp_path):
    document = pymupdf.open()
    page = document.new_page()
    for y, name in ((100, "symb"), (120, "zadb"), (140, "helv")):
        page.insert_text((72, y), "qxzj wvkq 3456 ABCD", fontname=name)
    assert judge(document, tmp_path, effort="thorough") == []


def test_hidden_text_is_not_judged(tmp_path):
    document = pymupdf.open()
    writer = pymupdf.TextWriter(document.new_page().rect)
    writer.append((72, 100), ENGLISH[0], pymupdf.Font("tiro"))
    writer.write_text(document[0], render_mode=3)
    assert judge(drop_maps(document), tmp_path) == []


def test_thorough_effort_finds_digits_swapped_for_digits(tmp_path):
    document = remap(typeset(ENGLISH), lambda char: str((int(char) + 3) % 10) if char.isdigit() else char)
    assert judge(document, tmp_path, effort="thorough") == ["wrong_map"]


@given(st.sampled_from([ENGLISH, RUSSIAN]), st.integers(0, 10**6))
def test_any_cipher_of_a_paragraph_is_suspect(lines, seed):
    text = " ".join(lines)
    letters = sorted({char for char in text if char.isalnum()})
    cipher = dict(zip(map(ord, letters), random.Random(seed).sample(letters, len(letters)), strict=True))
    assert not is_suspect(text)
    assert is_suspect(text.translate(cipher))


@pytest.mark.parametrize(
    ("text", "meant"),
    [(RUSSIAN[0], "cp1251"), (RUSSIAN[2], "koi8-r"), (RUSSIAN[0], "utf-8"), (CHINESE[0], "gbk"), (CHINESE[1], "utf-8")],
)
def test_legacy_encodings_are_told_apart(text, meant):
    misread = text.encode(meant).decode("latin-1")
    assert "".join(piece for _, _, piece in recode(misread, find_recoding(misread))) == text


def test_a_name_with_few_common_pairs_is_decoded_again():
    assert find_recoding("ООО ВЕКТОР".encode("cp1251").decode("latin-1")) == ("cp1252", "cp1251")
    assert find_recoding("ðÞðÞ¼þ") is None  # the brackets and signs of a formula's font


def test_two_glyphs_with_no_meaning_count_only_if_there_is_nothing_else(tmp_path):
    assert judge(drop_maps(typeset(["Hi"])), tmp_path) == ["missing_map"]
    assert judge(typeset(ENGLISH, "helv", drop_maps(typeset(["Hi"], top=100))), tmp_path) == []


def test_a_little_bad_text_is_not_hidden_by_a_sound_font_of_the_same_name(tmp_path):
    document = scramble(typeset(["Consolidated balance sheet of the group and its companies"], top=100))
    document[0].insert_text((72, 200), "\n".join(ENGLISH * 10), fontname="tiro")
    assert judge(document, tmp_path) == ["wrong_map"]
