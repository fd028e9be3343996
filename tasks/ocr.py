"""OCR: repair broken fonts, a document at a time, then read what is left, a page at a time on every worker."""

import pdflake
from pdflake.ocr import cache
from pdflake.tasks import in_worker
from pdflake.tasks.batch import Batch, Item, State
from pdflake.tasks.jobs import Job, run_jobs

SECONDS_A_PAGE = 240  # the slower engine on a dense page, on a busy machine, with room to spare
REPAIR_SECONDS_A_PAGE = 20


def ocr(batch: Batch) -> Batch:
    with batch.editing() as state:
        _repair(batch, state)
        cache.forget_old(state.work_dir)
        jobs = [_page_job(batch, state, item, number) for item in state.live() for number in _routed(item, "ocr")]
        run_jobs(jobs, state.settings)
    return batch


def _page_job(batch: Batch, state: State, item: Item, number: int) -> Job:
    assert item.document and item.doc_id
    folder = cache.folder_for(state.work_dir, item.doc_id) / pdflake.__version__
    args = item.path, batch.scratch(item), number, item.document.fonts, state.settings, folder
    return Job(item, in_worker.ocr, args, SECONDS_A_PAGE)


def _repair(batch: Batch, state: State) -> None:
    jobs = [
        Job(item, in_worker.repair, (item.path, batch.scratch(item), numbers, item.document.fonts, state.settings),
            SECONDS_A_PAGE + len(numbers) * REPAIR_SECONDS_A_PAGE)
        for item in state.live() if item.document and (numbers := _routed(item, "repair"))
    ]  # fmt: skip
    for item, (unmended, fonts) in run_jobs(jobs, state.settings):
        assert item.document
        item.document.fonts = fonts
        item.waiting |= dict.fromkeys(unmended, "ocr")


def _routed(item: Item, route: str) -> list[int]:
    return [number for number, its_route in item.waiting.items() if its_route == route]
