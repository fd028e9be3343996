"""The warehouse load as a Prefect flow."""

from pathlib import Path

from prefect import get_run_logger
from pydantic import SecretStr

from pdflake.core.settings import load_settings
from pdflake.tasks.flow_runs import redacted_flow
from pdflake.warehouse.loading import LoadSummary, load_warehouse


@redacted_flow("pdflake-load")
def load(
    lake: str | Path | None = None,
    to: SecretStr | None = None,
    schema_name: str | None = None,
    replace: bool = False,
    config: str | Path | None = None,
) -> LoadSummary:
    """Bring a warehouse up to date with a lake.

    A deployment stores its parameters before this code can hide them, so there leave `to` out and set PDFLAKE_LOAD__TO.
    """
    settings = load_settings(config, lake=lake)
    url = to.get_secret_value() if to else settings.load.url()
    summary = load_warehouse(settings.lake_url(), url, schema_name or settings.load.schema_name, replace=replace)
    get_run_logger().info(summary.sentence())
    return summary
