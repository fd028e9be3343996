"""Finding a table's header, and the recipe's columns in it."""

import re
from dataclasses import dataclass, field

from pdflake.core.types import Cell
from pdflake.runs.harvest.recipe import Column, Recipe
from pdflake.runs.harvest.tables.grid import Heading, Row, blank_headings, has_number, headings_of
from pdflake.runs.harvest.tables.positions import is_period, pick, printed_columns
from pdflake.runs.harvest.values import read_value
from pdflake.runs.harvest.wording import squash

# Titles, units and stacked or page-cut headers together take fewer rows than this.
MOST_HEADER_ROWS = 8
# A unit in brackets or a footnote's mark at the end of a header.
REMARK = re.compile(r"(?:\([^()]*\)|\[[^\[\]]*\]|注\d{0,2}|[*†‡:])+$")


@dataclass(slots=True)
class Header:
    depth: int
    headings: list[Heading]
    matched: dict[str, Heading] = field(default_factory=dict)
    doubts: dict[str, str] = field(default_factory=dict)  # why a column that fits somewhere was not matched
    periods: list[Heading] = field(default_factory=list)  # the other columns that `unpivot` takes

    @property
    def text(self) -> str:
        return " | ".join(heading.text for heading in self.headings)

    def missing(self, recipe: Recipe) -> list[str]:
        """A doubt counts even for an optional column, whose values would otherwise be lost without a word."""
        wanted = [name for name, column in recipe.columns.items() if column.required or name in self.doubts]
        lacking = [name for name in wanted if name not in self.matched]
        return lacking + ["period"] * (recipe.unpivot and not self.periods)


def find_header(rows: list[Row], recipe: Recipe) -> tuple[Header, list[Row]]:
    """The header, and the rows from it on. Where several tables share one grid, it need not be at the top."""
    top = match_header(rows, recipe)
    if top.missing(recipe) and not top.doubts:
        required = [column for column in recipe.columns.values() if column.required and column.headers]
        for start, row in enumerate(rows[1:] if required else [], 1):
            texts = row.texts
            if not row.joined_above and all(any(_fit([text], column) for text in texts) for column in required):
                return match_header(rows[start:], recipe), rows[start:]
    return top, rows


def match_header(rows: list[Row], recipe: Recipe) -> Header:
    """Columns that are named by their headers are matched first, and then those named by position or kind."""
    named = {name: column for name, column in recipe.columns.items() if column.headers}
    if len(named) == len(recipe.columns) and not recipe.unpivot:
        return _match_named(rows, recipe)
    by_name = recipe.model_copy(update={"columns": named, "unpivot": False})
    header = _match_named(rows, by_name) if named else Header(0, [])
    depth = max(header.depth, next((at for at, row in enumerate(rows) if row.role != "header"), 0))
    if depth > header.depth or not named:
        header = _match(rows[:depth], by_name) if depth else Header(0, blank_headings(rows))
    _match_placed(header, [row for row in rows[depth:] if row.role == "body"], recipe)
    return header


def _match_placed(header: Header, body: list[Row], recipe: Recipe) -> None:
    printed = printed_columns(header.headings, body)
    for name, column in recipe.columns.items():
        if not column.headers and (heading := pick(column, printed, body)):
            if owner := next((other for other, taken in header.matched.items() if taken is heading), None):
                header.doubts[name] = f"is the same column as {owner}"
            else:
                header.matched[name] = heading
    header.matched = {name: header.matched[name] for name in recipe.columns if name in header.matched}
    if recipe.unpivot:
        header.periods = [each for each in printed if is_period(each) and each not in header.matched.values()]


def _match_named(rows: list[Row], recipe: Recipe) -> Header:
    """The top rows that hold the most of the recipe's columns, and any further rows that are plainly header too."""
    best = _match(rows[:1], recipe)
    for depth in range(2, min(len(rows), MOST_HEADER_ROWS) + 1):
        row = rows[depth - 1]
        if not best.missing(recipe):
            if not _goes_on(best, row, rows[depth - 2], recipe):
                break
            deeper = _match(rows[:depth], recipe)
            # A header that turns out to stand over two columns is a doubt; other lower rows may add nothing.
            best = deeper if deeper.doubts or len(deeper.matched) >= len(best.matched) else best
            best.depth = depth
        elif row.role == "body" and not row.joined_above and len(row.distinct) > 1 and has_number(row):
            break
        else:
            deeper = _match(rows[:depth], recipe)
            gain = len(deeper.matched) - len(best.matched)
            best = deeper if gain > 0 or (gain == 0 and (row.role == "header" or not best.matched)) else best
    return best


def _goes_on(header: Header, row: Row, above: Row, recipe: Recipe) -> bool:
    """Whether the row is more of a header that already has every required column."""
    typed = [(recipe.columns[name], heading) for name, heading in header.matched.items()]
    typed = [(column, heading) for column, heading in typed if column.type != "text"]
    readable = [_reads(cell, column, recipe) for column, heading in typed for cell in row.within(heading.span)]
    # A border missing at the edge of a table must not make its first row a header, so only matched columns count.
    cells = [cell for heading in header.matched.values() for cell in row.within(heading.span)]
    if any(cell is other for cell in cells for other in above.cells):
        return True
    if any(readable):
        return row.role == "header" and not row.cells[0].text.strip()
    # What a page break leaves of a header has words where the figures go, or nothing where the row's name does.
    is_remnant = bool(typed) and (len(readable) >= min(2, len(typed)) or not row.cells[0].text.strip())
    return row.role != "body" or (row.page != above.page and is_remnant)


def _reads(cell: Cell, column: Column, recipe: Recipe) -> bool:
    try:
        read_value(cell.text, cell.value, column, recipe)
    except ValueError:
        return False
    return True


def _match(rows: list[Row], recipe: Recipe) -> Header:
    """The closest fits are settled first, and a printed column serves one of the recipe's columns at most."""
    header = Header(len(rows), headings_of(rows))
    paths = [[squash(text) for text in heading.path] for heading in header.headings]
    fits = {name: [_fit(path, column) for path in paths] for name, column in recipe.columns.items()}
    owners: dict[int, tuple[str, int]] = {}
    for level in sorted({fit for each in fits.values() for fit in each if fit}, reverse=True):
        for name in [name for name in fits if name not in header.matched and name not in header.doubts]:
            places = [at for at, fit in enumerate(fits[name]) if fit == level and owners.get(at, ("", 0))[1] <= level]
            shown = " and ".join(f'"{header.headings[at].text}"' for at in places)
            if len(places) > 1:
                header.doubts[name] = f"fits {shown}"
            elif places and places[0] in owners:
                header.doubts[name] = f"fits {shown}, and so does {owners[places[0]][0]}"
            elif places:
                header.matched[name], owners[places[0]] = header.headings[places[0]], (name, level)
    header.matched = {name: header.matched[name] for name in recipe.columns if name in header.matched}
    return header


def _fit(path: list[str], column: Column) -> int:
    """How closely a header fits, from 0. Text must be whole cells, so that "Revenue" is not "Revenue growth"."""
    whole, wordings = "".join(path), column.headers
    if not path or column.exclude.occurs_in(whole):
        return 0
    endings = ["".join(path[start:]) for start in range(len(path))]
    if any(ending in wordings.texts for ending in endings):
        return 6 if whole in wordings.texts else 5
    if any(REMARK.sub("", ending) in wordings.texts for ending in endings):
        return 4
    if wordings.regex_in(path[-1]):
        return 3
    if any(wordings.regex_in(ending) for ending in endings):
        return 2
    upper = ("".join(path[start:stop]) for stop in range(1, len(path)) for start in range(stop))
    return 1 if any(REMARK.sub("", text) in wordings.texts or wordings.names(text) for text in upper) else 0
