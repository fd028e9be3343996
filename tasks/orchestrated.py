"""The stages as Prefect tasks."""

from collections.abc import Callable
from typing import Any

from prefect import Task
from prefect.cache_policies import NO_CACHE


def as_task(stage: Callable[..., Any]) -> Task[..., Any]:
    """The lake is the cache, so Prefect keeps no results."""
    return Task(stage, name=stage.__name__, cache_policy=NO_CACHE, persist_result=False)
