"""The built-in suites and the user's own, in Great Expectations' JSON form.

Each built-in check bounds one column of a frame of measures; `frames.py` says what the frames hold.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pdflake.core.errors import UsageError
from pdflake.core.settings.checks import CheckSettings, read_suite
from pdflake.engine.tables.confidence import least_table_confidence
from pdflake.lake.schemas import CONTENT

USER_TABLES = ("documents", *CONTENT)


class Check(NamedTuple):
    name: str
    column: str
    bound: Literal["min_value", "max_value"]
    about: str  # what is expected
    message: str  # what is wrong with a row, formatted with its columns
    page: str = "page"  # the column that says which page to look at
    expectation: str = "expect_column_values_to_be_between"

    @property
    def box(self) -> str:
        """The column, if its frame has one, that says where on that page."""
        return self.page.removesuffix("page") + "box"


@dataclass(frozen=True)
class Suite:
    name: str
    table: str
    expectations: list[dict[str, Any]]
    path: Path | None = None  # of a user's suite


# fmt: off
BUILT_IN: dict[tuple[str, str], list[Check]] = {
    ("page_counts", "documents"): [
        Check("pages_stored", "page_count_gap", "max_value", "The declared, triaged and stored page counts agree",
              "the file declares {page_count:.0f} pages, but {triaged_pages} were triaged and {stored_pages} stored"),
        Check("page_sequence", "misnumbered_pages", "max_value", "Page numbers have no gap or duplicate",
              "{misnumbered_pages} page numbers are missing, repeated or out of range"),
        Check("rows_have_parents", "orphan_rows", "max_value", "Every row has its document, page and table",
              "{orphan_rows} rows belong to a document, page or table that is not stored"),
    ],
    ("characters", "documents"): [
        Check("unreadable_document", "undecoded_share", "max_value", "Most of a document's text decodes",
              "{undecoded_share:.0%} of the document's text does not decode"),
        Check("furniture_in_top_terms", "furniture_terms", "max_value", "No header or watermark is among the top terms",
              "the repeated line '{furniture}' is still in the body, and among the document's commonest terms"),
    ],
    ("characters", "pages"): [
        Check("undecoded_characters", "undecoded_share", "max_value", "The text decodes",
              "{undecoded_share:.0%} of the text is replacement, private-use or control characters"),
        Check("mixed_scripts", "script_switch_share", "max_value", "Words keep to one script",
              "{script_switch_share:.0%} of neighbouring letters are from different scripts"),
        Check("letter_frequencies", "letter_fit", "min_value", "Letters are as frequent as in a language",
              "the letter frequencies are those of no language (fit {letter_fit:.2f}); a font may be scrambled"),
        Check("symbol_soup", "symbol_share", "max_value", "The text is not mostly rare symbols",
              "{symbol_share:.0%} of the text is rare symbols; a font may be scrambled"),
        Check("split_characters", "lone_letter_share", "max_value", "Words are not cut into single characters",
              "{lone_letter_share:.0%} of the letters stand alone"),
        Check("short_page", "length_ratio", "min_value", "A well-filled page has about the usual amount of text",
              "the page looks filled, but has {char_count} characters where {usual_chars:.0f} is usual"),
        Check("ink_without_text", "unread_ink", "max_value", "A page with ink has text",
              "{unread_ink:.0%} of the page is inked, but almost no text was read"),
        Check("page_confidence", "text_confidence", "min_value", "The text layer was read with confidence",
              "the page was read with low confidence ({confidence:.2f})"),
        Check("ocr_confidence", "ocr_confidence", "min_value", "OCR was confident",
              "OCR had low confidence ({confidence:.2f})"),
    ],
    ("characters", "font_text"): [
        Check("font_letter_frequencies", "text", "min_value", "Each font's letters are those of a language",
              "the text in the font {font} has the letter frequencies of no language; it may be scrambled",
              expectation="expect_column_values_to_read_as_language"),
    ],
    ("table_structure", "pages"): [
        Check("missed_table", "loose_figures", "max_value", "Rows of figures are in tables",
              "{loose_figures} figures stand in rows outside any table; a table may have been missed"),
    ],
    ("table_structure", "tables"): [
        Check("cells_tile_grid", "grid_faults", "max_value", "Cells tile their grid",
              "{grid_faults} positions of the table's grid have no cell, or more than one"),
        Check("table_size", "width", "max_value", "A table has a sane size",
              "a table of {n_rows} rows and {n_cols} columns is not a likely one"),
        Check("empty_cells", "empty_share", "max_value", "A table is not nearly empty",
              "{empty_share:.0%} of the table's cells are empty"),
        Check("table_header", "lacks_header", "max_value", "A table has a header",
              "the table has no header"),
        Check("mixed_types", "misfit_share", "max_value", "A numeric column holds numbers",
              "column {misfit_col:.0f} of the table is numeric, but holds '{misfit_text}'", "misfit_page"),
        Check("unsplit_rows", "unsplit_cells", "max_value", "Each row is cut into its cells",
              "{unsplit_cells} cells hold a whole row of figures, such as '{unsplit_text}'", "unsplit_page"),
        Check("cut_words", "cut_words", "max_value", "Column boundaries run between words",
              "{cut_words} words, such as '{cut_word}', are cut in two by the table's columns"),
        Check("prose_as_table", "run_on_share", "max_value", "Sentences do not run across a table's columns",
              "{run_on_share:.0%} of the table's cells go on from the cell beside them; it may be prose"),
        Check("shifted_column", "shifted_columns", "max_value", "A column's figures line up with its neighbours'",
              "column {shifted_col:.0f} of the table seems to be a row higher or lower than the others"),
        Check("stray_text", "uncelled_chars", "max_value", "All text inside a table is in a cell",
              "{uncelled_chars} characters inside the table's box are in no cell"),
        Check("totals_add_up", "wrong_totals", "max_value", "A total row is the sum of its column",
              "a sum in column {total_col:.0f} adds up to {column_sum:,.2f}, but its total is {total:,.2f}",
              "total_page"),
        Check("table_confidence", "confidence", "min_value", "The table was found with confidence",
              "the table is doubtful (confidence {confidence:.2f}): {reason}", "doubt_page"),
    ],
    ("identities", "financials"): [
        Check("balance_sheet_balances", "balance_sheet_balances_gap", "max_value", "Assets are liabilities plus equity",
              "the assets at {day} differ from the liabilities and equity by {gap:,.2f}"),
        Check("cash_rolls_forward", "cash_rolls_forward_gap", "max_value", "Cash flows lead to the closing cash",
              "opening cash and the cash flows to {day} differ from the closing cash by {gap:,.2f}"),
        Check("net_income_agrees", "net_income_agrees_gap", "max_value", "The statements agree on net income",
              "the net income to {day} differs by {gap:,.2f} from that in another statement"),
        Check("summary_agrees", "summary_agrees_gap", "max_value", "A summary agrees with its statements",
              "'{label}' for {day} differs by {gap:,.2f} from the summary of key figures"),
    ],
    ("numbers", "documents"): [
        Check("flagged_numbers", "flagged_share", "max_value", "Few of a document's numbers are flagged",
              "{flagged_share:.0%} of the document's numbers are flagged"),
    ],
    ("numbers", "financials"): [
        Check("flagged_financials", "is_doubtful", "max_value", "No figure of the financials is flagged",
              "'{label}' for {day} is in doubt: {doubt}"),
    ],
    ("drift", "runs"): [
        Check("failure_rate_drift", "failure_rate_rise", "max_value", "No more documents fail than in earlier runs",
              "{failure_rate:.0%} of documents failed or were quarantined, against {usual_failure_rate:.0%} earlier"),
        Check("review_rate_drift", "review_rate_rise", "max_value", "No more documents need review than earlier",
              "{review_rate:.0%} of documents went to review, against {usual_review_rate:.0%} earlier"),
        Check("ocr_share_drift", "ocr_share_change", "max_value", "As many pages need OCR as in earlier runs",
              "{ocr_share:.0%} of pages were read by OCR, against {usual_ocr_share:.0%} earlier"),
        Check("characters_drift", "characters_factor", "max_value", "Pages hold as much text as in earlier runs",
              "pages have {characters:,.0f} characters, against {usual_characters:,.0f} earlier"),
    ],
}
# fmt: on
CHECKS = {check.name: check for checks in BUILT_IN.values() for check in checks}
# Their threshold shapes the measure, which must then be zero.
MEASURED_WITH_THRESHOLD = ("furniture_in_top_terms",)


def built_in_suites(settings: CheckSettings) -> list[Suite]:
    """With today's thresholds and severities, and without the checks that are off."""
    suites = []
    for (name, table), checks in BUILT_IN.items():
        chosen = [_config(check, settings) for check in checks if getattr(settings.severities, check.name) != "off"]
        suites.append(Suite(name, table, chosen))
    return suites


def user_suites(settings: CheckSettings) -> list[Suite]:
    """Each judges the table named in its `meta`, or else by the start of its name, as in `pages.house_style`."""
    suites = []
    for path in settings.suites:
        try:
            suite = read_suite(path)
        except ValueError as error:
            raise UsageError(str(error)) from None
        name = str(suite.get("name") or path.stem)
        table = str((suite.get("meta") or {}).get("table") or name.split(".")[0]).strip().lower()
        if table not in USER_TABLES:
            known = ", ".join(USER_TABLES)
            raise UsageError(f'{path}: say which table the suite judges, as in "meta": {{"table": "pages"}}: {known}')
        suites.append(Suite(name, table, suite["expectations"], path))
    return suites


def _config(check: Check, settings: CheckSettings) -> dict[str, Any]:
    limit = 0 if check.name in MEASURED_WITH_THRESHOLD else getattr(settings.thresholds, check.name, 0)
    if check.name == "table_confidence" and (limit := least_table_confidence(settings)) is None:
        check, limit = check._replace(column="harm", bound="max_value"), settings.thresholds.table_risk
    return {
        "type": check.expectation,
        "kwargs": {"column": check.column, check.bound: limit},
        "severity": getattr(settings.severities, check.name),
        "meta": {"check": check.name},
    }
