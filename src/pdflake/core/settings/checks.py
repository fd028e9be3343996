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

    unreadable_document: Share = 0.5  # most of what it would publish is noise
    """The share of a document's characters that do not decode."""
    undecoded_characters: Share = 0.05  # symbol-font bullets and ticks stay under this
    """The share of a page's characters that do not decode."""
    mixed_scripts: Share = 0.1  # formulas and look-alike letters stay under this
    """The share of neighbouring letters from different scripts."""
    letter_frequencies: float = -0.05  # nats a letter, against a random draw
    """How well a page's letters fit a language. Prose gives 0.5, and a scrambled font -0.6."""
    font_letter_frequencies: float = -0.05
    """As `letter_frequencies`, for the text in one font."""
    symbol_soup: Share = 0.25  # source code stays under this
    """A page's share of rare symbols, such as `#` and `&`."""
    split_characters: Share = 0.3  # spaced-out titles stay under this
    """A page's share of letters that stand alone."""
    short_page: Share = 0.1
    """A filled page's characters, as a share of its document's median."""
    ink_without_text: Share = 0.02  # a rule or a logo stays under this, a paragraph does not
    """The inked share of a page with no text."""
    page_confidence: Share = 0.6  # under this the page is probably wrong
    """The confidence of a page with a text layer."""
    ocr_confidence: Share = 0.9  # a tenth of the text is misread; clean scans give 0.98
    """The confidence of a page read by OCR."""
    furniture_in_top_terms: Amount = 20
    """How many of the body's commonest terms must be free of running headers."""

    missed_table: Amount = 20  # a chart's labels stay under this
    """Figures on a page that stand in rows outside any table."""
    table_size: Amount = 60  # more cannot be read on one page
    """Columns. A table of one cell also fails."""
    empty_cells: Share = 0.9  # statements of changes in equity come close
    """The share of cells that are empty."""
    mixed_types: Share = 0.1
    """The share of a numeric column that is not numbers."""
    unsplit_rows: Amount = 1  # one may be a title that ends in dates
    """Cells that hold a whole row of figures."""
    cut_words: Amount = 1  # one may be chance, as with "in" beside "come"
    """Words cut by a column's edge."""
    prose_as_table: Share = 0.3  # tables of phrases stay under this, and prose gives 0.6
    """The share of cells that go on from the cell beside them."""
    stray_text: Amount = 3  # a footnote mark may fall between cells
    """Characters inside a table that are in no cell."""
    table_risk: Share = 0.08  # flags about one table in seven
    """The risk above which a table fails `table_confidence`."""
    table_confidence: Share | None = None
    """The table's risk, at most `table_risk`; or its confidence, if this or `table_accuracy` is set."""

    flagged_numbers: Share = 0.2  # filings have about one in twenty
    """The share of a document's numbers that are flagged."""

    failure_rate_drift: Share = 0.1
    """The rise in the share of documents failed or quarantined."""
    review_rate_drift: Share = 0.25
    """The rise in the share sent to review, beyond chance."""
    ocr_share_drift: Share = 0.25
    """The change in the share of pages read by OCR."""
    characters_drift: Amount = 2
    """The factor by which characters a page rose or fell."""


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
    table_accuracy: Share | None = None
    """The share of unflagged tables that should be exactly right. By default, tables are flagged for their risk."""
    max_flagged_share: Share = 0.1
    """The share of a document's text in flagged tables and places that sends it to review."""
    max_bad_share: Share = 0.5
    """The share of documents failed or quarantined past which a run fails."""
    drift_runs: int = Field(default=10, ge=1)
    """How many earlier ingests a run is compared with."""
    drift_min_documents: int = Field(default=20, ge=1)  # or a difference is chance
    """With fewer on either side, only the share in review is compared."""
    suites: tuple[Path, ...] = ()
    """Your own suites: JSON files, or folders of them."""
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
