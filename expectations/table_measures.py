"""Measures of each table's structure, as SQL over a batch's `tables` and `cells`."""

# A label that can only mean the sum of the rows above it. "Total assets" is often one figure among others.
TOTAL = r"(?i)^(grand|sub-?)?(totals?|sum|gesamt|summe|合计|总计|小计|合計|總計|итого|всего)[:：]?$"
# Two figures run together in one cell, which is what a missed row or column boundary leaves.
RUN_TOGETHER = r"^[-−(]?[$€£¥]?\d[\d,.]*%?\)?(\s+[-−(]?[$€£¥]?\d[\d,.]*%?\)?)+$|^-?[\d,]+\.\d+[-,][\d,]*\.\d+$"
# A column is numeric when it has this many figures, and they are this share of its filled cells.
FEWEST_FIGURES, NUMERIC_SHARE = 2, 0.5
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
    SELECT doc_id, table_id, row, col, col_span, text, value::DOUBLE AS figure FROM cells
    WHERE role = 'body' AND text <> ''
), columns AS (
    SELECT doc_id, table_id, col, count(*) AS filled, count(figure) AS figures, count(misfit) AS misfits,
        arg_min(misfit, row) AS example
    FROM (SELECT *, CASE WHEN figure IS NULL AND regexp_matches(text, '{RUN_TOGETHER}') THEN text END AS misfit
          FROM body WHERE col_span = 1)
    GROUP BY ALL
), misfits AS (
    SELECT doc_id, table_id, max(misfits / filled) AS misfit_share, arg_max(col, misfits / filled) AS misfit_col,
        left(arg_max(example, misfits / filled), 40) AS misfit_text
    FROM columns WHERE misfits > 0 AND figures >= {FEWEST_FIGURES} AND figures + misfits >= {NUMERIC_SHARE} * filled
    GROUP BY ALL
), total_rows AS (
    SELECT DISTINCT doc_id, table_id, row, 1 AS is_total FROM body
    WHERE col <= 1 AND figure IS NULL AND regexp_matches(replace(text, ' ', ''), '{TOTAL}')
), figures AS (
    SELECT doc_id, table_id, row, col, figure, text, is_total,
        count(is_total) OVER (PARTITION BY doc_id, table_id, col ORDER BY row DESC) AS section,
        0.5 * pow(10, -length(regexp_extract(text, '[.,](\\d{{1,2}}|\\d{{4,}})\\D*$', 1))) AS rounding
    FROM body LEFT JOIN total_rows USING (doc_id, table_id, row)
    WHERE figure IS NOT NULL AND col > 0 AND table_id IN (SELECT table_id FROM total_rows)
), sections AS (
    SELECT doc_id, table_id, col, max(row) AS row, max(figure) FILTER (is_total = 1) AS total,
        sum(figure) FILTER (is_total IS NULL) AS column_sum, count(*) - 1 AS addends, sum(rounding) AS slack,
        min(figure) FILTER (is_total IS NULL) AS least, max(figure) FILTER (is_total IS NULL) AS most,
        bool_or(contains(text, '%')) AS is_rate, sum(sum(abs(figure))) OVER above - abs(total) AS all_above,
        sum(column_sum) OVER above AS running_sum
    FROM figures WHERE section > 0 GROUP BY doc_id, table_id, col, section
    WINDOW above AS (PARTITION BY doc_id, table_id, col ORDER BY section DESC)
), judged AS (
    SELECT *, least(abs(total - column_sum), abs(total - running_sum)) <= slack + abs(total) * 1e-9 AS adds_up,
        count(*) FILTER (adds_up) OVER (PARTITION BY doc_id, table_id, row) AS neighbours_add_up
    FROM sections WHERE addends >= 2
), totals AS (
    -- Nested rows and averages miss their totals legitimately. So a total is wrong only if it is more than all that
    -- is above it, or if the row is a plain sum in another column and this is not a mean or a rate.
    SELECT doc_id, table_id, count(*) AS wrong_totals, min(col) AS total_col, arg_min(total, (col, row)) AS total,
        arg_min(column_sum, (col, row)) AS column_sum
    FROM judged WHERE NOT adds_up AND NOT is_rate
        AND (abs(total) > all_above + slack OR neighbours_add_up > 0 AND total NOT BETWEEN least AND most)
    GROUP BY ALL
)
SELECT tables.*, page_start AS page,
    (n_rows::BIGINT * n_cols + coalesce(claimed - 2 * filled, 0))::BIGINT AS grid_faults,
    CASE WHEN n_rows::BIGINT * n_cols < 2 THEN 'infinity'::DOUBLE ELSE n_cols END AS width,
    empty_share, (NOT has_header)::INT AS lacks_header, coalesce(misfit_share, 0) AS misfit_share, misfit_col,
    misfit_text, coalesce(wrong_totals, 0) AS wrong_totals, total_col, total, column_sum
FROM tables LEFT JOIN grids USING (doc_id, table_id) LEFT JOIN fill USING (doc_id, table_id)
    LEFT JOIN misfits USING (doc_id, table_id) LEFT JOIN totals USING (doc_id, table_id)
ORDER BY doc_id, page_start, table_id
"""
