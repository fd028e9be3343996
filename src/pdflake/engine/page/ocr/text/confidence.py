"""The probability that a word of a scan is read right. The engines' own figures are far surer than they should be."""

from typing import Any

import numpy as np

from pdflake.core.text.lines import is_cjk
from pdflake.core.text.numbers import is_number
from pdflake.engine.models.trees import Features, probability
from pdflake.engine.page.ocr.engines import RAPIDOCR, TESSERACT
from pdflake.engine.page.ocr.text.spelling import is_spelled
from pdflake.engine.page.ocr.text.words import ReadWord

IN_SUM = 0.999  # a misread number hardly ever adds up


def rate_words(words: list[ReadWord], zoom: float) -> None:
    """The words of a hidden layer or of a user's engine keep their confidence."""
    if own := [read for read in words if read.line.engine in (RAPIDOCR, TESSERACT)]:
        for read, chance in zip(own, probability("ocr_words", word_features(own, zoom)).tolist(), strict=True):
            read.word.confidence = max(chance, IN_SUM * read.adds_up)


def word_features(words: list[ReadWord], zoom: float) -> Features:
    """Of all the words of a picture, which has `zoom` pixels for each of its scan's."""
    texts = [read.word.text for read in words]
    sure = np.array([read.word.confidence for read in words])
    by_line = {key: line.confidence for key, line in {id(read.line): read.line for read in words}.items()}
    features: dict[str, Any] = {
        "sure": sure,
        "least": [min(char.confidence for char in read.chars) for read in words],
        "line": [by_line[id(read.line)] for read in words],
        "page": float(sure.mean()),
        "spacing": [read.spacing for read in words],
        "vote": [min(char.share for char in read.chars) for read in words],
        "crossed": [read.line.is_crossed for read in words],
        "by_tesseract": [read.line.engine == TESSERACT for read in words],
        "pixels": [read.word.size / zoom for read in words],
        "length": list(map(len, texts)),
        "chinese": [is_cjk(max(text)) for text in texts],
        "spelled": list(map(is_spelled, texts)),
        "number": [is_number(text.rstrip(".,;:*")) for text in texts],
        "mixed": [any(map(str.isalpha, text)) and any(map(str.isdigit, text)) for text in texts],
        "misfit": [read.fits is False for read in words],
    }
    return features
