"""Roughly how long ingest would take."""

from collections.abc import Mapping

from pdflake.core.settings import Settings

# CPU seconds on one core of a small cloud machine. They are right to within a factor of two or three.
A_FILE = 0.05
A_PAGE = {"none": 0.005, "text": 0.01, "repair": 0.3, "ocr": 5.0}
LAYOUT_MODEL = 0.4
MODEL_SHARE = {"fast": 0.0, "balanced": 0.02, "thorough": 1.0}  # of the pages that have text
START_UP = 8.0  # importing Great Expectations, and starting the workers


def work_seconds(routes: Mapping[str, int], files: int, settings: Settings) -> float:
    """On one core, for this many pages on each route."""
    costs = A_PAGE | ({"repair": A_PAGE["text"], "ocr": A_PAGE["text"]} if settings.ocr == "off" else {})
    with_text = routes.get("text", 0) + routes.get("repair", 0)
    model = with_text * MODEL_SHARE[settings.effort] * LAYOUT_MODEL
    return files * A_FILE + model + sum(costs[route] * count for route, count in routes.items())


def run_seconds(routes: Mapping[str, int], files: int, settings: Settings) -> float:
    return START_UP + work_seconds(routes, files, settings) / settings.workers
