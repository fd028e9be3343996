"""Prefect, for a flow started from the command line."""

import contextlib
import os
from collections.abc import Callable, Iterator

# The first start of a temporary server builds its database, which can take longer than Prefect's 20 seconds.
DEFAULTS = {
    "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "180",
    "PREFECT_SERVER_ALLOW_EPHEMERAL_MODE": "true",
    "PREFECT_LOGGING_LEVEL": "CRITICAL",
}


@contextlib.contextmanager
def prefect_session(say: Callable[[str], None]) -> Iterator[None]:
    """Use the configured server, or else a temporary one. Enter this before importing a flow."""
    for name, value in DEFAULTS.items():
        os.environ.setdefault(name, value)
    from prefect.settings import get_current_settings

    if not get_current_settings().api.url:
        say("Starting a temporary Prefect server; --direct runs without one.")
    yield
