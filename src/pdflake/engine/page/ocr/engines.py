"""Which engine reads which language, what this machine has, and how to get the rest. Light to import."""

from __future__ import annotations

import functools
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from pdflake.core.settings import Settings
from pdflake.engine.page.ocr.readers import custom, rapid, tesseract
from pdflake.engine.page.ocr.readers.tokens import Token

if TYPE_CHECKING:
    from pdflake.engine.pdf.render import Pixels

RAPIDOCR, TESSERACT = "rapidocr", "tesseract"
# As Tesseract names them: Chinese, Japanese, and the languages of the Latin alphabet that RapidOCR was trained on.
RAPIDOCR_LANGUAGES = frozenset({
    "chi_sim", "chi_tra", "jpn", "eng", "deu", "fra", "spa", "ita", "por", "nld", "pol", "ces", "slk", "hun", "ron",
    "swe", "dan", "nor", "fin", "tur", "ind", "msa",
})  # fmt: skip
# The commonest language of each script that Tesseract can tell apart and RapidOCR cannot read.
SCRIPT_LANGUAGES = {
    "Cyrillic": "rus", "Arabic": "ara", "Hebrew": "heb", "Greek": "ell", "Hangul": "kor", "Korean": "kor",
    "Thai": "tha", "Devanagari": "hin", "Bengali": "ben", "Tamil": "tam", "Telugu": "tel", "Kannada": "kan",
    "Malayalam": "mal",
}  # fmt: skip
RAPIDOCR_HINT = 'pip install "rapidocr==3.10.*" onnxruntime'
# Debian names the packs for whole scripts by their ISO 15924 codes.
SCRIPT_PACKAGES = {
    "cyrillic": "cyrl", "latin": "latn", "arabic": "arab", "hebrew": "hebr", "greek": "grek", "hangul": "hang",
    "thai": "thai", "devanagari": "deva", "hans": "hans", "hant": "hant", "japanese": "jpan", "fraktur": "frak",
}  # fmt: skip


class Engine(Protocol):
    def __call__(self, lines: Sequence[Pixels], lang: str, /) -> list[list[Token]]:
        """The words or characters in each grey picture of one upright line, dark on light, from left to right."""


def engine_named(name: str) -> Engine:
    """One of the two that are built in, or a user's `module:function`."""
    built_in: dict[str, Engine] = {RAPIDOCR: rapid.read_lines, TESSERACT: tesseract.read_lines}
    return built_in.get(name) or functools.partial(custom.read_lines, name)


def is_custom(name: str) -> bool:
    return ":" in name


def missing_languages(lang: str) -> list[str]:
    return [code for code in lang.split("+") if code not in tesseract.languages()]


def can_meet(need: str, settings: Settings) -> bool:
    """Whether this run has the OCR that a page went without, as `Page.needs` names it."""
    _, _, lang = need.partition(":")
    if settings.ocr == "off" or not rapid.available():
        return False
    if not lang or is_custom(settings.ocr_engine):
        return True
    if settings.lang != "auto" and not set(lang.split("+")) <= set(settings.lang.split("+")):
        return False
    return settings.ocr_engine != "rapidocr" and not missing_languages(lang)


def install_hint(lang: str) -> str:
    """The command that installs Tesseract with these languages."""
    if sys.platform == "darwin":
        return "brew install tesseract tesseract-lang"
    if sys.platform == "win32":
        return "conda install -c conda-forge tesseract"
    names = (f"script-{SCRIPT_PACKAGES[code]}" if code in SCRIPT_PACKAGES else code for code in lang.split("+"))
    packs = " ".join(f"tesseract-ocr-{name.replace('_', '-')}" for name in names)
    return f"apt-get install tesseract-ocr {packs}"
