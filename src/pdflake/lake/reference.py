"""docs/columns.md, from the registry: `python -m pdflake.lake.reference > docs/columns.md`."""

from collections.abc import Iterable

from pdflake.lake.schemas import DATE, FLAG, INT, LONG, NUMBER, REAL, TABLES, TEXT, TIME, LakeTable

TYPE_NAMES = {
    TEXT: "text", INT: "int32", LONG: "int64", REAL: "double", FLAG: "boolean", TIME: "timestamp", DATE: "date",
    NUMBER: "decimal(38, 12)",
}  # fmt: skip
OPENING = """\
# Columns

<!-- Written from src/pdflake/lake/schemas.py by `python -m pdflake.lake.reference > docs/columns.md`. -->

The tables of [the lake](lake.md), with their columns in order. Pages count from 1; blocks, rows and columns from 0. A
box is `x0, y0, x1, y1`, in points from the top left of the page as displayed. Times are UTC.
"""


def markdown() -> str:
    return "\n".join([OPENING, *map(_section, TABLES.values())])


def _section(table: LakeTable) -> str:
    about = f"One row for each {table.row}."
    about += f" Key: {_listed(table.key)}." if table.key else ""
    about += " This is [content](lake.md#tables)." if table.content else ""
    rows = [f"| {_listed(names.split())} | {TYPE_NAMES[kind]} | {meaning} |" for names, kind, meaning in table.columns]
    return "\n".join([f"## {table.name}\n", f"{about}\n", "| Column | Type | Meaning |", "|---|---|---|", *rows, ""])


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


if __name__ == "__main__":
    print(markdown(), end="")
