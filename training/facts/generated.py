"""Generated documents in English, Chinese and Russian whose numbers are labelled.

Tagged filings are all American, and only their accounts are tagged. These add other conventions, tables that are not
of money, and pages that leave a field unsettled.
"""

import random
from dataclasses import replace
from itertools import groupby

from pdflake.core.types import Block, Box, Cell, Document, Page, Table
from pdflake.engine.facts.fields.kinds import MONEY, OTHER, PERCENT, PRICE, SHARES
from pdflake.engine.facts.fields.period import INSTANT
from pdflake.engine.facts.fiscal_calendar import month_end
from pdflake.engine.facts.values import read_values
from training.facts import generated_tables as sorts
from training.facts.generated_tables import Axis, Sketch
from training.facts.house_style import HouseStyle
from training.facts.truth import Labelled, Truth

NOWHERE = Box(0, 0, 1, 1)
# Each sort of table, and how often a report and a plain document have it.
SORTS = {
    sorts.by_period: (12, 0), sorts.movements_across: (2, 0), sorts.movements_down: (2, 0), sorts.undated: (3, 0),
    sorts.maturities: (1, 0), sorts.foreign_currency: (0.8, 0), sorts.counts: (4, 3), sorts.shareholders: (1.2, 0),
    sorts.by_blocks: (1.5, 0), sorts.vintages: (0.8, 0), sorts.acquisition: (0.7, 0),
    sorts.schedule: (0.6, 0), sorts.per_share: (1, 0), sorts.unsettled_period: (1, 0), sorts.bill: (0, 2),
    sorts.lost_header: (1.5, 0), sorts.measurements: (0.3, 4),
}  # fmt: skip


def generate(seed: str) -> Labelled:
    style = HouseStyle(random.Random(seed))
    front = [style.fill("year_cover" if style.months == 12 else "interim_cover")] * style.has_cover + style.words[
        "prose"
    ]
    front += [style.fill("standing", scale=style.scale)] * style.has_standing
    front += [style.fill("declares")] * (style.genre == "filing" and style.chance(0.6))
    pages = [[Block("paragraph", text, NOWHERE) for text in front]]
    labelled = Labelled(seed, Document(seed, 0), [])
    count = style.dice.choice([5, 8, 12, 16, 32, 32]) if style.genre == "filing" else style.dice.choice([1, 1, 2, 2, 3])
    amounts: dict[object, float] = {}
    statement: Sketch | None = None
    for number, sort in enumerate(
        style.dice.choices(list(SORTS), [each[style.genre == "plain"] for each in SORTS.values()], k=count)
    ):
        # What a part of a filing declares ends with that part.
        if is_past := style.has_standing and number == count - 1 and "scope_end" in style.words and style.chance(0.4):
            pages.append([Block("heading", style.pick("scope_end"), NOWHERE)])
        is_covered = count > 3 or (style.has_standing and not is_past)
        sketch = sort(style)
        # A note that repeats some figures of the statement before it has that statement's scale.
        if statement and style.chance(0.7 if count < 4 else 0.2):
            sketch, is_covered = (
                replace(statement, rows=statement.rows[: style.dice.randint(2, 4)], is_repeat=True),
                True,
            )
        writer = TableWriter(style, sketch, amounts, is_covered=is_covered)
        is_plain = sort is sorts.by_period and len(sketch.columns) < 3
        statement = sketch if is_plain and writer.states_usual_scale else None
        table = writer.table(number + 2)
        texts = [style.pick("prose")] * style.chance(0.5) + writer.lead
        pages.append([Block(style.dice.choice(["heading", "paragraph"]), text, NOWHERE) for text in texts])
        pages[-1].append(Block("table", "", NOWHERE, table=table))
        labelled.document.tables.append(table)
        labelled.truths += writer.truths
    labelled.document.pages = [Page(number, 595, 842, blocks=blocks) for number, blocks in enumerate(pages, 1)]
    labelled.document.page_count = len(pages)
    read_values(labelled.document)
    return labelled


class TableWriter:
    """`amounts` has the document's figures so far, so that one which is printed twice is the same."""

    def __init__(self, style: HouseStyle, sketch: Sketch, amounts: dict[object, float], *, is_covered: bool) -> None:
        self._style, self._sketch = style, sketch
        self._signs_prices = style.chance(0.6)
        self._are_few = sketch.kind == SHARES  # whether shares, if counted in ones, may be few
        self.truths: list[tuple[Cell, Truth]] = []
        self.lead, self._columns, self._corner = (
            list(sketch.lead),
            sketch.columns,
            sketch.corner or style.pick("corner"),
        )
        is_money = sketch.kind == MONEY and not sketch.is_whole
        is_stated = is_money and not sketch.is_repeat and style.chance(style.states_units)
        self._scale = style.scale if is_money else 1
        if is_stated and style.chance(0.12):
            self._scale = style.any_scale()
        self._size = style.size - style.dice.uniform(0, 3) if is_money else style.dice.uniform(5, 8)
        self._size = max(self._size, len(str(self._scale)) + 0.5)
        self._share_scale = 1 if sketch.kind == SHARES else style.dice.choice([1, style.scale])
        # In a page or two, another table's unit line says little of this one.
        self._is_settled = is_stated or not is_money or is_covered or self._size > 8 > self._scale
        self._amounts = amounts if self._is_settled else {}
        self.states_usual_scale = is_stated and self._scale == style.scale
        if is_stated:
            self._state_units()

    def _state_units(self) -> None:
        style, scale = self._style, self._scale
        if style.unit_place == "column" and (units := style.words["column_units"].get(str(scale))):
            units = units.format(sign=style.sign)
            self._columns = [
                each if each.kind else each._replace(text=f"{each.text} {units}") for each in self._columns
            ]
            return
        line = style.fill("unit_lines", scale=scale)
        if style.language == "en":
            is_money_alone = line.startswith(f"({style.sign}") or " of " in line
            stated = 1000 if "shares in" in line else 1 if "except share" in line else scale
            self._are_few = stated == 1
            self._share_scale = self._share_scale if is_money_alone and stated == scale else stated
        if style.unit_place == "corner":
            self._corner = line
        elif style.unit_place == "title" and self.lead and line.startswith("("):
            self.lead[-1] += f" {line}"
        else:
            self.lead.append(line)

    def table(self, page: int) -> Table:
        cells, row = [], 0
        if any(column.group for column in self._columns):
            cells.append(Cell(page, 0, 0, "", NOWHERE, role="header"))
            is_span_missed = self._style.chance(0.1)  # a centred heading is then read over one column alone
            for group, members in groupby(self._columns, lambda column: column.group):
                start, count = cells[-1].col + cells[-1].col_span, len(list(members))
                texts = [group * (at == (count - 1) // 2) for at in range(count)] if is_span_missed else [group]
                span = count // len(texts)
                cells += [
                    Cell(page, 0, col, text, NOWHERE, col_span=span, role="header")
                    for col, text in enumerate(texts, start)
                ]
            row = 1
        texts = [self._corner, *(column.text for column in self._columns)]
        cells += [Cell(page, row, col, text, NOWHERE, role="header") for col, text in enumerate(texts)]
        sums = [0.0] * len(texts)
        for at, line in enumerate(self._sketch.rows):
            label = line.text
            if line.sort == "own_scale":
                label += f" ({self._style.fill('unit_lines', scale=self._own_scale()).strip('()').rpartition('：')[2]})"
            cells.append(Cell(page, row + 1 + at, 0, label.strip(), NOWHERE, indent=label.startswith(" ")))
            if line.sort == "heading":
                cells[-1].col_span = len(texts)
                continue
            for col, column in enumerate(self._columns, 1):
                truth = self._truth(line, column)
                value, decimals = self._value(line, column, truth, sums[col])
                value = sums[col] if line.sort == "total" and "ratio" not in column.sort else round(value, decimals)
                sums[col] += value
                text = self._printed(
                    value, decimals, truth.kind, f"{line.sort} {column.sort}", is_first=sums[col] == value
                )
                cells.append(Cell(page, row + 1 + at, col, text, NOWHERE))
                self.truths.append((cells[-1], truth))
        return Table(cells, "rules", 1.0)

    def _own_scale(self) -> int:
        return next(int(scale) for scale in self._style.words["scales"] if int(scale) != self._scale)

    def _truth(self, line: Axis, column: Axis) -> Truth:
        sketch = self._sketch
        kind = column.kind or line.kind or sketch.kind
        scale = {MONEY: self._scale * self._is_settled, SHARES: self._share_scale, OTHER: 0}.get(kind, 1)
        scale = self._own_scale() if line.sort == "own_scale" and kind == MONEY else scale
        scale = 1 if line.sort == "whole" and kind == SHARES else scale
        end, months = next(((each.end, each.months) for each in (line, column, sketch) if each.end), (None, 0))
        if end and (edges := {line.sort, column.sort} & {"opening", "closing"}):
            end, months = month_end(end.year, end.month - months * ("opening" in edges)), INSTANT
        if "comparison" in column.sort or column.sort == "code":
            end = None
        return Truth(kind, len(str(scale)) if scale else 0, end.toordinal() if end else 0, months if end else 0)

    def _value(self, line: Axis, column: Axis, truth: Truth, so_far: float) -> tuple[float, int]:
        style, dice, sort = self._style, self._style.dice, f"{line.sort} {column.sort}"
        if "code" in sort:
            return dice.randint(1, 40), 0
        if "cents" in sort:
            return 10 ** dice.uniform(0, 3.7), 2
        if truth.kind == PERCENT:
            parts = [each for each in self._sketch.rows if each.sort != "total"]
            is_last = line is parts[-1] and len(parts) < len(self._sketch.rows) and so_far < 100
            value = 100 - so_far if is_last else dice.uniform(0, min(45, 130 / len(parts)))
            return value, 2 if style.language == "zh" else style.rounding
        if truth.kind == PRICE:
            if "coins" in sort and style.language == "en":
                return dice.uniform(1, 90), 1
            if column.kind == PRICE:
                return 10 ** dice.uniform(1, 2.7), 2 * (len(self._sketch.rows) % 3 > 0)
            return dice.uniform(0.05, 12) * style.chance(0.9), 4 if len(self._sketch.rows) == 3 else 2
        if "score" in sort:
            return dice.uniform(15, 99), 1 + len(self._sketch.rows) % 2
        if "fraction" in sort:
            return dice.random(), 2 + len(self._sketch.rows) % 3
        if "ratio" in sort and "count" not in column.sort:
            return 10 ** dice.uniform(-1, 1.8), 2 + 2 * (column.text == style.words["foreign"][2])
        if "count" in sort or (truth.kind == OTHER and "large" not in sort):
            return 10 ** dice.uniform(0.3, 2 + len(column.text + self._corner) % 4), 0
        if truth.kind == SHARES:
            return 10 ** dice.uniform(3 if self._are_few else 6.3, 9.6) / self._share_scale, 0
        amount = 10 ** max(
            self._size - dice.uniform(0, 2.5 + 2 * style.chance(0.15)), len(str(self._scale)) - 1
        ) * style.chance(0.93)
        amount = (
            self._amounts.setdefault((line.text, truth.end, column.text if column.group else ""), amount)
            if truth.end and not self._sketch.end and len(self._columns) < 3
            else amount
        )
        has_cents = (style.language == "zh" and self._scale in (1, 10**4)) or (
            style.language == "ru" and self._scale == 1
        )
        return amount / self._scale, 2 if has_cents else style.rounding * (self._scale >= 10**6)

    def _printed(self, value: float, decimals: int, kind: int, sort: str, *, is_first: bool) -> str:
        style = self._style
        text = style.number(value, decimals) if value or kind == PRICE else "—"
        if kind == PERCENT and "bare" not in sort and (is_first or "first" not in sort):
            return f"{text}%"
        is_signed = (
            style.prints_signs
            and "cents" not in sort
            and (is_first or "total" in sort or (kind == PRICE and self._signs_prices))
        )
        return (
            f"{style.sign} {text}"
            if kind in (MONEY, PRICE) and "coins" not in sort and (is_signed or "signed" in sort)
            else text
        )
