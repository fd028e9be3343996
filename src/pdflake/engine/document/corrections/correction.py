"""A correction, and its row of the `corrections` table."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from datetime import datetime
from functools import cache
from typing import Any, Literal

from pydantic import TypeAdapter

from pdflake.core.types import Block, Box, Finding, Table

# `unneeded`: the engine now reads what the reviewer wanted. `unfit`: it reads neither that nor what they corrected.
State = Literal["applied", "unneeded", "unfit", "undone"]

# What each kind of correction did, for messages.
KINDS = {
    "cell": "edited a cell",
    "block": "edited text",
    "merge_rows": "merged rows",
    "merge_columns": "merged columns",
    "merge_cells": "merged cells",
    "split_row": "split a row",
    "split_column": "split a column",
    "split_cell": "split a merged cell",
    "header": "marked the header",
    "join_tables": "joined two tables",
    "split_table": "split a table",
    "drop_table": "dropped a false table",
    "add_table": "boxed a table",
    "pick_grid": "picked another grid",
}
TEXT_KINDS = ("cell", "block")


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


@dataclass(slots=True)
class Patch:
    """What it takes to apply a correction and to take it back: the place of a text, or two excerpts."""

    box: Box | None = None
    old: Excerpt = field(default_factory=Excerpt)
    new: Excerpt = field(default_factory=Excerpt)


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
