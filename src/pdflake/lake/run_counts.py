"""A run's counts, kept in `runs.figures` so that reading its documents again does not rewrite its place in a trend."""

from collections import Counter
from collections.abc import Iterable, Mapping

import pyarrow as pa
import pyarrow.compute as pc


class Figures(dict[str, Counter[str]]):
    """By measure: documents by `status` and by failed `check`, pages by `kind` and `method`, files by `outcome`."""

    def add(self, measure: str, names: Iterable[str]) -> None:
        self.setdefault(measure, Counter()).update(names)

    def count(self, tables: Mapping[str, pa.Table], copies: int) -> None:
        """Add a batch that was read. A copy is another name for bytes that were read before."""
        self.add("status", tables["documents"]["status"].to_pylist())
        self.add("files", ["copy"] * copies)
        self.add("kind", tables["pages"]["kind"].to_pylist())
        self.add("method", tables["pages"]["method"].to_pylist())
        faults = tables["checks"].filter((pc.field("severity") != "info") & pc.field("doc_id").is_valid())
        self.add("check", faults.group_by(["doc_id", "check"]).aggregate([])["check"].to_pylist())
