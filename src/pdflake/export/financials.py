"""A lake's financials as one table across companies and periods, in which the latest filing wins."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import date
from decimal import Decimal

from pdflake.core.errors import UsageError
from pdflake.core.text.dates import fold
from pdflake.export.stored import PUBLISHED, Row
from pdflake.lake.store import Lake

COLUMNS = (
    *("entity", "entity_code", "scope", "statement", "concept", "period_end", "period_months", "amount", "unit"),
    *("restated", "previous_amount", "previous_file_name", "confidence", "flagged", "doubt", "verified_by"),
    *("form", "file_name", "doc_id", "table_id", "page", "row", "col", "label"),
)
FILING = ("doc_id", "file_name", "source", "entity", "entity_code", "form", "period_end")
STATEMENT_ORDER = ("income", "comprehensive_income", "balance", "cash_flow")

# A company spells its legal form in several ways, and may change it.
_LEGAL_FORM = re.compile(
    r"^the |\b(inc|incorporated|corp|corporation|co|company|ltd|limited|plc|llc|lp|[зоп]?ао|ооо)\b"
    r"|(股份)?有限(责任)?公司"
    r"|((публичное|открытое|закрытое) )?акционерное общество|общество с ограниченной ответственностью"
)
_AMENDED = re.compile("/A$")


def read_financials(
    lake: Lake, entities: Sequence[str] = (), concepts: Collection[str] = (), scope: str | None = "consolidated"
) -> list[Row]:
    """One row, with the keys in `COLUMNS`, for each company, scope, concept and period.

    `entities` are tickers, stock codes or parts of names, in any letter case. A figure is `restated` if an earlier
    filing gave another amount, which is in `previous_amount`. A filing whose cover names nobody goes by its file name.
    Raises `UsageError` if one of `entities` is nobody's.
    """
    doc_ids = lake.read("financials", ["doc_id"])["doc_id"].unique().to_pylist()
    records = lake.read("documents", FILING, doc_id=doc_ids, status=PUBLISHED).sort_by([("source", "descending")])
    companies = _chosen(_companies({record["doc_id"]: record for record in records.to_pylist()}.values()), entities)
    where = {name: values for name, values in (("concept", concepts), ("scope", [scope] if scope else ())) if values}
    chosen, figures = [filing["doc_id"] for company in companies for filing in company], defaultdict(list)
    for row in lake.read("financials", None, doc_id=chosen, **where).to_pylist():
        figures[row["doc_id"]].append(row)
    return sorted((row for company in companies for row in _latest(company, figures)), key=_order)


def _recency(filing: Row, figures: list[Row]) -> tuple[date, bool, str]:
    end = filing["period_end"] or max((figure["period_end"] for figure in figures), default=date.min)
    return end, bool(_AMENDED.search(filing["form"] or "")), filing["source"]


def _companies(filings: Iterable[Row]) -> list[list[Row]]:
    """Filings that share a name or a code are one company's: names change, and older covers have no ticker."""
    same: dict[str, str] = {}

    def root(key: str) -> str:
        while same.setdefault(key, key) != key:
            key = same[key]
        return key

    keyed = [(_name_key(filing["entity"] or "") or filing["doc_id"], filing) for filing in filings]
    for key, filing in keyed:
        if filing["entity_code"]:
            same[root(key)] = root(f"#{filing['entity_code']}")
    companies = defaultdict(list)
    for key, filing in keyed:
        companies[root(key)].append(filing)
    return list(companies.values())


def _name_key(name: str) -> str:
    return re.sub(r"[\W_]", "", _LEGAL_FORM.sub("", fold(name).replace(".", "")))


def _chosen(companies: list[list[Row]], wanted: Sequence[str]) -> list[list[Row]]:
    """A code is tried first, or the ticker F would choose every name with that letter."""
    chosen: set[int] = set()
    for name in wanted:
        code, key = fold(name), _name_key(name)
        found = [each for each in companies if any(code == fold(filing["entity_code"] or "") for filing in each)]
        found = found or [
            each for each in companies if key and any(key in _name_key(_entity(filing)) for filing in each)
        ]
        if not found:
            raise UsageError(f"{name}: no company with financials in the lake has that ticker, stock code or name")
        chosen.update(map(id, found))
    return [company for company in companies if id(company) in chosen or not wanted]


def _entity(filing: Row) -> str:
    return str(filing["entity"] or filing["file_name"])


def _latest(filings: list[Row], figures: dict[str, list[Row]]) -> Iterable[Row]:
    """`filings` are one company's."""
    filings = sorted(filings, key=lambda filing: _recency(filing, figures[filing["doc_id"]]))
    company = {
        "entity": _entity(next((filing for filing in reversed(filings) if filing["entity"]), filings[-1])),
        "entity_code": next(filter(None, (filing["entity_code"] for filing in reversed(filings))), None),
    }
    reports = defaultdict(list)
    for filing in filings:
        for figure in figures[filing["doc_id"]]:
            key = figure["scope"], figure["concept"], figure["period_end"], figure["period_months"]
            reports[key].append(figure | {"form": filing["form"], "file_name": filing["file_name"]})
    for *earlier, latest in reports.values():
        previous = next((figure for figure in reversed(earlier) if _differ(figure, latest)), {})
        row = latest | company | {"restated": bool(previous)}
        row |= {"previous_amount": previous.get("amount"), "previous_file_name": previous.get("file_name")}
        yield {column: row[column] for column in COLUMNS}


def _differ(one: Row, other: Row) -> bool:
    """Neither a change from thousands to millions nor another currency is a restatement."""
    if one["unit"] and other["unit"] and one["unit"] != other["unit"]:
        return False
    rounding = Decimal(max(one["scale"], other["scale"])) / 2 if one["scale"] != other["scale"] else 0
    return bool(abs(one["amount"] - other["amount"]) > rounding)


def _order(row: Row) -> tuple[object, ...]:
    statement = STATEMENT_ORDER.index(row["statement"])
    period = row["period_end"], row["period_months"] or 0
    return row["entity"].casefold(), row["entity_code"] or "", row["scope"], statement, row["concept"], *period
