"""A page's words, kept so that those in a box are found quickly, and the phrases that they form."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

from pdflake.model import Box, Drawing, Run, Word
from pdflake.tables.rules import is_tinted, merge_rules
from pdflake.tables.wording import BULLET, ENUMERATOR, YEAR, is_figure
from pdflake.text.lines import is_cjk, line_text

# In font sizes: a gap this wide parts any two phrases, and this wide parts two figures.
PHRASE_GAP = 0.85
FIGURE_GAP = 0.42
# In font sizes: how far a bullet may stand from its text.
BULLET_GAP = 3.0

CURRENCY_SIGNS = frozenset({"$", "€", "£", "¥", "₽", "US$", "HK$", "A$", "S$", "RMB", "($", "$("})
LEADER = ".·…_ "


class Shapes:
    """Boxes in order from the top down, so that those in a band of the page are found quickly."""

    def __init__(self, boxes: Iterable[Box]) -> None:
        self._boxes = sorted(boxes, key=lambda box: box[1] + box[3])
        self._middles = [(box[1] + box[3]) / 2 for box in self._boxes]

    def within(self, box: Box) -> list[Box]:
        x0, y0, x1, y1 = box
        band = self._boxes[bisect_left(self._middles, y0) : bisect_right(self._middles, y1)]
        return [shape for shape in band if 2 * x0 <= shape[0] + shape[2] <= 2 * x1]


class Sheet:
    """The words that no table has taken yet, from the top down."""

    def __init__(self, drawing: Drawing) -> None:
        self.drawing = drawing
        self.drawn = merge_rules(drawing.rules)
        self._words = sorted(drawing.words, key=lambda word: word.box[1] + word.box[3])
        self._middles = [(word.box[1] + word.box[3]) / 2 for word in self._words]
        self._taken: set[int] = set()
        self._runs: dict[int, list[Run]] | None = None

    @cached_property
    def curves(self) -> Shapes:
        return Shapes(self.drawing.curves)

    @cached_property
    def shades(self) -> Shapes:
        return Shapes(fill.box for fill in self.drawing.fills if is_tinted(fill))

    def within(self, box: Box) -> list[Word]:
        x0, y0, x1, y1 = box
        x0, x1, taken = 2 * x0, 2 * x1, self._taken
        band = self._words[bisect_left(self._middles, y0) : bisect_right(self._middles, y1)]
        return [word for word in band if x0 <= word.box[0] + word.box[2] <= x1 and id(word) not in taken]

    def take(self, words: Iterable[Word]) -> None:
        self._taken.update(map(id, words))

    def give_back(self, words: Iterable[Word]) -> None:
        self._taken.difference_update(map(id, words))

    def has(self, words: Iterable[Word]) -> bool:
        return self._taken.isdisjoint(map(id, words))

    def rest(self) -> list[Word]:
        """In the order in which they came."""
        return [word for word in self.drawing.words if id(word) not in self._taken]

    def cut(self, word: Word, x: float) -> tuple[Word, Word] | None:
        """`word` in two at `x`, for the text of neighbouring cells may touch. None if all of it lies on one side."""
        x0, y0, x1, y1 = word.box
        middles = self._glyph_middles(word)
        if len(middles) != len(word.text):
            widths = [2 if is_cjk(char) else 0.5 if char in ".," else 1 for char in word.text]
            scale = (x1 - x0) / sum(widths)
            middles = [x0 + (end - width / 2) * scale for end, width in zip(accumulate(widths), widths, strict=True)]
        index = bisect_left(middles, x)
        if not 0 < index < len(word.text):
            return None
        left = replace(word, text=word.text[:index], box=Box(x0, y0, x, y1))
        return left, replace(word, text=word.text[index:], box=Box(x, y0, x1, y1))

    def _glyph_middles(self, word: Word) -> list[float]:
        if self._runs is None:
            self._runs = {}
            for run in self.drawing.runs:
                self._runs.setdefault(int(run.origins[0][1]), []).append(run)
        x0, y0, x1, y1 = word.box
        return sorted(
            middle
            for y in range(int((y0 + y1) / 2), int(y1) + 1)
            for run in self._runs.get(y, ())
            if run.boxes[0][0] < x1 and run.boxes[-1][2] > x0
            for char, box in zip(run.text, run.boxes, strict=False)
            if x0 < (middle := (box[0] + box[2]) / 2) < x1 and not char.isspace()
        )


@dataclass(slots=True)
class Phrase:
    """Words on one line with no wide gap between them. `first` and `last` are its columns, once they are known."""

    words: list[Word]
    x0: float
    x1: float
    text: str = ""
    figure: bool = False
    first: int = 0
    last: int = 0


@dataclass(slots=True)
class Line:
    phrases: list[Phrase]
    y0: float
    y1: float
    size: float
    leaders: list[Word]  # rows of dots, which belong to the table but to no cell's text

    @property
    def x0(self) -> float:
        return self.phrases[0].x0

    @property
    def x1(self) -> float:
        return self.phrases[-1].x1

    @property
    def middle(self) -> float:
        return (self.y0 + self.y1) / 2

    @property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)

    @property
    def words(self) -> list[Word]:
        return [word for phrase in self.phrases for word in phrase.words]


def make_phrase(words: list[Word]) -> Phrase:
    return _worded(Phrase(words, words[0].box.x0, words[-1].box.x1))


def _worded(phrase: Phrase) -> Phrase:
    phrase.text = line_text(phrase.words)
    if len(phrase.text) > 4 and phrase.text.endswith(("..", "…")):
        phrase.text = phrase.text.rstrip(LEADER) or phrase.text
    phrase.figure = is_figure(phrase.text)
    return phrase


def make_line(words: list[Word], walls: Sequence[float] = ()) -> Line:
    """One line's words, from left to right, as phrases. `walls` are the upright rules that pass through the line."""
    tallest = max(words, key=lambda word: word.size)
    size = max(tallest.size, 1.0)
    phrases: list[Phrase] = []
    leaders = []
    for index, word in enumerate(words):
        text, (x0, _, x1, _) = word.text, word.box
        if text[-1] in LEADER:
            label = text.rstrip(LEADER)
            if not label and phrases and (len(text) > 3 or _among_dots(words, index)):
                leaders.append(word)
                continue
            if len(text) - len(label) > 3:
                x1 = min(x1, x0 + 0.55 * size * len(label))
        if phrases and _goes_on(phrases[-1], word, size, walls):
            phrases[-1].words.append(word)
            phrases[-1].x1 = max(x1, phrases[-1].x1)
        else:
            phrases.append(Phrase([word], x0, x1))
    return Line(list(map(_worded, phrases)), tallest.box[1], tallest.box[3], size, leaders)


def _among_dots(words: list[Word], index: int) -> bool:
    word = words[index]
    return any(
        other is not word
        and other.text[-1] in LEADER
        and max(other.box[0] - word.box[2], word.box[0] - other.box[2]) < word.size
        for other in words[max(index - 1, 0) : index + 2]
    )


def _goes_on(phrase: Phrase, word: Word, size: float, walls: Sequence[float]) -> bool:
    before = phrase.words[-1]
    gap = (word.box[0] - phrase.x1) / size
    if len(phrase.words) == 1 and before.text in CURRENCY_SIGNS and is_figure(word.text):
        return not YEAR.fullmatch(word.text) or gap < PHRASE_GAP
    if walls and bisect_left(walls, before.box[2] - 1.5) != bisect_left(walls, word.box[0] + 1.5):
        return False
    if word.text in CURRENCY_SIGNS and (gap > FIGURE_GAP or is_figure(before.text)):
        return False
    if gap < FIGURE_GAP:
        return True
    marked = len(phrase.words) == 1 and (BULLET.fullmatch(before.text) or ENUMERATOR.fullmatch(before.text))
    if marked and gap < BULLET_GAP and not is_figure(word.text):
        return True
    if word.text in (")", "%", ")%", "%)") and gap < 1.5 and before.text[-1].isdigit():
        return True
    return gap < PHRASE_GAP and not (is_figure(word.text) and is_figure(before.text) and before.text[-1] != ",")
