"""The tables to grade for `pdflake calibrate`: drawn at random, evenly across the bands of confidence."""

import hashlib
from bisect import bisect_right
from itertools import chain, pairwise, zip_longest

import pyarrow as pa
import pyarrow.compute as pc

from pdflake.core.errors import UsageError
from pdflake.engine.document.corrections.drafting import BY_REVIEW
from pdflake.lake.part_cache import PartCache
from pdflake.lake.pending import of_kind, read_pending
from pdflake.lake.reviews import Row
from pdflake.lake.schemas import quarantined
from pdflake.runs.review.case import CORRECTION_COLUMNS, with_pending

# Narrower toward 1, where the line between flagged and unflagged tables is drawn.
BAND_EDGES = (0.0, 0.3, 0.5, 0.7, 0.85, 0.95, 1.0)
TABLE_COLUMNS = ("doc_id", "table_id", "page_start", "confidence", "base_confidence", "method")


class Grading:
    """The lake's tables, flagged or not, and their grades, as they were when this was made."""

    def __init__(self, cache: PartCache) -> None:
        actions = read_pending(cache.lake)
        waiting = of_kind(actions, "grade")
        corrections = with_pending(cache.read("corrections", CORRECTION_COLUMNS).to_pylist(), actions)
        self._corrected = {row["table_id"] for row in corrections if row["state"] == "applied"} - {None}
        self.grades = {grade["table_id"]: grade for grade in [*cache.read("grades").to_pylist(), *waiting]}
        places = ("tables", quarantined("tables"))
        self._tables = pa.concat_tables([cache.read(place, TABLE_COLUMNS, _with_draw) for place in places])

    def sample(self, size: int) -> list[Row]:
        """Tables with no grade yet, one from each band in turn. A table's place in its band never changes."""
        graded = pc.field("table_id").isin(pa.array([*self.grades, *self._corrected], pa.string()))
        left = self._tables.filter(~graded & (pc.field("method") != BY_REVIEW))
        bands = [left.filter(pc.field("band") == band) for band in range(len(BAND_EDGES) - 1)]
        firsts = [band.sort_by("draw").select(TABLE_COLUMNS).slice(0, size).to_pylist() for band in bands]
        counts = [band["graded"] for band in self.bands()]
        fewest_first = [firsts[band] for band in sorted(range(len(firsts)), key=counts.__getitem__)]
        return list(filter(None, chain.from_iterable(zip_longest(*fewest_first))))[:size]

    def bands(self) -> list[Row]:
        """For each band, how many of its tables have been graded, and how many of those are right."""
        bands = [{"low": low, "high": high, "graded": 0, "right": 0} for low, high in pairwise(BAND_EDGES)]
        for grade in self.grades.values():
            band = bands[_band(grade["confidence"])]
            band["graded"] += 1
            band["right"] += grade["right"]
        return bands

    def find(self, doc_id: str, table_id: str) -> Row:
        found = self._tables.filter((pc.field("table_id") == table_id) & (pc.field("doc_id") == doc_id)).to_pylist()
        if not found:
            raise UsageError(f"the document has no table {table_id}")
        if found[0]["method"] == BY_REVIEW or table_id in self._corrected:
            raise UsageError(f"table {table_id} has been corrected, so it no longer shows how the engine read it")
        return dict(found[0])


def _band(confidence: float) -> int:
    return bisect_right(BAND_EDGES[1:-1], confidence)


def _with_draw(tables: pa.Table) -> pa.Table:
    draws = [hashlib.blake2b(key.encode(), digest_size=8).digest() for key in tables["table_id"].to_pylist()]
    bands = pa.array(list(map(_band, tables["confidence"].to_pylist())), pa.int8())
    return tables.append_column("draw", pa.array(draws, pa.binary())).append_column("band", bands)
