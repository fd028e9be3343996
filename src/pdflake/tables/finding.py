"""Finding the tables on a page."""

from pdflake.advisor import Advisor
from pdflake.model import Drawing, Table, Word
from pdflake.tables.grid import to_part
from pdflake.tables.lattice import enclose
from pdflake.tables.rules import bounds, find_lattices, merge_rules
from pdflake.tables.sheet import Sheet


def find_tables(drawing: Drawing, advisor: Advisor) -> tuple[list[Table], list[Word]]:
    """The tables in an upright drawing, and the words that are in none of them."""
    sheet = Sheet(drawing)
    tables: list[Table] = []
    for rules in find_lattices(merge_rules(drawing.rules)):
        box = bounds(rules)
        if (words := sheet.within(box)) and (grid := enclose(rules, box, words, sheet)) and grid.n_cols > 1:
            sheet.take(words)
            tables.append(to_part(grid, advisor.number))
    return tables, sheet.rest()
