"""pdflake's log records in the log of the flow or task run that they come from."""

import functools
import logging

from prefect.context import FlowRunContext, TaskRunContext
from prefect.logging.handlers import APILogHandler
from prefect.settings import get_current_settings

from pdflake.runs.executors import logs


def send_logs_to_prefect() -> None:
    """From INFO up, or from DEBUG if that is Prefect's own level. A command puts back the level that it found."""
    logs.ROOT.addHandler(_handler())
    if logs.ROOT.level == logging.NOTSET:
        logs.ROOT.setLevel(logging.DEBUG if get_current_settings().logging.level == "DEBUG" else logging.INFO)


@functools.cache
def _handler() -> logging.Handler:
    handler = APILogHandler()
    handler.addFilter(lambda _: bool(FlowRunContext.get() or TaskRunContext.get()))
    handler.setFormatter(logs.Formatter())
    return handler
