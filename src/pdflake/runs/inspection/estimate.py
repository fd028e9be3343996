"""Roughly how long ingest would take, from what is drawn on the pages."""

from pdflake.core.settings import Settings
from pdflake.core.types import Page

# All in CPU seconds on one core of a small cloud machine. The first four were fitted to reports, filings and papers:
# nine files in ten are within a factor of two. A run of text is often a cell, and cells are most of the work.
A_FILE, A_PAGE, A_CHARACTER, A_RUN = 0.03, 0.008, 7e-6, 1e-4
BY_ROUTE = {"repair": 0.3, "ocr": 5.0}
SMALL_MODEL, LARGE_MODEL = 0.2, 0.55
# The share of pages that `balanced` asks a model about: of those with this many curves, as charts have, and of others.
CHART_CURVES, CHART_SHARE, PLAIN_SHARE = 5, 0.4, 0.01
START_UP = 5.0  # importing Great Expectations, and starting the workers


def page_seconds(page: Page, settings: Settings) -> float:
    """Of a page that has been given its route, and still has its drawing."""
    runs = page.drawing.runs
    seconds = A_PAGE + A_RUN * len(runs) + A_CHARACTER * sum(len(run.text) for run in runs)
    if settings.ocr != "off":
        seconds += BY_ROUTE.get(page.route, 0)
    if page.route in ("text", "repair"):
        has_chart = len(page.drawing.curves) >= CHART_CURVES
        in_doubt = CHART_SHARE * SMALL_MODEL if has_chart else PLAIN_SHARE * LARGE_MODEL
        seconds += {"fast": 0, "balanced": in_doubt, "thorough": LARGE_MODEL}[settings.effort]
    return seconds


def run_seconds(work: float, settings: Settings) -> float:
    return START_UP + work / settings.workers
