"""Writing a recipe: drafting one, and trying one on a few files, in workers but with no lake."""

import tempfile
from pathlib import Path

from pdflake.core.errors import DocumentError
from pdflake.core.settings import Settings
from pdflake.runs.executors.jobs import Job, run_jobs
from pdflake.runs.harvest.expectations import judge_outcomes
from pdflake.runs.harvest.outcome import Outcome
from pdflake.runs.harvest.recipe import Recipe
from pdflake.runs.harvest.stages import HarvestItem, find_quickly, find_slowly
from pdflake.runs.harvest.writing.drafting import PAGES_AROUND, draft_recipe
from pdflake.runs.ingest.stages import OCR_SECONDS_A_PAGE
from pdflake.runs.plan import identify
from pdflake.sources.source import Source


def try_recipe(recipe: Recipe, sources: list[Source], settings: Settings) -> list[Outcome]:
    with tempfile.TemporaryDirectory() as folder:
        found = identify(sources, settings.work_dir or Path(folder), settings)
        items = [HarvestItem(**vars(item), recipe=recipe) for item in found]
        find_quickly(items, settings)
        find_slowly(items, settings)
    outcomes = [item.result() for item in items]
    judge_outcomes(recipe, outcomes)
    return outcomes


def draft(source: Source, page: int, table: int, settings: Settings) -> str:
    with tempfile.TemporaryDirectory() as folder:
        [item] = identify([source], settings.work_dir or Path(folder), settings)
        job = Job(item, draft_recipe, (item.path, page, table, settings), (2 * PAGES_AROUND + 1) * OCR_SECONDS_A_PAGE)
        for _, text in run_jobs([job], settings):
            return text
    raise DocumentError(f"{source.key}: {item.error}")
