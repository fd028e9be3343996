"""The same measures run by run, as rates, so that a large night and a small one can be compared."""

from collections import Counter

import pyarrow.compute as pc

from pdflake.core.calibration import wilson_interval
from pdflake.dashboard.overview import Counts, figures, runs
from pdflake.dashboard.session import Session
from pdflake.lake.reviews import Row

# Of each command.
MOST_RUNS = 60
# A share that moves by less than this is no news, however many pages show it.
LEAST_CHANGE = 0.02
# For each measure, the one whose total is its whole.
WHOLES = {"check": "status", "status": "status", "kind": "kind", "method": "method", "outcome": "outcome"}


def trends(session: Session) -> Row:
    every = session.ask(runs)
    recent = {kind: [run for run in every if run["command"] == kind][-MOST_RUNS:] for kind in ("ingest", "harvest")}
    news = [found for chosen in recent.values() if (found := _news(session, chosen))]
    rates = {kind: [_rates(session, run) for run in chosen] for kind, chosen in recent.items()}
    return rates | {"runs": every[::-1], "news": news}


def _news(session: Session, chosen: list[Row]) -> Row | None:
    """The latest run that read anything, against those before it: its own faults, and the shares that have moved."""
    counted = [(run, counts) for run in chosen if _whole(counts := figures(session, run), "status", "outcome")]
    if len(counted) < 2:
        return None
    (latest, now), earlier = (
        counted[-1],
        [counts for _, counts in counted[-session.settings.checks.drift_runs - 1 : -1]],
    )
    changes: list[Row] = []
    for measure, whole in WHOLES.items():
        usual = sum((Counter(counts.get(measure, {})) for counts in earlier), Counter[str]())
        totals = _whole(now, whole), sum(_whole(counts, whole) for counts in earlier)
        for name in sorted({*usual, *now.get(measure, {})}) if all(totals) else ():
            count = now.get(measure, {}).get(name, 0)
            share, before = count / totals[0], usual[name] / totals[1]
            (low, high), (usual_low, usual_high) = wilson_interval(share, totals[0]), wilson_interval(before, totals[1])
            is_new = measure == "check" and count > 0 and not usual[name]
            if is_new or (abs(share - before) >= LEAST_CHANGE and (low > usual_high or high < usual_low)):
                changes.append({"measure": measure, "name": name, "count": count, "share": share, "usual": before})
    checks = session.cache.between_commits(lambda: session.cache.read("checks"))
    own = pc.field("doc_id").is_null() & (pc.field("run_id") == latest["run_id"]) & (pc.field("severity") != "info")
    changes.sort(key=lambda change: (change["share"] < change["usual"], -abs(change["share"] - change["usual"])))
    return {"run": latest, "earlier": len(earlier), "faults": checks.filter(own).to_pylist(), "changes": changes}


def _whole(counts: Counts, *measures: str) -> int:
    return sum(sum(counts.get(measure, {}).values()) for measure in measures)


def _rates(session: Session, run: Row) -> Row:
    """A rate is null where the run read nothing, and a check that did not fail has none, which means 0."""
    counts = figures(session, run)
    wholes = {measure: _whole(counts, whole) for measure, whole in WHOLES.items()}
    shares = {
        measure: {name: count / whole for name, count in counts.get(measure, {}).items() if count} if whole else None
        for measure, whole in wholes.items()
    }
    pages, methods = run["pages"], shares["method"]
    return {key: run[key] for key in ("run_id", "started_at", "state")} | {
        "documents": wholes["status"] or wholes["outcome"],
        "shares": shares,
        # A page that was sent to OCR and had to go without is not one that OCR read.
        "ocr_share": methods and sum(share for method, share in methods.items() if method.startswith("ocr")),
        "characters_a_page": run["characters"] / pages if pages else None,
        "pages_a_second": pages / run["seconds"] if pages and run["seconds"] else None,
    }
