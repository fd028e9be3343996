"""The ways of proposing grids, from the cheapest to the dearest."""

from collections.abc import Sequence
from typing import Any

from pdflake.core.types import Box, Rule
from pdflake.engine.evidence import PageEvidence
from pdflake.engine.tables.borderless import guided
from pdflake.engine.tables.borderless.regions import Cuts
from pdflake.engine.tables.candidates import CandidatePool, ScoredGrid
from pdflake.engine.tables.grid import Grid
from pdflake.engine.tables.page_words import PageWords
from pdflake.engine.tables.ruled.lattice import enclose
from pdflake.engine.tables.ruled.rules import merge_rules

# In points: wider than our own tolerances, so that rules which nearly meet are given another chance.
FORGIVING = {"snap_tolerance": 4, "join_tolerance": 8, "intersection_tolerance": 6}
# A grid that covers less than this share of a region is a scrap of it, if fills make it or it is this unlikely.
WHOLE, UNLIKELY = 0.9, 0.1


def from_network(pool: CandidatePool, cuts: Cuts, sure: Sequence[ScoredGrid] = ()) -> None:
    """The `sure` tables are left as they are."""
    for box in pool.map.regions(cuts, [candidate.implied.reading.words.box for candidate in sure]):
        pool.propose_region(box, "fitted")


def from_rules(pool: CandidatePool) -> None:
    """A statement's shaded rows enclose scraps of it, which are not worth reading."""
    regions = [candidate.implied.reading.words.box for candidate in pool.candidates]
    for grid, exact in pool.ruled:
        is_part = any(grid.box.area / 2 < box.overlap(grid.box) < WHOLE * box.area for box in regions)
        if not is_part or (grid.closed > 0 and exact > UNLIKELY):
            pool.propose(grid, "rules", grid.box)


def from_tags(pool: CandidatePool, evidence: PageEvidence) -> None:
    for cells in evidence.tagged_tables():
        if found := pool.reading_of(Box.around(box for _, box in cells)):
            pool.propose_reading(guided.by_tags(found[0], cells), "tags", "tags")


def from_alignment(pool: CandidatePool, doubted: ScoredGrid) -> None:
    pool.propose_reading(guided.by_alignment(doubted.implied.reading), "alignment")


def from_variations(pool: CandidatePool, doubted: ScoredGrid, most: int) -> None:
    for reading in guided.variations(doubted.implied.reading, most):
        pool.propose_reading(reading, "variation")


def from_plumber(pool: CandidatePool, evidence: PageEvidence) -> None:
    for grid in plumber_grids(evidence, pool.page, FORGIVING):
        pool.propose(grid, "pdfplumber", grid.box)


def from_layout_model(pool: CandidatePool, evidence: PageEvidence) -> list[Box] | None:
    """Also gives the boxes of the tables that the model sees, if it could be asked."""
    # Without its picture, the model tells a chart or a panel from a table, but sees no table in bare words.
    drawing = pool.page.drawing
    is_bare = not (drawing.images or drawing.curves or drawing.fills)
    if (regions := evidence.regions(unsure=True, with_picture=is_bare)) is None:
        return None
    for box in (boxes := [box for box, label in regions if label == "table"]):
        pool.propose_region(box, "layout model", "model")
    return boxes


def plumber_grids(evidence: PageEvidence, page: PageWords, table_settings: dict[str, Any]) -> list[Grid]:
    """pdfplumber's cells with our words in them, since ours are mended and have no watermark."""
    grids = []
    for boxes in evidence.plumber_tables(table_settings):
        rules = [Rule(True, y, box.x0, box.x1) for box in boxes for y in (box.y0, box.y1)]
        rules += [Rule(False, x, box.y0, box.y1) for box in boxes for x in (box.x0, box.x1)]
        box = Box.around(boxes)
        if (words := page.within(box)) and (grid := enclose(merge_rules(rules), box, words, page)):
            grid.method = "pdfplumber"
            grids.append(grid)
    return grids
