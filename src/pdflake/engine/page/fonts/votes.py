"""From what an engine read in a line to a vote for each glyph."""

import math
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from pdflake.engine.page.fonts.specimens import Line, Spelling
from pdflake.engine.page.ocr.readers.tokens import Token
from pdflake.engine.pdf.drawing.glyphs import GlyphKey
from pdflake.engine.pdf.faces import EM

LIGATURES = frozenset({"fi", "fl", "ff", "ffi", "ffl", "ft", "fj", "fb", "fh", "fk", "ti", "tt", "tf", "tti", "Th"})
# What an alignment pays: for a glyph that was not read, for a ligature, for each other extra character, and for
# each em between a character and its glyph. Agreeing with the votes so far earns 1.
SKIPPED, JOINED, EXTRA, ASTRAY = 1.0, 0.3, 1.2, 2.0


@dataclass(slots=True)
class Reading:
    """One engine's characters for one word."""

    word: Spelling
    spans: list[tuple[float, float]]
    chars: list[Token]

    @property
    def text(self) -> str:
        return "".join(char.text for char in self.chars)


@dataclass(slots=True)
class Ballot:
    """`votes` adds up the confidence of each reading of a glyph, out of `views` times that it was shown."""

    views: int = 0
    votes: dict[str, float] = field(default_factory=lambda: defaultdict(float))


def split_line(line: Line, tokens: Iterable[Token]) -> list[Reading]:
    """Give each character to the word that it lies in. A token of several characters is spread evenly."""
    readings = [Reading(word, spans, []) for word, spans in zip(line.words, line.spans, strict=True)]
    borders = [(before[-1][1] + after[0][0]) / 2 for before, after in pairwise(line.spans)]
    for text, x0, x1, confidence, *_ in tokens:
        step = (x1 - x0) / len(text)
        for index, char in enumerate(text):
            if not char.isspace():
                left = x0 + index * step
                readings[bisect(borders, left + step / 2)].chars.append(Token(char, left, left + step, confidence))
    return readings


def count_votes(readings: Sequence[Reading], known: Mapping[GlyphKey, str]) -> dict[GlyphKey, Ballot]:
    """Words read at their true length vote first, and what they settle guides the alignment of the others."""
    ballots: dict[GlyphKey, Ballot] = defaultdict(Ballot)

    def cast(votes: Iterable[tuple[GlyphKey, list[Token]]]) -> None:
        for glyph_key, chars in votes:
            ballots[glyph_key].views += 1
            text = "".join(char.text for char in chars)
            if len(text) == 1 or text in LIGATURES:
                ballots[glyph_key].votes[text] += min(char.confidence for char in chars)

    for reading in readings:
        if len(reading.chars) == len(reading.word):
            cast(zip(reading.word, ([char] for char in reading.chars), strict=True))
    leading = {glyph_key: max(b.votes, key=b.votes.__getitem__) for glyph_key, b in ballots.items() if b.votes} | dict(
        known
    )
    for reading in readings:
        if len(reading.chars) != len(reading.word):
            cast(_align(reading, leading))
    return ballots


def _align(reading: Reading, leading: Mapping[GlyphKey, str]) -> Iterator[tuple[GlyphKey, list[Token]]]:
    """The cheapest way to give each glyph up to three of the characters, in order."""
    chars, text = reading.chars[: 3 * len(reading.word)], reading.text
    costs = [0.0] + [math.inf] * len(chars)
    takes = []
    for glyph_key, (left, right) in zip(reading.word, reading.spans, strict=True):
        astray = [ASTRAY * max(left - (c.x0 + c.x1) / 2, (c.x0 + c.x1) / 2 - right, 0) / EM for c in chars]
        row = []
        for end in range(len(chars) + 1):
            options = [(costs[end] + SKIPPED, 0)]
            for take in range(1, min(end, 3) + 1):
                part = text[end - take : end]
                price = JOINED if part in LIGATURES else EXTRA * (take - 1)
                price += sum(astray[end - take : end]) - (leading.get(glyph_key) == part)
                options.append((costs[end - take] + price, take))
            row.append(min(options))
        costs = [cost for cost, _ in row]
        takes.append([take for _, take in row])
    end = len(chars)
    for glyph_key, taken in zip(reversed(reading.word), reversed(takes), strict=True):
        yield glyph_key, chars[end - taken[end] : end]
        end -= taken[end]
