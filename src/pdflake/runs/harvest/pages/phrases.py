"""A page as short runs of words with their places, in which a label's value is to its right or below it."""

from collections.abc import Iterator
from dataclasses import dataclass

from pdflake.core.text.currencies import CODES, SHARED
from pdflake.core.text.lines import group_lines, is_cjk, line_text
from pdflake.core.types import Block, Box, Page, Word

# In font sizes: a wider gap parts two phrases. A space in a typewriter font is 0.6.
PHRASE_GAP = 0.9
# In line heights: phrases whose middles are closer than this are on one line.
SAME_LINE = 0.6
# Running headers may hold an invoice's number, but these kinds are not the document's own words.
NOT_ITS_WORDS = ("watermark", "struck")


@dataclass(frozen=True, slots=True)
class Phrase:
    text: str
    box: Box
    size: float = 0.0
    bold: bool = False

    @property
    def middle(self) -> float:
        return (self.box.y0 + self.box.y1) / 2

    @property
    def style(self) -> tuple[int, bool]:
        return round(self.size), self.bold


def from_words(words: list[Word]) -> list[Phrase]:
    """The words must be upright."""
    phrases = []
    for line in group_lines(words):
        runs = [[line[0]]]
        for word in line[1:]:
            if _is_parted(runs[-1], word):
                runs.append([])
            runs[-1].append(word)
        phrases += [Phrase(line_text(run), Box.around(w.box for w in run), run[0].size, run[0].bold) for run in runs]
    return phrases


def from_blocks(page: Page) -> list[Phrase]:
    """For a page whose words are no longer at hand. Each line of a block is taken to be as wide as the block."""
    phrases: list[Phrase] = []
    for block in page.blocks:
        if block.table:
            cells = (cell for cell in block.table.cells if cell.page == page.number and cell.text)
            phrases += [line for cell in cells for line in _lines(Block("table", cell.text, cell.box, bold=cell.bold))]
        elif block.kind not in NOT_ITS_WORDS:
            phrases += _lines(block)
    return phrases


def to_the_right(phrase: Phrase, phrases: list[Phrase]) -> list[Phrase]:
    """The rest of its line, the nearest first."""
    level = (other for other in phrases if other is not phrase and on_one_line(phrase, other))
    return sorted((other for other in level if other.box.x0 >= phrase.box.x1 - 1), key=lambda other: other.box.x0)


def below(phrase: Phrase, phrases: list[Phrase]) -> list[Phrase]:
    """The phrases under it, the nearest first."""
    lower = (other for other in phrases if other.middle > phrase.middle and not on_one_line(phrase, other))
    under = (other for other in lower if other.box.x0 < phrase.box.x1 and phrase.box.x0 < other.box.x1)
    return sorted(under, key=lambda other: other.box.y0)


def on_one_line(phrase: Phrase, other: Phrase) -> bool:
    return abs(phrase.middle - other.middle) < SAME_LINE * max(phrase.box.height, other.box.height)


def _is_parted(run: list[Word], word: Word) -> bool:
    """A short Chinese label is spread out to the width of its neighbours, and a currency sign may stand far off."""
    last = run[-1]
    is_spread = len(last.text) == 1 and is_cjk(last.text) and is_cjk(word.text[0]) and len(word.text.rstrip(":：")) == 1
    is_sign = len(run) == 1 and (last.text in CODES or last.text in SHARED) and word.text[0] in "0123456789(-"
    return not (is_spread or is_sign) and word.box.x0 - last.box.x1 > PHRASE_GAP * max(word.size, last.size)


def _lines(block: Block) -> Iterator[Phrase]:
    lines, (x0, y0, x1, _) = block.text.split("\n"), block.box
    height = block.box.height / len(lines)
    for index, line in enumerate(lines):
        if line.strip():
            yield Phrase(line, Box(x0, y0 + index * height, x1, y0 + (index + 1) * height), block.size, block.bold)
