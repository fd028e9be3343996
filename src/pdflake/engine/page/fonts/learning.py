"""Learning what glyphs mean from OCR of a few words. A broken font is a small cipher, so a few are enough."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Collection, Mapping

from pdflake.core.settings import Settings
from pdflake.engine.page.fonts.letters import HAN
from pdflake.engine.page.fonts.lookalikes import TWINS, Choice, decide
from pdflake.engine.page.fonts.shapes import likeness
from pdflake.engine.page.fonts.specimens import Spelling, choose, is_square, set_lines
from pdflake.engine.page.fonts.votes import Reading, count_votes, split_line
from pdflake.engine.page.ocr.readers import rapid, tesseract
from pdflake.engine.page.ocr.readers.tokens import mean_confidence
from pdflake.engine.pdf.drawing.glyphs import GlyphKey
from pdflake.engine.pdf.faces import Face

# Words in which a glyph is shown in each round. A Chinese character is hard to mistake, and there are many.
VIEWS, SQUARE_VIEWS, MORE_VIEWS = 3, 1, 4
TRACKING = (0.02, 0.07)  # ems; the second round is spaced differently, so that even the same word is a new view
SURE = 0.93  # of the votes; a glyph with less is shown again
LEGIBLE = 0.45  # of the votes; a glyph with less stays unread, or half as much if its shape agrees
ALIEN_GLYPHS, ALIEN_SHARE = 20, 0.2  # nearly all the glyphs of a known script are legible at the first try
TESSERACT_SURE = 0.7
RAPID_SURE = 0.9
HEAD_START = 0.03  # in likeness, for a Cyrillic word that Tesseract is sure of
ONLY_CYRILLIC = re.compile(f"(?![{''.join(TWINS)}])[\u0400-\u04ff]")


def can_learn(settings: Settings) -> bool:
    return settings.ocr != "off" and (_uses_rapid(settings) or bool(_language(settings, chinese=False)))


def learn(
    words: Counter[Spelling], wanted: Collection[GlyphKey], known: Mapping[GlyphKey, str], settings: Settings
) -> dict[GlyphKey, Choice]:
    """The best reading of each wanted glyph for which there is one."""
    readings: list[Reading] = []
    chosen: dict[GlyphKey, Choice] = {}
    views = {glyph_key: SQUARE_VIEWS if is_square(glyph_key) else VIEWS for glyph_key in wanted}
    for tracking in TRACKING:
        readings += _read(choose(words, views, {reading.word for reading in readings}), tracking, settings)
        ballots = count_votes(readings, known)
        chosen = decide({glyph_key: ballots[glyph_key] for glyph_key in wanted}, words, known)
        alien = _alien_faces(wanted, chosen)
        wanted = [glyph_key for glyph_key in wanted if glyph_key[0] not in alien]
        chosen = {glyph_key: choice for glyph_key, choice in chosen.items() if glyph_key[0] not in alien}
        claims = Counter((face, choice.text) for (face, _), choice in chosen.items())
        views = {
            glyph_key: MORE_VIEWS
            for glyph_key in wanted
            if not (choice := chosen.get(glyph_key))
            or choice.confidence < SURE
            or choice.text.isdecimal()
            or claims[glyph_key[0], choice.text] > 1
        }
    return chosen


def _alien_faces(wanted: Collection[GlyphKey], chosen: Mapping[GlyphKey, Choice]) -> set[Face]:
    """Fonts of a script that no engine knows. More views would not help, and the few glyphs read are read wrongly."""
    shown = Counter(face for face, _ in wanted)
    read = Counter(face for (face, _), choice in chosen.items() if choice.confidence >= LEGIBLE)
    return {face for face, count in shown.items() if count >= ALIEN_GLYPHS and read[face] < ALIEN_SHARE * count}


def _read(words: list[Spelling], tracking: float, settings: Settings) -> list[Reading]:
    """RapidOCR reads every word. Tesseract, which alone knows Cyrillic, reads again those that are not Chinese."""
    # Like words side by side make lines that the engines' sense of language expects.
    words = sorted(words, key=lambda word: not is_square(word[0]))
    first: dict[Spelling, Reading] = {}
    if _uses_rapid(settings):
        for line in set_lines(words, tracking):
            first |= {reading.word: reading for reading in split_line(line, rapid.read_chars(line.pixels))}
        words = [word for word in words if not (HAN.search(first[word].text) and any(map(is_square, word)))]
    second = []
    if lang := _language(settings, chinese=not first and 2 * sum(is_square(word[0]) for word in words) > len(words)):
        lines = set_lines(words, tracking)
        for line, tokens in zip(lines, tesseract.read_words([line.pixels for line in lines], lang), strict=True):
            second += split_line(line, tokens)

    kept = []
    for reading in second:
        sure, other = mean_confidence(reading.chars) >= TESSERACT_SURE, first.get(reading.word)
        if other is None:
            kept.append(reading)
        elif ONLY_CYRILLIC.search(reading.text):
            # Each engine takes the other's alphabet for look-alikes of its own, so only one of them may vote.
            lead = _resemblance(reading) - _resemblance(other) + (HEAD_START if sure else 0)
            if lead > 0:
                del first[reading.word]
                kept.append(reading)
        elif sure or mean_confidence(other.chars) < RAPID_SURE:
            kept.append(reading)
    return [*first.values(), *kept]


def _resemblance(reading: Reading) -> float:
    """How like the glyphs the characters are, up to 1. Where their numbers differ, each takes the nearest glyph."""
    total = 0.0
    for index, char in enumerate(reading.chars):
        if len(reading.chars) != len(reading.word):
            index = min(bisect(reading.spans, ((char.x0 + char.x1) / 2,)), len(reading.word)) - 1
        face, gid = reading.word[max(index, 0)]
        if picture := face.picture(gid):
            total += max(likeness(picture, form) or 0 for form in (char.text, char.text.swapcase()[0]))
    return total / max(len(reading.word), len(reading.chars))


def _uses_rapid(settings: Settings) -> bool:
    return settings.ocr_engine != "tesseract" and rapid.available()


def _language(settings: Settings, *, chinese: bool) -> str:
    """The languages for Tesseract, as far as they are installed; none if it is not to be used."""
    if settings.ocr_engine == "rapidocr":
        return ""
    wanted = settings.lang.split("+") if settings.lang != "auto" else ["chi_sim"] if chinese else ["rus", "eng"]
    return "+".join(lang for lang in wanted if lang in tesseract.languages())
