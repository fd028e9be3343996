"""How much harm a flag points to, which sets the order of the review queue."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import pyarrow as pa
import pyarrow.compute as pc

from pdflake.lake.part_cache import Digest, PartCache
from pdflake.lake.reviews import Row
from pdflake.lake.schemas import quarantined

STATEMENT_NAMES = {
    "income": "income statement",
    "comprehensive_income": "statement of comprehensive income",
    "balance": "balance sheet",
    "cash_flow": "cash flow statement",
    "equity": "statement of equity",
}
# The first page of a document of at least this many pages is its cover; that of a letter or an invoice is not.
FEWEST_PAGES_WITH_COVER = 8
PAGES = ("page_start", "page_end")


class Harm(IntEnum):
    COVER = 1
    WORDS = 2
    NUMBERS = 3
    TEXT = 4
    HARVEST = 5
    STATEMENT = 6
    WITHHELD = 7


@dataclass(frozen=True)
class Narrowing:
    """The part of the queue that a reviewer wants."""

    check: str = ""
    statements: bool = False
    recipe: str = ""
    run: str = ""

    def admits(self, flag: Row, document: Row) -> bool:
        """`flag` is as `Stakes.weighed` gives it."""
        return (
            self.check in ("", flag["check"])
            and (bool(flag["statement"]) or not self.statements)
            and self.recipe in ("", *flag["recipes"])
            and self.run in ("", document["run_id"])
        )


class Stakes:
    """What the tables and pages that these flags are on are used for."""

    def __init__(self, cache: PartCache, flags: Sequence[Row]) -> None:
        def rows(tables: Sequence[str], columns: Sequence[str], digest: Digest) -> list[Row]:
            wanted = pc.field(columns[0]).isin(pa.array({flag[columns[0]] for flag in flags}, pa.string()))
            return [row for table in tables for row in cache.read(table, columns, digest).filter(wanted).to_pylist()]

        self._statements, self._harvests = defaultdict(list), defaultdict(list)
        for table in rows(["tables", quarantined("tables")], ["doc_id", "table_id", "statement", *PAGES], _complete):
            self._statements[table["doc_id"]].append(table)
        for harvest in rows(["harvests"], ["doc_id", "recipe", *PAGES], _complete):
            self._harvests[harvest["doc_id"]].append(harvest)
        counts = rows(["facts", quarantined("facts")], ["table_id"], _counted)
        self._numbers = {row["table_id"]: row["count_all"] for row in counts}

    def weighed(self, flags: list[Row], page_count: int) -> list[Row]:
        """One document's flags, worst first, each with its `harm`, the `stake` in words, `statement` and `recipes`."""
        found = [self._weighed(flag, page_count) for flag in flags]
        return sorted(found, key=lambda f: (-f["harm"], f["page"] is None, f["page"], f["y0"] or 0, f["check"]))

    def _weighed(self, flag: Row, page_count: int) -> Row:
        def is_here(row: Row) -> bool:
            return bool(flag["page"] and row["page_start"] <= flag["page"] <= row["page_end"])

        table_id = flag["table_id"]
        statements = [t for t in self._statements[flag["doc_id"]] if is_here(t) and table_id in (None, t["table_id"])]
        statement = statements[0]["statement"] if statements else None
        recipes = sorted({harvest["recipe"] for harvest in self._harvests[flag["doc_id"]] if is_here(harvest)})
        if flag["severity"] == "critical":
            harm, stake = Harm.WITHHELD, "the whole document is held back"
        elif statement:
            harm, stake = Harm.STATEMENT, f"the {STATEMENT_NAMES[statement]} is in doubt"
        elif recipes:
            harm, stake = Harm.HARVEST, f"a page that {' and '.join(recipes)} harvests is in doubt"
        elif flag["page"] == 1 and page_count >= FEWEST_PAGES_WITH_COVER:
            harm, stake = Harm.COVER, "only the cover is in doubt"
        elif not flag["page"]:
            harm, stake = Harm.TEXT, "the document as a whole is in doubt"
        elif not table_id:
            harm, stake = Harm.TEXT, "text may be lost or misread"
        elif count := self._numbers.get(table_id):
            harm, stake = Harm.NUMBERS, f"a table of {count:,} number{'s' * (count > 1)} is in doubt"
        else:
            harm, stake = Harm.WORDS, "a table of words is in doubt"
        return flag | {"harm": int(harm), "stake": stake, "statement": statement, "recipes": recipes}


def _complete(rows: pa.Table) -> pa.Table:
    return rows.drop_null()


def _counted(facts: pa.Table) -> pa.Table:
    return facts.group_by("table_id", use_threads=False).aggregate([([], "count_all")])
