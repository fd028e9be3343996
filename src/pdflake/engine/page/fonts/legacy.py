"""Bytes of an old national encoding that were read as Western letters: `Îãëàâëåíèå` for `Оглавление`."""

import codecs
import re
from collections.abc import Iterator

from pdflake.engine.page.fonts.letters import naturalness
from pdflake.engine.page.fonts.nonwords import nonsense

# The strictest first: nearly any bytes make Chinese characters.
MEANT = ("utf-8", "cp1251", "koi8-r", "cp866", "gbk", "big5")
READ_AS = ("cp1252", "mac_roman")
LIKELIEST = ("cp1252", "cp1251")
RUSSIAN = re.compile("[а-яёА-ЯЁ№«» ]+")
SLIGHT = 0.15  # of `nonsense`: less than one rare pair, or one capital after a small letter
HIGH = re.compile("[\xa1-\xff]")
HIGH_WORD = re.compile("[^\x00-\x7f]{3,}")
# Western languages have an accent here and there. Words made only of accents are another alphabet.
MIN_HIGH = 4  # characters in such words
HIGH_WORD_SHARE = 0.5  # of the characters above ASCII
NATURAL_SHARE = 0.45  # of pairs, once decoded
LOST_SHARE = 0.03  # of the characters, which may fail to decode where a line ends inside one
# GBK has its everyday characters before this code. Formula fonts, with ð and Þ for brackets, give those after it.
RARE_IN_GBK, RARE_SHARE = b"\xd8", 0.4

Recoding = tuple[str, str]  # how the bytes were read, and how they were meant


def find_recoding(text: str) -> Recoding | None:
    """The mistake that, undone, turns the words of `text` into Russian or Chinese."""
    if not HIGH.search(text):
        return None
    words = HIGH_WORD.findall(text)
    length = sum(map(len, words))
    if length < max(MIN_HIGH, HIGH_WORD_SHARE * (len(text) - len(text.encode("ascii", "ignore")))):
        return None
    sample = " ".join(words)[:2000]
    if len(set(sample)) < MIN_HIGH or len(HIGH.findall(sample)) < HIGH_WORD_SHARE * len(sample):
        return None
    for recoding in ((read, meant) for read in READ_AS for meant in MEANT):
        decoded = "".join(piece for _, _, piece in recode(sample, recoding))
        lost = decoded.count("\ufffd") > LOST_SHARE * len(decoded)
        rare = sum(char.encode("gbk", "ignore") >= RARE_IN_GBK for char in decoded) > RARE_SHARE * len(decoded)
        if not lost and not (rare and recoding[1] == "gbk") and naturalness(decoded) > NATURAL_SHARE:
            return recoding
    # A name or two may have few common pairs. Then the likeliest mistake is enough, if it leaves no rare pair.
    decoded = "".join(piece for _, _, piece in recode(sample, LIKELIEST))
    plausible = RUSSIAN.fullmatch(decoded) and naturalness(decoded) > NATURAL_SHARE / 3 and nonsense(decoded) < SLIGHT
    return LIKELIEST if plausible else None


def recode(text: str, recoding: Recoding) -> Iterator[tuple[int, int, str]]:
    """The start, the end and the true text of each stretch of `text` that stands for one character."""
    read_as, meant = recoding
    decoder, start = codecs.getincrementaldecoder(meant)("replace"), 0
    for end, char in enumerate(text, 1):
        byte = char.encode(read_as, "ignore") or char.encode("latin-1", "ignore")
        if piece := decoder.decode(byte, end == len(text)) if byte else decoder.decode(b"", True) + char:
            yield start, end, piece
            start = end
