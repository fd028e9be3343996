"""The frame that the checks of accounting identities judge. The engine tests the identities, and stores what fails."""

# For each check, the concepts on which its result is reported, where it holds as well as where it fails.
ANSWERS_FOR = {
    "balance_sheet_balances": ("total_assets",),
    "cash_rolls_forward": ("operating_cash_flow",),
    "net_income_agrees": ("net_income", "net_income_including_minorities"),
    "summary_agrees": ("revenue", "equity"),
}

_GAPS = ", ".join(
    f"""CASE WHEN failed_check = '{check}' THEN gap
        WHEN concept IN ('{"', '".join(concepts)}') AND contains(verified_by, 'identity') THEN 0 END AS {check}_gap"""
    for check, concepts in ANSWERS_FOR.items()
)
# A gap is null where its identity was not tested, so that `results` counts only those that were.
# The figures of an identity that fails share its doubt, and are left to its check, since any of them may be at fault.
# A check names a table's first faulty row, so the least sure comes first.
FINANCIALS = f"""
SELECT * EXCLUDE (discrepancy), strftime(period_end, '%Y-%m-%d') AS day, {_GAPS},
    (flagged AND count(failed_check) OVER (PARTITION BY doc_id, doubt) = 0)::INTEGER AS is_doubtful
FROM (
    SELECT f.*, abs(f.discrepancy)::DOUBLE AS gap, CASE WHEN c.x0 IS NOT NULL THEN [c.x0, c.y0, c.x1, c.y1] END AS box
    FROM financials f LEFT JOIN cells c USING (doc_id, table_id, row, col)
) ORDER BY doc_id, page, CASE WHEN is_doubtful = 1 THEN confidence END, row, col
"""
