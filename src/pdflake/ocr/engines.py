"""Which engine reads which language, what this machine has, and how to get the rest. Light to import."""

import sys

from pdflake.ocr import rapid, tesseract
from pdflake.settings import Settings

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
RAPIDOCR_HINT = "pip install rapidocr onnxruntime"


def missing_languages(lang: str) -> list[str]:
    return [code for code in lang.split("+") if code not in tesseract.languages()]


def can_meet(need: str, settings: Settings) -> bool:
    """Whether this run has the OCR that a page went without, as `Page.needs` names it."""
    _, _, lang = need.partition(":")
    if settings.ocr == "off" or not rapid.available():
        return False
    if not lang:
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
    packs = " ".join(f"tesseract-ocr-{code.replace('_', '-')}" for code in lang.split("+"))
    return f"apt-get install tesseract-ocr {packs}"
