"""An OCR engine for meter readings and other pages of bare figures: Tesseract, allowed nothing but digits.

ocr_engine = "examples/ocr_engine.py:digits"
"""

from typing import Any

import pytesseract

OPTIONS = "--psm 7 -c tessedit_char_whitelist=0123456789.,-"


def digits(lines: list[Any], lang: str) -> list[list[tuple[str, float, float, float]]]:
    """Each of `lines` is a grey NumPy picture of one line of text, dark on light."""
    return [[(pytesseract.image_to_string(line, config=OPTIONS), 0, line.shape[1], 0.9)] for line in lines]
