"""The scripts of India and South-East Asia, whose vowel signs are not drawn in the order in which they are spelled."""

import re
import unicodedata

_BLOCKS = "\u0900-\u0dff\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
SYLLABIC = re.compile(f"[{_BLOCKS}]")

_CHARS = [char for char in map(chr, range(0x900, 0x1800)) if SYLLABIC.match(char)]
_MARKS = "".join(char for char in _CHARS if unicodedata.category(char) in ("Mn", "Mc"))
_LETTERS = "".join(char for char in _CHARS if unicodedata.category(char) == "Lo")
_VIRAMAS = "".join(char for char in _CHARS if unicodedata.combining(char) == 9)
_NUKTAS = "".join(char for char in _CHARS if unicodedata.combining(char) == 7)
_INDIC_VOWELS = "".join(char for char in _MARKS if char < "\u0d80" and "VOWEL SIGN" in unicodedata.name(char))
# Signs that are drawn to the left of the consonants which they follow.
_LEFT = "\u093f\u09bf\u09c7\u09c8\u0a3f\u0abf\u0b47\u0bc6\u0bc7\u0bc8\u0d46\u0d47\u0d48"
# Tamil does not stack its consonants, so there the sign goes before one alone.
_STACKING = _VIRAMAS.replace("\u0bcd", "")
_REPH = "\u0930\u094d"

_DRAWN_FIRST = re.compile(f"([{_LEFT}])((?:[{_LETTERS}][{_NUKTAS}]?[{_STACKING}])*[{_LETTERS}][{_NUKTAS}]?)")
_OPENS_WITH_SIGN = re.compile(f"[{_LEFT}][{_LETTERS}]")
_DOUBLED = re.compile(f"([{_MARKS}\u0e33])\\1+")
_TONE_FIRST = re.compile("([\u0e48-\u0e4c])([\u0e31\u0e34-\u0e3a])")
_SARA_AM = re.compile("\u0e4d([\u0e48-\u0e4b]?)[\u0e32\u0e33]|([\u0e48-\u0e4b]?)\u0e33\u0e32")
# Windows' Thai fonts keep shifted copies of their marks, and two letters without tails, in the private use area.
_THAI_COPIES = dict(
    enumerate(
        "\u0e10\u0e34\u0e35\u0e36\u0e37\u0e48\u0e49\u0e4a\u0e4b\u0e4c\u0e48\u0e49\u0e4a\u0e4b\u0e4c\u0e0d"
        "\u0e31\u0e4d\u0e47\u0e48\u0e49\u0e4a\u0e4b\u0e4c\u0e38\u0e39\u0e3a",
        0xF700,
    )
)
_FOREIGN = "\ufffd\ue000-\uf8ff\u00c0-\u052f"
_MISSPELLED = re.compile(
    f"^[{_MARKS}\u0e32\u0e33]"  # a sign with nothing to stand on
    f"|[{_INDIC_VOWELS}{_STACKING}][{_INDIC_VOWELS}]"  # two vowels on one consonant
    f"|[{_FOREIGN}]|[!-~][{_MARKS}]"  # a glyph that was read as something else
    "|^([\u0915-\u0939])\\1"  # a left-hand sign that was read as a copy of its consonant
)


def is_mark(char: str) -> bool:
    return char in _MARKS or ord(char) in _THAI_COPIES


def is_in_drawn_order(words: list[str]) -> bool:
    """No word is spelled with a vowel sign first."""
    return any(map(_OPENS_WITH_SIGN.match, words))


def spelled(word: str, *, drawn_order: bool) -> str:
    """A word in the order and the characters of Unicode's own spelling."""
    word = _DOUBLED.sub(r"\1", word.translate(_THAI_COPIES))
    word = _SARA_AM.sub("\\1\\2\u0e33", _TONE_FIRST.sub(r"\2\1", word))
    return unicodedata.normalize("NFC", _DRAWN_FIRST.sub(r"\2\1", word) if drawn_order else word)


def is_misspelled(word: str, *, drawn_order: bool) -> bool:
    """Whether no text could be spelled so. Where glyphs came in drawn order, the place of a raised r is unknown too."""
    return bool(_MISSPELLED.search(word)) or (drawn_order and _REPH in word)
