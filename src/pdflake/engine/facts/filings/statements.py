"""Which tables are the primary statements, and of which scope.

Summaries, notes and management's discussion repeat a statement's lines, and sometimes its title. What they lack is
the rest of the set: the primary statements follow one another, so each candidate is also scored by its neighbours.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise

from pdflake.core.types import Scope, Statement, Table
from pdflake.engine.facts.filings.lines import Line, columns_of, lines_of
from pdflake.engine.facts.filings.titles import Title

# The lines by which each statement is known. A line may be any of the concepts in its group.
KEY_LINES: dict[Statement, tuple[tuple[str, ...], ...]] = {
    "cash_flow": (("operating_cash_flow",), ("investing_cash_flow",), ("financing_cash_flow",), ("closing_cash",)),
    "balance": (
        ("total_assets",),
        ("current_assets", "cash"),
        ("total_liabilities", "current_liabilities"),
        ("equity", "equity_including_minorities"),
        ("liabilities_and_equity",),
    ),
    "income": (
        ("revenue", "net_interest_income", "premiums_earned"),
        ("operating_income", "gross_profit"),
        ("pretax_income",),
        ("income_tax",),
        ("net_income", "net_income_including_minorities", "net_income_to_common"),
    ),
    "comprehensive_income": (
        ("net_income", "net_income_including_minorities"),
        ("comprehensive_income_including_minorities",),
    ),
}
MAIN: tuple[Statement, ...] = ("cash_flow", "balance", "income")
# With no title, a table needs this share of its statement's key lines, and this many lines in all.
UNTITLED_SHARE, FEWEST_LINES = 0.6, 8
# Points for a title, and for a column of the period on the cover. All of its key lines are worth 1, as is full length.
TITLE_POINTS, PERIOD_POINTS = 2, 1
# A statement has about this many lines or more, and an extract from it fewer.
FULL_LENGTH = 15
# Scores closer than this are equal, and the earlier table wins: a subsidiary's statements follow its parent's.
SCORE_MARGIN = 1.0
# Statements of one set are at most this many pages apart, and have at most this many other tables between them.
PAGES_APART, TABLES_APART = 3, 3
# Between a statement's parts there may be this many other tables, such as a bank's variable interest entities.
TABLES_INSIDE = 1


@dataclass(slots=True, eq=False)
class FoundStatement:
    """One statement for one or more periods, which may be printed as several tables."""

    kind: Statement
    title: Title
    place: int  # among the document's tables of figures
    last_place: int
    tables: list[Table]
    lines: list[Line]
    scope: Scope = "consolidated"
    score: float = 0.0  # by its own title and lines
    neighbours: "Neighbours" = field(default_factory=dict, repr=False)  # its set, which is one object for all of them

    @property
    def is_titled(self) -> bool:
        return self.title.statement is not None


Neighbours = dict[Statement, FoundStatement]  # the best of each kind, among candidates that follow one another


def find_statements(titled: Sequence[tuple[Table, Title]], period_end: date | None) -> list[FoundStatement]:
    """`period_end` is the cover's. With neither that nor a title, a document has no statements."""
    if not (period_end or any(title.statement and not title.is_derived for _, title in titled)):
        return []
    candidates = list(_candidates(titled))
    _group(candidates, period_end)
    candidates = [each for each in candidates if each.is_titled or _is_in_a_set(each)]
    chosen: list[FoundStatement] = []
    for kind in dict.fromkeys(each.kind for each in candidates):
        own = [each for each in candidates if each.kind == kind]
        group = _best([each for each in own if each.title.scope != "parent"])
        parent = _best([each for each in own if each not in group and _is_parents(each, group)])
        for each in parent:
            each.scope = "parent"
        chosen += group + parent
    return sorted(_with_their_set(chosen), key=lambda each: each.place)


def key_share(lines: Sequence[Line], kind: Statement) -> float:
    """The share of a statement's key lines that are here."""
    if kind == "equity":
        return min(sum(line.label.has("balance_at") for line in lines) / 2, 1)
    return len(_keys(lines, kind)) / len(KEY_LINES[kind])


def _keys(lines: Sequence[Line], kind: Statement) -> set[tuple[str, ...]]:
    return {group for group in KEY_LINES[kind] if any(line.fits(*group) for line in lines)}


def _candidates(titled: Sequence[tuple[Table, Title]]) -> Iterator[FoundStatement]:
    """Tables far from any title are read only if the titles do not lead to all the main statements."""
    plain = [(table, title) for table, title in titled if title.statement and not title.is_derived]
    pages = {
        page for table, _ in plain for page in range(table.page_start - PAGES_APART, table.page_end + PAGES_APART + 1)
    }
    has_all = {title.statement for _, title in plain} >= set(MAIN)
    taken: set[int] = set()
    for place, (table, title) in enumerate(titled):
        if place in taken or (has_all and table.facts[0].page not in pages):
            continue
        lines = lines_of(table)
        if title.is_derived:
            # A whole statement may have lost its own title, and stand under a remark about one.
            if not (title.statement and len(lines) >= FULL_LENGTH):
                continue
            title = Title()
        if kind := _kind(lines, title):
            found, later = FoundStatement(kind, title, place, place, [table], lines), place + 1
            while later < min(found.last_place + 1 + TABLES_INSIDE, len(titled) - 1) + 1:
                if _extend(found, *titled[later]):
                    found.last_place = later
                    taken.add(later)
                elif titled[later][1].statement and not titled[later][1].is_derived:
                    break
                later += 1
            if _has_content(found):
                yield found


def _kind(lines: Sequence[Line], title: Title) -> Statement | None:
    """Under IFRS, a "statement of comprehensive income" may begin with revenue."""
    if title.statement == "comprehensive_income" and key_share(lines, "income") >= UNTITLED_SHARE:
        return "income"
    if title.statement or len(lines) < FEWEST_LINES // 2:
        return title.statement
    if any(line.fits("total_assets") for line in lines) and any(line.fits("revenue") for line in lines):
        return None  # a summary, or a segment's figures
    shares = {kind: key_share(lines, kind) for kind in KEY_LINES}
    if kind := next((kind for kind in MAIN if shares[kind] >= UNTITLED_SHARE), None):
        return kind
    if key_share(lines, "equity") == 1:
        return "equity" if any(line.fits(*KEY_LINES["comprehensive_income"][0]) for line in lines) else None
    kind = max(shares, key=shares.__getitem__)
    return kind if shares[kind] else None


def _extend(found: FoundStatement, table: Table, title: Title) -> bool:
    """Add the next table if it goes on with the statement: it has key lines that are lacking, and repeats none."""
    is_same = title.statement in (None, found.kind) and title.scope in (None, found.title.scope)
    if not is_same or title.is_derived or table.page_start > found.tables[-1].page_end + 1:
        return False
    lines = lines_of(table)
    if found.kind == "equity":
        goes_on = key_share(lines, "equity") > 0 and (
            table.n_cols >= found.tables[-1].n_cols - 1 or bool(title.statement)
        )
    else:
        goes_on = _goes_on(found, lines)
    if goes_on:
        found.tables.append(table)
        found.lines += lines
    return goes_on


def _goes_on(found: FoundStatement, lines: Sequence[Line]) -> bool:
    columns, earlier = set(columns_of(lines)), set(columns_of(found.lines))
    if columns and earlier and columns.isdisjoint(earlier):
        return False
    old, new = _keys(found.lines, found.kind), _keys(lines, found.kind)
    if found.kind == "income" and not any(line.has("per_share") for line in found.lines):
        is_last_part = new <= {KEY_LINES["income"][-1]} and any(line.has("per_share") for line in lines)
        if is_last_part:
            return True
    # A group may stand for two lines, such as current and total liabilities, so only the first of each must be new.
    repeats = any(
        all(any(line.fits(group[0]) for line in part) for part in (found.lines, lines)) for group in old & new
    )
    return bool(new - old) and not repeats


def _has_content(found: FoundStatement) -> bool:
    share = key_share(found.lines, found.kind)
    if found.is_titled:
        return share > (1 / len(KEY_LINES[found.kind]) if found.kind in MAIN else 0)
    return share >= UNTITLED_SHARE and (len(found.lines) >= FEWEST_LINES or found.kind not in MAIN)


def _group(candidates: Sequence[FoundStatement], period_end: date | None) -> None:
    group: Neighbours = {}
    for last, each in pairwise([*candidates[:1], *candidates]):
        pages = each.tables[0].page_start - last.tables[-1].page_end
        if pages > PAGES_APART or each.place - last.last_place - 1 > TABLES_APART:
            group = {}
        each.score, each.neighbours = _own_score(each, period_end), group
        group[each.kind] = max(group.get(each.kind, each), each, key=lambda found: found.score)


def _is_in_a_set(found: FoundStatement) -> bool:
    others = [each for kind, each in found.neighbours.items() if kind != found.kind]
    return any(each.is_titled for each in others) or found.neighbours.keys() >= set(MAIN)


def _own_score(found: FoundStatement, period_end: date | None) -> float:
    is_current = any(column.period_end == period_end for column in columns_of(found.lines))
    content = key_share(found.lines, found.kind) + min(len(found.lines) / FULL_LENGTH, 1)
    return content + TITLE_POINTS * found.is_titled + PERIOD_POINTS * is_current


def _score(found: FoundStatement) -> float:
    """Each of the other statements of its set adds half of its own score."""
    others = sum(each.score for kind, each in found.neighbours.items() if kind != found.kind)
    return found.score + others / 2 + TITLE_POINTS * (found.title.scope == "consolidated")


def _best(candidates: Sequence[FoundStatement]) -> list[FoundStatement]:
    """The best, and those of its set that give other periods, as when a quarter and a half year are printed apart."""
    if not candidates:
        return []
    least = max(map(_score, candidates)) - SCORE_MARGIN
    best = next(each for each in candidates if _score(each) > least)
    chosen, taken = [best], set(columns_of(best.lines))
    for each in candidates:
        if each is not best and each.neighbours is best.neighbours and each.title == best.title:
            own, is_next = columns_of(each.lines), each.place == chosen[-1].last_place + 1
            if is_next if each.kind == "equity" else own and taken.isdisjoint(own):
                chosen.append(each)
                taken.update(own)
    return chosen


def _is_parents(found: FoundStatement, group: Sequence[FoundStatement]) -> bool:
    """Among statements that say "consolidated", one whose title does not is the parent's."""
    if found.title.scope or not (found.is_titled and group):
        return found.title.scope == "parent"
    return group[0].title.scope == "consolidated" and found.neighbours is group[0].neighbours


def _with_their_set(chosen: Sequence[FoundStatement]) -> Iterator[FoundStatement]:
    """Where there is a full set, a table that stands far from it is a note, unless its title names its scope."""
    sets: dict[int, set[Statement]] = {id(each.neighbours): set() for each in chosen}
    for each in chosen:
        sets[id(each.neighbours)] |= {each.kind} & set(MAIN)
    has_set = set(MAIN) in sets.values()
    return (each for each in chosen if not has_set or each.title.scope or sets[id(each.neighbours)] - {each.kind})
