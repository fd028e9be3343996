"""A user's own way from a page's words to its blocks."""

from collections.abc import Iterable
from dataclasses import replace
from typing import get_args

from pdflake.core.errors import DocumentError
from pdflake.core.settings.functions import load_function
from pdflake.core.types import Block, BlockKind, Box, Page, Word
from pdflake.engine.evidence import PageEvidence
from pdflake.engine.layout.blocks import Layout

KINDS = frozenset(get_args(BlockKind)) - {"table"}


def blocks_by_strategy(words: Iterable[Word], tables: list[Block], page: Page, evidence: PageEvidence) -> Layout | None:
    """None if no strategy is set, or if it leaves this page to the built-in layout."""
    if not (name := evidence.settings.layout.strategy):
        return None
    view = evidence.frame.inverse
    blocks = _run(name, words, Page(page.number, view.width, view.height, page.kind))
    return None if blocks is None else Layout(_with_tables(blocks, tables), 1.0)


def _run(name: str, words: Iterable[Word], page: Page) -> list[Block] | None:
    strategy = load_function(name)
    try:
        result = strategy([replace(word) for word in words], page)
        blocks = None if result is None else list(result)
        return None if blocks is None else [_checked(block) for block in blocks]
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise DocumentError(f"the layout strategy {name} failed on page {page.number}: {cause}", "retry") from error


def _checked(block: object) -> Block:
    if not isinstance(block, Block) or not isinstance(block.text, str):
        raise TypeError(f"it must give pdflake.Block objects that have text, not {block!r:.80}")
    if block.kind not in KINDS:
        raise ValueError(f"a block's kind must be one of {', '.join(sorted(KINDS))}, not {block.kind!r}")
    return replace(block, box=Box(*map(float, block.box)), table=None)


def _with_tables(blocks: list[Block], tables: list[Block]) -> list[Block]:
    """Each table goes after the last block that is over it."""
    blocks = list(blocks)
    for table in sorted(tables, key=lambda table: table.box.y0):
        x0, y0, x1, _ = table.box
        over = [i for i, b in enumerate(blocks) if b.box.y0 < y0 and b.box.x0 < x1 and b.box.x1 > x0]
        blocks.insert(max(over, default=-1) + 1, table)
    return blocks
