"""A missing engine or language is said, and never turns into junk."""

import json

import pytest
from support.lakes import cli
from support.scans import CHINESE, ENGLISH, RUSSIAN, read, scanned, squeezed, typed

from pdflake.core.settings import Settings
from pdflake.engine.page.ocr.engines import can_meet, install_hint


def test_chinese_needs_no_tesseract(tmp_path, no_tesseract):
    assert squeezed(read(scanned(typed(CHINESE)), tmp_path).text) == squeezed(CHINESE)


@pytest.mark.parametrize(
    ("lines", "kept"),
    [(RUSSIAN, []), ([line.upper() for line in RUSSIAN], []), ([*ENGLISH, RUSSIAN[0], *ENGLISH], ENGLISH * 2)],
)
def test_cyrillic_without_tesseract_is_flagged_with_the_command(tmp_path, no_tesseract, lines, kept):
    page = read(scanned(typed(lines, top=20, size=11)), tmp_path)
    (finding,) = page.findings
    assert (squeezed(page.text), page.needs, finding.check) == (squeezed(kept), "ocr:rus", "ocr_unavailable")
    assert install_hint("rus") in finding.message
    assert not can_meet(page.needs, Settings())


def test_a_language_that_is_not_installed_is_flagged(tmp_path):
    page = read(scanned(typed(ENGLISH)), tmp_path, lang="tlh")
    assert (page.text, page.method, page.confidence, page.needs) == ("", "none", 0, "ocr:tlh")
    assert install_hint("tlh") in page.findings[0].message


def test_the_wrong_language_is_flagged(tmp_path, with_tesseract):
    page = read(scanned(typed(RUSSIAN)), tmp_path, lang="eng")
    assert page.confidence < 0.7
    assert [finding.severity for finding in page.findings] == ["warning"]


def test_a_page_is_due_again_only_when_it_can_now_be_read(with_tesseract):
    assert can_meet("ocr", Settings()) and can_meet("ocr:rus", Settings())
    for settings in (Settings(ocr="off"), Settings(ocr_engine="rapidocr"), Settings(lang="eng")):
        assert not can_meet("ocr:rus", settings)


def test_tesseract_can_be_made_to_read_english(tmp_path, with_tesseract):
    page = read(scanned(typed(ENGLISH)), tmp_path, ocr_engine="tesseract")
    assert (page.method, squeezed(page.text)) == ("ocr:tesseract", squeezed(ENGLISH))


def test_doctor_lists_the_languages(with_tesseract):
    status, out, _ = cli("doctor", "--json", "--lang", "rus")
    found = {part["name"]: part["found"] for part in json.loads(out)["parts"]}
    assert (status, found["rus"]) == (0, "yes")


def test_doctor_fails_only_for_what_the_settings_need(no_tesseract):
    status, out, _ = cli("doctor")
    assert status == 0 and install_hint("rus") in out
    assert cli("doctor", "--lang", "rus")[0] == 1
