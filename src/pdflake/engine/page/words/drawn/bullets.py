"""Bullets that are drawn as shapes, as browsers draw them, as words among the others."""

from collections import Counter

from pdflake.core.types import Box, Drawing, Word

BULLET = "•"
# In font sizes: a bullet's side, which is less than that of a chart's key, and the gap after it.
SMALLEST, LARGEST = 0.17, 0.46
NEAREST, FARTHEST = 0.2, 1.6
# In font sizes: its middle is this near the line's, and nothing else stands this near before it.
LEVEL, CLEAR = 0.3, 1.0
# With more dots than this, they are a dotted rule or a plot.
MOST_DOTS = 120


def add_bullets(drawing: Drawing) -> None:
    """Turn into words the dots that open lines, if there are several alike, and take their shapes away."""
    if not 1 < len(drawing.dots) <= MOST_DOTS:
        return
    dots = _distinct(drawing.dots)
    found = [(dot, word) for dot in dots if (word := _opened_by(dot, drawing.words, dots))]
    gaps = Counter(round(word.box.x0 - dot.x1) + shift for dot, word in found for shift in (-1, 0, 1))
    found = [(dot, word) for dot, word in found if gaps[round(word.box.x0 - dot.x1)] > 1]
    if not found:
        return
    drawing.words += [Word(BULLET, d._replace(y0=w.box.y0, y1=w.box.y1), w.font, w.size) for d, w in found]
    places = [dot.grown(0.5) for dot, _ in found]
    drawing.rules = [rule for rule in drawing.rules if not any(place.contains(rule.box) for place in places)]
    drawing.curves = [curve for curve in drawing.curves if not any(place.contains(curve) for place in places)]
    drawing.fills = [fill for fill in drawing.fills if not any(place.contains(fill.box) for place in places)]


def _distinct(dots: list[Box]) -> list[Box]:
    """A dot that is filled and outlined comes twice."""
    return [dot for at, dot in enumerate(dots) if not any(other.holds(dot) for other in dots[:at])]


def _opened_by(dot: Box, words: list[Word], dots: list[Box]) -> Word | None:
    middle = (dot.y0 + dot.y1) / 2
    level = [word for word in words if word.box[1] < middle < word.box[3] and word.box[2] > dot.x0 - CLEAR * word.size]
    word = min(level, key=lambda word: word.box.x0, default=None)
    if not word or word.angle or word.text[0] == BULLET:
        return None
    size, (x0, top, _, bottom) = word.size, word.box
    is_placed = NEAREST < (x0 - dot.x1) / size < FARTHEST and abs((top + bottom) / 2 - middle) < LEVEL * size
    is_alone = not any(other is not dot and dot.grown(size / 2).overlap(other) for other in dots)
    return word if is_placed and is_alone and SMALLEST < dot.width / size < LARGEST else None
