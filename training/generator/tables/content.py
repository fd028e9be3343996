"""Tables of results, statistics and words: a header tree over a stub and columns of values."""

from typing import NamedTuple

from training.generator.document import marked
from training.generator.tables import formulas, values
from training.generator.tables.model import Cell, Table
from training.generator.tables.values import Column
from training.generator.writer import Writer


class Habits(NamedTuple):
    """How often a family of tables does each thing."""

    most_columns: int
    most_rows: int
    heading_words: int
    grouped_columns: float
    grouped_rows: float
    sections: float
    words: float  # the share of columns that hold words
    prose: float
    compound: float


HABITS = {
    "paper": Habits(12, 22, 3, 0.4, 0.33, 0.12, 0.12, 0.02, 0.25),
    "journal": Habits(9, 38, 6, 0.35, 0.2, 0.38, 0.14, 0.04, 0.7),
    "office": Habits(8, 28, 5, 0.2, 0.15, 0.15, 0.3, 0.1, 0.02),
    "government": Habits(12, 55, 7, 0.65, 0.05, 0.45, 0.02, 0.0, 0.0),
    "chinese": Habits(9, 28, 5, 0.35, 0.18, 0.15, 0.2, 0.07, 0.0),
    "annual": Habits(16, 24, 6, 0.4, 0.12, 0.1, 0.15, 0.1, 0.0),
    "forecast": Habits(6, 30, 1, 0.03, 0.0, 0.3, 0.0, 0.0, 0.0),
    "words": Habits(6, 16, 3, 0.06, 0.2, 0.12, 0.5, 0.45, 0.1),
}


def data_table(writer: Writer, family: str, room: float) -> Table:
    """A table for about `room` ems of width."""
    dice, habits = writer.dice, HABITS[family]
    most = max(2, min(habits.most_columns, int(room / (2.8 if family == "annual" else 4.2))))
    grouped = dice.chance(habits.grouped_rows)
    stub = [values.labels(writer, family) for _ in range(1 + grouped + (grouped and dice.chance(0.12)))]
    if writer.formulas and dice.chance(0.2):
        stub[-1] = Column("label", formulas.names(writer))
    elif family == "paper" and dice.chance(0.1):
        stub[-1] = values.numbers(writer, 0)._replace(kind="label")
    groups = _column_groups(writer, habits, dice.randint(1 if dice.chance(0.3) else 2, most))
    columns = stub + [column for group in groups for column in group]
    table = Table(family, [column.kind for column in columns])
    if not dice.chance(0.06):
        _add_header(writer, table, len(stub), groups)
    count = dice.few(1, 3) if dice.chance(0.4 if family == "annual" else 0.07) else dice.few(3, habits.most_rows)
    if grouped:
        _add_spanned_groups(writer, table, columns, len(stub), count)
    elif dice.chance(habits.sections):
        _add_sections(writer, table, columns, count)
    else:
        _add_rows(writer, table, columns, max(count, 2 - len(table.rows)))
    if table.header_rows == 1 and dice.chance(0.05):  # a second part, under headings of its own
        table.row_groups |= {len(table.rows), len(table.rows) + 1}
        table.add_row("section", [writer.label(1, 2) for _ in columns])
        _add_rows(writer, table, columns, dice.few(1, 6))
    if "number" in table.columns and dice.chance(0.2):
        _add_total(writer, table, columns, len(stub))
    _untidy(writer, table)
    return table


def _column(writer: Writer, habits: Habits) -> Column:
    roll = writer.dice.random()
    if roll < habits.prose:
        return values.prose(writer)
    return values.words(writer) if roll < habits.prose + habits.words else _numbers(writer, habits)


def _numbers(writer: Writer, habits: Habits) -> Column:
    if habits is HABITS["annual"] and writer.dice.chance(0.8):
        amount = values.number(writer, writer.dice.randint(6, 10), 2)
        return Column("number", lambda: writer.dice.pick("", "", "", "", "-") + amount())
    return (
        formulas.column(writer)
        if writer.formulas and writer.dice.chance(0.2)
        else values.numbers(writer, habits.compound)
    )


def _column_groups(writer: Writer, habits: Habits, count: int) -> list[list[Column]]:
    dice = writer.dice
    alike = _numbers(writer, habits) if habits.prose < 0.3 and dice.chance(0.5) else None
    if count < 2 or not dice.chance(habits.grouped_columns):
        return [[alike if alike and dice.chance(0.9) else _column(writer, habits)] for _ in range(count)]
    size, uneven = min(dice.few(2, 5), count), dice.chance(0.3)
    pattern = [alike or _numbers(writer, habits) for _ in range(size)]
    groups = [pattern[: dice.randint(1, size)] if uneven and at else pattern for at in range(max(1, count // size))]
    before = [[_column(writer, habits)] for _ in range(dice.pick(0, 0, 0, 1, 1, 2))]
    return before + groups + [[_column(writer, habits)] for _ in range(dice.pick(0, 0, 1))]


def _add_header(writer: Writer, table: Table, stub: int, groups: list[list[Column]]) -> None:
    dice, longest = writer.dice, writer.dice.randint(1, HABITS[table.family].heading_words)
    leaf, parent = values.headings(writer, longest), values.headings(writer, longest + 1)
    leaf, parent = (formulas.names(writer) if writer.formulas and dice.chance(0.2) else own for own in (leaf, parent))
    if dice.chance(0.06):  # a title across the whole table
        table.add_row("header", [writer.label(1, 6), *[None] * (len(table.columns) - 1)])[0].col_span = len(
            table.columns
        )
    top = len(table.rows)
    crowned = top + int(len(groups) > 1 and dice.chance(0.12))
    depth = 1 + any(len(group) > 1 for group in groups) + crowned
    table.rows += ["header"] * (depth - top)
    lone = dice.pick("span", "span", "span", "bottom", "top")

    def alone(col: int, text: str, first: int) -> None:
        if lone == "span":
            table.cells.append(Cell(first, col, text, row_span=depth - first))
        else:
            at = depth - 1 if lone == "bottom" else first
            table.cells += [Cell(row, col, text if row == at else "") for row in range(first, depth)]

    cornerless = dice.chance(0.22)
    for col in range(stub):
        alone(col, "" if cornerless else writer.label(1, 2), top)
    if crowned > top:
        table.cells.append(Cell(top, stub, writer.label(1, 6), col_span=len(table.columns) - stub))
    col, repeated = stub, [leaf() for _ in range(5)] if dice.chance(0.8) else None
    table.col_groups.add(stub)
    for group in groups:
        if len(group) == 1:
            alone(col, leaf(), crowned)
        else:
            table.col_groups |= {col, col + len(group)}
            table.cells.append(Cell(crowned, col, parent(), col_span=len(group)))
            table.cells += [Cell(depth - 1, col + at, repeated[at] if repeated else leaf()) for at in range(len(group))]
        col += len(group)
    if dice.chance(0.05):
        table.add_row("header", [""] * stub + [f"({at})" for at in range(1, col - stub + 1)])


def _add_rows(writer: Writer, table: Table, columns: list[Column], count: int, skip: int = 0) -> list[list[Cell]]:
    every, rows = writer.dice.pick(0, 0, 3, 4, 5), []
    for at in range(count):
        if every and at and at % every == 0 and count > 5:
            table.row_groups.add(len(table.rows))
        rows.append(table.add_row("body", [None] * skip + [column.value() for column in columns[skip:]]))
    return rows


def _add_spanned_groups(writer: Writer, table: Table, columns: list[Column], stub: int, count: int) -> None:
    """Groups of rows that share a label on their left."""
    dice, size = writer.dice, writer.dice.few(2, 6)
    even, spanning = dice.chance(0.55), dice.chance(0.85)
    stacked = spanning and dice.chance(0.35)
    shared = len(columns) > stub + 1 and dice.chance(0.2)
    names = [columns[stub - 1].value() for _ in range(size)] if even else None
    for _ in range(max(2, count // size)):
        first, length = len(table.rows), size if even else dice.few(1, 6)
        halves = stub == 3 and dice.chance(0.7)
        for at in range(length * (1 + halves)):
            texts: list[str | None] = [column.value() for column in columns]
            texts[stub - 1] = names[at % length] if names else texts[stub - 1]
            if stacked and length > 1:
                texts[0] = f"{texts[0]}\n{dice.pick(writer.label(1, 2), f'({writer.label(1, 2)})', writer.acronym())}"
            spans = {0: length * (1 + halves)} | ({1: length} if stub == 3 else {})
            spans |= {len(columns) - 1: length} if shared else {}
            for col, span in spans.items():
                if at % span:
                    texts[col] = None if spanning else ""
            for cell in table.add_row("body", texts):
                cell.row_span = spans.get(cell.col, 1) if spanning else 1
        table.row_groups.add(first)


def _add_sections(writer: Writer, table: Table, columns: list[Column], count: int) -> None:
    """Groups of rows under a row that names them."""
    dice = writer.dice
    spanning = dice.chance(0.9 if table.family == "paper" else 0.5)
    indent = dice.pick(0, 0, 0.5, 1, 1, 1.5, 2)
    tested = not spanning and len(columns) > 2 and dice.chance(0.5)
    test, test_place = values.p_value(writer), dice.pick("section", "section", "first", "span")
    mixed, end = dice.chance(0.4), len(table.rows) + max(count, 5)
    while len(table.rows) < end:
        if mixed and dice.chance(0.35):
            table.row_groups.add(len(table.rows))
            _add_rows(writer, table, columns, dice.few(1, 2))
            continue
        table.add_section(writer.label(1, 7 if spanning else 4) + dice.pick("", "", "", ", n (%)"), spanning=spanning)
        last_of_section = table.cells[-1]
        rows = _add_rows(writer, table, columns, dice.few(2, 7))
        for row in rows:
            row[0].indent = indent
            row[-1].text = "" if tested else row[-1].text
        if tested:
            (last_of_section if test_place == "section" else rows[0][-1]).text = test()
        if tested and test_place == "span":
            rows[0][-1].row_span = len(rows)
            for row in rows[1:]:
                table.cells.remove(row[-1])


def _add_total(writer: Writer, table: Table, columns: list[Column], stub: int) -> None:
    texts: list[str | None] = [column.value() if column.kind == "number" else "" for column in columns]
    texts[:stub] = [writer.dice.choice(writer.words.totals), *[None] * (stub - 1)]
    table.add_row("total", texts)[0].col_span = stub


def _untidy(writer: Writer, table: Table) -> None:
    """Missing values, marked best values, and values that span columns."""
    dice = writer.dice
    missing, blank = dice.pick(0, 0, 0, 0.04, 0.1, 0.25, 0.5), dice.pick("", "", "", "-", "–", "—", "NA", "n/a")
    best, joins = dice.pick(0, 0.12) if table.family == "paper" else dice.pick(0, 0, 0, 0.05), dice.chance(0.1)
    if table.family == "annual":
        missing, blank = dice.pick(0, 0, 0.2, 0.5, 0.8), dice.pick("", "", "", "", "--", "0.00")
    for cell in table.cells if writer.language == "zh" and dice.chance(0.4) else ():
        if len(cell.text) == 2 and not cell.text.isascii() and not cell.col:
            cell.text = ("\u3000" * dice.randint(1, 4)).join(cell.text)
    for row in table.by_row():
        body = [cell for cell in row if table.rows[cell.row] == "body" and table.columns[cell.col] != "label"]
        for cell in body:
            if dice.chance(missing):
                cell.text = blank
            elif cell.text and not {"⟦", "\n"} & set(cell.text) and len(cell.text) < 16 and dice.chance(best):
                cell.text = marked(dice.pick("b", "b", "u"), cell.text)
        if joins and len(body) > 1 and dice.chance(0.25):
            start = dice.randrange(len(body) - 1)
            run = body[start : start + dice.pick(2, 2, 3, 4, len(body))]
            if all(cell.row_span == 1 for cell in run) and run[-1].col - run[0].col == len(run) - 1:
                run[0].col_span, run[0].text = len(run), dice.pick(run[0].text, writer.label(1, 4))
                table.cells = [cell for cell in table.cells if cell not in run[1:]]


def stack_table(writer: Writer, _: float) -> Table:
    """One column of short entries, which only its rules make a table."""
    table, entry = Table("stack", ["label"]), values.labels(writer, "office").value
    table.add_row("header", [writer.label(1, 4)])
    for _row in range(writer.dice.randint(4, 10)):
        table.add_row("body", [entry()])
    return table


def passages_table(writer: Writer, room: float) -> Table:
    """Two or three columns of lists or paragraphs, in a few tall rows."""
    dice = writer.dice
    count, bullet = 2 + (room > 50 and dice.chance(0.25)), dice.pick("• ", "• ", "– ", "")

    def listed() -> str:
        return "\n".join(bullet + writer.label(2, 12) for _ in range(dice.randint(2, 6)))

    table, passage = Table("passages", ["prose"] * count), dice.pick(listed, lambda: writer.prose(1, 3))
    first = dice.pick(passage, lambda: writer.label(1, 5))
    table.add_row("header", [writer.label(1, 3) for _ in range(count)])
    for _ in range(dice.few(1, 6)):
        table.add_row("body", [first(), *(passage() for _ in range(count - 1))])
    return table


def key_value_table(writer: Writer, room: float) -> Table:
    dice = writer.dice
    pairs = 2 if room > 40 and dice.chance(0.25) else 1
    long, colon = pairs == 1 and dice.chance(0.4), dice.pick("", "", "", writer.colon)
    table = Table("key-value", ["label", "prose" if long else "word"] * pairs)
    if dice.chance(0.35):
        table.add_row("header", [writer.label(1, 2) for _ in table.columns])
    elif dice.chance(0.2):
        table.add_row("header", [writer.label(2, 5), *[None] * (2 * pairs - 1)])[0].col_span = 2 * pairs
    makers = [values.words, values.numbers, values.numbers] + [values.prose] * (5 if long else 0)
    for _ in range(dice.few(3, 16)):
        texts = [(writer.label(1, 4) + colon, dice.choice(makers)(writer).value()) for _ in range(pairs)]
        table.add_row("body", [text for pair in texts for text in pair])
    return table
