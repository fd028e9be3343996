"""The stages of a harvest that read PDFs and judge what they gave."""

from dataclasses import dataclass, field

from pdflake.core.file_types import extension
from pdflake.core.settings import Settings
from pdflake.runs.executors.base import stage
from pdflake.runs.executors.batch import Batch, Item, State
from pdflake.runs.executors.jobs import Job, run_jobs
from pdflake.runs.harvest.document import harvest_document
from pdflake.runs.harvest.expectations import judge_outcomes
from pdflake.runs.harvest.in_worker import first_look
from pdflake.runs.harvest.outcome import Outcome
from pdflake.runs.harvest.recipe import Recipe
from pdflake.runs.ingest.stages import OCR_SECONDS_A_PAGE, fail_changed

SECONDS_A_BYTE = 2e-5  # a scan of every page, and the layout model on a few dozen, with room to spare


@dataclass
class HarvestItem(Item):
    """A file on its way through a harvest."""

    recipe: Recipe = field(kw_only=True)
    outcome: Outcome | None = None
    attachments: int = 0
    slow_pages: int = 0  # the file's page count, if it waits for repair or OCR

    def result(self) -> Outcome:
        return self.outcome if self.outcome and not self.error else Outcome("failed", self.error, needs=self.needs)


def harvest_items(items: list[Item]) -> list[HarvestItem]:
    return [item for item in items if isinstance(item, HarvestItem)]


@stage
def find_table(batch: Batch, state: State) -> None:
    find_quickly(harvest_items(state.live()), state.settings)
    _drop_printed(state.items)


@stage
def find_table_by_ocr(batch: Batch, state: State) -> None:
    find_slowly(harvest_items(state.live()), state.settings)
    _drop_printed(state.items)


@stage
def validate_rows(batch: Batch, state: State) -> None:
    fail_changed(state.live())
    if live := harvest_items(state.live()):
        judge_outcomes(live[0].recipe, [item.result() for item in live])


def find_quickly(items: list[HarvestItem], settings: Settings) -> None:
    jobs = [
        Job(item, first_look, (item.path, item.doc_id, item.recipe, settings), (item.size or 0) * SECONDS_A_BYTE)
        for item in items
    ]
    for item, (result, attached, others) in run_jobs(jobs, settings):
        assert isinstance(item, HarvestItem)
        item.attachments, item.passed_over = len(attached), list(map(extension, others))
        item.outcome, item.slow_pages = (None, result) if isinstance(result, int) else (result, 0)


def find_slowly(items: list[HarvestItem], settings: Settings) -> None:
    jobs = [
        Job(
            item,
            harvest_document,
            (item.path, item.doc_id, item.recipe, settings),
            item.slow_pages * OCR_SECONDS_A_PAGE,
        )
        for item in items
        if item.slow_pages
    ]
    for item, outcome in run_jobs(jobs, settings):
        assert isinstance(item, HarvestItem)
        item.outcome = outcome


def _drop_printed(items: list[Item]) -> None:
    """Only `--try` shows the table as printed."""
    for item in harvest_items(items):
        if item.outcome:
            item.outcome.printed = []
