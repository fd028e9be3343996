"""What a filing's cover says: whose it is, its form and its period. Only blocks and cells are read, never facts."""

import re
from calendar import monthrange
from collections.abc import Iterator, Sequence
from datetime import date

from pdflake.core.text.dates import YEAR, find_dates, fold
from pdflake.core.types import Block, Document, Filing
from pdflake.engine.facts.filings.entities import (
    chinese_name,
    company_name,
    quoted_symbol,
    registrant,
    stock_code,
    trading_symbol,
)

# A cover is within this many pages, and says what it is within this many characters of its page.
COVER_PAGES, COVER_TEXT = 3, 2500
# An annual report may have a letter to shareholders before its 10-K, and a Chinese one has the company's profile after
# its contents. Both are within this many pages.
FRONT_PAGES = 20
# In characters: a longer block is a paragraph, which mentions a report and is not its title.
LONGEST_TITLE = 250
# In characters: the room for a date after the words that lead to it.
DATE_REACH = 40

# In every cover. Documents without it are looked at no further.
HINT = re.compile(r"report|statement|accounts|commission|balance sheet|报告|報告|年报|年報|报表|отч[её]т|баланс", re.I)
SEC_FORM = re.compile(
    r"securities and exchange commission.{0,200}?\bform ?(\d\d?) ?[-‐‑–—] ?([kqf])(t|sb)?\b( ?/ ?a\b)?"
)
SEC_MONTHS = {"10-K": 12, "20-F": 12, "40-F": 12, "11-K": 12, "10-Q": 3}
SEC_PERIOD = re.compile(r"for the (?:fiscal |quarterly )?(?:year|period|quarter|quarterly period) ended:? ?")
CHINESE_TITLE = re.compile(
    rf"({YEAR}|[二〇○零一三四五六七八九]{{4}})年?(半年度|中期|第?[一三]季度|年度|度|年)(?:财务|審計|审计)?[报報][告表]?"
)
CHINESE_DIGITS = str.maketrans("〇○零一二三四五六七八九", "000123456789")
CHINESE_MONTHS = {"半": 6, "中": 6, "一": 3, "三": 9}
FORMS = {
    "half_year_report": r"(half[- ]year(ly)?|interim|semi-?annual) (financial )?report|полугодовой отчет",
    "quarterly_report": r"quarterly (financial )?report|(еже)?квартальный отчет",
    "annual_report": r"annual (financial )?report|годовой отчет",
    "financial_statements": r"financial statements|annual accounts|(финансовая|бухгалтерская|\(финансовая\)) отчетность"
    r"|бухгалтерский баланс|отчет о финансовых результатах",
}
FORM_MONTHS = {12: "annual_report", 6: "half_year_report", 3: "quarterly_report", 9: "quarterly_report"}
LENGTHS = {
    r"half[- ]year|six[- ]months?|6 months|шест\w+ месяц|6 месяц|полугоди": 6,
    r"nine[- ]months?|9 months|девят\w+ месяц|9 месяц": 9,
    r"three[- ]months?|3 months|quarter|тр[еи]\w* месяц|3 месяц|квартал": 3,
    r"year|twelve months|5[23] weeks|год": 12,
}
ENDED = re.compile(r"(?:\S+ ){1,4}(?:ended|ending|(?:за|о)кончивш\w+) (?:on )?")
RUSSIAN_YEAR = re.compile(rf"\bза (?:январь ?[-–—] ?декабрь )?({YEAR}) ?г")
AS_AT = re.compile(r"\b(?:as at|as of|на) ")


def read_cover(document: Document) -> Filing | None:
    """None if the document does not call itself a company's report or financial statements."""
    pages = [page.blocks for page in document.pages[:FRONT_PAGES]]
    covers = [blocks for blocks in pages[:COVER_PAGES] if HINT.search(_text(blocks))]
    if not covers:
        return None
    other = next(filter(None, (_chinese(blocks, pages) or _titled(blocks, pages) for blocks in covers)), None)
    reach = FRONT_PAGES if other and other.form == "annual_report" and not other.entity_code else COVER_PAGES
    return next(filter(None, (_sec(pages[at : at + 2], document) for at in range(min(reach, len(pages))))), other)


def is_official(filing: Filing) -> bool:
    """Whether the cover alone shows that this is a filing. A club or an agency has an "annual report" too."""
    return bool(filing.entity_code or (filing.form or "")[:1].isdigit())


def _text(blocks: Sequence[Block]) -> str:
    return " ".join(block.text[:COVER_TEXT] for block in blocks)[:COVER_TEXT]


def _sec(pages: Sequence[Sequence[Block]], document: Document) -> Filing | None:
    text = fold(_text(pages[0]))
    if not (found := SEC_FORM.search(text)) or not re.search("pursuant to|registrant", text):
        return None
    form = f"{found[1]}-{found[2]}{found[3] or ''}".upper()
    end = next(_dates_after(SEC_PERIOD, text), (None, None))[1]
    blocks = [block for page in pages for block in page]
    months = SEC_MONTHS.get(form.removesuffix("SB")) if end else None
    return Filing(
        registrant(pages[0], document),
        trading_symbol(blocks) or quoted_symbol(document),
        form + "/A" * bool(found[4]),
        end,
        months,
    )


def _chinese(cover: Sequence[Block], pages: Sequence[Sequence[Block]]) -> Filing | None:
    """A mainland company's financial year is the calendar's. That of one in Hong Kong may differ."""
    titles = fold(" ".join(block.text for block in cover if len(block.text) <= LONGEST_TITLE))
    if not (found := CHINESE_TITLE.search(titles)):
        return None
    year, months = int(found[1].translate(CHINESE_DIGITS)), CHINESE_MONTHS.get(found[2].removeprefix("第")[0], 12)
    blocks = [block for page in pages for block in page]
    is_mainland = "報" not in found[0] and re.fullmatch(YEAR, str(year))
    end = date(year, months, monthrange(year, months)[1]) if is_mainland else None
    return Filing(chinese_name(cover, blocks), stock_code(blocks), FORM_MONTHS[months], end, months)


def _titled(cover: Sequence[Block], pages: Sequence[Sequence[Block]]) -> Filing | None:
    titles = fold(_text([block for block in cover if len(block.text) <= LONGEST_TITLE or block.table]))
    if not (form := next((name for name, pattern in FORMS.items() if re.search(pattern, titles)), None)):
        return None
    end, months = _period(titles)
    months = months or {"annual_report": 12, "half_year_report": 6}.get(form)
    return Filing(company_name(cover, [block for page in pages for block in page]), None, form, end, months)


def _period(text: str) -> tuple[date | None, int | None]:
    for lead, end in _dates_after(ENDED, text):
        return end, next((months for pattern, months in LENGTHS.items() if re.search(pattern, lead)), None)
    if found := RUSSIAN_YEAR.search(text):
        return date(int(found[1]), 12, 31), 12
    return next(_dates_after(AS_AT, text), (None, None))[1], None


def _dates_after(pattern: re.Pattern[str], text: str) -> Iterator[tuple[str, date]]:
    for found in pattern.finditer(text):
        for printed in find_dates(text[found.end() : found.end() + DATE_REACH].replace(" ,", ","))[:1]:
            if printed.start <= 1 and (day := printed.certain):
                yield found[0], day
