"""Words as arrays, in lines from the top down, and the longer pieces of text that they are joined into."""

import struct
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.frame import Frame
from pdflake.core.text.lines import SAME_LINE, group_lines
from pdflake.core.types import Box, Word
from pdflake.engine.tables.borderless.blocks import named, run_starts
from pdflake.engine.tables.traits import TRAIT, trait_table

LEADER = ".·…_"
# In font sizes: the mean width of a letter, for the label in a word that ends in a row of dots.
LETTER = 0.55
# In font sizes: turned words closer than this along their line are one heading.
TURNED_GAP = 0.8
_PACK = struct.Struct("7d").pack


@dataclass
class Text:
    """Pieces of text, line after line and from left to right. Each array has an entry for each piece."""

    words: list[list[Word]]
    texts: list[str]
    x0: Array
    x1: Array
    y: Array  # of the middle
    size: Array
    bold: Array
    italic: Array
    led: Array  # a row of dots follows it
    line: Array

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def traits(self) -> Array:
        return trait_table(self.texts)

    def trait(self, name: str) -> Array:
        return self.traits[:, TRAIT[name]]

    def named_traits(self, pattern: str, names: tuple[str, ...], pieces: Array) -> dict[str, Array]:
        return named(pattern, names, self.traits[pieces].T.take([TRAIT[name] for name in names], axis=0))

    @cached_property
    def em(self) -> float:
        """The usual font size, which is the unit of every length that a model sees."""
        return float(np.sort(self.size)[len(self) // 2])

    @cached_property
    def n_lines(self) -> int:
        return int(self.line[-1]) + 1

    @cached_property
    def middle(self) -> Array:
        return np.asarray((self.x0 + self.x1) / 2)

    @cached_property
    def line_y(self) -> Array:
        weight = (self.x1 - self.x0 + 0.1) * self.size**2
        return np.asarray(np.bincount(self.line, self.y * weight) / np.bincount(self.line, weight))

    @cached_property
    def box(self) -> Box:
        top, bottom = self.y - self.size / 2, self.y + self.size / 2
        return Box(float(self.x0.min()), float(top.min()), float(self.x1.max()), float(bottom.max()))

    @cached_property
    def pairs(self) -> Array:
        """The pieces that have another after them on their line."""
        return np.flatnonzero(self.line[1:] == self.line[:-1])

    def within(self, box: Box) -> Array:
        middle = self.middle
        return np.flatnonzero((middle >= box.x0) & (middle <= box.x1) & (self.y >= box.y0) & (self.y <= box.y1))

    def pick(self, chosen: Array) -> "Text":
        """Some of the pieces, in lines of their own, which the text beside them no longer disturbs."""
        line = _lines(self.y[chosen], self.size[chosen])
        order = np.lexsort((self.x0[chosen], line))
        at = chosen[order]
        places = at.tolist()
        x0, x1, y, size, bold, italic, led = (
            array[at] for array in (self.x0, self.x1, self.y, self.size, self.bold, self.italic, self.led)
        )
        words, texts = [self.words[i] for i in places], [self.texts[i] for i in places]
        return Text(words, texts, x0, x1, y, size, bold, italic, led, line[order])

    def joined(self, parted: Array) -> "Text":
        """Each line's pieces joined, but for the `pairs` that are `parted`."""
        begins = np.ones(len(self), bool)
        begins[self.pairs[~parted] + 1] = False
        starts = np.flatnonzero(begins)
        bounds = list(pairwise([*starts.tolist(), len(self)]))
        weight = (self.x1 - self.x0 + 0.1) * self.size**2
        sums = np.add.reduceat(np.array([self.y, self.size, self.bold, self.italic]) * weight, starts, axis=1)
        y, size, bold, italic = sums / np.add.reduceat(weight, starts)
        return Text(
            [self.words[a] if b == a + 1 else list(chain(*self.words[a:b])) for a, b in bounds],
            [" ".join(self.texts[a:b]) for a, b in bounds],
            self.x0[starts],
            np.maximum.reduceat(self.x1, starts),
            y,
            size,
            bold,
            italic,
            np.maximum.reduceat(self.led, starts),
            self.line[starts],
        )


def _lines(y: Array, size: Array) -> Array:
    order = y.argsort(kind="stable")
    y, size = y[order], size[order]
    fresh = run_starts(y) | run_starts(size)
    numbers, number, middle, largest = [], -1, -np.inf, 0.0
    for here, own in zip(y[fresh].tolist(), size[fresh].tolist(), strict=True):
        if here - middle >= SAME_LINE * max(largest, own):
            number, largest = number + 1, 0.0
        if own > largest:
            middle, largest = here, own
        numbers.append(number)
    line = np.empty(len(y), np.intp)
    line[order] = np.array(numbers, np.intp)[fresh.cumsum() - 1]
    return line


def text_of(words: list[Word]) -> Text:
    """A piece for each word. Rows of dots are no piece, and a turned heading is one."""
    upright = [word for word in words if not word.angle]
    groups, texts = [[word] for word in upright], [word.text for word in upright]
    rows = [_PACK(*word.box, word.size, word.bold, word.italic) for word in upright]
    if len(upright) < len(words):
        turned = _turned([word for word in words if word.angle])
        rows += _upright_places(turned)
        groups += turned
        texts += [" ".join(word.text for word in group) for group in turned]
    x0, y0, x1, y1, size, bold, italic = np.frombuffer(b"".join(rows)).reshape(-1, 7).T
    x1, size = np.maximum(x1, x0 + 0.1), np.maximum(size, 1.0)
    loose = Text(groups, texts, x0, x1, (y0 + y1) / 2, size, bold, italic, np.zeros(len(x0)), x0)
    return _without_leaders(loose.pick(np.arange(len(groups))))


def _turned(words: list[Word]) -> list[list[Word]]:
    groups: list[list[Word]] = []
    for angle in sorted({word.angle for word in words}):
        own = [word for word in words if word.angle == angle]
        if angle % 90:
            groups += _slanted(own)
            continue
        upright = list(map(Frame(0, 0, angle).word, own))
        original = dict(zip(map(id, upright), own, strict=True))
        for line in group_lines(upright):
            for index, word in enumerate(line):
                if not index or word.box[0] - line[index - 1].box[2] > TURNED_GAP * word.size:
                    groups.append([])
                groups[-1].append(original[id(word)])
    return groups


def _slanted(words: list[Word]) -> list[list[Word]]:
    """Words at one slant, grouped by the sloping line that they stand on, in reading order."""
    cos, sin = np.cos(np.radians(words[0].angle)), np.sin(np.radians(words[0].angle))
    places = [((w.box[0] + w.box[2]) / 2, (w.box[1] + w.box[3]) / 2) for w in words]
    along, across = np.array([(x * cos - y * sin, x * sin + y * cos) for x, y in places]).T
    line = _lines(across, np.array([max(word.size, 1.0) for word in words]))
    groups: list[list[Word]] = [[] for _ in range(line.max() + 1)]
    for index in np.argsort(along):
        groups[line[index]].append(words[index])
    return groups


def _upright_places(groups: list[list[Word]]) -> list[bytes]:
    """A turned heading stands for one line of text: at its foot if others stand there too, or else at its middle."""
    boxes = [Box.around(word.box for word in group) for group in groups]
    feet = np.sort([box.y1 for box in boxes])
    rows = []
    for group, box in zip(groups, boxes, strict=True):
        word, (x0, y0, x1, y1) = group[0], box
        shared = np.searchsorted(feet, y1 + word.size / 2) - np.searchsorted(feet, y1 - word.size / 2) > 1
        if word.angle % 90:
            x0, x1 = (x0, x0 + 2 * word.size) if word.angle < 90 else (x1 - 2 * word.size, x1)
        rows.append(_PACK(x0, y1 - word.size if shared else y0, x1, y1, word.size, word.bold, word.italic))
    return rows


def _without_leaders(text: Text) -> Text:
    dotted = [index for index, own in enumerate(text.texts) if own[-1] in LEADER]
    dots = {index for index in dotted if not text.texts[index].strip(LEADER)}
    kept = np.ones(len(text), bool)
    host = 0
    for index in dotted:
        own = text.texts[index]
        if index not in dots:
            if len(own) - len(label := own.rstrip(LEADER)) > 3:
                text.texts[index], text.led[index] = label, 1
                text.x1[index] = min(text.x1[index], text.x0[index] + LETTER * text.size[index] * len(label))
        elif index and text.line[index - 1] == text.line[index] and (len(own) > 3 or _among(text, index, dots)):
            host = index - 1 if kept[index - 1] else host
            kept[index], text.led[host] = False, 1
    return text if kept.all() else text.pick(np.flatnonzero(kept))


def _among(text: Text, index: int, dots: set[int]) -> bool:
    size = text.size[index]
    return (index - 1 in dots and abs(text.x0[index] - text.x1[index - 1]) < size) or (
        index + 1 in dots and abs(text.x0[index + 1] - text.x1[index]) < size
    )
