"""Rules that are typed as characters, as in a report printed from a terminal."""

import re
from dataclasses import replace

from pdflake.core.types import Box, Drawing, Rule, Word

TYPED_LINE = re.compile(r"[+|]?(?:[-=─━═┼┬┴├┤┌┐└┘]{3,}[+|]?)+")
BARS = "|│┃║"
BAR_OR_TEXT = re.compile(f"[{BARS}]|[^{BARS}]+")
# A page has typed rules if a line of them is this many characters long. Shorter ones stand for missing values.
SHORTEST_LINE = 5
# Bars are rules where there are this many of them on a page with typed lines.
FEWEST_BARS = 6
# In font sizes: how far a bar is taken to reach past its line, so that it meets the next.
BAR_REACH = 0.45


def with_typed_rules(drawing: Drawing) -> Drawing:
    """The drawing with rules in place of the characters that draw them. The same drawing, if it has none."""
    lines = [word for word in drawing.words if word.text[-1] in "-=+|─━═┐┘┤" and TYPED_LINE.fullmatch(word.text)]
    if not any(len(word.text) >= SHORTEST_LINE and not word.angle for word in lines):
        return drawing
    levels = {round(word.box.y1) for word in lines if len(word.text) >= SHORTEST_LINE}
    lines = [word for word in lines if round(word.box.y1) in levels]
    typed = set(map(id, lines))
    words = [word for word in drawing.words if id(word) not in typed]
    rules = [Rule(True, (word.box.y0 + word.box.y1) / 2, word.box.x0, word.box.x1) for word in lines]
    if sum(map("".join(word.text for word in words).count, BARS)) >= FEWEST_BARS:
        words = [part for word in words for part in _parts(word)]
        rules += [_bar(word) for word in words if word.text in BARS]
        rules += [_bar(_part(word, at, at + 1)) for word in lines for at, char in enumerate(word.text) if char in "+┼|"]
        words = [word for word in words if word.text not in BARS]
    return replace(drawing, words=words, rules=drawing.rules + rules)


def _parts(word: Word) -> list[Word]:
    spans = [match.span() for match in BAR_OR_TEXT.finditer(word.text)]
    return [word] if len(spans) < 2 else [_part(word, *span) for span in spans]


def _part(word: Word, start: int, end: int) -> Word:
    x0, y0, x1, y1 = word.box
    width = (x1 - x0) / len(word.text)
    return replace(word, text=word.text[start:end], box=Box(x0 + start * width, y0, x0 + end * width, y1))


def _bar(word: Word) -> Rule:
    x0, y0, x1, y1 = word.box
    return Rule(False, (x0 + x1) / 2, y0 - BAR_REACH * word.size, y1 + BAR_REACH * word.size)
