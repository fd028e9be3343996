"""What each model of text is shown on a labelled page, by the steps that `pdflake.engine.layout.blocks` takes."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pdflake.core.text.marks import CAPTION
from pdflake.core.types import Block, Box, Drawing, TextRun, Word
from pdflake.engine.layout import figures, kinds, margins
from pdflake.engine.layout.blocks import read_lines
from pdflake.engine.layout.features import Columns
from pdflake.engine.layout.lines import Line
from pdflake.engine.layout.listings import code
from pdflake.engine.layout.order import ReadingOrder, unstacked
from pdflake.engine.layout.paragraphs import Paragraph, find_paragraphs
from pdflake.engine.layout.patterns import BULLET, ENUMERATOR
from pdflake.engine.layout.stacks import Stack, find_stacks
from pdflake.engine.page.words.monospace import monospaced_fonts
from pdflake.engine.page.words.orientation import main_angle_and_size
from training.pages import LabelledPage

# A text is an example of a kind only if this share of its characters is of that kind.
PURE = 0.8
UNKNOWN = -1
# The share of typewritten pages that are given other type, and the most of it that stands beside typewritten prose.
MIXED, LETTERHEAD = 0.3, 0.25
# Code looks the same from any typesetter, so these are enough to fit on, and to measure by.
WITH_CODE = ("sketch", "monospace", "libreoffice")
# Times the size of the body: display type. And the most words in a company's name.
DISPLAY, NAME_WORDS = 1.6, 8
FURNITURE = ("header", "footer")


class Examples(NamedTuple):
    model: str
    features: Columns
    labels: list[int]  # UNKNOWN where a row teaches nothing
    texts: list[str]


class _Truth:
    def __init__(self, page: LabelledPage) -> None:
        self.kinds = {id(page.drawing.words[at]): block.kind for block in page.blocks for at in block.words}

    def of_words(self, words: Sequence[Word]) -> str:
        counts: Counter[str] = Counter()
        for word in words:
            counts[self.kinds.get(id(word), "")] += len(word.text)
        kind, count = counts.most_common(1)[0]
        return kind if count >= PURE * counts.total() else ""

    def of(self, lines: Sequence[Line]) -> str:
        return self.of_words([word for line in lines for word in line.words])


def examples_of(page: LabelledPage) -> Iterator[Examples]:
    """Each step is given the true result of the steps before it."""
    if not page.drawing.words:
        return
    truth, words = _Truth(page), page.drawing.words
    if page.typesetter in WITH_CODE:
        yield _listings(page, truth)

    placed, taken = _placed(page)
    drawn, free = page.drawing, [word for at, word in enumerate(words) if at not in taken]
    drawing = Drawing(words=free, rules=drawn.rules, fills=drawn.fills, curves=drawn.curves, images=drawn.images)
    lines, setting, rules = read_lines(drawing, Box(0, 0, page.width, page.height), main_angle_and_size(words)[1])
    tried, features = margins.describe_margins(margins.margins_of(lines, [b.box for b in placed], rules, setting))
    labels = [_is(truth.of([line]), FURNITURE) for line in tried]
    yield Examples(margins.MODEL, features, _as_one_page_shows(labels, features, page), [line.text for line in tried])

    furniture = {line for line, label in zip(tried, labels, strict=True) if label == 1}
    stacks = find_stacks([line for line in lines if line not in furniture])
    stacks += [Stack(block.box, block=block) for block in placed]
    found = figures.find_figures(stacks, drawing, setting)
    near, features = figures.describe_labels(found, setting)
    labels = [_is(truth.of(stack.lines), ("figure",)) for stack in near]
    yield Examples(figures.MODEL, features, labels, [stack.lines[0].text for stack in near])

    inside = {stack for stack, label in zip(near, labels, strict=True) if label == 1}
    ordered, _ = ReadingOrder(setting.body.size, rules).arrange(
        figures.with_figures(stacks, found, inside, [], setting)
    )
    items = find_paragraphs(unstacked(ordered), setting.body.size)
    paragraphs, features = kinds.describe_paragraphs(items, setting, rules)
    labels = [_kind(paragraph, truth.of(paragraph.lines)) for paragraph in paragraphs]
    texts, heading = [paragraph.text for paragraph in paragraphs], kinds.KINDS.index("heading")
    yield Examples(kinds.MODEL, features, [UNKNOWN if label == heading else label for label in labels], texts)
    yield Examples(
        kinds.HEADING_MODEL, features, [label if label == UNKNOWN else int(label == heading) for label in labels], texts
    )


def _as_one_page_shows(labels: list[int], line: Columns, page: LabelledPage) -> list[int]:
    """Display type at the top is a title until other pages repeat it, unless its words or its number say otherwise.

    The layout model, for its part, calls a company's name a title wherever it stands, which teaches nothing.
    """
    is_title = (line["size"] > DISPLAY) & (line["running"] == 0) & (line["number"] < 2) & (line["on_top"] > 0)
    shown = np.where(is_title & (np.array(labels) == 1), 0, labels)
    if page.typesetter == "real":
        shown[(shown == 0) & (line["running"] > 0) & (line["words"] <= NAME_WORDS)] = UNKNOWN
    return list(shown.tolist())


def _listings(page: LabelledPage, truth: _Truth) -> Examples:
    """No generated page has typewritten text beside other type, such as a letterhead, so that is feigned."""
    runs = [_as_run(word) for word in page.drawing.words if page.typesetter == "monospace" or "Mono" in word.font]
    listings, features = code.describe_listings(page.drawing, monospaced_fonts(runs))
    labels = [int(truth.of_words(listing.words) == "code") for listing in listings]
    if listings and page.typesetter == "monospace" and (rng := random.Random(page.name)).random() < MIXED:
        is_table = [len(listing.rows) > 2 and not truth.of_words(listing.words) for listing in listings]
        features["other_type"] = rng.random() * np.where(is_table, 1, LETTERHEAD)
    return Examples(code.MODEL, features, labels, [listing.text for listing in listings])


def _as_run(word: Word) -> TextRun:
    """Labelled pages keep no glyphs, so each is given its share of its word."""
    box = 0.0, 0.0, word.box.width / len(word.text), word.size
    return TextRun(word.text, [box] * len(word.text), [], word.font, word.size * (not word.angle))


def _placed(page: LabelledPage) -> tuple[list[Block], set[int]]:
    """The page's tables and code, and their words."""
    parts = [("table", [at for cell in table.cells for at in cell.words]) for table in page.tables]
    parts += [("code", block.words) for block in page.blocks if block.kind == "code" and block.words]
    blocks = [Block(kind, "", Box.around(page.drawing.words[at].box for at in words)) for kind, words in parts]
    return blocks, {at for _, words in parts for at in words}


def _is(kind: str, wanted: tuple[str, ...]) -> int:
    return int(kind in wanted) if kind else UNKNOWN


def _kind(paragraph: Paragraph, kind: str) -> int:
    """An item begins with its mark and a caption with its name; what is left of either is plain text."""
    is_marked = BULLET.match(paragraph.text) or ENUMERATOR.match(paragraph.text)
    if not kind or kind in FURNITURE or (kind == "caption" and not CAPTION.match(paragraph.text)):
        return UNKNOWN
    if kind in ("list_item", "paragraph", "note"):
        kind = "list_item" if is_marked else "paragraph"
    return kinds.KINDS.index(kind if kind in kinds.KINDS else "paragraph")
