"""Text that was left as text, and may be a table."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise

from pdflake.core.types import Box, Rule, Word
from pdflake.engine.tables.choosing import Choice
from pdflake.engine.tables.page_words import PageWords
from pdflake.engine.tables.ruled.rules import SNAP

# Words are flagged if their best grid has this expected F1.
LIKELY_TABLE = 0.25
# So are this many rows in a run, each between two like rules that are no more than this many points apart.
RULED_ROWS, TALLEST_ROW = 3, 40.0
# Within this share of the page from its top or bottom, such rows are a running head or foot.
MARGIN = 0.1


def overlooked(choice: Choice, page: PageWords) -> list[tuple[Word, Box]]:
    """The first word and the box of each such text. The page's tables have taken their words."""
    found = [(each.grid.words[0], each.grid.box) for each in choice.passed_over() if each.score >= LIKELY_TABLE]
    for box in _ruled_stacks(page):
        is_furniture = box.y1 < MARGIN * page.height or box.y0 > (1 - MARGIN) * page.height
        if not (is_furniture or any(box.overlap(other) for _, other in found)):
            found.append((page.within(box)[0], box))
    return found


def _ruled_stacks(page: PageWords) -> Iterator[Box]:
    """A table of one column has no two phrases side by side, so nothing proposes it."""
    alike: defaultdict[tuple[int, int], list[Rule]] = defaultdict(list)
    for rule in page.drawn:
        if rule.level:
            alike[round(rule.start / SNAP), round(rule.end / SNAP)].append(rule)
    for rules in (rules for rules in alike.values() if len(rules) > RULED_ROWS):
        rows = [Box(over.start, over.at, over.end, under.at) for over, under in pairwise(rules)]
        for is_row, run in groupby(rows, lambda row: row.height < TALLEST_ROW and bool(page.within(row))):
            if is_row and len(stack := list(run)) >= RULED_ROWS:
                yield Box.around(stack)
