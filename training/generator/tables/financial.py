"""Financial statements, invoices and bank ledgers."""

from training.generator.document import marked
from training.generator.tables import values
from training.generator.tables.model import Cell, Line, Table
from training.generator.writer import Writer

# Ems that a closing bracket or a per cent sign takes, and by which other numbers stop short of it.
BRACKET = 0.33


def statement(writer: Writer, room: float) -> Table:
    dice = writer.dice
    if room > 45 and dice.chance(0.12):
        return _equity(writer)
    size = dice.pick(1, 2, 2, 2, 2, 3, 3, 4, 5, 6, 7)
    size = max(1, min(size, int(room / 7) - 1))
    groups = dice.pick(2, 2, 2, 3, 4) if size <= 4 and dice.chance(0.5) else 1
    groups = max(1, min(groups, int((room - 14) / 5 / size)))
    noted = dice.chance(0.08)
    table = Table("statement", ["label"] + ["word"] * noted + ["number"] * size * groups)
    if not dice.chance(0.06):
        _add_periods(writer, table, size, groups)
    body = _StatementBody(writer, table, size)
    body.write(dice.pick(dice.few(1, 9), dice.few(3, 14), dice.randint(14, 48)))
    if table.header_rows and len(table.rows) < 20 and dice.chance(0.1):  # the year before, under its own date
        table.row_groups.add(len(table.rows))
        texts: list[str | None] = [*[""] * (1 + noted), writer.date(0), *[None] * (size * groups - 1)]
        dated = table.add_row("section", texts)[-1]
        dated.col_span, dated.bold, dated.bottom = size * groups, True, body.single
        body.write(dice.few(2, 9))
    return table


def _equity(writer: Writer) -> Table:
    """Many columns in small type, most of their cells empty, and labels that wrap in the little room that is left."""
    dice = writer.dice
    sizes = [2] * dice.few(1, 5) + [1] * dice.randint(3, 6)
    table = Table("statement", ["label"] + ["number"] * sum(sizes))
    if dice.chance(0.5):
        period = f"{writer.title(2, 3, 'title')} {writer.date(0)}"
        table.add_row("header", ["", period, *[None] * (sum(sizes) - 1)])[1].col_span = sum(sizes)
    parents = [text for size in sizes for text in ([writer.title(2, 3, "title"), None] if size > 1 else [""])]
    for cell in table.add_row("header", ["", *parents]):
        cell.col_span = 1 + bool(cell.text)
    pair = [writer.label(1, 1), writer.label(1, 1)]
    leaves = [text for size in sizes for text in (pair if size > 1 else [writer.title(1, 5, "title")])]
    table.add_row("header", ["", *leaves])
    body = _StatementBody(writer, table, sum(sizes))
    body.missing, body.percent, body.longest = dice.pick(0.4, 0.6, 0.7), "", dice.pick(6, 12, 16)
    body.write(dice.randint(5, 24))
    return table


def _add_periods(writer: Writer, table: Table, size: int, groups: int) -> None:
    dice, year, stub = writer.dice, writer.year(), len(table.columns) - size * groups
    day = f"{dice.choice(writer.words.months)} {dice.randint(28, 31)},"
    dated = dice.pick("{y}", "{y}", "{y}", day + " {y}", day + "\n{y}")
    named = size > 3 or dice.chance(0.2)
    leaves = [writer.title(1, 6, "title") if named else dated.format(y=year - at) for at in range(size)]
    if size > 2 and not named and dice.chance(0.6):
        leaves[-1] = dice.pick("% Change", "Change", "$ Change") if writer.language == "en" else writer.label(1, 2)
    if groups > 1 and dice.chance(0.25):
        crowns = 2 if groups == 4 else 1
        span = size * groups // crowns
        crown: list[str | None] = [writer.title(2, 6), *[None] * (span - 1)]
        for cell in table.add_row("header", [""] * stub + crown * crowns)[stub:]:
            cell.col_span = span
    for _ in range((size > 1 and (groups > 1 or dice.chance(0.55))) + (size > 1 and dice.chance(0.08))):
        period = writer.title(2, 3, "title") + dice.pick(f" {day}", f"\n{day}", "", f" {day} {year}")
        texts: list[str | None] = [""] * stub
        for cell in table.add_row("header", texts + [period, *[None] * (size - 1)] * groups)[stub:]:
            cell.col_span = size
    corner = dice.pick("", "", "", dice.choice(writer.words.units), writer.label())
    table.add_row("header", [corner] + [writer.label(1, 1)] * (stub - 1) + leaves * groups)
    if dice.chance(0.1):
        texts = [""] * stub + [dice.choice(writer.words.units)] + [None] * (size * groups - 1)
        table.add_row("header", texts)[-1].col_span = size * groups


class _StatementBody:
    def __init__(self, writer: Writer, table: Table, size: int) -> None:
        dice = writer.dice
        self.writer, self.table, self.size = writer, table, size
        self.amount = values.number(writer, dice.pick(3, 4, 4, 5, 6, 7), dice.pick(0, 0, 0, 1))
        self.ratio = values.number(writer, 2, dice.pick(0, 1))
        self.sign = dice.pick("$", "$", "$", "$", "€", "") if writer.language == "en" else ""
        self.detached, self.bracket = dice.chance(0.85), dice.pick(")", ")", ")", "\xa0)")
        self.percent = dice.pick("%", "\xa0%") if size > 2 and dice.chance(0.4) else ""
        self.missing, self.blank = dice.pick(0.02, 0.08, 0.4), dice.pick("—", "—", "–", "-", "")
        self.step, self.longest = dice.pick(0, 0.6, 1, 1, 1.5, 2), dice.pick(4, 6, 9, 16)
        self.leaders, self.bold_totals = dice.chance(0.15), dice.chance(0.4)
        self.single = Line(dice.pick(0.5, 0.75, 1), trimmed=True) if dice.chance(0.92) else None
        self.case, self.noted = dice.pick("sentence", "sentence", "sentence", "title"), dice.pick(0, 0, 0.1, 0.4)
        self.signs_all = dice.chance(0.1)
        self.tab = "\xa0" * dice.randint(2, 7) * dice.chance(0.12)  # after the number or letter that starts each label

    def write(self, count: int) -> None:
        dice, table = self.writer.dice, self.table
        end, sectioned, spanning = len(table.rows) + count, count > 6 and dice.chance(0.8), dice.chance(0.2)
        bold, case = dice.chance(0.5), dice.pick("sentence", "sentence", "title", "upper")
        colon = dice.pick("", self.writer.colon, self.writer.colon)
        while len(table.rows) < end:
            depth = dice.pick(0, 1, 1, 1, 2) if sectioned else 0
            if sectioned and "total" in table.rows and dice.chance(0.15):  # a line with no amount, that heads nothing
                table.add_section(f"{self.writer.title(2, 4, self.case)} ({self.writer.label(1, 1)} 9)", spanning=False)
            for level in range(depth):
                number = f"({len(table.row_groups) + 1})" if level else dice.pick("I.", "II.", "A.", "1.")
                title = self._numbered(number, self.writer.title(1, self.longest, case))
                cell = table.add_section(title + colon, spanning=spanning)
                cell.bold, cell.indent = bold and not level, level * self.step
            for at in range(min(count, dice.few(1, 9))):
                label = self._numbered(f"({chr(ord('a') + at)})", self._label())
                self._row("body", label, depth, signed=self.signs_all or "body" not in table.rows)
            last = len(table.rows) + 1 >= end
            if dice.chance(0.75):
                self._total(dice.pick(0, depth, depth + 1), final=last or dice.chance(0.2))

    def _numbered(self, number: str, label: str) -> str:
        return number + self.tab + label if self.tab else label

    def _label(self) -> str:
        writer, dice = self.writer, self.writer.dice
        label = writer.title(1, self.longest, self.case)
        if dice.chance(0.12):
            endings = [f" {writer.date(0)}", f" (${self.ratio()} {writer.phrase(2)})", f" ({writer.label(1, 1)} 4)"]
            label += dice.choice(
                [*endings, f", {writer.phrase(2)} ${self.amount()} {writer.phrase(1)} ${self.amount()}"]
            )
        return label + (dice.pick("", " ") + marked("^", f"({dice.choice('123ab')})")) * dice.chance(self.noted)

    def _total(self, depth: int, *, final: bool) -> None:
        dice, writer = self.writer.dice, self.writer
        label = (
            "" if dice.chance(0.08) else dice.choice(writer.words.totals) + writer.space + writer.phrase(dice.few(0, 6))
        )
        cells = self._row("total", label.strip(), depth, signed=final)
        under = Line(2.2, "double", trimmed=True) if final and dice.chance(0.8) else dice.pick(self.single, None)
        for cell in cells:
            cell.bold = self.bold_totals
            if self.table.columns[cell.col] == "number":
                cell.top, cell.bottom = self.single, under

    def _row(self, kind: str, label: str, depth: int, *, signed: bool) -> list[Cell]:
        dice, table = self.writer.dice, self.table
        cells = table.add_row(kind, [label] + [""] * (len(table.columns) - 1))
        cells[0].indent, cells[0].leader = depth * self.step, self.leaders and bool(label)
        negative, stub = dice.pick(0, 0, 0.3, 0.9), len(cells) - table.columns.count("number")
        if stub > 1 and dice.chance(0.35):
            cells[1].text = str(dice.randint(2, 30))
        for at, cell in enumerate(cells[stub:], 1):
            is_ratio = self.percent and at % self.size == 0
            text = self.ratio() if is_ratio else self.amount()
            if dice.chance(self.missing):
                cell.text, cell.inset = self.blank, BRACKET
            elif dice.chance(negative):
                cell.text = f"({text}{self.bracket}"
            else:
                cell.text, cell.inset = text, BRACKET
            if is_ratio and cell.text:
                cell.text += self.percent
            elif signed and cell.text and self.detached:
                cell.prefix = self.sign
            elif signed and cell.text:
                cell.text = self.sign + cell.text
        return cells


def invoice(writer: Writer, room: float) -> Table:
    """Items whose descriptions may take several lines, and the sums under them."""
    dice, counter = writer.dice, iter(range(1, 999))
    amount, form = values.number(writer, dice.pick(2, 3, 4), 2), dice.pick("{}", "{}", "${}", "$ {}", "{} €", "€ {}")
    extra, unit = dice.pick(0, 0.3, 0.6, 0.7, 1), dice.pick("", "", ".00", " " + writer.phrase(1))

    def description() -> str:
        more = [
            dice.pick(writer.label(2, 8), writer.label(1, 3), f"{writer.label(1, 1)}: {writer.identifier()}")
            for _ in range(2)
        ]
        return "\n".join([writer.label(1, 6), *more[: dice.few(1, 2) if dice.chance(extra) else 0]])

    money = values.Column("number", lambda: form.format(amount()))
    optional = [
        (0.35, values.Column("word", lambda: str(next(counter)))),
        (0.3, values.Column("word", writer.identifier)),
        (1, values.Column("prose", description)),
        (0.9, values.Column("number", lambda: f"{dice.few(1, 40)}{unit}")),
        (0.25, values.words(writer)),
        (0.9, money),
        (0.4, values.Column("number", lambda: dice.pick("20%", "7 %", "0%", "19%"))),
        (0.3 if room > 45 else 0, money),
        (1, money),
    ]
    columns = [column for chance, column in optional if dice.chance(chance)]
    table = Table("invoice", [column.kind for column in columns])
    case = dice.pick("title", "upper", "sentence")
    table.add_row("header", [writer.title(1, 2, case) for _ in columns])
    for _ in range(dice.few(1, 16)):
        table.add_row("body", [column.value() for column in columns])
    start = dice.pick(0, len(columns) - 2, len(columns) - 2, max(0, len(columns) - 3))
    for _ in range(dice.pick(0, 1, 1, 3, 3, 4)):
        label = dice.pick(dice.choice(writer.words.totals), writer.label(1, 2)) + dice.pick("", writer.colon)
        texts: list[str | None] = [*[""] * start, label, *[None] * (len(columns) - 2 - start), money.value()]
        table.add_row("total", texts)[start].col_span = len(columns) - 1 - start
    return table


def ledger(writer: Writer, room: float) -> Table:
    """Dated entries with an amount in one of two columns."""
    dice = writer.dice
    amount, form, dates = values.number(writer, 4, 2), dice.randint(2, 5), 1 + (room > 45 and dice.chance(0.25))
    table = Table("ledger", ["word"] * dates + ["prose"] + ["number"] * 3)
    table.add_row("header", [writer.title(1, 2, "title") for _ in table.columns])
    case, lines, dated = dice.pick("upper", "title", "sentence"), dice.pick(1, 2, 3, 4), dice.pick(1, 1, 0.6)
    balanced, side = dice.pick(1, 1, 0.4), dice.pick("", "", " CR", " Dr")
    if dice.chance(0.5):
        table.add_row("body", [""] * dates + [writer.label(2, 3), "", "", amount() + side])
    for _ in range(dice.few(4, 32)):
        more = [dice.pick(writer.identifier(), writer.title(1, 5, case)) for _ in range(dice.randrange(lines))]
        moved = [amount(), ""] if dice.chance(0.7) else ["", amount()]
        when = [writer.date(form) if dice.chance(dated) else ""] * dates
        balance = amount() + side if dice.chance(balanced) else ""
        table.add_row("body", [*when, "\n".join([writer.title(2, 6, case), *more]), *moved, balance])
    return table
