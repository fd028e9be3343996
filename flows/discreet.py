"""Flows whose stored parameters hold no secret, whoever calls them."""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from prefect import Flow

from pdflake.settings.redaction import redact

P = ParamSpec("P")
R = TypeVar("R")


class DiscreetFlow(Flow[P, R]):
    def serialize_parameters(self, parameters: dict[str, Any]) -> dict[str, Any]:
        return redact(super().serialize_parameters(parameters))

    def with_options(self, **options: Any) -> Any:
        copy = super().with_options(**options)
        copy.__class__ = type(self)  # Prefect builds the copy as a plain Flow
        return copy


def discreet_flow(name: str) -> Callable[[Callable[P, R]], Flow[P, R]]:
    """Use this in place of `@flow`. The lake is the result, so Prefect keeps none."""
    return lambda function: DiscreetFlow(function, name=name, persist_result=False)
