"""From words to lines that stop at the gutters between columns."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from pdflake.core.text.lines import DROP_CAPITAL, SAME_LINE, line_text
from pdflake.core.text.wordlists import known_words
from pdflake.core.types import Box, Word
from pdflake.engine.layout.patterns import MARKER

# All in font sizes. No gutter is narrower than a typewriter's space.
SPACE = 0.65
# Between texts of two sizes, such as a column and a caption, one may be as narrow as this.
NARROW = 0.45
# A gap is a space up to the first width; up to the second, only if the next line above or below runs across it.
WIDE_SPACE = 1.4
STRETCHED_SPACE = 5.0
# The furthest that a bullet or a number stands from its text.
TAB = 4.5
# The same for the name of a chapter.
LONG_TAB = 10.0
# A gutter has this many lines flush with one side of it, within this distance above and below.
FLUSH_LINES = 3
FLUSH = 0.15
REACH = 7.0
# A word that overlaps a line by this much is part of another line, printed over it.
OVERPRINT = 1.0
# In points, the smallest drop capital; and the most that are sought on one page.
SMALLEST_CAPITAL, MOST_CAPITALS = 14, 20
# The capitals that can be a whole word, each with the language whose word list decides.
ONE_LETTER_WORDS = dict.fromkeys("AIO", "en") | dict.fromkeys("АВИКОСУЯ", "ru") | {"À": "fr"}
# The width of the strips in which neighbours are sought, and the most that one line is filed under.
STRIP = 24.0
MOST_STRIPS = 200
# An equation has one of these signs among this many words before its number.
RELATIONS = frozenset("=≈≡≤≥∝")
LONGEST_FORMULA = 60

_BY_PLACE = attrgetter("box", "text")
_STYLE = attrgetter("font", "size", "bold", "italic", "color")
_DIVISION = re.compile(
    r"第.{1,4}(?:[章节節篇条]|部分)|(?i:item|part|note|section|chapter|article|глава|раздел|статья)[\dIVX]{1,4}[A-C]?[.:]?"
)
_INITIAL = re.compile(r"[“‘«„\"']?[A-ZÀ-ÞΑ-ΩЁА-Я]['’]?")
_LETTERS = re.compile(r"[^\W\d_]+")
# With an A before them these spell a word too, but one that seldom opens an article.
_AFTER_ARTICLE = frozenset(
    {"new", "long", "man", "few", "light", "live", "wake", "drift", "field", "foot", "top", "far"}
)


class Style(NamedTuple):
    font: str
    size: float
    bold: bool
    italic: bool
    color: int


@dataclass(slots=True, eq=False)
class Line:
    words: list[Word]
    box: Box
    text: str
    style: Style  # that of most of its characters
    uniform: bool  # nearly all of it has that style
    tabbed: bool = False  # it is a row of separate entries
    size: float = field(init=False)
    middle: float = field(init=False)

    def __post_init__(self) -> None:
        self.size, self.middle = self.style.size, (self.box[1] + self.box[3]) / 2


def make_line(words: list[Word], *, tabbed: bool = False) -> Line:
    """`words` are in order from left to right."""
    if len(words) == 1:  # as most lines of Chinese are
        (word,) = words
        only = Style(word.font, round(word.size, 1), word.bold, word.italic, word.color)
        return Line(words, word.box, word.text, only, True, tabbed)
    keys = list(map(_STYLE, words))
    styles: dict[tuple[str, float, bool, bool, int], int] = {keys[0]: 1}
    if keys.count(keys[0]) < len(keys):
        styles.clear()
        for key, word in islice(zip(keys, words, strict=True), bool(MARKER.fullmatch(words[0].text)), None):
            styles[key] = styles.get(key, 0) + len(word.text)
    key = max(styles, key=styles.__getitem__)
    alike = sum(count for other, count in styles.items() if other[2:] == key[2:])
    style = Style(key[0], round(key[1], 1), *key[2:])
    main = next(word.box for word in words if word.size == key[1])
    box = Box(words[0].box.x0, main.y0, max([word.box[2] for word in words]), main.y1)
    return Line(words, box, line_text(words), style, alike >= 0.85 * sum(styles.values()), tabbed)


def main_style(lines: Iterable[Line]) -> Style:
    """The style of most of the text: its size is chosen first, since one size may come in many fonts."""
    styles: dict[Style, int] = {}
    for line in lines:
        styles[line.style] = styles.get(line.style, 0) + len(line.text)
    if len(styles) == 1:
        return next(iter(styles))
    sizes: Counter[int] = Counter()
    for style, count in styles.items():
        sizes[round(2 * style.size)] += count
    size = max(sizes, key=lambda size: (sizes[size], size))
    return max((style for style in styles if round(2 * style.size) == size), key=styles.__getitem__)


def same_size(a: Style, b: Style) -> bool:
    """Sizes from OCR, which names no font, are only estimates."""
    return a.size == b.size or abs(a.size - b.size) <= (0.07 if a.font else 0.28) * max(a.size, b.size)


def strips_of(x0: float, x1: float, width: float) -> range:
    """The upright strips of the page that a line crosses. Neighbours are sought in those, to keep dense pages quick."""
    first = int(x0 // width)
    return range(first, min(int(x1 // width), first + MOST_STRIPS) + 1)


@dataclass(slots=True, eq=False)
class _Phrase:
    """Words with only ordinary spaces between them."""

    words: list[Word]
    x0: float
    x1: float
    middle: float
    size: float
    left: "_Phrase | None"
    follows: bool = False


def find_lines(words: Sequence[Word]) -> list[Line]:
    """The lines of upright words, from the top down."""
    if not words:
        return []
    phrases = _phrases(words)
    by_height = sorted(phrases, key=lambda phrase: phrase.middle)
    width = STRIP * max(by_height[len(by_height) // 2].size, 1.0)
    strips = defaultdict(list)
    for phrase in by_height:
        for strip in strips_of(phrase.x0 - width / 2, phrase.x1 + width / 2, width):
            strips[strip].append(phrase)
    after: dict[_Phrase, _Phrase] = {}  # a link back from `left` would leave the page's words to the collector
    for phrase in phrases:
        left = phrase.left
        if left and left not in after and _is_space(left, phrase, strips[int(phrase.x0 // width)]):
            after[left], phrase.follows = phrase, True
    lines = []
    for first in by_height:
        if not first.follows:
            row, link = first.words, after.get(first)
            while link:
                row += link.words
                link = after.get(link)
            lines.append(make_line(row))
    return _with_drop_capitals(lines)


def _phrases(words: Sequence[Word]) -> list[_Phrase]:
    band = max(sorted([word.size for word in words])[len(words) // 2], 1.0)
    bands: dict[int, list[_Phrase]] = defaultdict(list)
    phrases = []
    latest: dict[float, _Phrase] = {}  # by the top of its last word
    for word in sorted(words, key=_BY_PLACE):
        x0, y0, x1, y1 = word.box
        size, left = word.size, latest.get(y0)
        if left and left.size == size and 0 <= x0 - left.x1 < SPACE * size:  # as most words do, it goes straight on
            left.words.append(word)
            left.x1 = x1
            continue
        middle = (y0 + y1) / 2
        at = int(middle // band)
        left, best = None, float("inf")
        for near in (at, at - 1, at + 1):
            for phrase in bands[near][-3:]:
                shift = abs(phrase.middle - middle)
                if shift < SAME_LINE * max(size, phrase.size):
                    cost = abs(x0 - phrase.x1) + 2 * shift + abs(size - phrase.size)
                    cost += size * (word.font != phrase.words[-1].font)
                    overprints = phrase.x1 - x0 > OVERPRINT * size and len(word.text) > 2
                    if cost < best and not overprints and not _drops(phrase, size):
                        left, best = phrase, cost
        if left and x0 - left.x1 < (SPACE if size == left.size or not word.font else NARROW) * min(size, left.size):
            left.words.append(word)
            left.x1 = max(left.x1, x1)
            if size > 0.85 * left.size and abs(middle - left.middle) < band / 2:
                left.middle, left.size = middle, size
            if at != int(left.middle // band) or left not in bands[at][-2:]:
                bands[at].append(left)
            latest[y0] = left
        else:
            phrases.append(_Phrase([word], x0, x1, middle, size, left))
            bands[at].append(phrases[-1])
            latest[y0] = phrases[-1]
    return phrases


def _drops(phrase: _Phrase, size: float) -> bool:
    return phrase.size > DROP_CAPITAL * size and len(phrase.words) == 1 and len(phrase.words[0].text) <= 2


def _is_space(left: _Phrase, right: _Phrase, phrases: list[_Phrase]) -> bool:
    """`phrases` are those near the gap from side to side, from the top down."""
    size = max(left.size, right.size)
    gap = (right.x0 - left.x1) / size
    if gap < LONG_TAB and _is_division(left, right):
        return True
    if gap > STRETCHED_SPACE:
        return False
    start, stop, beside, bridged = _channel(left, right, phrases)
    if gap < TAB and len(left.words) == 1 and not left.follows and MARKER.fullmatch(left.words[0].text):
        # Unless it ends a line of the column to the left, as the number of an equation does.
        if left.words[0].text[0] == "(" and _has_formula(left.left):
            return False
        return sum(p.x0 < left.x0 - TAB * size and left.x0 < p.x1 <= stop for p in beside) < 2
    slack = FLUSH * size * (1 if right.words[0].font else 3)
    flush = max(sum(abs(p.x0 - stop) < slack for p in beside), sum(abs(p.x1 - start) < slack for p in beside))
    if flush >= FLUSH_LINES:
        return False
    return bridged or (gap < WIDE_SPACE and abs(left.middle - right.middle) < size / 3)


def _is_division(left: _Phrase, right: _Phrase) -> bool:
    """Whether `left` is "Item 2." or the like, which opens a line and has its title at the next tab stop."""
    if len(left.words) > 3 or left.follows or abs(left.size - right.size) > FLUSH * left.size:
        return False
    return bool(_DIVISION.fullmatch("".join([word.text for word in left.words]))) and right.words[0].text[0].isalpha()


def _channel(left: _Phrase, right: _Phrase, phrases: list[_Phrase]) -> tuple[float, float, list[_Phrase], bool]:
    """Follow a gap up and down: its sides, the phrases along it, and whether the very next line runs across it."""
    size = max(left.size, right.size)
    gap = (right.x0 - left.x1) / size
    start, stop = left.x1, right.x0
    beside: list[_Phrase] = [left, right]
    bridged = False
    at = bisect(phrases, right.middle, key=lambda phrase: phrase.middle)
    for indexes in (range(at - 1, -1, -1), range(at, len(phrases))):
        for index in indexes:
            other = phrases[index]
            distance = abs(other.middle - right.middle) / size
            if distance > REACH:
                break
            if distance < SAME_LINE:
                continue
            if other.x1 > start and other.x0 < stop:
                low, high = (start, other.x0) if other.x0 - start > stop - other.x1 else (other.x1, stop)
                if high - low < min(SPACE, 0.9 * gap) * size:
                    bridged |= distance < 1.7
                    break
                start, stop = low, high
            beside.append(other)
    return start, stop, beside, bridged


def _has_formula(phrase: _Phrase | None) -> bool:
    """Whether the line that ends with `phrase` is an equation, and has few words if any."""
    words: list[Word] = []
    while phrase and len(words) < LONGEST_FORMULA:
        words += phrase.words
        phrase = phrase.left
    spelled = sum(len(word.text) > 3 and word.text.isalpha() for word in words)
    return spelled < 3 and any(not RELATIONS.isdisjoint(word.text) for word in words)


def _with_drop_capitals(lines: list[Line]) -> list[Line]:
    capitals = [line for line in lines if line.size > SMALLEST_CAPITAL and _INITIAL.fullmatch(line.text)]
    for capital in capitals[:MOST_CAPITALS]:
        x0, y0, x1, y1 = capital.box
        beside = [
            line
            for line in lines
            if y0 < line.box.y1 and line.middle < y1 and -line.size < line.box.x0 - x1 < 1.5 * line.size
            and capital.size > DROP_CAPITAL * line.size
        ]  # fmt: skip
        if beside:
            lines.remove(capital)
            beside[0].text = capital.text + " " * _is_a_word(capital.text[-1], beside[0].text) + beside[0].text
            beside[0].words.insert(0, capital.words[0])
            for line in beside:
                line.box = line.box._replace(x0=x0)
    return lines


def _is_a_word(capital: str, after: str) -> bool:
    """Whether a drop capital is a word by itself, and not the first letter of the next."""
    rest = _LETTERS.match(after)
    if capital not in ONE_LETTER_WORDS or not rest:
        return capital in ONE_LETTER_WORDS and after[0].isdigit()
    if rest[0].istitle() and len(rest[0]) > 1:
        return True
    tail, whole = rest[0].lower(), (capital + rest[0]).lower()
    known = known_words(ONE_LETTER_WORDS[capital])
    if whole in known:
        return capital == "A" and tail in _AFTER_ARTICLE
    return len(tail) > 1 and tail in known
