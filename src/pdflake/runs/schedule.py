"""What a scheduled run does, as read from a settings file, and how its steps are retried."""

import errno
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from pdflake.core.errors import TransientError, UsageError
from pdflake.core.settings import Settings, load_settings
from pdflake.core.settings.serve import ServeSettings
from pdflake.runs.alerts import services
from pdflake.warehouse.databases import duckdb_path, transaction

T = TypeVar("T")

# Nobody watches a scheduled run, so unless told otherwise it leaves alone a file that changed in the last minute.
SETTLE_SECONDS = 60
# How a network share fails for a moment. Arrow's errors from S3 have no number, only their wording.
PASSING_ERRNOS = (errno.EIO, errno.ESTALE, errno.ETIMEDOUT, errno.ECONNRESET, errno.EHOSTDOWN, errno.EHOSTUNREACH)


@dataclass
class Job:
    config: Path
    settings: Settings
    sources: list[str]
    harvests: list[tuple[str, list[str]]]  # each recipe with its sources
    settle: float
    warehouse: str | None = field(repr=False)


def read_job(config: str | Path) -> Job:
    """Refuses now what would fail at night. Relative paths start at the file's folder."""
    path = Path(config).expanduser().absolute()
    settings = load_settings(path)
    settings.lake_url(), settings.passwords(), services(settings)
    serve = settings.serve

    def placed(names: list[str]) -> list[str]:
        return [name if "://" in name else str(path.parent / Path(name).expanduser()) for name in names]

    harvests = []
    for harvest in serve.harvests:
        from pdflake.runs.harvest.recipe import load_recipe

        is_file = (path.parent / harvest.recipe).is_file() or harvest.recipe.lower().endswith(".toml")
        load_recipe(recipe := placed([harvest.recipe])[0] if is_file else harvest.recipe)
        if not (sources := harvest.sources or serve.sources):
            raise UsageError(f"{path}: the harvest {harvest.recipe} has no sources, and serve.sources names none")
        harvests.append((recipe, placed(sources)))
    if warehouse := settings.load.url() if settings.load.to else None:
        transaction(warehouse)
        if warehouse.lower().startswith("duckdb://"):
            warehouse = f"duckdb:///{duckdb_path(warehouse.partition('://')[2], path.parent)}"
    if not (serve.sources or harvests or warehouse):
        raise UsageError(f"{path}: there is nothing to schedule; set serve.sources, serve.harvests or load.to")
    settle = settings.settle if "settle" in settings.model_fields_set else SETTLE_SECONDS
    return Job(path, settings, placed(serve.sources), harvests, settle, warehouse)


def with_retries(step: Callable[[], T], serve: ServeSettings, say: Callable[[str], None]) -> T:
    """Retry after a passing fault. A bad PDF is no such fault: it is a row in the lake, and raises nothing."""
    for attempt in range(serve.retries):
        try:
            return step()
        except (TransientError, OSError) as error:
            if isinstance(error, OSError) and error.errno not in PASSING_ERRNOS and "AWS Error" not in str(error):
                raise
            say(f"{error}. Trying again in {(delay := serve.retry_delay * 2**attempt):g} s.")
            time.sleep(delay)
    return step()
