"""The table engine's scores on labelled pages."""

from collections.abc import Iterable, Iterator
from statistics import mean
from typing import NamedTuple

from pdflake.core.frame import Frame
from pdflake.core.settings import Settings
from pdflake.core.types import Box, Table
from pdflake.engine.evidence import PageEvidence
from pdflake.engine.tables.finding import find_tables
from training.tables.examples import Example
from training.tables.metrics import TextCell, f1, neighbour_pairs


class Outcome(NamedTuple):
    example: Example
    truth: int | None  # which of the page's tables; None for one that was invented
    found: Table | None
    f1: float


def outcomes(examples: Iterable[Example], settings: Settings) -> Iterator[Outcome]:
    for example in examples:
        page = example.page
        found, _ = find_tables(page.drawing, PageEvidence(None, 1, Frame(page.width, page.height), settings))
        for number, (box, cells) in enumerate(example.truths()):
            overlaps = [box.overlap(Box.around(cell.box for cell in table.cells)) for table in found]
            if not any(overlaps):
                yield Outcome(example, number, None, 0.0)
                continue
            table = found.pop(overlaps.index(max(overlaps)))
            ours = neighbour_pairs(TextCell(c.row, c.col, c.row_span, c.col_span, c.text) for c in table.cells)
            yield Outcome(example, number, table, f1(ours, neighbour_pairs(cells)))
        yield from (Outcome(example, None, table, 0.0) for table in found)


def summary(results: list[Outcome]) -> str:
    scores = [result.f1 for result in results if result.truth is not None]
    exact, invented = mean(score == 1 for score in scores), len(results) / len(scores) - 1
    return f"{len(scores)} tables: F1 {mean(scores):.3f}, exact {exact:.3f}, invented {invented:.3f}"
