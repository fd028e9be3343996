"""What the characters of many texts look like, counted in one pass over an array of code points."""

import functools
import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd

# Each letter's share of running text in per cent, evened out over the languages that use the alphabet.
LATIN = dict(zip(
    "etaoinsrhldcumfpgwybvkxjqz",
    (12.0, 7.9, 8.2, 6.9, 7.5, 7.2, 6.7, 6.4, 3.2, 4.3, 3.8, 3.4, 3.4, 2.7, 1.7, 2.4, 1.8, 1.3, 1.5, 1.5, 1.4, 1.2, 0.4,
     0.6, 0.4, 0.7),
    strict=True,
))  # fmt: skip
CYRILLIC = dict(zip(
    "оеаинтсрвлкмдпуяыьгзбчйхжшюцщэфъ",
    (10.5, 8.2, 8.2, 7.6, 6.8, 6.3, 5.3, 5.0, 4.5, 4.1, 3.5, 3.1, 3.0, 2.8, 2.6, 2.0, 1.8, 1.5, 1.6, 1.7, 1.5, 1.3, 1.2,
     1.0, 0.9, 0.7, 0.6, 0.7, 0.5, 0.4, 0.5, 0.3),
    strict=True,
))  # fmt: skip
# In nats against a random draw. Accents are a minority in every language, and all there is to misread Cyrillic.
ACCENTED_FIT = -0.4
# Vowels and consonants alternate in 70% of a language's letter pairs, and in 38% of a cipher's.
VOWELS, ALTERNATING_FIT, REPEATING_FIT = "aeiouyæøıаеиоуыэюяіє", 0.6, -0.73
# The common hanzi are a quarter of the block and nearly all of any real text.
COMMON_HAN_FIT, RARE_HAN_FIT = 0.5, -1.0
# Frequencies say nothing about fewer letters than this, or about a few letters repeated, as in a table of X marks.
FEWEST_LETTERS, FEWEST_DISTINCT = 60, 12
# Shares are taken of at least this many characters, so that a few bullets on a near-empty page count for little.
FEWEST_CHARACTERS = 100
RARE_SYMBOLS = '!"#$&*<=>?@[\\]^`{}~'

SPACE, OTHER, UNDECODED, SYMBOL, HAN, LATIN_LETTER, CYRILLIC_LETTER, OTHER_LETTER = range(8)
PLANE = 0x10000
# Characters counted at once, to bound memory.
CHUNK = 1 << 17


def count_letters(texts: Sequence[str]) -> pd.DataFrame:
    """One row of measures for each text. `letter_fit` is null where there are too few letters to tell."""
    parts, start, size = [], 0, 0
    for end, text in enumerate(texts, 1):
        size += len(text)
        if size >= CHUNK:
            parts.append(_count(texts[start:end]))
            start, size = end, 0
    if start < len(texts) or not parts:
        parts.append(_count(texts[start:]))
    return pd.concat(parts, ignore_index=True)


def _count(texts: Sequence[str]) -> pd.DataFrame:
    classes, fits, vowels = _tables()
    points = np.frombuffer("".join(text + "\n" for text in texts).encode("utf-32-le"), np.uint32)
    owner = np.repeat(np.arange(len(texts)), [len(text) + 1 for text in texts])
    basic = np.where(points < PLANE, points, np.where(points >= 0xF0000, 0xFFFD, ord("."))).astype(np.uint16)
    kind = classes[basic]

    def tally(chosen: np.ndarray) -> np.ndarray:
        return np.bincount(owner[: len(chosen)][chosen], minlength=len(texts))

    spelled, letter, vowel = kind >= LATIN_LETTER, kind >= HAN, vowels[basic]
    pairs = spelled[:-1] & spelled[1:]
    weights = fits[basic]
    weights[:-1] += pairs * np.where(vowel[:-1] != vowel[1:], np.float32(ALTERNATING_FIT), np.float32(REPEATING_FIT))

    cell = owner * 8 + kind
    counts = np.bincount(cell, minlength=len(texts) * 8).reshape(-1, 8)
    sums = np.bincount(cell, weights, len(texts) * 8).reshape(-1, 8)
    # Distinct characters, near enough: those that share their low six bits count once.
    seen = np.zeros((len(texts) * 8, 64), bool)
    seen[cell, basic & 63] = True
    enough = (counts >= FEWEST_LETTERS) & (seen.sum(1).reshape(-1, 8) >= FEWEST_DISTINCT)
    scripts = [HAN, LATIN_LETTER, CYRILLIC_LETTER]
    # The script with the most letters speaks for the text: the others are often names and codes.
    main = np.array(scripts)[counts[:, scripts].argmax(1)]
    fit = np.where(enough, sums / np.maximum(counts, 1), np.nan)[np.arange(len(texts)), main]

    lone = letter & (np.roll(kind, 1) == SPACE) & (np.roll(kind, -1) == SPACE)
    spaced = lone[:-2] & (basic[1:-1] == ord(" ")) & lone[2:]
    printed = counts[:, OTHER:].sum(1)
    return pd.DataFrame({
        "printed": printed,
        "undecoded": counts[:, UNDECODED],
        "undecoded_share": counts[:, UNDECODED] / np.maximum(printed, FEWEST_CHARACTERS),
        "symbol_share": counts[:, SYMBOL] / np.maximum(printed, FEWEST_CHARACTERS),
        "script_switch_share": tally(pairs & (kind[:-1] != kind[1:])) / np.maximum(tally(pairs), FEWEST_CHARACTERS),
        "lone_letter_share": tally(spaced) / np.maximum(counts[:, HAN:].sum(1), FEWEST_CHARACTERS),
        "letter_fit": fit,
    })  # fmt: skip


@functools.cache
def _tables() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each code point: its class, how much likelier it is in a language than at random, and if it is a vowel."""
    classes, fits, vowels = np.full(PLANE, OTHER, np.uint8), np.zeros(PLANE, np.float32), np.zeros(PLANE, bool)
    for point in range(0x2000):
        char = chr(point)
        if char.isalpha():
            is_latin = point < 0x250 or 0x1E00 <= point < 0x1F00
            classes[point] = LATIN_LETTER if is_latin else CYRILLIC_LETTER if 0x400 <= point < 0x530 else OTHER_LETTER
            fits[point], vowels[point] = ACCENTED_FIT, unicodedata.normalize("NFD", char.lower())[0] in VOWELS
        elif unicodedata.category(char) in ("Cc", "Cn"):
            classes[point] = UNDECODED
    for shares in (LATIN, CYRILLIC):
        for char, share in shares.items():
            fits[[ord(char), ord(char.upper())]] = np.log(len(shares) * share / sum(shares.values()))
    classes[0x3400:0xA000], fits[0x3400:0xA000] = HAN, RARE_HAN_FIT
    # The first level of each national standard is its list of common characters.
    for codec, leads in (("gb2312", range(0xB0, 0xD8)), ("big5", range(0xA4, 0xC7)), ("euc_jp", range(0xB0, 0xD0))):
        trails = [*(range(0x40, 0x7F) if codec == "big5" else ()), *range(0xA1, 0xFF)]
        text = b"  ".join(bytes((lead, trail)) for lead in leads for trail in trails).decode(codec, "ignore")
        fits[[ord(char) for char in text if char >= "\u4e00"]] = COMMON_HAN_FIT
    classes[0xE000:0xF900] = classes[0xFFFD] = UNDECODED
    classes[[ord(char) for char in RARE_SYMBOLS]] = SYMBOL
    classes[[ord(char) for char in " \t\n\r\xa0\u3000"]] = SPACE
    return classes, fits, vowels
