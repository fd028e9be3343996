"""The three rules that every correction keeps, over seeded sequences of edits."""

import random
from collections import Counter
from itertools import count, pairwise

import pytest
from support.corrections import CELL_HEIGHT, CELL_WIDTH, Printed, cells_of, comparable, correct, document_of

from pdflake.core.errors import UsageError
from pdflake.core.types import Block, Box, Cell, Table
from pdflake.engine.document.corrections import grid
from pdflake.engine.document.corrections.applying import replay, undo
from pdflake.engine.document.corrections.correction import KINDS, Correction
from pdflake.engine.document.corrections.edit import digest_of

SEEDS, STEPS = range(60), 10
EDITS = [*sorted(KINDS.keys() - {"accept_number", "block"}), "pick_grid", "add_table", "cell"]
# Page 1, line by line: prose, a table, prose, and a table that goes on to page 2.
LINES = 12


class Sheet(Printed):
    """A document whose words are printed on a lattice, any rectangle of which can be read as a table."""

    def __init__(self, seed):
        self.random, names = random.Random(seed), count()
        # Figures repeat, as they do in real tables.
        lines = [
            [f"w{next(names)} x{next(names)}", *self.random.choices(["1", "10", "5 7", ""], k=2)] for _ in range(15)
        ]
        whole = document_of(cells_of(lines[:LINES]) + cells_of(lines[LINES:], page=2, first_row=LINES))
        super().__init__(whole)
        self.lines = lines
        self.alternatives = [[self.reading(), self.reading()], [self.reading()]]

    def document(self):
        def top(line):
            return 100 + CELL_HEIGHT * line

        def prose(start, end):
            text = " ".join(" ".join(map(" ".join, self.lines[start:end])).split())
            return Block("paragraph", text, Box(50, top(start), 350, top(end)), section="Part 1")

        crossing = cells_of(self.lines[9:LINES], top=top(9)) + cells_of(self.lines[LINES:], 2, first_row=3, header=0)
        document = document_of(cells_of(self.lines[2:7], top=top(2)), crossing)
        document.pages[0].blocks[1:2] = [prose(0, 2), document.pages[0].blocks[1], prose(7, 9)]
        for table, others in zip(document.tables, self.alternatives, strict=True):
            table.alternatives = others
        return document

    def reading(self):
        def edges(last, most):
            return sorted(self.random.sample(range(last + 1), self.random.randint(3, most)))

        cells = []
        columns = edges(3, 4)
        for row, (y0, y1) in enumerate(pairwise(edges(LINES, 6))):
            for col, (x0, x1) in enumerate(pairwise(columns)):
                box = Box(50 + CELL_WIDTH * x0, 100 + CELL_HEIGHT * y0, 50 + CELL_WIDTH * x1, 100 + CELL_HEIGHT * y1)
                cells.append(Cell(1, row, col, " ".join(w.text for w in self.words(1) if box.holds(w.box)), box))
        return Table(cells, "alignment", 0.4)

    def table(self, page, box):
        return self.reading()

    def edit(self, document):
        """Any edit, and the words that it types and deletes."""
        table, kind = self.random.choice(document.tables), self.random.choice(EDITS)
        cell = self.random.choice(table.cells)
        rows, cols = (
            self.random.randint(1, min(2, left)) for left in (table.n_rows - cell.row, table.n_cols - cell.col)
        )
        area, text = grid.Area(cell.row, cell.col, cell.row + rows, cell.col + cols), f"t{self.random.randrange(999)}"
        deleted = {
            "cell": [cell],
            "clear_cells": list(filter(area.meets, table.cells)),
            "delete_rows": [c for c in table.cells if area.top <= c.row and c.row + c.row_span <= area.bottom],
        }.get(kind, [])
        fields = {"table_id": table.table_id, "row": cell.row, "col": cell.col, "rows": rows, "cols": cols}
        fields |= {"kind": kind, "text": text, "unit": text, "candidate": self.random.randrange(2)}
        return fields, Counter([text] * (kind == "cell")), Counter(" ".join(c.text for c in deleted).split())


def words(document):
    return Counter(" ".join(page.text for page in document.pages).split())


def steps(sheet, document, made):
    """Each edit that was taken, once it has been made. One that is refused must change nothing."""
    for _ in range(STEPS):
        if not document.tables:
            return
        (edit, typed, deleted), before = sheet.edit(document), repr(document.pages)
        try:
            flagged = [table.table_id for table in document.tables]
            made.append(correct(document, source=sheet, earlier=made, flagged=flagged, **edit))
        except UsageError:
            assert repr(document.pages) == before
        else:
            yield made[-1], typed, deleted


@pytest.mark.parametrize("seed", SEEDS)
def test_every_word_stays_in_one_place_and_only_a_person_certifies_a_table(seed):
    sheet, made = Sheet(seed), []
    document = sheet.document()
    expected = words(document)
    for correction, typed, deleted in steps(sheet, document, made):
        expected = expected - deleted + typed
        assert words(document) == expected, correction.kind
        waiting = {finding.table_id for finding in document.findings if finding.check == "table_edited"}
        changed = {table.table_id for table in correction.patch.new.tables} or {correction.table_id}
        for table in document.tables:
            covered = sorted(position for cell in table.cells for position in grid.Area.of(cell).positions())
            assert covered == list(grid.Area(0, 0, table.n_rows, table.n_cols).positions())
            if table.table_id in changed:
                assert (table.table_id in waiting) == (correction.kind != "accept_table")
                assert not correction.patch.new.tables or (table.confidence == 1) == (correction.kind == "accept_table")

    again = sheet.document()
    stored = replay(again, [Correction.from_record(each.record()) for each in made])
    assert comparable(again) == comparable(document)
    for each in reversed(made):
        stored = undo(again, stored, each.correction_id)
    assert again == sheet.document()


@pytest.mark.parametrize("seed", SEEDS)
def test_an_edit_lands_on_the_cell_that_was_seen_or_is_refused(seed):
    sheet = Sheet(seed)
    document = sheet.document()
    for _ in steps(sheet, document, []):
        table = sheet.document().tables[0]
        seen = sheet.random.choice(table.cells)
        place = {"table_id": table.table_id, "row": seen.row, "col": seen.col, "digest": digest_of(table)}
        same = [c for t in document.tables for c in t.cells if (c.page, c.box, c.text) == (1, seen.box, seen.text)]
        try:
            made = correct(document, "cell", text="typed", page=1, box=seen.box, was=seen.text, **place)
        except UsageError as error:
            assert not same and "changed since you saw it" in str(error)
        else:
            assert [cell.text for cell in same] == ["typed"]
            undo(document, [made], made.correction_id)
        if document.tables and document.tables[0].table_id == table.table_id != "" and document.tables[0].n_rows != 5:
            with pytest.raises(UsageError, match="changed since you saw it"):
                correct(document, "merge_rows", rows=2, **place)
