"""The `[checks]` section of the settings."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from pdflake.core.errors import UsageError
from pdflake.core.settings.base import Section
from pdflake.core.settings.text_files import read_text

Level = Annotated[
    Literal["off", "info", "warning", "critical"], BeforeValidator(lambda value: str(value).strip().lower())
]
Share = Annotated[float, Field(ge=0, le=1)]
Amount = Annotated[float, Field(ge=0)]


class Thresholds(Section):
    """The last value of each check's measure that passes. A check that is not here allows no fault at all."""

    unreadable_document: Share = 0.5  # of its characters undecoded: most of what it would publish is noise
    undecoded_characters: Share = 0.05  # of a page's characters: symbol-font bullets and ticks stay under this
    mixed_scripts: Share = 0.1  # of neighbouring letters: formulas and look-alike letters stay under this
    letter_frequencies: float = -0.05  # nats a letter against a random draw: prose gives 0.5 and a cipher -0.6
    font_letter_frequencies: float = -0.05  # likewise
    symbol_soup: Share = 0.25  # of a page's characters: source code stays under this
    split_characters: Share = 0.3  # of a page's letters: spaced-out titles stay under this
    short_page: Share = 0.1  # of the document's median characters, on a page with unexplained ink
    ink_without_text: Share = 0.02  # of the page dark: a rule or a logo stays under this, a paragraph does not
    page_confidence: Share = 0.6  # the engine's own score; under this the page is probably wrong
    ocr_confidence: Share = 0.8  # mean word confidence: clean scans give 0.95, and stamped ones 0.85
    furniture_in_top_terms: Amount = 20  # how many of a document's commonest terms are searched

    missed_table: Amount = 20  # figures in blocks that hold little else: a chart's labels stay under this
    table_size: Amount = 60  # columns: more cannot be read on one page
    empty_cells: Share = 0.9  # of a table's body: statements of changes in equity come close
    mixed_types: Share = 0.1  # of a numeric column's cells
    unsplit_rows: Amount = 1  # cells: one may be a title that ends in dates
    cut_words: Amount = 1  # one may be chance, as with "in" beside "come"
    prose_as_table: Share = 0.3  # of neighbouring cells: tables of phrases stay under this, and prose gives 0.6
    stray_text: Amount = 3  # characters: a footnote mark may fall between cells
    table_risk: Share = 0.12  # above it a table fails `table_confidence`, unless a confidence is asked for
    table_confidence: Share | None = None  # or else what `checks.table_accuracy` needs, if that is set

    flagged_numbers: Share = 0.2  # of a document's numbers: filings have about one in twenty

    failure_rate_drift: Share = 0.1  # rise in the share of documents failed or quarantined
    review_rate_drift: Share = 0.25  # rise in the share sent to review, beyond what chance explains
    ocr_share_drift: Share = 0.25  # change in the share of pages read by OCR
    characters_drift: Amount = 2  # factor by which characters a page rose or fell


class Severities(Section):
    """A warning flags its place, and may send its document to review. A critical check quarantines it."""

    pages_stored: Level = "critical"
    page_sequence: Level = "critical"
    rows_have_parents: Level = "critical"

    unreadable_document: Level = "critical"
    furniture_in_top_terms: Level = "warning"
    undecoded_characters: Level = "warning"
    mixed_scripts: Level = "warning"
    letter_frequencies: Level = "warning"
    font_letter_frequencies: Level = "warning"
    symbol_soup: Level = "warning"
    split_characters: Level = "warning"
    short_page: Level = "warning"
    ink_without_text: Level = "warning"
    page_confidence: Level = "warning"
    ocr_confidence: Level = "warning"

    cells_tile_grid: Level = "critical"
    missed_table: Level = "warning"
    table_size: Level = "warning"
    empty_cells: Level = "warning"
    table_header: Level = "info"
    mixed_types: Level = "warning"
    unsplit_rows: Level = "warning"
    cut_words: Level = "warning"
    prose_as_table: Level = "warning"
    shifted_column: Level = "warning"
    stray_text: Level = "warning"
    totals_add_up: Level = "warning"
    table_confidence: Level = "warning"

    balance_sheet_balances: Level = "warning"
    cash_rolls_forward: Level = "warning"
    net_income_agrees: Level = "warning"
    summary_agrees: Level = "warning"

    flagged_numbers: Level = "warning"
    flagged_financials: Level = "warning"

    failure_rate_drift: Level = "warning"
    review_rate_drift: Level = "critical"
    ocr_share_drift: Level = "warning"
    characters_drift: Level = "warning"


class CheckSettings(Section):
    table_accuracy: Share | None = None  # the share of unflagged tables that should be exactly right, span for span
    max_flagged_share: Share = 0.1  # of a document's text in flagged tables and places; from there it goes to review
    max_bad_share: Share = 0.5  # of documents failed or quarantined; past it the flow run fails
    drift_runs: int = Field(default=10, ge=1)  # how many earlier runs make the baseline
    drift_min_documents: int = Field(default=20, ge=1)  # with fewer on either side, a difference is chance
    suites: tuple[Path, ...] = ()  # the user's own, as JSON files
    thresholds: Thresholds = Field(default_factory=Thresholds)
    severities: Severities = Field(default_factory=Severities)

    @field_validator("suites", mode="before")
    @classmethod
    def _suite_files(cls, value: Any) -> Any:
        """A folder stands for the JSON files in it."""
        named = value if isinstance(value, list | tuple) else [value]
        paths = [Path(str(name)).expanduser().absolute() for name in named]
        return [file for path in paths for file in (sorted(path.glob("*.json")) if path.is_dir() else [path])]

    @field_validator("suites")
    @classmethod
    def _readable(cls, paths: tuple[Path, ...]) -> tuple[Path, ...]:
        for path in paths:
            read_suite(path)
        return paths


def read_suite(path: Path) -> dict[str, Any]:
    """A suite as Great Expectations saves one. Raises `ValueError`, naming the file."""
    try:
        suite = json.loads(read_text(path))
    except UsageError as error:
        raise ValueError(str(error)) from None
    except ValueError as error:
        raise ValueError(f"{path}: not valid JSON: {error}") from None
    entries = suite.get("expectations") if isinstance(suite, dict) else None
    if not isinstance(entries, list) or not all(isinstance(entry, dict) and "type" in entry for entry in entries):
        raise ValueError(f'{path}: a suite needs "expectations", a list in which each entry has a "type" and "kwargs"')
    parameters = suite.get("suite_parameters") or {}
    return suite | {"expectations": [_with_parameters(entry, parameters, path) for entry in entries]}


def _with_parameters(value: Any, parameters: dict[str, Any], path: Path) -> Any:
    """With each `{"$PARAMETER": name}` replaced by the value that the suite itself gives it."""
    if not isinstance(value, dict):
        return value
    if "$PARAMETER" not in value:
        return {key: _with_parameters(each, parameters, path) for key, each in value.items()}
    if (name := str(value["$PARAMETER"])) not in parameters:
        raise ValueError(f'{path}: $PARAMETER {name} has no value; give it one under "suite_parameters" in this file')
    return parameters[name]
