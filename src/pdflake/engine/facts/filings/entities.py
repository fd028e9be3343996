"""Finding a company's name and its ticker or stock code."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from pdflake.core.types import Block, Document

# In characters: a longer block is a paragraph, and the companies in it may be anyone's.
LONGEST_LINE = 200

LEGAL_FORM = (
    r"(?i:inc\b\.?|incorporated|corp\b\.?|corporation|company|companies|co\.|ltd\b\.?|limited|plc|p\.l\.c\.|l\.?l\.?c\b\.?"
    r"|l\.?p\b\.?|trust|bancorp|bancshares|holdings?|group|n\.v\.|s\.a\.|s\.p\.a\.|(?-i:AG|SE|NV|SA|AB|ASA|PJSC|JSC|Oyj))"
)
NAME = re.compile(rf"(?:(?:[A-Z0-9][\w.,'’&!-]*|[a-z]+[A-Z]\w*|&|of|and|de) ){{1,8}}{LEGAL_FORM}(?!\w)")
# What stands before a name in its block.
BEFORE_NAME = re.compile(r"^.*(?:file (?:number|no\.?):? ?[\d-]+|\b\d{1,3}-\d{4,7}\b|\b(?:19|20)\d\d\b|_{3,}) ?", re.I)
# These end like a name, and are on covers.
NO_NAME = re.compile(
    r"(?i)reporting company|growth company|shell company|stock market|exchange|\bLLP\b|^(the|of) (company|group)$"
)
EXACT_NAME = re.compile(r"(?i)\(? ?exact name of (?:the )?(?:registrant|issuer|small business|company)")
SIGNATURE = re.compile(r"(?i)\(registrant\)|,? and (?:its )?(?:consolidated )?subsidiar")
SYMBOL_HEADER = re.compile(r"(?i)(?:trading|ticker)\s+symbol|symbol ?\(s\)")
QUOTED_SYMBOL = re.compile(r"under the (?:ticker |trading )?symbol,? [“\"]?([A-Z]{1,5})\b")
SYMBOL = re.compile(r"(?<![\w$.&-])[A-Z]{1,5}(?:[.-][A-Z])?(?![\w&-]|\.\w)")
NO_SYMBOL = re.compile(r"Class [A-Z]\b|Series [A-Z]\b|\b(?:NYSE|NASDAQ|LLC|N/A|NONE|ADSs?|US|THE|INC|PLC)\b", re.I)
CHINESE_NAME = re.compile(r"[\u4e00-\u9fffA-Z][\u4e00-\u9fffA-Z()（）]{2,30}?(?:有限(?:责任)?公司)")
CHINESE_PROFILE = re.compile(rf"(?:中文名称|中文全称|编制单位)[:：\s]*({CHINESE_NAME.pattern})")
STOCK_CODE = re.compile(r"(?:公司|股票|证券|股份|A ?股)代[码碼號号][:：\s]*(\d{4,6})(?!\d)")
RUSSIAN_NAME = re.compile(
    r"(?:\b(?:[ПОЗ]?АО|ООО|МКПАО)|(?i:(?:(?:публичное|открытое|закрытое) )?акционерное общество"
    r"|общество с ограниченной ответственностью)) (?:[А-Я]{2,4} )?[«\"“][^»\"”]{1,80}[»\"”]"
)


def registrant(cover: Sequence[Block], document: Document) -> str | None:
    """The name over "Exact name of registrant". Where that is a logo, the one that signs and heads the statements."""
    lines = list(_lines(cover))
    at = next((at for at, line in enumerate(lines) if EXACT_NAME.search(line)), None)
    if at is not None:
        before = EXACT_NAME.split(lines[at])[0].strip() or (lines[at - 1] if at else "")
        name = BEFORE_NAME.sub("", before).strip()
        if NAME.search(name) or (name and name.casefold() in map(str.casefold, _signers(document))):
            return name
    named = next(_names(BEFORE_NAME.sub("", line) for line in lines[: None if at is None else at + 12]), None)
    return named or next((name for name, _ in Counter(_names(_signers(document))).most_common(1)), None)


def company_name(cover: Sequence[Block], front: Sequence[Block]) -> str | None:
    """The first on the cover, or else the one that the first pages' short lines name most often."""
    name = next(_names(_lines(cover)), None)
    return name or next((name for name, count in Counter(_names(_lines(front))).most_common(1) if count > 1), None)


def chinese_name(cover: Sequence[Block], front: Sequence[Block]) -> str | None:
    if found := next(filter(None, (CHINESE_PROFILE.search(block.text) for block in front)), None):
        return found[1]
    lines = (re.sub(r"^.*[:：]\S* ", "", line).replace(" ", "") for line in _lines(cover))
    return next((found[0] for line in lines if (found := CHINESE_NAME.search(line))), None)


def stock_code(blocks: Sequence[Block]) -> str | None:
    return next((found[1] for block in blocks if (found := STOCK_CODE.search(block.text))), None)


def trading_symbol(blocks: Sequence[Block]) -> str | None:
    """The first that is listed, which is the common stock's."""
    at = next((at for at, block in enumerate(blocks) if SYMBOL_HEADER.search(block.text)), None)
    if at is None:
        return None
    if table := blocks[at].table:
        header = next((cell for cell in table.cells if re.fullmatch(r"(?i).{0,10}symbol.{0,5}", cell.text)), None)
        under = [cell.text for cell in table.cells if header and cell.col == header.col and cell.row > header.row]
        if symbol := next(filter(None, map(_symbol, under)), None):
            return symbol
    text = " ".join(block.text for block in blocks[at:])
    return _symbol(re.split(r"(?i)indicate by|securities registered", SYMBOL_HEADER.split(text, maxsplit=1)[1])[0])


def quoted_symbol(document: Document) -> str | None:
    """Covers have had tickers only since 2019. Before that, the text says which one the shares trade under."""
    own = (
        block.text
        for block in document.blocks
        if "symbol" in block.text and re.search("(?i)our (common|class|shares|stock)", block.text)
    )
    return next((found[1] for text in own if (found := QUOTED_SYMBOL.search(text))), None)


def _symbol(text: str) -> str | None:
    return found[0] if (found := SYMBOL.search(NO_SYMBOL.sub("", text))) else None


def _lines(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        texts = [cell.text for cell in block.table.cells] if block.table else [block.text]
        yield from (" ".join(text.split()) for text in texts if text.strip())


def _names(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        found = len(line) <= LONGEST_LINE and (RUSSIAN_NAME.search(line) or NAME.match(line))
        if found and not NO_NAME.search(found[0]):
            yield found[0]


def _signers(document: Document) -> Iterator[str]:
    """Names that stand before "(Registrant)" or "and subsidiaries"."""
    previous = ""
    for block in document.blocks:
        if len(block.text) <= LONGEST_LINE and (found := SIGNATURE.search(block.text)):
            yield block.text[: found.start()].strip() or previous
        previous = block.text
