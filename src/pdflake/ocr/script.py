"""Which way up a page is, and who can read it, found by trying a few of its lines."""

from dataclasses import dataclass, replace

import numpy as np

from pdflake.ocr import tesseract
from pdflake.ocr.cyrillic import cyrillic_share
from pdflake.ocr.engines import RAPIDOCR_LANGUAGES, SCRIPT_LANGUAGES, missing_languages
from pdflake.ocr.lines import Line
from pdflake.ocr.recognition import RAPIDOCR, TESSERACT, Reader, is_foreign, read_with
from pdflake.pdf.render import Pixels
from pdflake.settings import Settings

SAMPLE_LINES = 5
SAMPLE_ASPECT = 10  # heights; this much of a line says as much as all of it
# Confidence in the sample at which an engine plainly knows the script, and below which it plainly does not.
RAPIDOCR_KNOWS, RAPIDOCR_LOST, TESSERACT_KNOWS = 0.97, 0.85, 0.6
# Most pages are the right way up, so upside down must win by this much confidence.
UPRIGHT_BIAS = 0.03
CYRILLIC_PAGE = 0.25  # the share of letters that makes Tesseract the page's first reader


@dataclass(frozen=True, slots=True)
class Choice:
    reader: Reader
    upside_down: bool = False
    lacking: str | None = None  # the languages that the page needs and that cannot be had


def choose(lines: list[Line], pixels: Pixels, settings: Settings) -> Choice:
    sample = _sample(lines)
    have = frozenset() if settings.ocr_engine == RAPIDOCR else tesseract.languages()
    alone = settings.ocr_engine != "auto"
    if settings.lang != "auto":
        codes = set(settings.lang.split("+"))
        if settings.ocr_engine != TESSERACT and codes <= RAPIDOCR_LANGUAGES:
            reader = Reader(RAPIDOCR, settings.lang if codes <= have else "", alone)
        elif codes <= have:
            reader = Reader(TESSERACT, settings.lang, alone)
        else:
            return Choice(Reader(RAPIDOCR, ""), lacking="+".join(missing_languages(settings.lang)) or settings.lang)
        return Choice(reader, _trial(sample, reader.engine, reader.lang)[0])

    western = "+".join(code for code in ("rus", "eng") if code in have)
    flipped, confidence, read = _trial(sample, RAPIDOCR)
    foreign = sum(map(is_foreign, read)) > len(read) / 3
    if "rus" in have and (foreign or confidence < RAPIDOCR_KNOWS):
        turned, belief, words = _trial(sample, TESSERACT, western)
        if belief > TESSERACT_KNOWS and cyrillic_share("".join(line.text for line in words)) > CYRILLIC_PAGE:
            return Choice(Reader(TESSERACT, western, alone), turned)
    if confidence < RAPIDOCR_LOST and (found := tesseract.script_of(pixels)) and found[0] in SCRIPT_LANGUAGES:
        lang = SCRIPT_LANGUAGES[found[0]]
        return Choice(Reader(TESSERACT, lang, alone), found[1], None if lang in have else lang)
    if foreign and confidence < RAPIDOCR_LOST and "rus" not in have:
        return Choice(Reader(RAPIDOCR, ""), flipped, "rus")
    if settings.ocr_engine == TESSERACT:
        lang = "chi_sim" if any("\u4e00" <= char <= "\u9fff" for line in read for char in line.text) else "eng"
        return Choice(Reader(TESSERACT, lang, alone), flipped, None if lang in have else lang)
    return Choice(Reader(RAPIDOCR, western, alone), flipped)


def _sample(lines: list[Line]) -> list[Line]:
    """The starts of a few of the longer lines, from all over the page."""
    longer = sorted(lines, key=lambda line: -line.aspect)[: max(len(lines) // 3, SAMPLE_LINES)]
    longer.sort(key=lambda line: line.strip.y)
    count = min(len(longer), SAMPLE_LINES)
    sample = []
    for line in (longer[(2 * index + 1) * len(longer) // (2 * count)] for index in range(count)):
        kept = line.blots[line.blots[:, 0] < SAMPLE_ASPECT * line.pixels.shape[0]]
        end = int((kept[:, 0] + kept[:, 2]).max()) + 3
        pixels = np.pad(line.pixels[:, :end], ((0, 0), (0, line.pixels.shape[0] // 6)), constant_values=255)
        sample.append(replace(line, pixels=pixels, blots=kept))
    return sample


def _upside_down(line: Line) -> Line:
    blots = line.blots.copy()
    blots[:, :2] = line.pixels.shape[::-1] - blots[:, :2] - blots[:, 2:4]
    return replace(line, pixels=np.ascontiguousarray(line.pixels[::-1, ::-1]), blots=blots)


def _trial(sample: list[Line], engine: str, lang: str = "") -> tuple[bool, float, list[Line]]:
    """Whether the sample reads better upside down; and the winner's confidence and lines."""
    flipped = list(map(_upside_down, sample))
    if engine == TESSERACT:  # slow to start, so it is given both at once
        read = read_with(engine, sample + flipped, lang)
        upright, reverse = read[: len(sample)], read[len(sample) :]
    else:
        upright = read_with(engine, sample)
        reverse = read_with(engine, flipped) if _confidence(upright) + UPRIGHT_BIAS < 1 else upright
    turned = _confidence(reverse) > _confidence(upright) + UPRIGHT_BIAS
    winner = reverse if turned else upright
    return turned, _confidence(winner), winner


def _confidence(lines: list[Line]) -> float:
    return float(np.average([line.confidence for line in lines], weights=[line.aspect for line in lines]))
