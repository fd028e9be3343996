"""Labelling running headers and footers, and joining broken lines."""

import re
from collections import defaultdict

from pdflake.model import Document
from pdflake.settings import Settings
from pdflake.text import join_lines

# Furniture lies within this share of the page's height from its top or bottom edge.
MARGIN = 0.1
BROKEN_WORD = re.compile(r"(?<=[^\W\d])-\n(?=[a-zа-яё])")


def clean_pages(document: Document, settings: Settings) -> None:
    """Give every block but the tables its final kind and text."""
    repeats = defaultdict(list)
    for page in document.pages:
        for block in page.blocks:
            block.text = join_lines(BROKEN_WORD.sub("", block.text).split("\n"))
            on_top = block.box.y1 < MARGIN * page.height
            if block.kind in ("heading", "paragraph") and (on_top or block.box.y0 > (1 - MARGIN) * page.height):
                repeats[on_top, re.sub(r"\d+", "#", block.text)].append(block)
    for (on_top, pattern), blocks in repeats.items():
        if len(blocks) > 1 or pattern == "#":
            for block in blocks:
                block.kind = "header" if on_top else "footer"
