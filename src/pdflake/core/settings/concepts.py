"""The `concepts` setting: the user's own labels and concepts for `financials`."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator

from pdflake.core.errors import UsageError
from pdflake.core.settings.base import Section


def as_name(value: Any) -> Any:
    return re.sub(r"[\s-]+", "_", value.strip().lower()) if isinstance(value, str) else value


def _with_words(labels: tuple[str, ...]) -> tuple[str, ...]:
    if not all(any(map(str.isalpha, label)) for label in labels):
        raise ValueError("a label needs at least one letter")
    return labels


def _as_texts(value: Any) -> Any:
    return [
        str(each) if isinstance(each, int) else each for each in (value if isinstance(value, list | tuple) else [value])
    ]


class ConceptSettings(Section):
    """Under the name of a built-in concept, it adds to that one. A new one may name its statement."""

    statement: Annotated[
        Literal["income", "comprehensive_income", "balance", "cash_flow"] | None, BeforeValidator(as_name)
    ] = None
    labels: Annotated[tuple[str, ...], BeforeValidator(_as_texts), AfterValidator(_with_words)] = ()
    codes: Annotated[tuple[str, ...], BeforeValidator(_as_texts)] = ()  # line codes, as on Russian forms
    sign: Annotated[Literal["printed", "positive"] | None, BeforeValidator(as_name)] = None


def _from_file(value: Any) -> Any:
    """The setting holds what the file says and not its path, so a change makes documents stale and reaches workers."""
    from pdflake.core.settings.loading import read_toml

    if not isinstance(value, str | Path):
        return value
    try:
        return read_toml(Path(value).expanduser())
    except UsageError as error:
        raise ValueError(str(error)) from None


Concepts = Annotated[dict[Annotated[str, BeforeValidator(as_name)], ConceptSettings], BeforeValidator(_from_file)]
