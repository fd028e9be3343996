"""Measures of each table's structure, as SQL over a batch's `tables`, `cells` and `blocks`."""

# A figure that is not a year.
FIGURE = r"^-?(\d{1,3}([,. ]\d{3})*|\d{5,})([.,]\d+)?%?$"
# Figures run together in one cell, which is what a missed row or column boundary leaves. A short one in brackets is
# a footnote or a share, as in "88 (30%)".
AMOUNT, NEGATIVE = r"[-−]?[$€£¥]?\d[\d,.]*%?", r"\(\d+,\d{3}[\d,.]*\)"
RUN_TOGETHER = rf"^\(?{AMOUNT}\)?(\s+({AMOUNT}|{NEGATIVE}))+$|^-?[\d,]+\.\d+,[\d,]*\.\d+$"
# A row that was never cut into cells ends in several figures. In a cell of one column, it takes more to be sure.
ROW_OF_FIGURES = rf"(\s({AMOUNT}|[-–—])){{2}}$"
LONG_ROW_OF_FIGURES = r"(\s-?\d+[.,][\d,.]*\d%?){3}$|(\s-?\d+([.,]\d+)*%?){6}$"
# Words with no digit among them, other than those that people put in place of a figure.
WORDS = r"^\D*(\pL{4}|\p{Han}{2})\D*$"
PLACEHOLDER = r"(?i)^\W*(n[o.]|nil|un|tbd|trace|free|var|нет|н/|不|无|未|没)|不适用"
# Figures run together are a fault in a column that is mostly figures, and words in one that is nearly all figures.
FEWEST_FIGURES, MOSTLY_NUMERIC, SURELY_NUMERIC = 3, 0.5, 0.8
# Shorter words are made by chance from the ends of two others.
SHORTEST_WORD = 4
# Words are sought on the table's own pages, unless this many of its cells might end in the middle of one.
MANY_SEAMS = 10
# A grid past this many positions is a fault in itself, and is not laid out to look for overlaps.
LARGEST_SPAN = 100_000
# The share of a table's cells that may be empty is taken of at least this many: a small blank form is not a fault.
FEWEST_CELLS = 20

QUERY = f"""
WITH covered AS (
    SELECT doc_id, table_id, row + spot // col_span AS r, col + spot % col_span AS c
    FROM (SELECT *, unnest(range(least(row_span::BIGINT * col_span, {LARGEST_SPAN}))) AS spot FROM cells)
), grids AS (
    SELECT doc_id, table_id, count(*) AS claimed,
        count(DISTINCT r * n_cols + c) FILTER (r BETWEEN 0 AND n_rows - 1 AND c BETWEEN 0 AND n_cols - 1) AS filled
    FROM covered JOIN tables USING (doc_id, table_id) GROUP BY ALL
), fill AS (
    SELECT doc_id, table_id, count(*) FILTER (text = '') / greatest(count(*), {FEWEST_CELLS}) AS empty_share,
        bool_or(role = 'header' AND text <> '') AS has_header
    FROM cells GROUP BY ALL
), body AS MATERIALIZED (
    SELECT doc_id, table_id, page, row, col, col_span, text, value::DOUBLE AS figure, [x0, y0, x1, y1] AS box
    FROM cells
    WHERE role = 'body' AND text <> ''
), columns AS (
    SELECT doc_id, table_id, col, count(*) AS filled, count(figure) AS figures,
        -- With no separator in them, digits in groups are as likely to be telephone numbers or codes.
        count(*) FILTER (figure IS NULL AND regexp_matches(text, '[.,]') AND regexp_matches(text, '{RUN_TOGETHER}'))
            + figures AS numeric,
        min(row) FILTER (figure IS NOT NULL) AS first_figure
    FROM body WHERE col_span = 1 GROUP BY ALL HAVING numeric >= {FEWEST_FIGURES}
), odd_cells AS (
    SELECT *, count(*) OVER (PARTITION BY doc_id, table_id, col) / filled AS share
    FROM body JOIN columns USING (doc_id, table_id, col)
    WHERE figure IS NULL AND col_span = 1 AND col > 0 AND CASE
        WHEN regexp_matches(text, '{RUN_TOGETHER}') THEN numeric >= {MOSTLY_NUMERIC} * filled
        ELSE figures >= {SURELY_NUMERIC} * filled AND row > first_figure AND regexp_matches(text, '{WORDS}')
            AND NOT regexp_matches(text, '{PLACEHOLDER}')
            AND (table_id, row) IN (SELECT (table_id, row) FROM body WHERE figure IS NOT NULL AND col > 0)
        END
), misfits AS (
    SELECT DISTINCT ON (doc_id, table_id) doc_id, table_id, share AS misfit_share, col AS misfit_col,
        page AS misfit_page, box AS misfit_box, left(text, 40) AS misfit_text
    FROM odd_cells ORDER BY doc_id, table_id, share DESC, row, col
), unsplit AS (
    SELECT doc_id, table_id, count(*) AS unsplit_cells, min(page) AS unsplit_page,
        right(arg_min(text, row), 40) AS unsplit_text, arg_min(box, row) AS unsplit_box
    FROM body WHERE figure IS NULL AND regexp_matches(text, '{ROW_OF_FIGURES}')
        AND (col_span > 2 OR regexp_matches(text, '{LONG_ROW_OF_FIGURES}')
             OR table_id IN (SELECT table_id FROM tables WHERE n_cols = 1))
    GROUP BY ALL
), neighbours AS MATERIALIZED (
    SELECT doc_id, table_id, page, text, lag(text) OVER (PARTITION BY doc_id, table_id, row ORDER BY col) AS earlier
    FROM cells WHERE text <> '' AND table_id IN (SELECT table_id FROM cells WHERE regexp_matches(text, '^\\p{{Ll}}'))
), seams AS (
    SELECT doc_id, table_id, page, lower(regexp_extract(earlier, '\\pL+$') || regexp_extract(text, '^\\pL+')) AS word
    FROM neighbours WHERE regexp_matches(text, '^\\p{{Ll}}') AND regexp_matches(earlier, '\\pL$')
), run_on AS (
    -- Several words that end in a small letter, and beside them several that start with one.
    SELECT doc_id, table_id, count(*) FILTER (regexp_matches(text, '^\\p{{Ll}}.* ')
        AND regexp_matches(earlier, ' .*\\p{{Ll}}$')) / greatest(count(earlier), {FEWEST_CELLS}) AS run_on_share
    FROM neighbours GROUP BY ALL
), vocabulary AS (
    SELECT DISTINCT doc_id, unnest(regexp_extract_all(lower(text), '[a-zà-ÿа-яё]{{{SHORTEST_WORD},}}')) AS word
    FROM blocks WHERE kind <> 'table' AND ((doc_id, page) IN (SELECT (doc_id, page) FROM seams)
        OR doc_id IN (SELECT doc_id FROM seams GROUP BY doc_id, table_id HAVING count(*) >= {MANY_SEAMS}))
), cuts AS (
    -- The end of one cell and the start of the next make a word that the document's prose has.
    SELECT doc_id, table_id, count(*) AS cut_words, min(word) AS cut_word
    FROM seams SEMI JOIN vocabulary USING (doc_id, word) GROUP BY ALL
), covered_text AS (
    SELECT this.doc_id, this.table_id, sum(length(other.text)) AS covered_chars
    FROM (FROM blocks WHERE kind = 'table') this JOIN blocks other USING (doc_id, page)
    WHERE other.block <> this.block AND other.kind IN ('paragraph', 'list_item', 'heading', 'table')
        AND other.x0 + other.x1 BETWEEN 2 * this.x0 AND 2 * this.x1
        AND other.y0 + other.y1 BETWEEN 2 * this.y0 AND 2 * this.y1
    GROUP BY ALL
), extents AS (
    SELECT doc_id, table_id, col, min(row) AS top, arg_min(role, row) AS top_role, arg_min(text, row) AS top_text,
        min(row) FILTER (is_figure) AS first, max(row) FILTER (is_figure) AS last
    FROM (SELECT *, value IS NOT NULL OR role = 'header' AND regexp_matches(text, '{FIGURE}') AS is_figure FROM cells)
    WHERE text <> '' AND col > 0 AND table_id NOT IN (SELECT table_id FROM cells WHERE col_span > 1 AND row = 0)
    GROUP BY ALL HAVING count(value) >= {FEWEST_FIGURES}
), shifts AS (
    -- Its first figure has risen into the header, or its heading has sunk among the figures.
    SELECT doc_id, table_id, count(DISTINCT this.col) AS shifted_columns, min(this.col) AS shifted_col
    FROM extents this JOIN extents other USING (doc_id, table_id)
    WHERE abs(this.col - other.col) = 1 AND other.top_role = 'header' AND other.top < other.first AND CASE
        WHEN this.top_role = 'header'
            THEN this.top = this.first AND (this.first + 1, this.last + 1) = (other.first, other.last)
        ELSE (this.top, this.first - 1) = (other.first, other.first)
            AND regexp_matches(this.top_text, '\\pL') AND NOT regexp_matches(this.top_text, '{PLACEHOLDER}')
        END
    GROUP BY ALL
), totals AS (
    SELECT DISTINCT ON (doc_id, table_id) doc_id, table_id, failed.page AS total_page, col AS total_col,
        count(*) OVER (PARTITION BY doc_id, table_id) AS wrong_totals,
        value::DOUBLE AS total, (value - discrepancy)::DOUBLE AS column_sum, box AS total_box
    FROM failed_sums failed LEFT JOIN body USING (doc_id, table_id, row, col) ORDER BY doc_id, table_id, col, row
), doubted AS (
    -- The least sure cells, on the first page that has one.
    SELECT DISTINCT ON (doc_id, table_id) doc_id, table_id, page AS doubt_page,
        [min(x0), min(y0), max(x1), max(y1)] AS doubt_box
    FROM cells GROUP BY doc_id, table_id, page, confidence ORDER BY doc_id, table_id, confidence, page
), boxes AS (
    SELECT doc_id, table_id, arg_min([x0, y0, x1, y1], page) AS box FROM blocks WHERE kind = 'table' GROUP BY ALL
)
SELECT tables.*, page_start AS page, box, doubt_page, doubt_box, misfit_box, unsplit_box, total_box,
    coalesce(risk, 1 - confidence) AS harm,
    coalesce(doubt, 'its rules may not part every cell, or may part too many') AS reason,
    (n_rows::BIGINT * n_cols + coalesce(claimed - 2 * filled, 0))::BIGINT AS grid_faults,
    CASE WHEN n_rows::BIGINT * n_cols < 2 THEN 'infinity'::DOUBLE ELSE n_cols END AS width,
    empty_share, (NOT has_header)::INT AS lacks_header, coalesce(misfit_share, 0) AS misfit_share, misfit_col,
    misfit_page, misfit_text, coalesce(wrong_totals, 0) AS wrong_totals, total_page, total_col, total, column_sum,
    coalesce(shifted_columns, 0) AS shifted_columns, shifted_col,
    coalesce(unsplit_cells, 0) AS unsplit_cells, unsplit_page, unsplit_text,
    coalesce(cut_words, 0) AS cut_words, cut_word, coalesce(run_on_share, 0) AS run_on_share,
    (coalesce(stray_chars, 0) + coalesce(covered_chars, 0))::BIGINT AS uncelled_chars
FROM tables LEFT JOIN grids USING (doc_id, table_id) LEFT JOIN fill USING (doc_id, table_id)
    LEFT JOIN misfits USING (doc_id, table_id) LEFT JOIN totals USING (doc_id, table_id)
    LEFT JOIN shifts USING (doc_id, table_id) LEFT JOIN unsplit USING (doc_id, table_id)
    LEFT JOIN covered_text USING (doc_id, table_id) LEFT JOIN cuts USING (doc_id, table_id)
    LEFT JOIN run_on USING (doc_id, table_id) LEFT JOIN doubted USING (doc_id, table_id)
    LEFT JOIN boxes USING (doc_id, table_id)
ORDER BY doc_id, page_start, table_id
"""
