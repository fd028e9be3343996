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
FINANCIALS = f"""
SELECT * EXCLUDE (discrepancy), strftime(period_end, '%Y-%m-%d') AS day, {_GAPS},
    (flagged AND failed_check IS NULL)::INTEGER AS is_doubtful
FROM (SELECT *, abs(discrepancy)::DOUBLE AS gap FROM financials) ORDER BY doc_id, page, row, col
"""
