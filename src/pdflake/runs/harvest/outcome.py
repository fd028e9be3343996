"""What came of looking for a recipe's table in one document."""

from dataclasses import dataclass, field
from typing import Any, Literal

Kind = Literal[
    "found",
    "section_not_found",
    "table_not_found",
    "column_missing",
    "bad_value",
    "ambiguous",
    "failed",
    "rejected",
    "unpacked",
]


@dataclass(slots=True)
class Outcome:
    """Only `found` has rows, and a miss of one field among others.

    `unpacked` is for an archive or an e-mail, whose members have outcomes of their own.
    """

    kind: Kind
    detail: str | None = None
    column: str | None = None  # the recipe's column that is at fault
    nearest_header: str | None = None
    page_start: int | None = None
    page_end: int | None = None
    rows: list[tuple[int, dict[str, Any]]] = field(default_factory=list)  # each with its page
    located_by: str | None = None  # "outline", "contents", "scan" or "statement"
    confidence: float | None = None
    needs: str | None = None  # what would let a later run do better
    likeness: float = 0.0  # the share of the columns that the nearest header has
    mapping: dict[str, str] = field(default_factory=dict)  # the header that each column was read from
    printed: list[list[str]] = field(default_factory=list)  # the table as it stands, for `--try`
    pages_scanned: int = 0
    pages_read: list[int] = field(default_factory=list)


class MisfitError(Exception):
    """The table is the right one, but its rows cannot be trusted."""

    def __init__(self, detail: str, column: str | None = None) -> None:
        super().__init__(detail)
        self.column = column
