"""Harvesting a document from its rows in the lake, which have a reviewer's corrections, with the recipe kept there."""

import json
from collections.abc import Collection, Sequence
from dataclasses import replace

from pdflake.core.errors import UsageError
from pdflake.core.settings import Settings
from pdflake.core.types import Bookmark, Document, Field
from pdflake.lake.storage import PRIVATE
from pdflake.lake.store import Lake
from pdflake.runs.harvest.pages.phrases import Phrase, from_blocks
from pdflake.runs.harvest.pages.reading import Pages, printed_lines
from pdflake.runs.harvest.pages.text import PageText
from pdflake.runs.harvest.recipe import Recipe, parse_recipe

FOLDER = f"{PRIVATE}/recipes"


def keep_recipe(lake: Lake, recipe: Recipe) -> None:
    lake.put_file(f"{FOLDER}/{recipe.name}.json", json.dumps(recipe.written, default=str).encode())


def kept_recipe(lake: Lake, name: str, fingerprint: str) -> Recipe | None:
    """The recipe as it was last run, if the lake has that version of it."""
    if not (kept := lake.storage.get(f"{FOLDER}/{name}.json")):
        return None
    try:
        recipe = parse_recipe(json.loads(kept))
    except UsageError:
        return None
    return recipe if recipe.fingerprint == fingerprint else None


class StoredPages(Pages):
    """Pages that have all been read already."""

    def __init__(self, document: Document, settings: Settings) -> None:
        self.count, self.settings, self.needs = document.page_count, settings, set()
        self._document, self._lines = document, {}
        self._pages = {page.number: page for page in document.pages}

    @property
    def read(self) -> Collection[int]:
        return self._pages.keys()

    def outline(self) -> list[Bookmark]:
        return self._document.outline

    def lines(self, number: int) -> PageText:
        if number not in self._lines:
            self._lines[number] = PageText(printed_lines(self._pages[number]) if number in self._pages else [])
        return self._lines[number]

    def phrases(self, number: int) -> list[Phrase]:
        return from_blocks(self._pages[number])

    def form_fields(self) -> list[Field]:
        return self._document.fields

    def illegible(self) -> list[int]:
        return []

    def load(self, numbers: Sequence[int]) -> None:
        pass

    def cleaned(self, numbers: Sequence[int]) -> Document:
        pages = [self._pages[number] for number in numbers]
        tables = {id(block.table): block.table for page in pages for block in page.blocks if block.table}
        return replace(self._document, pages=pages, tables=list(tables.values()))
