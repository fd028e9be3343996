"""Documents whose numbers are labelled, and the labels that filers' own XBRL tags give."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow.parquet as pq

from pdflake.core.types import Cell, Document
from pdflake.engine.facts.fields.kinds import MONEY, OTHER, PERCENT, PRICE, SHARES
from pdflake.engine.facts.fields.period import INSTANT


class Truth(NamedTuple):
    """In the terms of `Fields`. 0 is a field that the page does not settle, so that any value for it is wrong."""

    kind: int
    scale: int = 0
    end: int = 0
    months: int = 0
    value: Decimal | None = None  # as printed, where it is known apart from the reading
    label: str | None = None


@dataclass
class Labelled:
    group: str  # its issuer, which stays on one side of every split
    document: Document
    truths: list[tuple[Cell, Truth]]
    is_real: bool = False


def tagged(document: Document, tags: Path) -> Labelled:
    """`tags` has a row for each tagged number, with its box. The issuer is the first word of its name."""
    return Labelled(tags.stem.split("_")[0], document, list(_aligned(document, pq.read_table(tags).to_pylist())), True)


def _aligned(document: Document, tags: list[dict[str, Any]]) -> Iterator[tuple[Cell, Truth]]:
    cells = defaultdict(list)
    for cell in (cell for table in document.tables for cell in table.cells if cell.value is not None):
        cells[cell.page].append(cell)
    for tag in {(tag["page"], tag["x0"], tag["y0"]): tag for tag in tags if tag["table"] is not None}.values():
        x, y = (tag["x0"] + tag["x1"]) / 2, (tag["y0"] + tag["y1"]) / 2
        for cell in cells[tag["page"]]:
            if cell.box.y0 <= y <= cell.box.y1 and cell.box.x0 <= x <= cell.box.x1:
                months = tag["period_months"] or INSTANT
                months = 3 * round(months / 3) if months > 3 else months
                scale, end = max(tag["power"], 0) + 1, tag["period_end"].toordinal()
                yield cell, Truth(_kind(tag), scale, end, months, Decimal(tag["value"]), tag["row_label"])
                break


def _kind(tag: dict[str, Any]) -> int:
    unit = tag["unit"]
    if tag["power"] == -2:
        return PERCENT
    if len(unit.partition("/")[0]) == 3 and unit[:3].isupper():
        return PRICE if "/" in unit else MONEY
    return SHARES if unit == "shares" else OTHER
