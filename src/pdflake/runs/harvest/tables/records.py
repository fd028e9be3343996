"""The rows under a matched header, as typed records."""

import re
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import Any

from pdflake.core.text.lines import join_lines
from pdflake.core.types import Cell
from pdflake.runs.harvest.outcome import MisfitError
from pdflake.runs.harvest.recipe import Recipe
from pdflake.runs.harvest.tables.grid import Row
from pdflake.runs.harvest.tables.headers import Header
from pdflake.runs.harvest.tables.unpivot import Facts, unpivoted
from pdflake.runs.harvest.values import read_value
from pdflake.runs.harvest.wording import squash

# A value is quoted in a message up to this many characters.
MOST_QUOTED = 60
# Text with this share of bare numbers is a row whose columns were not seen.
FIGURES_SHARE = 0.4
FIGURE = re.compile(r"[-(]?\d([\d,.]*\d)?[%)]?")
SPILLED = re.compile(rf"{FIGURE.pattern} \S")
# A figure that is not a year. In fewer headers than this, it may be a footnote's mark.
LAST_FIGURE, FEWEST_WITNESSES = re.compile(r"(?<![\d注])\d{1,3}$"), 3

Picked = dict[str, Cell]  # a row's cells that are not blank, by the recipe's column


@dataclass(slots=True)
class Part:
    """Rows that share one grid. A table whose columns change at a page break has several."""

    header: Header
    rows: list[Row]  # the header's too
    is_sub_table: bool = False  # it has a label of its own, and may list again some of the rows above

    def body(self, recipe: Recipe) -> tuple[list[Row], bool]:
        """The rows below the header and above any end anchor, and whether one was met."""
        repeats = [row.texts for row in self.rows[: self.header.depth]]
        body: list[Row] = []
        for row in self.rows[self.header.depth :]:
            if ends_table(row, recipe):
                return body, True
            if (
                row.texts
                and row.role != "repeated_header"
                and row.texts not in repeats
                and not _adds_nothing(row, body)
            ):
                body.append(row)
        return body, False


def _adds_nothing(row: Row, above: list[Row]) -> bool:
    """Whether all that the row has is cells that reach down from the one above, as when a wrapped name splits a row."""
    if not (row.joined_above and above):
        return False
    return {id(cell) for cell in row.cells if cell.text.strip()} <= set(map(id, above[-1].cells))


def ends_table(row: Row, recipe: Recipe) -> bool:
    """Text must be the whole of an ordinary cell, so that "Total" does not stop the table at "Total Energy"."""
    texts = row.texts
    is_merged = len(row.distinct) <= len(row.cells) / 2
    return bool(texts) and (recipe.end.names(texts[0]) or (is_merged and recipe.end.occurs_in(texts[0])))


@dataclass(slots=True)
class Taken:
    """A row that the recipe takes."""

    row: Row
    header: Header
    cells: Picked


def read_records(parts: list[Part], recipe: Recipe, facts: Facts) -> list[tuple[int, dict[str, Any]]]:
    """Each row with its page. `facts` is needed only to unpivot. Raises `MisfitError`."""
    taken: list[Taken] = []
    for part in parts:
        if _holds_a_row(part.header, recipe):
            raise MisfitError(f"page {part.rows[0].page}: the first row seems to have run into the header")
        _check_spills(part, recipe)
        _take_rows(part, recipe, taken)
    present = {name for part in parts for name in part.header.matched}
    records = []
    for each in taken:
        if figures := list(unpivoted(each.row, each.header, facts, recipe)) if recipe.unpivot else [{}]:
            record = (
                _record(each.row.page, each.cells, present, recipe) if each.cells else dict.fromkeys(recipe.columns)
            )
            records += [(each.row.page, record | figure) for figure in figures]
    return records


def _check_spills(part: Part, recipe: Recipe) -> None:
    """Raises `MisfitError` if a column of figures is empty, and every text to its right starts with a figure."""
    rows = [row for row in part.body(recipe)[0] if not _is_banner(row)]
    for name, heading in part.header.matched.items():
        if recipe.columns[name].type in ("integer", "decimal") and not any(row.within(heading.span) for row in rows):
            beside = [row.cells[heading.span.stop] for row in rows if heading.span.stop < len(row.cells)]
            if beside and all(cell.value is None and SPILLED.match(cell.text) for cell in beside):
                fault = f"{name} is blank, and seems to have run into the next column: {_quoted(beside[0].text)}"
                raise MisfitError(f"page {rows[0].page}: {fault}", name)


def _take_rows(part: Part, recipe: Recipe, taken: list[Taken]) -> None:
    listed = [_texts(each.cells) for each in taken] if part.is_sub_table else []
    for row in part.body(recipe)[0]:
        if _is_skipped(row, part.header, recipe):
            continue
        cells = _pick(row, part.header)
        if (not cells and not recipe.unpivot) or (listed and _texts(cells) in listed):
            continue
        is_next_page = bool(taken) and taken[-1].row.page != row.page
        if is_next_page and not recipe.unpivot and _is_cut(taken[-1].cells, cells, part.header, recipe):
            taken[-1].cells = _mended(taken[-1].cells, cells)
        else:
            taken.append(Taken(row, part.header, cells))


def is_figures(text: str) -> bool:
    """Whether text reads like a row: much of it is numbers, and unlike those in a sentence, two are side by side."""
    figures = [bool(FIGURE.fullmatch(word)) for word in text.split()]
    return any(map(all, pairwise(figures))) and sum(figures) >= FIGURES_SHARE * len(figures)


def _holds_a_row(header: Header, recipe: Recipe) -> bool:
    """Whether every column of figures has a figure at the end of its header that the recipe does not know of."""
    typed = {name: squash(each.text) for name, each in header.matched.items() if recipe.columns[name].type != "text"}
    return len(typed) >= FEWEST_WITNESSES and all(
        (figure := LAST_FIGURE.search(text))
        and recipe.columns[name].headers.regex_in(text[: figure.start()])
        and not any(map(text.endswith, recipe.columns[name].headers.texts))
        for name, text in typed.items()
    )


def _texts(cells: Picked) -> dict[str, str]:
    return {name: squash(cell.text) for name, cell in cells.items()}


def _is_skipped(row: Row, header: Header, recipe: Recipe) -> bool:
    """A cell to the right of the row's name has a say only if the recipe takes it: it may give a person's role."""
    taken = {name: row.within(heading.span) for name, heading in header.matched.items()}
    first = next(iter(taken))
    if recipe.columns[first].type == "text" and taken[first]:
        cells = [*row.within(range(header.matched[first].span.start)), *chain.from_iterable(taken.values())]
    else:
        cells = row.distinct
    return _is_banner(row) or any(recipe.skip_rows.names(text) for cell in cells if (text := squash(cell.text)))


def _is_banner(row: Row) -> bool:
    """A label or a note across the whole table."""
    return len(row.distinct) == 1 < len(row.cells) and not is_figures(row.cells[0].text)


def _pick(row: Row, header: Header) -> Picked:
    picked: Picked = {}
    owners: dict[int, str] = {}
    for name, heading in header.matched.items():
        cells = row.within(heading.span)
        for cell in cells:
            if owners.setdefault(id(cell), name) != name:
                fault = f"spans the columns {owners[id(cell)]} and {name}; list the row in skip_rows or end"
                raise MisfitError(f"page {row.page}: {_quoted(cell.text)} {fault}", name)
        # A currency sign may have a cell of its own, but two values under one header cannot be told apart.
        filled = [cell for cell in cells if any(map(str.isalnum, cell.text))]
        if len(filled) > 1:
            values = " and ".join(_quoted(cell.text) for cell in filled[:2])
            raise MisfitError(f"page {row.page}: {name} has two cells in one row, {values}", name)
        if cells:
            joined = "".join(cell.text for cell in cells)
            picked[name] = cells[0] if len(cells) == 1 else replace(cells[0], text=joined, value=None)
    return picked


def _is_cut(above: Picked, below: Picked, header: Header, recipe: Recipe) -> bool:
    """Whether these are the halves of one row: one of them lacks what every row has, and no figure is in both."""
    needed = {name for name in header.matched if not recipe.columns[name].allow_blank}
    is_whole = all(needed <= half.keys() and len(half) >= recipe.min_cells for half in (above, below))
    return not is_whole and all(recipe.columns[name].type == "text" for name in above.keys() & below.keys())


def _mended(above: Picked, below: Picked) -> Picked:
    both = above.keys() & below.keys()
    return (
        above
        | below
        | {name: replace(above[name], text=join_lines([above[name].text, below[name].text])) for name in both}
    )


def _record(page: int, cells: Picked, present: set[str], recipe: Recipe) -> dict[str, Any]:
    record = dict.fromkeys(recipe.columns)
    label = f"page {page}, row {_quoted(next(iter(cells.values())).text)}"
    if len(cells) < recipe.min_cells:
        raise MisfitError(f"{label}: fewer than {recipe.min_cells} cells are filled; list the row in skip_rows or end")
    for name, column in recipe.columns.items():
        if cell := cells.get(name):
            try:
                record[name] = read_value(cell.text, cell.value, column, recipe)
            except ValueError as error:
                raise MisfitError(f"{label}: {name} {_quoted(cell.text)} {error}", name) from None
        elif name in present and not column.allow_blank:
            raise MisfitError(f"{label}: {name} is blank", name)
    return record


def _quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= MOST_QUOTED else f'"{text[:MOST_QUOTED]}…"'
