"""Tesseract and RapidOCR behind one result: words with boxes in pixels."""

import functools
import os
import shutil
from typing import Any

from pdflake.model import Box, Word
from pdflake.pdf.render import Pixels
from pdflake.settings import Settings

RAPIDOCR_LANGUAGES = frozenset({"eng", "chi_sim", "chi_tra"})


@functools.cache
def tesseract_languages() -> frozenset[str]:
    import pytesseract

    return frozenset(pytesseract.get_languages()) if shutil.which("tesseract") else frozenset()


def can_meet(need: str, settings: Settings) -> bool:
    """Whether this run has the OCR that a page went without, as `Page.needs` names it."""
    _, _, language = need.partition(":")
    return settings.ocr != "off" and (not language or set(language.split("+")) <= tesseract_languages())


def read_with_tesseract(pixels: Pixels, lang: str) -> list[Word]:
    import pytesseract

    os.environ.setdefault("OMP_THREAD_LIMIT", "1")
    data = pytesseract.image_to_data(pixels, lang=lang, output_type=pytesseract.Output.DICT)
    words, top, height = [], 0, 0
    for index, text in enumerate(data["text"]):
        if data["level"][index] == 4:  # a line, whose height stands for the font size of its words
            top, height = data["top"][index], data["height"][index]
        elif text.strip():
            box = Box(data["left"][index], top, data["left"][index] + data["width"][index], top + height)
            words.append(Word(text.strip(), box, size=height, confidence=data["conf"][index] / 100))
    return words


def read_with_rapidocr(pixels: Pixels) -> list[Word]:
    result = _rapidocr()(pixels)
    words = []
    for corners, text, score in zip(result.boxes, result.txts, result.scores, strict=True) if result.txts else ():
        box = Box(*map(float, corners.min(0)), *map(float, corners.max(0)))
        words.append(Word(text, box, size=box.height, confidence=float(score)))
    return words


@functools.cache
def _rapidocr() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "error", "EngineConfig.onnxruntime.intra_op_num_threads": 1})
