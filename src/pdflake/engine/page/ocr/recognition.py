"""Reading lines: one engine for the page, and the other for the lines that it doubts."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from pdflake.engine.page.ocr.engines import RAPIDOCR, TESSERACT, engine_named
from pdflake.engine.page.ocr.image.lines import Line
from pdflake.engine.page.ocr.readers import rapid
from pdflake.engine.page.ocr.readers.tokens import Token
from pdflake.engine.page.ocr.text.cyrillic import CYRILLIC, LATIN, lone_letter, one_alphabet
from pdflake.engine.page.ocr.text.rereading import RULE_MARKS, reread
from pdflake.engine.pdf.render import Pixels

WIDEST_GAP = 0.7  # line heights
TESSERACT_DOUBT = 0.85  # RapidOCR reads again the lines below this confidence
RAPIDOCR_SURE, TESSERACT_SURE = 0.97, 0.75
REACH = 0.55  # line heights from where a Chinese character was seen to the edge of its ink; less for a letter
COVERED = 0.8  # a reading that accounts for less of the ink has skipped words
WORD_LETTERS, LATIN_LINE = 3, 12  # letters that make a word, and a line of an English title or reference
FIGURES = re.compile(r"[\W\d]*\d[\W\d]*")
# What RapidOCR makes of Cyrillic: capitals and the digits 3 and 6 among small letters, or Greek letters among Latin.
LOOK_ALIKES = re.compile(r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z][36][A-Za-z]|[A-Za-z][Α-ω]|[Α-ω][A-Za-z]")


@dataclass(frozen=True, slots=True)
class Reader:
    """The engine that reads first, and the languages for Tesseract, which are empty if it is not to be used."""

    engine: str
    lang: str
    alone: bool = False  # the other engine is not asked

    @property
    def knows_cyrillic(self) -> bool:
        return "rus" in self.lang or "cyrillic" in self.lang


def read_with(engine: str, lines: list[Line], lang: str = "") -> list[Line]:
    closed = [_closed_up(line, scanned=line.is_crossed and engine == RAPIDOCR) for line in lines]
    found = engine_named(engine)([pixels for pixels, _ in closed], lang)
    if engine == TESSERACT:
        found = list(map(one_alphabet, found))
    elif engine == RAPIDOCR:
        found = [
            _without_rules(tokens) if line.is_crossed else tokens for line, tokens in zip(lines, found, strict=True)
        ]
    readings = [
        [token._replace(x0=_column(columns, token.x0), x1=_column(columns, token.x1)) for token in tokens]
        for tokens, (_, columns) in zip(found, closed, strict=True)
    ]
    return [
        replace(line, tokens=tokens, engine=engine, coverage=_coverage(line, tokens))
        for line, tokens in zip(lines, readings, strict=True)
    ]


def read_lines(lines: list[Line], reader: Reader) -> list[Line]:
    lines = _first_reading(lines, reader)
    if reader.engine == RAPIDOCR:
        lines = [new if new is old else _covered(new) for old, new in zip(lines, reread(lines), strict=True)]
    if reader.alone or not reader.lang:
        return lines
    if reader.engine == TESSERACT:
        for line in lines:
            _mend_lone_signs(line)
    doubted = [index for index, line in enumerate(lines) if _is_doubtful(line)]
    other = TESSERACT if reader.engine == RAPIDOCR else RAPIDOCR
    for index, second in zip(doubted, read_with(other, [lines[i] for i in doubted], reader.lang), strict=True):
        if other == RAPIDOCR and FIGURES.fullmatch(second.text):
            second = _covered(reread([second])[0])
        lines[index] = _better(lines[index], second)
        if reader.engine == TESSERACT and reader.knows_cyrillic:
            lines[index].tokens = lone_letter(lines[index].tokens)
    return lines


def _without_rules(tokens: list[Token]) -> list[Token]:
    return [token._replace(text=" ") if token.text in RULE_MARKS else token for token in tokens]


def _covered(line: Line) -> Line:
    return replace(line, coverage=_coverage(line, line.tokens))


def _first_reading(lines: list[Line], reader: Reader) -> list[Line]:
    lines = read_with(reader.engine, lines, reader.lang)
    if (reader.engine, reader.lang) == (TESSERACT, "rus+eng"):
        # Given both, Tesseract spells some Russian words in Latin look-alikes, above all in capitals.
        unsure = [
            i for i, line in enumerate(lines) if any(map(_is_unsure_latin, line.tokens)) or _is_barely_latin(line)
        ]
        for index, russian in zip(unsure, read_with(TESSERACT, [lines[i] for i in unsure], "rus"), strict=True):
            mixed = lines[index]
            if russian.confidence > min(mixed.confidence, TESSERACT_DOUBT if _is_barely_latin(mixed) else 1):
                lines[index] = russian
    return lines


def _is_barely_latin(line: Line) -> bool:
    """Whether its only Latin is a first word of two small letters, as when "от" is taken for "or"."""
    letters = "".join(LATIN.findall(line.text))
    return len(letters) == 2 and letters.islower() and line.tokens[0].text == letters


def _is_unsure_latin(word: Token) -> bool:
    return bool(LATIN.search(word.text)) and (word.confidence < TESSERACT_DOUBT or len(word.text) == 1)


def is_foreign(line: Line) -> bool:
    """Whether RapidOCR met a script that it lacks. It skips such letters, or spells them with Latin look-alikes."""
    text = line.text
    odd = len(LOOK_ALIKES.findall(text)) > sum(map(str.isalpha, text)) / 15 and line.confidence < RAPIDOCR_SURE
    return line.engine == RAPIDOCR and (odd or line.coverage < COVERED)


def _coverage(line: Line, tokens: list[Token]) -> float:
    """The share of the letter-sized ink that has a character near it. An engine is silent about what it skips."""
    height = line.pixels.shape[0]
    reached = np.zeros(line.pixels.shape[1], bool)
    for token in tokens:
        if token.text.strip():
            reach = (REACH if token.text > "\u2e7f" else REACH * 0.7) * height
            reached[max(round(token.x0 - reach), 0) : round(token.x1 + reach)] = True
    inked = np.zeros_like(reached)
    for left, _, width, _, _ in line.blots[line.blots[:, 3] > height / 4].tolist():
        inked[left : left + width] = True
    return float(reached[inked].mean()) if inked.any() else 1.0


def _closed_up(line: Line, *, scanned: bool) -> tuple[Pixels, list[int]]:
    """The picture with its wide gaps narrowed, which both engines read better and sooner, and each column's source."""
    kept = np.zeros(line.pixels.shape[1], bool)
    reach = round(WIDEST_GAP * len(line.pixels) / 2)
    for left, _, width, _, _ in line.blots.tolist():
        kept[max(left - reach, 0) : left + width + reach] = True
    return np.ascontiguousarray((line.as_scanned() if scanned else line.pixels)[:, kept]), np.flatnonzero(kept).tolist()


def _column(columns: list[int], x: float) -> float:
    return columns[min(round(x), len(columns) - 1)]


def _is_doubtful(line: Line) -> bool:
    if line.engine == RAPIDOCR:
        return not line.strip.guess and line.aspect > 1.5 and is_foreign(line)
    # Tesseract is weak at lone numbers, whatever its confidence says.
    return line.confidence < TESSERACT_DOUBT or sum(map(str.isalpha, line.text)) < 3 or _is_latin_with_strays(line)


def _is_latin_with_strays(line: Line) -> bool:
    """Whether a line is Latin but for a letter or two, as when Tesseract takes "in" for "т" among Russian lines."""
    return 0 < len(CYRILLIC.findall(line.text)) < WORD_LETTERS and len(LATIN.findall(line.text)) >= LATIN_LINE


def _mend_lone_signs(line: Line) -> None:
    """Among Cyrillic words, Tesseract misreads some signs that stand alone. RapidOCR is shown each by itself."""
    room = len(line.pixels) // 6
    for index, (word, after) in enumerate(pairwise(line.tokens)):
        numbering = word.text in ("М", "M") and after.text[0].isdecimal()  # Russian laws write N for №
        if numbering or (word.text == "|" and index):
            end = after.x1 if numbering else word.x1
            seen = rapid.read_chars(line.pixels[:, max(round(word.x0) - room, 0) : round(end) + room])
            if seen and seen[0].text in ("N" if numbering else "1I") and seen[0].confidence > TESSERACT_SURE:
                line.tokens[index] = word._replace(text=seen[0].text, confidence=seen[0].confidence)


def _better(first: Line, second: Line) -> Line:
    """Of two engines' readings of a line, the one to keep. `first` is by the page's own engine."""
    by_rapid, by_tesseract = (first, second) if first.engine == RAPIDOCR else (second, first)
    foreign = sum(char.isalpha() and char > "\u036f" for char in by_tesseract.text)
    if first is by_rapid:
        return second if _is_foreign_word(second, first, foreign) else first
    if by_rapid.confidence > RAPIDOCR_SURE and (kept := _against_sure_rapid(by_rapid, by_tesseract, foreign)):
        return kept
    if foreign > 1 and by_tesseract.confidence > TESSERACT_SURE:
        return by_tesseract
    if not first.text or second.confidence > max(first.confidence, TESSERACT_SURE) + 0.03:
        # RapidOCR cannot be right about a line that is plainly Cyrillic, however badly Tesseract read it.
        return first if foreign > 3 and is_foreign(second) else second
    return first


def _is_foreign_word(by_tesseract: Line, by_rapid: Line, foreign: int) -> bool:
    """Tesseract finds Cyrillic in any smudge, so on a page that is not Cyrillic it must be a word that is sure."""
    enough = foreign >= (WORD_LETTERS if is_foreign(by_rapid) else 2 * WORD_LETTERS)
    return enough and by_tesseract.confidence > TESSERACT_SURE and by_rapid.confidence < RAPIDOCR_SURE


def _against_sure_rapid(by_rapid: Line, by_tesseract: Line, foreign: int) -> Line | None:
    """`foreign` counts the letters of Tesseract's reading that RapidOCR could not have given."""
    text = by_rapid.text
    if not foreign or _is_latin_with_strays(by_tesseract):
        return by_rapid
    if by_tesseract.confidence < TESSERACT_SURE or (foreign < 2 and FIGURES.fullmatch(text)):
        # One or two letters that both alphabets have belong to the page's own.
        return by_tesseract if text.isascii() and text.isalpha() and len(text) < 3 else by_rapid
    return None
