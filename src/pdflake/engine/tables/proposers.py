"""The ways of proposing grids, from the cheapest to the dearest."""

from typing import Any

from pdflake.core.types import Box, Rule
from pdflake.engine.evidence import SecondOpinions
from pdflake.engine.pdf.evidence.plumber_tables import plumber_tables
from pdflake.engine.pdf.evidence.table_tags import read_table_tags
from pdflake.engine.tables.borderless import guided
from pdflake.engine.tables.borderless.regions import Cuts
from pdflake.engine.tables.candidates import Candidate, Contest
from pdflake.engine.tables.grid import Grid
from pdflake.engine.tables.page_words import PageWords
from pdflake.engine.tables.ruled.lattice import enclose
from pdflake.engine.tables.ruled.rules import merge_rules

# In points: wider than our own tolerances, so that rules which nearly meet are given another chance.
FORGIVING = {"snap_tolerance": 4, "join_tolerance": 8, "intersection_tolerance": 6}


def from_network(contest: Contest, cuts: Cuts) -> None:
    for box in contest.map.regions(cuts):
        contest.propose_region(box, "fitted")


def from_tags(contest: Contest, opinions: SecondOpinions) -> None:
    for cells in read_table_tags(opinions.pdf, opinions.number) if opinions.pdf else ():
        cells = [(row, opinions.frame.box(box)) for row, box in cells]
        if found := contest.reading_of(Box.around(box for _, box in cells)):
            contest.propose_reading(guided.by_tags(found[0], cells), "tags", "tags")


def from_alignment(contest: Contest, doubted: Candidate) -> None:
    contest.propose_reading(guided.by_alignment(doubted.implied.reading), "alignment")


def from_variations(contest: Contest, doubted: Candidate, most: int) -> None:
    for reading in guided.variations(doubted.implied.reading, most):
        contest.propose_reading(reading, "variation")


def from_plumber(contest: Contest, opinions: SecondOpinions) -> None:
    for grid in plumber_grids(opinions, contest.page, FORGIVING):
        contest.propose(grid, "pdfplumber", grid.box)


def from_layout_model(contest: Contest, opinions: SecondOpinions) -> list[Box] | None:
    """Also gives the boxes of the tables that the model sees, if it could be asked."""
    if (regions := opinions.regions(unsure=True)) is None:
        return None
    for box in (boxes := [box for box, label in regions if label == "table"]):
        contest.propose_region(box, "layout model", "model")
    return boxes


def from_grid_network(contest: Contest, opinions: SecondOpinions, doubted: Candidate) -> None:
    from pdflake.engine.pdf.evidence.grid_model import find_grid

    if opinions.pdf:
        box = doubted.grid.box
        across, down = find_grid(opinions.pdf, opinions.number, opinions.frame.inverse.box(box), opinions.frame.angle)
        xs, ys = [box.x0 + share * box.width for share in across], [box.y0 + share * box.height for share in down]
        contest.propose_reading(guided.by_borders(doubted.implied.reading, xs, ys), "grid network", "model")


def plumber_grids(opinions: SecondOpinions, page: PageWords, table_settings: dict[str, Any]) -> list[Grid]:
    """pdfplumber's cells with our words in them, since ours are mended and have no watermark."""
    grids = []
    for cells in plumber_tables(opinions.pdf, opinions.number, table_settings) if opinions.pdf else ():
        boxes = [opinions.frame.box(cell) for cell in cells]
        rules = [Rule(True, y, box.x0, box.x1) for box in boxes for y in (box.y0, box.y1)]
        rules += [Rule(False, x, box.y0, box.y1) for box in boxes for x in (box.x0, box.x1)]
        box = Box.around(boxes)
        if (words := page.within(box)) and (grid := enclose(merge_rules(rules), box, words, page)):
            grid.method = "pdfplumber"
            grids.append(grid)
    return grids
