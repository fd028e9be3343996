"""Random tables are drawn and read back, and random drawings must at least lose nothing."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import tables as t

from pdflake.core.frame import Frame
from pdflake.core.settings import Settings
from pdflake.core.types import Block, Box, Document, Drawing, Fill, Page, Rule, Word
from pdflake.engine.document.tables.joining import finish_tables
from pdflake.engine.evidence import PageEvidence
from pdflake.engine.tables.finding import find_tables

SEEDS = st.integers(0, 2**32)
NAMES = ["Timber", "Grain", "Steel", "Coal", "Salt", "Wool", "Copper", "Fruit", "Cement", "Paper", "Glass", "Tea"]


def amount(rng):
    return rng.choice(["{:,.2f}", "({:,.0f})", "{:.1f}%", "-{:,.1f}"]).format(rng.uniform(1, 10 ** rng.randint(1, 5)))


def merged_grid(rng):
    """The last row and the first column stay unmerged, so that every border shows somewhere."""
    n_rows, n_cols = rng.randint(2, 7), rng.randint(2, 6)
    cells, taken = [], set()
    for row in range(n_rows):
        for col in range(n_cols):
            if (row, col) in taken:
                continue
            down, across = (rng.choice([1, 1, 1, 2, 3]) if col and row + 1 < n_rows else 1 for _ in range(2))
            down, across = max(min(down, n_rows - 1 - row), 1), min(across, n_cols - col)
            if any((row, col + j) in taken for j in range(across)):
                across = 1
            taken |= {(row + i, col + j) for i in range(down) for j in range(across)}
            cells.append((row, col, down, across, rng.choice([amount(rng), *rng.sample(NAMES, 1)])))
    return cells


@given(SEEDS, st.sampled_from(["line", "thin", "dash", "box", "fill"]), st.booleans(), st.sampled_from([0, 90, 270]))
def test_a_ruled_grid_with_spans_is_read_back(seed, style, sides, rotation):
    cells = merged_grid(random.Random(seed))
    document, page = t.new_page()
    t.draw_ruled(page, cells, style=style, sides=sides)
    page.set_rotation(rotation)
    assert t.cells_of(t.only_table(document)) == cells


@given(SEEDS, st.booleans())
def test_an_unruled_grid_with_spanning_headings_is_read_back(seed, three_rules):
    rng = random.Random(seed)
    groups, size = rng.choice([(2, 2), (2, 3), (3, 2)])
    leaves = ["Tonnes", "Value", "Share"][:size] * groups
    body = [[name, *(amount(rng) for _ in leaves)] for name in rng.sample(NAMES, rng.randint(3, 10))]
    for row in body[1:]:
        row[rng.randint(1, len(leaves))] = rng.choice(["", "-", amount(rng)])
    document, page = t.new_page()
    t.put(page, 60, 120, t.PROSE)
    pitch = rng.randint(12, 20)
    right = t.draw_unruled(page, [["Cargo", *leaves], *body], first=70, width=65, pitch=pitch)
    ports = ["Northern ports", "Southern ports", "Eastern ports"][:groups]
    for index, port in enumerate(ports):
        x0, x1 = 130 + 65 * size * index + 28, 130 + 65 * size * (index + 1)
        t.put(page, (x0 + x1) / 2, 186, port, align="centre")
        if three_rules:
            t.rule(page, x0, 190, x1, 190)
    for y in (175, 203.5, 204 + pitch * len(body)) if three_rules else ():
        t.rule(page, 60, y, right, y)

    table = t.only_table(document)
    assert t.rows_of(table)[2:] == body
    header = [cell for cell in table.cells if cell.role == "header"]
    assert [(cell.text, cell.col_span) for cell in header if cell.col] == [
        *((port, size) for port in ports),
        *((leaf, 1) for leaf in leaves),
    ]


@settings(max_examples=15)
@given(SEEDS, st.booleans())
def test_a_table_is_whole_wherever_the_pages_break(seed, repeat):
    rng = random.Random(seed)
    header, body = ["Cargo", "Landed", "Shipped"], [[name, amount(rng), amount(rng)] for name in NAMES]
    cut = rng.randint(1, len(body) - 1)
    document, page = t.new_page()
    t.draw_ruled(page, t.unmerged([header, *body[:cut]]), top=760 - 26 * (cut + 1), width=160)
    t.draw_ruled(document.new_page(), t.unmerged([header] * repeat + body[cut:]), top=72, width=160)
    table = t.only_table(document)
    t.assert_tiles(table)
    assert t.rows_of(table) == [header, *body[:cut], *[header] * repeat, *body[cut:]]
    assert list(table.to_pandas()["Cargo"]) == NAMES


def scribble(rng):
    """Words and rules near the lines of a grid, with enough disorder to reach the odd corners."""
    xs, ys = sorted(rng.sample(range(60, 540, 6), 6)), sorted(rng.sample(range(80, 780, 4), 12))
    xs[0], xs[-1], ys[0], ys[-1] = 50, 545, 72, 785
    drawing, ruled = Drawing(), rng.choice([0, 0.3, 0.9])
    for level, places, others in ((True, ys, xs), (False, xs, ys)):
        for at in places:
            if rng.random() < ruled:
                drawing.rules.append(
                    Rule(level, at, *rng.choice([others[:: len(others) - 1], sorted(rng.sample(others, 2))]))
                )
    for _ in range(rng.choice([0, 5])):
        (x0, x1), (y0, y1) = sorted(rng.sample(xs, 2)), sorted(rng.sample(ys, 2))
        drawing.fills.append(Fill(Box(x0, y0, x1, y1), rng.choice([0xCCCCCC, 0x3366AA])))
    for y in range(74, 770, rng.choice([11, 14, 40])):
        for x in (x + rng.choice([2, 2, 2, 9, 30]) for x in xs[:-1] if rng.random() < 0.7):
            text = rng.choice([amount(rng), amount(rng), *rng.sample(NAMES, 1), "$", "of", "合计", "2019"])
            top = y + rng.choice([0, 0, 0, 0, 3])
            drawing.words.append(
                Word(text, Box(x, top, x + 5 * len(text), top + 9), size=9, angle=rng.choice([0] * 30 + [90]))
            )
    return drawing


@pytest.mark.parametrize("seed", range(40))
def test_any_drawing_gives_tables_that_tile_and_lose_no_character(seed):
    rng = random.Random(seed)
    document = Document("0" * 64, 3)
    printed, kept = [], []
    for number in (1, 2, 3):
        drawing = scribble(random.Random(seed + rng.choice([0, 0, 1000])))
        printed += [word.text for word in drawing.words]
        tables, rest = find_tables(drawing, PageEvidence(None, number, Frame(595, 842), Settings()))
        blocks = [Block("table", "", Box.around(cell.box for cell in table.cells), table=table) for table in tables]
        document.pages.append(Page(number, 595, 842, blocks=blocks))
        kept += [word.text for word in rest]
    finish_tables(document)
    for table in document.tables:
        t.assert_tiles(table)
        kept += [cell.text for cell in table.cells]
    assert sorted("".join("".join(kept).split())) == sorted("".join(printed))
