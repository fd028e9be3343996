"""Labelled pages as the table engine sees them, and how they are shared out among the stages of fitting."""

import random
import zlib
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.types import Box, Word
from pdflake.engine.tables.borderless.graphics import Graphics
from pdflake.engine.tables.borderless.text import Text, text_of
from pdflake.engine.tables.ruled.rules import merge_rules
from pdflake.engine.tables.typed_rules import with_typed_rules
from training.generator.noise import as_scanned
from training.pages import LabelledPage, load_pages
from training.tables.metrics import TextCell
from training.tables.variety import span_sections, vary

# Nothing is fitted to this typesetter's pages, so that they show how the models carry over.
LEFT_OUT = "libreoffice"
# In place of a typesetter: real pages whose whole grids are known, and those of which only tagged numbers are.
REAL, TAGGED = "real", "tagged"
# The share of generated pages that get the faults of OCR.
SCANNED = 0.12
# One document, journal or issuer in this many is kept from the models that propose grids. The scorer then learns from
# faults as they are on new pages.
HELD_BACK = 5


@dataclass
class Example:
    page: LabelledPage

    @property
    def is_real(self) -> bool:
        return self.page.typesetter in (REAL, TAGGED)

    @property
    def is_held_back(self) -> bool:
        return zlib.crc32(self.page.group.encode()) % HELD_BACK == 0

    @cached_property
    def seen(self) -> tuple[Text, Graphics]:
        drawing = with_typed_rules(self.page.drawing)
        return text_of(drawing.words), Graphics.of(drawing, merge_rules(drawing.rules))

    @cached_property
    def _owners(self) -> dict[int, tuple[int, int]]:
        words = self.page.drawing.words
        return {
            id(words[index]): (number, place)
            for number, table in enumerate(self.page.tables)
            for place, cell in enumerate(table.cells)
            for index in cell.words
        }

    @cached_property
    def tables(self) -> Array:
        """For each word that is `seen`, its table, or -1."""
        return self.labels(self.seen[0])[0]

    def labels(self, text: Text) -> tuple[Array, Array]:
        """For each piece of text, the table and the cell of its middle word, or -1."""
        owners, words = self._owners, [own[len(own) // 2] for own in text.words]
        pairs = [owners.get(id(word)) or self._owner(word) for word in words]
        table, cell = np.fromiter(chain.from_iterable(pairs), np.intp).reshape(-1, 2).T
        return table, cell

    def _owner(self, word: Word) -> tuple[int, int]:
        if id(word) not in self._owners and self._has_bars:  # a part of a word, cut at a typed rule
            word = next((whole for whole in self.page.drawing.words if whole.box.holds(word.box)), word)
        return self._owners.get(id(word), (-1, -1))

    @cached_property
    def _has_bars(self) -> bool:
        return any("|" in word.text[1:] or word.text[:-1].startswith("|") for word in self.page.drawing.words)

    def truths(self) -> list[tuple[Box, list[TextCell]]]:
        words, tables = self.page.drawing.words, []
        for table in self.page.tables:
            texts = [" ".join(words[index].text for index in cell.words) for cell in table.cells]
            cells = [TextCell(c.row, c.col, c.row_span, c.col_span, t) for c, t in zip(table.cells, texts, strict=True)]
            tables.append((Box.around(words[index].box for cell in table.cells for index in cell.words), cells))
        return tables


def examples(folder: Path) -> list[Example]:
    """The pages in a folder that the generator and the real sets have filled, less those of the typesetter left out."""
    found = []
    for page in load_pages(folder):
        example = Example(page)
        if page.drawing.words and page.typesetter != LEFT_OUT:
            rng = random.Random(page.name)
            if not example.is_real:
                vary(page, rng)
                span_sections(page)
            found.append(Example(as_scanned(page, rng)) if not example.is_real and rng.random() < SCANNED else example)
    return found


def described(examples: list[Example]) -> str:
    counts = Counter(example.page.typesetter for example in examples)
    return "pages: " + ", ".join(f"{name} {count}" for name, count in sorted(counts.items()))
