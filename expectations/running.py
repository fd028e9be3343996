"""The one place that runs Great Expectations. Expectations come in as its JSON form, and go out as plain outcomes."""

import contextlib
import difflib
import functools
import gc
import logging
import threading
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pdflake.core.errors import UsageError
from pdflake.core.imports import deferring

if TYPE_CHECKING:
    import pandas as pd

# Great Expectations keeps global state, and hands one thread's result to another.
_lock = threading.RLock()
RESULT_FORMAT = {"result_format": "COMPLETE", "return_unexpected_index_query": False, "partial_unexpected_count": 0}
CONFIG_KEYS = ("type", "kwargs", "severity", "description")
ABOUT_COLUMNS = ("expect_column_to_exist", "expect_table_columns_to_match_ordered_list")
COLUMN_KEYS = ("column", "column_A", "column_B", "column_list")


@dataclass(frozen=True)
class Outcome:
    config: dict[str, Any]
    success: bool
    evaluated: int
    rows: list[int]  # the positions of the rows at fault; none if the expectation is about the frame as a whole
    observed: Any = None

    @property
    def check(self) -> str:
        """The name in `meta`, or else the expectation's type and column."""
        default = ":".join(filter(None, [self.config["type"], self.config.get("kwargs", {}).get("column")]))
        return str((self.config.get("meta") or {}).get("check") or default)

    @property
    def severity(self) -> str:
        return str(self.config.get("severity") or "critical").lower()


@contextlib.contextmanager
def great_expectations() -> Iterator[Any]:
    """The library, for this thread alone."""
    with _lock:
        yield _library()


@functools.cache
def warm_up() -> None:
    """Start the slow import now, so that it overlaps with the workers' reading."""

    def load() -> None:
        with great_expectations():
            pass

    threading.Thread(target=load, name="pdflake-import").start()


def run_suite(name: str, expectations: Sequence[dict[str, Any]], frame: "pd.DataFrame") -> list[Outcome]:
    """One outcome for each expectation, in order. One that is wrong, or raises, gives a `UsageError` about `name`."""
    frame = frame.reset_index(drop=True)
    expectations = [_with_columns(name, config, frame.columns) for config in expectations]
    with great_expectations() as gx:
        context = gx.get_context(mode="ephemeral")
        context.variables.progress_bars = {"globally": False}
        # The library drops an expectation that is like an earlier one, whatever its severity, so each is run once.
        keys = [repr((config["type"], config.get("kwargs"))) for config in expectations]
        unique = dict(zip(keys, expectations, strict=True))
        suite = gx.ExpectationSuite("suite", expectations=[_built(name, key, unique[key]) for key in unique])
        asset = context.data_sources.add_pandas("pdflake").add_dataframe_asset("frame")
        batch = asset.add_batch_definition_whole_dataframe("whole").get_batch({"dataframe": frame})
        validation = batch.validate(suite, result_format=RESULT_FORMAT)
    results = {result.expectation_config.meta["key"]: result for result in validation.results}
    return [_outcome(name, config, results[key], len(frame)) for key, config in zip(keys, expectations, strict=True)]


@functools.cache
def _library() -> Any:
    # The import makes many objects that all live on, so looking among them for garbage, now or later, is waste.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        with deferring("scipy.stats", "altair"):  # 80 MB and a second, for tests of distributions and their charts
            import great_expectations as gx

        import pdflake.expectations.custom  # noqa: F401
    finally:
        gc.freeze()
        if was_collecting:
            gc.enable()

    # It remarks on every new context, through a logger that has a level of its own.
    for logger in ("great_expectations", "great_expectations.data_context.types.base"):
        logging.getLogger(logger).setLevel(logging.ERROR)
    return gx


def _with_columns(name: str, config: dict[str, Any], columns: Collection[str]) -> dict[str, Any]:
    """With each column spelled as the frame has it. One that it lacks is refused, unless that is the question."""

    def spelled(given: Any) -> Any:
        if isinstance(given, list):
            return [spelled(each) for each in given]
        if (column := str(given).strip(' "`').lower()) in columns:
            return column
        if given in list(columns) or config["type"] in ABOUT_COLUMNS:
            return given
        hint = "".join(f" (did you mean {near}?)" for near in difflib.get_close_matches(column, list(columns), 1))
        raise UsageError(f"{name}: {config['type']} could not be evaluated: the table has no column {given}{hint}")

    if not isinstance(kwargs := config.get("kwargs"), dict):
        return config
    return config | {"kwargs": kwargs | {key: spelled(kwargs[key]) for key in COLUMN_KEYS if kwargs.get(key)}}


def _built(name: str, key: str, config: dict[str, Any]) -> Any:
    from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

    given: dict[str, Any] = {"kwargs": {}} | {field: config[field] for field in CONFIG_KEYS if config.get(field)}
    arguments = given["kwargs"].values() if isinstance(given["kwargs"], dict) else ()
    if any(isinstance(value, dict) and "$PARAMETER" in value for value in arguments):
        raise UsageError(f"{name}: {config['type']} has a $PARAMETER with no value; write the value in its place")
    try:
        given["severity"] = str(given.get("severity", "critical")).lower()
        return ExpectationConfiguration(**given, meta={"key": key}).to_domain_obj()
    except Exception as error:  # the library has no one type for a wrong configuration
        cause = " ".join(str(error.__cause__ or error).split())
        raise UsageError(f"{name}: {config['type']} is not a valid expectation: {cause}") from None


def _outcome(name: str, config: dict[str, Any], result: Any, size: int) -> Outcome:
    info = result.exception_info or {}
    for raised in [info] if "raised_exception" in info else info.values():
        if raised["raised_exception"]:
            raise UsageError(f"{name}: {config['type']} could not be evaluated: {raised['exception_message']}")
    found = result.result
    rows = [] if result.success else [int(row) for row in found.get("unexpected_index_list") or []]
    evaluated = found.get("element_count", size) - (found.get("missing_count") or 0)
    return Outcome(config, bool(result.success), int(evaluated), rows, found.get("observed_value"))
