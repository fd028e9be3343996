"""The same measures run by run, as rates, so that a large night and a small one can be compared."""

from pdflake.dashboard.overview import figures, runs
from pdflake.dashboard.session import Session
from pdflake.lake.reviews import Row

# Of each command.
MOST_RUNS = 60


def trends(session: Session) -> Row:
    every = session.ask(runs)
    recent = {kind: [run for run in every if run["command"] == kind][-MOST_RUNS:] for kind in ("ingest", "harvest")}
    return {kind: [_rates(session, run) for run in chosen] for kind, chosen in recent.items()} | {"runs": every[::-1]}


def _rates(session: Session, run: Row) -> Row:
    """A rate is null where the run read nothing, and a check that did not fail has none, which means 0."""
    counts = figures(session, run)
    totals = {measure: sum(counts.get(measure, {}).values()) for measure in ("status", "kind", "method", "outcome")}
    wholes = totals | {"check": totals["status"]}
    shares = {
        measure: {name: count / whole for name, count in counts.get(measure, {}).items() if count} if whole else None
        for measure, whole in wholes.items()
    }
    pages, methods = run["pages"], shares["method"]
    return {key: run[key] for key in ("run_id", "started_at", "state")} | {
        "documents": totals["status"] or totals["outcome"],
        "shares": shares,
        # A page that was sent to OCR and had to go without is not one that OCR read.
        "ocr_share": methods and sum(share for method, share in methods.items() if method.startswith("ocr")),
        "characters_a_page": run["characters"] / pages if pages else None,
        "pages_a_second": pages / run["seconds"] if pages and run["seconds"] else None,
    }
