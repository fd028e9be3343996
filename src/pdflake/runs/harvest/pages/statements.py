"""Finding a filing's primary statements without reading all of it: only the pages near their titles are read."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from pdflake.core.types import Document, Scope, Statement, Table
from pdflake.engine.facts.filings.cover import COVER_PAGES, read_cover
from pdflake.engine.facts.filings.statements import PAGES_APART, find_statements
from pdflake.engine.facts.filings.titles import Title, title_in, titled_tables
from pdflake.runs.harvest.pages.reading import Pages

# A page with fewer digits than this has no statement, though its last line may be the title of one.
FEWEST_DIGITS = 30
# A statement takes at most this many pages.
MOST_PAGES = 6
# Every title has one of these, and the rest of it is within this many characters.
TITLE_WORD = re.compile("[Ss]tatem|STATEM|[Bb]alance|BALANCE|[Ll]oss [Aa]cc|LOSS ACC|表|[Оо]тч|ОТЧ|[Бб]аланс|БАЛАНС")
TITLE_REACH = 60
# What follows a title may make it look like a sentence, so it is tried with this many characters after that word.
TITLE_ENDS = 3, 30, TITLE_REACH


class PrimaryStatement(NamedTuple):
    kind: Statement
    scope: Scope
    tables: list[Table]
    document: Document  # the neighbouring pages that hold it


def primary_statements(pages: Pages, wanted: Statement) -> list[PrimaryStatement]:
    """All but the statements of equity, which are slow to read, unless they are wanted."""
    titles = {number: _titles(pages, number) for number in range(1, pages.count + 1)}
    starts = [number for number, kinds in titles.items() if kinds - {"equity"} or wanted in kinds]
    numbers = {
        page for number in starts for page in (number, number + 1) if _has_figures(pages, page) or page == number
    }
    numbers -= {number for number in starts if not (_has_figures(pages, number) or number + 1 in numbers)}
    # A long statement fills the pages up to the next one's title.
    between = (range(first, last) for first, last in pairwise(sorted(numbers)) if last - first <= PAGES_APART)
    numbers |= {page for gap in between for page in gap if _has_figures(pages, page) and "equity" not in titles[page]}
    cover = read_cover(Document("", pages.count, pages=pages.sketches(range(1, COVER_PAGES + 1))))
    while True:
        parts = [pages.cleaned(run) for run in _runs(numbers)]
        whole = Document("", pages.count, pages=[page for part in parts for page in part.pages])
        found = find_statements(titled_tables(whole, has_cover=cover is not None), cover.period_end if cover else None)
        # A statement that reaches the last page read may go on.
        ends = [(each.tables[0].page_start, each.tables[-1].page_end) for each in found if each.kind == wanted]
        more = {last + 1 for first, last in ends if last + 1 - first < MOST_PAGES and _has_figures(pages, last + 1)}
        if more <= numbers:
            break
        numbers |= more
    holders = {id(table): part for part in parts for table in part.tables}
    return [PrimaryStatement(each.kind, each.scope, each.tables, holders[id(each.tables[0])]) for each in found]


def title_of(lines: Sequence[str]) -> Title | None:
    """The statement that these lines name."""
    title = title_in(" ".join(lines))
    return title if title.statement and not title.is_derived else None


def _titles(pages: Pages, number: int) -> set[Statement | None]:
    """A title may wrap, or run on into its table's text."""
    lines, found = pages.lines(number).raw, []
    for at, line in enumerate(lines):
        for word in TITLE_WORD.finditer(line):
            start, rest = max(word.start() - TITLE_REACH, 0), " ".join([line[word.end() :], *lines[at + 1 : at + 2]])
            texts = (line[start : word.end()] + rest[:reach] for reach in TITLE_ENDS)
            found.append(next(filter(None, (title_of([text]) for text in texts)), None))
    return {title.statement for title in found if title}


def _has_figures(pages: Pages, number: int) -> bool:
    return number <= pages.count and sum(map(pages.lines(number).text.count, "0123456789")) >= FEWEST_DIGITS


def _runs(numbers: Iterable[int]) -> Iterator[list[int]]:
    for _, run in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]):
        yield [number for _, number in run]
