"""The frames that the suites judge: a batch's tables, with measures added as columns."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import pandas as pd
import pyarrow as pa

from pdflake.core.settings.checks import CheckSettings
from pdflake.expectations import table_measures
from pdflake.expectations.identities import FINANCIALS
from pdflake.expectations.letters import FEWEST_CHARACTERS, count_letters
from pdflake.expectations.terms import terms, top_terms
from pdflake.expectations.totals import wrong_totals

# A page with fewer characters than this has no text to speak of: a page number, or a stamp.
ALMOST_NO_TEXT = 10
# A page looks filled when this share of it is dark, or this share of it is under blocks of text.
FILLED_INK, FILLED_AREA = 0.04, 0.4
# A page whose figures cover this share of it is a picture, and its ink needs no text.
PICTURE_AREA = 0.2
# Furniture is a short line, on this share of a document's pages and at least this many, in the outer part of the page.
LONGEST_FURNITURE, FURNITURE_SHARE, FEWEST_REPEATS, MARGIN = 120, 0.6, 4, 0.1
# A block is a row of figures when this share of its words are figures.
FIGURE, FIGURE_SHARE = r"\s[-−(]?[$€£¥]?\d[\d,.]*%?\)?\s", 0.5
# No figures: a clause's number, which in Chinese would be half the words of its paragraph, and an index's pages.
NUMBERING = r"^\d+(\.\d+)*\.?\s+\pL|\d*(,\s\d{1,4}\b)+,?"
# The start of a font's text is enough to tell its letter frequencies.
FONT_SAMPLE, FEWEST_FONT_CHARACTERS = 3000, 200
# A share of fewer numbers than this says little, and those few are flagged themselves.
FEWEST_NUMBERS = 100

BODY = "kind NOT IN ('header', 'footer', 'watermark', 'struck')"

PAGES = f"""
WITH areas AS (
    SELECT doc_id, page, sum((x1 - x0) * (y1 - y0)) FILTER (kind IN ('paragraph', 'list_item')) AS text_area,
        sum((x1 - x0) * (y1 - y0)) FILTER (kind IN ('figure', 'table')) AS picture_area,
        sum(figures) FILTER (figures >= {FIGURE_SHARE} * len(string_split(text, ' '))) AS loose_figures
    FROM (SELECT *, CASE WHEN kind IN ('paragraph', 'list_item', 'heading') AND regexp_matches(text, '(^|\\s)\\W?\\d')
                    THEN len(regexp_extract_all(
                        replace(' ' || regexp_replace(text, '{NUMBERING}', '', 'g') || ' ', ' ', '  '), '{FIGURE}'
                    )) END AS figures
          FROM blocks)
    GROUP BY ALL
), measured AS (
    SELECT pages.*, median(char_count) OVER (PARTITION BY doc_id) AS usual_chars,
        coalesce(loose_figures, 0)::BIGINT AS loose_figures, starts_with(method, 'ocr') AS by_ocr,
        coalesce(text_area, 0) / (width * height) AS text_cover,
        kind = 'text' AND coalesce(picture_area, 0) >= {PICTURE_AREA} * width * height AS is_picture
    FROM pages LEFT JOIN areas USING (doc_id, page)
)
SELECT * EXCLUDE (by_ocr, text_cover, is_picture),
    CASE WHEN char_count < {ALMOST_NO_TEXT} AND NOT is_picture THEN ink END AS unread_ink,
    CASE WHEN unread_ink IS NULL AND (text_cover >= {FILLED_AREA} OR ink >= {FILLED_INK} AND NOT is_picture)
        THEN char_count / greatest(usual_chars, 1) END AS length_ratio,
    CASE WHEN NOT by_ocr AND route <> 'ocr' THEN confidence END AS text_confidence,
    CASE WHEN by_ocr AND char_count > 0 THEN confidence END AS ocr_confidence
FROM measured ORDER BY doc_id, page
"""

DOCUMENTS = f"""
WITH readable AS (
    SELECT DISTINCT ON (doc_id) * FROM documents WHERE status <> 'failed' ORDER BY doc_id, source
), stored AS (
    SELECT doc_id, count(*) AS stored_pages, count(kind) AS triaged_pages,
        count(DISTINCT page) FILTER (page BETWEEN 1 AND page_count) AS numbered
    FROM pages JOIN readable USING (doc_id) GROUP BY ALL
), on_pages AS (
    FROM (SELECT doc_id, page FROM blocks UNION ALL SELECT doc_id, page FROM cells
          UNION ALL SELECT doc_id, page_start FROM tables UNION ALL SELECT doc_id, page FROM annotations
          UNION ALL SELECT doc_id, page FROM fields WHERE page IS NOT NULL)
), in_tables AS (
    SELECT doc_id, table_id FROM cells UNION ALL SELECT doc_id, table_id FROM blocks WHERE table_id IS NOT NULL
), numbers AS (
    SELECT doc_id, count(*) FILTER (flagged) / greatest(count(*), {FEWEST_NUMBERS}) AS flagged_share
    FROM facts GROUP BY ALL
), orphans AS (
    SELECT doc_id, count(*) AS orphan_rows FROM (
        SELECT doc_id FROM on_pages ANTI JOIN pages USING (doc_id, page)
        UNION ALL SELECT doc_id FROM in_tables ANTI JOIN tables USING (doc_id, table_id)
        UNION ALL SELECT doc_id FROM facts ANTI JOIN cells USING (doc_id, table_id, row, col)
        UNION ALL SELECT doc_id FROM pages ANTI JOIN readable USING (doc_id)
    ) GROUP BY ALL
)
SELECT doc_id, readable.* EXCLUDE (doc_id), coalesce(stored_pages, 0) AS stored_pages,
    coalesce(triaged_pages, 0) AS triaged_pages, coalesce(orphan_rows, 0) AS orphan_rows,
    greatest(abs(page_count - coalesce(stored_pages, 0)), abs(page_count - coalesce(triaged_pages, 0)))
        AS page_count_gap,
    coalesce(page_count + coalesce(stored_pages - 2 * numbered, 0), 0) AS misnumbered_pages,
    coalesce(flagged_share, 0) AS flagged_share
FROM readable LEFT JOIN stored USING (doc_id) LEFT JOIN numbers USING (doc_id) FULL JOIN orphans USING (doc_id)
ORDER BY doc_id
"""

REPEATED_LINES = f"""
WITH lines AS (
    SELECT doc_id, page, blocks.text, regexp_replace(blocks.text, '[0-9 ]+', '', 'g') AS pattern,
        y1 < {MARGIN} * height OR y0 > (1 - {MARGIN}) * height OR size > height * {MARGIN} / 2 AS stands_apart
    FROM blocks JOIN pages USING (doc_id, page)
    WHERE blocks.{BODY} AND blocks.kind <> 'table' AND length(blocks.text) <= {LONGEST_FURNITURE}
)
SELECT doc_id, min(text) AS text FROM lines JOIN (SELECT DISTINCT doc_id, page_count FROM documents) USING (doc_id)
WHERE stands_apart GROUP BY doc_id, pattern, page_count
HAVING count(DISTINCT page) >= greatest({FEWEST_REPEATS}, {FURNITURE_SHARE} * page_count) ORDER BY ALL
"""

FONT_TEXT = f"""
SELECT doc_id, font, min(page) AS page, left(string_agg(text, ' ' ORDER BY page, block), {FONT_SAMPLE}) AS text
FROM blocks WHERE font IS NOT NULL AND {BODY} AND kind NOT IN ('table', 'figure')
GROUP BY ALL HAVING sum(length(text)) >= {FEWEST_FONT_CHARACTERS} ORDER BY doc_id, font
"""


def connect() -> Any:
    """DuckDB in memory, which never fetches an extension."""
    import duckdb

    return duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 1})


class Frames:
    """Each frame is made when it is first asked for."""

    def __init__(self, tables: Mapping[str, pa.Table], settings: CheckSettings) -> None:
        self._tables, self._settings = tables, settings
        self._db = connect()
        for name, table in tables.items():
            self._db.register(name, table)

    def get(self, name: str) -> pd.DataFrame:
        if name in ("documents", "pages", "tables", "font_text", "financials"):
            return getattr(self, name)
        return self._db.table(name).df()

    @cached_property
    def pages(self) -> pd.DataFrame:
        pages = self._db.sql(PAGES).df()
        return pages.join(count_letters(pages["text"].fillna("").tolist()))

    @cached_property
    def font_text(self) -> pd.DataFrame:
        return self._db.sql(FONT_TEXT).df()

    @cached_property
    def financials(self) -> pd.DataFrame:
        return self._db.sql(FINANCIALS).df() if self._tables["financials"].num_rows else pd.DataFrame()

    @cached_property
    def tables(self) -> pd.DataFrame:
        if not self._tables["tables"].num_rows:
            return pd.DataFrame()
        self._db.register("failed_sums", wrong_totals(self._tables))
        return self._db.sql(table_measures.QUERY).df()

    @cached_property
    def documents(self) -> pd.DataFrame:
        documents = self._db.sql(DOCUMENTS).df()
        sums = self.pages.groupby("doc_id")[["undecoded", "printed"]].sum()
        shares = sums["undecoded"] / sums["printed"].clip(lower=FEWEST_CHARACTERS)
        documents["undecoded_share"] = documents["doc_id"].map(shares).astype(float)
        documents["furniture"] = documents["doc_id"].map(self._furniture())
        documents["furniture_terms"] = documents["furniture"].notna().astype(int)
        return documents

    def _furniture(self) -> dict[str, str]:
        """By document, a line that repeats in the body like furniture and has one of its top terms."""
        found, tops = {}, dict[str, set[str]]()
        count = int(self._settings.thresholds.furniture_in_top_terms)
        for doc_id, line in self._db.sql(REPEATED_LINES).fetchall():
            if doc_id not in tops:
                texts = self.pages["text"][self.pages["doc_id"] == doc_id]
                tops[doc_id] = {term for term, _ in top_terms(texts, count)}
            if tops[doc_id].intersection(terms(line)):
                found[doc_id] = line
        return found
