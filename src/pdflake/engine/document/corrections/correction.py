"""A correction, and its row of the `corrections` table."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from datetime import date, datetime
from decimal import Decimal
from functools import cache
from typing import Any, Literal

from pydantic import TypeAdapter

from pdflake.core.types import Block, Box, Finding, Table

# `unneeded`: the engine now reads what the reviewer wanted. `unfit`: it reads neither that nor what they corrected.
State = Literal["applied", "unneeded", "unfit", "undone", "superseded"]

# What each kind of correction did, for messages.
KINDS = {
    "cell": "edited a cell",
    "block": "edited text",
    "merge_rows": "merged rows",
    "merge_columns": "merged columns",
    "merge_cells": "merged cells",
    "split_row": "split a row",
    "split_column": "split a column",
    "split_cell": "split merged cells",
    "insert_row": "inserted a row",
    "delete_rows": "deleted rows",
    "clear_cells": "cleared cells",
    "header": "marked the header",
    "join_tables": "joined two tables",
    "split_table": "split a table",
    "drop_table": "dropped a false table",
    "add_table": "boxed a table",
    "pick_grid": "picked another grid",
    "describe_table": "set a table's caption, unit or period",
    "accept_table": "accepted the page",
    "accept_number": "accepted a number",
}
# Those whose `before` and `after` are short enough to show.
TEXT_KINDS = ("cell", "block", "describe_table", "accept_number")
ACCEPTING_KINDS = ("accept_table", "accept_number")
# In characters: how much of a corrected text a message repeats.
LONGEST_QUOTE = 40


@dataclass(slots=True)
class Placed:
    """A block, with the id of its table in place of the table."""

    page: int
    index: int
    block: Block
    table_id: str | None = None


@dataclass(slots=True)
class Excerpt:
    """The part of a document that a change of structure takes out, or puts in."""

    tables: list[Table] = field(default_factory=list)
    blocks: list[Placed] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Context:
    """What a reviewer can say of a table as a whole."""

    caption: str | None
    unit: str | None
    period: str | None
    is_context_set: bool

    @classmethod
    def of(cls, table: Table) -> "Context":
        return cls(table.caption, table.unit, table.period, table.is_context_set)

    def __str__(self) -> str:
        return "; ".join(f"{name}: {text}" for name in ("caption", "unit", "period") if (text := getattr(self, name)))


@dataclass(frozen=True, slots=True)
class Meaning:
    """The fields of a fact that a person accepts."""

    value: Decimal
    scale: int | None
    unit: str | None
    amount: Decimal | None
    period_end: date | None
    period_months: int | None

    def __str__(self) -> str:
        number = f"{(self.value if self.amount is None else self.amount).normalize():,f}"
        period = f"for {self.period_months} months to" if self.period_months else "at"
        return " ".join(filter(None, [number, self.unit, f"{period} {self.period_end}" if self.period_end else None]))


@dataclass(slots=True)
class Patch:
    """What it takes to apply a correction and to take it back: a place, or two excerpts.

    With a place, `new` may hold the finding that keeps its table in the queue, and `old` any that it had already.
    """

    box: Box | None = None
    old: Excerpt = field(default_factory=Excerpt)
    new: Excerpt = field(default_factory=Excerpt)
    contexts: tuple[Context, Context] | None = None  # before and after
    meaning: Meaning | None = None
    text_confidence: float = 1.0  # of a cell, before it was typed in


@dataclass(frozen=True, slots=True)
class Correction:
    doc_id: str
    page: int
    kind: str
    before: str
    after: str
    patch: Patch
    table_id: str | None = None
    row: int | None = None
    col: int | None = None
    state: State = "applied"
    correction_id: str = ""
    note: str | None = None
    reviewer: str | None = None
    corrected_at: datetime | None = None
    undone_by: str | None = None
    undone_at: datetime | None = None

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Correction":
        values = {each.name: record[each.name] for each in fields(cls)}
        values["patch"] = _patches().validate_json(record["patch"])
        return cls(**values)

    def record(self) -> dict[str, Any]:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return values | {"patch": _patches().dump_json(self.patch, exclude_defaults=True).decode()}


@cache
def _patches() -> TypeAdapter[Patch]:
    return TypeAdapter(Patch)
