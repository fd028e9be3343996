"""Which way up a page is, and who can read it, found by trying a few of its lines."""

import re
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from pdflake.core.settings import Settings
from pdflake.engine.page.ocr.engines import (
    RAPIDOCR,
    RAPIDOCR_LANGUAGES,
    SCRIPT_LANGUAGES,
    TESSERACT,
    is_custom,
    missing_languages,
)
from pdflake.engine.page.ocr.image.detection import Strip
from pdflake.engine.page.ocr.image.lines import Line, cut_line
from pdflake.engine.page.ocr.readers import tesseract
from pdflake.engine.page.ocr.recognition import WORD_LETTERS, Reader, is_foreign, read_with
from pdflake.engine.page.ocr.text.cyrillic import cyrillic_share
from pdflake.engine.page.ocr.text.spelling import is_spelled
from pdflake.engine.pdf.render import Pixels

SAMPLE_LINES = 5
SAMPLE_ASPECT = 10  # heights; this much of a line says as much as all of it
# Confidence in the sample at which an engine plainly knows the script, and below which it plainly does not.
RAPIDOCR_KNOWS, RAPIDOCR_LOST, TESSERACT_KNOWS = 0.97, 0.85, 0.6
# Most pages are the right way up, so upside down must win by this much confidence.
UPRIGHT_BIAS = 0.03
CYRILLIC_PAGE = 0.25  # the share of letters that makes Tesseract the page's first reader
ENGLISH_WORDS = 3  # in the sample, and half of all that it has, show that a page is English
HAN = re.compile("[\u4e00-\u9fff]")


@dataclass(frozen=True, slots=True)
class Choice:
    reader: Reader
    upside_down: bool = False
    lacking: str | None = None  # the languages that the page needs and that cannot be had


def choose(sample: list[Line], pixels: Pixels, settings: Settings) -> Choice:
    """`sample` is from `sample_lines`, and `pixels` is the whole picture."""
    if is_custom(settings.ocr_engine):
        reader = Reader(settings.ocr_engine, settings.lang, alone=True)
        return Choice(reader, _is_upside_down(sample, reader))
    have = frozenset() if settings.ocr_engine == RAPIDOCR else tesseract.languages()
    return _by_trial(sample, pixels, have, settings) if settings.lang == "auto" else _as_told(sample, have, settings)


def _is_upside_down(sample: list[Line], reader: Reader) -> bool:
    """RapidOCR's word is taken where it knows the script, since a user's engine may always be sure."""
    flipped, confidence, _ = _trial(sample, RAPIDOCR)
    return flipped if confidence >= RAPIDOCR_LOST else _trial(sample, reader.engine, reader.lang)[0]


def _as_told(sample: list[Line], have: frozenset[str], settings: Settings) -> Choice:
    codes, alone = set(settings.lang.split("+")), settings.ocr_engine != "auto"
    if settings.ocr_engine != TESSERACT and codes <= RAPIDOCR_LANGUAGES:
        reader = Reader(RAPIDOCR, settings.lang if codes <= have else "", alone)
    elif codes <= have:
        reader = Reader(TESSERACT, settings.lang, alone)
    else:
        return Choice(Reader(RAPIDOCR, ""), lacking="+".join(missing_languages(settings.lang)) or settings.lang)
    return Choice(reader, _trial(sample, reader.engine, reader.lang)[0])


def _by_trial(sample: list[Line], pixels: Pixels, have: frozenset[str], settings: Settings) -> Choice:
    alone = settings.ocr_engine != "auto"
    western = "+".join(code for code in ("rus", "eng") if code in have)

    def by_tesseract(lang: str, upside_down: bool) -> Choice:
        return Choice(Reader(TESSERACT, lang, alone), upside_down, None if lang in have else lang)

    upright = read_with(RAPIDOCR, sample)
    if settings.ocr_engine != TESSERACT and _is_plain_english(upright):
        return Choice(Reader(RAPIDOCR, western, alone))
    doubted = _is_foreign(upright) or _confidence(upright) < RAPIDOCR_KNOWS
    if "rus" in have and doubted and (turned := _cyrillic_way_up(sample, western)) is not None:
        return Choice(Reader(TESSERACT, western, alone), turned)
    flipped, confidence, read = _trial(sample, RAPIDOCR, upright=upright)
    foreign, lost = _is_foreign(read), confidence < RAPIDOCR_LOST
    if lost and (found := tesseract.script_of(pixels)) and found[0] in SCRIPT_LANGUAGES:
        return by_tesseract(SCRIPT_LANGUAGES[found[0]], found[1])
    if foreign and lost and "rus" not in have:
        return Choice(Reader(RAPIDOCR, ""), flipped, "rus")
    if settings.ocr_engine == TESSERACT:
        return by_tesseract("chi_sim" if HAN.search(_text(read)) else "eng", flipped)
    return Choice(Reader(RAPIDOCR, western, alone), flipped)


def _cyrillic_way_up(sample: list[Line], lang: str) -> bool | None:
    """Whether a Cyrillic page is upside down, or None if it is not Cyrillic."""
    turned, belief, read = _trial(sample, TESSERACT, lang)
    return turned if belief > TESSERACT_KNOWS and cyrillic_share(_text(read)) > CYRILLIC_PAGE else None


def _is_plain_english(lines: list[Line]) -> bool:
    """No other script, and no page upside down, reads as English words."""
    words = {word for line in lines for word in line.text.split() if sum(map(str.isalpha, word)) > WORD_LETTERS}
    return sum(map(is_spelled, words)) >= max(ENGLISH_WORDS, len(words) / 2)


def _is_foreign(lines: list[Line]) -> bool:
    return sum(map(is_foreign, lines)) > len(lines) / 3


def _text(lines: list[Line]) -> str:
    return "".join(line.text for line in lines)


def sample_lines(pixels: Pixels, strips: list[Strip]) -> list[Line]:
    """The starts of a few of the longer lines, from all over the page. None, if no strip has ink."""
    ranked = sorted(strips, key=lambda strip: -strip.length / strip.height)
    longer = sorted(ranked[: max(len(strips) // 3, SAMPLE_LINES)], key=lambda strip: strip.y)
    count = min(len(longer), SAMPLE_LINES)
    spread = [longer[(2 * index + 1) * len(longer) // (2 * count)] for index in range(count)]
    lines = (cut_line(pixels, strip) for strip in dict.fromkeys([*spread, *ranked]))
    return list(map(_start_of, islice(filter(None, lines), SAMPLE_LINES)))


def _start_of(line: Line) -> Line:
    kept = line.blots[line.blots[:, 0] < SAMPLE_ASPECT * line.pixels.shape[0]]
    end = int((kept[:, 0] + kept[:, 2]).max()) + 3
    pixels = np.pad(line.pixels[:, :end], ((0, 0), (0, line.pixels.shape[0] // 6)), constant_values=255)
    return replace(line, pixels=pixels, blots=kept)


def _upside_down(line: Line) -> Line:
    blots = line.blots.copy()
    blots[:, :2] = line.pixels.shape[::-1] - blots[:, :2] - blots[:, 2:4]
    return replace(line, pixels=np.ascontiguousarray(line.pixels[::-1, ::-1]), blots=blots)


def _trial(
    sample: list[Line], engine: str, lang: str = "", upright: list[Line] | None = None
) -> tuple[bool, float, list[Line]]:
    """Whether the sample reads better upside down; and the winner's confidence and lines."""
    flipped = list(map(_upside_down, sample))
    if engine != RAPIDOCR:  # it may be slow to start, so it is given both at once
        read = read_with(engine, sample + flipped, lang)
        upright, reverse = read[: len(sample)], read[len(sample) :]
    else:
        upright = upright or read_with(engine, sample)
        reverse = read_with(engine, flipped) if _confidence(upright) + UPRIGHT_BIAS < 1 else upright
    turned = _confidence(reverse) > _confidence(upright) + UPRIGHT_BIAS
    winner = reverse if turned else upright
    return turned, _confidence(winner), winner


def _confidence(lines: list[Line]) -> float:
    return float(np.average([line.confidence for line in lines], weights=[line.aspect for line in lines]))
