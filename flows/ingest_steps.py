"""The order of the main job, which the Prefect flow and `--direct` share."""

from pdflake.flows.driving import Driver, drive, progress
from pdflake.settings import Settings
from pdflake.sources.source import Source
from pdflake.tasks.attachments import forget_orphans, generations
from pdflake.tasks.clean import clean
from pdflake.tasks.closing import close_run
from pdflake.tasks.extract import extract
from pdflake.tasks.ocr import ocr
from pdflake.tasks.plan import plan, prune
from pdflake.tasks.publish import publish
from pdflake.tasks.run import Run
from pdflake.tasks.summary import RunSummary
from pdflake.tasks.triage import triage
from pdflake.tasks.validate import validate


def run_ingest(driver: Driver, sources: list[Source], settings: Settings) -> tuple[RunSummary, str]:
    """Gives the summary, and a report in Markdown."""
    with Run.open("ingest", settings) as run:
        progress.get()(0, len(sources))
        for generation in generations(run, sources):
            for _ in drive(driver, plan(run, generation), (triage, extract, ocr, clean, validate), publish):
                progress.get()(run.summary.done, run.summary.files)
        if settings.prune:
            prune(run, sources)
        forget_orphans(run)
        report = close_run(run)
    return run.summary, report
