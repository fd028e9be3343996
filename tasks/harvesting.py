"""The stages of a harvest that read PDFs and judge what they gave."""

from dataclasses import dataclass, field
from pathlib import Path

from pdflake.expectations.recipe import judge_outcomes
from pdflake.harvest.document import harvest_document, harvest_quickly
from pdflake.harvest.outcome import Outcome
from pdflake.harvest.recipe import Recipe
from pdflake.settings import Settings
from pdflake.sources.source import Source
from pdflake.tasks.batch import Batch, Item
from pdflake.tasks.jobs import Job, run_jobs
from pdflake.tasks.ocr import SECONDS_A_PAGE

SECONDS_A_BYTE = 2e-5  # a scan of every page, and the layout model on a few dozen, with room to spare


@dataclass
class Errand(Item):
    """A file on its way through a harvest."""

    recipe: Recipe = field(kw_only=True)
    outcome: Outcome | None = None
    slow_pages: int = 0  # the file's page count, if it waits for repair or OCR

    def result(self) -> Outcome:
        return self.outcome if self.outcome and not self.error else Outcome("failed", self.error, needs=self.needs)


def errands(items: list[Item]) -> list[Errand]:
    return [item for item in items if isinstance(item, Errand)]


def find_table(batch: Batch) -> Batch:
    """Locate and read the table in each file whose text layer is enough."""
    with batch.editing() as state:
        find_quickly(errands(state.live()), state.settings)
        _drop_printed(state.items)
    return batch


def find_table_by_ocr(batch: Batch) -> Batch:
    """The same for the files that need font repair or OCR."""
    with batch.editing() as state:
        find_slowly(errands(state.live()), state.settings)
        _drop_printed(state.items)
    return batch


def validate_rows(batch: Batch) -> Batch:
    with batch.editing() as state:
        live = errands(state.live())
        for item in live:
            # The doc_id is of the bytes as they were planned, so rows from other bytes must not be stored.
            if Path(item.source.uri).is_absolute() and Source.local(Path(item.source.uri)).stamp != item.source.stamp:
                item.error, item.needs = "the file changed while it was being read", "retry"
        if live:
            judge_outcomes(live[0].recipe, [item.result() for item in live])
    return batch


def find_quickly(items: list[Errand], settings: Settings) -> None:
    jobs = [
        Job(item, harvest_quickly, (item.path, item.doc_id, item.recipe, settings), (item.size or 0) * SECONDS_A_BYTE)
        for item in items
    ]
    for item, result in run_jobs(jobs, settings):
        assert isinstance(item, Errand)
        item.outcome, item.slow_pages = (None, result) if isinstance(result, int) else (result, 0)


def find_slowly(items: list[Errand], settings: Settings) -> None:
    jobs = [
        Job(item, harvest_document, (item.path, item.doc_id, item.recipe, settings), item.slow_pages * SECONDS_A_PAGE)
        for item in items
        if item.slow_pages
    ]
    for item, outcome in run_jobs(jobs, settings):
        assert isinstance(item, Errand)
        item.outcome = outcome


def _drop_printed(items: list[Item]) -> None:
    """Only `--try` shows the table as printed."""
    for item in errands(items):
        if item.outcome:
            item.outcome.printed = []
