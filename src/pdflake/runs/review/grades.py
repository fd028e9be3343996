"""The tables and the numbers to grade for `pdflake calibrate`: drawn at random, evenly across bands of confidence."""

import hashlib
from collections.abc import Iterable
from itertools import chain, pairwise, zip_longest
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pdflake.core.errors import UsageError
from pdflake.engine.document.corrections.accepting import PERSON, is_accepted
from pdflake.engine.document.corrections.correction import ACCEPTING_KINDS
from pdflake.engine.document.corrections.restructuring import BY_REVIEW
from pdflake.lake.part_cache import PartCache
from pdflake.lake.pending import of_kind, read_pending
from pdflake.lake.review_queue import scattered
from pdflake.lake.reviews import Row
from pdflake.lake.schemas import quarantined
from pdflake.runs.review.case import CORRECTION_COLUMNS, with_pending

Graded = Literal["tables", "numbers"]
Key = tuple[str, int | None, int | None]

# Narrower toward 1, where the line between flagged and unflagged is drawn. Most numbers are surer than most tables.
BAND_EDGES = {"tables": (0.0, 0.3, 0.5, 0.7, 0.85, 0.95, 1.0), "numbers": (0.0, 0.5, 0.8, 0.9, 0.97, 0.99, 1.0)}
COLUMNS = {
    "tables": ("doc_id", "table_id", "page_start", "confidence", "base_confidence", "method"),
    "numbers": ("doc_id", "table_id", "page", "row", "col", "confidence", "verified_by"),
}
# Of each band in each part of `facts`, the first so many in the draw are kept in memory: more than anybody grades.
DRAWN_A_PART = 2000


class Grading:
    """The lake's tables or numbers, flagged or not, and their grades, as they were when this was made."""

    def __init__(self, cache: PartCache, graded: Graded = "tables") -> None:
        actions = read_pending(cache.lake)
        corrections = with_pending(cache.read("corrections", CORRECTION_COLUMNS).to_pylist(), actions)
        edits = [row for row in corrections if row["state"] == "applied" and row["kind"] not in ACCEPTING_KINDS]
        self._cache, self._edges, self._corrected = cache, BAND_EDGES[graded], {row["table_id"] for row in edits}
        self._of_numbers = graded == "numbers"
        grades = latest_grades(cache.read("grades").to_pylist(), of_kind(actions, "grade"))
        self.grades = {_key(grade): grade for grade in grades if (grade.get("row") is not None) == self._of_numbers}
        name, digest = ("facts", _drawn_numbers) if self._of_numbers else ("tables", _drawn_tables)
        self._places = name, quarantined(name)
        self._drawn = pa.concat_tables([cache.read(place, COLUMNS[graded], digest) for place in self._places])

    def sample(self, size: int) -> list[Row]:
        """Those with no grade yet, one from each band in turn. The place of each in its band never changes."""
        left = self._drawn.filter(~pc.field("table_id").isin(pa.array(self._corrected - {None}, pa.string())))
        counts, firsts = [band["graded"] for band in self.bands()], []
        for band in sorted(range(len(counts)), key=counts.__getitem__):
            drawn = left.filter(pc.field("band") == band).sort_by("draw").drop_columns(["draw", "band"])
            firsts.append([row for row in drawn[: size + len(self.grades)].to_pylist() if _key(row) not in self.grades])
        return list(filter(None, chain.from_iterable(zip_longest(*firsts))))[:size]

    def bands(self) -> list[Row]:
        """For each band, how many have been graded, and how many of those are right."""
        bands = [{"low": low, "high": high, "graded": 0, "right": 0} for low, high in pairwise(self._edges)]
        for grade in self.grades.values():
            band = bands[int(np.digitize(grade["confidence"], self._edges[1:-1]))]
            band["graded"] += 1
            band["right"] += grade["right"]
        return bands

    def find(self, doc_id: str, table_id: str, row: int | None = None, col: int | None = None) -> Row:
        """The table or, with a row and a column, the number, as its grade will describe it."""
        wanted, places = (table_id, row, col), [self._cache.lookup.rows(place, [doc_id]) for place in self._places]
        own = [each for rows in places for each in rows.filter(pc.field("table_id") == table_id).to_pylist()]
        found = next((each for each in own if _key(each) == wanted and each["confidence"] is not None), None)
        if not found:
            number = f"rated number at row {row}, column {col} of " if self._of_numbers else ""
            raise UsageError(f"the document has no {number}table {table_id}")
        if table_id in self._corrected or found.get("method") == BY_REVIEW or is_accepted(found.get("verified_by")):
            raise UsageError(f"table {table_id} has been corrected, so it no longer shows how the engine read it")
        return {"row": None, "col": None, "base_confidence": found["confidence"]} | dict(found)


def latest_grades(*grades: Iterable[Row]) -> list[Row]:
    """A later grade of a table or a number takes the place of an earlier one."""
    return list({_key(grade): grade for group in grades for grade in group}.values())


def _key(row: Row) -> Key:
    return row["table_id"], row.get("row"), row.get("col")


def _drawn_tables(tables: pa.Table) -> pa.Table:
    tables = tables.filter(pc.field("method") != BY_REVIEW)
    return _with_draw(tables, _salts(tables), "tables")


def _drawn_numbers(facts: pa.Table) -> pa.Table:
    is_accepted = pc.match_substring(pc.coalesce(pc.field("verified_by"), pc.scalar("")), PERSON)
    facts = facts.filter(pc.field("confidence").is_valid() & ~is_accepted).drop_columns("verified_by")
    rows, cols = (facts[name].to_numpy().astype(np.uint64) for name in ("row", "col"))
    facts = _with_draw(facts, scattered(_salts(facts) + (rows << np.uint64(16)) + cols), "numbers").sort_by("draw")
    bands = range(len(BAND_EDGES["numbers"]) - 1)
    return pa.concat_tables([facts.filter(pc.field("band") == band)[:DRAWN_A_PART] for band in bands])


def _salts(rows: pa.Table) -> np.ndarray:
    ids = rows["table_id"].unique()
    salts = [int.from_bytes(hashlib.blake2b(key.encode(), digest_size=8).digest()) for key in ids.to_pylist()]
    return np.array(salts, np.uint64)[pc.index_in(rows["table_id"], ids).to_numpy().astype(int)]


def _with_draw(rows: pa.Table, draws: np.ndarray, graded: Graded) -> pa.Table:
    bands = np.digitize(rows["confidence"].to_numpy(), BAND_EDGES[graded][1:-1])
    return rows.append_column("draw", pa.array(draws, pa.uint64())).append_column("band", pa.array(bands, pa.int8()))
